"""The rules of several heaps that share one cap.

A position is (cap, heap, heap, ...). A move takes from 1 to `cap` counters from one heap, and no
more than it has. The next cap, for every heap, is `reply(take)`. A player who cannot move loses.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from fibnim.games.game import Position, Source, Taking, taken


@dataclass(frozen=True)
class SharedCap(Taking):
    reply: Callable[[int], int]

    def most(self, position: Position) -> dict[Source, int]:
        return {(place,): min(heap, position[0]) for place, heap in enumerate(position[1:])}

    def after(self, position: Position, source: Source, take: int) -> Position:
        return self.reply(take), *taken(position[1:], source, take)

    def heaps(self, position: Position) -> Position:
        return position[1:]

    def caps(self, position: Position) -> Position:
        return position[:1]


def options(position: Position, reply: Callable[[int], int]) -> Iterator[Position]:
    """Yield each position one move away. A cap past every heap is clamped to the largest.

    >>> sorted(options((2, 1, 5), lambda take: 2 * take))
    [(2, 0, 5), (2, 1, 4), (3, 1, 3)]
    """
    for cap, *heaps in SharedCap(reply).options(position):
        yield min(cap, max(heaps)), *heaps
