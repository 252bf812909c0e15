"""Heaps that share one cap: from the rules, or past their table by a proved automaton."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from fibnim.api.games.playable import HeapsGame
from fibnim.api.inputs import SizeLike
from fibnim.api.position_inputs import read_cap
from fibnim.api.reasons import ALREADY_WON, NOTHING_LEFT, STUCK, cap_sentence
from fibnim.games.game import Position, Source
from fibnim.games.shared import SharedCap
from fibnim.integers import decimal

if TYPE_CHECKING:
    from fibnim.engines.games.shared import SharedSolver


class SharedGame(HeapsGame):
    name = "shared"
    options = ("factor", "rule", "cap", "after", "misere")
    start = (10, 20)

    @property
    def title(self) -> str:
        return f"Heaps that share a cap ({self.rule.title})"

    @property
    def rules(self) -> SharedCap:
        return SharedCap(self.rule.reply, misere=self.misere)

    @cached_property
    def _solver(self) -> "SharedSolver":
        from fibnim.engines.games.shared import SharedSolver

        return SharedSolver(self.rule, self.misere)

    def position(
        self, numbers: Sequence[object], cap: SizeLike | None = None, after: SizeLike | None = None
    ) -> Position:
        heaps = super().position(numbers)
        free = cap is None and after is None
        return max(heaps) if free else read_cap(self.rule, 0, cap, after), *heaps

    def winning_takes(self, position: Position) -> Iterator[tuple[Source, int]]:
        return (((place,), take) for place, take in self._solver.winning_takes(position))

    def introduction(self, position: Position) -> Iterator[str]:
        yield "A move takes counters from one heap, and sets the cap for every heap."
        yield cap_sentence(self.rule)

    def figures(self, position: Position) -> dict[str, object]:
        return {"cap": decimal(position[0]), **self.rule_fields()}

    def reason(self, position: Position, mover_wins: bool) -> str:
        if not any(position[1:]):
            return ALREADY_WON if self.misere else NOTHING_LEFT
        if position[0] == 0:
            return STUCK
        if mover_wins:
            return f"By {self._solver.method(position)}, each winning move leaves a lost position."
        return f"By {self._solver.method(position)}, every move lets the opponent win."
