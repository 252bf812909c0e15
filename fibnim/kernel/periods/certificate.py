"""What a proof by periodicity is made of. None of it is trusted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

from numpy.typing import NDArray

from fibnim.language.game import Game

Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class TakeAndBreak:
    """Moves on one heap: each of `takes` is a number to take, and how many heaps that leaves.

    With `unequal`, two heaps that are left must differ. Every number from `any_take_from` on may
    be taken too, leaving one heap or none.

    >>> TakeAndBreak(((1, 0), (1, 1), (1, 2), (2, 2))).code
    '0.74'
    """

    takes: tuple[tuple[int, int], ...]
    unequal: bool = False
    any_take_from: int | None = None

    @property
    def largest_take(self) -> int:
        return max([(self.any_take_from or 1) - 1, *(take for take, _ in self.takes)])

    @property
    def most_parts(self) -> int:
        return max([1, *(parts for _, parts in self.takes)])

    @property
    def code(self) -> str:
        digits = [0] * (self.largest_take + 1)
        for take, parts in self.takes:
            digits[take] |= 1 << parts
        first, *rest = (f"{digit:X}" for digit in digits)
        return f"{first}.{''.join(rest)}"


@dataclass(frozen=True, eq=False)
class PeriodicTable:
    """The Grundy `values` of the heaps below `preperiod + period`. Each later heap has the value
    of the one a period earlier, plus `rise`. With period 0 nothing is said of later heaps.

    `mask` and `alternating` choose the rare heaps. A bad choice costs only time.
    """

    game: Game
    rules: TakeAndBreak
    values: Array
    period: int = 0
    rise: int = 0
    mask: int = 0
    alternating: bool = False

    @property
    def preperiod(self) -> int:
        return len(self.values) - self.period

    @property
    def heaps_checked(self) -> int:
        """How many heaps must follow the pattern, for all to follow it."""
        if not self.period:
            return len(self.values)
        once, take = max(self.preperiod, 1) + self.period, self.rules.largest_take
        if self.rules.any_take_from is not None:
            return once + 2 * self.period + 3 * take
        return self.rules.most_parts * once + take

    def value(self, heap: int) -> int:
        turns = max((heap - self.preperiod) // self.period, 0) if self.period else 0
        return int(self.values[heap - turns * self.period]) + turns * self.rise


@dataclass(frozen=True)
class Periodicity:
    """`spans` gives each variable, and each long loop's name, a length and a step.

    That many of its first values are tried. Each of the last `step` of them stands also for those
    that are any number of steps later.
    """

    method: ClassVar[str] = "periods"

    tables: tuple[PeriodicTable, ...]
    spans: Mapping[str, tuple[int, int]]
