"""Verified automata, in the form that counting reads them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from fibnim import limits
from fibnim.games.caps import Rule
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.theorem import NotProved
from fibnim.language.model import Model
from fibnim.language.tree import Tree, all_of, free_names
from fibnim.numerals.numeration import Numeration

# Past this, a constant such as least_win(10**7) is quicker to find by automata.
_SOLVED_HEAP = 10_000


class Spent(NotProved):
    """The budget of steps has run out."""


def refusal(reason: str) -> NotProved:
    return NotProved("counting", reason)


@dataclass(frozen=True)
class Worth:
    """What a term is worth at each place. The next is the last few, weighted by `recurrence`."""

    first: tuple[int | Fraction, ...]
    recurrence: tuple[int, ...]

    def listed(self, places: int) -> list[int | Fraction]:
        worths = list(self.first)
        used = [(back, by) for back, by in enumerate(self.recurrence, -len(worths)) if by]
        while len(worths) < places:
            worths.append(sum(by * worths[back] for back, by in used))
        return worths[:places]


TERMS, INDEX = Worth((1,), (1,)), Worth((0, 1), (-1, 2))


@dataclass(frozen=True)
class Measure:
    """The sum of `worth` over the places of the terms of `of`, which is not negative."""

    of: Tree
    worth: Worth


class Graph:
    """An automaton's useful part. State 0 is the start, and bit i of a column is on track i."""

    def __init__(self, automaton: Automaton, tracks: Sequence[str]) -> None:
        self.tracks = {name: place for place, name in enumerate(tracks)}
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

    def bits(self, column: int, names: Sequence[str]) -> int:
        """The column that these tracks alone would make."""
        return sum((column >> self.tracks[name] & 1) << place for place, name in enumerate(names))


class Automata(ABC):
    """A source of automata over one system of numerals, and a budget for the work on them."""

    def __init__(self, rule: Rule, numeration: Numeration) -> None:
        self.model, self.numeration = Model(rule, reach=_SOLVED_HEAP), numeration
        self.steps_left = limits.COUNTING_STEPS
        self.graphs: dict[tuple[Tree, tuple[str, ...]], Graph] = {}
        self.system = numeral_system(numeration)
        unused = (0,) * (len(numeration.first) - len(numeration.recurrence))
        self.digits = Worth(numeration.first, unused + numeration.recurrence[::-1])

    @abstractmethod
    def automaton(self, tree: Tree, names: tuple[str, ...]) -> Automaton:
        """It accepts the numerals of the naturals that make `tree` true, where it has a value."""

    def graph(self, *conditions: Tree, names: Sequence[str] = ()) -> Graph:
        tree = all_of(*conditions)
        key = tree, tuple(dict.fromkeys([*names, *free_names(tree)]))
        if key not in self.graphs:
            self.graphs[key] = Graph(self.automaton(*key), key[1])
        return self.graphs[key]

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise Spent("counting", "it takes more steps than its budget allows")
