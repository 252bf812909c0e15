"""A faster form of `least_cap` for the rule's own game, whose higher Grundy values need millions
of heaps: for each heap, the least take that leaves a given value.
"""

import heapq

import numpy as np

from fibnim.games.caps import Rule
from fibnim.games.replies import reply_table
from fibnim.jit import Int32s, Jitted

_NONE = 0
_NOBODY = -1
# Below this many heaps and values, plain Python is quicker than loading numba.
_PLAIN = 60_000


def least_takes_to(value: int, rule: Rule, heaps: int) -> Int32s:
    """Entry n is 0 if no take from heap n does. The rule's cap must never fall.

    >>> from fractions import Fraction
    >>> from fibnim.games.caps import Factor
    >>> least_takes_to(1, Factor(Fraction(2)), 8).tolist()
    [0, 0, 1, 2, 3, 1, 5, 1]
    """
    replies = reply_table(rule, heaps)
    least_take = np.searchsorted(replies[1:], np.arange(heaps + 1, dtype=np.int32)).astype(np.int32)
    least_take += 1
    # The least cap at which a heap has reached the value in hand, or `heaps` if it never does.
    reaches = np.zeros(heaps, np.int32)
    takes = np.zeros(heaps, np.int32)
    step = _next_value.py_func if heaps * (value + 1) < _PLAIN else _next_value
    for _ in range(value + 1):
        step(replies, least_take, reaches, takes)
    return takes


@Jitted
def _next_value(replies: Int32s, least_take: Int32s, reaches: Int32s, takes: Int32s) -> None:
    """A heap has the value for an interval of caps, and so serves an interval of later heaps."""
    heaps = len(takes)
    first_waking = np.full(heaps, _NOBODY, np.int32)
    next_waking = np.full(heaps, _NOBODY, np.int32)
    # The heaps in service, negated, so that the nearest is on top.
    serving = [0][:0]
    for heap in range(heaps):
        waking = int(first_waking[heap])
        while waking != _NOBODY:
            heapq.heappush(serving, -waking)
            waking = int(next_waking[waking])
        while serving and reaches[-serving[0]] <= min(replies[heap + serving[0]], heaps - 1):
            heapq.heappop(serving)
        takes[heap] = heap + serving[0] if serving else _NONE
        if reaches[heap] < heaps:
            wakes = heap + int(least_take[reaches[heap]])
            if wakes < heaps:
                next_waking[heap], first_waking[wakes] = first_waking[wakes], heap
            reaches[heap] = max(reaches[heap], takes[heap]) if serving else heaps
