"""What `solve` and `play` need of a game beyond its rules: a strategy, and words for it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from fibnim.api.inputs import SizeLike
from fibnim.api.position_inputs import read_heaps
from fibnim.api.solutions import AnySolution, HeapsSolution, move_from
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.games.game import Game, Position, Source, Taking
from fibnim.integers import decimal


@dataclass(frozen=True)
class Playable(ABC):
    rule: Rule
    misere: bool

    options: ClassVar[tuple[str, ...]] = ("misere",)
    """Which of factor, rule, cap, after and misere it takes."""
    start: ClassVar[tuple[SizeLike, ...]] = ()
    """Where `play` starts, unless it is told."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def rules(self) -> Game: ...

    @abstractmethod
    def position(
        self, numbers: Sequence[object], cap: SizeLike | None = None, after: SizeLike | None = None
    ) -> Position:
        """The position that a caller wrote."""

    @abstractmethod
    def solve(self, position: Position) -> AnySolution: ...

    @abstractmethod
    def introduction(self, position: Position) -> Iterator[str]:
        """The rules, in lines for a player."""

    def working(self, position: Position, full: bool) -> Iterable[str]:
        """The figures that its reason speaks of, as pieces of text."""
        return ()

    def figures(self, position: Position) -> dict[str, object]:
        """The same, as JSON fields."""
        return {}

    def rule_fields(self) -> dict[str, object]:
        factor = self.rule.factor
        if factor is None:
            return {"factor": None, "rule": str(self.rule)}
        return {"factor": decimal(factor), "rule": None}

    def refusal(self, option: str) -> str:
        """Why it does not take `option`, and what to do."""
        return (
            f"{self.title} has no cap, so the option '{option}' does not apply; "
            "leave it out, or choose the game fibonacci"
        )


class HeapsGame(Playable):
    """A game of taking counters from several heaps."""

    @property
    @abstractmethod
    def rules(self) -> Taking: ...

    @abstractmethod
    def winning_takes(self, position: Position) -> Iterable[tuple[Source, int]]: ...

    @abstractmethod
    def reason(self, position: Position, mover_wins: bool) -> str: ...

    def position(
        self, numbers: Sequence[object], cap: SizeLike | None = None, after: SizeLike | None = None
    ) -> Position:
        self.require_some(numbers)
        return read_heaps(numbers, self.rule)

    def require_some(self, numbers: Sequence[object]) -> None:
        if not numbers:
            example = " ".join(map(str, self.start))
            raise InvalidInput(f"no heap was given; give one or more, such as {example}")

    def solve(self, position: Position) -> HeapsSolution:
        rules = self.rules
        moves = tuple(move_from(source, take) for source, take in self.winning_takes(position))
        mover_wins = bool(moves) or rules.already_won(position)
        return HeapsSolution(
            game=self.name,
            heaps=rules.heaps(position),
            misere=self.misere,
            mover_wins=mover_wins,
            moves=moves,
            reason=self.reason(position, mover_wins),
            caps=rules.caps(position),
        )
