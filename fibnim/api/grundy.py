"""Grundy values."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from fibnim import limits
from fibnim.api.inputs import FactorLike, SizeLike, read_rule
from fibnim.api.position_inputs import read_amount, read_cap
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.games.grundy import REFERENCE_HEAP, grundy_column, grundy_table, reference_grundy
from fibnim.integers import brief
from fibnim.jit import Int64s
from fibnim.progress import Progress, silent
from fibnim.reading import read_progress

# Up to this heap a table is kept, so that a loop over positions does not start again at each.
_KEPT_HEAP = 1 << 17


def grundy(
    heap: SizeLike,
    *,
    factor: FactorLike | None = None,
    rule: str | None = None,
    cap: SizeLike | None = None,
    after: SizeLike | None = None,
    progress: Progress = silent,
) -> int:
    """The Grundy value of a position in normal play, from the rules alone. It is 0 when lost.

    The position is the opening, unless `cap` gives the most that may be taken or `after` gives the
    take just made.

    >>> grundy(13), grundy(13, cap=13), grundy(13, factor=3, after=1)
    (0, 6, 2)
    """
    game = read_rule(factor, rule)
    size = read_amount(heap, "the heap", game)
    return position_value(game, size, read_cap(game, size, cap, after), read_progress(progress))


def grundy_values(
    max_heap: SizeLike,
    *,
    factor: FactorLike | None = None,
    rule: str | None = None,
    cap: SizeLike | None = None,
    after: SizeLike | None = None,
    progress: Progress = silent,
) -> list[int]:
    """`grundy` of each heap from 0 to `max_heap`. With `cap=max_heap`, every heap may go whole.

    >>> grundy_values(8), grundy_values(8, cap=8)
    ([0, 0, 0, 0, 3, 0, 4, 4, 0], [0, 1, 2, 3, 3, 4, 4, 4, 5])
    """
    game = read_rule(factor, rule)
    last = read_amount(max_heap, "the largest heap", game)
    return heap_values(game, last, fixed_cap(game, cap, after), read_progress(progress))


def fixed_cap(rule: Rule, cap: SizeLike | None, after: SizeLike | None) -> int | None:
    """The cap that every heap has, or None if each is an opening."""
    return None if cap is None and after is None else read_cap(rule, 0, cap, after)


def position_value(rule: Rule, heap: int, cap: int, progress: Progress) -> int:
    if heap <= REFERENCE_HEAP or (heap <= _KEPT_HEAP and _is_small_factor(rule)):
        return _values_to(rule, max(REFERENCE_HEAP, _rounded_up(heap)))(heap, cap)
    return int(grundy_column(_quick(rule, heap), heap, _caps(min(cap, heap)), progress)[heap])


def heap_values(rule: Rule, max_heap: int, cap: int | None, progress: Progress) -> list[int]:
    if max_heap <= REFERENCE_HEAP:
        value = _values_to(rule, REFERENCE_HEAP)
        return [value(n, read_cap(rule, n, cap, None)) for n in range(max_heap + 1)]
    caps = _caps(None if cap is None else min(cap, max_heap))
    values: list[int] = grundy_column(_quick(rule, max_heap), max_heap, caps, progress).tolist()
    return values


def every_value(rule: Rule, max_heap: int) -> Callable[[int, int], int]:
    """The value of any (heap, cap) to `max_heap`, for a listing of them all."""
    if max_heap > limits.GRUNDY_ALL_CAPS_HEAP:
        raise LimitExceeded(
            f"every cap is listed for heaps up to {brief(limits.GRUNDY_ALL_CAPS_HEAP)}, "
            f"not {brief(max_heap)}; use a smaller heap, or one cap"
        )
    return _values_to(rule, max_heap)


@lru_cache(maxsize=4)
def _values_to(rule: Rule, max_heap: int) -> Callable[[int, int], int]:
    if max_heap <= REFERENCE_HEAP:
        return reference_grundy(rule)
    return grundy_table(rule, max_heap).value


def _quick(rule: Rule, heap: int) -> Rule:
    if rule.factor is not None:
        return rule
    from fibnim.engines.games.replies import quick_to

    return quick_to(heap, rule)


def _rounded_up(heap: int) -> int:
    return heap if heap <= REFERENCE_HEAP else 1 << (heap - 1).bit_length()


def _is_small_factor(rule: Rule) -> bool:
    """Then a table somewhat past the heap is within reach, and costs little more."""
    return rule.factor is not None and rule.factor <= 100


def _caps(cap: int | None) -> Callable[[Int64s], Int64s]:
    if cap is None:
        return lambda heaps: np.maximum(heaps - 1, 0)
    return lambda heaps: np.full_like(heaps, cap)
