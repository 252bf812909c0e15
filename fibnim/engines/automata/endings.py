"""The subset construction from the other end of the words."""

from math import inf, prod

import numpy as np

from fibnim.engines.automata.budget import StateBudget
from fibnim.engines.automata.minimising import arrays_of
from fibnim.jit import Int32s
from fibnim.kernel.automata.automaton import Automaton, from_rows

# What the work and the memory may be, for each state of the budget.
_WORK_A_STATE, _BYTES_A_STATE = 1_000, 160
_WORK_A_SET = 5_000


class Endings:
    """The automaton of the reversed words. `letters` has the new letter of each move.

    Each of `sets` has the states that accept one ending. That is most, so it is a row of bits.
    """

    def __init__(
        self, table: Automaton, letters: Int32s, width: int, starts: Int32s, budget: StateBudget
    ) -> None:
        _, _, offsets, _, targets, finals = arrays_of(table)
        self._radix, self._width, self._starts = table.radix, width, starts
        self._shape, self._targets = (table.radix**width, table.states), targets.astype(np.intp)
        # The cell that each move sets. Cell 0 is for the moves that set none.
        sources = np.repeat(np.arange(table.states), np.diff(offsets))
        self._cells = letters.astype(np.intp) * table.states + sources + 1
        self.sets = [np.packbits(finals).tobytes()]
        self._numbers = {self.sets[0]: 0}
        self._rows: list[dict[int, int]] = []
        self._accepting: set[int] = set()
        self.cost = _WORK_A_SET + len(letters) + prod(self._shape) // 4
        self.room = 8 * _BYTES_A_STATE * budget.states // table.states
        self._most = min(_WORK_A_STATE * budget.states // self.cost, self.room)

    @property
    def stopped(self) -> bool:
        return len(self.sets) > self._most

    def before(self, ending: bytes) -> dict[int, bytes]:
        """The set of each ending that has one more letter in front, unless it is empty."""
        bits = np.unpackbits(np.frombuffer(ending, np.uint8))
        cells = np.zeros(prod(self._shape) + 1, np.bool_)
        cells[self._cells * bits.take(self._targets)] = True
        packed = np.packbits(cells[1:].reshape(self._shape), axis=1)
        return {a: packed[a].tobytes() for a in np.flatnonzero(packed.any(axis=1)).tolist()}

    def run(self, until: float = inf) -> bool:
        sets, rows = self.sets, self._rows
        while len(rows) < len(sets) and len(rows) * self.cost < until and not self.stopped:
            ending = sets[len(rows)]
            if np.unpackbits(np.frombuffer(ending, np.uint8))[self._starts].any():
                self._accepting.add(len(rows))
            rows.append({})
            for letter, found in self.before(ending).items():
                rows[-1][letter] = self._numbers.setdefault(found, len(sets))
                sets += [found] * (len(self._numbers) - len(sets))
        return len(rows) == len(sets)

    def automaton(self) -> Automaton:
        return from_rows(self._radix, self._width, self._rows, self._accepting)
