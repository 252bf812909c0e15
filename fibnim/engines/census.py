"""The census of one factor, which refuses to report figures that fail its own checks."""

from fractions import Fraction
from math import floor

from fibnim.engines.exhaustive.positions import REFERENCE_HEAP, compare_positions
from fibnim.errors import Refused
from fibnim.games.caps import Rule
from fibnim.kernel.window import check_window
from fibnim.numerals.census import CensusRow, tally
from fibnim.numerals.recurrence import Recurrence, find_recurrence
from fibnim.numerals.system import Numerals
from fibnim.progress import Progress, silent


def take_census(
    factor: Fraction, rule: Rule, numerals: Numerals, max_heap: int, progress: Progress = silent
) -> CensusRow:
    """`rule` and `numerals` are on trial: each is meant to be that of `factor`."""
    doing = f"factor {factor}"
    progress(doing, 0, max_heap)
    comparison = compare_positions(rule, numerals, REFERENCE_HEAP)
    if comparison.disagreement is not None:
        heap, cap = comparison.disagreement
        raise _refusal(
            factor, f"the reference solver and the move rule disagree at heap {heap}, cap {cap}"
        )
    recurrence = find_recurrence(factor)
    check_window(recurrence)
    digits = numerals.up_to(max_heap)
    if factor == 2 and digits != _fibonacci_numbers(max_heap):
        raise _refusal(factor, "the digits are not the Fibonacci numbers of Zeckendorf's system")
    gaps, lengths = tally(digits, max_heap, progress, doing)
    row = CensusRow(
        factor, max_heap, len(digits), recurrence.lag, gaps, lengths, comparison.positions
    )
    if max_heap >= first_heap_with_a_gap(factor) and row.least_gap != floor(factor):
        seen = "no numeral has a gap" if row.least_gap is None else f"it is {row.least_gap}"
        raise _refusal(factor, f"the least gap should be {floor(factor)}, but {seen}")
    _require_recurrence(digits, recurrence)
    return row


def first_heap_with_a_gap(factor: Fraction) -> int:
    return floor(factor) + 2


def _fibonacci_numbers(bound: int) -> list[int]:
    numbers, current, following = [], 1, 2
    while current <= bound:
        numbers.append(current)
        current, following = following, current + following
    return numbers


def _require_recurrence(digits: list[int], recurrence: Recurrence) -> None:
    for index in range(recurrence.start, len(digits)):
        if digits[index] != digits[index - 1] + digits[index - recurrence.lag]:
            raise _refusal(
                recurrence.factor, f"the digit {digits[index]} does not have lag {recurrence.lag}"
            )


def _refusal(factor: Fraction, why: str) -> Refused:
    return Refused(f"the census is not reported: at factor {factor}, {why}")
