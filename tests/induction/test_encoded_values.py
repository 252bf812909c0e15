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
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Name, Number, Truth, all_of, apply, substitute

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
        "2**n == 7 and 2**17 == 5 and 2**-1 == 3",
        "(1 & 1) == 7 and (1 | 1) == 8 and 1 << 1 == 9 and 1 >> 1 == 10 and gcd(1, 1) == 11",
        "has_term(0, 0)",
        "floor_phi(0) == term(0, 0) == 5",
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


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("sum(t * n for t in range(m))", "sum(s * (n + 0) for s in range(0, m + 0))", True),
        ("sum(t * n for t in range(m))", "sum(t * m for t in range(m))", False),
        ("sum(t * n for t in range(m))", "sum(t + n for t in range(m))", False),
        ("sum(t * n for t in range(m))", "sum(t * n for t in range(1, m))", False),
        ("sum(t for t in range(m))", "sum(t for s in range(m))", False),
        ("min(t for t in range(m))", "max(t for t in range(m))", False),
        ("min(t for t in range(m) if t > n)", "min(t for t in count() if t > n)", False),
        ("all(t > n for t in range(m))", "any(t > n for t in range(m))", False),
        (
            "sum(s - t for s in range(m) for t in range(s))",
            "sum(t - s for s in range(m) for t in range(s))",
            False,
        ),
    ],
)
def test_two_loops_are_one_term_only_if_they_mean_the_same(one, other, same):
    assert answers(parse(f"({one}) != ({other})")) == {"unsat" if same else "sat"}


@pytest.mark.parametrize("name", ["gcd", "term", "mod", "ite", "top", "int_fib"])
def test_a_definition_shares_nothing_with_another_of_its_name(name):
    one, other = (parse(f"{name}(n)", theory=PRELUDE.define(f"{name}(x)", b)) for b in "12")
    built_in = parse("gcd(n, n) + top(n) + fib(n) + term(n, 0)", helpers=True)
    assert answers(apply("<", one, other), apply("<", other, built_in)) == {"sat"}


def test_a_name_that_is_no_identifier_is_never_written():
    with pytest.raises(InternalError):
        script("t", [("o", apply("<", Name("n 0)) (assert false"), 1))])


@pytest.mark.parametrize(
    ("text", "logic"),
    [
        ("2 * n < n // 3 + m % 2 + lag", "QF_LIA"),
        ("fib(n) > 2**n", "QF_UFLIA"),
        *((text, "QF_NIA") for text in ("m * n > 0", "n**2 > 0", "n // m > 0", "n % -2 > 0")),
        ("digit(n) * n > 0", "QF_UFNIA"),
        ("floor(2 * factor) > n", "QF_LIRA"),
        ("reply(1) > factor", "QF_UFLIRA"),
        ("reply(n) > factor * n", "QF_UFNIRA"),
    ],
)
def test_a_script_names_the_narrowest_logic(text, logic):
    assert script("t", [("o", parse(text))]).splitlines()[1] == f"(set-logic {logic})"


def test_a_script_is_standard_smt_lib_and_says_where_each_assertion_is_from():
    assert script("the title", [("the origin", parse("opener_wins(min(n, -1))"))]) == (
        "; the title\n(set-logic QF_UFLIA)\n"
        "(declare-fun $n () Int)\n(declare-fun opener_wins (Int) Bool)\n; the origin\n"
        "(assert (opener_wins (let ((x $n) (y (- 1))) (ite (< x y) x y))))\n(check-sat)\n"
    )
