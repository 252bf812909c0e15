"""The digits of a rule, and greedy numerals over them.

digit(0) = 1, and digit(k + 1) = digit(k) + digit(m), where m = source(k) is the least index with
reply(digit(m)) >= digit(k). Schwenk (1970) showed that under a regular rule these are the heaps
that the opener loses; Whinihan (1963) had the case of factor 2.
"""

from bisect import bisect_left
from fractions import Fraction
from functools import lru_cache
from math import log, log1p

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.integers import brief
from fibnim.numerals.greedy import GreedyNumerals


class Numerals(GreedyNumerals):
    """A rule's numeral system.

    >>> from fibnim.games.caps import Factor
    >>> zeckendorf = Numerals(Factor(Fraction(2)))
    >>> zeckendorf.first(7), zeckendorf.numeral(30)
    ([1, 2, 3, 5, 8, 13, 21], [21, 8, 1])
    """

    def __init__(self, rule: Rule) -> None:
        super().__init__()
        self.rule = rule
        self._source = 0

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.rule,)

    def source(self, index: int) -> int:
        """The index of the digit that is added to digit(index) to make the next."""
        return bisect_left(self._digits, self.digit(index + 1) - self._digits[index])

    def move(self, heap: int, cap: int) -> int | None:
        """The move rule: take the smallest term if the cap allows; otherwise nothing wins."""
        if heap == 0:
            return None
        take = self.smallest(heap)
        return take if take <= cap else None

    def _extend(self, *, count: int = 0, heap: int = 0) -> None:
        if heap:
            self._require_room(_digits_within(self.rule.factor, heap), heap.bit_length())
        else:
            self._require_room(count, _bits_of_digit(self.rule.factor, count - 1))
        digits, reply = self._digits, self.rule.reply
        dense_at = limits.RULE_DIGITS if self.rule.factor is None else None
        last, size, source = digits[-1], len(digits), self._source
        step = digits[source]
        reach = reply(step)
        while size < count or last < heap:
            while reach < last:
                source += 1
                if source == size:
                    raise Undefined(
                        f"{self.rule.title} has no digit after {brief(last)}: it is not regular, "
                        "so it has no numerals and the theorems do not apply"
                    )
                step = digits[source]
                reach = reply(step)
            last += step
            size += 1
            if dense_at and (size > dense_at or size * last.bit_length() > 8 * limits.DIGIT_BYTES):
                raise LimitExceeded(
                    f"{self.rule.title} has too many digits to list past {brief(digits[-1])} "
                    f"(the limit is {dense_at:,} digits); use a smaller heap or count"
                )
            digits.append(last)
        self._source = source

    def _require_room(self, count: int, bits: int) -> None:
        if self.rule.factor is None:
            if count > limits.RULE_DIGITS:
                raise LimitExceeded(
                    f"a rule's digits are listed up to {limits.RULE_DIGITS:,} of them; "
                    "use a smaller count"
                )
        elif (needed := count * (44 + bits // 15)) > limits.DIGIT_BYTES:
            raise LimitExceeded(
                f"this needs about {brief(count)} digits of {self.rule.title}, or "
                f"{brief(needed // 10**6)} MB, and the limit is {limits.DIGIT_BYTES // 10**6} MB; "
                "use a smaller heap, count or factor"
            )


@lru_cache(maxsize=4)
def numerals_of(rule: Rule) -> Numerals:
    """A shared system, so that repeated questions do not list the digits again."""
    return Numerals(rule)


# The two estimates below only size memory. They rest on each digit being at least 1 + 1/c times
# the one before, and on the first floor(c) + 1 digits being 1, 2, 3 and so on.
def _digits_within(factor: Fraction | None, heap: int) -> int:
    if factor is None:
        return 0
    if heap <= factor + 1:
        return heap
    return min(heap, int(factor + 2 + (log(heap) - log(factor)) / log1p(1 / factor)))


def _bits_of_digit(factor: Fraction | None, index: int) -> int:
    if factor is None:
        return 0
    top, bottom = factor.as_integer_ratio()
    return 2 * index * bottom // top + (top // bottom).bit_length()
