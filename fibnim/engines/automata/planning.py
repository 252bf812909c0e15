"""Choosing the order of the operations, which decides whether a formula is feasible."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fibnim.engines.automata.costs import Costs
from fibnim.engines.automata.dfa import Dfa, TooLarge, minimised
from fibnim.engines.automata.operations import Operations
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Step, Steps
from fibnim.kernel.automata.formula import (
    Between,
    Block,
    Fixed,
    Formula,
    Linear,
    Not,
    NotFirstOrder,
    Tracks,
)
from fibnim.kernel.automata.steps import ANY_WORD, AUTOMATON_TRACKS, as_block
from fibnim.language.printing import text_of
from fibnim.language.tree import Tree

_EVERYTHING = Automaton(0, ({0: 0},), frozenset({0}))
_NOTHING = Automaton(0, ({},), frozenset())
_SHOWN = 120


class Table(NamedTuple):
    tracks: Tracks
    dfa: Dfa


class _Move(NamedTuple):
    op: str
    first: int = -1
    second: int = -1
    tracks: Tracks = ()
    result: Dfa | None = None


@dataclass(frozen=True)
class Solution:
    """Unless it is `exact`, the table has only some of the formula's solutions."""

    table: Table
    moves: list[_Move]
    exact: bool

    @property
    def steps(self) -> Steps:
        return tuple(
            Step(*move[:4], None if move.result is None else move.result.plain)
            for move in self.moves
        )


class Planner:
    """One formula's evaluation."""

    def __init__(
        self, operations: Operations, costs: Costs, origins: Mapping[str | Linear, Tree]
    ) -> None:
        self.operations, self.costs, self.origins = operations, costs, origins
        self.moves: list[_Move] = []
        self.built: dict[Block, Table] = {}
        self.cut_short: TooLarge | None = None

    def solve(self, formula: Formula, tracks: Tracks | None) -> Solution:
        """With no `tracks`, only a witness is wanted: the table may keep bound tracks."""
        table = _Conjunction(self, as_block(formula), None, tracks is None).finish(tracks or ())
        if self.cut_short is not None and table.dfa.is_empty:
            raise self.cut_short
        return Solution(table, self.moves, self.cut_short is None)

    def part_named(self, about: Iterable[str | Linear]) -> str:
        texts = [text_of(self.origins[each]) for each in about if each in self.origins]
        text = max(texts, key=len, default="")
        return text[:_SHOWN] + "..." * (len(text) > _SHOWN)


class _Conjunction:
    """The items of one block: `tables`, and the parts that are `waiting` for a context."""

    def __init__(
        self, planner: Planner, block: Block, context: Table | None, witness: bool
    ) -> None:
        self.planner, self.operations = planner, planner.operations
        self.block, self.witness = block, witness
        self.waiting = dict(enumerate(block.parts))
        self.tables = {} if context is None else {len(block.parts): context}
        self.last = len(block.parts)

    def finish(self, wanted: Tracks = ()) -> Table:
        costs = self.planner.costs
        sparse = costs.sparse_tracks(self.block)
        ready = [n for n, part in self.waiting.items() if not costs.needs_context(part, sparse)]
        for number in sorted(ready, key=lambda n: _urgency(self.waiting[n])):
            if self._empty() is None:
                self._apply(number, None)
        while self._empty() is None and self._advance():
            pass
        last = self._empty()
        if last is None:
            last = self._widened(next(iter(self.tables), None), wanted)
        self.planner.moves.append(_Move("close", last))
        table = self.tables[last]
        if table.dfa.is_empty:
            return Table((), self.operations.given(_NOTHING))
        return table

    def _empty(self) -> int | None:
        return next((n for n, table in self.tables.items() if table.dfa.is_empty), None)

    def _advance(self) -> bool:
        tables = self.tables
        if len(tables) <= 1 and not self.waiting and self.witness:
            return False
        awaited = {track for part in self.waiting.values() for track in part.tracks}
        users = {
            track: numbers
            for track in self.block.bound
            if track not in awaited
            and (numbers := [n for n in tables if track in tables[n].tracks])
        }
        if alone := [track for track, numbers in users.items() if len(numbers) == 1]:
            (number,) = users[alone[-1]]
            tracks = tables[number].tracks
            self._project(number, tracks if set(tracks) <= set(alone) else (alone[-1],))
            return True
        pairs, held = list(combinations(tables, 2)), {n: set(tables[n].tracks) for n in tables}
        nested = [(a, b) for a, b in pairs if held[a] <= held[b] or held[b] <= held[a]]
        if nested:
            self._meet(*min(nested, key=self._cost))
        elif users:
            track = min(users, key=lambda track: self._cost(users[track]))
            self._meet(*min(combinations(users[track], 2), key=self._cost))
        elif self.waiting:
            number = min(self.waiting, key=lambda n: self.planner.costs.size(self.waiting[n]))
            self._apply(number, self._context(self.waiting[number].tracks))
        elif pairs:
            self._meet(*min(pairs, key=self._cost))
        else:
            return False
        return True

    def _span(self, numbers: Iterable[int]) -> int:
        return len({track for number in numbers for track in self.tables[number].tracks})

    def _cost(self, numbers: Iterable[int]) -> tuple[int, int]:
        return self._span(numbers), sum(self.tables[number].dfa.states for number in numbers)

    def _context(self, tracks: Tracks) -> int | None:
        """One table that says all that is known of these tracks."""
        touching = [n for n, table in self.tables.items() if set(table.tracks) & set(tracks)]
        while len(touching) > 1:
            pair = min(combinations(touching, 2), key=self._cost)
            touching = [number for number in touching if number not in pair] + [self._meet(*pair)]
        return next(iter(touching), None)

    def _apply(self, number: int, context: int | None) -> None:
        part = self.waiting.pop(number)
        keep, inner = (False, part.inner) if isinstance(part, Not) else (True, part)
        if isinstance(inner, Between):
            raise NotFirstOrder("it compares an index with a heap, which is not a regular relation")
        test: Linear | Fixed | Table = (
            inner if not isinstance(inner, Block) else self._open(inner, number, context)
        )
        if isinstance(test, Table):
            number = self.last
            if keep:
                self.tables[number] = test
                return
        if context is None and not isinstance(test, Linear):
            covering = (n for n, t in self.tables.items() if set(test.tracks) == set(t.tracks))
            context = next(covering, None)
        # Where numerals have many states, a small test comes before the new tracks are made valid.
        costs, known = self.planner.costs, () if context is None else self.tables[context].tracks
        loose = keep and costs.prefers_loose_tracks(inner)
        context = self._widened(context, test.tracks, "any" if loose else "valid")
        tracks, dfa = self.tables.pop(context)
        places = tuple(
            map(tracks.index, test.arguments if isinstance(test, Fixed) else test.tracks)
        )
        move = _Move("filter", context, number)
        if isinstance(test, Linear):
            self._record(
                move, tracks, [test], lambda: self.operations.satisfying(dfa, test, places, keep)
            )
        else:
            other = test.dfa if isinstance(test, Table) else self.operations.given(test.automaton)
            self._record(
                move, tracks, tracks, lambda: self.operations.within(dfa, other, places, keep)
            )
        for track in tracks if loose else ():
            if track not in known:
                self._join(self.last, self._one_track(track, "valid"))

    def _open(self, block: Block, number: int, context: int | None) -> Table:
        planner = self.planner
        planner.moves.append(_Move("open", number, -1 if context is None else context))
        self.last += 1
        if context is not None:
            return _Conjunction(planner, block, self.tables[context], False).finish()
        if block not in planner.built:
            planner.built[block] = _Conjunction(planner, block, None, False).finish()
        return planner.built[block]

    def _widened(self, number: int | None, tracks: Tracks, op: str = "valid") -> int:
        """That table, or a new one, with all these tracks."""
        for track in tracks:
            if number is None or track not in self.tables[number].tracks:
                added = self._one_track(track, op)
                number = added if number is None else self._join(number, added)
        if number is None:
            # The checker puts this table after the parts of a block that has no context.
            number = len(self.block.parts)
            self.tables[number] = Table((), self.operations.given(_EVERYTHING))
        return number

    def _one_track(self, track: str, op: str) -> int:
        build = self.operations.valid if op == "valid" else partial(self.operations.given, ANY_WORD)
        return self._record(_Move(op, tracks=(track,)), (track,), (), build)

    def _meet(self, one: int, other: int) -> int:
        wider = len(self.tables[other].tracks) > len(self.tables[one].tracks)
        return self._join(other, one) if wider else self._join(one, other)

    def _join(self, one: int, other: int) -> int:
        left, right = self.tables.pop(one), self.tables.pop(other)
        tracks = tuple(dict.fromkeys(left.tracks + right.tracks))
        places = tuple(map(tracks.index, right.tracks))
        move = _Move("meet", one, other)
        return self._record(
            move, tracks, tracks, lambda: self.operations.meet(left.dfa, right.dfa, places)
        )

    def _project(self, number: int, dropped: Tracks) -> None:
        tracks, dfa = self.tables.pop(number)
        kept = tuple(track for track in tracks if track not in dropped)
        places, move = tuple(map(tracks.index, kept)), _Move("project", number, tracks=dropped)
        self._record(
            move, kept, (*dropped, *self.block.bound), lambda: self.operations.project(dfa, places)
        )

    def _record(
        self, move: _Move, tracks: Tracks, about: Iterable[str | Linear], build: Callable[[], Dfa]
    ) -> int:
        try:
            if len(tracks) > AUTOMATON_TRACKS:
                raise TooLarge(
                    f"relates more than {AUTOMATON_TRACKS} numbers at once", may_fit=False
                )
            result = build()
        except TooLarge as error:
            named = TooLarge(error.what, self.planner.part_named(about), error.may_fit)
            if not self.witness or error.partial is None or error.partial.is_empty:
                raise named from None
            self.planner.cut_short, result = named, _early_part(error.partial)
        self.planner.moves.append(move._replace(result=result))
        self.last += 1
        self.tables[self.last] = Table(tracks, result)
        return self.last


def _urgency(part: Formula) -> tuple[bool, int]:
    """Atoms come first, as they may show that a block is empty; and wide parts before narrow."""
    return isinstance(part.inner if isinstance(part, Not) else part, Block), -len(part.tracks)


def _early_part(partial: Dfa) -> Dfa:
    """The states that were found soon after the first accepting one, which hold short witnesses."""
    kept = min(2 * int(partial.accepting.argmax()) + 2_000, partial.states)
    offsets = np.minimum(partial.offsets, partial.offsets[kept])
    known = max(kept, int(partial.targets[: offsets[-1]].max()) + 1)
    moves = partial.letters[: offsets[-1]], partial.targets[: offsets[-1]]
    return minimised(Dfa(partial.width, offsets[: known + 1], *moves, partial.accepting[:known]))
