"""Looking for a reason why no case follows a path, and failing that for a case that does."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice
from typing import TypeAlias

from fibnim.engines.counting.potentials import Potentials
from fibnim.engines.counting.walks import Walks, find_ceilings, scale_of
from fibnim.errors import Undecided
from fibnim.kernel.counting.certificate import Ceilings, Constant, Impossible, Reason
from fibnim.kernel.counting.graphs import Automata, Spent, refusal
from fibnim.kernel.counting.paths import Path
from fibnim.kernel.counting.spans import nonzero_word
from fibnim.kernel.counting.totals import total
from fibnim.kernel.counting.weights import Weighted, weighted

_COMBINATIONS = 24
_CLAMPS = (1, 4, 16)


@dataclass(frozen=True)
class Followed:
    """Values of the path's names at which the claim fails, perhaps the `least` on the path."""

    values: list[int]
    least: bool


Outcome: TypeAlias = Reason | Followed


def examine(
    path: Path, automata: Automata, fails: Callable[[list[int]], bool], steps: int
) -> Outcome:
    """`fails` confirms a suspect. Raises `Undecided`, or `Spent` if more `steps` might help."""
    if automata.graph(*path.context.conditions, names=path.context.names).empty:
        return Impossible()
    errors: list[Undecided] = []
    for method in _Methods(path, automata, fails).in_order():
        automata.steps_left = steps
        try:
            if outcome := method():
                return outcome
        except Undecided as error:
            errors.append(error)
    errors.append(refusal("no bound on its counts was found, and no counterexample"))
    raise min(errors, key=lambda error: not isinstance(error, Spent))


@dataclass(frozen=True)
class _Methods:
    path: Path
    automata: Automata
    fails: Callable[[list[int]], bool]

    def in_order(self) -> list[Callable[[], Outcome | None]]:
        places = range(len(self.path.positive))[::-1]
        algebra = [partial(self._by_algebra, place) for place in places]
        if len(places) <= 1:
            return [self._by_potentials, *algebra]
        return [self._by_one_combination, self._by_ceilings, *algebra]

    def _confirmed(self, word: Sequence[int], *, least: bool = False) -> Followed | None:
        values = self.automata.system.values(word, len(self.path.context.names))
        return Followed(values, least) if self.fails(values) else None

    def _adding(self, places: Sequence[int]) -> tuple[int, ...]:
        return tuple(int(place in places) for place in range(len(self.path.positive)))

    def _weighted(self, *multipliers: tuple[int, ...]) -> Weighted:
        return weighted(
            self.path.context, list(map(self.path.combined, multipliers)), self.automata
        )

    def _by_potentials(self) -> Outcome | None:
        combination = self._adding([0])
        potentials = Potentials(self._weighted(combination), self.automata)
        if (ceilings := potentials.ceilings()) is not None:
            return Ceilings((combination,), ceilings)
        return self._confirmed(potentials.least_word(len(self.path.context.names)), least=True)

    def _by_one_combination(self) -> Outcome | None:
        """One bound may be enough, or the sum of a few, where all at once stray too far apart."""
        places = range(len(self.path.positive))[::-1]
        chosen = (some for size in (1, len(places), 2, 3) for some in combinations(places, size))
        for combination in map(self._adding, islice(dict.fromkeys(chosen), _COMBINATIONS)):
            with suppress(Undecided):
                ceilings = Potentials(self._weighted(combination), self.automata).ceilings()
                if ceilings is not None:
                    return Ceilings((combination,), ceilings)
        self.automata.spend(0)
        return None

    def _by_ceilings(self) -> Outcome | None:
        width = len(self.path.positive)
        multipliers = tuple(self._adding([place]) for place in range(width))
        graph = self._weighted(*multipliers)
        walks = Walks(graph, width, len(self.path.context.names), self.automata)
        for clamp in (by * scale_of(graph) for by in _CLAMPS):
            if (ceilings := find_ceilings(graph, width, clamp, self.automata)) is not None:
                return Ceilings(multipliers, ceilings)
            if (word := walks.word_within(16 * clamp)) is not None:
                return self._confirmed(word)
        return None

    def _by_algebra(self, place: int) -> Outcome | None:
        """If the tree is constant, its value at the first case says which constant."""
        path, automata, names = self.path, self.automata, self.path.context.names
        first = Potentials(self._weighted(self._adding([])), automata).least_word(len(names))
        values = automata.system.values(first, len(names))
        at = {name: (value, value) for name, value in zip(names, values, strict=True)}
        value = int(sum(total(product, at, automata) for product in path.less(place, 0, automata)))
        if value > 0:
            return self._confirmed(first, least=True)
        word = nonzero_word(path.less(place, value, automata), names, automata)
        return Constant(place, value) if word is None else self._confirmed(word)
