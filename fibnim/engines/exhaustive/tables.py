"""The arrays that compiled sweeps read. The rules' tables and the numerals' share nothing."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fibnim.engines.demand import MACHINE_RANGE, Demand, demand_of, listed_top
from fibnim.engines.exhaustive.compiler import CALL_STEPS, Stop, compile_replies
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.games.least_win import LeastWins
from fibnim.language.functions import fibonacci
from fibnim.language.tree import Name, operations
from fibnim.language.written_rule import reply_tree
from fibnim.limits import RULE_DIGITS
from fibnim.numerals.system import numerals_of

Table: TypeAlias = NDArray[Any]

# Heaps below this are looked up whole, so memory stays flat however far a sweep goes.
SMALL_HEAPS = 2**20
_MARK_BITS = 14
_NO_GAP = 2**30
# Below this, a plain loop ends before numba has loaded.
_PLAIN_HEAPS = 200_000


def table(name: str, rule: Rule, demand: Demand) -> Table:
    if name == "fib":
        return np.array([fibonacci(index) for index in range(93)], np.int64)
    if name in ("normal", "misere"):
        return _least_wins(rule, demand.heap(name), name == "misere")
    if name.startswith("grundy_"):
        steps: Table = getattr(_grundy(rule, demand.heap("grundy")), name.removeprefix("grundy_"))
        return steps
    return _numeral_tables(rule, demand.heap("numerals")).get(name)


@lru_cache(maxsize=2)
def _least_wins(rule: Rule, heap: int, misere: bool) -> Table:
    caps = None if heap <= _PLAIN_HEAPS else rule.factor or _replies(rule, heap)
    if caps is None:
        plain = LeastWins(rule, misere=misere)
        plain.least(heap)
        return np.frombuffer(plain.table, np.int32)
    from fibnim.games.compiled import least_win_table

    return least_win_table(caps, heap, misere=misere)


def _replies(rule: Rule, last: int) -> Table | None:
    """The cap after each take up to `last`, or None unless all can be had in 64 bits."""
    reply = reply_tree(rule, Name("take"))
    try:
        demand = demand_of([reply], {"take": (1, last)}, numerals_of(rule), 0)
    except LimitExceeded:
        return None
    if not demand.compiles or "fib" in operations(reply):
        return None
    kernel, replies = compile_replies(reply), np.zeros(last + 1, np.int64)
    tables = np.array([replies.ctypes.data, len(replies)], np.int64)
    batch = max(CALL_STEPS // demand.steps, 1)
    for first in range(1, last + 1, batch):
        state = np.array([first, min(first + batch, last + 1)], np.int64)
        if kernel.run(state.ctypes.data, tables.ctypes.data) != Stop.FINISHED:
            return None
    return replies


@lru_cache(maxsize=1)
def _grundy(rule: Rule, heap: int) -> Any:
    from fibnim.games.grundy import grundy_table

    return grundy_table(rule, heap)


class _NumeralTables:
    def __init__(self, rule: Rule, heap: int) -> None:
        numerals = numerals_of(rule)
        top = listed_top(numerals, max(heap, 1), RULE_DIGITS)
        self._digits = numerals.first(top + 1)
        # Where the digits end, so do the tables, and the interpreter says why.
        self._reach = min(heap, numerals.last_listed)
        with suppress(Undefined):
            self._digits.append(min(numerals.digit(top + 1), 2 * MACHINE_RANGE - 1))
        self._size = min(self._reach + 1, SMALL_HEAPS)
        self._built: dict[str, Table] = {}

    def get(self, name: str) -> Table:
        if name not in self._built:
            self._built[name] = self._build(name)
        return self._built[name]

    def _build(self, name: str) -> Table:
        spacing = max(self._reach.bit_length() - _MARK_BITS, 0)
        if name == "digits":
            return np.array(self._digits, np.int64)
        if name == "reach":
            return np.array([self._reach, spacing], np.int64)
        if name == "marks":
            heaps = np.arange((self._reach >> spacing) + 2, dtype=np.int64) << spacing
            tops = np.searchsorted(self.get("digits"), heaps, side="right") - 1
            return np.maximum(tops, 0).astype(np.int32)
        values = np.zeros(self._size, np.int64 if name == "shift" else np.int32)
        for index, here, rest in self._blocks():
            if name == "top":
                values[here] = index
            elif name == "terms":
                values[here] = values[rest] + 1
            elif name == "smallest":
                values[here] = values[rest]
            elif name == "gap":
                values[here] = np.minimum(values[rest], index - self.get("top")[rest])
            elif index + 1 < len(self._digits):
                values[here] = values[rest] + self._digits[index + 1]
            else:
                return values[: here.start]
            if rest.start == 0 and name in ("smallest", "gap"):
                values[here.start] = here.start if name == "smallest" else _NO_GAP
        return values

    def _blocks(self) -> Iterator[tuple[int, slice, slice]]:
        """Each digit's index, the heaps whose largest term it is, and what it leaves of them."""
        for index, digit in enumerate(self._digits):
            following = self._digits[index + 1 : index + 2] or [self._size]
            end = min(following[0], self._size)
            for first in range(digit, end, digit):
                last = min(first + digit, end)
                yield index, slice(first, last), slice(first - digit, last - digit)


_numeral_tables = lru_cache(maxsize=2)(_NumeralTables)
