"""The basis that an engine gives for a verdict. Words and JSON values are made from these."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar

from fibnim.claims.commands import follows_no_rule
from fibnim.claims.verdicts import Basis as Basis
from fibnim.claims.verdicts import Counterexample, Verdict
from fibnim.claims.verdicts import Evidence as Evidence
from fibnim.integers import brief, counted, decimal
from fibnim.kernel.replay import Refutation
from fibnim.kernel.theorem import Scope, Theorem

BY_THEOREM = "winners past the rules' reach were read from the numerals, by the proved theorems"
_RULES = {
    Scope.ARITHMETIC: "every rule",
    Scope.REGULAR: "every regular rule",
    Scope.FACTOR: "every factor",
}


def case_text(case: Mapping[str, int | Fraction]) -> str:
    return ", ".join(
        f"{name} = {brief(value) if isinstance(value, int) else value}"
        for name, value in case.items()
    )


def at_case(case: Mapping[str, int | Fraction]) -> str:
    return f"at {case_text(case)}" if case else "as it stands"


@dataclass(frozen=True)
class Proved:
    """`how` replaces the usual words on who checked what. `more` adds to the JSON scope."""

    theorem: Theorem
    note: str = ""
    how: str = ""
    more: Mapping[str, object] = field(default_factory=dict)
    verdict: ClassVar[Verdict] = Verdict.PROVED

    def __post_init__(self) -> None:
        if not isinstance(self.theorem, Theorem):
            raise TypeError("only a theorem of the kernel's is a proof")

    @property
    def holds_for(self) -> str:
        theorem = self.theorem
        if follows_no_rule(theorem.goal.statement):
            return _RULES[Scope.ARITHMETIC]
        return str(self.more.get("holds_for", _RULES.get(theorem.scope, theorem.goal.rule.title)))

    def summary(self) -> str:
        theorem, statement = self.theorem, self.theorem.goal.statement
        reach = "with no bound, " if statement.variables else ""
        if any(variable.high is not None for variable in statement.variables):
            reach = f"throughout {statement.domain}, "
        figures = (counted(n, noun.removesuffix("s")) for noun, n in theorem.figures.items())
        verb = "agree on" if len(theorem.checkers) > 1 else "checked"
        how = self.how or f"{' and '.join(theorem.checkers)} {verb} {', '.join(figures) or 'it'}"
        if lemmas := self._lemmas:
            how += f", using {', '.join(lemmas)}"
        reach += "" if follows_no_rule(statement) else f"for {self.holds_for}"
        said = f"{reach.removesuffix(', ')}: {how}" if reach else how
        return said + (f"; {self.note}" if self.note else "")

    @property
    def _lemmas(self) -> list[str]:
        return list(dict.fromkeys(lemma.goal.name for lemma in self.theorem.lemmas))

    def scope(self) -> Mapping[str, object]:
        theorem = self.theorem
        lemmas = {"lemmas": self._lemmas} if theorem.lemmas else {}
        known = {"holds_for": self.holds_for, "checkers": list(theorem.checkers)}
        return {**known, **theorem.figures, **lemmas, **self.more}


@dataclass(frozen=True)
class Refuted:
    """`least` says among what the counterexample is the smallest, if it is."""

    refutation: Refutation
    counterexample: Counterexample
    more: Mapping[str, object] = field(default_factory=dict)
    least: str = "the smallest such case swept"
    verdict: ClassVar[Verdict] = Verdict.REFUTED

    def __post_init__(self) -> None:
        if not isinstance(self.refutation, Refutation):
            raise TypeError("only a case that the kernel replayed is a counterexample")

    def summary(self) -> str:
        found, proof = self.counterexample, self.refutation.proof
        words = f"false {at_case(found.witness)}"
        words += f", {self.least}" * bool(found.smallest and found.witness)
        if proof is not None:
            words += (
                f"; it cannot be evaluated there, so {' and '.join(proof.checkers)} proved that"
            )
        return words + f"; {BY_THEOREM}" * self.refutation.by_theorem

    def scope(self) -> Mapping[str, object]:
        marks = {"by_theorem": self.refutation.by_theorem, "by_proof": bool(self.refutation.proof)}
        return {**self.more, **{key: True for key, marked in marks.items() if marked}}


@dataclass(frozen=True)
class NoValue:
    """Some value is undefined at `case`, so the claim has no meaning there."""

    case: Mapping[str, int | Fraction]
    reason: str
    more: Mapping[str, object] = field(default_factory=dict)
    verdict: ClassVar[Verdict] = Verdict.UNKNOWN

    def summary(self) -> str:
        return f"{at_case(self.case)}, {self.reason}"

    def scope(self) -> Mapping[str, object]:
        return {**self.more, "undefined_at": {n: decimal(v) for n, v in self.case.items()}}


@dataclass(frozen=True)
class Unconfirmed:
    """An engine saw `case` fail, and the interpreter could not replay it, for this `reason`."""

    case: Mapping[str, int]
    reason: str
    more: Mapping[str, object] = field(default_factory=dict)
    smallest: bool = False
    verdict: ClassVar[Verdict] = Verdict.UNKNOWN

    def summary(self) -> str:
        return f"it seems false {at_case(self.case)}, but that could not be replayed: {self.reason}"

    def scope(self) -> Mapping[str, object]:
        return {**self.more, "seems_false_at": {n: decimal(v) for n, v in self.case.items()}}


@dataclass(frozen=True)
class Stuck:
    """Nothing was decided."""

    reason: str
    more: Mapping[str, object] = field(default_factory=dict)
    verdict: ClassVar[Verdict] = Verdict.UNKNOWN

    def summary(self) -> str:
        return self.reason

    def scope(self) -> Mapping[str, object]:
        return self.more


@dataclass(frozen=True)
class PastLimit(Stuck):
    """The claim is refused as too large, unless another engine settles it."""

    def summary(self) -> str:
        return f"not run: {self.reason}"
