"""Heaps that share a cap, solved from the rules: every smaller position's least winning take."""

from collections.abc import Sequence
from math import prod

import numpy as np

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.games.least_win import NO_TAKE
from fibnim.games.replies import reply_table
from fibnim.integers import brief
from fibnim.jit import Int32s, Int64s, Jitted

# Below this many positions, plain Python is quicker than loading numba.
_PLAIN_POSITIONS = 20_000
_TRIES_AT_A_TIME = 1 << 25


def in_reach(heaps: Sequence[int]) -> bool:
    positions = 1
    for heap in heaps:
        positions *= heap + 1
        if positions > limits.SHARED_POSITIONS:
            return False
    return max(heaps) <= limits.IRREGULAR_HEAP


def least_shared_wins(rule: Rule, heaps: Sequence[int], *, misere: bool = False) -> Int32s:
    """Entry (a, b, ...) is the least take that wins there, or `NO_TAKE`, for heaps up to `heaps`.

    >>> from fractions import Fraction
    >>> from fibnim.games.caps import Factor
    >>> least_shared_wins(Factor(Fraction(2)), (1, 4)).tolist()
    [[0, 1, 2, 3, 1], [1, 0, 1, 1, 3]]
    """
    sizes = [heap + 1 for heap in heaps]
    least = np.zeros(prod(sizes), np.int32)
    strides = np.array([prod(sizes[place + 1 :]) for place in range(len(sizes))], np.int64)
    table = least, np.array(sizes, np.int64), strides, reply_table(rule, max(heaps)), misere
    fill = _fill.py_func if len(least) < _PLAIN_POSITIONS else _fill
    done, tries = 1, 0
    while done < len(least):
        if tries > limits.SHARED_TRIES:
            raise LimitExceeded(
                f"under {rule.title} these heaps need more than {brief(limits.SHARED_TRIES)} moves "
                "to be tried; use smaller heaps"
            )
        done = fill(*table, done, _TRIES_AT_A_TIME)
        tries += _TRIES_AT_A_TIME
    return least.reshape(sizes)


@Jitted
def _fill(
    least: Int32s,
    sizes: Int64s,
    strides: Int64s,
    replies: Int32s,
    misere: bool,
    first: int,
    tries: int,
) -> int:
    here = first
    while here < len(least) and tries > 0:
        best = len(replies)
        for place in range(len(sizes)):
            stride = int(strides[place])
            for take in range(1, min(here // stride % int(sizes[place]) + 1, best)):
                tries -= 1
                left = here - take * stride
                if not (NO_TAKE < least[left] <= replies[take] or (misere and left == 0)):
                    best = take
                    break
        least[here] = best if best < len(replies) else NO_TAKE
        here += 1
    return here
