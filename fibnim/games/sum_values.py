"""The Grundy values that decide a sum of take-away games."""

from collections.abc import Callable

import numpy as np

from fibnim.games.caps import Rule
from fibnim.games.grundy import (
    REFERENCE_HEAP,
    GrundyTable,
    grundy_table,
    reference_grundy,
)
from fibnim.games.replies import reply_table


class SumValues:
    """One table serves every heap of a sum, and every later position of a game."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._last = -1
        self._value: Callable[[int, int], int] = reference_grundy(rule)
        self._table: GrundyTable | None = None
        self._replies = np.zeros(0, np.int32)

    def of(self, position: tuple[int, ...]) -> list[int]:
        """The value of each (heap, cap)."""
        heaps, caps = position[::2], position[1::2]
        if (last := max(heaps)) > self._last:
            if last > REFERENCE_HEAP:
                self._table = grundy_table(self._rule, last)
                self._value = self._table.value
            self._replies, self._last = reply_table(self._rule, last), last
        return list(map(self._value, heaps, caps))

    def takes_to(self, heap: int, cap: int, wanted: int) -> list[int]:
        """The takes that leave the value `wanted`, from a part of a position already valued."""
        replies = self._replies[1 : min(heap, cap) + 1]
        if self._table is not None:
            return self._table.takes_to(heap, replies, wanted)
        left = enumerate(replies.tolist(), 1)
        return [take for take, reply in left if self._value(heap - take, reply) == wanted]
