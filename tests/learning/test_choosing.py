"""The numeration comes from the data, and the corpus's games are proved with no flag."""

from pathlib import Path

import numpy as np
import pytest

import fibnim
from fibnim.api.inputs import read_rule, read_theory
from fibnim.engines.automata.predicates import game_automaton
from fibnim.engines.learning import tables
from fibnim.engines.learning.screen import ranked
from fibnim.errors import Undecided
from fibnim.kernel.automata.numerals import numeral_system

CORPUS = Path(__file__).parents[1] / "corpus" / "games.toml"
H = {"H(n)": "0 if n == 0 else n - H(H(H(n - 1)))"}
Q = {"Q(n)": "1 if n < 3 else Q(n - Q(n - 1)) + Q(n - Q(n - 2))"}


def wythoff_pairs(gap, side):
    pairs, used = [], set()
    for small in range(side):
        if small not in used and (large := small + gap * len(pairs)) < side:
            pairs.append((small, large))
            used.add(large)
    return list(np.array(pairs).T)


@pytest.fixture
def sides(monkeypatch):
    """Of the tables that are filled."""
    asked, below = [], tables.Values.below
    monkeypatch.setattr(tables.Values, "below", lambda own, n: asked.append(n) or below(own, n))
    return asked


@pytest.mark.parametrize(("gap", "spec"), [(1, "zeckendorf"), (2, "1,3:2,1"), (5, "1,6:5,1")])
def test_the_screen_finds_the_numeration_of_a_wythoff_game(gap, spec):
    """The last is in no list: it is read off the slope."""
    best = ranked(wythoff_pairs(gap, 8192), 8192)[0]
    assert (best.numeration.spec, best.level) == (spec, True)


def test_no_width_is_level_without_a_pattern():
    chosen = np.flatnonzero(np.random.default_rng(1).random(4096) < 0.2)
    assert not any(each.level for each in ranked([chosen], 4096)[:5])


@pytest.mark.parametrize(
    ("predicate", "spec", "states"),
    [
        ("not sub_257_wins(n)", "binary", 17),
        ("not mark_3_wins(n)", "base:3", 3),
        ("not wythoff_2_wins(x, y)", "1,3:2,1", 9),
        ("not double_wins(n, q)", "zeckendorf", 4),
        ("not triple_wins(n, q)", "1,2,3,4,6:1,0,0,1", 9),
        ("not moore_wins(a, b, c, d)", "binary", 1),
        ("all_but_grundy(n) == v", "binary", 5),
        pytest.param("not tribonacci_wins(a, b, c)", "tribonacci", 40, marks=pytest.mark.slow),
    ],
)
def test_the_smallest_automaton_is_kept(predicate, spec, states):
    diagram = fibnim.automaton(predicate, from_file=CORPUS)
    assert (diagram.numeration, diagram.states) == (spec, states)


def test_a_numeration_that_is_given_is_kept():
    diagram = fibnim.automaton("not sub_134_wins(n)", from_file=CORPUS, numeration="base:3")
    assert (diagram.numeration, diagram.states) == ("base:3", 7)


@pytest.mark.parametrize(
    "name",
    [
        *("sub_134", "sub_257", "powers", "coprime", "lasker", "mock_turtles", "wythoff_1"),
        *("wythoff_2", "moore", "empty_and_divide", "mark_2", "mark_3", "misere_3", "half"),
        "two_games",
    ],
)
def test_automata_prove_the_corpus(name):
    (result,) = fibnim.check_file(CORPUS, claims=[name], engines=["automata"], jobs=1).results
    assert result.verdict.value == "proved"


@pytest.mark.parametrize(("bound", "verdict"), [(2, "proved"), (1, "refuted")])
def test_hofstadters_h_needs_no_flag(bound, verdict):
    holds = f"abs(H(a + b) - H(a) - H(b)) <= {bound}"
    (result,) = fibnim.check(holds, define=H, engines=["automata"], jobs=1).results
    assert result.verdict.value == verdict


def test_eval_chooses_alike():
    """H drops the last figure of a numeral, so it takes a place value to the one before."""
    places = [1, 2, 3]
    while places[-1] < 10**30:
        places.append(places[-1] + places[-3])
    assert fibnim.evaluate(f"H({places[-1]})", define=H) == places[-2]


def test_two_recursions_share_the_numeration_that_one_of_them_needs():
    define = {**H, "r(n)": "0 if n == 0 else (r(n - 1) + 1) % 3"}
    diagram = fibnim.automaton("r(n) == 0 and H(n) == m", define=define, max_states=50_000)
    assert diagram.numeration == "1,2,3:1,0,1"


def test_a_games_grundy_values_come_with_their_numeration():
    game = read_theory(None, CORPUS).functions["lasker_wins"].game
    found = game_automaton(game, read_rule(2, None), grundy=True)
    word = numeral_system(found.numeration).word
    assert [found.automaton.accepts(word([10**30, 10**30 - d])) for d in (0, 1)] == [False, True]


def test_a_small_automaton_needs_only_small_tables(sides):
    fibnim.automaton("not mark_3_wins(n)", from_file=CORPUS)
    assert 0 < max(sides) <= 2_500


def test_moves_that_are_not_linear_are_turned_down_before_any_table(sides):
    with pytest.raises(Undecided, match="not linear"):
        fibnim.automaton("squares_wins(n)", from_file=CORPUS)
    assert not sides


def test_a_recursion_with_no_pattern_is_given_up():
    with pytest.raises(Undecided, match=r"for Q in any of \d+ numerations.*did not settle"):
        fibnim.automaton("Q(n) == v", define=Q, max_states=20_000)


@pytest.mark.parametrize("states", [1, 3, 9, 40])
@pytest.mark.parametrize("predicate", ["H(n) == v", "wins(n, q)", "nim_wins(a, b, c)"])
def test_a_budget_that_holds_no_table_is_a_plain_refusal(predicate, states):
    with pytest.raises(Undecided):
        fibnim.automaton(predicate, define=H, max_states=states)


def test_a_higher_grundy_value_may_call_for_other_numerals():
    """The value is 0 at the even heaps, and 1 at the odd ones that are no powers of three."""
    tests = "(n % 2 == 0 or f(n - 1) != v) and (n == 1 or n % 2 == 0 or not power(n) or 1 != v)"
    define = {
        "power(n)": "n == 1 or n > 0 and n % 3 == 0 and power(n // 3)",
        "f(n)": f"min(v for v in count() if {tests})",
    }
    assert fibnim.automaton("f(n) == 2", define=define, max_states=20_000).numeration == "base:3"
