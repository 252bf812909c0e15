"""What the language's functions mean under one rule, in plain integers.

`wins` and its kin come from the rules, and never from the numerals, unless the model is told that
it may use the theorems past its reach. It then records that it did.
"""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games import rules
from fibnim.games.caps import Rule
from fibnim.games.least_win import NO_TAKE, LeastWins
from fibnim.games.reference import ReferenceSolver, take_away_solver
from fibnim.integers import brief
from fibnim.language.tree import Function, Value
from fibnim.numerals.recurrence import Recurrence, find_recurrence
from fibnim.numerals.system import numerals_of

if TYPE_CHECKING:
    from fibnim.games.grundy import GrundyTable

_SMALL_GRUNDY_HEAP = 60

_least_wins = lru_cache(maxsize=4)(LeastWins)
# A search draws many factors, and needs only a short table at each.
_SHORT_REACH = 5_000
_short_least_wins = lru_cache(maxsize=256)(LeastWins)


class Model:
    def __init__(self, rule: Rule, *, reach: int = limits.RULES_HEAP, theorems: bool = False):
        self.rule = rule
        self.numerals = numerals_of(rule)
        self.used_theorems = False
        self.steps_taken = 0
        # The interpreter keeps the values of definitions here, and a misère sum its search.
        self.remembered: dict[Function, dict[tuple[int, ...], Value]] = {}
        self.searches: dict[Hashable, Any] = {}
        self._reach = reach
        self._theorems = theorems and rule.regular
        tables = _short_least_wins if reach <= _SHORT_REACH else _least_wins
        self._normal, self._misere = tables(rule, misere=False), tables(rule, misere=True)
        self._grundy_table: GrundyTable | None = None
        self._small_grundy: Callable[[int, int], int] | None = None

    def least_win(self, heap: int) -> int:
        return self.numerals.smallest(heap) if self._past_reach(heap) else self._normal.least(heap)

    def least_misere_win(self, heap: int) -> int:
        if self._past_reach(heap):
            return self.numerals.smallest(heap - 1) if heap > 1 else NO_TAKE
        return self._misere.least(heap)

    def wins(self, heap: int, cap: int) -> bool:
        return heap > 0 and self.least_win(heap) <= cap

    def misere_wins(self, heap: int, cap: int) -> bool:
        return heap == 0 or NO_TAKE < self.least_misere_win(heap) <= cap

    def opener_wins(self, heap: int) -> bool:
        return self.wins(*rules.opening(heap))

    def grundy(self, heap: int, cap: int) -> int:
        from fibnim.games import grundy

        if heap <= _SMALL_GRUNDY_HEAP:
            self._small_grundy = self._small_grundy or grundy.reference_grundy(self.rule)
            return self._small_grundy(heap, cap)
        if self._grundy_table is None or heap > self._grundy_table.max_heap:
            reach = min(self._reach, grundy.grundy_reach(self.rule))
            if heap > reach:
                raise LimitExceeded(f"Grundy values are computed here up to heap {brief(reach)}")
            self._grundy_table = grundy.grundy_table(self.rule, min(2 * heap, reach))
        return self._grundy_table.value(heap, cap)

    def factor(self) -> Fraction:
        if self.rule.factor is None:
            raise Undefined(f"{self.rule.title} has no factor")
        return self.rule.factor

    def recurrence(self) -> Recurrence:
        if self.rule.factor is None:
            raise Undefined(f"{self.rule.title} has no factor, so it has no lag")
        return find_recurrence(self.rule.factor)

    def _past_reach(self, heap: int) -> bool:
        if heap <= self._reach:
            return False
        if not self._theorems:
            raise LimitExceeded(
                f"heap {brief(heap)} is past the rules' reach here, {brief(self._reach)}"
            )
        self.used_theorems = True
        return True


class ReferenceModel(Model):
    """The same meanings, with every winner decided by the reference solver."""

    @cached_property
    def _solvers(self) -> list[ReferenceSolver[rules.Position]]:
        return [take_away_solver(self.rule, misere=misere) for misere in (False, True)]

    def wins(self, heap: int, cap: int) -> bool:
        return self._solvers[False].wins((heap, min(heap, cap)))

    def misere_wins(self, heap: int, cap: int) -> bool:
        return self._solvers[True].wins((heap, min(heap, cap)))

    def least_win(self, heap: int) -> int:
        return next(cap for cap in range(1, heap + 1) if self.wins(heap, cap))

    def least_misere_win(self, heap: int) -> int:
        return next((cap for cap in range(1, heap + 1) if self.misere_wins(heap, cap)), NO_TAKE)
