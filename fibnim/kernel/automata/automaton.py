"""Automata that read several numerals side by side, most significant digit first.

A letter is one column of digits: bit i belongs to track i.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Automaton:
    """It starts in state 0, and rejects where it has no move."""

    width: int
    moves: tuple[dict[int, int], ...]
    accepting: frozenset[int]

    def accepts(self, word: Iterable[int]) -> bool:
        state = 0
        for letter in word:
            if letter not in self.moves[state]:
                return False
            state = self.moves[state][letter]
        return state in self.accepting

    def is_well_formed(self, width: int) -> bool:
        states = set(range(len(self.moves)))
        return (
            self.width == width
            and 0 in states
            and self.accepting <= states
            and set().union(*self.moves) <= set(range(1 << width))
            and all(states.issuperset(row.values()) for row in self.moves)
        )


def empty(width: int) -> Automaton:
    return Automaton(width, ({},), frozenset())


def picked(width: int, places: Sequence[int]) -> list[int]:
    """For each letter of this width, the letter that its bits at `places` make.

    >>> picked(2, [1, 0])
    [0, 2, 1, 3]
    """
    letters = [0]
    for bit in range(width):
        added = sum(1 << new for new, old in enumerate(places) if old == bit)
        letters += [letter | added for letter in letters]
    return letters
