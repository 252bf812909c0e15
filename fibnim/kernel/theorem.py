"""What the kernel is asked, and what it gives when it is satisfied."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field
from enum import IntEnum
from typing import ClassVar, Protocol

from fibnim.errors import Undecided
from fibnim.games.caps import Rule
from fibnim.language.kinds import sources
from fibnim.language.statement import Statement
from fibnim.language.tree import Source, Tree

SEAL = object()
"""Only `check` and `replay` may import this. A test holds the source to that."""


class Scope(IntEnum):
    """The rules that something is true for. Each is narrower than the one before."""

    ARITHMETIC = 0
    REGULAR = 1
    FACTOR = 2
    THIS_RULE = 3

    def covers(self, rule: Rule, this_rule: Rule) -> bool:
        return {
            Scope.ARITHMETIC: True,
            Scope.REGULAR: rule.regular,
            Scope.FACTOR: rule.factor is not None,
            Scope.THIS_RULE: rule == this_rule,
        }[self]


def widest_scope(*trees: Tree) -> Scope:
    """The widest in which every function in `trees` has a meaning."""
    used = sources(*trees) - {Source.GAME}
    return Scope.FACTOR if Source.FACTOR in used else Scope.REGULAR if used else Scope.ARITHMETIC


class NotProved(Undecided):
    """A proof was not accepted. That says nothing about whether its statement is true."""

    def __init__(self, step: str, reason: str, query: str = "") -> None:
        super().__init__(step, reason, query)
        self.step, self.reason, self.query = step, reason, query

    def __str__(self) -> str:
        return f"step `{self.step}`: {self.reason}"


class NoAnswer(NotProved):
    """A solver or another program gave up or failed, so the proof may yet be right."""


@dataclass(frozen=True)
class Goal:
    """That `statement` holds under `rule`, or with `every_factor` under each factor."""

    name: str
    statement: Statement
    rule: Rule
    every_factor: bool = False


class Certificate(Protocol):
    """What an engine hands over. Nothing in it is trusted."""

    method: ClassVar[str]


@dataclass(frozen=True)
class Accepted:
    """A checker's word. `figures` counts what it checked, by plural noun."""

    scope: Scope
    checkers: tuple[str, ...]
    figures: Mapping[str, int] = field(default_factory=dict)
    details: object = None


@dataclass(frozen=True, eq=False)
class Theorem:
    """The goal's statement holds throughout its ranges, for every rule in `scope`."""

    goal: Goal
    scope: Scope
    certificate: Certificate
    lemmas: tuple["Theorem", ...]
    checkers: tuple[str, ...]
    figures: Mapping[str, int]
    details: object
    # The seal is not kept, so `dataclasses.replace` cannot carry it to another statement.
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not SEAL:
            raise TypeError("only the kernel makes a theorem")

    def holds_under(self, rule: Rule) -> bool:
        return self.scope.covers(rule, self.goal.rule)
