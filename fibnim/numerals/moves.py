"""Every winning take of a take-away position.

Under a regular rule a take wins when it is the sum of the numeral's smallest few terms and its
reply is below the next term, or when it is the whole heap (Allen and Ponomarenko, 2014, treat
factor 2). Misère play is normal play on a heap one smaller.
"""

from collections.abc import Iterator, Sequence

from fibnim.games.caps import Rule
from fibnim.numerals.system import numerals_of


def deciding_numeral(rule: Rule, heap: int, *, misere: bool = False) -> list[int]:
    """The numeral that the takes are read from: the heap's, or in misère play the heap less one."""
    return numerals_of(rule).numeral(max(heap - 1, 0) if misere else heap)


def takes_in_numeral(rule: Rule, numeral: Sequence[int], cap: int) -> Iterator[int]:
    """Yield the winning takes of normal play, ascending, from a numeral written largest first."""
    take = 0
    for place in reversed(range(len(numeral))):
        take += numeral[place]
        if take > cap:
            return
        if place == 0 or rule.reply(take) < numeral[place - 1]:
            yield take
