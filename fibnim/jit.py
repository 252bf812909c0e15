"""Compiling loops over arrays with numba.

Compiled integers wrap silently and Ctrl-C waits for a compiled call to return. So each caller
proves its range in Python integers first, and calls its loop a chunk at a time.
"""

from collections.abc import Callable
from contextlib import suppress
from traceback import walk_tb
from typing import Generic, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

P = ParamSpec("P")
R = TypeVar("R")

Int32s: TypeAlias = NDArray[np.int32]
Int64s: TypeAlias = NDArray[np.int64]

INT64_MAX = 2**63 - 1


class Jitted(Generic[P, R]):
    """A decorator: compile on the first call. One such loop cannot call another."""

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


def run_loop(loop: Jitted[..., int], compiled: bool, *args: object) -> int:
    if compiled:
        return loop(*args)
    return loop.py_func(*(arg.data if isinstance(arg, np.ndarray) else arg for arg in args))


def _came_from_the_cache(error: Exception) -> bool:
    """If so, the loop has not run. A damaged file can raise almost anything as it is read."""
    modules = (frame.f_globals.get("__name__") for frame, _ in walk_tb(error.__traceback__))
    return isinstance(error, OSError) or "numba.core.caching" in modules


def _jit(function: Callable[P, R], *, cache: bool) -> Callable[P, R]:
    import numba

    # NUMBA_DISABLE_JIT is for debugging other programs. These loops need integers that wrap.
    numba.config.DISABLE_JIT = 0
    try:
        compiled: Callable[P, R] = numba.njit(cache=cache, nogil=True)(function)
    except RuntimeError:
        # Neither the package's folder nor the user's cache is writable.
        compiled = numba.njit(nogil=True)(function)
    return compiled
