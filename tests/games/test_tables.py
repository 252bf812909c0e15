"""A game's compiled table, against the plain recursion over its moves."""

from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest

from fibnim.api.inputs import read_rule
from fibnim.claims.files import read_theory
from fibnim.claims.named_games import read_named_game
from fibnim.engines.compiler import arrays
from fibnim.engines.compiler.tabulate import Tabulator, tabulate
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Factor
from fibnim.language.games import built_in_game, read_game
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Call, Name

TWO = Factor(Fraction(2))
CORPUS = read_theory(Path(__file__).parent.parent / "corpus" / "games.toml").games
SIDES = {1: 30, 2: 9, 3: 5, 4: 3}


def game(position, *moves, **keys):
    return read_game(
        {"name": "g", "position": position.split(), "moves": list(moves), **keys}, PRELUDE
    )


def require_agreement(function, rule=TWO):
    names = function.parameters
    sizes = [SIDES[len(names)]] * len(names)
    values, known = tabulate(function, rule, sizes)
    plain = evaluator(Call(function, tuple(map(Name, names))), Model(rule))
    for position in product(*map(range, sizes)):
        try:
            expected = int(plain(dict(zip(names, position, strict=True))))
        except Undefined:
            expected = None
        found = values[position] if known[position] else None
        assert found == expected, (function.game.written_moves, position)
    return known


@pytest.mark.parametrize("name", CORPUS)
def test_every_game_of_the_corpus(name):
    for function in CORPUS[name].functions:
        assert require_agreement(function).any()


TAKES = "(a - t, b) for t in range(1, a + 1)"
AWKWARD = {
    "short loops": game("a b", "(a - t, b) for t in range(1, min(a, 3) + 1)", misere=True),
    "leaves the box": game("a b", "(a - t, b + t) for t in range(1, a + 1)", "(a, b - 1) if b > 0"),
    "marks, and leaves the box": game("a b", TAKES, "(a + 2, b - 1) if b > 0"),
    "marks, and has a bad move": game("a b", TAKES, "(a, b - 3) if b > 1 and a == 2"),
    "may stay": game(
        "a b", "(x, y) for x in range(a + 1) for y in range(b + 1) if x < a or b == 4"
    ),
    "leaves what is given": game("a b", TAKES, given="a != 3 or b > 4"),
    "keeps what is given": game("a b", "(a, t) for t in range(a, b)", given="a <= b"),
    "misere and stuck": game("a b", "(a - t, b - t) for t in range(2, min(a, b))", misere=True),
    "misere and splits": read_game({"name": "g", "octal": "0.33", "misere": True}, None),
    "ends at once": game("a b", TAKES, "split() if a == b", misere=True),
    "splits pairs": game("a b", "split((t, b), (a - t - 1, 0)) for t in range(a)"),
    "cap": game("n q", "(n - t, t + 1) for t in range(1, q + 1) if t <= n", "(n - 5, 1) if n == 7"),
    "misere cap": game("n q", "(n - t, 2*t) for t in range(2, min(n, q) + 1)", misere=True),
    "cap, and a bad move": game("n q", "(n - t, 3 - t) for t in range(1, min(n, q) + 1)"),
    "least take": game("n q", "(n - t, t) for t in range(q + 1, n + 1)"),
    "undefined test": game("n", "n - t for t in range(1, n + 1) if 9 // (t - 9) != 1"),
    "reads numerals": game("n", "n - t for t in range(1, n + 1) if is_digit(t * 70001)"),
    "falls, then rises": game("n", "n - 1 - k*k for k in range(-4, 3) if k*k < n"),
    "rises, then falls": game("n", "n - k for k in range(1, n + 1) if k * (9 - k) < 12"),
    "past 64 bits": game("n", "n - t for t in range(1, n + 1) if fib(t) <= n"),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_games(name):
    for function in AWKWARD[name].functions:
        assert require_agreement(function).any()


def test_random_linear_games():
    random, valueless = Random(1), 0
    ends = ["a", "b", "a + 1", "min(a, b) + 1", "a // 2 + 1", "3", "abs(a - b)"]
    tests = ["True", "True", "t <= a", "t <= b", "t % 3 != 0", "2*t <= a + b", "abs(t - b) < 2"]
    for _ in range(25):
        moves = [
            f"({random.choice(['a - t', 'a - t', 'a', 't'])}, {random.choice(['b', 'b - t', 't'])})"
            f" for t in range({random.choice('0111')}, {random.choice(ends)})"
            f" if {random.choice(tests)}"
            for _ in range(random.randint(1, 2))
        ]
        valueless += not require_agreement(
            game("a b", *moves, misere=random.random() < 0.3).wins
        ).all()
    assert 3 < valueless < 24


@pytest.mark.parametrize("rule", ["3 * t", "t - 1", "2**t", "3"])
def test_a_shared_cap_under_any_rule(rule):
    assert require_agreement(
        built_in_game("shared").with_heaps(2).wins, read_rule(None, rule)
    ).any()


def test_a_take_with_no_reply_leaves_no_value():
    shared, rule = built_in_game("shared").with_heaps(1), read_rule(None, "t + 6 // (t - 4)")
    assert tabulate(shared.wins, rule, [5, 6])[1][4].tolist() == [True] * 4 + [False] * 2


def test_a_position_may_outlast_a_call(monkeypatch):
    monkeypatch.setattr(arrays, "CALL_STEPS", 5)
    for function in CORPUS["wythoff_2"].functions:
        assert require_agreement(function).all()


@pytest.mark.parametrize("take", ["fib(2*k + 1) - 1", "2**k - 1", "3 * 2**k", "(1 << k) + k*k"])
@pytest.mark.parametrize("test", ["{} <= n", "n - ({}) >= 0"])
def test_a_loop_ends_at_the_first_take_that_is_too_large(take, test):
    fast = game("n", f"n - ({take}) for k in range(1, n + 1) if {test.format(take)}")
    assert require_agreement(fast.grundy).all()
    assert tabulate(fast.grundy, TWO, [50_000], 5_000_000)[1].all()


def test_a_filtered_box_reaches_far():
    values, _ = tabulate(CORPUS["tribonacci"].wins, TWO, [150] * 3, 300_000_000)
    lost = sorted({tuple(sorted(map(int, each))) for each in np.argwhere(values == 0)})
    assert lost[:4] == [(0, 0, 0), (1, 2, 4), (3, 6, 11), (5, 9, 17)]
    assert len(lost) == 25


def test_a_game_with_a_cap_needs_no_side_for_it():
    double = CORPUS["double"].wins
    winners = Tabulator(Call(double, (Name("n"), Name("q"))), ["n", "q"], TWO)
    assert [winners.at((2_178_309, cap)) for cap in (2_178_308, 2_178_309)] == [0, 1]


def test_grundys_game_reaches_far():
    grundys = game("n", "split(a, n - a) for a in range(1, n) if a != n - a")
    values, _ = tabulate(grundys.grundy, TWO, [92_680])
    assert np.flatnonzero(values == 0)[-1] == 1222
    assert values[:5_000].tolist() == tabulate(grundys.grundy, TWO, [5_000])[0].tolist()


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (game("n", "n - 2 if n > 0"), r"position \(1\) .* move to \(-1\), which has a negative"),
        (
            game("n", "split(a, n - a) for a in range(n) if n > 4"),
            r"\(5\) .* \(5\), which does not",
        ),
        (AWKWARD["leaves what is given"], r"position \(4, 0\) .* move to \(3, 0\), which fails"),
        (game("a b", "(a - 1, b + 20) if a > 0", "(a, b) if b > 15"), r"\(0, 20\) .* \(0, 20\)"),
    ],
)
def test_a_bad_move_is_named(bad, message):
    with pytest.raises(Undefined, match=message):
        tabulate(bad.wins, TWO, [9] * len(bad.position), strict=True)


def test_positions_that_are_not_meant_are_no_fault():
    _, known = tabulate(CORPUS["between"].wins, TWO, [4, 4, 4], strict=True)
    assert known.sum() == 4 * 6


def test_limits():
    with pytest.raises(LimitExceeded, match="budget"):
        tabulate(read_named_game("octal:0.6")[0].grundy, TWO, [10_000], 1_000_000)
    with pytest.raises(LimitExceeded, match="positions"):
        tabulate(CORPUS["moore"].wins, TWO, [100] * 4)
