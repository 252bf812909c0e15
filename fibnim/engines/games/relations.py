"""Reading answers off automata that the kernel has checked, for numbers of any size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fibnim.engines.automata.prover import Prover
from fibnim.engines.automata.settings import in_some_numerals
from fibnim.errors import Undecided
from fibnim.games.caps import Rule
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.numeration import Numeration
from fibnim.kernel.automata.session import Session
from fibnim.language.definedness import defined
from fibnim.language.tree import Tree, free_names


class Relations:
    """Relations in terms of one game's `winners`, whose automaton is learnt and checked once.

    It raises `Undecided` if that cannot be done.
    """

    def __init__(self, winners: Tree, rule: Rule) -> None:
        def learnt(prover: Prover) -> Prover:
            for tree in (winners, defined(winners)):
                prover.automaton(tree, free_names(winners))
            return prover

        self._prover = in_some_numerals(learnt, rule, None, winners)
        self._session = Session(rule, self._prover.setting, self._prover.lemmas)
        self._known: dict[Tree, Relation] = {}

    def of(self, tree: Tree, names: Sequence[str]) -> "Relation":
        """It is right wherever `tree` has a value."""
        if tree not in self._known:
            decision = self._prover.automaton(tree, names)[1]
            if any(name in names and stride > 0 for name, stride in decision.strides):
                raise Undecided("a number of the position is used as an index")
            automaton = self._session.automaton(tree, names, decision)
            self._known[tree] = Relation(automaton, self._session.numeration)
        return self._known[tree]


@dataclass(frozen=True)
class Relation:
    _automaton: Automaton
    _numeration: Numeration

    def holds(self, values: Sequence[int]) -> bool:
        return self._automaton.accepts(self._numeration.word(values))

    def completions(self, first: Sequence[int]) -> Iterator[tuple[int, ...]]:
        """The values of the remaining names that go with these, of which there are finitely many.

        With one name remaining they come in ascending order.
        """
        moves, width = self._automaton.moves, self._automaton.width
        known = len(first)
        mask = (1 << known) - 1
        steps: list[dict[int, list[tuple[int, int]]]] = [{} for _ in moves]
        for state, row in enumerate(moves):
            for letter, following in sorted(row.items()):
                steps[state].setdefault(letter & mask, []).append((letter >> known, following))
        # A completion may be the longer word, but its extra places pass no state twice.
        leading = {0}
        while more := {to for state in leading for _, to in steps[state].get(0, ())} - leading:
            leading |= more
        word = [0] * len(leading) + list(self._numeration.word(first))
        reached = [{0}]
        for letter in word:
            reached.append({to for state in reached[-1] for _, to in steps[state].get(letter, ())})
        reached[-1] &= self._automaton.accepting
        for place in reversed(range(len(word))):
            alive, letter = reached[place + 1], word[place]
            reached[place] = {
                state
                for state in reached[place]
                if any(to in alive for _, to in steps[state].get(letter, ()))
            }
        path: list[int] = []
        waiting = [(0, 0, 0)] if reached[0] else []
        while waiting:
            place, letter, state = waiting.pop()
            path[max(place - 1, 0) :] = [letter] if place else []
            if place == len(word):
                yield tuple(self._numeration.values(path, width - known))
                continue
            for letter, to in reversed(steps[state].get(word[place], ())):
                if to in reached[place + 1]:
                    waiting.append((place + 1, letter, to))
