"""The numerations in which a square root is regular."""

from math import isqrt

from fibnim.limits import FIGURES
from fibnim.numerals.numeration import Numeration

_LONGEST_PERIOD, _LARGEST_FACTOR = 16, 1_000


def numerations_for_root(square: int) -> list[Numeration]:
    """Ostrowski's, for the plainest irrational of the root's field, if its quotients are figures.

    >>> [numerations_for_root(square)[0].spec for square in (8, 5, 3)]
    ['pell', 'zeckendorf', '1,3,4,11:0,4,0,-1']
    """
    free = square // max(k * k for k in range(1, _LARGEST_FACTOR) if square % (k * k) == 0)
    periods = [_period(0, 1, square), _period(0, 1, free), free % 4 == 1 and _period(1, 2, free)]
    usable = [period for period in periods if period and max(period) < FIGURES]
    return [_ostrowski(min(usable, key=lambda each: (len(each), max(each))))] if usable else []


def _period(p: int, q: int, square: int) -> list[int]:
    """Of the continued fraction of (p + sqrt(square)) / q, after its whole part. Empty if long."""
    quotients, seen = list[int](), list[tuple[int, int]]()
    while len(quotients) <= _LONGEST_PERIOD:
        quotients.append((p + isqrt(square)) // q)
        p = quotients[-1] * q - p
        q = (square - p * p) // q
        if (p, q) in seen:
            return quotients[1:]
        seen.append((p, q))
    return []


def _ostrowski(period: list[int]) -> Numeration:
    places = [0, 1]
    for quotient in period * 3:
        places.append(quotient * places[-1] + places[-2])
    size, places = len(period), sorted(set(places[1:]))
    sign, gap = -((-1) ** size), (0,) * (size - 1)
    trace = (places[2 * size] - sign * places[0]) // places[size]
    return Numeration(tuple(places[: 2 * size]), (*gap, trace, *gap, sign))
