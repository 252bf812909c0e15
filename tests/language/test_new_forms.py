"""Definitions, unbounded quantifiers, extremes and the smaller forms."""

import pickle
from fractions import Fraction

import pytest

from fibnim.claims.theories import extended, read_definitions
from fibnim.errors import InvalidInput, LimitExceeded, Undefined
from fibnim.games.caps import Factor
from fibnim.language.definedness import defined
from fibnim.language.definitions import unfolded
from fibnim.language.interpreter import Unsettled, evaluator
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.printing import text_of
from fibnim.language.recursion import NoDescent
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Call, walk


def theory_of(*definitions):
    return extended(PRELUDE, read_definitions(definitions))


THEORY = theory_of(
    "same(i, j, n) = all(f(i + t) == f(j + t) for t in range(n))",
    "f(i) = is_tail(1, i)",
    "G(n) = 0 if n == 0 else n - G(G(n - 1))",
    "even(n) = n == 0 or not even(n - 1)",
    "choose(n, k) = 1 if k in (0, n) else choose(n - 1, k - 1) + choose(n - 1, k)",
    "ackermann(m, n) = n + 1 if m == 0 else ackermann(m - 1, ackermann(m, n - 1) if n > 0 else 1)",
    "shadow(n) = 1 + sum(shadow(n) for n in range(n))",
    "rises(n) = 0 if n == 5 else rises(n + 1)",
    "stays(n) = stays(n) + 1",
    "one(x) = 1",
    "hundred = 100",
)


def value(text, steps=None, **case):
    tree = parse(text, theory=THEORY) if isinstance(text, str) else text
    return evaluator(tree, Model(Factor(Fraction(2))), steps=steps)(case)


VALUES = {
    "G(20000)": 12361,
    "even(5001)": False,
    "choose(40, 20)": 137846528820,
    "ackermann(3, 5)": 253,
    "shadow(10)": 1024,
    "rises(5)": 0,
    "hundred + hundred()": 200,
    "min(i for i in count(100) if is_digit(i))": 144,
    "any(is_digit(i) and i % 7 == 0 for i in count())": True,
    "all(terms(i) < 4 for i in count())": False,
    "any(same(i, i + n, 2*n) for i in count() for n in count(1))": True,
    "max(a*b for a in range(5) for b in range(a) if b % 2 == 1)": 12,
    "min(a for a in range(10, 0, -3))": 1,
    "min(3, 4, key) if False else max(1, 2)": 2,
    "5 in (1, 2, 5) and 4 not in [1] and 3 in range(1, 4) and not 4 in range(4)": True,
    "implies(False, 1 // 0 == 1) and not implies(True, False)": True,
    "(-6 & 13) + (5 | 2) + (3 << 70 >> 69) + gcd(12, -18, 8)": 8 + 7 + 6 + 2,
    "term(100, 0) * 10000 + term(100, 2)": 30089,
    "has_term(100, 8) and not has_term(100, 5)": True,
    "floor_phi(10**20)": 161803398874989484820,
    "floor_phi(-1)": -2,
    "shared_wins(3, 10, 20) and not shared_wins(2, 5, 8)": True,
}


@pytest.mark.parametrize("text", VALUES)
def test_values(text):
    tree = parse(text, theory=THEORY)
    assert value(tree, key=0) == value(unfolded(tree), key=0) == VALUES[text]
    assert parse(text_of(tree), theory=THEORY) == tree == pickle.loads(pickle.dumps(tree))


@pytest.mark.parametrize(
    "text",
    [
        "rises(4)",
        "stays(3)",
        "G(-1)",
        "one(1 // 0)",
        "min(a for a in range(3) if a > 5)",
        "max(1 // a for a in range(3))",
        "term(100, 3)",
        "1 << -1",
        "any(1 // (2 - i) == 7 for i in range(5))",
    ],
)
def test_what_is_undefined_is_so_unfolded_and_to_defined(text):
    tree = parse(text, theory=THEORY)
    for each in (tree, unfolded(tree)):
        with pytest.raises(Undefined):
            value(each)
        assert value(defined(each)) is False


@pytest.mark.parametrize(
    "text",
    [
        "any(1 // (2 - i) == 1 for i in range(5))",
        "all(1 // (2 - i) == 0 for i in range(5))",
        "any(1 // (2 - i) == 1 for i in count())",
        "min(i for i in count() if 1 // (2 - i) == 1) == 1",
        "G(30) > 0",
    ],
)
def test_a_loop_needs_values_only_until_it_is_decided(text):
    tree = parse(text, theory=THEORY)
    assert isinstance(value(tree), bool)
    assert value(defined(tree)) is True


def test_a_call_that_does_not_descend_names_both_ends():
    with pytest.raises(NoDescent) as caught:
        value("rises(2)")
    assert (caught.value.caller, caught.value.called) == ((2,), (3,))


@pytest.mark.parametrize(
    "text",
    [
        "all(i < 10**9 for i in count())",
        "any(i < 0 for i in count())",
        "min(i for i in count() if i < 0) == 0",
        # The first step is never settled, and might yet meet an undefined value.
        "any(i == 1 and j == 0 or 1 // (10**9 - j) < 0 for i in count() for j in count())",
        # The least step cannot be told while an earlier one is open.
        "min(i for i in count() if any(i == 1 for j in count())) == 1",
    ],
)
def test_a_window_settles_nothing(text):
    with pytest.raises(Unsettled):
        value(text, steps=3_000)


def test_unfolding_leaves_only_recursive_calls():
    tree = unfolded(parse("same(G(t), t, one(t))", theory=THEORY))
    assert {node.function.name for node in walk(tree) if isinstance(node, Call)} == {"G"}


def test_definitions_print_as_they_are_read():
    statement = read_statement("same(1, G(n), shadow(n)) and even(hundred)", theory=THEORY)
    again = read_statement(text_of(statement.holds), theory=theory_of(*statement.definitions))
    assert again == statement


@pytest.mark.parametrize(
    "name", ["count", "implies", "phi", "term", "gcd", "floor_phi", "has_term"]
)
def test_a_new_name_is_a_variable_where_it_is_not_called(name):
    assert read_statement(f"{name} >= gcd({name}, 6)").names == [name]


def test_a_definition_wins_over_a_newer_built_in():
    tree = parse(
        "term(5) + implies(1, 2)", theory=theory_of("term(n) = n", "implies(a, b) = a + b")
    )
    assert value(tree) == 8


@pytest.mark.parametrize(
    ("definitions", "complaint"),
    [
        (["a(n) = b(n)", "b(n) = a(n)"], "cycle"),
        (["a(n) = n + m"], "m is not an argument"),
        (["a(n, n) = n"], "cannot have the argument n"),
        (["a(n) = n", "a(m) = m"], "defined twice"),
        (["lambda(n) = n"], "part of the language"),
        (["a(n) = a(n, 1)"], "takes 1 argument"),
        (["a(n) = factor * n"], "fraction"),
        (["a = a + 1"], "defined by itself"),
        (["a(n) == n"], "cannot read the definition"),
        (["a(1) = 1"], "cannot read"),
    ],
)
def test_bad_definitions_are_refused(definitions, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        theory_of(*definitions)


@pytest.mark.parametrize(
    "body", ["f{0}(n) + f{0}(n + 1)", "f{0}(f{0}(n))", "f{0}(n + n)", "f{0}(n)"]
)
def test_definitions_that_expand_past_the_limit_are_refused(body):
    chain = [f"f{k + 1}(n) = {body.format(k)}" for k in range(150)]
    with pytest.raises(LimitExceeded, match="written out"):
        theory_of("f0(n) = n + n", *chain)


@pytest.mark.parametrize(
    ("holds", "domain", "indices"),
    [
        ("opener_wins(n) == (not any(fib(k) == n for k in range(2, n + 2)))", "n >= 1", []),
        ("any(digit(k) >= n for k in range(n))", "n >= 1", []),
        ("sum(digit(i) for i in range(k)) >= k", "k >= 0", ["k"]),
        ("terms(n) <= 12 or fib(n % 3) < 0", "n >= 0", []),
        ("f(digit(k))", "k >= 0", ["k"]),
        ("twice(k) > 0", "k >= 0", ["k"]),
    ],
)
def test_a_heap_is_not_taken_for_an_index(holds, domain, indices):
    statement = read_statement(holds, theory=THEORY.define("twice(i)", "2 * digit(i)"))
    assert statement.domain == domain
    assert [variable.name for variable in statement.variables if variable.is_index] == indices
