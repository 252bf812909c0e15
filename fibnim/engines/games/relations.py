"""Positions of any size, read off automata that the kernel has checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from fibnim.engines.automata.prover import Prover
from fibnim.engines.automata.settings import in_some_numerals
from fibnim.engines.compiler.moves import conditions
from fibnim.engines.faster_forms import cap_of
from fibnim.engines.games.listing import leaves_value, options_where
from fibnim.engines.games.methods import SolvingMethod, require_good_moves
from fibnim.errors import InternalError, Undecided, Undefined
from fibnim.games.caps import Rule
from fibnim.kernel.automata.automaton import Automaton, columns
from fibnim.kernel.automata.numerals import NumeralSystem
from fibnim.kernel.automata.session import Session
from fibnim.language.definedness import defined
from fibnim.language.game import GameFunction
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.moves import For, MoveKind
from fibnim.language.options import Option, Position
from fibnim.language.recursion import position_text
from fibnim.language.tree import (
    Kind,
    Name,
    Number,
    Tree,
    all_of,
    apply,
    substitute,
    unused_name,
)


class ByAutomaton(SolvingMethod):
    """The function's automaton is learnt and checked once."""

    words = "an automaton that is proved to follow the rules"

    def __init__(self, function: GameFunction, rule: Rule) -> None:
        super().__init__(function, rule)
        names, value = self.game.position, Name(unused_name("value", self.call))
        self._is_truth = function.kind is Kind.TRUTH
        self._has_value = defined(self.call)
        self._graph = (
            (self.call, names)
            if self._is_truth
            else (apply("==", self.call, value), (*names, value.name))
        )

        def learnt(prover: Prover) -> Prover:
            prover.automaton(*self._graph)
            prover.automaton(self._has_value, names)
            return prover

        self._prover = in_some_numerals(learnt, rule, None, self._graph[0])
        self._session = Session(self._prover.rule, self._prover.setting, self._prover.lemmas)
        self._known: dict[Tree, NumeralRelation] = {}

    def value(self, position: Position) -> int:
        if not self._relation(self._has_value, self.game.position).holds(position):
            require_good_moves(self.function, self.rule, position)
            raise Undefined(
                f"position {position_text(position)} of the game {self.game.name} has no winner, "
                "since a line of play from it has a bad move"
            )
        graph = self._relation(*self._graph)
        return (
            int(graph.holds(position)) if self._is_truth else next(graph.completions(position))[0]
        )

    def options(self, position: Position, wanted: int) -> Iterator[Option]:
        if (few := self.few_options(position, wanted)) is not None:
            yield from few
            return
        try:
            for move in self.game.moves:
                yield from self._listed(move, position, wanted)
        except Undecided:
            yield from self._least_winning_take(position)
            raise

    def _least_winning_take(self, position: Position) -> Iterator[Option]:
        """With no adder no automaton has the moves, but that take is the least cap that wins."""
        if not self._is_truth or (place := cap_of(self.game, self.rule)) is None:
            return

        def with_cap(cap: int) -> Position:
            return *position[:place], cap, *position[place + 1 :]

        loses, wins = 0, position[place]
        while wins - loses > 1:
            middle = (loses + wins) // 2
            won = self._relation(*self._graph).holds(with_cap(middle))
            loses, wins = (loses, middle) if won else (middle, wins)
        for move in self.game.moves:
            only = replace(self.game, moves=(move,))
            last = islice(options_where(only, self.rule, with_cap(wins), backwards=True), 1)
            yield from self._among(last, 0)

    def _listed(self, move: MoveKind, position: Position, wanted: int) -> Iterator[Option]:
        game, move = self.game, _counted_from_zero(move)
        loops = [clause.name for clause in move.clauses if isinstance(clause, For)]
        known = dict(zip(game.position, position, strict=True))
        value: Tree = Number(0)
        if not self._is_truth:
            value = Name(unused_name("value", self.call, *map(Name, loops)))
            known[value.name] = wanted
        tree = all_of(*conditions(move), leaves_value(move, game, self.call, value))
        model = Model(self.rule)
        numbers = [[evaluator(number, model) for number in part] for part in move.parts]
        is_move = evaluator(all_of(*conditions(move)), model)
        # With several loops the automaton is large, and it is quicker to check each move it gives.
        checked = len(loops) < 2
        relation = self._relation(tree, (*known, *loops), checked=checked)
        for steps in relation.completions(list(known.values())):
            case = known | dict(zip(loops, steps, strict=True))
            option = tuple(tuple(number(case) for number in part) for part in numbers)
            if not (checked or (is_move(case) and self.value_of(option) == wanted)):
                raise InternalError(
                    f"an automaton gave a wrong move from {position_text(position)}"
                )
            yield option

    def _relation(
        self, tree: Tree, names: Sequence[str], *, checked: bool = True
    ) -> "NumeralRelation":
        """It is right wherever `tree` has a value."""
        if tree not in self._known:
            automaton, decision = self._prover.automaton(tree, names)
            if any(name in names and stride > 0 for name, stride in decision.strides):
                raise Undecided("a number of the position is used as an index")
            if checked:
                automaton = self._session.automaton(tree, names, decision)
            self._known[tree] = NumeralRelation(automaton, self._session.system)
        return self._known[tree]


def _counted_from_zero(move: MoveKind) -> MoveKind:
    """A track holds no negative number, so a loop that may start below 0 counts from its start."""
    for place, loop in enumerate(move.clauses):
        if isinstance(loop, For) and not (isinstance(loop.low, Number) and loop.low.value >= 0):
            shift = {loop.name: apply("+", loop.low, Name(loop.name))}
            inside = MoveKind(move.clauses[place + 1 :], move.parts).changed(
                lambda tree: substitute(tree, shift)  # noqa: B023
            )
            counted = For(loop.name, Number(0), apply("-", loop.high, loop.low))
            before = move.clauses[:place]
            return _counted_from_zero(MoveKind((*before, counted, *inside.clauses), inside.parts))
    return move


@dataclass(frozen=True)
class NumeralRelation:
    automaton: Automaton
    system: NumeralSystem

    def holds(self, values: Sequence[int]) -> bool:
        return self.automaton.accepts(self.system.word(values))

    def completions(self, first: Sequence[int]) -> Iterator[tuple[int, ...]]:
        """The values of the remaining names that go with these, of which there are finitely many.

        With one name remaining they come in ascending order.
        """
        automaton, known = self.automaton, self.automaton.radix ** len(first)
        steps = _by_first_tracks(automaton, known)
        # A completion may be the longer word, but its extra places pass no state twice.
        leading = {0}
        while new := {to for state in leading for _, to in steps[state].get(0, ())} - leading:
            leading |= new
        word = [0] * len(leading) + self.system.word(first)
        reached = [{0}]
        for letter in word:
            reached.append({to for state in reached[-1] for _, to in steps[state].get(letter, ())})
        reached[-1] &= automaton.accepting
        for place in reversed(range(len(word))):
            alive, letter = reached[place + 1], word[place]
            reached[place] = {
                state
                for state in reached[place]
                if any(to in alive for _, to in steps[state].get(letter, ()))
            }
        figures = columns(automaton.radix, automaton.width - len(first))
        waiting = [(0, 0, figures[0])] if reached[0] else []
        while waiting:
            place, state, values = waiting.pop()
            if place == len(word):
                yield values
                continue
            for letter, to in reversed(steps[state].get(word[place], ())):
                if to not in reached[place + 1]:
                    continue
                more = values
                if letter:
                    size, column = (
                        self.system.numeration.place(len(word) - 1 - place),
                        figures[letter],
                    )
                    more = tuple(v + size * f for v, f in zip(values, column, strict=True))
                waiting.append((place + 1, to, more))


@lru_cache(maxsize=8)
def _by_first_tracks(automaton: Automaton, letters: int) -> list[dict[int, list[tuple[int, int]]]]:
    """By state and letter of the first tracks: each letter of the rest, and where it leads."""
    steps: list[dict[int, list[tuple[int, int]]]] = [{} for _ in automaton.moves]
    for state, row in enumerate(automaton.moves):
        for letter, following in row.items():
            steps[state].setdefault(letter % letters, []).append((letter // letters, following))
    return steps
