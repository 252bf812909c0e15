"""The numerations and patterns that the kernel reads: their one spelling, and their limits."""

from itertools import product

import pytest

from fibnim import InvalidInput, LimitExceeded, limits
from fibnim.numerals.numeration import Numeration, read_numeration
from fibnim.numerals.patterns import read_pattern


def test_listing_more_first_values_gives_the_same_numeration():
    for second, third, *recurrence in product((2, 3), (4, 5, 7), (1, 2), (0, 1), (1, 3)):
        short = Numeration((1, second, third), tuple(recurrence))
        assert Numeration(tuple(map(short.place, range(7))), tuple(recurrence)) == short


def test_a_numeration_needs_a_recurrence():
    assert Numeration((1,), (2,)).base == 2
    with pytest.raises(InvalidInput, match="a recurrence of 0 terms"):
        Numeration((1,), ())


def test_a_name_like_no_other_gets_the_list_of_names():
    with pytest.raises(InvalidInput, match=r"name one of .*zeckendorf"):
        read_numeration("qqq")


@pytest.mark.parametrize(
    ("limit", "spec"), [("RULE_DIGITS", "1,11:5,1"), ("DIGIT_BYTES", "1,12:5,1")]
)
def test_either_limit_stops_the_list_of_place_values(monkeypatch, limit, spec):
    monkeypatch.setattr(limits, limit, 300)
    numeration = read_numeration(spec)
    assert numeration.place(2) == 5 * numeration.place(1) + 1
    with pytest.raises(LimitExceeded, match="too many place values"):
        numeration.place(400)


def test_a_shift_moves_each_figure_up_one_place():
    pell = read_numeration("pell")
    for n in range(30):
        assert pell.numerals.shift(n) == pell.value([*pell.figures(n), 0])


def test_a_range_of_figures_may_be_in_letters():
    pattern = read_pattern("[9-b]")
    assert [figure for figure in range(16) if pattern.fits([figure])] == [9, 10, 11]
