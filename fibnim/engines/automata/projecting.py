"""Dropping tracks, by whichever of three subset constructions finishes first.

With an adder of many states, the sets of carries that a word's beginning allows can be past
counting, while those that its ending allows are few. If both are many, the sets are pruned.
"""

from functools import lru_cache
from math import inf

import numpy as np

from fibnim.engines.automata import loops
from fibnim.engines.automata.budget import StateBudget
from fibnim.engines.automata.endings import Endings
from fibnim.engines.automata.exploring import Exploration
from fibnim.engines.automata.minimising import Arrays, arrays_of, minimised, scrambled
from fibnim.engines.automata.pairing import gather
from fibnim.engines.automata.pruning import PrunedSubsets
from fibnim.jit import Int32s, Int64s
from fibnim.kernel.automata.automaton import Automaton, Places
from fibnim.kernel.automata.certificate import PAIR, Project

# The work that is done forwards before the other end is tried: in all, and for each move.
_HEAD_START, _HEAD_START_A_MOVE = 200_000, 30
_WORK_BEFORE_PRUNING = 30_000_000


@lru_cache(maxsize=32)
def _codes(bits: int) -> Int64s:
    return (scrambled(1 << bits) >> np.uint64(2)).view(np.int64)


class SubsetConstruction:
    """`letters` has the new letter of each move."""

    def __init__(
        self, table: Automaton, letters: Int32s, width: int, starts: Int32s, budget: StateBudget
    ) -> None:
        _, _, offsets, _, targets, self._finals = arrays_of(table)
        codes = _codes(table.states.bit_length())
        code = int(np.bitwise_xor.reduce(codes.take(starts)))
        self.found = Exploration(budget, table.radix, width, starts)
        begins = np.zeros(self.found.spread + 1, np.int32)
        begins[1:] = np.bincount(letters, minlength=self.found.spread).cumsum()
        marks = np.empty(table.states, np.int32)
        marks.fill(-1)
        spare = begins.copy(), np.empty(len(letters), np.int32), marks
        self._operands = offsets, letters, targets, codes, code, begins, *spare

    def run(self, until: float = inf) -> bool:
        margin = len(self._operands[1])
        self.found.run(loops.subsets, margin, *self._operands, self.found.spread, until=until)
        return self.found.is_complete and not self.found.stopped

    def arrays(self) -> Arrays:
        begins = self.found.begins[: self.found.known + 1]
        members = self._finals.take(self.found.pool[: self.found.used])
        return self.found.arrays(np.logical_or.reduceat(members, begins[:-1]))

    def listed(self) -> bytes:
        found = self.found
        if not found.budget.may_list(found.moves, found.used):
            return b""
        sizes = found.begins[1 : found.known + 1] - found.begins[: found.known]
        return bytes(
            (np.arange(0, found.known * PAIR, PAIR).repeat(sizes) + found.pool[: found.used]).data
        )


def projected(table: Automaton, places: Places, budget: StateBudget) -> tuple[Arrays, Project]:
    """The result, and the way that the kernel can build it."""
    letters, width = gather(table.radix, table.width, places).take(table.letters), len(places)
    starts, work = _after_zeros(table, letters), _HEAD_START + _HEAD_START_A_MOVE * len(letters)
    forwards = SubsetConstruction(table, letters, width, starts, budget)
    if forwards.run(work):
        return forwards.arrays(), Project(places, reached=forwards.listed())
    backwards = endings = Endings(table, letters, width, starts, budget)
    pruned = PrunedSubsets(table, places, starts, endings, budget)
    # Once all endings are known, the second reversal makes no state that the answer lacks.
    while not (forwards.found.stopped and backwards.stopped and pruned.stopped):
        if backwards.run(work):
            mirror, pruned.stopped = backwards.automaton(), True
            if backwards is not endings:
                return arrays_of(mirror), Project(places, backwards=True)
            backwards = Endings(
                mirror, arrays_of(mirror).letters, width, np.zeros(1, np.int32), budget
            )
        elif found := pruned.run(work - _WORK_BEFORE_PRUNING):
            answer, enough = map(arrays_of, found)
            compiled = budget.is_compiled(loops.minimise)
            return answer, Project(places, enough=minimised(enough, compiled))
        elif forwards.run(work := work + work // 2):
            break
    return forwards.arrays(), Project(places)


def _after_zeros(table: Automaton, letters: Int32s) -> Int32s:
    """The states that a word reaches while the kept tracks are still zero."""
    offsets, read, targets = table.offsets, letters.data, table.targets
    found, seen = [0], {0}
    for state in found:
        for move in range(offsets[state], offsets[state + 1]):
            if not read[move] and targets[move] not in seen:
                seen.add(targets[move])
                found.append(targets[move])
    return np.array(found, np.int32)
