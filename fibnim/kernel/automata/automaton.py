"""Automata that read several numerals side by side, most significant figure first.

A letter is one column of figures: track i adds its figure times radix**i.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, chain, compress, count, islice, pairwise, product
from operator import ge, itemgetter, le
from typing import Any, TypeAlias, TypeVar
from zlib import crc32

from fibnim.errors import Undecided

AUTOMATON_TRACKS = 12
AUTOMATON_LETTERS = 1 << 20
EXPLORED_STATES, EXPLORED_MOVES = 4_000_000, 40_000_000

State = TypeVar("State", bound=Hashable)
Places: TypeAlias = tuple[int, ...]
# Of some states: whether each accepts and its number of moves; then those moves' letters and ends.
Expansion: TypeAlias = tuple[Iterable[bool], Iterable[int], Iterable[int], Iterable[Any]]

_STATES_AT_ONCE = 2_048


class TooManyStates(Undecided):
    pass


@dataclass(frozen=True)
class Automaton:
    """It starts in state 0, and rejects where it has no move.

    State s has the moves from offsets[s] up to offsets[s + 1], in the order of their letters.
    """

    radix: int
    width: int
    offsets: "array[int]"
    letters: "array[int]"
    targets: "array[int]"
    finals: bytes

    @property
    def states(self) -> int:
        return len(self.finals)

    @property
    def is_empty(self) -> bool:
        """No state accepts. If some are out of reach, it may accept no word even so."""
        return 1 not in self.finals

    @cached_property
    def accepting(self) -> frozenset[int]:
        return frozenset(compress(count(), self.finals))

    @cached_property
    def moves(self) -> tuple[dict[int, int], ...]:
        moves = zip(self.letters, self.targets, strict=True)
        return tuple(dict(islice(moves, end - begin)) for begin, end in pairwise(self.offsets))

    def accepts(self, word: Iterable[int]) -> bool:
        state = 0
        for letter in word:
            if letter not in self.moves[state]:
                return False
            state = self.moves[state][letter]
        return state in self.accepting

    def has_shape(self, radix: int, width: int) -> bool:
        offsets, moves = self.offsets, len(self.letters)
        return (
            (self.radix, self.width) == (radix, width)
            and 0 <= width <= most_tracks(radix)
            and len(offsets) == self.states + 1 > 1
            and not self.finals.translate(None, b"\0\1")
            and (offsets[0], offsets[-1], len(self.targets)) == (0, moves, moves)
        )

    def is_well_formed(self, radix: int, width: int) -> bool:
        offsets, letters, targets = self.offsets, self.letters, self.targets
        return (
            self.has_shape(radix, width)
            and all(map(le, offsets, offsets[1:]))
            and all(0 <= letter < radix**width for letter in set(letters))
            and 0 <= min(targets, default=0) <= max(targets, default=0) < self.states
            # Letters fall back only where a new state's moves begin.
            and set(offsets).issuperset(compress(count(1), map(ge, letters, letters[1:])))
        )

    def copy(self) -> "Automaton":
        """Of 32-bit numbers, and sharing nothing that can change."""
        arrays = self.offsets, self.letters, self.targets
        offsets, letters, targets = (array("i", each) for each in arrays)
        return Automaton(self.radix, self.width, offsets, letters, targets, bytes(self.finals))

    @cached_property
    def _hash(self) -> int:
        return crc32(self.targets, crc32(self.letters, crc32(self.finals, self.width)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        arrays = self.offsets, self.letters, self.targets, self.finals
        return Automaton, (self.radix, self.width, *arrays)


@lru_cache
def most_tracks(radix: int) -> int:
    """How many numerals one automaton may read.

    >>> most_tracks(2), most_tracks(10), most_tracks(16)
    (12, 6, 5)
    """
    return sum(radix**width <= AUTOMATON_LETTERS for width in range(1, AUTOMATON_TRACKS + 1))


def from_rows(
    radix: int, width: int, rows: Sequence[Mapping[int, int]], accepting: Collection[int]
) -> Automaton:
    return Automaton(
        radix,
        width,
        array("i", accumulate(map(len, rows), initial=0)),
        array("i", [letter for row in rows for letter in sorted(row)]),
        array("i", [row[letter] for row in rows for letter in sorted(row)]),
        bytes(state in accepting for state in range(len(rows))),
    )


@lru_cache(maxsize=64)
def empty(radix: int, width: int) -> Automaton:
    return from_rows(radix, width, [{}], ())


def everything(radix: int, width: int) -> Automaton:
    return from_rows(radix, width, [dict.fromkeys(range(radix**width), 0)], {0})


def columns(radix: int, width: int) -> list[tuple[int, ...]]:
    """The figures of each letter.

    >>> columns(3, 2)[5], letter_of(3, (2, 1))
    ((2, 1), 5)
    """
    return [figures[::-1] for figures in product(range(radix), repeat=width)]


def letter_of(radix: int, figures: Iterable[int]) -> int:
    return sum(figure * radix**track for track, figure in enumerate(figures))


def weighed(radix: int, weights: Iterable[int]) -> list[int]:
    """For each letter, the sum of each track's figure times its weight."""
    sums = [0]
    for weight in weights:
        sums = [figure * weight + rest for figure in range(radix) for rest in sums]
    return sums


@lru_cache(maxsize=256)
def picked(radix: int, width: int, places: Places) -> "array[int]":
    """For each letter of this width, the letter that its figures at `places` make.

    >>> list(picked(2, 2, (1, 0)))
    [0, 2, 1, 3]
    """
    weights = (letter_of(radix, (place == track for place in places)) for track in range(width))
    return array("i", weighed(radix, weights))


def explore(
    radix: int,
    width: int,
    start: State,
    moves: Callable[[State], Iterable[tuple[int, State]]],
    accepts: Callable[[State], bool],
    limit: int = EXPLORED_STATES,
) -> Automaton:
    """The automaton of the states that `moves` reaches. A state has one move for a letter, or none.

    >>> thirds = explore(2, 1, 0, lambda n: [(b, (2 * n + b) % 3) for b in (0, 1)], bool)
    >>> thirds.moves
    ({0: 0, 1: 1}, {0: 2, 1: 0}, {0: 1, 1: 2})
    """

    def expand(states: list[State]) -> Expansion:
        rows = [sorted(moves(state)) for state in states]
        letters, ends = (map(itemgetter(side), chain.from_iterable(rows)) for side in (0, 1))
        return map(accepts, states), map(len, rows), letters, ends

    return explore_in_batches(radix, width, [start], expand, limit)


def explore_in_batches(
    radix: int,
    width: int,
    first: Iterable[State],
    expand: Callable[[list[State]], Expansion],
    limit: int = EXPLORED_STATES,
) -> Automaton:
    """The one loop. It numbers the start and any other `first` states, then breadth first."""
    states, finals = list(dict.fromkeys(first)), bytearray()
    numbers: dict[State, int] = defaultdict(count(len(states)).__next__, zip(states, count()))
    sizes, letters, targets = array("i"), array("i"), array("i")
    while batch := states[len(finals) : len(finals) + _STATES_AT_ONCE]:
        accepts, counts, read, ends = expand(batch)
        finals.extend(accepts)
        sizes.extend(counts)
        letters.extend(read)
        targets.extend(map(numbers.__getitem__, ends))
        states += reversed([*islice(reversed(numbers), len(numbers) - len(states))])
        if len(states) > limit or len(letters) > EXPLORED_MOVES:
            raise TooManyStates(f"an automaton grew past {limit:,} states, or their memory")
    offsets = array("i", accumulate(sizes, initial=0))
    return Automaton(radix, width, offsets, letters, targets, bytes(finals))


def reordered(automaton: Automaton, places: Places) -> Automaton:
    """Its track i is the old track places[i]. The states are numbered as `minimal` would."""
    moved = picked(automaton.radix, automaton.width, places)

    def moves(state: int) -> Iterable[tuple[int, int]]:
        begin, end = automaton.offsets[state : state + 2]
        letters = map(moved.__getitem__, automaton.letters[begin:end])
        return zip(letters, automaton.targets[begin:end], strict=True)

    return explore(automaton.radix, automaton.width, 0, moves, automaton.accepting.__contains__)


def minimal(automaton: Automaton) -> Automaton:
    """By Moore's method, and with no dead state. Equal languages give equal automata."""
    rows, classes, known = automaton.moves, list(automaton.finals), 0
    while len({0, *classes}) > known:
        # Class 0 holds the states that have not yet been seen to accept anything.
        known, numbers = len({0, *classes}), {(0, ()): 0}
        futures: Iterable[Any] = [
            (final, tuple((letter, classes[to]) for letter, to in row.items() if classes[to]))
            for final, row in zip(automaton.finals, rows, strict=True)
        ]
        classes = [numbers.setdefault(future, len(numbers)) for future in futures]
    member = {number: state for state, number in enumerate(classes)}
    return explore(
        automaton.radix,
        automaton.width,
        classes[0],
        lambda at: [
            (letter, classes[to]) for letter, to in rows[member[at]].items() if classes[to]
        ],
        lambda at: member[at] in automaton.accepting,
    )
