"""Verdicts, the evidence behind them, and what a list of results means for the exit code."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from math import prod
from typing import Any, NoReturn, Protocol

from fibnim.answers import NotYesOrNo
from fibnim.errors import Exit, InternalError
from fibnim.integers import from_decimal


class Verdict(StrEnum):
    """What was established. A verdict is no yes or no, so it cannot be truth-tested."""

    PROVED = "proved"
    CHECKED = "checked"
    SAMPLED = "sampled"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    VACUOUS = "vacuous"

    def __bool__(self) -> NoReturn:
        raise TypeError("a verdict is not a yes or no; compare it with one, such as 'proved'")


SUPPORT = (Verdict.SAMPLED, Verdict.CHECKED, Verdict.PROVED)
"""The verdicts in a claim's favour, weakest first."""


@dataclass(frozen=True)
class Counterexample:
    """A case that was replayed in plain integers and found false.

    `sides` has the comparison that fails, with each side's value. `working` has the value of each
    function on the way, and `command` shows it all again.
    """

    witness: Mapping[str, int | Fraction]
    smallest: bool
    sides: tuple[tuple[str, str], ...]
    working: tuple[tuple[str, str], ...]
    command: str


class Basis(Protocol):
    """What an engine found, in its own type. `claims.evidence` has those that engines share."""

    @property
    def verdict(self) -> Verdict: ...

    def summary(self) -> str: ...

    def scope(self) -> Mapping[str, object]: ...


@dataclass(frozen=True)
class Evidence:
    """One engine's finding. `summary` says in words what `scope` holds as JSON values."""

    engine: str
    verdict: Verdict
    summary: str
    scope: Mapping[str, object] = field(default_factory=dict)
    counterexample: Counterexample | None = None
    # Private: the typed finding from which the rest was made.
    basis: Basis | None = field(default=None, compare=False, repr=False, kw_only=True)

    @classmethod
    def of(cls, engine: str, basis: Basis) -> "Evidence":
        found = getattr(basis, "counterexample", None)
        summary, scope = basis.summary(), dict(basis.scope())
        return cls(engine, basis.verdict, summary, scope, found, basis=basis)

    @property
    def found_undefined(self) -> bool:
        return "undefined_at" in self.scope

    @property
    def found_failure(self) -> bool:
        """It saw a case fail that could not be replayed."""
        return "seems_false_at" in self.scope


@dataclass(frozen=True)
class Result(NotYesOrNo):
    """One claim under one rule.

    `factor` is None under a written `rule`, for a claim about another game, and in the row that
    ranges over factors. `where` says which, in words.
    """

    claim: str
    about: str
    statement: str
    domain: str
    factor: Fraction | None
    rule: str | None
    where: str
    expected: Verdict
    evidence: tuple[Evidence, ...]
    # For a beaten strategy, the game that beats it, a move to a line.
    game: tuple[str, ...] = ()
    # Those that the statement uses, each as `NAME(ARGS) = EXPR`.
    definitions: tuple[str, ...] = ()
    # The premise, which `statement` includes.
    given: str | None = None
    # The numeration that it reads, as `--numeration` takes it, and the `[[game]]` tables it uses.
    numeration: str | None = None
    games: tuple[Mapping[str, Any], ...] = field(default=(), hash=False)
    # A case with a 0 in it, just below ranges that start at 1, where the claim is false.
    false_at_zero: Mapping[str, int] | None = None
    seconds: float = field(default=0.0, compare=False)

    def __post_init__(self) -> None:
        proofs = [each for each in self.evidence if each.verdict is Verdict.PROVED]
        against = [e for e in self.evidence if e.verdict is Verdict.REFUTED or e.found_undefined]
        if proofs and against:
            raise InternalError(
                f"{self.claim} at {self.where}: {proofs[0].engine} proved it, but "
                f"{against[0].engine} found: {against[0].summary}"
            )

    @property
    def decisive(self) -> Evidence:
        """It sets the verdict. A wider proof or check, or a smallest witness, wins."""
        return min(self.evidence, key=lambda each: (_rank(each), _narrowness(each)))

    @property
    def verdict(self) -> Verdict:
        return self.decisive.verdict

    @property
    def counterexample(self) -> Counterexample | None:
        return self.decisive.counterexample

    @property
    def witness(self) -> Mapping[str, int | Fraction] | None:
        return None if self.counterexample is None else self.counterexample.witness

    @property
    def exit_code(self) -> Exit:
        verdict, expected = self.verdict, self.expected
        if verdict in (Verdict.UNKNOWN, Verdict.VACUOUS):
            return Exit.UNDECIDED
        if Verdict.REFUTED in (verdict, expected):
            return Exit.OK if verdict is expected else Exit.UNEXPECTED
        return Exit.OK if SUPPORT.index(verdict) >= SUPPORT.index(expected) else Exit.UNEXPECTED

    @property
    def ok(self) -> bool:
        """The verdict is the expected one, or a stronger one in the claim's favour."""
        return self.exit_code == Exit.OK


@dataclass(frozen=True)
class Run(NotYesOrNo):
    """The results of one run, and notes on what it left out."""

    results: tuple[Result, ...]
    notes: tuple[str, ...] = ()

    @property
    def exit_code(self) -> Exit:
        return exit_code_of(self.results)

    @property
    def ok(self) -> bool:
        return self.exit_code == Exit.OK


def exit_code_of(results: Iterable[Result]) -> Exit:
    codes = {result.exit_code for result in results}
    worst_first: Sequence[Exit] = (Exit.UNEXPECTED, Exit.UNDECIDED, Exit.OK)
    return next((code for code in worst_first if code in codes), Exit.UNDECIDED)


def _rank(evidence: Evidence) -> int:
    # No support outranks an undefined value, or a failure that an engine has seen.
    if evidence.found_undefined or evidence.found_failure:
        return 1
    order = (Verdict.REFUTED, None, *reversed(SUPPORT), Verdict.VACUOUS, Verdict.UNKNOWN)
    return order.index(evidence.verdict)


def _narrowness(evidence: Evidence) -> int:
    if evidence.counterexample is not None:
        return not evidence.counterexample.smallest
    box = evidence.scope.get("ranges")
    if evidence.verdict is Verdict.CHECKED and isinstance(box, dict):
        return -prod(from_decimal(high) - from_decimal(low) + 1 for low, high in box.values())
    theorem = getattr(evidence.basis, "theorem", None)
    return 0 if theorem is None else int(theorem.scope)
