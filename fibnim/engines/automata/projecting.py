"""Dropping tracks, by whichever of three subset constructions finishes first.

With an adder of many states, the sets of carries that a word's beginning allows can be past
counting, while those that its ending allows are few. If both are many, the sets are pruned.
"""

from math import inf

import numpy as np

from fibnim.engines.automata import loops
from fibnim.engines.automata.budget import StateBudget
from fibnim.engines.automata.endings import Endings
from fibnim.engines.automata.exploring import Exploration
from fibnim.engines.automata.minimising import arrays_of, finals_of, minimised, scrambled
from fibnim.engines.automata.pairing import gather
from fibnim.engines.automata.pruning import PrunedSubsets
from fibnim.jit import Int32s
from fibnim.kernel.automata.automaton import Automaton, Places
from fibnim.kernel.automata.certificate import Project

# The work that is done forwards before the other end is tried: in all, and for each move.
_HEAD_START, _HEAD_START_A_MOVE = 200_000, 30
_WORK_BEFORE_PRUNING = 30_000_000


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


def projected(table: Automaton, places: Places, budget: StateBudget) -> tuple[Automaton, Project]:
    """The result, and the way that the kernel can build it."""
    letters, width = gather(table.radix, table.width, places)[arrays_of(table)[1]], len(places)
    starts, work = _after_zeros(table, letters), _HEAD_START + _HEAD_START_A_MOVE * len(letters)
    forwards = SubsetConstruction(table, letters, width, starts, budget)
    if forwards.run(work):
        return forwards.automaton(), Project(places)
    backwards = endings = Endings(table, letters, width, starts, budget)
    pruned = PrunedSubsets(table, places, starts, endings, budget)
    # Once all endings are known, the second reversal makes no state that the answer lacks.
    while not (forwards.found.stopped and backwards.stopped and pruned.stopped):
        if backwards.run(work):
            mirror, pruned.stopped = backwards.automaton(), True
            if backwards is not endings:
                return mirror, Project(places, backwards=True)
            backwards = Endings(mirror, arrays_of(mirror)[1], width, np.zeros(1, np.int32), budget)
        elif found := pruned.run(work - _WORK_BEFORE_PRUNING):
            answer, enough = found
            return answer, Project(
                places, enough=minimised(enough, budget.is_compiled(loops.refine))
            )
        elif forwards.run(work := work + work // 2):
            break
    return forwards.automaton(), Project(places)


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
