from dataclasses import replace
from fractions import Fraction

import pytest

from fibnim.games.caps import Factor
from fibnim.kernel.window import WindowRejected, check_window
from fibnim.numerals.growth import algebra, growth_root
from fibnim.numerals.recurrence import Recurrence, find_recurrence
from fibnim.numerals.system import Numerals

SEVEN_HALVES = Recurrence(Fraction(7, 2), 5, 9, Fraction(7, 2), Fraction(11, 3))


@pytest.mark.parametrize(
    ("factor", "lag", "start"),
    [(1, 1, 1), (2, 2, 2), (3, 4, 5), (4, 6, 8), (5, 8, 10), (6, 11, 18), (7, 14, 23), (8, 17, 31)],
)
def test_known_lags_and_starts(factor, lag, start):
    found = find_recurrence(Fraction(factor))
    assert (found.lag, found.start) == (lag, start)
    check_window(found)


@pytest.mark.parametrize(
    ("factor", "lag", "start", "low", "high"),
    [
        ("3", 4, 5, "3", "7/2"),
        ("13/4", 4, 5, "3", "7/2"),
        ("7/2", 5, 9, "7/2", "11/3"),
        ("8", 17, 31, "8", "161/20"),
        ("100", 460, 824, "100", "68901/689"),
    ],
)
def test_known_intervals(factor, lag, start, low, high):
    known = Recurrence(Fraction(factor), lag, start, Fraction(low), Fraction(high))
    assert find_recurrence(known.factor) == known
    check_window(known)


@pytest.mark.parametrize("factor", ["1", "3/2", "2", "5/2", "43/11", "8"])
def test_the_digits_change_exactly_at_the_intervals_ends(factor):
    found, hair = find_recurrence(Fraction(factor)), Fraction(1, 10**40)

    def digits(at):
        return Numerals(Factor(at)).first(200)

    assert digits(found.low) == digits(found.factor) == digits(found.high - hair)
    assert digits(found.high) != digits(found.factor)
    assert found.low == 1 or digits(found.low - hair) != digits(found.factor)


@pytest.mark.parametrize("factor", ["1", "2", "5/2", "7/2", "43/11", "6"])
def test_only_the_true_lag_and_start_pass(factor):
    true = find_recurrence(Fraction(factor))
    for lag in range(-1, 14):
        for start in range(-1, 22):
            if (lag, start) != (true.lag, true.start):
                with pytest.raises(WindowRejected):
                    check_window(replace(true, lag=lag, start=start))


@pytest.mark.parametrize(
    "change",
    [
        {"lag": 4, "start": 5},
        {"lag": 4, "start": 5, "low": Fraction(3), "high": Fraction(4)},
        {"start": 10**30},
        {"lag": 10**30, "start": 10**30},
        {"low": Fraction(3)},
        {"low": Fraction(349, 100)},
        {"factor": Fraction(18, 5), "low": Fraction(351, 100)},
        {"high": Fraction(4)},
        {"high": Fraction(18, 5)},
        {"factor": Fraction(11, 3)},
        {"factor": Fraction(17, 5)},
        {"factor": Fraction(1, 2), "low": Fraction(1, 2)},
    ],
    ids=str,
)
def test_a_false_certificate_is_rejected(change):
    with pytest.raises(WindowRejected):
        check_window(replace(SEVEN_HALVES, **change))


@pytest.mark.parametrize("lag", [1, 2, 5, 17, 460])
def test_the_growth_root_is_enclosed_exactly(lag):
    low, high = growth_root(lag)
    assert low ** (lag - 1) * (low - 1) <= 1 < high ** (lag - 1) * (high - 1)
    assert high - low == Fraction(1, 10**30)


@pytest.mark.parametrize("factor", ["1", "2", "7/2", "6"])
def test_the_generating_function_expands_to_the_digits(factor):
    import sympy

    found = find_recurrence(Fraction(factor))
    digits = Numerals(Factor(found.factor)).first(40)
    top, bottom = map(
        sympy.sympify, algebra(found, digits[: found.start]).generating_function.split(" / ")
    )
    x = sympy.Symbol("x")
    difference = sympy.Poly(bottom * sum(digit * x**n for n, digit in enumerate(digits)) - top, x)
    assert min(power for (power,) in difference.monoms()) >= len(digits)
