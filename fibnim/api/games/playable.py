"""A game as `solve` and `play` are asked for it: with a rule, and in normal or misère play."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from fibnim.api.inputs import SizeLike
from fibnim.api.solutions import AnySolution
from fibnim.games.caps import Rule
from fibnim.integers import decimal

Position: TypeAlias = tuple[int, ...]


class Playable(ABC):
    """Its `options` are among factor, rule, cap, after and misere. `play` opens at `start`."""

    name: str
    title: str
    rule: Rule
    misere: bool
    options: Sequence[str]
    start: Sequence[SizeLike] = ()

    @abstractmethod
    def position(
        self, numbers: Sequence[object], cap: SizeLike | None = None, after: SizeLike | None = None
    ) -> Position:
        """The position that a caller wrote."""

    @abstractmethod
    def solve(self, position: Position) -> AnySolution: ...

    @abstractmethod
    def can_move(self, position: Position) -> bool: ...

    @abstractmethod
    def has_won(self, position: Position) -> bool:
        """Of a mover who cannot move."""

    @abstractmethod
    def introduction(self, position: Position) -> Iterator[str]:
        """The rules, in lines for a player."""

    @abstractmethod
    def refusal(self, option: str) -> str:
        """Why it does not take `option`, and what to do."""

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
