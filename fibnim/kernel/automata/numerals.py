"""A numeration's valid numerals, derived from its recurrence, and how much they can be worth."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from operator import sub
from typing import NamedTuple, TypeAlias

from fibnim.kernel.automata.automaton import Automaton, TooManyStates, explore, letter_of, minimal
from fibnim.kernel.automata.formula import NotFirstOrder
from fibnim.kernel.automata.growth import Terms, growth_of
from fibnim.kernel.automata.slopes import slope_of
from fibnim.numerals.numeration import Numeration

NUMERAL_STATES = 10_000
_MOST_ROOMS = 32

# For each phase: the rooms that still matter, or None if the figures do not fit.
_Rooms: TypeAlias = tuple[frozenset[Terms] | None, ...]


class Weights(NamedTuple):
    """What a figure counts for at each place, by phase.

    The last m figures of a valid numeral count for at least 0, and less than ceiling(m) + excess.
    """

    places: list[Terms]
    ceiling: list[Terms]
    excess: int


class NumeralSystem:
    """It is made only if the place values rise for ever, and every figure is below `radix`.

    Figures come most significant first, so it is not known how many will follow. A state therefore
    holds sequences, whose term m is for the case that m more follow.

    >>> pell = numeral_system(Numeration((1, 2), (2, 1)))
    >>> pell.radix, pell.word([4, 1]), pell.valid.accepts([2, 0]), pell.valid.accepts([2, 1])
    (3, [2, 3], True, False)
    """

    def __init__(self, numeration: Numeration) -> None:
        self.numeration, self.growth = numeration, growth_of(numeration)
        self.radix = numeration.largest_figure + 1
        self.places = self.growth.phases(numeration.place)
        self._shifted = self.growth.phases(lambda index: numeration.place(index + 1))
        self.valid, self.slope = self._greedy_numerals(), slope_of(numeration, self.growth)

    def word(self, values: Sequence[int]) -> list[int]:
        """The shortest word that holds the numerals of these natural numbers."""
        numerals = list(map(self.numeration.figures, values))
        length = max(map(len, numerals), default=0)
        padded = ([0] * (length - len(numeral)) + numeral for numeral in numerals)
        return [letter_of(self.radix, column) for column in zip(*padded, strict=True)]

    def values(self, word: Sequence[int], width: int) -> list[int]:
        units = (self.radix**track for track in range(width))
        return [
            self.numeration.value([each // unit % self.radix for each in word]) for unit in units
        ]

    def weights(self, measure: str) -> Weights:
        if measure == "numerator":
            if self.slope is None:
                raise NotFirstOrder(f"{self.numeration.title} have no slope")
            numerators = self.growth.phases(self.slope.numerators.__getitem__)
            return Weights(numerators, numerators, 1)
        return self._of_shift if measure == "shift" else Weights(self.places, self.places, 0)

    def _greedy_numerals(self) -> Automaton:
        """A numeral is greedy when its last m figures are worth less than place(m), for each m.

        So each figure opens a *room*: what the rest must stay below. One that is at least place(m)
        for every m may be forgotten.
        """
        growth = self.growth

        def narrowed(rooms: frozenset[Terms], phase: int, figure: int) -> frozenset[Terms] | None:
            places = self.places[phase]
            left = {_less(room, figure, places) for room in rooms | {self._shifted[phase]}}
            if any(growth.stays_above([-term for term in room]) for room in left):
                return None
            if len(left) > _MOST_ROOMS:
                raise TooManyStates
            return frozenset(r for r in left if not growth.stays_above(_less(r, 1, places)))

        def moves(state: _Rooms) -> Iterator[tuple[int, _Rooms]]:
            turned = *state[1:], state[0] and frozenset(map(growth.advanced, state[0]))
            # One figure too many is tried, to see that it is never needed.
            for figure in range(self.radix + 1):
                after = tuple(
                    None if rooms is None else narrowed(rooms, phase, figure)
                    for phase, rooms in enumerate(turned)
                )
                if any(rooms is not None for rooms in after):
                    yield figure, after

        def accepts(state: _Rooms) -> bool:
            return state[0] is not None and all(room[0] >= 1 for room in state[0])

        start: _Rooms = (frozenset(),) * growth.period
        title = self.numeration.title
        try:
            valid = minimal(explore(self.radix, 1, start, moves, accepts, NUMERAL_STATES))
        except TooManyStates:
            raise NotFirstOrder(f"no automaton was found that reads {title}") from None
        rises = all(valid.accepts([1] + [0] * zeros) for zeros in range(valid.states + 1))
        if not rises or self.radix in valid.letters:
            raise NotFirstOrder(f"{title} do not go on as they begin")
        return valid

    @cached_property
    def _of_shift(self) -> Weights:
        """The excess is the most by which the shift of m figures can overfill place(m + 1).

        By induction on m, a room that is at least place(m + 1) for every m may be forgotten.
        """
        growth, shifted, excesses = self.growth, self._shifted[0], []

        def moves(state: tuple[int, Terms]) -> Iterator[tuple[int, tuple[int, Terms]]]:
            excesses.append(1 - state[1][0] if state[0] in self.valid.accepting else 1 - shifted[0])
            for figure, to in self.valid.moves[state[0]].items():
                room = _less(growth.advanced(state[1]), figure, shifted)
                yield figure, (to, shifted if growth.stays_above(_less(room, 1, shifted)) else room)

        if growth.period == 1:
            try:
                explore(self.radix, 1, (0, shifted), moves, bool, NUMERAL_STATES)
                return Weights(self._shifted, self._shifted, max(excesses))
            except TooManyStates:
                pass
        # No place value is more than `radix` times the last.
        ceiling = [tuple(self.radix * term for term in terms) for terms in self.places]
        return Weights(self._shifted, ceiling, 0)


numeral_system = lru_cache(maxsize=64)(NumeralSystem)


def _less(terms: Terms, times: int, others: Terms) -> Terms:
    return tuple(map(sub, terms, (times * other for other in others)))
