"""Solving a position of a written game: by search, a compiled table or a proved automaton."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING

from fibnim import limits
from fibnim.errors import LimitExceeded, Undecided, Undefined
from fibnim.games.caps import Rule
from fibnim.games.game import Position
from fibnim.integers import brief
from fibnim.language.definedness import defined
from fibnim.language.games import WrittenGame
from fibnim.language.interpreter import evaluate, evaluator
from fibnim.language.kinds import sources
from fibnim.language.model import Model
from fibnim.language.played_game import PlayedGame, position_text
from fibnim.language.tree import (
    Apply,
    Call,
    Name,
    Over,
    Source,
    Tree,
    all_of,
    apply,
    substitute,
)

if TYPE_CHECKING:
    from fibnim.engines.games.relations import Relation, Relations


_QUICK_SEARCH, _LONG_SEARCH = 50_000, 1_000_000
_QUICK_TABLE = 300_000_000
_FEW_OPTIONS = 2_000
_SMALL = 12


@dataclass(frozen=True)
class Found:
    mover_wins: bool
    moves: tuple[Position, ...]
    complete: bool
    method: str


class WrittenSolver:
    def __init__(self, game: WrittenGame, rule: Rule) -> None:
        self._game, self._rule, self._model = game, rule, Model(rule)
        self._wins = Call(game.wins, tuple(map(Name, game.position)))
        self.rules = PlayedGame(game, self._model)
        self.needs_rule = bool(sources(self._wins) - {Source.OTHER_GAME})
        self._relations: Relations | None = None
        self._table: Callable[[Position], bool | None] = lambda _: None

    def solve(self, position: Position) -> Found:
        """The quick ways come first, and each longer one only if no automaton can be proved."""
        if self._table(position) is not None:
            return self._by_table(position, 0)
        if self._relations is not None:
            return self._by_automaton(position)
        with suppress(LimitExceeded):
            return self._by_search(position, _QUICK_SEARCH)
        with suppress(LimitExceeded):
            return self._by_table(position, _QUICK_TABLE)
        try:
            return self._by_automaton(position)
        except Undecided as error:
            self._relations = None
            reason = str(error)
        with suppress(LimitExceeded):
            return self._by_table(position, limits.GAME_STEPS)
        with suppress(LimitExceeded):
            return self._by_search(position, _LONG_SEARCH)
        raise LimitExceeded(
            f"{position_text(position)} is past what the rules of {self._game.name} solve alone "
            f"({brief(limits.GAME_POSITIONS)} positions and {brief(limits.GAME_STEPS)} steps), "
            f"and {reason}" + (self._bad_move() or "; use a smaller position")
        )

    def _by_search(self, position: Position, steps: int) -> Found:
        value, names = evaluator(self._wins, self._model, steps=steps), self._game.position
        options = PlayedGame(self._game, self._model, steps).options(position)

        def wins(position: Position) -> bool:
            return bool(value(dict(zip(names, position, strict=True))))

        return _found(wins(position), (o for o in options if not wins(o)), "a search of the game")

    def _by_table(self, position: Position, steps: int) -> Found:
        # A move may raise any number but the first, so the box is widened until it is closed.
        room = 1
        while (mover_wins := self._table(position)) is None:
            sizes = [position[0] + 1, *(max(number + 1, room) for number in position[1:])]
            if prod(sizes) > limits.GAME_POSITIONS or (room > 1 and len(sizes) == 1):
                raise LimitExceeded("no table holds the position")
            self._table = self._tabulated(sizes, steps)
            room = max(16, 2 * min(sizes[1:], default=1))
        lost = (option for option in self.rules.options(position) if not self._table(option))
        return _found(mover_wins, lost, "a table of every smaller position")

    def _tabulated(self, sizes: list[int], steps: int) -> Callable[[Position], bool | None]:
        from fibnim.engines.compiler.tabulate import tabulate

        values, known = tabulate(self._game.wins, self._rule, sizes, steps)
        return lambda at: (
            bool(values[at]) if all(map(int.__lt__, at, sizes)) and known[at] else None
        )

    def _by_automaton(self, position: Position) -> Found:
        winners = self._relation(self._wins, self._game.position)
        if not self._relation(defined(self._wins), self._game.position).holds(position):
            raise Undefined(
                f"position {position_text(position)} of the game {self._game.name} has no winner, "
                f"since a line of play from it has a bad move{self._bad_move()}"
            )
        lost: Iterator[Position]
        try:
            options = PlayedGame(self._game, self._model, _FEW_OPTIONS).options(position)
            lost = (option for option in options if not winners.holds(option))
        except LimitExceeded:
            lost = (option for move in self._game.moves for option in self._lost(move, position))
        method = "an automaton that is proved to follow the rules"
        return _found(winners.holds(position), lost, method)

    def _bad_move(self) -> str:
        """One from a small position, to end a message with, or nothing."""
        rules, count = PlayedGame(self._game, self._model, _FEW_OPTIONS), len(self._game.position)
        for small in islice(product(range(_SMALL), repeat=count), _FEW_OPTIONS):
            try:
                with suppress(LimitExceeded):
                    rules.options(small)
            except Undefined as error:
                return f"; {error}"
        return ""

    def _lost(self, move: Tree, position: Position) -> Iterator[Position]:
        """The lost positions that one kind of move leads to, however long its ranges are."""
        names, conditions = list(self._game.position), list[Tree]()
        while not isinstance(move, Call):
            if isinstance(move, Over):
                # A track holds no negative number, so it counts from the start of the range.
                names.append(f"step_{len(names)}_")
                value = apply("+", move.low, Name(names[-1]))
                conditions.append(apply("<", value, move.high))
                move = substitute(move.body, {move.name: value})
            else:
                assert isinstance(move, Apply)
                *tests, move = move.args
                conditions += tests
        wins = all_of(*conditions, apply("not", Call(self._game.wins, move.args)))
        for steps in self._relation(wins, tuple(names)).completions(position):
            case = dict(zip(names, (*position, *steps), strict=True))
            yield tuple(int(evaluate(number, self._model, case)) for number in move.args)

    def _relation(self, tree: Tree, names: tuple[str, ...]) -> "Relation":
        from fibnim.engines.games.relations import Relations

        self._relations = self._relations or Relations(self._wins, self._rule)
        return self._relations.of(tree, names)


def _found(mover_wins: bool, lost: Iterator[Position], method: str) -> Found:
    listed = list(islice(lost, limits.LISTED_MOVES + 1))
    moves = tuple(sorted(set(listed[: limits.LISTED_MOVES])))
    return Found(mover_wins, moves, len(listed) <= limits.LISTED_MOVES, method)
