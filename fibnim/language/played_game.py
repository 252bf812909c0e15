"""The moves of a written game, listed one position at a time."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.game import Position
from fibnim.integers import brief
from fibnim.language.games import WrittenGame
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.model import Model
from fibnim.language.tree import Apply, Call, Over, Tree

_Mover: TypeAlias = Callable[[Case], Iterator[Position | None]]


class PlayedGame:
    """A written game as a `Game`. Listing one position's options may take `steps`."""

    def __init__(
        self, game: WrittenGame, model: Model | None, steps: int = limits.CASE_STEPS
    ) -> None:
        self._game, self._steps = game, steps
        self._movers = [_mover(move, model) for move in game.moves]

    def options(self, position: Position) -> list[Position]:
        """All of them at once, so that a bad move is never passed over."""
        case, found, steps = dict(zip(self._game.position, position, strict=True)), [], 0
        for mover in self._movers:
            try:
                for option in mover(case):
                    if (steps := steps + 1) > self._steps:
                        raise LimitExceeded(
                            f"{self._at(position)} has more than {self._steps:,} moves to list; "
                            "use a smaller position"
                        )
                    if option is not None:
                        found.append(option)
            except Undefined as error:
                raise Undefined(f"a move from {self._at(position)} has no value: {error}") from None
        for option in found:
            if not option < position or min(option) < 0:
                fault = "has a negative number" if min(option) < 0 else "does not descend"
                raise Undefined(
                    f"{self._at(position)} has a move to {position_text(option)}, which {fault}; "
                    "a move must go to numbers from 0 up that come earlier, as in a dictionary"
                )
        return found

    def already_won(self, position: Position) -> bool:
        return self._game.misere and not self.options(position)

    def _at(self, position: Position) -> str:
        return f"position {position_text(position)} of the game {self._game.name}"


def position_text(position: Position) -> str:
    return f"({', '.join(brief(number).replace(',', '_') for number in position)})"


def _mover(move: Tree, model: Model | None) -> _Mover:
    """It yields None for a step that gives no move, so that its caller can count every step."""
    if isinstance(move, Call):
        numbers = [evaluator(arg, model) for arg in move.args]
        return lambda case: iter([tuple([number(case) for number in numbers])])
    if isinstance(move, Apply):
        tests = [evaluator(test, model) for test in move.args[:-1]]
        kept = _mover(move.args[-1], model)
        return lambda case: kept(case) if all(test(case) for test in tests) else iter([None])
    assert isinstance(move, Over)
    low, high = evaluator(move.low, model), evaluator(move.high, model)
    name, inside = move.name, _mover(move.body, model)

    def each(case: Case) -> Iterator[Position | None]:
        inner = dict(case)
        for inner[name] in range(low(case), high(case)):
            steps = inside(inner)
            yield next(steps, None)
            yield from steps

    return each
