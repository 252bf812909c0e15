"""The rules, and the solvers that use nothing else, against known values and each other."""

from array import array
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from kernels import Custom

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games import rules
from fibnim.games.caps import Factor
from fibnim.games.grundy import reference_grundy
from fibnim.games.least_win import NO_TAKE, LeastWins
from fibnim.games.reference import ReferenceSolver, take_away_solver
from fibnim.language.games import played_function
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.tree import Call, Name

TWO = Factor(Fraction(2))
CAPS = {
    "2": TWO,
    "7/2": Factor(Fraction(7, 2)),
    "t - 1": Custom(lambda t: t - 1),
    "0": Custom(lambda t: 0),
    "t % 4": Custom(lambda t: t % 4),
    "10 - t": Custom(lambda t: max(10 - t, 0)),
    "dips": Custom(lambda t: 1 if t == 4 else 2 * t),
    **{
        f"random {seed}": Custom(Random(seed).choices(range(9), k=40).__getitem__)
        for seed in range(6)
    },
}


def test_the_opener_may_take_all_but_one():
    assert [rules.opening(heap) for heap in (0, 1, 2, 9)] == [(0, 0), (1, 0), (2, 1), (9, 8)]


@pytest.mark.parametrize(
    ("position", "options"),
    [
        ((0, 5), []),
        ((5, 0), []),
        ((10, 4), [(9, 2), (8, 4), (7, 6), (6, 6)]),
        ((3, 99), [(2, 2), (1, 1), (0, 0)]),
        ((10**30, 1), [(10**30 - 1, 2)]),
    ],
)
def test_options(position, options):
    assert list(rules.options(position, TWO.reply)) == options


def test_only_an_empty_heap_is_cleared():
    assert [rules.is_cleared(p) for p in [(0, 0), (0, 3), (1, 0)]] == [True, True, False]


def test_a_factor_rounds_down_exactly():
    rule = Factor(Fraction(5, 2))
    assert [rule.reply(take) for take in (1, 2, 3, 10**30 + 1)] == [2, 5, 7, 25 * 10**29 + 2]
    assert (rule.regular, rule.factor, rule.title) == (True, Fraction(5, 2), "factor 5/2")
    assert (CAPS["0"].factor, CAPS["0"].title) == (None, "rule custom")


@pytest.mark.parametrize(
    ("factor", "lost"),
    [
        ("1", [0, 1, 2, 4, 8, 16, 32]),
        ("2", [0, 1, 2, 3, 5, 8, 13, 21, 34]),
        ("3", [0, 1, 2, 3, 4, 6, 8, 11, 15, 21, 29]),
        ("7/2", [0, 1, 2, 3, 4, 6, 8, 11, 15, 21, 27, 35]),
    ],
)
def test_the_heaps_that_the_opener_loses(factor, lost):
    solver = take_away_solver(Factor(Fraction(factor)))
    assert [heap for heap in range(36) if not solver.wins(rules.opening(heap))] == lost


@pytest.mark.parametrize(("heap", "takes"), [(12, [1]), (13, []), (17, [1, 4]), (100, [3, 11])])
def test_known_winning_openings(heap, takes):
    moves = take_away_solver(TWO).winning_moves(rules.opening(heap))
    assert [heap - left for left, _ in moves] == takes


def test_misere_play_is_normal_play_on_a_heap_one_smaller():
    normal, misere = take_away_solver(TWO), take_away_solver(TWO, misere=True)
    assert misere.wins((0, 0)) is True
    for heap in range(1, 20):
        for cap in range(heap + 1):
            assert misere.wins((heap, cap)) is normal.wins((heap - 1, cap))


def test_a_game_may_outlast_pythons_stack():
    solver = take_away_solver(Factor(Fraction(1)))
    assert (solver.wins((5001, 1)), solver.wins((5000, 1))) == (True, False)


def test_each_position_is_opened_once_and_left_at_its_first_winning_move():
    moves = {"a": "bcz", "b": "d", "c": "b", "d": "", "e": "dz"}
    opened = []
    solver = ReferenceSolver(lambda position: opened.append(position) or moves[position])
    assert [solver.wins(position) for position in "aace"] == [True, True, False, True]
    assert opened == list("abdce")


@pytest.mark.parametrize("name", CAPS)
def test_the_faster_forms_are_the_plain_recursion_over_their_entries(name):
    rule = CAPS[name]
    forms = {
        "wins": lambda *position: take_away_solver(rule).wins(position),
        "misere_wins": lambda *position: take_away_solver(rule, misere=True).wins(position),
        "grundy": reference_grundy(rule),
    }
    for op, form in forms.items():
        plain = evaluator(Call(played_function(op), (Name("heap"), Name("cap"))), Model(rule))
        for heap, cap in product(range(14), repeat=2):
            assert form(heap, cap) == plain({"heap": heap, "cap": cap}), (op, heap, cap)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("name", CAPS)
def test_least_wins_are_the_reference_solvers_however_the_table_grows(name, misere):
    solver = take_away_solver(CAPS[name], misere=misere)
    by_steps, at_once = (LeastWins(CAPS[name], misere=misere) for _ in range(2))
    at_once.least(30)
    for heap in range(31):
        won = [solver.wins((heap, cap)) for cap in range(heap + 2)]
        assert [by_steps.wins(heap, cap) for cap in range(heap + 2)] == won
        assert at_once.least(heap) == (won.index(True) if heap and any(won) else NO_TAKE)
    assert len(by_steps.table) == len(at_once.table) == 31


def test_least_wins_are_of_normal_play_by_default():
    assert list(map(LeastWins(TWO).least, range(9))) == [0, 1, 2, 3, 1, 5, 1, 2, 8]


def test_least_wins_stop_exactly_at_their_limits(monkeypatch):
    monkeypatch.setattr(limits, "RULES_HEAP", 34)
    monkeypatch.setattr(limits, "FALLING_RULE_HEAP", 10)
    assert LeastWins(TWO).least(34) == 34
    assert LeastWins(CAPS["0"]).least(34) == 1
    with pytest.raises(LimitExceeded, match="up to 34, not 35"):
        LeastWins(TWO).least(35)
    assert LeastWins(CAPS["dips"]).wins(10, 10)
    with pytest.raises(LimitExceeded, match="falls at t = 4"):
        LeastWins(CAPS["dips"]).least(11)


def test_least_wins_stay_right_after_an_interruption():
    interruptions = [KeyboardInterrupt]

    class Interrupted(array):
        def append(self, take):
            if len(self) == 6 and interruptions:
                raise interruptions.pop()
            super().append(take)

    wins = LeastWins(TWO)
    wins.table = Interrupted("i", wins.table)
    with pytest.raises(KeyboardInterrupt):
        wins.least(8)
    assert list(map(wins.least, range(9))) == [0, 1, 2, 3, 1, 5, 1, 2, 8]
