"""The rules of Nim.

A position is any number of heaps. A move takes one or more counters from one heap.
"""

from collections.abc import Iterator

from fibnim.games.game import Position, Source, Taking
from fibnim.games.reference import ReferenceSolver


class Nim(Taking):
    def most(self, position: Position) -> dict[Source, int]:
        return {(place,): heap for place, heap in enumerate(position)}


def options(position: Position) -> Iterator[Position]:
    """Yield each position one move away. Order does not matter, so each comes sorted.

    >>> list(options((2, 1)))
    [(0, 1), (1, 1), (0, 2)]
    """
    for (place,), most in Nim().most(position).items():
        heap, others = position[place], position[:place] + position[place + 1 :]
        for left in range(heap - most, heap):
            yield tuple(sorted((*others, left)))


def reference_solver(*, misere: bool = False) -> ReferenceSolver[Position]:
    return ReferenceSolver(options, Nim(misere=misere).already_won)
