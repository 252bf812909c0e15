"""The checked automaton of a random expression accepts just where the interpreter says true."""

import os
from itertools import product

import pytest
from automata.random_formulas import BINARY, OF_A_RULE, WINNERS, ZECKENDORF, Formulas

from fibnim.api.inputs import read_rule
from fibnim.engines.automata.budget import TooLarge
from fibnim.engines.automata.predicates import checked_predicate
from fibnim.errors import Undefined
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.language.expressions import read_expression
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Kind, free_names
from fibnim.numerals.numeration import read_numeration

# Set this variable for a longer run.
FORMULAS = int(os.environ.get("FIBNIM_FORMULAS", "10"))


def disagreements(text, rule, below=14, spec=None):
    named = spec and read_numeration(spec)
    tree = read_expression(text, Kind.TRUTH, PRELUDE.in_numeration(named))
    names, run = free_names(tree), evaluator(tree, Model(rule))
    found = checked_predicate(tree, names, rule, 60_000, numeration=named or rule_numeration(rule))
    digit, wrong = found.numeration.place, []
    for values in product(range(below if len(names) > 1 else 6 * below), repeat=len(names)):
        case = dict(zip(names, values, strict=True))
        try:
            expected = run(case)
        except Undefined:
            expected = False
            assert not found.total
        held = [digit(found.strides[n] * v) if n in found.strides else v for n, v in case.items()]
        word = numeral_system(found.numeration).word(held)
        if {found.automaton.accepts(word), found.automaton.accepts([0, 0, *word])} != {expected}:
            wrong.append(values)
    return wrong


@pytest.mark.parametrize(
    ("factor", "spec", "extra"),
    [
        (1, None, BINARY + OF_A_RULE),
        (2, None, ZECKENDORF + OF_A_RULE),
        (2, "base:3", ["3 ** index(largest({0}))"]),
        (2, "base:4", BINARY[:3]),
        (2, "pell", ["isqrt(2*{v}*{v})"]),
        (2, "1,3:3,-1", []),
        (2, "1,3,4,11:0,4,0,-1", ["isqrt(3*{v}*{v})"]),
        (2, "1,2:0,6", []),
    ],
    ids=lambda each: "" if isinstance(each, list) else str(each),
)
def test_random_expressions(factor, spec, extra):
    rule, decided = read_rule(factor, None), 0
    for seed in range(FORMULAS):
        text = Formulas(seed, extra, [] if spec else WINNERS).test(["a", "b"], 2)
        try:
            assert disagreements(text, rule, spec=spec) == [], text
            decided += 1
        except TooLarge:
            continue
    assert decided >= 0.9 * FORMULAS


@pytest.mark.parametrize("factor", ["3/2", "5/2", 3, "7/2", 8])
@pytest.mark.parametrize(
    "text",
    [
        "a + 1 == b",
        "a + 3 <= b",
        "a - smallest(a) == b or a - largest(a) == b",
        "term(a, 1) == b",
        "gap(a) == 5 or terms(a) % 3 == 0",
        "a > 30 and is_tail(b, a)",
        "digit(k + 1) - digit(k) == digit(j)",
    ],
)
def test_what_needs_no_adder(factor, text):
    assert disagreements(text, read_rule(factor, None), below=36) == []


@pytest.mark.parametrize(
    ("factor", "rule"), [("5/2", None), (None, "t + 1"), (None, "2*t - 1"), (None, "2*t + 1")]
)
@pytest.mark.parametrize("text", ["shift(a) == b", "2*a + 3 <= b", "a % 4 == 1", "reply(a) == b"])
def test_numerals_with_irregular_digits(factor, rule, text):
    assert disagreements(text, read_rule(factor, rule), below=45) == []


@pytest.mark.parametrize(
    "text",
    [
        "fib(2*k + 1) - 1 == n",
        "fib(k) + fib(k + 3) > n",
        "digit(min(k, 4)) < n and k // 2 % 3 == 1",
        "any(digit(i) == n for i in range(k, k + 3)) and digit(k) > 1",
        "all(n * i != 12 for i in range(-3, 5))",
        "terms(n) >= 3 and any(term(n, i) == 8 for i in range(3))",
        "term(n, terms(n) - 2) == m",
        "any(term(n, i + 1) == 3*term(n, i) - 1 for i in range(terms(n) - 1))",
        "any(term(n, i) - term(n, i - 1) == m for i in range(1, terms(n)))",
        "all(term(n, i) > 1 or i == 1 for i in range(terms(n) + 1))",
        "max(term(n, i) for i in range(terms(n)) if i % 2 == 1) == m",
        "n - term(n, 1) == m",
        "sum(is_digit(n + i) for i in range(12)) == 3",
        "any(is_digit(-t) for t in range(n - 9, 0))",
        "min(t for t in count(n) if is_digit(t)) == m",
        "all(smallest(t) > 1 for t in range(n - 2, 3))",
        "any(smallest(5 - t) == 2 for t in range(n, 9))",
        "(n - 30) // -4 == m - 2",
        "(n - 30) % -7 == m - 6",
    ],
)
def test_loops_indices_and_signs(text):
    assert disagreements(text, read_rule(2, None)) == []


@pytest.mark.parametrize("text", ["a & -a == b", "a | -b == -3", "xor(-a, -b) > 4", "4**k < a"])
def test_bits_of_negative_numbers(text):
    assert disagreements(text, read_rule(1, None), below=20) == []


@pytest.mark.parametrize("spec", ["base:3", "base:10", "1,3:2,1", "tribonacci", "1,3,9:4,-4,2"])
@pytest.mark.parametrize(
    "text",
    [
        "term(n, 1) == m or term(n, terms(n) - 2) == m + 1",
        "gap(n) == 0 or gap(n) >= 2 and terms(n) % 3 == 0",
        "is_tail(m, n) and not has_term(n, m)",
        "n - smallest(n) == m or n - largest(n) == m",
        "any(term(n, i + 1) == term(n, i) for i in range(terms(n) - 1))",
        "max(term(n, i) for i in range(terms(n)) if i % 2 == 1) == m",
        'n < m and matches(n + 1, ".*1(00)*")',
    ],
)
def test_a_place_value_may_be_a_term_several_times(spec, text):
    assert disagreements(text, read_rule(2, None), below=24, spec=spec) == []
