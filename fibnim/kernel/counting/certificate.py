"""What the counting engine hands to its checker."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from fibnim.kernel.automata.certificate import Setting, Steps
from fibnim.kernel.counting.values import Way
from fibnim.kernel.counting.weights import Ceiling


@dataclass(frozen=True)
class Impossible:
    """No case meets the path's conditions."""


@dataclass(frozen=True)
class Constant:
    """The path's tree at this place is always `value`, which is not positive."""

    place: int
    value: int


@dataclass(frozen=True)
class Ceilings:
    """Each of `multipliers` gives a sum of the path's trees. Those are never all positive."""

    multipliers: tuple[tuple[int, ...], ...]
    ceilings: tuple[tuple[Ceiling, ...], ...]


Reason: TypeAlias = Impossible | Constant | Ceilings


@dataclass(frozen=True)
class ByPaths:
    """A reason against each failing path, and a case that meets the premise.

    `opened` answers in turn each question whether to look inside a test.
    """

    scales: Mapping[str, int]
    eager: bool
    opened: tuple[bool, ...]
    reasons: tuple[Reason, ...]
    example: Mapping[str, int]


@dataclass(frozen=True)
class CountingProof:
    """`ways` say in turn how to evaluate each part of the example, or else of every case.

    `steps` are those of every automaton that is counted on.
    """

    method: ClassVar[str] = "counting"
    setting: Setting
    steps: Steps
    ways: tuple[Way, ...]
    paths: ByPaths | None
