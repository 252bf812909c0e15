"""The rules by which a block becomes one automaton. They are sound in whatever order they come."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Protocol, TypeAlias

from fibnim.errors import InternalError
from fibnim.kernel.automata.automaton import Automaton, empty, everything, most_tracks, reordered
from fibnim.kernel.automata.certificate import Meet, Operation, Project, Satisfying, Within
from fibnim.kernel.automata.formula import (
    INDEX_AGAINST_HEAP,
    Between,
    Block,
    Formula,
    Linear,
    Not,
    NotFirstOrder,
    Tracks,
    alternatives,
    exists,
    negation,
)
from fibnim.kernel.automata.numerals import NumeralSystem

About: TypeAlias = Iterable[str | Linear]


@dataclass(eq=False, slots=True)
class Relation:
    """The automaton accepts exactly the valid numerals of a relation, padded to any length."""

    tracks: Tracks
    automaton: Automaton

    def in_order(self, tracks: Sequence[str]) -> Automaton:
        if self.automaton.is_empty:
            return empty(self.automaton.radix, len(tracks))
        _require(sorted(tracks) == sorted(self.tracks))
        return reordered(self.automaton, tuple(map(self.tracks.index, tracks)))


class Evaluator(Protocol):
    system: NumeralSystem

    def relation(self, block: Block, context: Relation | None) -> Relation:
        """That of the block and the context together."""

    def result(
        self, asker: "Conjunction", about: About, operation: Operation, *operands: Automaton
    ) -> Automaton:
        """`about` is only for messages."""


class Conjunction:
    """For some values of the bound tracks, all of `waiting` and `relations` hold.

    That stays the same as the block and its context together, whichever method is called.
    """

    def __init__(self, evaluator: Evaluator, block: Block, context: Relation | None) -> None:
        self.evaluator, self.system, self.bound = evaluator, evaluator.system, block.bound
        self.waiting = list(block.parts)
        self.relations = [] if context is None else [context]
        _require(context is None or set(context.tracks).isdisjoint(block.bound))

    @property
    def is_false(self) -> bool:
        return any(each.automaton.is_empty for each in self.relations)

    def apply(self, part: Formula, context: Relation | None) -> None:
        """Make a relation of a part. The context holds anyway, so the part matters only there."""
        _require(context is None or context in self.relations)
        self.waiting.remove(part)
        keep, test = (False, part.inner) if isinstance(part, Not) else (True, part)
        if isinstance(test, Between):
            raise NotFirstOrder(INDEX_AGAINST_HEAP)
        if isinstance(test, Block):
            clear = context is not None and set(context.tracks).isdisjoint(test.bound)
            inner = self.evaluator.relation(test, context if clear else None)
            if keep:
                self.relations.append(inner)
            else:
                self._filter(context, inner.tracks, inner.automaton, keep)
        elif isinstance(test, Linear):
            self._filter(context, test.tracks, test, keep)
        elif keep and test.arguments == test.tracks:
            # Until its new tracks are made valid, this is no `Relation`.
            new = [track for track in test.tracks if not context or track not in context.tracks]
            self.relations.append(met := Relation(test.tracks, test.automaton))
            met = self.meet(context, met) if context else met
            for track in new:
                met = self.meet(met, self._valid(track))
        else:
            self._filter(context, test.arguments, test.automaton, keep)

    def split(self, block: Block, choice: Formula) -> list[Formula]:
        """A block that must fail becomes one for each alternative that this part of it offers."""
        _require(choice in block.parts)
        rest = [part for part in block.parts if part != choice]
        return self._in_cases(block, ([*rest, each] for each in alternatives(choice)))

    def split_by_order(self, block: Block, tracks: Tracks) -> list[Formula]:
        """Likewise, for each order that the numbers on these tracks can be in."""
        orders = (map(_at_most, order, order[1:]) for order in permutations(tracks))
        return self._in_cases(block, ([*order, *block.parts] for order in orders))

    def _in_cases(self, block: Block, cases: Iterable[list[Formula]]) -> list[Formula]:
        self.waiting.remove(Not(block))
        parts = [negation(exists(block.bound, case)) for case in cases]
        self.waiting += parts
        return parts

    def meet(self, one: Relation, other: Relation) -> Relation:
        places = tuple([one.tracks.index(t) if t in one.tracks else None for t in other.tracks])
        tracks = (*[track for track in other.tracks if track not in one.tracks], *one.tracks)
        self.relations.remove(other)
        return self._replace(one, tracks, tracks, Meet(places), other.automaton)

    def project(self, relation: Relation, kept: Tracks) -> Relation:
        """Keep these of its tracks, in this order."""
        others = [*self.waiting, *(each for each in self.relations if each is not relation)]
        dropped = [track for track in relation.tracks if track not in kept]
        _require(set(dropped) <= set(self.bound).difference(*(each.tracks for each in others)))
        _require(len(kept) + len(dropped) == len(relation.tracks))
        places = tuple(map(relation.tracks.index, kept))
        return self._replace(relation, kept, (*dropped, *self.bound), Project(places))

    def closed(self, wanted: Sequence[str] = ()) -> Relation:
        """The one relation that is left, with the wanted tracks as well."""
        if self.is_false:
            return Relation((), empty(self.system.radix, 0))
        last = self._widened(next(iter(self.relations), None), wanted)
        _require(not self.waiting and self.relations == [last])
        _require(set(last.tracks).isdisjoint(self.bound))
        return last

    def _filter(
        self, context: Relation | None, read: Tracks, test: Linear | Automaton, keep: bool
    ) -> None:
        covering = (each for each in self.relations if set(each.tracks) == set(read))
        if context is None and isinstance(test, Automaton):
            context = next(covering, None)
        context = self._widened(context, read)
        tracks, places = context.tracks, tuple(map(context.tracks.index, read))
        if isinstance(test, Linear):
            self._replace(context, tracks, [test], Satisfying(test.shape, places, keep))
        else:
            self._replace(context, tracks, tracks, Within(places, keep), test)

    def _widened(self, relation: Relation | None, tracks: Sequence[str]) -> Relation:
        self._require_room(len({*tracks, *(relation.tracks if relation else ())}))
        for track in reversed(tracks):
            if relation is None or track not in relation.tracks:
                valid = self._valid(track)
                relation = self.meet(relation, valid) if relation else valid
        if relation is None:
            self.relations.append(relation := Relation((), everything(self.system.radix, 0)))
        return relation

    def _valid(self, track: str) -> Relation:
        self.relations.append(Relation((track,), self.system.valid))
        return self.relations[-1]

    def _replace(
        self, old: Relation, tracks: Tracks, about: About, operation: Operation, *more: Automaton
    ) -> Relation:
        self._require_room(len(tracks))
        self.relations.remove(old)
        result = self.evaluator.result(self, about, operation, old.automaton, *more)
        self.relations.append(Relation(tracks, result))
        return self.relations[-1]

    def _require_room(self, tracks: int) -> None:
        if tracks > (most := most_tracks(self.system.radix)):
            raise NotFirstOrder(
                f"it relates more than {most} numbers at once, which is the limit in "
                f"{self.system.numeration.title}"
            )


def _at_most(one: str, other: str) -> Formula:
    return Linear((("value", one, 1), ("value", other, -1)), "<=", 0)


def _require(condition: bool) -> None:
    if not condition:
        raise InternalError("the order of the automata's operations broke a rule")
