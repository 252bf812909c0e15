"""What an engine hands the runner: independent units, and a way to sum them up."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from fibnim.claims.verdicts import Evidence


@dataclass(frozen=True)
class Finding:
    """What one unit saw. It is plain data, so that a checkpoint can hold it.

    `met` of the `cases` met the premise, and `example` is one that did. `stopped_at` is a case
    that did not hold; it means nothing until it has been replayed.
    """

    cases: int = 0
    met: int = 0
    example: dict[str, int] | None = None
    stopped_at: dict[str, int] | None = None
    details: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Declined:
    """An engine cannot take this claim. A `note` is said once a run, before the claims' names."""

    reason: str
    note: str = ""


class Task(ABC):
    """One engine's work on one claim under one rule. Tasks are pickled to reach workers."""

    checkpointed = True
    here = False
    # It starts only when no other work can go on, so that one call may serve many claims.
    last = False
    # The place, in the earlier evidence, of a piece that this task's replaces.
    supersedes: int | None = None

    def unit(self, unit: int) -> Callable[[], object]:
        """What is sent to a worker."""
        return partial(self.run, unit)

    def sharing_key(self, unit: int) -> Hashable | None:
        """Units with equal keys have equal findings, whatever their claims; a run does just one."""
        return None

    @property
    def units(self) -> int:
        return 1

    @abstractmethod
    def label(self, unit: int) -> str:
        """Exactly what the unit covers. A checkpoint reuses an entry only under its label."""

    @abstractmethod
    def run(self, unit: int) -> Finding: ...

    @abstractmethod
    def evidence(self, findings: Sequence[Finding]) -> Evidence | Declined:
        """Sum up the units' findings, given in order and ending at the first that stopped."""


@dataclass(frozen=True)
class Attempt(Task):
    """One call, in a worker unless it must run `here`. A proof is never kept in a checkpoint.

    It gives the evidence, or else something from which `then` makes it in the main process.
    """

    call: Callable[[], Any]
    here: bool = False
    then: Callable[[Any], Evidence | Declined] | None = None
    last: bool = False
    checkpointed = False

    def label(self, unit: int) -> str:
        return "attempt"

    def unit(self, unit: int) -> Callable[[], object]:
        return self.call

    def run(self, unit: int) -> Any:
        return self.call()

    def evidence(self, findings: Sequence[Any]) -> Evidence | Declined:
        outcome: Evidence | Declined = findings[0] if self.then is None else self.then(findings[0])
        return outcome
