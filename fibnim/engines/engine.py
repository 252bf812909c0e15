"""What every engine is asked, and how it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Protocol, TypeAlias

from fibnim.claims.claim import Claim
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.task import Attempt as Attempt
from fibnim.engines.task import Declined as Declined
from fibnim.engines.task import Task as Task
from fibnim.games.caps import Factor, Rule
from fibnim.kernel.theorem import Goal, Theorem
from fibnim.language.interpreter import Case
from fibnim.language.statement import Statement

_STAND_IN = Factor(Fraction(2))


@dataclass(frozen=True)
class OneRule:
    rule: Rule

    @property
    def title(self) -> str:
        return self.rule.title


@dataclass(frozen=True)
class EveryFactor:
    """All factors together. `rule` serves where one example is needed."""

    rule: ClassVar[Rule] = _STAND_IN
    title: ClassVar[str] = "all factors"


@dataclass(frozen=True)
class NoRule:
    """A claim about another game. Any `rule` will do to evaluate it."""

    rule: ClassVar[Rule] = _STAND_IN
    title: ClassVar[str] = "no factor"


Subject: TypeAlias = OneRule | EveryFactor | NoRule
"""Checkpoints are keyed on its `title`."""


@dataclass(frozen=True)
class Effort:
    """Unless it is `thorough`, an engine skips what a settled claim does not need."""

    max_heap: int
    samples: int
    seed: int = 0
    max_states: int | None = None
    thorough: bool = False
    # A sweep may go past `max_heap`'s share, as far as its steps allow.
    widen: bool = True
    # The user chose the engines.
    named: bool = False
    # A claim that is proved under its own rule is still worth proving under every rule.
    generalise: bool = True


@dataclass(frozen=True)
class Question:
    """`lemmas` are earlier theorems of the claim's file, those that it `uses` first."""

    claim: Claim
    subject: Subject
    effort: Effort
    lemmas: tuple[Theorem, ...] = ()

    @property
    def statement(self) -> Statement:
        return self.claim.statement

    @property
    def rule(self) -> Rule:
        return self.subject.rule

    @property
    def every_factor(self) -> bool:
        return isinstance(self.subject, EveryFactor)

    @property
    def has_rule(self) -> bool:
        return not isinstance(self.subject, NoRule)

    @property
    def goal(self) -> Goal:
        return Goal(self.claim.name, self.statement, self.rule, self.every_factor)


class Engine(Protocol):
    """One is made for each run. `running.lineup` says when it is asked."""

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> Sequence[Task] | Declined:
        """No tasks means that it has nothing to add.

        It raises `LimitExceeded` if the claim must be refused unless another engine settles it.
        """


def failed(earlier: Sequence[Evidence]) -> bool:
    return any(each.verdict is Verdict.REFUTED or each.found_undefined for each in earlier)


def settled(earlier: Sequence[Evidence]) -> bool:
    return failed(earlier) or any(each.verdict is Verdict.PROVED for each in earlier)


def example_in(earlier: Sequence[Evidence]) -> Case | None:
    """A case that met the premise."""
    examples = (getattr(each.basis, "example", None) for each in earlier)
    return next((example for example in examples if example is not None), None)
