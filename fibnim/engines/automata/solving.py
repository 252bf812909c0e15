"""One formula's evaluation by the fast operations, with the steps that the kernel will want."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fibnim.engines.automata.budget import TooLarge
from fibnim.engines.automata.minimising import Arrays, arrays_of, minimised
from fibnim.engines.automata.operations import FastOperations
from fibnim.kernel.automata.arithmetic import as_written
from fibnim.kernel.automata.automaton import Automaton, Places, empty
from fibnim.kernel.automata.certificate import Operation, Step, Steps
from fibnim.kernel.automata.conjunction import About, Conjunction, Relation
from fibnim.kernel.automata.costs import Costs
from fibnim.kernel.automata.formula import FALSE, Block, Fixed, Formula, Linear, Not, Tracks
from fibnim.kernel.automata.planning import Planner, as_block
from fibnim.language.tree import Tree

_SHOWN, _SHARED_PARTS = 120, 60


@dataclass(frozen=True)
class Solutions:
    """Unless it is `exact`, the relation has only some of the formula's solutions."""

    relation: Relation
    steps: Steps
    exact: bool

    @property
    def is_empty(self) -> bool:
        return self.relation.automaton.is_empty


class _Worked(NamedTuple):
    """A block's automaton, which of its tracks that reads, and the steps that made it."""

    places: Places
    automaton: Automaton
    steps: dict[int, Step]


class Solver(Planner):
    def __init__(
        self, operations: FastOperations, costs: Costs, origins: Mapping[str | Linear, Tree]
    ) -> None:
        super().__init__(operations, costs)
        self._origins, self._fast = origins, operations
        # By identity, which is quicker: the operations keep each step, and make it only once.
        self._steps: dict[int, Step] = {}
        self._blocks: dict[Block, _Worked] = {}
        self._seeking: Conjunction | None = None
        self._cut_short: TooLarge | None = None

    def solutions(self, formula: Formula, tracks: Tracks | None) -> Solutions:
        """With no `tracks`, only a witness is wanted: the relation may keep bound tracks."""
        if formula is FALSE:
            return Solutions(Relation((), empty(self.system.radix, 0)), (), True)
        if tracks is not None:
            found = (
                self.solve(formula, tracks) if tracks else self.relation(as_block(formula), None)
            )
            return Solutions(found, tuple(self._steps.values()), True)
        state = self._seeking = Conjunction(self, as_block(formula), None)
        self.work_through(state, to_a_witness=True)
        if state.is_false and self._cut_short is not None:
            raise self._cut_short
        found = state.closed() if state.is_false or not state.relations else state.relations[0]
        return Solutions(found, tuple(self._steps.values()), self._cut_short is None)

    def relation(self, block: Block, context: Relation | None) -> Relation:
        """A small block is worked through once, whatever its tracks are called."""
        if context is not None:
            return super().relation(block, context)
        if block not in self._blocks:
            shape = _shape(block)
            key = self.costs.order, shape
            self._blocks[block] = self._fast.shared.get(key) or self._worked(block)
            if shape and self._fast.large.isdisjoint(self._blocks[block].steps):
                self._fast.share(key, self._blocks[block])
        places, automaton, steps = self._blocks[block]
        self._steps |= steps
        return Relation(tuple(map(block.tracks.__getitem__, places)), automaton)

    def _worked(self, block: Block) -> "_Worked":
        outer, self._steps = self._steps, {}
        found = super().relation(block, None)
        steps, self._steps = self._steps, outer
        return _Worked(tuple(map(block.tracks.index, found.tracks)), found.automaton, steps)

    def result(
        self, asker: Conjunction, about: About, operation: Operation, *operands: Automaton
    ) -> Automaton:
        try:
            step = self._fast.step(operation, *operands)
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
        self._steps[id(step)] = step
        return step.claimed


def _shape(block: Block) -> tuple[Hashable, ...] | None:
    """Its parts in one row, with numbers for tracks. None if it has many."""
    numbers, row, parts = dict[str, int](), list[Hashable](), list[Formula]([block])
    for part in parts:
        if isinstance(part, Linear):
            kinds, tracks, times = zip(*part.terms, strict=True)
            row.append((kinds, times, part.op, part.constant, part.modulus))
        elif isinstance(part, Fixed):
            tracks = part.arguments
            row.append((part.automaton, part.label))
        elif isinstance(part, Not):
            tracks = ()
            row.append("not")
            parts.append(part.inner)
        elif isinstance(part, Block) and len(parts) + len(part.parts) < _SHARED_PARTS:
            tracks = part.bound
            row.append((len(part.parts), part.whole))
            parts += part.parts
        else:
            return None
        for track in tracks:
            row.append(numbers.setdefault(track, len(numbers)))
    return tuple(row)


def _early_part(partial: Automaton) -> Automaton:
    """The states that were found soon after the first accepting one, which hold short witnesses."""
    radix, width, offsets, letters, targets, finals = arrays_of(partial)
    kept = min(2 * int(finals.argmax()) + 2_000, partial.states)
    offsets = np.minimum(offsets, offsets[kept])
    known = max(kept, int(targets[: offsets[-1]].max()) + 1)
    arrays = offsets[: known + 1], letters[: offsets[-1]], targets[: offsets[-1]], finals[:known]
    return minimised(Arrays(radix, width, *arrays))
