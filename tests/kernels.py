"""Shared by the tests of compiled loops."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numba

from fibnim.games.caps import Rule
from fibnim.jit import Jitted


@dataclass(frozen=True)
class Custom(Rule):
    """A rule from a Python function."""

    function: Callable[[int], int]
    proved: bool = False

    def reply(self, take):
        return self.function(take)

    @property
    def regular(self):
        return self.proved

    def __str__(self):
        return "custom"


def check_bounds(monkeypatch, module):
    """Make every kernel of `module` raise IndexError where it would read or write out of bounds."""
    kernels = [value for value in vars(module).values() if isinstance(value, Jitted)]
    assert kernels
    for kernel in kernels:
        monkeypatch.setattr(kernel, "compiled", _with_bounds_checks(kernel))


@cache
def _with_bounds_checks(kernel):
    return numba.njit(boundscheck=True)(kernel.py_func)
