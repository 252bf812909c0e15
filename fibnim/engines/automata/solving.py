"""One formula's evaluation by the fast operations, with the steps that the kernel will want."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fibnim.engines.automata.budget import TooLarge
from fibnim.engines.automata.minimising import Arrays, arrays_of, minimised
from fibnim.engines.automata.operations import FastOperations
from fibnim.kernel.automata.arithmetic import as_written
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Operation, Step, Steps
from fibnim.kernel.automata.conjunction import About, Conjunction, Relation
from fibnim.kernel.automata.costs import Costs
from fibnim.kernel.automata.formula import Formula, Linear, Tracks
from fibnim.kernel.automata.planning import Planner, as_block
from fibnim.language.tree import Tree

_SHOWN = 120


@dataclass(frozen=True)
class Solutions:
    """Unless it is `exact`, the relation has only some of the formula's solutions."""

    relation: Relation
    steps: Steps
    exact: bool

    @property
    def is_empty(self) -> bool:
        return self.relation.automaton.is_empty


class Solver(Planner):
    def __init__(
        self, operations: FastOperations, costs: Costs, origins: Mapping[str | Linear, Tree]
    ) -> None:
        super().__init__(operations, costs)
        self._origins, self._step, self._steps = origins, operations.step, dict[Step, None]()
        self._seeking: Conjunction | None = None
        self._cut_short: TooLarge | None = None

    def solutions(self, formula: Formula, tracks: Tracks | None) -> Solutions:
        """With no `tracks`, only a witness is wanted: the relation may keep bound tracks."""
        if tracks is not None:
            return Solutions(self.solve(formula, tracks), tuple(self._steps), True)
        state = self._seeking = Conjunction(self, as_block(formula), None)
        self.work_through(state, to_a_witness=True)
        if state.is_false and self._cut_short is not None:
            raise self._cut_short
        found = state.closed() if state.is_false or not state.relations else state.relations[0]
        return Solutions(found, tuple(self._steps), self._cut_short is None)

    def result(
        self, asker: Conjunction, about: About, operation: Operation, *operands: Automaton
    ) -> Automaton:
        try:
            step = self._step(operation, *operands)
        except TooLarge as error:
            texts = [as_written(self._origins[each]) for each in about if each in self._origins]
            text = max(texts, key=len, default="")
            named = TooLarge(
                error.what, text[:_SHOWN] + "..." * (len(text) > _SHOWN), error.may_fit
            )
            if asker is not self._seeking or error.partial is None or error.partial.is_empty:
                raise named from None
            self._cut_short = named
            return _early_part(error.partial)
        self._steps[step] = None
        return step.claimed


def _early_part(partial: Automaton) -> Automaton:
    """The states that were found soon after the first accepting one, which hold short witnesses."""
    radix, width, offsets, letters, targets, finals = arrays_of(partial)
    kept = min(2 * int(finals.argmax()) + 2_000, partial.states)
    offsets = np.minimum(offsets, offsets[kept])
    known = max(kept, int(targets[: offsets[-1]].max()) + 1)
    arrays = offsets[: known + 1], letters[: offsets[-1]], targets[: offsets[-1]], finals[:known]
    return minimised(Arrays(radix, width, *arrays))
