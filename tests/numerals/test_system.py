import pickle
from fractions import Fraction
from itertools import pairwise

import pytest
from kernels import Custom

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Factor
from fibnim.numerals.system import Numerals, numerals_of

SQUARE = Custom(lambda t: t * t, True)


def system(factor):
    return Numerals(Factor(Fraction(factor)))


@pytest.mark.parametrize(
    ("rule", "digits"),
    [
        (Factor(Fraction(1)), [1, 2, 4, 8]),
        (Factor(Fraction(2)), [1, 2, 3, 5, 8]),
        (Factor(Fraction(3)), [1, 2, 3, 4, 6, 8, 11, 15, 21, 29, 40, 55]),
        (Factor(Fraction(7, 2)), [1, 2, 3, 4, 6, 8, 11, 15, 21, 27, 35, 46]),
        (Custom(lambda t: t + 1, True), [1, 2, 3, 5, 10, 20, 40]),
        (SQUARE, [1, 2, 4, 6, 10, 14, 18, 24, 30]),
    ],
    ids=str,
)
def test_known_digits_however_they_are_asked_for(rule, digits):
    assert Numerals(rule).first(len(digits)) == Numerals(rule).up_to(digits[-1]) == digits
    assert Numerals(rule).up_to(digits[-1] - 1) == digits[:-1]
    assert list(map(Numerals(rule).digit, range(len(digits)))) == digits
    fresh = Numerals(rule)
    assert [heap for heap in range(-2, digits[-1] + 1) if fresh.is_digit(heap)] == digits


@pytest.mark.parametrize(("factor", "count"), [(1, 12), (2, 17), (3, 25), (8, 55), ("7/2", 27)])
def test_known_counts_of_digits_to_4000(factor, count):
    assert len(system(factor).up_to(4000)) == count


def test_digits_are_listed_only_as_far_as_asked():
    two = system(2)
    assert (two.first(0), two.up_to(0), two.top(0), two.last_listed) == ([], [], -1, 1)
    assert (two.first(4), two.last_listed) == ([1, 2, 3, 5], 5)
    assert (two.top(13), two.last_listed) == (5, 13)


def test_a_numeral_and_its_parts():
    two = system(2)
    assert (two.numeral(0), two.numeral(1), two.numeral(0)) == ([], [1], [])
    assert (two.numeral(100), two.indices(100), two.gaps(100)) == ([89, 8, 3], [9, 4, 2], [5, 2])
    assert (two.largest(100), two.smallest(100), two.gaps(89)) == (89, 3, [])
    assert system(2).numeral(1) == [1]
    two.indices(100).clear()
    assert two.indices(100) == [9, 4, 2]


def test_sources():
    assert list(map(system(3).source, range(8))) == [0, 0, 0, 1, 1, 2, 3, 4]


def test_the_move_rule():
    positions = [(0, 5), (1, 1), (100, 2), (100, 3), (1000, 999), (13, 12)]
    assert [system(2).move(*p) for p in positions] == [None, 1, None, 3, 13, None]


@pytest.mark.parametrize("factor", [1, 2, "7/2"])
def test_a_huge_heap_is_a_separated_sum_of_digits(factor):
    numerals, heap = system(factor), 10**300 + 7
    terms = numerals.numeral(heap)
    assert sum(terms) == heap
    assert set(terms) <= set(numerals.up_to(heap))
    assert all(numerals.rule.reply(lower) < upper for upper, lower in pairwise(terms))


def test_a_huge_factor_starts_by_counting():
    assert system(10**90).numeral(500) == [500]
    assert system(10**90).digit(500) == 501


def test_a_rule_whose_digits_end_says_so():
    constant = Numerals(Custom(lambda t: 3))
    assert constant.first(4) == [1, 2, 3, 4]
    with pytest.raises(Undefined, match="no digit after 4"):
        constant.digit(4)


def test_digits_past_the_memory_limit_are_refused_before_any_is_listed(monkeypatch):
    monkeypatch.setattr(limits, "DIGIT_BYTES", 100_000)
    for factor, heap in [(2, 10**400), (100, 10**20), (10**9, 5000), (2000, 10**4)]:
        numerals = system(factor)
        for too_far in (lambda n=numerals, h=heap: n.top(h), lambda n=numerals: n.digit(3000)):
            with pytest.raises(LimitExceeded, match="MB"):
                too_far()
        assert numerals.last_listed == 1
    with pytest.raises(LimitExceeded, match="MB"):
        system(1).digit(1500)
    assert system(1).top(2**500) == system(1).digit(500).bit_length() - 1 == 500
    assert system(1000).top(2000) == 1499


def test_a_rules_digits_stop_exactly_at_their_limit(monkeypatch):
    monkeypatch.setattr(limits, "RULE_DIGITS", 8)
    assert Numerals(SQUARE).digit(7) == Numerals(SQUARE).largest(24) == 24
    with pytest.raises(LimitExceeded, match="up to 8 of them"):
        Numerals(SQUARE).digit(8)
    dense = Numerals(SQUARE)
    with pytest.raises(LimitExceeded, match="past 24"):
        dense.top(25)
    assert (dense.last_listed, dense.numeral(23)) == (24, [18, 4, 1])
    assert system(1).digit(20) == 2**20


def test_a_rules_digits_stop_when_they_fill_the_memory_allowed(monkeypatch):
    monkeypatch.setattr(limits, "DIGIT_BYTES", 50)
    doubling = Numerals(Custom(lambda t: t, True))
    assert doubling.digit(19) == 2**19
    with pytest.raises(LimitExceeded, match="too many digits"):
        doubling.digit(20)


def test_equal_rules_share_a_system():
    shared = numerals_of(Factor(Fraction(2)))
    assert shared is numerals_of(Factor(Fraction(4, 2)))
    assert shared.first(4) == [1, 2, 3, 5]


def test_a_system_can_be_sent_to_a_worker():
    sent = pickle.loads(pickle.dumps(Numerals(Factor(Fraction(3)))))
    assert sent.first(6) == [1, 2, 3, 4, 6, 8]
