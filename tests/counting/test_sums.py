"""Sums by automata against plain loops, and against values that are known."""

from fractions import Fraction
from functools import cache

import pytest
from counts import searched
from hypothesis import given, settings
from hypothesis import strategies as st

import fibnim
from fibnim.engines.counting.calculator import Calculator
from fibnim.engines.counting.sources import Verified
from fibnim.errors import Undecided, Undefined
from fibnim.games.caps import Factor
from fibnim.language.functions import fibonacci
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.parser import parse

TESTS = ["wins(n, 1)", "n % 3 == 1", "terms(n) == 2", "is_digit(n + 1)", "2*n > m", "True"]
LEAVES = [
    *("n", "m", "3", "-2", "terms(n)", "terms(n + 1)", "smallest(n)", "least_win(n)", "n // 3"),
    *("largest(n)", "index(largest(n))", "shift(n)", "n % 5", "abs(n - 9)", "min(n, 20)"),
    *("terms(n) // 2", "fib(index(smallest(n)))", "(-2)**index(smallest(n))", "(n - 30) // 4"),
    "sum(1 for t in range(1, n + 1) if is_tail(t, n))",
    "sum(t for t in range(n - 20, n))",
    "max(t for t in range(n) if is_tail(t, n))",
    "sum(terms(n + i) for i in range(2))",
]
leaves = st.sampled_from(LEAVES)
summands = st.one_of(
    leaves,
    st.builds("({}) {} ({})".format, leaves, st.sampled_from("+-*"), leaves),
    st.builds("({} if {} else {})".format, leaves, st.sampled_from(TESTS), leaves),
)


@cache
def calculator_at(factor):
    rule = Factor(Fraction(factor))
    return Calculator(rule, lambda _, work: work(automata_at(factor)))


@cache
def automata_at(factor):
    return searched(Factor(Fraction(factor)), Verified)


def both_ways(text, factor, case):
    """The value by automata and by the interpreter, each None where there is none."""
    tree, calculator, found = parse(text), calculator_at(factor), []
    calculator.start_afresh()
    automata_at(factor).steps_left = 10**8
    plain = Model(Factor(Fraction(factor)))
    for way in (
        lambda: calculator.by_automata(tree, case, automata_at(factor)),
        lambda: evaluate(tree, plain, case),
    ):
        try:
            found.append(way())
        except Undefined:
            found.append(None)
    return found


@settings(max_examples=30)
@given(summands, st.integers(-2, 60), st.integers(-3, 90), st.sampled_from([-4, 7, 1234]))
def test_random_sums_agree_with_plain_loops(summand, low, length, m):
    for factor in (1, 2):
        text = f"sum({summand} for n in range({low}, {low + length}))"
        counted, looped = both_ways(text, factor, {"m": m})
        assert counted == looped


@pytest.mark.parametrize("summand", LEAVES)
def test_each_summand_agrees_at_every_end(summand):
    for low, high in [(1, 2), (1, 14), (5, 5), (8, 13), (13, 90), (-7, 30), (-9, -2)]:
        counted, looped = both_ways(f"sum({summand} for n in range({low}, {high}))", 2, {"m": 3})
        assert counted == looped


@pytest.mark.parametrize("factor", ["5/2", "7/2", "4", "8"])
@pytest.mark.parametrize("summand", ["terms(n)", "smallest(n)", "n * terms(n)", "least_win(n)"])
def test_sums_that_need_no_adder(factor, summand):
    for high in (9, 100, 2345):
        counted, looped = both_ways(f"sum({summand} for n in range(3, {high}))", factor, {})
        assert counted == looped > 0


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sum(least_win(n) for n in range(1, 23416728348467686))", 842043391019219959),
        (
            "sum(max(t for t in range(n) if t == 0 or not wins(n - t, 2*t)) "
            "for n in range(1, 10**18 + 1)) % 10**8",
            88351299,
        ),
        ("sum(1 for n in range(1, 2**30 + 1) if xor(n, 2*n, 3*n) == 0)", 2178309),
        ("sum(terms(n) for n in range(1, 10**17))", 2252639041804718029),
        ("sum(1 for n in range(1, 2**600 + 1) if n & 2*n == 0)", fibonacci(602)),
        ("sum(n*n for n in range(-10**40, 10**40))", (2 * 10**120 + 10**40) // 3),
        ("sum(n for n in range(7, 10**20, 1000))", sum([7, 10**20 - 993]) * 10**17 // 2),
        ("sum(sum(1 for n in range(10**k)) for k in range(20))", int("1" * 20)),
        ("min(n for n in count(10**30) if not opener_wins(n))", fibonacci(146)),
        ("max(n for n in range(10**30) if is_digit(n))", fibonacci(145)),
        ("max(terms(n) for n in range(10**9))", 21),
        ("min(terms(n) for n in range(fib(80) + 1, fib(81)))", 2),
        ("any(is_digit(100*n) for n in range(1, fib(150) // 100))", False),
        ("any(is_digit(100*n) for n in range(1, 10**30))", True),
    ],
)
def test_known_values(text, value):
    assert fibnim.evaluate(text) == value


def test_a_recursion_far_past_any_table():
    define = "G(n) = 0 if n == 0 else n - G(G(n - 1))"
    assert fibnim.evaluate("G(fib(150))", define=[define]) == fibonacci(149)


def test_the_first_step_with_no_value_is_named():
    with pytest.raises(Undecided, match=r"n = 10\^12"):
        fibnim.evaluate("sum(smallest(abs(n - 10**12)) for n in range(10**17))")


def test_an_empty_extreme_has_no_value():
    with pytest.raises(Undecided):
        fibnim.evaluate("max(n for n in range(fib(90) + 1, fib(91)) if is_digit(n))")
