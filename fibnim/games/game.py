"""What a game is. `solve`, `play` and the reference solver read the rules here."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

Position = tuple[int, ...]
Source = tuple[int, ...]
"""The heaps that one move takes from, counted from 0."""


class Game(Protocol):
    def options(self, position: Position) -> Iterable[Position]:
        """Each position one move away."""

    def already_won(self, position: Position) -> bool:
        """The mover has won without moving, as in misère play. Otherwise, to be stuck loses."""


@dataclass(frozen=True)
class Taking(ABC):
    """A game of taking counters. Its moves come in runs, so a huge position needs no list of them.

    In misère play the last counter loses: the mover has won when every heap is empty.
    """

    misere: bool = field(default=False, kw_only=True)

    @abstractmethod
    def most(self, position: Position) -> dict[Source, int]:
        """Where a move may take from. It takes from 1 to this many."""

    def after(self, position: Position, source: Source, take: int) -> Position:
        return taken(position, source, take)

    def heaps(self, position: Position) -> Position:
        return position

    def caps(self, position: Position) -> Position:
        return ()

    def options(self, position: Position) -> Iterator[Position]:
        for source, most in self.most(position).items():
            for take in range(most, 0, -1):
                yield self.after(position, source, take)

    def already_won(self, position: Position) -> bool:
        return self.misere and not any(self.heaps(position))


def taken(heaps: Position, source: Source, take: int) -> Position:
    left = list(heaps)
    for place in source:
        left[place] -= take
    return tuple(left)
