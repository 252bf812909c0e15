"""The rules of a take-away game. Every solver is tested against this file.

A position is (heap, cap). A move takes from 1 to `cap` counters, and no more than there are.
The next cap is `reply(take)`. In normal play, a player who cannot move loses. In misère play the
last counter loses: the mover has won at heap 0, and loses when stuck with counters left.
"""

from collections.abc import Callable, Iterator

Position = tuple[int, int]


def opening(heap: int) -> Position:
    """The opener may take anything but the whole heap."""
    return heap, max(heap - 1, 0)


def most(position: Position) -> int:
    """The largest take."""
    return min(position)


def options(position: Position, reply: Callable[[int], int]) -> Iterator[Position]:
    """Yield each position one move away, by rising take. A cap past the heap is clamped to it."""
    heap = position[0]
    for take in range(1, most(position) + 1):
        left, next_cap = heap - take, reply(take)
        yield left, next_cap if next_cap < left else left


def is_cleared(position: Position) -> bool:
    """The last counter has been taken."""
    return position[0] == 0
