"""Verified automata, in the form that counting reads them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from fibnim import limits
from fibnim.errors import Undecided
from fibnim.games.caps import Rule
from fibnim.kernel.automata.automaton import Automaton, letter_of
from fibnim.kernel.automata.forms import OtherNumerals
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.automata.rule_numerals import always_replies, rule_numeration
from fibnim.kernel.theorem import NotProved
from fibnim.language.kinds import sources
from fibnim.language.model import Model
from fibnim.language.numeral_functions import NumeralFunction, in_numeration
from fibnim.language.tree import Source, Tree, all_of, free_names, functions_of
from fibnim.numerals.numeration import Numeration

# Past this, a constant such as least_win(10**7) is quicker to find by automata.
_SOLVED_HEAP = 10_000


class Spent(NotProved):
    """The budget of steps has run out."""


def refusal(reason: str) -> NotProved:
    return NotProved("counting", reason)


@dataclass(frozen=True)
class PlaceWeights:
    """What a term counts for at each place. The next is the last few, weighted by `recurrence`."""

    first: tuple[int | Fraction, ...]
    recurrence: tuple[int, ...]

    def listed(self, places: int) -> list[int | Fraction]:
        weights_at = list(self.first)
        used = [(back, by) for back, by in enumerate(self.recurrence, -len(weights_at)) if by]
        while len(weights_at) < places:
            weights_at.append(sum(by * weights_at[back] for back, by in used))
        return weights_at[:places]


TERMS, INDEX = PlaceWeights((1,), (1,)), PlaceWeights((0, 1), (-1, 2))


@dataclass(frozen=True)
class Measure:
    """The sum of `by_place` over the places of the terms of `of`, which is not negative."""

    of: Tree
    by_place: PlaceWeights


class Graph:
    """An automaton's useful part. State 0 is the start."""

    def __init__(self, automaton: Automaton, tracks: Sequence[str]) -> None:
        self.radix, self.tracks = automaton.radix, tracks
        self._units: dict[str, int] = {name: self.radix**place for place, name in enumerate(tracks)}
        sources: list[list[int]] = [[] for _ in automaton.moves]
        for state, moves in enumerate(automaton.moves):
            for target in moves.values():
                sources[target].append(state)
        useful, waiting = set(automaton.accepting), list(automaton.accepting)
        while waiting:
            waiting += (new := set(sources[waiting.pop()]) - useful)
            useful |= new
        self.empty = 0 not in useful
        numbers = {state: n for n, state in enumerate([] if self.empty else sorted(useful))}
        self.accepting = [state in automaton.accepting for state in numbers]
        self.edges = [
            [(c, numbers[to]) for c, to in sorted(automaton.moves[state].items()) if to in useful]
            for state in numbers
        ]

    def figure(self, column: int, name: str) -> int:
        return column // self._units[name] % self.radix

    def part(self, column: int, names: Sequence[str]) -> int:
        """The column that these tracks alone would make."""
        return letter_of(self.radix, (self.figure(column, name) for name in names))


class Automata(ABC):
    """A source of automata over one numeration, and a budget for the work on them.

    In the trees that counting makes, `terms`, `index` and their kin read that numeration.
    """

    def __init__(self, rule: Rule, numeration: Numeration) -> None:
        self.model, self.numeration = Model(rule, reach=_SOLVED_HEAP), numeration
        self.steps_left = limits.COUNTING_STEPS
        self.graphs: dict[tuple[Tree, tuple[str, ...]], Graph] = {}
        self.system = numeral_system(numeration)
        self._is_the_rules = False
        with suppress(Undecided):
            self._is_the_rules = numeration == rule_numeration(rule)
        unused = (0,) * (len(numeration.first) - len(numeration.recurrence))
        self.digits = PlaceWeights(numeration.first, unused + numeration.recurrence[::-1])

    @abstractmethod
    def automaton(self, tree: Tree, names: tuple[str, ...]) -> Automaton:
        """It accepts the numerals of the naturals that make `tree` true, where it has a value."""

    def require_numerals_of(self, *trees: Tree) -> None:
        """They read no other numeration, so they are such trees once they are `inlined`."""
        if Source.RULES in sources(*trees) and not always_replies(rule := self.model.rule):
            # A part that cancels is put to no automaton, and still needs a value.
            raise refusal(f"it may have no value under {rule.title}")
        read = [f.numeration for f in functions_of(*trees) if isinstance(f, NumeralFunction)]
        if Source.NUMERALS in sources(*trees):
            read.append(rule_numeration(self.model.rule))
        if others := [each for each in read if each != self.numeration]:
            raise OtherNumerals(f"it reads {others[0].title}", others)

    def bound(self, tree: Tree) -> Tree:
        """Such a tree, as the rest of the kernel reads it."""
        return tree if self._is_the_rules else in_numeration(tree, self.numeration)

    def graph(self, *conditions: Tree, names: Sequence[str] = ()) -> Graph:
        tree = all_of(*conditions)
        key = tree, tuple(dict.fromkeys([*names, *free_names(tree)]))
        if key not in self.graphs:
            self.graphs[key] = Graph(self.automaton(self.bound(tree), key[1]), key[1])
        return self.graphs[key]

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise Spent("counting", "it takes more steps than its budget allows")
