from fractions import Fraction

import pytest
from kernels import Custom

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Factor
from fibnim.games.reference import take_away_solver
from fibnim.numerals import moves
from fibnim.numerals.moves import deciding_numeral, winning_takes

TWO = Factor(Fraction(2))
RULES = {
    "2": TWO,
    "5/2": Factor(Fraction(5, 2)),
    "t - 1": Custom(lambda t: t - 1),
    "t % 4": Custom(lambda t: t % 4),
    "vast": Custom(lambda t: 10 ** (9 * t - 9)),
}


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("name", RULES)
def test_every_winning_take_and_no_other(name, misere):
    solver = take_away_solver(RULES[name], misere=misere)
    for heap in range(26):
        for cap in range(heap + 2):
            takes = [heap - left for left, _ in solver.winning_moves((heap, cap))]
            assert winning_takes(RULES[name], heap, cap, misere=misere) == takes


def test_play_is_normal_by_default_and_a_regular_rule_has_no_limit():
    assert (winning_takes(TWO, 100, 99), deciding_numeral(TWO, 100)) == ([3, 11], [89, 8, 3])
    assert winning_takes(Factor(Fraction(1)), 2**200 + 4, 5) == [4]


def test_other_rules_stop_exactly_at_their_limits(monkeypatch):
    monkeypatch.setattr(limits, "IRREGULAR_HEAP", 20)
    monkeypatch.setattr(limits, "FALLING_RULE_HEAP", 10)
    assert winning_takes(Custom(lambda t: 0), 20, 2) == [1, 2]
    with pytest.raises(LimitExceeded, match="up to heap 20, not 21"):
        winning_takes(Custom(lambda t: 0), 21, 1)
    with pytest.raises(LimitExceeded, match="rule custom falls at t = 4"):
        winning_takes(Custom(lambda t: t % 4), 11, 1)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("reply", [lambda t: 3, lambda t: t // 2, lambda t: t + t // 3 - 1])
def test_a_large_heap_gets_the_same_takes_from_the_compiled_table(monkeypatch, reply, misere):
    rule = Custom(reply)
    positions = [(heap, cap) for heap in range(1, 26) for cap in range(heap + 2)]
    plain = [winning_takes(rule, *position, misere=misere) for position in positions]
    monkeypatch.setattr(moves, "_PLAIN_HEAP", 0)
    monkeypatch.delattr(moves, "_tables")
    assert [winning_takes(rule, *position, misere=misere) for position in positions] == plain
