"""Compiling loops with numba, and the compiled table of least winning takes.

Compiled integers wrap silently and Ctrl-C waits for a compiled call to return. So each caller
proves its range in Python integers first, and calls its kernel a chunk at a time.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from traceback import walk_tb
from typing import Any, Generic, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games.least_win import NO_TAKE
from fibnim.integers import brief

P = ParamSpec("P")
R = TypeVar("R")

Int32s: TypeAlias = NDArray[np.int32]
Int64s: TypeAlias = NDArray[np.int64]

INT64_MAX = 2**63 - 1
_CHUNK_HEAPS = 1 << 22
_CHUNK_TAKES = 1 << 26


class Kernel(Generic[P, R]):
    """A decorator: compile on the first call. One kernel cannot call another."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.py_func = function
        self.compiled: Callable[P, R] | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if self.compiled is None:
            self.compiled = _jit(self.py_func, cache=True)
        try:
            return self.compiled(*args, **kwargs)
        except Exception as error:
            if not _came_from_the_cache(error):
                raise
        # Emptying a damaged cache lets the next run fill it again.
        with suppress(Exception):
            self.compiled.recompile()  # type: ignore[attr-defined]
        self.compiled = _jit(self.py_func, cache=False)
        return self.compiled(*args, **kwargs)


def run_loop(loop: Kernel[..., int], compiled: bool, *args: object) -> int:
    if compiled:
        return loop(*args)
    return loop.py_func(*(arg.data if isinstance(arg, np.ndarray) else arg for arg in args))


def _came_from_the_cache(error: Exception) -> bool:
    """If so, the kernel has not run. A damaged file can raise almost anything as it is read."""
    modules = (frame.f_globals.get("__name__") for frame, _ in walk_tb(error.__traceback__))
    return isinstance(error, OSError) or "numba.core.caching" in modules


def _jit(function: Callable[P, R], *, cache: bool) -> Callable[P, R]:
    import numba

    try:
        compiled: Callable[P, R] = numba.njit(cache=cache, nogil=True)(function)
    except RuntimeError:
        # Neither the package's folder nor the user's cache is writable.
        compiled = numba.njit(nogil=True)(function)
    return compiled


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


@Kernel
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


@Kernel
def _by_each_take(least: Int32s, replies: Int64s, misere: bool, first: int, last: int) -> None:
    for heap in range(first, last + 1):
        for take in range(1, heap if misere else heap + 1):
            if not NO_TAKE < least[heap - take] <= replies[take]:
                least[heap] = take
                break
