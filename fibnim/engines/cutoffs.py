"""Certifying a chain of stable intervals. It shares no code with the search that finds them."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from fibnim.jit import INT64_MAX, Int64s, Jitted
from fibnim.kernel.window import WindowRejected, check_window
from fibnim.numerals.recurrence import Recurrence

# Windows this long in all are checked in less time than it takes to load numba.
_PLAIN_STEPS = 500_000
_LONGEST_WINDOW = 1 << 20


def check_chain(intervals: Sequence[Recurrence], up_to: Fraction) -> None:
    """Raise `WindowRejected` unless the intervals run from 1, end to end, to just past `up_to`."""
    reached = Fraction(1)
    for interval in intervals:
        if interval.low != reached:
            raise WindowRejected(
                f"the interval from {interval.low} does not start at {reached}, where it should"
            )
        reached = interval.high
    if not intervals or not intervals[-1].low <= up_to < reached:
        raise WindowRejected(f"the last interval does not hold factor {up_to}")


def check_windows(intervals: Sequence[Recurrence]) -> None:
    """`check_window` for each, but faster. Whatever the compiled twin does not pass goes to it."""
    many = sum(claimed.start + claimed.lag for claimed in intervals) > _PLAIN_STEPS
    digits = np.empty(_LONGEST_WINDOW + 1, np.int64)
    for claimed in intervals:
        if not (many and passes_compiled(claimed, digits)):
            check_window(claimed)


def passes_compiled(claimed: Recurrence, digits: Int64s) -> bool:
    """True only if `check_window` would pass it. False may also mean that it is out of range.

    The twin takes only a certificate stated at its own low end, as a cutoff's is.
    """
    p, q = claimed.factor.as_integer_ratio()
    high_p, high_q = claimed.high.as_integer_ratio()
    lag, start = claimed.lag, claimed.start
    if (p, q) != claimed.low.as_integer_ratio() or p < q or p * high_q >= high_p * q:
        return False
    if lag < 1 or start < 1 or start + lag >= len(digits):
        return False
    # Numerators multiply only the added digits, and denominators the latest; sums need a bit more.
    step_room, digit_room = INT64_MAX // max(p, high_p), INT64_MAX // (2 * max(q, high_q))
    if step_room < 1 or digit_room < 1:
        return False
    return _window_holds(p, q, high_p, high_q, lag, start, step_room, digit_room, digits)


@Jitted
def _window_holds(
    p: int,
    q: int,
    high_p: int,
    high_q: int,
    lag: int,
    start: int,
    step_room: int,
    digit_room: int,
    digits: Int64s,
) -> bool:
    digits[0] = 1
    source, low_is_met, high_is_met = 0, False, False
    for index in range(start + lag):
        digit = int(digits[index])
        if digit > digit_room:
            return False
        while p * digits[source] < q * digit:
            source += 1
            if digits[source] > step_room:
                return False
        digits[index + 1] = digit + digits[source]
        if (index + 1 - source == lag) != (index >= start - 1):
            return False
        low_is_met |= p * digits[source] == q * digit
        if source > 0:
            slack = high_q * digit - high_p * digits[source - 1]
            if slack < 0:
                return False
            high_is_met |= slack == 0
    return low_is_met and high_is_met
