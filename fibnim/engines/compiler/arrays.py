"""The arrays that compiled sweeps read. The rules' tables and the numerals' share nothing."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fibnim.engines.compiler.assembler import HEAD, Routine, Stop
from fibnim.engines.compiler.constants import CONSTANTS
from fibnim.engines.compiler.programs import compile_least_wins
from fibnim.engines.compiler.writer import VALUES
from fibnim.engines.estimate import listed_top
from fibnim.engines.faster_forms import LONGEST_REPLY
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.games.grundy import GrundyTable, grundy_table
from fibnim.games.least_win import LeastWins
from fibnim.games.replies import reply_table
from fibnim.language.functions import fibonacci
from fibnim.limits import FIGURES, RULE_DIGITS
from fibnim.numerals.greedy import GreedyNumerals
from fibnim.numerals.numeration import Numeration
from fibnim.numerals.patterns import Pattern
from fibnim.numerals.system import numerals_of

Array: TypeAlias = NDArray[Any]

# Compiled code does not hear Ctrl-C, so one call takes no more steps than this.
CALL_STEPS = 8_000_000
# Heaps below this are looked up whole, so memory stays flat however far a sweep goes.
SMALL_HEAPS = 2**18
_MARK_BITS = 14
_PATTERN_STATES = 4_096
_NO_GAP = 2**30
# Up to here a plain loop is as quick, and it alone is right for a rule that falls.
_PLAIN_HEAPS = 20_000


def run(routine: Routine, fuel: int, own: list[int], arrays: list[Array]) -> tuple[Stop, list[int]]:
    """One call of a routine. Returns its whole state."""
    state = np.array([fuel, *[0] * (HEAD - 1), *own], np.int64)
    addresses = np.array([(array.ctypes.data, array.size) for array in arrays], np.int64)
    return Stop(routine.run(state.ctypes.data, addresses.ctypes.data)), state.tolist()


def source_of(table: Hashable) -> Hashable:
    """The tables of one source all reach the same heap."""
    match table:
        case (_, Numeration() as numeration):
            return "numerals", numeration
        case Pattern() | "normal" | "misere" | "fib" | "replies":
            return table
    return "grundy" if str(table).startswith("grundy_") else "numerals"


def built_in_table(table: Hashable, rule: Rule, heap: int) -> Array:
    match table:
        case Pattern():
            return _pattern_moves(table)
        case (str(name), Numeration() as numeration):
            return _numeral_tables(numeration, heap).get(name)
        case "fib":
            return np.array([fibonacci(index) for index in range(93)], np.int64)
        case "replies":
            return reply_table(rule, heap, LONGEST_REPLY)
        case "normal" | "misere":
            return _least_wins(rule, heap, table == "misere")
        case str(name) if name.startswith("grundy_"):
            return np.ascontiguousarray(getattr(_grundy(rule, heap), name.removeprefix("grundy_")))
    return _numeral_tables(rule, heap).get(str(table))


@lru_cache(maxsize=16)
def _pattern_moves(pattern: Pattern) -> Array:
    """A row has where each figure leads, and then whether it accepts. Far rows are left out."""
    found, rows = {pattern.start: 0}, list[int]()
    waiting = [pattern.start]
    for states in islice(waiting, _PATTERN_STATES):
        for figure in range(FIGURES):
            if (following := pattern.step(states, figure)) not in found:
                found[following] = len(found) * (FIGURES + 1)
                waiting.append(following)
            rows.append(found[following])
        rows.append(pattern.accepts(states))
    return np.array(rows, np.int32)


@lru_cache(maxsize=2)
def _least_wins(rule: Rule, heap: int, misere: bool) -> Array:
    """The caller has seen that `heap` is within the rules' reach."""
    if heap > _PLAIN_HEAPS:
        program, least = compile_least_wins(rule), np.zeros(heap + 1, np.int32)
        named: dict[object, Array] = {
            VALUES: least,
            CONSTANTS: np.array(program.constants, np.int64),
        }
        arrays = [named.get(name, least[:0]) for name in program.routine.tables]
        stop, own = Stop.NO_FUEL, [1, misere]
        while stop is Stop.NO_FUEL:
            stop, state = run(program.routine, CALL_STEPS, own, arrays)
            own = state[HEAD:]
        if stop is Stop.FINISHED:
            return least
    plain = LeastWins(rule, misere=misere)
    plain.least(heap)
    return np.frombuffer(plain.table, np.int32)


@lru_cache(maxsize=1)
def _grundy(rule: Rule, heap: int) -> GrundyTable:
    return grundy_table(rule, heap)


class _NumeralTables:
    def __init__(self, system: Rule | Numeration, heap: int) -> None:
        numerals: GreedyNumerals
        if isinstance(system, Numeration):
            numerals = system.numerals
            top = numerals.top(max(heap, 1))
        else:
            numerals = listed = numerals_of(system)
            top = listed_top(listed, max(heap, 1), RULE_DIGITS)
        self._digits = numerals.first(top + 1)
        # Where the digits end, so do the tables, and the interpreter says why.
        self._reach = min(heap, numerals.last_listed)
        with suppress(InvalidInput):
            self._digits += [digit for digit in [numerals.digit(top + 1)] if digit < 2**63]
        self._size = min(self._reach + 1, SMALL_HEAPS)
        self._built: dict[str, Array] = {}

    def get(self, name: str) -> Array:
        if name not in self._built:
            self._built[name] = self._build(name)
        return self._built[name]

    def _build(self, name: str) -> Array:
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
