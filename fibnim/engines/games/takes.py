"""A built-in game whose every move takes from 1 up to some number of counters, seen as takes."""

from dataclasses import replace
from functools import cache

from fibnim import limits
from fibnim.engines.games.solver import GameSolver, played_with
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.language.game import Game
from fibnim.language.games import built_in_game
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.moves import For, MoveKind, Test
from fibnim.language.options import Position
from fibnim.language.tree import Name, all_of, apply


def heap_places(game: Game) -> list[int]:
    return [place for place, name in enumerate(game.position) if name != "cap"]


class TakeSolver:
    """In misère play the last counter loses."""

    def __init__(self, name: str, rule: Rule, misere: bool) -> None:
        self._game, self._rule, self._misere = built_in_game(name), rule, misere
        self.moves = [TakeMove(move, self._game, rule) for move in self._game.moves]
        self._solver = cache(self._new_solver)

    def winning_takes(self, position: Position) -> tuple[list[tuple[tuple[int, ...], int]], str]:
        """Each with the heaps that it takes from; and the method. Some heap has counters."""
        game = self._game
        shared = len(game.position) - 1 if game.many else len(position)
        # An empty heap would only add a side to the table.
        kept = [place for place, heap in enumerate(position[shared:]) if heap]
        position = (*position[:shared], *filter(None, position[shared:]))
        if "cap" in game.position:
            # No take is larger than the largest heap.
            cap = game.position.index("cap")
            others = *position[:cap], *position[cap + 1 :]
            position = *others[:cap], min(position[cap], max(others)), *others[cap:]
        solver = self._solver(len(position))
        found, heaps = solver.solve([position], limits.TABLE_CELLS), heap_places(solver.game)
        if not found.complete:
            raise LimitExceeded("the winning moves cannot all be listed; use smaller heaps")
        moves = []
        for _, (left,) in found.moves:
            lost = [position[place] - left[place] for place in heaps]
            source = tuple(kept[at] if kept else at for at, count in enumerate(lost) if count)
            moves.append((source, max(lost)))
        return sorted(moves), found.method

    def _new_solver(self, numbers: int) -> GameSolver:
        game = played_with(self._game, numbers)
        if self._misere:
            empty = (apply("==", Name(game.position[place]), 0) for place in heap_places(game))
            game = replace(game, moves=(*game.moves, MoveKind((Test(all_of(*empty)),), ())))
        return GameSolver(game, self._rule, search=False)


class TakeMove:
    """`source` has the places of the heaps that it takes from."""

    def __init__(self, move: MoveKind, game: Game, rule: Rule) -> None:
        (loop,), (part,), model = move.clauses, move.parts, Model(rule)
        assert isinstance(loop, For)
        self._rule, self._names = rule, (*game.position, loop.name)
        self._end, self._part = evaluator(loop.high, model), [evaluator(n, model) for n in part]
        less = [apply("-", Name(name), Name(loop.name)) for name in game.position]
        taken = [part[place] == less[place] for place in heap_places(game)]
        self.source = tuple(place for place, is_taken in enumerate(taken) if is_taken)

    def most(self, position: Position) -> int:
        return int(self._end(dict(zip(self._names, position, strict=False)))) - 1

    def after(self, position: Position, take: int, enough: int) -> Position:
        """A cap of `enough` allows as much as any larger one."""
        case = dict(zip(self._names, (*position, take), strict=True))
        after = []
        for number in self._part:
            try:
                after.append(number(case))
            except LimitExceeded:
                # A rule such as 2**t soon outgrows our arithmetic. If it never falls, and a smaller
                # take already allows enough, the game can go on without the exact cap.
                smaller = (self._rule.reply(1 << place) for place in range(take.bit_length()))
                if not self._rule.regular or all(cap < enough for cap in smaller):
                    raise
                after.append(enough)
        return tuple(after)
