from fractions import Fraction

import pytest
from kernels import Custom

import fibnim
from fibnim import limits
from fibnim.api.digits import digits, digits_of
from fibnim.errors import LimitExceeded
from fibnim.games.reference import take_away_solver
from fibnim.games.rules import opening


@pytest.mark.parametrize(
    ("factor", "listed"),
    [
        (1, "1 2 4 8"),
        (2, "1 2 3 5 8"),
        (3, "1 2 3 4 6 8 11 15 21 29 40 55"),
        (4, "1 2 3 4 5 7 9 12 15 19 24 31"),
        (Fraction(7, 2), "1 2 3 4 6 8 11 15 21 27 35 46"),
    ],
)
def test_known_digits(cli, factor, listed):
    terms = listed.split()
    assert cli("digits", "--factor", factor, "--count", len(terms)).out == listed + "\n"
    assert cli("digits", "--factor", factor, "--up-to", terms[-1], "--json").json["digits"] == terms


@pytest.mark.parametrize(
    ("rule", "listed"),
    [("2*t - 1", "1 2 4 8 16"), ("t + 1", "1 2 3 5 10 20 40"), ("t**2", "1 2 4 6 10 14 18 24 30")],
)
def test_known_rules(cli, rule, listed):
    assert cli("digits", "--rule", rule, "--count", len(listed.split())).out == listed + "\n"


def test_a_b_file(cli):
    assert cli("digits", "--count", 4, "--bfile").out == "0 1\n1 2\n2 3\n3 5\n"


def test_digits_longer_than_python_will_print(cli):
    last = cli("digits", "--factor", 1, "--up-to", "2^14400").out.split()[-1]
    assert (len(last), int(last[-9:])) == (4335, pow(2, 14400, 10**9))


@pytest.mark.parametrize("reply", [lambda t: 3, lambda t: 0, lambda t: 7 * t % 11])
def test_an_irregular_rule_is_answered_from_the_rules(reply):
    solver = take_away_solver(Custom(reply))
    lost = [heap for heap in range(1, 61) if not solver.wins(opening(heap))]
    assert digits_of(Custom(reply), None, 60) == digits_of(Custom(reply), len(lost), None) == lost


def test_an_irregular_rule_is_said_to_be_so(cli):
    ran = cli("digits", "--rule", "3", "--up-to", 4)
    assert (ran.code, ran.out) == (0, "1 2 3 4\n")
    assert "do not apply" in ran.err
    assert "do not apply" in cli("digits", "--rule", "3", "--count", 2, "--json").json["note"]


def test_too_few_lost_heaps_are_not_passed_off_as_the_count(monkeypatch):
    monkeypatch.setattr(limits, "IRREGULAR_HEAP", 100)
    with pytest.raises(LimitExceeded, match="loses only 1 of"):
        digits_of(Custom(lambda t: 0), 2, None)
    with pytest.raises(LimitExceeded, match="smaller bound"):
        digits_of(Custom(lambda t: 0), None, 101)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("", "exactly one"),
        ("--count 3 --up-to 9", "exactly one"),
        ("--count 0", "at least 1"),
        ("--count -3", "at least 1"),
        ("--up-to 10.7", "not a whole number"),
        ("--count 1e8", "limit"),
        ("--count 10^999", "limit"),
        ("--count 3 --factor 2,5", "ambiguous"),
        ("--count 3 --bfile --json", "keep one"),
    ],
)
def test_bad_input(cli, arguments, said):
    ran = cli("digits", *arguments.split())
    assert (ran.code, ran.out) == (2, "")
    assert said in ran.err


def test_the_list_is_the_callers_own():
    digits(count=5).clear()
    assert digits(count=5) == [1, 2, 3, 5, 8]


@pytest.mark.parametrize("rule", ["3", "t - 1", "t // 2", "min(3*t, 40)", "3*t - 4", "t*t // 5"])
def test_a_count_under_an_irregular_rule_stops_where_the_rules_do(rule, monkeypatch):
    monkeypatch.setattr("fibnim.limits.FALLING_RULE_HEAP", 2)
    monkeypatch.setattr("fibnim.limits.IRREGULAR_HEAP", 3000)
    lost = fibnim.digits(rule=rule, up_to=3000)
    assert fibnim.digits(rule=rule, count=len(lost)) == lost
    with pytest.raises(LimitExceeded, match=f"only {len(lost)} of"):
        fibnim.digits(rule=rule, count=len(lost) + 1)
