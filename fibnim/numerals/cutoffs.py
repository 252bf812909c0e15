"""Finding the cutoffs: the factors at which the digits change.

Rubinstein-Salzedo and Sarkar (2020) showed that the digits are constant on half-open intervals of
factors. This is search, and certifies nothing; `engines.cutoffs` checks what it finds.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.jit import Int64s, Jitted
from fibnim.numerals.recurrence import Recurrence, find_recurrence

# Up to this factor the search takes less time than loading numba.
_PLAIN_FACTOR = 30
_INTERVALS_AT_A_TIME = 512
_WINDOW = 1 << 16
# Each product in the kernel is a numerator or digit times a denominator or earlier digit.
_LARGE, _SMALL = 2**36, 2**27


def require_listable(up_to: Fraction) -> None:
    if up_to > limits.CUTOFF_FACTOR:
        raise LimitExceeded(
            f"cutoffs are listed up to factor {limits.CUTOFF_FACTOR:,}, not {up_to}; use a smaller "
            "bound, or `fibnim prove F` for the interval around one larger factor"
        )


def cutoff_factors(up_to: Fraction) -> list[Fraction]:
    """The cutoffs from 1, with `up_to` included if it is one.

    >>> " ".join(map(str, cutoff_factors(Fraction(4))))
    '1 2 5/2 3 7/2 11/3 43/11 4'
    """
    require_listable(up_to)
    return [interval.low for interval in find_intervals(Fraction(1), up_to)]


def find_intervals(first: Fraction, last: Fraction) -> Iterator[Recurrence]:
    """Yield the intervals from the one that holds factor `first` to the one that holds `last`."""
    factor = first
    while factor <= last:
        # The plain search also takes over for one interval when the kernel runs out of range.
        found = [find_recurrence(factor)]
        if last > _PLAIN_FACTOR:
            found += _following(found[0].high)
        yield from found if found[-1].low <= last else (i for i in found if i.low <= last)
        factor = found[-1].high


def _following(cutoff: Fraction) -> Iterator[Recurrence]:
    if cutoff.numerator >= _LARGE or cutoff.denominator >= _SMALL:
        return
    rows = np.empty((_INTERVALS_AT_A_TIME, 4), np.int64)
    done = _walk(
        cutoff.numerator, cutoff.denominator, _LARGE, _SMALL, np.empty(_WINDOW, np.int64), rows
    )
    for lag, start, top, bottom in rows[:done].tolist():
        high = Fraction(top, bottom)
        yield Recurrence(cutoff, lag, start, cutoff, high)
        cutoff = high


@Jitted
def _walk(p: int, q: int, large: int, small: int, digits: Int64s, rows: Int64s) -> int:
    """From cutoff p/q on, fill rows of lag, start and the next cutoff. Return how many."""
    # Unsigned indices spare numba's test for negative ones.
    at = np.uint64
    for row in range(len(rows)):
        digits[0] = digit = step = 1
        below = source = lag = since = index = 0
        top, bottom = 1, 0
        while True:
            while p * step < q * digit:
                source += 1
                below, step = step, int(digits[at(source)])
                if step >= small:
                    return row
            if digit * bottom < top * below:
                top, bottom = digit, below
            if index + 1 - source != lag:
                lag, since = index + 1 - source, index
            if index == since + lag:
                break
            index += 1
            digit += step
            if digit >= large or index == len(digits):
                return row
            digits[at(index)] = digit
        rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = lag, since + 1, top, bottom
        p, q = top, bottom
    return len(rows)
