"""The winning takes of heaps that share a cap."""

from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np

from fibnim import limits
from fibnim.engines.games.replies import quick_to
from fibnim.errors import LimitExceeded, Undecided
from fibnim.games import shared_table
from fibnim.games.caps import Rule
from fibnim.games.game import Position
from fibnim.games.least_win import NO_TAKE
from fibnim.games.replies import reply_table
from fibnim.integers import brief
from fibnim.jit import Int32s
from fibnim.numerals import moves

if TYPE_CHECKING:
    from fibnim.engines.games.relations import Relation

_AUTOMATON_HEAPS = 3


class SharedSolver:
    def __init__(self, rule: Rule, misere: bool) -> None:
        self._rule, self._misere = rule, misere
        self._relations: dict[int, Relation] = {}
        self._table: Int32s = np.zeros((), np.int32)

    def method(self, position: Position) -> str:
        heaps = _stocked(position)
        if len(heaps) == 1 and self._rule.regular:
            return "the numeral of the one heap that has counters"
        if self._is_tabled(heaps):
            return "a table of every smaller position"
        return "an automaton that is proved to follow the rules"

    def winning_takes(self, position: Position) -> Iterator[tuple[int, int]]:
        """Yield (index of a heap, take), by heap and then by take."""
        cap, heaps = position[0], _stocked(position)
        places = [place for place, heap in enumerate(position[1:]) if heap]
        rule = quick_to(max(heaps, default=0), self._rule)
        for order, place in enumerate(places if cap else ()):
            if len(heaps) == 1:
                takes = moves.winning_takes(rule, heaps[0], cap, misere=self._misere)
            elif self._is_tabled(heaps):
                takes = self._takes_by_table(rule, heaps, order, cap)
            else:
                takes = self._takes_by_automaton(heaps, order, cap)
            yield from ((place, take) for take in takes)

    def _is_tabled(self, heaps: Position) -> bool:
        return len(heaps) not in self._relations and shared_table.in_reach(heaps)

    def _takes_by_table(self, rule: Rule, heaps: Position, order: int, cap: int) -> list[int]:
        shape = self._table.shape
        if len(shape) != len(heaps) or any(map(int.__ge__, heaps, shape)):
            self._table = shared_table.least_shared_wins(rule, heaps, misere=self._misere)
        takes = np.arange(1, min(heaps[order], cap) + 1)
        least = self._table[(*heaps[:order], heaps[order] - takes, *heaps[order + 1 :])]
        lost = (least == NO_TAKE) | (least > reply_table(rule, max(heaps))[takes])
        return [int(take) for take in takes[lost]]

    def _takes_by_automaton(self, heaps: Position, order: int, cap: int) -> list[int]:
        if len(heaps) not in self._relations:
            self._relations[len(heaps)] = self._proved_takes(len(heaps))
        # The heaps can be named in any order, so one automaton serves each of them.
        turned = heaps[order], *heaps[:order], *heaps[order + 1 :]
        found = (take for (take,) in self._relations[len(heaps)].completions(turned))
        return list(takewhile(cap.__ge__, found))

    def _proved_takes(self, count: int) -> "Relation":
        from fibnim.engines.games.relations import Relations
        from fibnim.language.parser import parse

        limit = (
            f"heaps that share a cap are solved from the rules up to "
            f"{brief(limits.SHARED_POSITIONS)} smaller positions (three heaps of 309), with "
            f"no heap past {brief(limits.IRREGULAR_HEAP)}"
        )
        if self._misere or count > _AUTOMATON_HEAPS:
            raise LimitExceeded(f"{limit}; use smaller heaps")
        others = ["b", "c"][: count - 1]
        winners = parse(f"shared_wins(cap, a, {', '.join(others)})")
        wins = parse(f"1 <= t <= a and not shared_wins(reply(t), a - t, {', '.join(others)})")
        try:
            return Relations(winners, self._rule).of(wins, ["a", *others, "t"])
        except Undecided as error:
            raise LimitExceeded(f"{limit}, and past that {error}; use smaller heaps") from None


def _stocked(position: Position) -> Position:
    return tuple(heap for heap in position[1:] if heap)
