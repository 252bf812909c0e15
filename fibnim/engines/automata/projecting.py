"""Dropping tracks, by the subset construction from whichever end of the words finishes first.

With an adder of many states, the sets of carries that a word's beginning allows can be past
counting, while those that its ending allows are few.
"""

from math import inf, prod

import numpy as np

from fibnim.engines.automata import loops
from fibnim.engines.automata.budget import StateBudget
from fibnim.engines.automata.exploring import Exploration
from fibnim.engines.automata.minimising import arrays_of, finals_of, scrambled
from fibnim.jit import Int32s
from fibnim.kernel.automata.automaton import Automaton, from_rows

# The work that is done forwards before the other end is tried: in all, and for each move.
_HEAD_START, _HEAD_START_A_MOVE = 200_000, 30
# What the work and the memory may be backwards, for each state of the budget.
_WORK_A_STATE, _BYTES_A_STATE = 1_000, 160
_WORK_A_SET = 5_000


class SubsetConstruction:
    """`letters` has the new letter of each move."""

    def __init__(
        self, table: Automaton, letters: Int32s, width: int, starts: Int32s, budget: StateBudget
    ) -> None:
        (offsets, _, targets), self._finals = arrays_of(table), finals_of(table)
        codes = (scrambled(table.states) >> np.uint64(2)).view(np.int64)
        code = int(np.bitwise_xor.reduce(codes[starts]))
        self.found = Exploration(budget, table.radix, width, code, starts)
        begins = np.zeros(self.found.spread + 1, np.int32)
        np.cumsum(np.bincount(letters, minlength=self.found.spread), out=begins[1:])
        spare = np.empty(len(letters), np.int32), np.full(table.states, -1, np.int32)
        self._operands = offsets, letters, targets, codes, begins, begins.copy(), *spare

    def run(self, until: float = inf) -> bool:
        margin = len(self._operands[1])
        self.found.run(loops.subsets, margin, *self._operands, self.found.spread, until=until)
        return self.found.is_complete and not self.found.stopped

    def automaton(self) -> Automaton:
        begins = self.found.begins[: self.found.known + 1]
        members = self._finals[self.found.pool[: begins[-1]]]
        return self.found.automaton(np.logical_or.reduceat(members, begins[:-1]))


class _Mirror:
    """The automaton of the reversed words. Its sets hold most states, so each is a row of bits."""

    def __init__(
        self, table: Automaton, letters: Int32s, width: int, starts: Int32s, budget: StateBudget
    ) -> None:
        offsets, _, targets = arrays_of(table)
        self._radix, self._width, self._starts = table.radix, width, starts
        self._shape, self._targets = (table.radix**width, table.states), targets.astype(np.intp)
        # The cell that each move sets. Cell 0 is for the moves that set none.
        sources = np.repeat(np.arange(table.states), np.diff(offsets))
        self._cells = letters.astype(np.intp) * table.states + sources + 1
        self._sets = [np.packbits(finals_of(table)).tobytes()]
        self._numbers, self._rows, self._accepting = (
            {self._sets[0]: 0},
            list[dict[int, int]](),
            set[int](),
        )
        self._cost = _WORK_A_SET + len(letters) + prod(self._shape) // 4
        self._most = (
            min(_WORK_A_STATE / self._cost, 8 * _BYTES_A_STATE / table.states) * budget.states
        )

    @property
    def stopped(self) -> bool:
        return len(self._sets) > self._most

    def run(self, until: float = inf) -> bool:
        sets, rows = self._sets, self._rows
        while len(rows) < len(sets) and len(rows) * self._cost < until and not self.stopped:
            bits = np.unpackbits(np.frombuffer(sets[len(rows)], np.uint8))
            if bits[self._starts].any():
                self._accepting.add(len(rows))
            cells = np.zeros(prod(self._shape) + 1, np.bool_)
            cells[self._cells * bits.take(self._targets)] = True
            packed = np.packbits(cells[1:].reshape(self._shape), axis=1)
            rows.append({})
            for letter in np.flatnonzero(packed.any(axis=1)).tolist():
                found = packed[letter].tobytes()
                rows[-1][letter] = self._numbers.setdefault(found, len(sets))
                sets += [found] * (len(self._numbers) - len(sets))
        return len(rows) == len(sets)

    def automaton(self) -> Automaton:
        return from_rows(self._radix, self._width, self._rows, self._accepting)


def projected(
    table: Automaton, read: Int32s, width: int, budget: StateBudget
) -> tuple[Automaton, bool]:
    """`read` has each letter's new letter. The flag says that it was built backwards."""
    letters = read[arrays_of(table)[1]]
    starts, work = _after_zeros(table, letters), _HEAD_START + _HEAD_START_A_MOVE * len(letters)
    forwards = SubsetConstruction(table, letters, width, starts, budget)
    if forwards.run(work):
        return forwards.automaton(), False
    backwards, reversals = _Mirror(table, letters, width, starts, budget), 0
    while not (forwards.found.stopped and backwards.stopped):
        if backwards.run(work):
            mirror, reversals = backwards.automaton(), reversals + 1
            if reversals == 2:
                return mirror, True
            backwards = _Mirror(mirror, arrays_of(mirror)[1], width, np.zeros(1, np.int32), budget)
        elif forwards.run(work := work + work // 2):
            break
    return forwards.automaton(), False


def _after_zeros(table: Automaton, letters: Int32s) -> Int32s:
    """The states that a word reaches while the kept tracks are still zero."""
    (offsets, _, targets), silent = arrays_of(table), letters == 0
    ends, reached = np.append(0, np.cumsum(silent))[offsets].data, targets[silent].data
    found, seen = [0], {0}
    for state in found:
        for target in reached[ends[state] : ends[state + 1]]:
            if target not in seen:
                seen.add(target)
                found.append(target)
    return np.array(found, np.int32)
