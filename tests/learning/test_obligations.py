"""The kernel's obligations leave room for one automaton only."""

from dataclasses import replace

import pytest

from fibnim.api.inputs import read_rule
from fibnim.engines.automata.prover import Prover
from fibnim.kernel.automata.formula import Fixed, NotFirstOrder, Unknown, iff, negation
from fibnim.kernel.automata.lowering import Lowering
from fibnim.kernel.automata.session import Session
from fibnim.kernel.theorem import NotProved
from fibnim.language.definedness import defined
from fibnim.language.games import read_game
from fibnim.language.mex import has_levels
from fibnim.language.parser import parse
from fibnim.language.theory import PRELUDE

TWO = read_rule(2, None)
_MOVES = ["n - t for t in range(1, 3) if t <= n"]
THEORY = (
    PRELUDE.define("G(n)", "0 if n == 0 else n - G(G(n - 1))")
    .define("odd(n)", "n > 0 and not odd(n - 1)")
    .define("h(n)", "1 if n == 1 else h(n - 1) + 1")
    .with_game(read_game({"name": "g", "position": ["n"], "moves": _MOVES}, PRELUDE))
)


def learnt(text):
    tree, prover = parse(text, theory=THEORY), Prover(TWO)
    for part in (tree, defined(tree)):
        prover.automaton(part, "abc")
    return prover


def flipped(prover, automaton, point):
    """The same relation but for one point."""
    names = ("a", "b", "c")[: automaton.width]
    there = parse(" and ".join(f"{name} == {at}" for name, at in zip(names, point, strict=False)))
    there = Lowering(TWO, prover.numeration, {}).formula(there)
    return prover.decide(iff(Fixed(automaton, names), negation(there)), names)[0]


@pytest.mark.parametrize(
    "text",
    [
        "wins(a, b)",
        "misere_wins(a, b)",
        "shared_wins(a, b, c)",
        "nim_wins(a, b)",
        "misere_nim_wins(a, b)",
        "wythoff_wins(a, b)",
        "grundy(a, b) == 1",
        "G(a) == b",
        "odd(a)",
        "g_wins(a)",
        "g_grundy(a) == 1",
    ],
)
def test_a_guess_that_is_wrong_at_one_point_is_refused(text):
    prover = learnt(text)
    guesses = prover.setting.guesses
    for place, guess in enumerate(guesses):
        for point in [(0, 0, 0), (1, 1, 0), (3, 2, 1), (5, 0, 2), (2, 9, 9), (12, 8, 3)]:
            wrong = flipped(prover, guess.automaton, point)
            assert prover.try_guess(guess.unknown, wrong) is not None, (guess.unknown, point)
            altered = (*guesses[:place], replace(guess, automaton=wrong))
            with pytest.raises(NotProved):
                Session(TWO, replace(prover.setting, guesses=altered))


@pytest.mark.parametrize(
    ("text", "valued"), [("h(a) == b", [1, 2, 3, 4, 5]), ("h(a + 1) == b", [0, 1, 2, 3, 4, 5])]
)
def test_where_a_recursion_has_a_value_is_found_exactly(text, valued):
    prover = learnt(text)
    automaton = prover.automaton(defined(parse(text, theory=THEORY)), "ab")[0]
    assert [a for a in range(6) if automaton.accepts(prover.numeration.word([a, 0]))] == valued


@pytest.mark.parametrize(
    "unknown",
    [
        Unknown("chess_wins", 2),
        Unknown("wins", 3),
        Unknown("wins", 2, 0),
        Unknown("wythoff_wins", 3),
        Unknown("shared_wins", 1),
        Unknown("grundy", 2),
        Unknown("grundy", 2, -1),
        Unknown(THEORY.functions["G"], 2),
        Unknown(THEORY.functions["G"], 1, 0),
        Unknown(THEORY.functions["g_grundy"], 1, -1),
    ],
)
def test_a_guess_of_no_known_kind_is_refused(unknown):
    prover = Prover(TWO)
    with pytest.raises(NotFirstOrder, match=r"no game has|is no recursion"):
        prover.try_guess(unknown, prover.automaton(parse("True"), "abc"[: unknown.arity])[0])


@pytest.mark.parametrize(
    ("body", "levels"),
    [
        ("min(v for v in count() if all(f(m) != v for m in range(n) if m % 2 == 0))", True),
        ("2 if n == 0 else min(v for v in count() if f(n - 1) != v)", True),
        ("-2 if n == 0 else min(v for v in count() if f(n - 1) != v)", False),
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
    assert has_levels(PRELUDE.define("f(n)", body).functions["f"]) == levels
