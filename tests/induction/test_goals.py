"""A goal is true, for all values of its new names, just where the claim is defined and holds."""

from fractions import Fraction
from itertools import product

import pytest
from oracle import UNDEFINED, oracle_for

from fibnim.games.caps import Factor
from fibnim.kernel.induction.goals import goal_of
from fibnim.language.definedness import defined
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.tree import FALSE, TRUE, has_loop

MODEL = Model(Factor(Fraction(2)))
VALUES = range(-3, 7)
PARTIAL = [
    *(f"n {op} {right} < 1" for op in ("//", "%", "**") for right in ("n", "0", "1", "(-1)")),
    "1 // (1 // n) == 1",
    "gap(n) == 2",
    "index(n) < 3",
    "smallest(n - 1) < smallest(4 // n)",
    "wins(n, 4 - n)",
    "is_tail(4 - n, n)",
    "n > 0 and 1 // n == 0 and 1 // (n - 3) == 0",
    "n <= 0 or 1 // n == 1 or 1 // ((n - 1) * (n - 3)) == 0",
    "1 // n == 0 or n == 0",
    "(1 // ((n + 1) * (n - 2)) if 6 // (n + 2) < 3 else 1 // (n * (n - 3))) == 0",
    "sum(1 // (t - 3) for t in range(n)) == 0",
    "sum(t for t in range(2 // n, 2 // (n - 1))) == 0",
]
LOOPS = [
    "all(t != 3 for t in range(n))",
    "all(t != 1 for t in range(n, 4))",
    "not any(t == 3 for t in range(n))",
    "not any(t == 1 for t in range(n, 4))",
    "not not all(t < 2 for t in range(n)) and n != 1 or n == 5",
    "all(t < 2 for t in range(n)) or all(t > 1 for t in range(n))",
    "all(all(s + t != 3 for s in range(t)) for t in range(n))",
    "any(t == n for t in range(1, 4))",
    "not all(t != n for t in range(1, 4))",
    "all(t != n for t in range(1, 4)) == (n > 2)",
    "sum(t * n for t in range(2, 4)) == 10",
    "any(all(s != t for s in range(n)) for t in range(2, 4))",
    "all(t < 3 for t in range(sum(n for s in range(2)) - n))",
    "sum(n for t in range(24)) == 48",
    "sum(n for t in range(20, 22)) == 4",
    "sum(n for t in range(3, 3)) + sum(n for t in range(-12, 12)) == 24",
    "n == 2**2 and 1 < 2",
    "n == digit(2)",
]


@pytest.mark.parametrize("text", PARTIAL)
def test_defined_is_true_exactly_where_python_finds_a_value(text):
    for n in VALUES:
        has_value = oracle_for(2)(text, {"n": n}) != UNDEFINED
        assert evaluate(defined(parse(text)), MODEL, {"n": n}) is has_value, n


@pytest.mark.parametrize(
    "text", ["n // 1 + n % -1 + n**0 > 0", "n > 0 or all(t < 1 or t > n for t in range(n))"]
)
def test_what_is_always_defined_needs_nothing(text):
    assert defined(parse(text)) == TRUE


@pytest.mark.parametrize(
    ("holds", "given"),
    [
        *((text, None) for text in PARTIAL[:-2] + LOOPS),
        ("4 // n > 1", "n != 0 and 4 // (n - 2) > 0"),
        ("n > 4", "any(t == 2 for t in range(n))"),
    ],
)
def test_a_goal_means_what_its_claim_means(holds, given):
    goal = goal_of("it", read_statement(holds, given))
    assert not has_loop(goal.holds)
    assert goal.names[0] == "n"
    for n in VALUES:
        premise, conclusion = (oracle_for(2)(text, {"n": n}) for text in (given or "True", holds))
        cases = product([n], *[VALUES] * (len(goal.names) - 1))
        met = all(evaluate(goal.holds, MODEL, dict(zip(goal.names, c, strict=True))) for c in cases)
        assert met is (premise is False or premise is conclusion is True), n


@pytest.mark.parametrize(
    "holds",
    [
        "any(t == 3 for t in range(n))",
        "not all(t != 3 for t in range(n))",
        "all(t != 3 for t in range(n)) == (n > 0)",
        "(not any(t == 3 for t in range(n))) == (n > 0)",
        "(not all(t == 3 for t in range(n))) == (n > 0)",
        "sum(t for t in range(n)) > 0",
        "sum(n for t in range(25)) > 0",
        "sum(n for t in range(9, 0)) + sum(n for t in range(13)) > sum(n for t in range(12))",
    ],
)
def test_any_other_loop_stays_in_the_goal(holds):
    assert has_loop(goal_of("it", read_statement(holds)).holds)


def test_a_goal_keeps_every_name_and_its_range():
    statement = read_statement("sum(m for t in range(0)) < n", None, {"m": (-2, 5), "n": (3, None)})
    goal = goal_of("it", statement)
    assert (goal.names, goal.given) == (("m", "n"), parse("m >= -2 and n >= 3 and m <= 5"))


def test_an_endless_all_becomes_a_name():
    goal = goal_of("it", read_statement("all(t != 3 for t in count(n))"))
    met = [
        all(evaluate(goal.holds, MODEL, dict(zip(goal.names, (n, t), strict=True))) for t in VALUES)
        for n in (3, 4)
    ]
    assert met == [False, True]


def test_only_the_eager_goal_asks_for_values_after_a_loop_has_stopped():
    statement = read_statement("any(1 // (1 - t) > 0 for t in range(n + 1))")
    exact, eager = (goal_of("it", statement, eager=each) for each in (False, True))
    assert evaluate(exact.holds, MODEL, dict.fromkeys(exact.names, 1)) is True
    assert evaluate(eager.holds, MODEL, dict.fromkeys(eager.names, 1)) is False


def test_constants_are_worked_out():
    assert goal_of("it", read_statement("n < 10**20")).holds == parse(f"n < {10**20}")
    assert goal_of("it", read_statement("2**20 < 5")).holds == FALSE
