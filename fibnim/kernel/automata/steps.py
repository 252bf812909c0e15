"""The checker of steps: it works through a formula, and takes no automaton on trust.

A block is a list of items, all of which must hold: its parts at first, and later tables. A step
takes items off the list and puts on one that says the same.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from fibnim.kernel.automata import machines, walks
from fibnim.kernel.automata.automaton import Automaton, empty, picked
from fibnim.kernel.automata.certificate import Step, Steps
from fibnim.kernel.automata.formula import Block, Fixed, Formula, Linear, Not, Tracks
from fibnim.kernel.automata.numeration import Numeration
from fibnim.kernel.theorem import NotProved

AUTOMATON_TRACKS = 12

ANY_WORD = Automaton(1, ({0: 0, 1: 0},), frozenset({0}))


class Table(NamedTuple):
    """The automaton accepts exactly the valid numerals of a relation, padded to any length.

    On its `loose` tracks it may accept invalid words too, until it meets a table that does not.
    """

    tracks: Tracks
    automaton: Automaton
    loose: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Outside:
    """The table's relation does not hold."""

    table: Table

    @property
    def tracks(self) -> Tracks:
        return self.table.tracks


Item = Formula | Table | Outside
_TRUE = Table((), Automaton(0, ({0: 0},), frozenset({0})))
_FALSE = Table((), empty(0))


def as_block(formula: Formula) -> Block:
    return formula if isinstance(formula, Block) else Block((), (formula,))


def _refused(reason: str) -> NotProved:
    return NotProved("a step of the automata", reason)


class StepChecker:
    """`trace` has each distinct operation that was checked, with its result."""

    def __init__(self, numeration: Numeration) -> None:
        self.numeration = numeration
        self.trace: dict[tuple[object, ...], Automaton] = {}
        self._steps: Iterator[Step] = iter(())
        self._built: dict[Block, Table] = {}

    def decide(self, formula: Formula, tracks: Tracks, steps: Steps) -> Automaton:
        """The automaton of `formula`, with its tracks in this order."""
        self._steps, self._built = iter(steps), {}
        found, automaton, _ = self._block(as_block(formula), None)
        if next(self._steps, None) is not None:
            raise _refused("steps are left over")
        if not automaton.accepting:
            return empty(len(tracks))
        if sorted(found) != sorted(tracks):
            raise _refused("the result has the wrong tracks")
        moved = picked(len(found), [found.index(track) for track in tracks])
        moves = tuple({moved[letter]: to for letter, to in row.items()} for row in automaton.moves)
        return replace(automaton, moves=moves)

    def _block(self, block: Block, context: Table | None) -> Table:
        """The table of the block and the context together."""
        if context is None and block in self._built:
            return self._built[block]
        if context is not None and set(context.tracks) & set(block.bound):
            raise _refused("a context has a track that the block binds")
        items: dict[int, Item] = dict(enumerate((*block.parts, context or _TRUE)))
        for number, step in enumerate(self._steps, len(items)):
            if step.op == "close":
                table = _closed(block, _table(items.pop(step.first, None)), items)
                if context is None:
                    self._built[block] = table
                return table
            items[number] = self._step(step, block, items)
        raise _refused("the steps end too soon")

    def _step(self, step: Step, block: Block, items: dict[int, Item]) -> Item:
        if step.op == "valid" and len(step.tracks) == 1:
            machine = machines.valid_numerals(self.numeration)
            return self._checked(step, step.tracks, walks.is_filter, ANY_WORD, machine, (0,), True)
        if step.op == "any" and len(step.tracks) == 1:
            return Table(step.tracks, ANY_WORD, frozenset(step.tracks))
        first = items.pop(step.first, None)
        if step.op == "open":
            # The context stays on the list, so the block matters only where the context holds.
            context = None if step.second < 0 else _tight(items.get(step.second))
            if isinstance(first, Block):
                return self._block(first, context)
            if isinstance(first, Not) and isinstance(first.inner, Block):
                return Outside(self._block(first.inner, context))
            raise _refused("only a block can be opened")
        tracks, automaton, loose = _tight(first) if step.op == "project" else _table(first)
        if step.op == "meet":
            other = _table(items.pop(step.second, None))
            valid = (set(tracks) - loose) | (set(other.tracks) - other.loose)
            tracks = tuple(dict.fromkeys(tracks + other.tracks))
            places = _places(other.tracks, tracks)
            met = self._checked(step, tracks, walks.is_meet, automaton, other.automaton, places)
            return met._replace(loose=frozenset(tracks) - valid)
        if step.op == "filter":
            filtered = self._filter(step, tracks, automaton, items.pop(step.second, None))
            return filtered._replace(loose=loose)
        if step.op == "project":
            needed = {track for item in items.values() for track in item.tracks}
            if not set(step.tracks) <= set(block.bound) - needed:
                raise _refused("a projected track is free, or is still in use")
            kept = tuple(track for track in tracks if track not in step.tracks)
            return self._checked(step, kept, walks.is_projection, automaton, _places(kept, tracks))
        raise _refused("there is no such operation")

    def _filter(self, step: Step, tracks: Tracks, automaton: Automaton, test: Item | None) -> Table:
        keep = not isinstance(test, Not | Outside)
        atom = test.inner if isinstance(test, Not) else test
        if isinstance(atom, Linear):
            machine, read = machines.of_linear(atom, self.numeration), atom.tracks
        elif isinstance(atom, Fixed):
            machine, read = machines.of_automaton(atom.automaton), atom.arguments
        elif isinstance(atom, Outside):
            machine, read = machines.of_automaton(atom.table.automaton), atom.tracks
        else:
            raise _refused("a filter is an atom, or the outside of a table")
        places = _places(read, tracks)
        return self._checked(step, tracks, walks.is_filter, automaton, machine, places, keep)

    def _checked(
        self, step: Step, tracks: Tracks, walk: Callable[..., bool], *operands: object
    ) -> Table:
        claimed, operation = step.result, (walk, *operands, step.result)
        if claimed is None or len(tracks) > AUTOMATON_TRACKS:
            raise _refused("it has no automaton, or too many tracks")
        if operation not in self.trace:
            if not claimed.is_well_formed(len(tracks)) or not walk(*operands, claimed):
                raise _refused(f"the automaton given for `{step.op}` is not its result")
            self.trace[operation] = claimed
        return Table(tracks, claimed)


def _table(item: Item | None) -> Table:
    if not isinstance(item, Table):
        raise _refused("it names no table")
    return item


def _tight(item: Item | None) -> Table:
    if _table(item).loose:
        raise _refused("a track has not been made valid")
    return _table(item)


def _places(some: Tracks, tracks: Tracks) -> tuple[int, ...]:
    if not set(some) <= set(tracks):
        raise _refused("a filter reads a track that its table lacks")
    return tuple(map(tracks.index, some))


def _closed(block: Block, table: Table, rest: dict[int, Item]) -> Table:
    if not table.automaton.accepting:
        return _FALSE
    if any(item is not _TRUE for item in rest.values()) or set(table.tracks) & set(block.bound):
        raise _refused("a block is closed before it is finished")
    return _tight(table)
