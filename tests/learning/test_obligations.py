"""The kernel's obligations leave room for one automaton only, whichever argument is used."""

from dataclasses import replace

import pytest

from fibnim.api.inputs import read_rule
from fibnim.engines.automata.settings import BINARY, ZECKENDORF, lemmas_for
from fibnim.engines.learning.guessing import Learner
from fibnim.kernel.automata import games
from fibnim.kernel.automata.formula import Fixed, iff, negation
from fibnim.kernel.automata.lowering import Lowering
from fibnim.kernel.automata.recursion import arguments
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.kernel.automata.session import Session
from fibnim.kernel.automata.unknowns import Unknown, View
from fibnim.kernel.theorem import NotProved
from fibnim.language.definedness import defined, has_value
from fibnim.language.games import read_game
from fibnim.language.mex import has_levels, is_mex
from fibnim.language.parser import parse
from fibnim.language.theory import PRELUDE

TWO = read_rule(2, None)


def game(name, position, *moves, **more):
    entry = {"name": name, "position": position.split(), "moves": list(moves), **more}
    return read_game(entry, PRELUDE)


THEORY = (
    PRELUDE.define("G(n)", "0 if n == 0 else n - G(G(n - 1))")
    .define("odd(n)", "n > 0 and not odd(n - 1)")
    .define("h(n)", "1 if n == 1 else h(n - 1) + 1")
    .define("times(n, k)", "0 if n == 0 else k + times(n - 1, k)")
    .define("swap(n, k)", "k if n == 0 else swap(n - 1, 1 - k)")
    .define("short(n)", "min(v for v in range(2) if all(short(m) != v for m in range(n)))")
    .with_game(game("g", "n", "n - t for t in range(1, 3) if t <= n"))
    .with_game(game("m", "n q", "(n - t, t) for t in range(1, min(n, q) + 1)", misere=True))
    .with_game(game("other", "n q", "(n - t, t) for t in range(1, min(n, 3) + 1) if t != q"))
    .with_game(game("four", "n q", "(n - t, 4*t) for t in range(1, min(n, q) + 1)"))
    .with_game(game("cut", "n", "split(a, n - a) for a in range(1, n)"))
)
F = THEORY.functions


def learnt(text, numeration=ZECKENDORF):
    tree, prover = parse(text, theory=THEORY), Learner(TWO, numeration)
    for part in (tree, defined(tree)):
        prover.automaton(part, "abc")
    return prover


def flipped(prover, automaton, point):
    """The same relation but for one point."""
    names = ("a", "b", "c")[: automaton.width]
    there = parse(" and ".join(f"{name} == {at}" for name, at in zip(names, point, strict=False)))
    there = Lowering(prover.rule, prover.numeration, {}).formula(there)
    return prover.decide(iff(Fixed(automaton, names), negation(there)), names)[0]


def assert_refused(prover, place, **changes):
    guesses = prover.setting.guesses
    altered = (*guesses[:place], replace(guesses[place], **changes))
    with pytest.raises(NotProved, match="the guess for"):
        Session(prover.rule, replace(prover.setting, guesses=altered), prover.lemmas)


@pytest.mark.parametrize(
    ("text", "numeration"),
    [
        ("wins(a, b)", ZECKENDORF),
        ("misere_wins(a, b)", ZECKENDORF),
        ("grundy(a, b) == 1", ZECKENDORF),
        ("wythoff_wins(a, b)", ZECKENDORF),
        ("G(a) == b", ZECKENDORF),
        ("m_wins(a, b)", BINARY),
        ("misere_nim_wins(a, b)", BINARY),
        ("odd(a)", BINARY),
        ("g_grundy(a) == 1", BINARY),
        ("cut_grundy(a) == b", BINARY),
        ("times(a, 2) % 3 == b", BINARY),
    ],
)
def test_a_guess_that_is_wrong_at_one_point_is_refused(text, numeration):
    prover = learnt(text, numeration)
    for place, guess in enumerate(prover.setting.guesses):
        for point in [(0, 0, 0), (1, 1, 0), (3, 2, 1), (5, 0, 2), (12, 8, 3)]:
            wrong = flipped(prover, guess.automaton, point)
            assert prover.try_guess(guess.unknown, wrong, guess.argument), (guess.unknown, point)
            assert_refused(prover, place, automaton=wrong)
        assert_refused(prover, place, argument="a hunch")


def test_raising_the_cap_proves_nothing_where_that_loses_a_move():
    prover, unknown = learnt("other_wins(a, b)", BINARY), Unknown(F["other_wins"])
    right = prover.known.pop(unknown)
    assert prover.try_guess(unknown, right, games.raising("q"))[0] == "a larger q loses a move"
    assert prover.try_guess(unknown, right, "its equation") is None


def test_the_same_options_need_their_lemma_and_the_same_winners():
    rule, tree = read_rule(4, None), parse("four_wins(a, b)", theory=THEORY)
    numeration = rule_numeration(rule)
    prover = Learner(rule, numeration, lemmas=lemmas_for(rule, numeration, tree))
    prover.automaton(tree, "ab")
    Session(rule, prover.setting, prover.lemmas)
    for place, guess in enumerate(prover.setting.guesses):
        assert_refused(prover, place, automaton=flipped(prover, guess.automaton, (7, 3)))
    with pytest.raises(NotProved, match="no such argument"):
        Session(rule, prover.setting, prover.lemmas[:1])
    assert games.SAME_OPTIONS not in arguments(Unknown(F["other_wins"]), prover.lemmas)


def test_a_search_that_may_run_out_has_no_value_by_its_options():
    prover, unknown = Learner(TWO, BINARY), Unknown(has_value(F["short"]))
    everywhere = prover.automaton(parse("True"), "a")[0]
    for argument in ("every option descends", "every option has a value"):
        failure = prover.try_guess(unknown, everywhere, argument)
        assert failure == ("its search may run out of values", {"n": 2})


@pytest.mark.parametrize(
    ("text", "valued"), [("h(a) == b", [1, 2, 3, 4, 5]), ("h(a + 1) == b", [0, 1, 2, 3, 4, 5])]
)
def test_where_a_recursion_has_a_value_is_found_exactly(text, valued):
    prover = learnt(text)
    automaton = prover.automaton(defined(parse(text, theory=THEORY)), "ab")[0]
    assert [a for a in range(6) if automaton.accepts(prover.system.word([a, 0]))] == valued


@pytest.mark.parametrize(
    ("unknown", "twin"),
    [
        (Unknown(F["swap"], (("k", 1),)), Unknown(F["times"], (("k", 1),))),
        (Unknown(has_value(F["swap"]), (("k", 1),)), Unknown(has_value(F["swap"]))),
        (Unknown(F["times"], (("k", -1),)), Unknown(F["times"], (("k", 0),))),
        (Unknown(F["G"], (), View.LEVEL), Unknown(F["g_grundy"], (), View.LEVEL)),
        (Unknown(F["cut_grundy"], (), View.LEVEL), Unknown(F["cut_grundy"])),
        (Unknown(F["g_grundy"], (), View.LEVEL, -1), Unknown(F["g_grundy"], (), View.LEVEL, 1)),
        (Unknown(F["m_grundy"], (), View.OPTION), Unknown(F["four_grundy"], (), View.OPTION)),
        (Unknown(F["odd"], (), View.RESIDUE, 2), Unknown(F["G"], (), View.RESIDUE, 2)),
        (Unknown(F["G"], (), View.RESIDUE, 0), Unknown(F["G"], (), View.RESIDUE, 1)),
        (Unknown(F["four_wins"], (), View.WHOLE, 1), Unknown(F["four_wins"])),
        (Unknown(F["cut_wins"]), Unknown(F["g_wins"])),
    ],
)
def test_a_guess_of_no_known_kind_has_no_argument(unknown, twin):
    assert (bool(arguments(unknown)), bool(arguments(twin))) == (False, True)


@pytest.mark.parametrize(
    ("body", "levels"),
    [
        ("min(v for v in count() if all(f(m) != v for m in range(n) if m % 2 == 0))", True),
        ("min(v for v in count() if not any(v == f(m) for m in range(n) if m > 2))", True),
        ("min(v for v in range(3) if v not in (f(n - 1), f(n - 2)))", True),
        ("min(v for v in count() if (f(n - 1) != v if n > 0 else True))", True),
        ("2 if n == 0 else min(v for v in count() if f(n - 1) != v)", True),
        ("-2 if n == 0 else min(v for v in count() if f(n - 1) != v)", False),
        ("min(v for v in count() if (f(n - 1) != v if n > 0 else False))", False),
        ("min(v for v in count() if f(n - 1) != v or f(n - 2) != v)", False),
        ("min(v for v in count() if f(n - 1) == v)", False),
        ("min(v + 1 for v in range(3) if f(n - 1) != v)", False),
        ("min(v for v in range(f(n - 2)) if f(n - 1) != v)", False),
        ("min(v for v in count(1) if all(f(m) != v for m in range(n)))", False),
        ("min(v for v in count() if all(f(m) != v for m in range(v)))", False),
        ("min(v for v in count() if all(f(v) != v for v in range(n)))", False),
        ("min(v for v in count() if all(f(n - v) != v for m in range(n)))", False),
        ("min(v for v in count() if all(f(m) != v for m in range(n) if m > v))", False),
        ("min(v for v in count() if all(f(f(m)) != v for m in range(n)))", False),
        ("min(v for v in count() if any(f(m) != v for m in range(n)))", False),
        ("min(v for v in count() if all(f(m) != n for m in range(n)))", False),
        ("0 if f(0) > 0 else min(v for v in count() if f(n - 1) != v)", False),
        ("0 if n == 0 else f(n - 1)", False),
    ],
)
def test_only_a_true_least_excluded_value_goes_by_levels(body, levels):
    function = PRELUDE.define("f(n)", body).functions["f"]
    assert (is_mex(function), has_levels(function)) == (levels, levels)
