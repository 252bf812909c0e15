"""Guess, then prove: what is learnt from the rules, and that a wrong guess is never used."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

import fibnim
from fibnim.api.inputs import read_rule, read_theory
from fibnim.engines.automata.predicates import checked_predicate
from fibnim.engines.learning import least_takes
from fibnim.engines.learning.folding import Sample
from fibnim.engines.learning.merging import merged
from fibnim.errors import Undecided, Undefined
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.tree import free_names
from fibnim.numerals.numeration import read_numeration


def verdict(holds, **options):
    return fibnim.check(holds, engines=["automata"], jobs=1, **options).results[0].verdict.value


@pytest.fixture
def game(tmp_path):
    def written(position, *moves, more=""):
        path = tmp_path / "game.toml"
        entry = f'name = "g"\nposition = {position.split()}\nmoves = {list(moves)}\n{more}'
        path.write_text(f"format = 1\n[[game]]\n{entry}\n")
        return path

    return written


def assert_is_the_recursion(text, side, factor=2, define=None, from_file=None):
    """The proved automaton accepts just where the interpreter gives True."""
    rule, tree = read_rule(factor, None), parse(text, theory=read_theory(define, from_file))
    names, model = free_names(tree), Model(rule)
    found, seen = checked_predicate(tree, names, rule), set()
    for case in product(range(side), repeat=len(names)):
        try:
            expected = evaluate(tree, model, dict(zip(names, case, strict=True)))
        except Undefined:
            expected = False
        seen.add(expected)
        assert found.automaton.accepts(numeral_system(found.numeration).word(case)) == expected
    assert seen == {False, True}


@pytest.mark.parametrize("spec", ["zeckendorf", "base:3", "1,2,3,8:0,4,0,-1"])
def test_a_sample_gives_the_automaton_of_its_relation(spec):
    numeration = read_numeration(spec)
    heaps, word = np.arange(numeration.place(10) - 1), numeral_system(numeration).word
    guess = merged(Sample([heaps, heaps + 1], len(heaps) + 1), numeration, 100)
    for heap, step in product(range(10**20, 10**20 + 30), range(3)):
        assert guess.accepts(word([heap, heap + step])) == (step == 1)


def test_squares_and_nothing_at_all():
    binary = read_numeration("binary")
    assert merged(Sample([np.arange(64) ** 2], 4096), binary, 20) is None
    assert merged(Sample([np.arange(0)], 4096), binary, 20).is_empty


@pytest.mark.parametrize("plain", [0, 10**6])
@pytest.mark.parametrize("factor", [1, 2, "5/2"])
def test_the_least_takes_to_a_value_follow_the_definition(monkeypatch, factor, plain):
    monkeypatch.setattr(least_takes, "_PLAIN", plain)
    rule = read_rule(factor, None)
    tree, model = (
        parse("fibonacci_grundy(n - t, reply(t))", theory=read_theory(None, None)),
        Model(rule),
    )
    for value in range(5):
        expected = [
            next(
                (t for t in range(1, n + 1) if evaluate(tree, model, {"n": n, "t": t}) == value), 0
            )
            for n in range(30)
        ]
        assert least_takes.least_takes_to(value, rule, 30).tolist() == expected


@pytest.mark.parametrize(
    ("factor", "text", "side"),
    [
        (2, "wins(a, b)", 25),
        ("5/2", "misere_wins(a, b)", 25),
        (2, "shared_wins(a, b, c)", 8),
        (1, "misere_nim_wins(a, b, c)", 6),
        (2, "wythoff_wins(a, b)", 16),
        (2, "nim_grundy(a, b) == 1", 16),
        (2, "grundy(a, b) == 3", 25),
        (2, "grundy(a, 2) + grundy(b, 1) <= 2", 25),
    ],
)
def test_a_proved_automaton_is_the_plain_recursion(factor, text, side):
    assert_is_the_recursion(text, side, factor)


@pytest.mark.parametrize(
    ("position", "moves", "more"),
    [
        ("n q", ["(n - t, 2*t) for t in range(1, n + 1) if t <= q"], "misere = true"),
        ("q n", ["(t, n - t) for t in range(1, min(n, q + 1) + 1)"], 'given = "q >= 1"'),
        ("n q", ["(n - t, 2*t) for t in range(1, min(n, q) + 1)", "(n - 3, 1) if n == 7"], ""),
        ("n q", ["(n - t, t) for t in range(1, min(n, 3) + 1) if t != q"], ""),
        ("n q", ["(n - 1, q) if n > 0", "(n, q) if n == 5 and q > 3"], ""),
    ],
)
def test_games_with_a_cap_and_games_that_only_look_so(game, position, moves, more):
    assert_is_the_recursion("g_wins(a, b)", 20, from_file=game(position, *moves, more=more))


def test_the_grundy_values_of_a_users_game_with_a_cap(game):
    path = game("n q", "(n - t, 2*t) for t in range(1, min(n, q) + 1)")
    assert_is_the_recursion("g_grundy(a, b) == 2", 20, from_file=path)


@pytest.mark.parametrize(
    ("text", "definition"),
    [
        ("f(2 - a)", "f(n) = n <= 0 or not f(n - 1)"),
        ("f(a - 3) == b", "f(n) = -n if n <= 0 else 1 + f(n - 1) // 2"),
        ("f(a - 3) == b", "f(n) = 0 if n == 0 else 1 - f(n - 1)"),
        ("f(a - 3) % 3 == b", "f(n) = n if n <= 0 else 2 * f(n - 1) + 1"),
        ("f(a, b - 2) == 1", "f(n, k) = 1 if n == 0 else 1 - f(n - 1, abs(k) % 2)"),
        ("f(a - 2) == 1", "f(n) = 1 if n < 2 else min(v for v in count() if f(n - 2) != v)"),
        ("f(a, 3) % 2 == 1", "f(n, b) = 0 if n == 0 or n % b != 0 else 1 + f(n // b, b)"),
        ("f(a) % 3 == 1", "f(n) = 0 if n == 0 else n % 2 + f(n // 2)"),
    ],
)
def test_a_recursion_below_zero_at_a_constant_and_by_its_residues(text, definition):
    assert_is_the_recursion(text, 30, define=[definition])


def test_a_recursion_has_below_zero_the_values_that_the_interpreter_gives():
    everywhere = fibnim.automaton("p(-n)", define=["p(n) = n <= 0 or not p(n - 1)"])
    assert (everywhere.states, everywhere.accepting, everywhere.notes[0][:8]) == (
        1,
        (0,),
        "It rests",
    )
    define = ["f(n) = 1 if n <= 0 else 1 - f(n - 1)"]
    assert fibnim.evaluate("sum(f(n - 1) for n in range(10**6))", define=define) == 500_001


@pytest.mark.parametrize(
    "mex",
    [
        "min(v for v in count() if all(f(n - t, 2*t) != v for t in TAKES))",
        "min(v for v in count() if not any(v == f(n - t, 2*t) for t in TAKES))",
        "min(v for v in count() if all(t > q or not f(n - t, 2*t) == v for t in range(1, n + 1)))",
        "min(v for v in range(n + 1) if all(f(n - t, 2*t) != v for t in TAKES))",
    ],
)
def test_how_a_mex_is_spelt_does_not_change_the_verdict(mex):
    define = {"f(n, q)": mex.replace("TAKES", "range(1, min(n, q) + 1)")}
    holds = "(f(n, q) == {}) == (smallest(n) > q)"
    assert [verdict(holds.format(v), define=define) for v in (0, 1)] == ["proved", "refuted"]


@pytest.mark.parametrize(("values", "expected"), [(3, "proved"), (2, "unknown")])
def test_a_mex_may_run_out_of_values(values, expected):
    tests = "all(f(n - t) != v for t in (2, 4, 6) if t <= n and t < 6)"
    define = {"f(n)": f"min(v for v in range({values}) if {tests})"}
    assert verdict("f(n) == f(n + 6)", define=define) == expected


def test_the_known_numbers_of_states():
    states = [fibnim.automaton(f"grundy(n, q) == {value}").states for value in range(5)]
    assert states == [4, 5, 7, 15, 89]
    assert fibnim.automaton("shared_wins(q, a, b)").states == 49


@pytest.mark.slow
def test_the_grundy_value_six():
    assert fibnim.automaton("grundy(n, q) == 6").states == 1_861


@pytest.mark.parametrize(
    ("holds", "options"),
    [
        ("wins(n, q) == (smallest(n) <= q)", {"factor": [1, 2, "5/2"]}),
        ("nim_wins(a, b, c, d, e) == (xor(a, b, c, d, e) != 0)", {}),
        ("not wythoff_wins(floor_phi(k), floor_phi(k) + k)", {}),
        ("G(n) == shift(n) - n", {"define": {"G(n)": "0 if n == 0 else n - G(G(n - 1))"}}),
        ("f(n) == n", {"define": {"f(n)": "1 if n == 1 else f(n - 1) + 1"}}),
        ("(grundy(n, q) == 1) == (smallest(n) == 1 and (n == 1 or q < smallest(n - 1)))", {}),
    ],
)
def test_what_is_proved_from_the_rules(holds, options):
    assert verdict(holds, **options) == "proved"


@pytest.mark.parametrize(
    ("position", "move", "options"),
    [
        ("n q", "(n - t, 4*t) for t in range(1, min(n, q) + 1)", {"factor": 4}),
        ("q n", "(5*(n - m), m) for m in range(n) if n - m <= q", {"factor": 5}),
        (
            "n q",
            "(n - t, 4*t) for t in range(1, n + 1) if t <= q",
            {"numeration": "1,2,3,4,5,7,9,12:1,0,0,0,0,1"},
        ),
    ],
)
def test_fibonacci_nim_as_a_user_writes_it_needs_no_adder(game, position, move, options):
    holds, path = (
        f"g_wins({position.replace(' ', ', ')}) == (smallest(n) {{}} q)",
        game(position, move),
    )
    found = [verdict(holds.format(op), from_file=path, **options) for op in ("<=", "<")]
    assert found == ["proved", "refuted"]


def test_a_game_that_differs_far_out_inherits_nothing(game):
    path = game("n q", "(n - t, 4*t) for t in range(1, min(n, q) + 1) if n != 10**9")
    holds = "g_wins(n, q) == (smallest(n) <= q)"
    assert verdict(holds, from_file=path, factor=4, max_states=5_000) == "unknown"


@pytest.mark.parametrize(
    ("holds", "define"),
    [
        ("(half_grundy(n) == 0) != half_wins(n)", []),
        ("nim_wins(a, b) == nim_wins(a, b, 0)", []),
        (
            "f(2*n, 2) % 2 != f(n, 2) % 2",
            ["f(n, b) = 0 if n == 0 or n % b != 0 else 1 + f(n // b, b)"],
        ),
        (
            "f(n) == f_has_value(n)",
            [f"{f}(n) = 0 if n == 0 else {f}(n - 1)" for f in ("f", "f_has_value")],
        ),
    ],
)
def test_a_proof_that_rests_on_guesses_is_stored_and_rechecked(cli, tmp_path, holds, define):
    corpus = Path(__file__).parents[1] / "corpus" / "games.toml"
    arguments = ["--from", corpus, "--engine", "automata", "--jobs", 1, "--out", tmp_path / "proof"]
    assert cli("check", holds, *arguments, *(f"--define={each}" for each in define)).code == 0
    document = cli("recheck", tmp_path / "proof", "--json").json
    assert (document["ok"], document["results"][0]["verdict"]) == (True, "proved")


def test_a_games_whole_grundy_function_is_learnt(game):
    path = game("n", "n - t for t in (1, 3, 4) if t <= n")
    assert verdict("g_grundy(n + 7) == g_grundy(n)", from_file=path) == "proved"
    assert verdict("g_grundy(n + 6) == g_grundy(n)", from_file=path) == "refuted"


def test_a_function_that_changes_only_past_the_table_is_not_used():
    late = {"f(n)": "0 if n == 0 or n == 10**12 + 1 else 1 - f(n - 1)"}
    with pytest.raises(Undecided, match=r"fits the table.*1,000,000,000,001"):
        fibnim.automaton("f(n) == n % 2", define=late, max_states=20_000)
    assert verdict("f(n) == n % 2", define=late, max_states=20_000) == "unknown"


@pytest.mark.parametrize("late", ["f(n)", "f(n + 1)", "f(-1)", "f(n - 1) + 0 * smallest(0)"])
def test_a_recursion_that_breaks_only_past_the_table_is_not_proved(late):
    define = {"f(n)": f"0 if n == 0 else {late} if n == 10**12 else f(n - 1)"}
    assert verdict("f(n) == 0", define=define, max_states=20_000) == "unknown"


@pytest.mark.parametrize("holds", ["g_wins(n) == (n > 0)", "(g_grundy(n) == 0) == (n == 0)"])
@pytest.mark.parametrize(("late", "expected"), [("n - 1", "proved"), ("n", "unknown")])
def test_a_game_with_one_bad_move_is_not_proved(game, holds, late, expected):
    path = game("n", "0 if n > 0", f"{late} if n == 10**12")
    assert verdict(holds, from_file=path, max_states=20_000) == expected
