"""A take-and-break game's table, grown until it shows a period or its budget is spent."""

from functools import lru_cache

import numpy as np

from fibnim import limits
from fibnim.engines.periods.guessing import guess_period
from fibnim.engines.periods.shapes import rules_of
from fibnim.engines.periods.sparse import GrowingTable
from fibnim.errors import LimitExceeded
from fibnim.integers import brief
from fibnim.kernel.periods.certificate import Array, PeriodicTable, TakeAndBreak
from fibnim.language.game import Game

_FIRST_HEAPS = 64
# Unless more heaps are asked for: a search goes past the first budget only while the table is
# sparse, since that is where long periods have been found.
_DENSE_STEPS, _SPARSE_STEPS_A_HEAP = 1_000_000_000, 2_000
PLAIN_HEAPS = 2_000_000


class PeriodSearch:
    def __init__(self, game: Game, rules: TakeAndBreak) -> None:
        self.game, self.rules = game, rules
        self._growing = GrowingTable(rules, game.misere)
        self._periodic: PeriodicTable | None = None
        self._wanted = _FIRST_HEAPS

    def table(self, heaps: int = limits.PERIOD_HEAPS, max_heap: int = 0) -> PeriodicTable:
        """One with a period; or with that many heaps; or with as many as the budget allows."""
        growing, heaps = self._growing, min(heaps, limits.PERIOD_HEAPS)
        while self._periodic is None and len(growing.values) < heaps:
            if not self._grow(min(self._wanted, heaps), max_heap):
                break
            self._look_for_period()
        return self._periodic or self._table_of(growing.values[:heaps])

    def values(self, heaps: int, steps: int) -> Array:
        growing = self._growing
        while self._periodic is None and len(growing.values) < heaps:
            if not growing.grow(min(self._wanted, heaps), steps):
                raise LimitExceeded(
                    f"the Grundy values of {self.game.name} are computed here up to heap "
                    f"{brief(len(growing.values) - 1)}; use a smaller heap"
                )
            self._look_for_period()
        if (table := self._periodic) is None:
            return growing.values[:heaps].astype(np.int64)
        turns = np.maximum((np.arange(heaps) - table.preperiod) // table.period, 0)
        found: Array = table.values[np.arange(heaps) - turns * table.period] + turns * table.rise
        return found.astype(np.int64)

    def _grow(self, heaps: int, max_heap: int) -> bool:
        growing, known = self._growing, len(self._growing.values)
        if max_heap > PLAIN_HEAPS and known <= max_heap:
            return growing.grow(heaps, limits.PERIOD_CHECK_STEPS)
        if self.rules.most_parts == 1 and known >= PLAIN_HEAPS:
            return False
        sparse = growing.steps < known * _SPARSE_STEPS_A_HEAP and not self.rules.unequal
        return growing.grow(heaps, limits.PERIOD_STEPS if sparse else _DENSE_STEPS)

    def _look_for_period(self) -> None:
        values = self._growing.values
        if len(values) < self._wanted:
            return
        self._wanted = len(values) + len(values) // 2
        guess = None if self.rules.unequal else guess_period(values)
        if guess is None or (guess.rise and self.rules.any_take_from is None):
            return
        table = self._table_of(values[: guess.preperiod + guess.period], guess.period, guess.rise)
        if table.heaps_checked <= len(values):
            self._periodic, self._growing.values = table, values[:0].copy()
        else:
            self._wanted = table.heaps_checked

    def _table_of(self, values: Array, period: int = 0, rise: int = 0) -> PeriodicTable:
        narrow, growing = values.astype(np.min_scalar_type(values.max())), self._growing
        return PeriodicTable(
            self.game, self.rules, narrow, period, rise, growing.mask, growing.alternating
        )


@lru_cache(maxsize=8)
def period_search(game: Game) -> PeriodSearch | None:
    """None unless it is a take-and-break game. It goes on from where it last stopped."""
    rules = rules_of(game)
    return None if rules is None else PeriodSearch(game, rules)


def grundy_values(game: Game, heaps: int, steps: int = limits.PERIOD_STEPS) -> Array | None:
    """Of the heaps from 0, or None unless it is a take-and-break game. Heap 0 may be outside the
    game's `given`. Raises `LimitExceeded` past that many steps.
    """
    search = period_search(game)
    return None if search is None else search.values(heaps, steps)
