"""An exact test that a sequence which obeys a numeration's recurrence never falls below a bound."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import gcd
from operator import le, mul
from typing import TypeAlias

from fibnim.kernel.automata.formula import NotFirstOrder
from fibnim.numerals.numeration import Numeration

Terms: TypeAlias = tuple[int, ...]

_POWERS_TRIED = 12


@dataclass(frozen=True)
class Growth:
    """Take every `period`-th place value, from any of the first: that is a *phase*.

    Past its first `length` terms, a phase obeys the recurrence `coefficients`. So does each phase
    of any sum of multiples of shifts of the place values, which is thus known by those terms.
    """

    period: int
    coefficients: Terms
    length: int

    def phases(self, sequence: Callable[[int], int]) -> list[Terms]:
        end = self.length * self.period
        return [tuple(map(sequence, range(at, end, self.period))) for at in range(self.period)]

    def advanced(self, terms: Terms) -> Terms:
        """The same phase, from its second term on."""
        return *terms[1:], sum(map(mul, self.coefficients, reversed(terms)))

    @property
    def must_rise(self) -> bool:
        return min(self.coefficients) < 0

    def stays_above(self, terms: Sequence[int], bound: int = 0) -> bool:
        """If so, no term ever is below `bound`, which is not negative.

        With no negative coefficient that is plain. Otherwise each partial sum of the coefficients
        is at least 1, so by Abel's summation the next rise is a sum of multiples of the earlier
        rises and of a term, none of them negative.
        """
        return min(terms) >= bound and not (self.must_rise and not all(map(le, terms, terms[1:])))


def growth_of(numeration: Numeration) -> Growth:
    """
    >>> growth_of(Numeration((1, 3, 4, 11), (0, 4, 0, -1)))
    Growth(period=2, coefficients=(4, -1), length=2)
    """
    for growth in _candidates(numeration):
        least = (
            min(accumulate(growth.coefficients)) if growth.must_rise else sum(growth.coefficients)
        )
        if least >= 1:
            return growth
    raise NotFirstOrder(f"automata cannot bound a sum in {numeration.title}")


def _candidates(numeration: Numeration) -> Iterator[Growth]:
    recurrence = numeration.recurrence
    irregular = len(numeration.first) - len(recurrence)
    period = gcd(*(back for back, times in enumerate(recurrence, 1) if times))
    for power in range(1, _POWERS_TRIED + 1):
        coefficients = powered(recurrence[period - 1 :: period], power)
        length = len(coefficients) - irregular // -(period * power)
        yield Growth(period * power, coefficients, length)
        if power == 1:
            yield from _greedy_growth(numeration)


def powered(recurrence: Terms, power: int) -> Terms:
    """The recurrence of every `power`-th term. Its roots are the powers of the given one's.

    Newton's identities lead to the sums of the roots' powers, and back.

    >>> powered((1, 1), 2)
    (3, -1)
    """
    sums: list[int] = []
    for k in range(1, len(recurrence) * power + 1):
        own = k * recurrence[k - 1] if k <= len(recurrence) else 0
        sums.append(sum(map(mul, recurrence, reversed(sums))) + own)
    sums, found = sums[power - 1 :: power], list[int]()
    for k, total in enumerate(sums, 1):
        found.append((total - sum(map(mul, found, reversed(sums[: k - 1])))) // k)
    return tuple(found)


def _greedy_growth(numeration: Numeration) -> Iterator[Growth]:
    """A longer recurrence, if there is one: a late place value written greedily in the earlier.

    What it misses by obeys the numeration's recurrence, so a long enough run of zeros goes on.
    """
    size, place = len(numeration.first), numeration.place
    rest, figures = place(3 * size), list[int]()
    while rest:
        figure, rest = divmod(rest, place(3 * size - 1 - len(figures)))
        figures.append(figure)
    fits = [
        place(n) == sum(times * place(n - back) for back, times in enumerate(figures, 1))
        for n in range(len(figures), 4 * size)
    ]
    if all(fits[-size:]):
        misses = max((n + 1 for n, fit in enumerate(fits) if not fit), default=0)
        yield Growth(1, tuple(figures), len(figures) + misses)
