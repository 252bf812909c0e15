"""Guess, then prove: what is learnt from the rules, and that a wrong guess is never used."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

import fibnim
from fibnim.api.inputs import read_rule
from fibnim.engines.automata.prover import Prover
from fibnim.engines.learning import grundy_options
from fibnim.engines.learning.failure import NoGuess
from fibnim.engines.learning.merging import merged
from fibnim.engines.learning.sample import slices_of
from fibnim.games.grundy import reference_grundy
from fibnim.kernel.automata.formula import Unknown
from fibnim.kernel.automata.numeration import Numeration
from fibnim.kernel.automata.session import Session
from fibnim.language.interpreter import evaluate
from fibnim.language.model import ReferenceModel
from fibnim.language.parser import parse
from fibnim.language.theory import PRELUDE

TWO = read_rule(2, None)


def verdict(holds, **options):
    return fibnim.check(holds, engines=["automata"], jobs=1, **options).results[0].verdict.value


@pytest.mark.parametrize("tracks", [2, 4])
def test_a_sample_gives_the_automaton_of_its_relation(tracks):
    """Four tracks of twenty places do not fit one key."""
    numeration = Numeration(TWO)
    digits = [numeration.digit(place) for place in range(21)]
    heaps = np.arange(digits[-1] - 1)
    guess = merged(slices_of([*[heaps] * (tracks - 1), heaps + 1], digits), 100)
    for heap, step in product(range(10**20, 10**20 + 30), range(3)):
        assert guess.accepts(numeration.word([*[heap] * (tracks - 1), heap + step])) == (step == 1)


def test_squares_and_nothing_at_all():
    digits = [1 << place for place in range(13)]
    assert merged(slices_of([np.arange(64) ** 2], digits), 20) is None
    assert not merged(slices_of([np.arange(0)], digits), 20).accepting


@pytest.mark.parametrize("plain", [0, 10**6])
@pytest.mark.parametrize("factor", [1, 2, "5/2"])
def test_the_least_takes_to_a_value_follow_the_definition(monkeypatch, factor, plain):
    monkeypatch.setattr(grundy_options, "_PLAIN", plain)
    rule = read_rule(factor, None)
    grundy = reference_grundy(rule)
    for value in range(5):
        expected = [
            next((t for t in range(1, n + 1) if grundy(n - t, rule.reply(t)) == value), 0)
            for n in range(50)
        ]
        assert grundy_options.least_takes_to(value, rule, 50).tolist() == expected


@pytest.mark.parametrize(
    ("factor", "text", "side"),
    [
        (2, "wins(a, b)", 25),
        ("5/2", "misere_wins(a, b)", 25),
        (2, "shared_wins(a, b, c)", 9),
        (1, "misere_nim_wins(a, b, c)", 6),
        (2, "wythoff_wins(a, b)", 16),
        (2, "grundy(a, b) == 3", 25),
    ],
)
def test_a_proved_automaton_is_the_plain_recursion(factor, text, side):
    rule, tree = read_rule(factor, None), parse(text)
    names = "abc" if "c" in text else "ab"
    prover, model = Prover(rule), ReferenceModel(rule)
    decision = prover.automaton(tree, names)[1]
    automaton = Session(rule, prover.setting).automaton(tree, names, decision)
    for case in product(range(side), repeat=len(names)):
        expected = evaluate(tree, model, dict(zip(names, case, strict=True)))
        assert automaton.accepts(prover.numeration.word(case)) == expected, case


def test_the_known_numbers_of_states():
    prover = Prover(TWO)
    for value in range(5):
        prover.learn(Unknown("grundy", 2, value))
    states = [len(prover.known[Unknown("grundy", 2, value)].moves) for value in range(5)]
    assert states == [4, 5, 7, 15, 89]


@pytest.mark.parametrize(
    ("holds", "options"),
    [
        ("wins(n, q) == (smallest(n) <= q)", {"factor": [1, 2, "5/2"]}),
        ("nim_wins(a, b, c) == (xor(a, b, c) != 0)", {}),
        ("not wythoff_wins(floor_phi(k), floor_phi(k) + k)", {}),
        ("G(n) == shift(n) - n", {"define": {"G(n)": "0 if n == 0 else n - G(G(n - 1))"}}),
        ("f(n) == n", {"define": {"f(n)": "1 if n == 1 else f(n - 1) + 1"}}),
        ("(grundy(n, q) == 1) == (smallest(n) == 1 and (n == 1 or q < smallest(n - 1)))", {}),
    ],
)
def test_what_is_proved_from_the_rules(holds, options):
    assert verdict(holds, **options) == "proved"


def test_a_proof_that_rests_on_guesses_is_stored_and_rechecked(cli, tmp_path):
    half = Path(__file__).parents[2] / "examples" / "half.toml"
    holds = "(half_grundy(n) == 0) != half_wins(n)"
    arguments = "--from", half, "--engine", "automata", "--jobs", 1, "--out", tmp_path / "proof"
    assert cli("check", holds, *arguments).code == 0
    document = cli("recheck", tmp_path / "proof", "--json").json
    assert (document["ok"], document["results"][0]["verdict"]) == (True, "proved")


def test_a_games_whole_grundy_function_is_learnt(tmp_path):
    moves = "n - t for t in (1, 3, 4) if t <= n"
    text = f'format = 1\n[[game]]\nname = "g"\nposition = ["n"]\nmoves = ["{moves}"]\n'
    (path := tmp_path / "game.toml").write_text(text)
    assert verdict("g_grundy(n + 7) == g_grundy(n)", from_file=path) == "proved"
    assert verdict("g_grundy(n + 6) == g_grundy(n)", from_file=path) == "refuted"


def test_a_function_that_changes_only_past_the_table_is_not_used():
    late = PRELUDE.define("f(n)", "0 if n == 0 or n == 10**12 + 1 else 1 - f(n - 1)")
    prover = Prover(TWO, max_states=20_000)
    with pytest.raises(NoGuess, match=r"fits the table.*1,000,000,000,001"):
        prover.automaton(parse("f(n) == n % 2", theory=late), ["n"])
    assert not prover.known


@pytest.mark.parametrize("late", ["f(n)", "f(n + 1)", "f(-1)", "f(n - 1) + 0 * smallest(0)"])
def test_a_recursion_that_breaks_only_past_the_table_is_not_proved(late):
    define = {"f(n)": f"0 if n == 0 else {late} if n == 10**12 else f(n - 1)"}
    assert verdict("f(n) == 0", define=define, max_states=20_000) == "unknown"


@pytest.mark.parametrize("holds", ["g_wins(n) == (n > 0)", "(g_grundy(n) == 0) == (n == 0)"])
def test_a_game_with_one_bad_move_is_not_proved(tmp_path, holds):
    text = 'format = 1\n[[game]]\nname = "g"\nposition = ["n"]\nmoves = ["0 if n > 0", "{}"]\n'
    (path := tmp_path / "game.toml").write_text(text.format("n - 1 if n == 10**12"))
    assert verdict(holds, from_file=path, max_states=20_000) == "proved"
    path.write_text(text.format("n if n == 10**12"))
    assert verdict(holds, from_file=path, max_states=20_000) == "unknown"
