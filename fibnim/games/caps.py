"""Cap functions: how one move limits the next."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property


class Rule(ABC):
    """A cap function. Rules are hashable and can be pickled."""

    @abstractmethod
    def reply(self, take: int) -> int:
        """The cap after `take` >= 1 counters are taken. It is never negative."""

    @property
    @abstractmethod
    def regular(self) -> bool:
        """It is proved that `reply` never falls and that reply(t) >= t."""

    @property
    def factor(self) -> Fraction | None:
        return None

    @property
    def title(self) -> str:
        """The rule in a sentence: "factor 5/2" or "rule 2 * t + 1"."""
        return f"{'rule' if self.factor is None else 'factor'} {self}"


@dataclass(frozen=True)
class Factor(Rule):
    """The next move takes at most `value` times this one.

    >>> Factor(Fraction(5, 2)).reply(3)
    7
    """

    value: Fraction

    @cached_property
    def _ratio(self) -> tuple[int, int]:
        return self.value.as_integer_ratio()

    def __hash__(self) -> int:
        # Rules are the keys of many caches, and a fraction's own hash is slow.
        return hash(self._ratio)

    def reply(self, take: int) -> int:
        numerator, denominator = self._ratio
        return numerator * take // denominator

    @property
    def regular(self) -> bool:
        return True

    @property
    def factor(self) -> Fraction:
        return self.value

    def __str__(self) -> str:
        return str(self.value)
