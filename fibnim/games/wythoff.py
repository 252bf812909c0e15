"""The rules of Wythoff's game.

A position is two heaps. A move takes one or more counters from one heap, or the same number from
both. A player who cannot move loses.
"""

from fibnim.games.game import Position, Source, Taking
from fibnim.games.reference import ReferenceSolver


class Wythoff(Taking):
    def most(self, position: Position) -> dict[Source, int]:
        first, second = position
        return {(0,): first, (1,): second, (0, 1): min(first, second)}


def reference_solver() -> ReferenceSolver[Position]:
    return ReferenceSolver(Wythoff().options)
