"""Ostrowski numerations: the place values are the denominators of a slope's convergents.

Write q(i + 1) = a(i) q(i) + q(i - 1) for the place values, and p(i) for the numerators. The errors
e(i) = slope q(i) - p(i) obey the same recurrence and alternate in sign, from e(-1) = -1. A figure
is at most a(i), and the last is less, so over either sign the sum of figure times error telescopes:
it lies between -slope and 1 - slope. Hence Ostrowski's theorem: put p(i) for each q(i) in the
numeral of n, and the sum is the floor of (n + 1) slope.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import isqrt

from fibnim.kernel.automata.growth import Growth, Terms
from fibnim.numerals.numeration import Numeration


@dataclass(frozen=True)
class Slope:
    """The square root of `square` is rational + times * slope."""

    numerators: Terms
    square: int
    rational: Fraction
    times: Fraction

    def root_of(self, square: int) -> tuple[Fraction, Fraction] | None:
        """Another square root in the same form, if it has one."""
        ratio = Fraction(isqrt(square * self.square), self.square)
        fits = ratio * ratio * self.square == square
        return (self.rational * ratio, self.times * ratio) if fits else None


def slope_of(numeration: Numeration, growth: Growth) -> Slope | None:
    """None unless the numeration is Ostrowski's, for a slope that is a quadratic irrational.

    From `regular` on the place values obey `growth`. So does what they miss by, if the quotients
    are taken to repeat; and that is seen to be zero for two periods.

    >>> from fibnim.kernel.automata.growth import growth_of
    >>> pell = Numeration((1, 2), (2, 1))
    >>> slope_of(pell, growth_of(pell)).root_of(2)
    (Fraction(1, 1), Fraction(1, 1))
    """
    if len(growth.coefficients) != 2:
        return None
    (trace, sign), period = growth.coefficients, growth.period
    regular = (growth.length - 2) * period
    # Each list starts at the index -1.
    places = [0, *map(numeration.place, range(regular + 2 * period + 2))]
    numerators, quotients = [1, 0], []
    for before, here, after in zip(places, places[1:], places[2:], strict=False):
        quotient, rest = divmod(after - before, here)
        if rest or quotient < 1:
            return None
        quotients.append(quotient)
        numerators.append(quotient * numerators[-1] + numerators[-2])
    if quotients[regular + 1 :] != quotients[regular + 1 :][:period] * 2:
        return None
    # 2 q(i + period) - trace q(i) obeys the quotients' recurrence, and tends to q(i) sqrt(square).
    (q0, q1), (p0, p1) = (each[regular + 1 : regular + 3] for each in (places, numerators))
    v0, v1 = (2 * places[at + period] - trace * places[at] for at in (regular + 1, regular + 2))
    rational, times = (
        Fraction(n, q0 * p1 - q1 * p0) for n in (v0 * p1 - v1 * p0, q0 * v1 - q1 * v0)
    )
    return Slope(tuple(numerators[1:]), trace**2 + 4 * sign, rational, times)
