"""The heaps that the opener loses, and numerals over them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile

from fibnim import limits
from fibnim.api.inputs import FactorLike, SizeLike, read_rule
from fibnim.errors import InvalidInput, LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.games.least_win import LeastWins
from fibnim.games.rules import opening
from fibnim.integers import brief
from fibnim.numerals.greedy import GreedyNumerals
from fibnim.numerals.numeration import Numeration, read_numeration
from fibnim.numerals.system import Numerals, numerals_of
from fibnim.reading import read_size


def digits(
    *,
    factor: FactorLike | None = None,
    rule: str | None = None,
    count: SizeLike | None = None,
    up_to: SizeLike | None = None,
    numeration: str | None = None,
) -> list[int]:
    """The heaps that the opener loses: the first `count` of them, or those within `up_to`.

    For a rule that is not proved regular they come from the rules alone. With a `numeration`, they
    are its place values.

    >>> digits(count=6), digits(factor="7/2", up_to=30), digits(numeration="pell", count=4)
    ([1, 2, 3, 5, 8, 13], [1, 2, 3, 4, 6, 8, 11, 15, 21, 27], [1, 2, 5, 12])
    """
    return digits_of(read_source(factor, rule, numeration), count, up_to)


def numeral(
    heap: SizeLike,
    *,
    factor: FactorLike | None = None,
    rule: str | None = None,
    numeration: str | None = None,
) -> list[int]:
    """The greedy sum of digits that makes `heap`, largest term first.

    >>> numeral(100), numeral(100, factor=3), numeral(7, numeration="base:3")
    ([89, 8, 3], [76, 21, 3], [3, 3, 1])
    """
    source = read_source(factor, rule, numeration)
    if isinstance(source, Rule) and not source.regular:
        raise InvalidInput(f"the {source.title} is not proved regular, so it has no numerals")
    return _numerals(source).numeral(read_size(heap, "the heap"))


def read_source(
    factor: FactorLike | None, rule: str | None, numeration: str | None
) -> Rule | Numeration:
    if numeration is None:
        return read_rule(factor, rule)
    if factor is not None or rule is not None:
        raise InvalidInput("a numeration has its own digits; drop it, or the factor or rule")
    return read_numeration(numeration)


def _numerals(source: Rule | Numeration) -> GreedyNumerals:
    return source.numerals if isinstance(source, Numeration) else numerals_of(source)


def digits_of(
    source: Rule | Numeration, count: SizeLike | None, up_to: SizeLike | None
) -> list[int]:
    irregular = source if isinstance(source, Rule) and not source.regular else None
    if count is not None and up_to is None:
        wanted = read_size(count, "the count", least=1)
        if irregular:
            return _first_lost_openings(irregular, wanted)
        _require_few(wanted)
        return _numerals(source).first(wanted)
    if up_to is not None and count is None:
        bound = read_size(up_to, "the bound", least=1)
        return _lost_openings_to(irregular, bound) if irregular else _numerals(source).up_to(bound)
    raise InvalidInput(
        "say how far to list, with exactly one of a count (--count 20) and a bound (--up-to 1000)"
    )


def _require_few(count: int) -> None:
    # `Numerals` sizes its memory by a closer estimate, which a count this large would overflow.
    if count > limits.DIGIT_BYTES:
        raise LimitExceeded(
            f"{brief(count)} digits would pass the limit of {limits.DIGIT_BYTES // 10**6} MB; "
            "use a smaller count"
        )


def _lost_openings_to(rule: Rule, bound: int) -> list[int]:
    if bound > limits.IRREGULAR_HEAP:
        raise LimitExceeded(f"{_reach(rule)}, not {brief(bound)}; use a smaller bound")
    table = LeastWins(rule)
    table.least(bound)  # A falling rule is refused here, before the slow part.
    return list(_lost_openings(table, bound))


def _first_lost_openings(rule: Rule, count: int) -> list[int]:
    reach = limits.IRREGULAR_HEAP
    if count > reach:
        raise LimitExceeded(f"{_reach(rule)}; use a smaller count")
    table = LeastWins(rule)
    found = list(islice(_lost_openings(table, limits.FALLING_RULE_HEAP + 1), count))
    if len(found) < count:
        # Past here a fall is refused, so the digits' recurrence foretells how far to go.
        found = _foretold(rule, count, reach)
    if len(found) == count:
        table.least(found[-1])
        found = list(_lost_openings(table, found[-1]))
    if len(found) < count:
        raise LimitExceeded(
            f"{_reach(rule)}, and the opener loses only {len(found):,} of those that can be "
            "solved; use a count within that"
        )
    return found


def _foretold(rule: Rule, count: int, reach: int) -> list[int]:
    """Up to `count` lost heaps within `reach`, if the rule never falls (Zieve 1996)."""
    digits = map(Numerals(rule).digit, range(count))
    found: list[int] = []
    with suppress(Undefined):
        found += takewhile(reach.__ge__, digits)
    return found


def _lost_openings(table: LeastWins, bound: int) -> Iterator[int]:
    return (heap for heap in range(1, bound + 1) if not table.wins(*opening(heap)))


def _reach(rule: Rule) -> str:
    return (
        f"the {rule.title} is not proved regular, so its lost heaps are found from the rules "
        f"alone, up to heap {brief(limits.IRREGULAR_HEAP)}"
    )
