"""Finding a factor's recurrence. This is search: `running.certification` certifies it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from fibnim import limits
from fibnim.errors import LimitExceeded


@dataclass(frozen=True)
class Recurrence:
    """digit(n) = digit(n - 1) + digit(n - lag) for all n >= start, and no earlier start does.

    Every real factor from `low` up to, but not including, `high` has the same digits.
    """

    factor: Fraction
    lag: int
    start: int
    low: Fraction
    high: Fraction


def require_provable(factor: Fraction) -> None:
    if factor > limits.PROVE_FACTOR:
        raise LimitExceeded(
            f"the lag is found for factors up to {limits.PROVE_FACTOR:,}, not {factor}; "
            "use a smaller factor"
        )


@lru_cache(maxsize=256)
def find_recurrence(factor: Fraction) -> Recurrence:
    """List digits until one lag has lasted for as many steps as it is long.

    >>> found = find_recurrence(Fraction(3))
    >>> found.lag, found.start, str(found.low), str(found.high)
    (4, 5, '3', '7/2')
    """
    require_provable(factor)
    p, q = factor.numerator, factor.denominator
    digits = [1]
    source = lag = since = index = 0
    low, high = (1, 1), (1, 0)
    while True:
        digit = digits[index]
        while p * digits[source] < q * digit:
            source += 1
        if digit * low[1] > low[0] * digits[source]:
            low = digit, digits[source]
        if source and digit * high[1] < high[0] * digits[source - 1]:
            high = digit, digits[source - 1]
        if index + 1 - source != lag:
            lag, since = index + 1 - source, index
        if index == since + lag:
            return Recurrence(factor, lag, since + 1, Fraction(*low), Fraction(*high))
        digits.append(digit + digits[source])
        index += 1
