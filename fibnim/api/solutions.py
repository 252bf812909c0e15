"""What `solve` answers."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias

from fibnim import limits
from fibnim.answers import NotYesOrNo
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule

Source: TypeAlias = tuple[int, ...]
"""The heaps that one move takes from, counted from 0."""


@dataclass(frozen=True, repr=False)
class Solution(NotYesOrNo):
    """The answer for one position of a take-away game."""

    heap: int
    cap: int
    misere: bool
    mover_wins: bool
    winning_takes: tuple[int, ...]
    """Every take that wins, ascending."""
    numeral: tuple[int, ...] | None
    """The heap's numeral, largest term first. A rule that is not regular has none."""
    misere_numeral: tuple[int, ...] | None
    """The numeral of the heap less one, which decides misère play. None in normal play."""
    reason: str
    """One sentence of why."""
    note: str | None
    """Set when the theorems do not apply, so that the answer comes from the rules alone."""
    _rule: Rule = field(compare=False)

    @property
    def factor(self) -> Fraction | None:
        """The factor, or None if a rule was given."""
        return self._rule.factor

    @property
    def rule(self) -> str | None:
        """The rule, or None if the game has a factor."""
        return str(self._rule) if self.factor is None else None

    def __repr__(self) -> str:
        return _summary(self)


@dataclass(frozen=True)
class Move:
    """Take `take` counters from the heap numbered `heap`, counting from 1, or from "both"."""

    take: int
    heap: int | Literal["both"] = 1


@dataclass(frozen=True, repr=False)
class HeapsSolution(NotYesOrNo):
    """The answer for one position of a game with several heaps."""

    game: str
    heaps: tuple[int, ...]
    misere: bool
    mover_wins: bool
    moves: tuple[Move, ...]
    """Every move that wins."""
    reason: str
    """One sentence of why."""
    caps: tuple[int, ...] = ()
    """The cap that the heaps share, or one for each heap of a sum. Other games have none."""

    @property
    def winning_moves(self) -> tuple[tuple[int, ...], ...]:
        """The heaps that each of `moves` leaves, in the order given."""
        if not is_listable(self):
            raise LimitExceeded(
                f"{len(self.moves):,} positions of {len(self.heaps):,} heaps are past the limit "
                f"of {limits.NIM_LISTED_HEAPS:,} listed heaps; `moves` gives each move without "
                "its position"
            )
        return tuple(heaps_after(self.heaps, move) for move in self.moves)

    def __repr__(self) -> str:
        return _summary(self)


@dataclass(frozen=True, repr=False)
class GameSolution(NotYesOrNo):
    """The answer for one position of a game that is given by its rules, or for a sum of them."""

    game: str
    position: tuple[int, ...]
    misere: bool
    mover_wins: bool
    winning_moves: tuple[tuple[int, ...], ...]
    """The positions that the winning moves lead to, ascending."""
    complete: bool
    """False if more moves win than the limit lets be listed."""
    reason: str
    """One sentence of why."""
    grundy: tuple[int, ...] | None = None
    """Each part's Grundy value, in normal play of a sum or of a game that splits."""

    def __repr__(self) -> str:
        return _summary(self)


AnySolution: TypeAlias = Solution | HeapsSolution | GameSolution


def source_of(move: Move) -> Source:
    return (0, 1) if move.heap == "both" else (move.heap - 1,)


def heaps_after(heaps: tuple[int, ...], move: Move) -> tuple[int, ...]:
    left = list(heaps)
    for place in source_of(move):
        left[place] -= move.take
    return tuple(left)


def move_from(source: Source, take: int) -> Move:
    return Move(take, source[0] + 1 if len(source) == 1 else "both")


def is_listable(solution: HeapsSolution) -> bool:
    """Whole positions grow as the square of the number of heaps, though the moves do not."""
    return len(solution.moves) * len(solution.heaps) <= limits.NIM_LISTED_HEAPS


def _summary(solution: AnySolution) -> str:
    # The usual repr would fail on integers of more than 4,300 places.
    outcome = "wins" if solution.mover_wins else "loses"
    return f"<{type(solution).__name__}: the mover {outcome}. {solution.reason}>"
