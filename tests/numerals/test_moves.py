"""Every winning take of a take-away position, against the plain recursion."""

from fractions import Fraction

import pytest
from kernels import Custom

from fibnim import limits, solve
from fibnim.api.inputs import read_rule
from fibnim.engines.games import replies
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Factor
from fibnim.games.reference import take_away_solver
from fibnim.integers import decimal
from fibnim.numerals.decimals import DecimalNumeral
from fibnim.numerals.moves import deciding_numeral, takes_in_numeral

REGULAR = ["2*t", "5*t // 2", "2*t + 1", "t + 1", "t**2"]
OTHERS = ["t - 1", "0", "3", "t % 4", "10**t - 20", "10 - t"]


def first_disagreement(rule, misere, takes):
    solver = take_away_solver(rule, misere=misere)
    for heap in range(41):
        for cap in range(heap + 2):
            if [*takes(heap, cap)] != [
                heap - left for left, _ in solver.winning_moves((heap, cap))
            ]:
                return heap, cap
    return None


def by_numeral(rule, misere):
    return lambda heap, cap: takes_in_numeral(
        rule, deciding_numeral(rule, heap, misere=misere), cap
    )


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("text", REGULAR)
def test_takes_are_read_from_the_numeral(text, misere):
    rule = read_rule(None, text)
    assert first_disagreement(rule, misere, by_numeral(rule, misere)) is None


def test_the_numeral_is_wrong_for_a_rule_that_only_claims_to_be_regular():
    impostor = Custom(lambda t: 1 if t == 4 else 2 * t, proved=True)
    assert first_disagreement(impostor, False, by_numeral(impostor, False)) == (6, 4)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("text", OTHERS)
def test_other_rules_are_solved_from_the_rules(text, misere):
    rule = read_rule(None, text)

    def takes(heap, cap):
        return replies.takes_by_the_rules(rule, heap, cap, misere)

    assert first_disagreement(rule, misere, takes) is None


def test_play_is_normal_by_default_and_a_regular_rule_has_no_limit():
    assert deciding_numeral(Factor(Fraction(2)), 100) == [89, 8, 3]
    assert solve(2**200 + 4, factor=1, cap=5).winning_takes == (4,)


def test_other_rules_stop_exactly_at_their_limits(monkeypatch):
    monkeypatch.setattr(limits, "IRREGULAR_HEAP", 20)
    monkeypatch.setattr(limits, "FALLING_RULE_HEAP", 10)
    assert solve(20, rule="0", cap=2).winning_takes == (1, 2)
    with pytest.raises(LimitExceeded, match=r"not proved regular.*up to heap 20, not 21"):
        solve(21, rule="0", cap=1)
    with pytest.raises(LimitExceeded, match="rule t % 5 falls at t = 5"):
        solve(11, rule="t % 5", cap=1)


def test_a_rule_with_a_loop_is_compiled_for_a_large_heap():
    looped, plain = "sum(1 for i in range(300)) + t // 2", "300 + t // 2"
    expected = solve(50_000, rule=plain).winning_takes
    assert solve(50_000, rule=looped).winning_takes == expected != ()
    with pytest.raises(InvalidInput, match="no value at t = 2,500"):
        solve(3_000, rule="sum(1 for i in range(3)) + t // 2 + 0 // (t - 2500)")


@pytest.mark.parametrize("factor", ["1", "2", "7/2"])
@pytest.mark.parametrize("heap", [0, 1, 100, 3**5000], ids=["0", "1", "100", "3^5000"])
def test_decimal_numerals_spell_the_same_integers(factor, heap):
    solution = solve(heap, factor=factor, cap=heap)
    spelt = DecimalNumeral(Factor(Fraction(factor)), solution.numeral)
    assert list(spelt.terms()) == list(map(decimal, solution.numeral))
    assert list(spelt.tails(solution.winning_takes)) == list(map(decimal, solution.winning_takes))
