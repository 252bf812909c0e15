"""The rules of a sum of take-away games. With one heap, it is the take-away game itself.

A position is (heap, cap, heap, cap, ...). A move is made in one heap, and sets only its cap.
"""

from dataclasses import dataclass

from fibnim.errors import LimitExceeded
from fibnim.games import rules
from fibnim.games.caps import Rule
from fibnim.games.game import Position, Source, Taking


@dataclass(frozen=True)
class OwnCaps(Taking):
    """Each heap keeps its own cap.

    >>> from fractions import Fraction
    >>> from fibnim.games.caps import Factor
    >>> list(OwnCaps(Factor(Fraction(2))).options((5, 2, 3, 1)))
    [(3, 4, 3, 1), (4, 2, 3, 1), (5, 2, 2, 2)]
    """

    rule: Rule

    def most(self, position: Position) -> dict[Source, int]:
        parts = zip(self.heaps(position), self.caps(position), strict=True)
        return {(place,): rules.most(part) for place, part in enumerate(parts)}

    def after(self, position: Position, source: Source, take: int) -> Position:
        at = 2 * source[0]
        left = position[at] - take
        return *position[:at], left, self._next_cap(take, left), *position[at + 2 :]

    def heaps(self, position: Position) -> Position:
        return position[::2]

    def caps(self, position: Position) -> Position:
        return position[1::2]

    def _next_cap(self, take: int, left: int) -> int:
        try:
            return self.rule.reply(take)
        except LimitExceeded:
            # A rule such as 2**t soon outgrows our arithmetic. If it never falls, and a smaller
            # take already allows the whole heap, the game can go on without the exact value.
            smaller = (1 << place for place in range(take.bit_length()))
            if self.rule.regular and any(self.rule.reply(other) >= left for other in smaller):
                return left
            raise
