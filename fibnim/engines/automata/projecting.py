"""Dropping tracks, by the subset construction from whichever end of the words finishes first.

With an adder of many states, the sets of carries that a word's beginning allows can be past
counting, while those that its ending allows are few.
"""

from math import inf

import numpy as np

from fibnim.engines.automata import loops
from fibnim.engines.automata.budget import Budget
from fibnim.engines.automata.exploring import Exploration
from fibnim.engines.automata.minimising import arrays_of, finals_of, scrambled
from fibnim.jit import Int32s
from fibnim.kernel.automata.automaton import Automaton

# The work that is done forwards before the other end is tried: in all, and for each move.
_HEAD_START, _HEAD_START_A_MOVE = 200_000, 30


class SubsetConstruction:
    """`letters` has the new letter of each move."""

    def __init__(
        self,
        table: Automaton,
        letters: Int32s,
        width: int,
        starts: Int32s,
        budget: Budget,
        *,
        backwards: bool = False,
    ) -> None:
        offsets, _, targets = arrays_of(table)
        self._is_end = finals_of(table)
        if backwards:
            sources = np.repeat(np.arange(table.states, dtype=np.int32), np.diff(offsets))
            order, offsets = targets.argsort(), _offsets(targets, table.states)
            letters, targets = letters[order], sources[order]
            self._is_end = np.bincount(starts, minlength=table.states) > 0
            starts = np.flatnonzero(finals_of(table)).astype(np.int32)
        codes = (scrambled(table.states) >> np.uint64(2)).view(np.int64)
        code = int(np.bitwise_xor.reduce(codes[starts]))
        self.found = Exploration(budget, table.radix, width, code, starts)
        begins = _offsets(letters, self.found.spread)
        spare = np.empty(len(letters), np.int32), np.full(table.states, -1, np.int32)
        self._operands = offsets, letters, targets, codes, begins, begins.copy(), *spare

    def run(self, until: float = inf) -> bool:
        margin = len(self._operands[1])
        self.found.run(loops.subsets, margin, *self._operands, self.found.spread, until=until)
        return self.found.is_complete and not self.found.stopped

    def automaton(self) -> Automaton:
        begins = self.found.begins[: self.found.known + 1]
        members = self._is_end[self.found.pool[: begins[-1]]]
        return self.found.automaton(np.logical_or.reduceat(members, begins[:-1]))


def projected(table: Automaton, read: Int32s, width: int, budget: Budget) -> tuple[Automaton, bool]:
    """`read` has each letter's new letter. The flag says that it was built backwards."""
    letters = read[arrays_of(table)[1]]
    starts, work = _after_zeros(table, letters), _HEAD_START + _HEAD_START_A_MOVE * len(letters)
    forwards = SubsetConstruction(table, letters, width, starts, budget)
    if forwards.run(work) or table.is_empty:
        return forwards.automaton(), False
    backwards = SubsetConstruction(table, letters, width, starts, budget, backwards=True)
    while not (forwards.found.stopped and backwards.found.stopped):
        if backwards.run(work):
            mirror = backwards.automaton()
            if mirror.is_empty:
                return mirror, True
            given = mirror, arrays_of(mirror)[1], width, np.zeros(1, np.int32), budget
            if (again := SubsetConstruction(*given, backwards=True)).run():
                return again.automaton(), True
            # That would have been the minimal automaton, so no other way can be within the budget.
            forwards.found.stopped = again.found.stopped
            break
        if forwards.run(work := work + work // 2):
            break
    return forwards.automaton(), False


def _offsets(keys: Int32s, count: int) -> Int32s:
    offsets = np.zeros(count + 1, np.int32)
    np.cumsum(np.bincount(keys, minlength=count), out=offsets[1:])
    return offsets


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
