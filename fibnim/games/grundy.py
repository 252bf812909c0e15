"""Grundy values of take-away games, from the rules alone.

A position's value is the least number that is not the value of one of its options. A larger cap
only adds options, so for one heap the value is a rising step function of the cap, with few steps.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count
from math import log

import numpy as np

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games import grundy_steps, rules
from fibnim.games.caps import Rule
from fibnim.games.grundy_steps import MAX_VALUE, NOBODY, Values
from fibnim.games.replies import reply_table, require_solvable_fall, steady_takes
from fibnim.integers import brief
from fibnim.jit import Int32s, Int64s
from fibnim.progress import Progress, silent

# Up to this heap the definition is quicker than loading numba.
REFERENCE_HEAP = 80

_EFFORT = 1 << 22
_STEPS_AT_A_TIME = 1 << 22
_HEAPS_BETWEEN_FORGETTING = 1 << 19

# Reaches, from the farthest. No value passes its heap, so the last suits every rule.
_REACHES = [limits.GRUNDY_HEAP // part for part in (1, 2, 5, 10, 20, 50, 100, 200)]
_SLOW_RULE_REACH = limits.GRUNDY_HEAP // 5
_UNPROVED_RULE_REACH = limits.GRUNDY_HEAP // 100
_HEAPS_TIMES_VALUES = 4 * 10**9


@dataclass(frozen=True, eq=False)
class GrundyTable:
    """Heap n's steps are `starts[n]` to `starts[n + 1] - 1`, by rising cap, from cap 0."""

    max_heap: int
    starts: Int32s
    caps: Int32s
    values: Values

    def value(self, heap: int, cap: int) -> int:
        if not 0 <= heap <= self.max_heap or cap < 0:
            raise IndexError(f"({heap}, {cap}) is not in a table of heaps to {self.max_heap}")
        first, end = int(self.starts[heap]), int(self.starts[heap + 1])
        return int(self.values[bisect_right(self.caps, min(cap, heap), first, end) - 1])

    def takes_to(self, heap: int, replies: Int32s, wanted: int) -> list[int]:
        """The takes t from `heap` that leave the value `wanted`, if t leaves `replies[t - 1]`."""
        column = np.zeros(len(replies), np.uint16)
        caps = replies[::-1].astype(np.int64)
        first = heap - len(replies)
        grundy_steps.read_column(self.starts, self.caps, self.values, first, caps, column)
        return [int(take) + 1 for take in np.flatnonzero(column[::-1] == wanted)]


def reference_grundy(rule: Rule) -> Callable[[int, int], int]:
    """The memoised definition. It takes cubic time, so it is for heaps to a few hundred."""
    reply = cache(rule.reply)
    known: dict[rules.Position, int] = {}

    def value(heap: int, cap: int) -> int:
        asked = heap, min(cap, heap)
        # The recursion runs on a stack of its own, since games outlast Python's.
        calls = [asked]
        while calls:
            if calls[-1] in known:
                calls.pop()
                continue
            options = list(rules.options(calls[-1], reply))
            if unknown := [option for option in options if option not in known]:
                calls += unknown
            else:
                seen = {known[option] for option in options}
                known[calls.pop()] = next(least for least in count() if least not in seen)
        return known[asked]

    return value


def grundy_table(rule: Rule, max_heap: int, progress: Progress = silent) -> GrundyTable:
    """The value of every position with a heap up to `max_heap`.

    >>> from fibnim.games.caps import Factor
    >>> table = grundy_table(Factor(Fraction(2)), 1000)
    >>> table.value(1000, 1000), table.value(1000, 12)
    (22, 0)
    """
    work = _Work(rule, max_heap, progress)
    for _ in work.chunks():
        pass
    work.resize(int(work.starts[-1]))
    return GrundyTable(max_heap, work.starts, work.caps, work.values)


def grundy_column(
    rule: Rule, max_heap: int, cap_at: Callable[[Int64s], Int64s], progress: Progress = silent
) -> Values:
    """One value for each heap from 0, in less memory than the table.

    `cap_at` turns an array of heaps into their caps, none of them negative.
    """
    work = _Work(rule, max_heap, progress)
    column = np.zeros(max_heap + 1, np.uint16)
    for first, end in work.chunks():
        asked = cap_at(np.arange(first, end, dtype=np.int64))
        grundy_steps.read_column(
            work.starts, work.caps, work.values, first, asked, column[first:end]
        )
        if end // _HEAPS_BETWEEN_FORGETTING > first // _HEAPS_BETWEEN_FORGETTING:
            work.forget(end)
    return column


@lru_cache(maxsize=64)
def grundy_reach(rule: Rule) -> int:
    """The largest heap that is taken for `rule`, so as to stay near a minute and a gigabyte.

    The estimates here only size the work. Near factor 1 a heap has many steps, and at a large
    factor c there are about c ln(heap / c) values to go through for each heap.
    """
    if rule.factor is not None:
        ceiling = limits.GRUNDY_HEAP if rule.factor >= Fraction(3, 2) else _SLOW_RULE_REACH
    else:
        ceiling = _SLOW_RULE_REACH if rule.regular else _UNPROVED_RULE_REACH
    affordable = (
        reach
        for reach in _REACHES
        if reach <= ceiling and reach * _values_within(rule, reach) <= _HEAPS_TIMES_VALUES
    )
    reach = next(affordable, _REACHES[-1])
    if rule.regular:
        return reach
    before = 0
    for take in range(1, reach + 1):
        try:
            before, earlier = rule.reply(take), before
        except InvalidInput:
            return max(take - 1, limits.FALLING_RULE_HEAP)
        if before < earlier:
            return max(take - 1, limits.FALLING_RULE_HEAP)
    return reach


def _values_within(rule: Rule, heap: int) -> float:
    growth = 1.0
    for power in range(heap.bit_length()):
        try:
            cap = min(rule.reply(2**power), heap)
        except InvalidInput:
            break
        growth = max(growth, cap / 2**power)
        if cap == heap:
            break
    return 1.2 * growth * (log(heap / growth) + 1)


class _Work:
    """A table being filled. Heaps and steps are bounded by `limits`, so int32 holds them."""

    def __init__(self, rule: Rule, max_heap: int, progress: Progress) -> None:
        if max_heap > limits.FALLING_RULE_HEAP and max_heap > (reach := grundy_reach(rule)):
            raise LimitExceeded(
                f"Grundy values of {rule.title} are computed up to heap {brief(reach)}, "
                f"not {brief(max_heap)}; use a smaller heap"
            )
        self._rule, self._last, self._progress = rule, max_heap, progress
        self.starts = np.zeros(max_heap + 2, np.int32)
        self.caps = np.zeros(0, np.int32)
        self.values = np.zeros(0, np.uint16)
        replies = reply_table(rule, max_heap)
        steady = steady_takes(replies)
        require_solvable_fall(steady, max_heap)
        self._falls = steady < max_heap
        if self._falls:
            self._replies = replies
            return
        # Takes start at 1, and a cap that no take gives gets a take past every heap.
        self._least_take = np.searchsorted(
            replies[1:], np.arange(max_heap + 1, dtype=np.int32)
        ).astype(np.int32)
        self._least_take += 1
        self._calendar = np.full(max_heap + 2, NOBODY, np.int32)
        # A heap has one live offer and at most one just expired. Few rows are ever touched.
        self._offers = np.empty((2 * max_heap + 2, 3), np.int32)
        self._nearest = np.full(min(max_heap, MAX_VALUE) + 1, NOBODY, np.int32)
        self._kept = np.array([0, NOBODY, 0], np.int64)

    def chunks(self) -> Iterator[tuple[int, int]]:
        """Fill the table, yielding each range of heaps as it is done."""
        first = 0
        while first <= self._last:
            self._progress("Grundy values", first, self._last + 1)
            size, widest = int(self.starts[first]), min(self._last, MAX_VALUE) + 2
            if size + widest > len(self.caps):
                self.resize(size + widest + min(10 * self._last, _STEPS_AT_A_TIME))
            end = self._fill(first)
            if end == first or size > limits.GRUNDY_STEPS:
                raise LimitExceeded(
                    f"the Grundy values of {self._rule.title} outgrow their table at heap "
                    f"{brief(first)}; use a smaller heap"
                )
            yield first, end
            first = end

    def resize(self, steps: int) -> None:
        """In place, since a copy would double the peak. No view of these arrays is ever kept."""
        self.caps.resize(steps, refcheck=False)
        self.values.resize(steps, refcheck=False)

    def forget(self, first: int) -> None:
        """Keep only what the heaps from `first` on still need."""
        if not self._falls:
            grundy_steps.forget_idle_steps(
                self.starts, self.caps, self.values, first, self._last, self._least_take
            )

    def _fill(self, first: int) -> int:
        table = self.starts, self.caps, self.values, first, self._last, _EFFORT
        if self._falls:
            return grundy_steps.by_each_take(*table, self._replies)
        lists = self._least_take, self._calendar, self._offers, self._nearest, self._kept
        return grundy_steps.by_nearest_heaps(*table, *lists)
