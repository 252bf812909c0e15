"""The moves of a game that does not split."""

from fibnim import limits
from fibnim.language.game import Game
from fibnim.language.model import Model
from fibnim.language.options import Position
from fibnim.language.recursion import position_text as position_text


class PlayedGame:
    def __init__(self, game: Game, model: Model | None, steps: int = limits.CASE_STEPS) -> None:
        self._misere, self._options, self._steps = game.misere, game.options(model), steps

    def options(self, position: Position) -> list[Position]:
        return [parts[0] for parts in self._options.of(position, self._steps)]

    def already_won(self, position: Position) -> bool:
        return self._misere and not self.options(position)
