"""The order of the operations, which decides whether a formula is feasible.

It only chooses which rule of a `Conjunction` comes next, and remembers blocks that are built.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Operation, Operations
from fibnim.kernel.automata.conjunction import About, Conjunction, Relation
from fibnim.kernel.automata.costs import Costs, Order, failing_block
from fibnim.kernel.automata.formula import Block, Formula, Linear, Not, Tracks

_MOST_CASES = 64


class Planner:
    """One formula's evaluation. The engine and the checker differ only in their operations."""

    def __init__(self, operations: Operations, costs: Costs) -> None:
        self.operations, self.costs, self.system = operations, costs, costs.system
        self._built: dict[Block, Relation] = {}

    def solve(self, formula: Formula, tracks: Sequence[str]) -> Relation:
        state = Conjunction(self, as_block(formula), None)
        self.work_through(state)
        return state.closed(tracks)

    def relation(self, block: Block, context: Relation | None) -> Relation:
        if context is None and block in self._built:
            return self._built[block]
        self.work_through(state := Conjunction(self, block, context))
        return state.closed() if context else self._built.setdefault(block, state.closed())

    def result(
        self, asker: Conjunction, about: About, operation: Operation, *operands: Automaton
    ) -> Automaton:
        return self.operations.apply(operation, *operands)

    def work_through(self, state: Conjunction, *, to_a_witness: bool = False) -> None:
        if self.costs.order is Order.IN_CASES:
            self._split(state)
        sparse = self.costs.sparse_tracks(state.waiting)
        ready = [part for part in state.waiting if not self.costs.needs_context(part, sparse)]
        for part in sorted(ready, key=_urgency):
            if not state.is_false:
                state.apply(part, None)
        while not state.is_false:
            met = len(state.relations) <= 1 and not state.waiting
            if (met and to_a_witness) or not self._advance(state):
                return

    def _split(self, state: Conjunction) -> None:
        parts = list(dict.fromkeys(state.waiting))
        for block in filter(None, map(failing_block, parts)):
            if len(parts) < _MOST_CASES and (choice := self.costs.choice_in(block)):
                parts += state.split(block, choice)
            elif tracks := self.costs.tangled_tracks(block):
                state.split_by_order(block, tracks)
        # What an equation rules out is thin, and is easier to take from what little is left.
        state.waiting.sort(key=_has_an_equation)

    def _advance(self, state: Conjunction) -> bool:
        relations = state.relations
        awaited = {track for part in state.waiting for track in part.tracks}
        users = {
            track: some
            for track in state.bound
            if track not in awaited and (some := [r for r in relations if track in r.tracks])
        }
        if alone := [track for track, some in users.items() if len(some) == 1]:
            (only,) = users[alone[-1]]
            if self.costs.order is Order.IN_CASES:
                only = state.project(only, _by_use(only))
            elif not set(only.tracks) <= set(alone):
                alone = alone[-1:]
            state.project(only, tuple(track for track in only.tracks if track not in alone))
            return True
        pairs = list(combinations(relations, 2))
        nested = [(a, b) for a, b in pairs if _span([a, b]) == max(len(a.tracks), len(b.tracks))]
        if nested:
            _meet_cheapest(state, nested)
        elif users:
            _meet_cheapest(state, combinations(min(users.values(), key=_cost), 2))
        elif state.waiting:
            part = min(state.waiting, key=self.costs.size)
            state.apply(part, _context(state, part.tracks))
        elif pairs:
            _meet_cheapest(state, pairs)
        else:
            return False
        return True


def as_block(formula: Formula) -> Block:
    return formula if isinstance(formula, Block) else Block((), (formula,))


def _span(relations: Iterable[Relation]) -> int:
    return len({track for each in relations for track in each.tracks})


def _cost(relations: Iterable[Relation]) -> tuple[int, int]:
    return _span(relations), sum(each.automaton.states for each in relations)


def _meet_cheapest(state: Conjunction, pairs: Iterable[tuple[Relation, Relation]]) -> None:
    state.meet(*sorted(min(pairs, key=_cost), key=lambda each: -len(each.tracks)))


def _context(state: Conjunction, tracks: Tracks) -> Relation | None:
    """One relation that says all that is known of these tracks."""
    while True:
        touching = [each for each in state.relations if not set(each.tracks).isdisjoint(tracks)]
        if len(touching) <= 1:
            return next(iter(touching), None)
        _meet_cheapest(state, combinations(touching, 2))


def _by_use(relation: Relation) -> Tracks:
    """Its tracks in an order that ignores their names, so that symmetric cases become one."""
    radix, uses = relation.automaton.radix, Counter(relation.automaton.letters).items()
    weights = {
        track: sum(times * (letter // radix**place % radix) for letter, times in uses)
        for place, track in enumerate(relation.tracks)
    }
    return tuple(sorted(weights, key=weights.__getitem__))


def _has_an_equation(part: Formula) -> bool:
    block = failing_block(part)
    return any(isinstance(p, Linear) and p.op == "==" for p in (block.parts if block else ()))


def _urgency(part: Formula) -> tuple[bool, int]:
    """Atoms come first, as they may show that a block is empty; and wide parts before narrow."""
    return isinstance(part.inner if isinstance(part, Not) else part, Block), -len(part.tracks)
