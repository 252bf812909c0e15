from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from kernels import check_bounds

from fibnim.api import cutoffs as api
from fibnim.engines import cutoffs as checking
from fibnim.engines.cutoffs import check_chain, check_windows, passes_compiled
from fibnim.errors import Undecided
from fibnim.kernel.window import WindowRejected, check_window
from fibnim.numerals import cutoffs as search
from fibnim.numerals.cutoffs import cutoff_factors, find_intervals
from fibnim.numerals.recurrence import find_recurrence

TO_FIVE = "1 2 5/2 3 7/2 11/3 43/11 4 13/3 31/7 9/2 14/3 33/7 5"
ONE, TINY = Fraction(1), Fraction(1, 10**6)
ROOM = np.empty(10_000, np.int64)


@pytest.fixture(autouse=True)
def _checked(monkeypatch):
    check_bounds(monkeypatch, search)
    check_bounds(monkeypatch, checking)


def test_known_cutoffs(cli):
    assert cli("cutoffs", "--up-to", 5, "--json").json["cutoffs"] == TO_FIVE.split()
    assert cli("cutoffs", "--up-to", 4.99, "--json").json["cutoffs"] == TO_FIVE.split()[:-1]
    assert cli("cutoffs", "--up-to", 1, "--csv").out == "low,high,lag,start\n1,2,1,1\n"
    text = " ".join(cli("cutoffs", "--up-to", 10).out.split())
    assert " 8 161/20 17 31 " in text
    assert "74 cutoffs up to 10, certified" in text


def test_known_counts():
    found = api.cutoffs(100)
    assert (len(found.cutoffs), len(cutoff_factors(Fraction(20)))) == (19_063, 428)
    assert found.intervals[-1] == find_recurrence(Fraction(100))
    assert found.intervals[-1].high == Fraction(68901, 689)


def test_the_list_is_the_same_however_it_is_split(monkeypatch):
    whole = tuple(find_intervals(ONE, Fraction(21)))
    assert api.cutoffs(21, jobs=2).intervals == whole
    monkeypatch.setattr(api, "_FACTORS_A_UNIT", 1)
    assert api.cutoffs(21).intervals == whole


@pytest.mark.parametrize(
    "narrower", [{}, {"_LARGE": 3000}, {"_SMALL": 200}, {"_WINDOW": 80}], ids=str
)
def test_the_compiled_search_agrees_with_the_plain_one_and_falls_back(monkeypatch, narrower):
    plain = list(find_intervals(ONE, Fraction(15)))
    for name, value in {"_PLAIN_FACTOR": 0, "_INTERVALS_AT_A_TIME": 20, **narrower}.items():
        monkeypatch.setattr(search, name, value)
    assert list(find_intervals(ONE, Fraction(15))) == plain


def forgeries(true, following):
    inside = (true.low + true.high) / 2
    for change in (-1, 1):
        yield replace(true, lag=true.lag + change)
        yield replace(true, start=true.start + change)
        yield replace(true, high=true.high + change * TINY)
        yield replace(true, low=true.low + change * TINY)
        yield replace(true, low=true.low + change * TINY, factor=true.low + change * TINY)
    yield replace(true, low=inside, factor=inside)
    yield replace(true, high=following.high)
    yield replace(true, high=true.low)
    yield replace(true, start=10**30)
    yield replace(true, high=true.high + Fraction(1, 2**70))


def test_the_two_checkers_agree_on_true_and_false_certificates(monkeypatch):
    monkeypatch.setattr(checking, "_PLAIN_STEPS", 0)
    for true in find_intervals(ONE, Fraction(12)):
        check_window(true)
        assert passes_compiled(true, ROOM)
        for false in forgeries(true, find_recurrence(true.high)):
            assert not passes_compiled(false, ROOM)
            with pytest.raises(WindowRejected):
                check_windows([true, false])


def test_a_window_past_64_bits_goes_to_the_plain_checker(monkeypatch):
    monkeypatch.setattr(checking, "_PLAIN_STEPS", 0)
    true = find_recurrence(find_recurrence(Fraction(3000)).high)
    assert not passes_compiled(true, np.empty(10**6, np.int64))
    check_windows([true])


@pytest.mark.parametrize("kept", [[], [1, 2, 3], [0, 1, 3], [0, 1, 2], [0, 1, 1, 2, 3], range(5)])
def test_a_broken_chain_is_refused(kept):
    intervals = list(find_intervals(ONE, Fraction(4)))
    check_chain(intervals[:4], Fraction(3))
    with pytest.raises(WindowRejected):
        check_chain([intervals[place] for place in kept], Fraction(3))


@pytest.mark.parametrize("fault", ["a missed interval", "a wrong lag"])
def test_a_faulty_search_exits_1_with_no_list(cli, monkeypatch, fault):
    def faulty(first, last):
        for found in find_intervals(first, last):
            if found.low != Fraction(7, 2):
                yield found
            elif fault == "a wrong lag":
                yield replace(found, lag=4)

    monkeypatch.setattr(api, "find_intervals", faulty)
    ran = cli("cutoffs", "--up-to", 5)
    assert (ran.code, ran.out) == (1, "")


def test_nothing_is_certified_without_the_lemma(cli, monkeypatch):
    def stuck():
        raise Undecided("the solvers gave up")

    monkeypatch.setattr("fibnim.engines.induction.library.require_window_lemma", stuck)
    ran = cli("cutoffs", "--up-to", 5)
    assert (ran.code, ran.out) == (3, "")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("", "--up-to"),
        ("--up-to -2", "below 1"),
        ("--up-to 501", "up to factor 500"),
        ("--up-to 3 --jobs 0", "at least 1"),
        ("--up-to 3 --csv --json", "keep one"),
    ],
)
def test_bad_input(cli, arguments, said):
    ran = cli("cutoffs", *arguments.split())
    assert (ran.code, said in ran.err) == (2, True)
