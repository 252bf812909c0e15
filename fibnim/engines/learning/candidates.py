"""The numerations that are worth screening: a stock of them, and those that a table suggests."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from operator import mul

import numpy as np

from fibnim import limits
from fibnim.engines.learning.folding import Sample
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.numerals.numeration import Numeration

# For each order of recurrence, its largest coefficient. Beyond these, adders are too large.
_COEFFICIENTS = {2: 4, 3: 2, 4: 1}
_QUOTIENTS = 3
_LONGEST_LAG = 12
# A sequence of place values obeys its recurrence for at least this many of its last terms.
_CONFIRMED = 3
_TERMS_PER_BIT = 4


@cache
def stock() -> tuple[Numeration, ...]:
    """Bases that are no powers, Parry's numerations of small recurrences, and Ostrowski's."""
    bases = range(2, limits.FIGURES + 1)
    found = [Numeration((1,), (b,)) for b in bases if not any(b in (r**2, r**3) for r in bases)]
    found += map(_parry, _recurrences())
    quotients = range(1, _QUOTIENTS + 1)
    for first, *period in product(range(2, _QUOTIENTS + 2), quotients, quotients):
        found += _ostrowski([first], period)
    return tuple(dict.fromkeys(found))


def read_off(sample: Sample) -> list[Numeration]:
    """Those whose place values stand in the table, and those of the slopes of its last point."""
    if not len(sample):
        return []
    found = [each for terms in _sparse_sequences(sample) for each in _continuing(terms)]
    last = int(np.argmax(np.minimum.reduce(sample.points) + np.maximum.reduce(sample.points)))
    for low, high in product({int(track[last]) for track in sample.points}, repeat=2):
        if 0 < low < high:
            for slope in (Fraction(high, low), Fraction(high + low, low)):
                found += _of_slope(slope)
    return list(dict.fromkeys(found))


@cache
def _recurrences() -> list[tuple[int, ...]]:
    """By Parry's condition: no tail of the coefficients comes after them in a dictionary."""
    return [
        each
        for order, largest in _COEFFICIENTS.items()
        for each in product(range(largest + 1), repeat=order)
        if each[-1] and all(each[cut:] < each for cut in range(1, order))
    ]


def _parry(recurrence: tuple[int, ...]) -> Numeration:
    first = [1]
    while len(first) < len(recurrence):
        first.append(1 + _next_term(first, recurrence))
    return Numeration(tuple(first), recurrence)


def _ostrowski(start: Sequence[int], period: Sequence[int]) -> list[Numeration]:
    """The denominators of the continued fraction with these partial quotients."""
    places = [0, 1]
    for quotient in (*start, *period, *period):
        places.append(quotient * places[-1] + places[-2])
    recurrence = (period[0], 1) if len(period) == 1 else (0, period[0] * period[1] + 2, 0, -1)
    return _numeration(sorted(set(places[1:])), recurrence)


def _of_slope(slope: Fraction) -> Iterator[Numeration]:
    quotients: list[int] = []
    while slope and len(quotients) < 5:
        quotient, rest = divmod(slope, 1)
        quotients.append(quotient)
        slope = rest and 1 / rest
    for start, length in product(range(3), (1, 2)):
        if start + length < len(quotients):
            yield from _ostrowski(quotients[:start], quotients[start : start + length])


def _sparse_sequences(sample: Sample) -> Iterator[list[int]]:
    """What few values a track takes, or how often it takes them; as they are, and one higher."""
    for track in sample.points:
        values, counts = np.unique(track, return_counts=True)
        for terms in (values, np.unique(counts)):
            if len(terms) <= _TERMS_PER_BIT * sample.side.bit_length():
                for shifted in (terms.tolist(), (terms + 1).tolist()):
                    yield sorted({1, *(term for term in shifted if 0 < term < sample.side)})


def _continuing(terms: list[int]) -> Iterator[Numeration]:
    lagged = ((1, *[0] * zeros, 1) for zeros in range(_LONGEST_LAG - 1))
    for recurrence in (*((base,) for base in range(2, limits.FIGURES)), *_recurrences(), *lagged):
        ends = range(len(terms) - _CONFIRMED, len(terms))
        if ends[0] >= len(recurrence) and all(
            terms[end] == _next_term(terms[:end], recurrence) for end in ends
        ):
            yield from _numeration(terms, recurrence)


def _next_term(terms: Sequence[int], recurrence: Sequence[int]) -> int:
    return sum(map(mul, recurrence, reversed(terms)))


def _numeration(first: Sequence[int], recurrence: tuple[int, ...]) -> list[Numeration]:
    with suppress(InvalidInput, LimitExceeded):
        return [Numeration(tuple(first), recurrence)]
    return []
