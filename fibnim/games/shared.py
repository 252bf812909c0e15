"""The rules of several heaps that share one cap.

A position is (cap, heap, heap, ...). A move takes from 1 to `cap` counters from one heap, and no
more than it has. The next cap, for every heap, is `reply(take)`. A player who cannot move loses.
"""

from collections.abc import Callable, Iterator

Position = tuple[int, ...]


def options(position: Position, reply: Callable[[int], int]) -> Iterator[Position]:
    """Yield each position one move away. A cap past every heap is clamped to the largest.

    >>> list(options((2, 1, 5), lambda take: 2 * take))
    [(2, 0, 5), (2, 1, 4), (3, 1, 3)]
    """
    cap, *heaps = position
    for place, heap in enumerate(heaps):
        for take in range(1, min(heap, cap) + 1):
            left = (*heaps[:place], heap - take, *heaps[place + 1 :])
            yield min(reply(take), max(left)), *left
