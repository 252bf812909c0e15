"""Every winning take of a take-away position.

Under a regular rule a take wins when it is the sum of the numeral's smallest few terms and its
reply is below the next term, or when it is the whole heap (Allen and Ponomarenko, 2014, treat
factor 2). Misère play is normal play on a heap one smaller. Any other rule has no such theorem,
and is solved from the rules alone.
"""

from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from threading import Lock

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.games.least_win import NO_TAKE, LeastWins
from fibnim.integers import brief
from fibnim.numerals.system import numerals_of

# Up to this heap plain Python is quicker than loading numba.
_PLAIN_HEAP = 200_000


def winning_takes(rule: Rule, heap: int, cap: int, *, misere: bool = False) -> list[int]:
    """Every take that wins from (heap, cap), ascending.

    At heap 0 there is none, though in misère play the mover has won there.

    >>> from fractions import Fraction
    >>> from fibnim.games.caps import Factor
    >>> winning_takes(Factor(Fraction(2)), 17, 16)
    [1, 4]
    """
    if not rule.regular:
        return _takes_by_the_rules(rule, heap, cap, misere)
    return list(takes_in_numeral(rule, deciding_numeral(rule, heap, misere=misere), cap))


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


def _takes_by_the_rules(rule: Rule, heap: int, cap: int, misere: bool) -> list[int]:
    if heap > limits.IRREGULAR_HEAP:
        raise LimitExceeded(
            f"the {rule.title} is not proved regular, and such a rule is solved up to heap "
            f"{brief(limits.IRREGULAR_HEAP)}, not {brief(heap)}; use a smaller heap"
        )
    if heap > _PLAIN_HEAP and not _falls_early(rule):
        return _takes_by_compiled_table(rule, heap, cap, misere)
    tabulated, table = _tables(rule, misere)
    # Asking for the top heap first refuses a falling rule before any long work.
    table.least(heap)
    return [
        take
        for take in range(1, min(heap, cap) + 1)
        if not table.wins(heap - take, tabulated.reply(take))
    ]


def _falls_early(rule: Rule) -> bool:
    """Either table refuses a falling rule; the plain one does so before tabulating every reply."""
    return any(rule.reply(t) > rule.reply(t + 1) for t in range(1, 1_000))


def _takes_by_compiled_table(rule: Rule, heap: int, cap: int, misere: bool) -> list[int]:
    from fibnim.games.compiled import least_win_table
    from fibnim.games.replies import reply_table

    replies, most = reply_table(rule, heap), min(heap - misere, cap)
    left = least_win_table(replies.astype("int64"), heap, misere=misere)[::-1][1 : most + 1]
    lost = (left == NO_TAKE) | (left > replies[1 : most + 1])
    return [int(take) + 1 for take in lost.nonzero()[0]]


@lru_cache(maxsize=4)
def _tables(rule: Rule, misere: bool) -> tuple[Rule, LeastWins]:
    tabulated = _Tabulated(rule)
    return tabulated, LeastWins(tabulated, misere=misere)


class _Tabulated(Rule):
    """A rule whose replies are each worked out once, since a written rule is slow to evaluate."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._replies = array("i", [0])
        self._growing = Lock()

    def reply(self, take: int) -> int:
        replies = self._replies
        if take >= len(replies):
            with self._growing:
                # No heap here is larger than the limit, so a larger cap allows nothing more.
                for later in range(len(replies), take + 1):
                    replies.append(min(self._rule.reply(later), limits.IRREGULAR_HEAP))
        return replies[take]

    @property
    def regular(self) -> bool:
        return False

    def __str__(self) -> str:
        return str(self._rule)
