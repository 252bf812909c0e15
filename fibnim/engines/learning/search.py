"""Guess automata from larger and larger tables, in one numeration or in the likeliest."""

from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from math import ceil

from fibnim import limits
from fibnim.engines.learning.folding import Sample
from fibnim.engines.learning.merging import merged
from fibnim.engines.learning.screen import Screened, ranked
from fibnim.engines.learning.tables import Examples, NegativeValues
from fibnim.errors import LimitExceeded
from fibnim.integers import brief
from fibnim.kernel.automata.automaton import Automaton
from fibnim.numerals.numeration import Numeration

_FIRST_CELLS, _FIRST_SCREENED_CELLS, _FIRST_SCREENED_SIDE = 100, 256, 8
_FEWEST_PLACES = 4
_GROWTH, _LEAP = 3, 4
# A table of several heaps may be this much larger, if it has under one point in `_SPARSE` cells.
_MORE_CELLS, _SPARSE = 4, 100
_SMALL_GUESS, _CELLS_PER_STATE = 100, 50
# All numerations are screened on a table of few points, and on a larger one only the best.
_SCREENED_POINTS, _SCREENING = 5_000, 300_000
_LEARNT_IN, _NEAR_THE_BEST = 3, 1.5


class GuessSearch:
    """`outcome` says what came of the last table. A caller that refuses a guess says why there.

    With `choose`, the numerations are screened, and those given are tried whatever it says.
    """

    def __init__(
        self,
        examples: Examples,
        numerations: Sequence[Numeration],
        states: int,
        *,
        choose: bool,
        insist: bool,
    ) -> None:
        self._examples, self._given, self._states = examples, list(numerations), states
        self._choose, self._insist = choose, insist
        self._cells, self._count = min(states, limits.LEARNING_CELLS), len(examples.values.names)
        self._ranking: list[Screened] = []
        self._screened: set[Numeration] = set(numerations)
        self._offered: set[tuple[Numeration, Automaton]] = set()
        self._last: Sample | None = None
        self.outcome = "no table of it is within the budget"

    def guesses(self) -> Iterator[list[tuple[Numeration, Automaton]]]:
        """For each table, the new guesses that it confirms, the smallest first."""
        side = self._next_side(None)
        while side:
            try:
                sample = self._examples.below(side)
            except LimitExceeded:
                if self._last is not None:
                    yield self._new_guesses(self._last, final=True)
                return
            except NegativeValues:
                self.outcome = "it has negative values, which no track holds"
                return
            if self._choose:
                self._screen(sample)
            self._last, side = sample, self._next_side(sample)
            yield self._new_guesses(sample, final=side is None)

    def _new_guesses(self, sample: Sample, *, final: bool) -> list[tuple[Numeration, Automaton]]:
        found = [(each, self._guess(sample, each, final)) for each in self._likeliest(final)]
        settled = [(each, guess) for each, guess in found if guess is not None]
        if not settled:
            self.outcome = "its states did not settle"
        new = [each for each in settled if each not in self._offered]
        self._offered.update(new)
        return sorted(new, key=lambda each: each[1].states * each[1].radix)

    @property
    def tried(self) -> str:
        where = self._given[0].title
        if self._choose:
            where = f"any of {len(self._screened)} numerations"
        last = self._last
        tabled = "" if last is None else f", tabulated for arguments below {brief(last.side)}"
        return f"for {self._examples.unknown} in {where}{tabled}: {self.outcome}"

    def _screen(self, sample: Sample) -> None:
        work = max(len(sample), sample.side // 4)
        if work <= _SCREENED_POINTS or not self._ranking:
            self._ranking = ranked(sample.points, sample.side)
            self._screened.update(each.numeration for each in self._ranking)
        elif (kept := _SCREENING // work) >= _LEARNT_IN:
            best = [each.numeration for each in self._ranking[:kept]]
            self._ranking = ranked(sample.points, sample.side, [*best, *self._given])

    def _likeliest(self, last: bool) -> list[Numeration]:
        """A numeration that is far behind waits, so that a smaller automaton is not passed over."""
        best = self._ranking[:_LEARNT_IN]
        if best and not last:
            return [each.numeration for each in best if each.cost <= _NEAR_THE_BEST * best[0].cost]
        return list(dict.fromkeys([*(each.numeration for each in best), *self._given]))

    def _widest(self, sample: Sample | None) -> int:
        """The side of the largest table within the budget."""
        cells = self._cells
        if sample and self._count > 2 and _SPARSE * len(sample) < sample.side**self._count:
            cells = min(_MORE_CELLS * cells, limits.LEARNING_CELLS)
        return int(cells ** (1 / self._count) + 1e-6)

    def _next_side(self, sample: Sample | None) -> int | None:
        """Each table is a few times the last, and the largest within the budget comes last."""
        side, widest = 0 if sample is None else sample.side, self._widest(sample)
        if self._choose and sample is None:
            first = max(round(_FIRST_SCREENED_CELLS ** (1 / self._count)), _FIRST_SCREENED_SIDE)
            return min(first, widest)
        leader = self._ranking[0].numeration if self._ranking else self._given[0]
        sides = [each for each in _places(leader, widest)[_FEWEST_PLACES:] if each > side]
        wanted = max(_GROWTH * side**self._count, _FIRST_CELLS)
        fitting = next((each for each in sides if each**self._count >= wanted), None)
        if not self._choose:
            return fitting or max(sides, default=None)
        # The leader may be a false one, so it is not followed far.
        if fitting is not None and fitting**self._count <= _LEAP * wanted:
            return fitting
        return min(ceil(wanted ** (1 / self._count)), widest) if side < widest else None

    def _guess(self, sample: Sample, numeration: Numeration, final: bool) -> Automaton | None:
        """A wrong guess can be far harder to refute than the right one is to prove.

        So a shorter table must give the same, unless this is the last chance and it is small.
        """
        places = _places(numeration, sample.side)
        if len(places) + 2 * final <= _FEWEST_PLACES:
            return None
        most = min(self._states, _SMALL_GUESS + places[-1] ** self._count // _CELLS_PER_STATE)
        guess = merged(sample.below(places[-1]), numeration, most)
        last = final or numeration.place(len(places)) > self._widest(sample)
        if guess is None or (last and (self._insist or guess.states <= _SMALL_GUESS)):
            return guess
        return guess if guess == merged(sample.below(places[-2]), numeration, most) else None


def _places(numeration: Numeration, side: int) -> list[int]:
    return list(takewhile(lambda place: place <= side, map(numeration.place, count())))
