"""A cap rule's replies, in numbers that compiled loops can hold."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.integers import brief
from fibnim.jit import Int32s


def narrowed(factor: Fraction, max_heap: int) -> tuple[int, int]:
    """A small p/q that plays as `factor` does up to `max_heap`: q <= max_heap, p <= 2 max_heap.

    For every take t, floor(p t / q) and floor(factor t) are equal, or both at least `max_heap`.

    >>> narrowed(Fraction(5, 2), 100), narrowed(3 - Fraction(1, 10**50), 100)
    ((5, 2), (101, 34))
    """
    max_heap = max(max_heap, 1)
    factor = min(factor, Fraction(max_heap))
    # Past this take both caps exceed every heap. Up to it, the floors are those of the greatest
    # fraction within `factor` whose denominator is no larger.
    takes = -(-max_heap // factor)
    nearest = factor.limit_denominator(takes)
    p, q = nearest.numerator, nearest.denominator
    if nearest <= factor:
        return p, q
    below = takes - (takes - pow(p, -1, q)) % q
    return (p * below - 1) // q, below


def steady_takes(replies: NDArray[Any]) -> int:
    """The last take before the cap first falls, or the last of all. Entry 0 is not a take."""
    falls = replies[2:] < replies[1:-1]
    return int(falls.argmax()) + 1 if falls.any() else len(replies) - 1


def require_solvable_fall(steady: int, max_heap: int) -> None:
    if max_heap > max(steady, limits.FALLING_RULE_HEAP):
        raise LimitExceeded(
            f"the rule falls at t = {brief(steady + 1)}, and such a rule is solved up to heap "
            f"{brief(max(steady, limits.FALLING_RULE_HEAP))}; use a smaller heap"
        )


def reply_table(rule: Rule, max_heap: int, most: int | None = None) -> Int32s:
    """Entry t is the cap after take t, clamped to `most` or else to `max_heap`."""
    if rule.factor is not None and most is None:
        p, q = narrowed(rule.factor, max_heap)
        return np.minimum(np.arange(max_heap + 1) * p // q, max_heap).astype(np.int32)
    most = max_heap if most is None else most
    replies = np.full(max_heap + 1, most, np.int32)
    regular = rule.regular
    for take in range(1, max_heap + 1):
        cap = rule.reply(take)
        if cap < most:
            replies[take] = cap
        elif regular:
            break
    return replies
