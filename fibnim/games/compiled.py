"""The compiled table of least winning takes."""

from fractions import Fraction

import numpy as np

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games.least_win import NO_TAKE
from fibnim.games.replies import narrowed, require_solvable_fall, steady_takes
from fibnim.integers import brief
from fibnim.jit import INT64_MAX as INT64_MAX
from fibnim.jit import Int32s as Int32s
from fibnim.jit import Int64s as Int64s
from fibnim.jit import Jitted
from fibnim.jit import run_loop as run_loop

Kernel = Jitted
_CHUNK_HEAPS = 1 << 22
_CHUNK_TAKES = 1 << 26


def least_win_table(
    replies_or_factor: Fraction | Int64s, max_heap: int, *, misere: bool = False
) -> Int32s:
    """Entry n is heap n's least winning take, with the whole heap allowed, or 0 if none wins.

    The rule is a factor, or an array in which entry t is the cap after take t.

    >>> least_win_table(Fraction(2), 8).tolist()
    [0, 1, 2, 3, 1, 5, 1, 2, 8]
    """
    if max_heap > limits.RULES_HEAP:
        raise LimitExceeded(
            f"the rules alone decide heaps up to {brief(limits.RULES_HEAP)}, "
            f"not {brief(max_heap)}; use a smaller heap"
        )
    least = np.zeros(max_heap + 1, np.int32)
    if isinstance(replies_or_factor, Fraction):
        # Products stay within 2 max_heap^2, which is far below 2^63.
        (p, q), replies = narrowed(replies_or_factor, max_heap), np.zeros(0, np.int64)
        steady = max_heap
    else:
        (p, q), replies = (0, 1), np.ascontiguousarray(replies_or_factor[: max_heap + 1], np.int64)
        if len(replies) <= max_heap:
            raise ValueError(f"heaps to {max_heap} need the reply to every take up to that")
        steady = steady_takes(replies)
        require_solvable_fall(steady, max_heap)
    for first in range(1, steady + 1, _CHUNK_HEAPS):
        _by_targets(least, p, q, replies, misere, first, min(first + _CHUNK_HEAPS - 1, steady))
    heaps = _CHUNK_TAKES // (max_heap + 1) + 1
    for first in range(steady + 1, max_heap + 1, heaps):
        _by_each_take(least, replies, misere, first, min(first + heaps - 1, max_heap))
    return least


@Jitted
def _by_targets(
    least: Int32s, p: int, q: int, replies: Int64s, misere: bool, first: int, last: int
) -> None:
    """The stack method. The table is its own stack: below target m lies m - least[m]."""
    for heap in range(first, last + 1):
        target = heap - 1
        while least[target] != NO_TAKE:
            take, answer = heap - target, int(least[target])
            if (q * answer > p * take) if p else (answer > replies[take]):
                break
            target -= answer
        least[heap] = NO_TAKE if misere and target == 0 else heap - target


@Jitted
def _by_each_take(least: Int32s, replies: Int64s, misere: bool, first: int, last: int) -> None:
    for heap in range(first, last + 1):
        for take in range(1, heap if misere else heap + 1):
            if not NO_TAKE < least[heap - take] <= replies[take]:
                least[heap] = take
                break
