"""Both solvers give each operation the interpreter's value, and know nothing of the functions."""

from fractions import Fraction
from itertools import product

import pytest

from fibnim.errors import InternalError
from fibnim.games.caps import Factor
from fibnim.kernel.smt.encoding import script
from fibnim.kernel.smt.solvers import Query, ask
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.tree import Number, Truth, all_of, apply, substitute

MODEL = Model(Factor(Fraction(5, 2)))
PAIRS = list(product([-7, -1, 0, 1, 3], [-3, -1, 1, 3]))


def answers(*trees):
    text = script("a title\n(assert false)", [("an origin\n(assert false)", t) for t in trees])
    return {answer.status for answer in ask(Query(text))}


@pytest.mark.parametrize(
    "text",
    [
        *(f"a {op} b" for op in ("+", "-", "*", "//", "%", "<", "<=", ">", ">=", "==", "!=")),
        *(f"a {op} (b + 0)" for op in ("//", "%")),
        *(f"(factor * a) {op} b" for op in ("//", "%")),
        *(f"a {op} (factor * b)" for op in ("//", "%")),
        *(f"{name}(a, {b})" for name in ("min", "max") for b in ("b", "factor")),
        *(f"a ** {exponent}" for exponent in (0, 1, 2, 16)),
        *("abs(a)", "abs(factor * a)", "-a", "floor(a)", "floor(factor * a)"),
        *("a > 0 and b > 0", "a > 0 or b > 0", "not a > 0", "(a > 0) == False"),
        *("a if b > 0 else factor", "a if b > 0 else b"),
    ],
)
def test_arithmetic_has_pythons_meaning(text):
    facts = []
    for a, b in PAIRS:
        tree = substitute(parse(text), {"a": Number(a), "b": Number(b)})
        value = evaluate(tree, MODEL, {})
        if isinstance(value, bool):
            facts.append(apply("==", tree, Truth(value)))
        else:
            facts.append(apply("==", apply("*", 2, tree), int(2 * value)))
    premise = parse("2 * factor == 5")
    assert answers(premise, apply("not", all_of(*facts))) == {"unsat"}
    assert answers(premise, *facts) == {"sat"}


@pytest.mark.parametrize(
    "text",
    [
        "fib(3) == 7 and isqrt(4) == 9 and xor(1, 1) == 5 and digit(0) == lag",
        "wins(0, 0) and not is_digit(1)",
        "nim_wins(0) and nim_wins(0, 0) and not misere_nim_wins(0)",
        "2**n == 7 and 2**17 == 5 and 2**-1 == 3",
        "mod + exp == div and 2 * factor == 5",
    ],
)
def test_functions_are_uninterpreted(text):
    assert answers(parse(text)) == {"sat"}


@pytest.mark.parametrize("text", ["2 * n == 1", "2 * digit(n) == 1", "m == n and 2**m != 2**n"])
def test_names_and_functions_are_integers(text):
    assert answers(parse(text)) == {"unsat"}


def test_integers_are_made_real_only_beside_a_fraction():
    text = script("t", [("o", parse("n + 0 < factor * floor(n // 1)"))])
    assert "(< (to_real (+ $n 0)) (* factor (to_real (div $n 1))))" in text


def test_a_loop_is_never_encoded():
    with pytest.raises(InternalError):
        script("t", [("o", parse("all(t > 0 for t in range(n))"))])


def test_a_script_is_standard_smt_lib_and_says_where_each_assertion_is_from():
    assert script("the title", [("the origin", parse("nim_wins(min(n, -1))"))]) == (
        "; the title\n(set-logic ALL)\n"
        "(declare-fun nim_wins_1 (Int) Bool)\n(declare-const $n Int)\n; the origin\n"
        "(assert (nim_wins_1 (let ((x $n) (y (- 1))) (ite (< x y) x y))))\n(check-sat)\n"
    )
