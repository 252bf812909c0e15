"""The normal form, definedness, bounds and unfolding, each branch against the interpreter."""

from fractions import Fraction
from itertools import product
from math import isqrt

import pytest

from fibnim.errors import Undefined
from fibnim.games.caps import Factor
from fibnim.language.bounds import always_defined, least_value, unsettled
from fibnim.language.definedness import defined
from fibnim.language.definitions import body_at, unfolded
from fibnim.language.interpreter import Unsettled, evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.normal_form import normal
from fibnim.language.parser import parse
from fibnim.language.printing import text_of
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import TRUE, Function, Kind, free_names, functions_of
from fibnim.language.written_rule import read_written_rule

TWO, HALVES = Factor(Fraction(2)), Factor(Fraction(5, 2))
THREE = read_written_rule("3")
THEORY = PRELUDE


def isqrt_of(model, x):
    return isqrt(x)


for head, body in {
    "first(a, b)": "a",
    "over(a)": "6 // a",
    "small(a, b)": "a < 2",
    "twice(a)": "over(a) + over(a - 1)",
    "some(a)": "any(2 // (2 - t) > 0 for t in range(a))",
    "down(a)": "0 if a == 0 else down(a - 2) + 1",
    "stuck(a)": "0 if a < 1 else stuck(a) if a == 2 else stuck(a - 1)",
    "nest(a)": "0 if a <= 0 else a - nest(nest(a - 1) + (a == 3))",
    "pair(a, b)": "b if a == 0 else pair(a, b - 1) if b > 0 else pair(a - 1, 1)",
    "rise(a, b)": "0 if b == 2 else rise(a, b + 1) if a < 2 else rise(a + 1, 2)",
    "won(a)": "any(not won(a - t) or 1 // (a - 3) > 0 for t in range(1, a + 1))",
    "lazy(a)": "a <= 0 or any(lazy(a - 1 + t) for t in range(2))",
    "early(a)": "0 if a < 0 else early(a - 1)",
    "both(a)": "a == 0 or (both(a - 1) and 1 // (a - 2) < 5)",
    "scan(a)": "0 if a <= 0 else sum(1 // (2 - t) for t in range(scan(a - 1), scan(a - 1) + a))",
}.items():
    THEORY = THEORY.define(head, body)
# A function with no body, as a program may add one.
THEORY = THEORY.including(Function("root", ("x",), Kind.INTEGER, None, isqrt_of, "x >= 0"))

EXPRESSIONS = """
n // q; n % (q - 1); n // 0; n % 1; n // -1; 2 ** n; n ** 0; n ** -1; n << q; n >> q; n >> 0
gap(n + q); smallest(smallest(n) - 1); nim_wins(n, q, 1); shared_wins(n, 1, q); digit(n)
n > 0 and 1 // n > 0; n == 0 or q == 0 or 1 // n < 1 // q; 1 // n > 0 and n > 0 and 1 // q > 0
1 // n if q > 0 else 1 // (n - 1); 1 if 1 // n > 0 else 2; 1 if not n > q else 2
sum(1 // (t - 1) for t in range(n, q)); sum(t for t in range(1 // n, 2 // q))
all(1 // (2 - t) > 0 for t in range(n, q + 2)); any(1 // (2 - t) > 0 for t in range(n, q + 2))
all(1 // t < 0 for t in range(n, 3)); any(t > n for t in range(q)); all(t > n for t in range(q))
min(1 // t for t in range(n, q) if t != 1); max(t for t in range(n, q) if 1 // t < 1)
min(1 // t for t in range(n, q) if t != 0); min(t for t in count(n) if 3 // (2 - t) > 1 or t > 3)
any(3 // (2 - t) > 1 or t > 3 for t in count(n)); all(3 // (2 - t) < 2 and t < 4 for t in count(n))
any(t > 2 for t in count(1 // n)); all(t >= 0 and smallest(t + 1) > 0 for t in range(n, 2))
first(n, 1 // q); first(n, q // 0); first(n, 1 + smallest(q)); first(n, (1 // q) // 2); twice(n)
small(n, 1 // q); some(n + q); down(n); stuck(n); nest(n + q); pair(n, q); rise(n, q); won(n + q)
not True or n > 0; n > 0 or False; (0 * (1 // n)) * q; (n + isqrt(-5 * (n*n))) // 2
(n > 0) == (not wins(2, 1)); 1 // n - 1 // n < q; reply(1 // n + 9)
reply(smallest(q - 1)); (n - n) * q; (0 * n) * (0 * q); all(n > 0 for t in range(1 // n, 2))
min(t for t in range(1 // n, 3)); all(1 // (2 - t) < 1 for t in range(1 // n, 4)); lazy(n); early(n)
all(1 // (2 - t) < 1 and t < 4 for t in count(1 // n)); min(t for t in count(n) if t > 1); root(n)
(abs(n) + 0) // 2 + (5*n + isqrt(125*n*n)) // 2; won(n) == small(q, 0); small(n, 0) == won(q)
both(n); scan(n); down(1 // n) + 1
n < q; n <= q; n > q + 1; n >= 2*q; n == q; q == n; n != -q; 3 - n < q; 3 < n; n - n < 1; 0 == 1 - n
factor * n < q; q < factor * n; -n < factor; factor - n <= 1; factor * n == 2*q; factor < 3
(n > 0) == (q > 0); (n > 0) != (q > 0); (n > 0) == True; False == (n > 0); not not n > 0
(not wins(2, q + 2)) == (n <= 0); not (n > 0 or q > 0); 1 < 2; not 1 < 2; 1 // 0 + n; 2 + 3
smallest(n) - smallest(n); 0 * (1 // n); (2*n + 2) * (3*q - 3); (n - n) * (1 // q); n * q - q * n
(n + 1) ** 2; (n + 1) ** 3; -(n - q) * 2; n - 1 + 1; min(q, n) - max(q, n); xor(q + 2, n + 2)
floor(n); floor(factor * n); floor(factor) + n; (factor * n) // 2; reply(n); reply(n + 1)
reply(smallest(n)); reply(2) + n; reply(n + 2) + reply(q + 3); (n + isqrt(5*n*n)) // 2
(abs(n) + isqrt(5*n*n)) // 2; (n + 1 + isqrt(5 * (n + 1)**2)) // 2; (3*n + isqrt(45*n*n)) // 2
(n + isqrt(5*n*n) + 4*q - 2) // 2; (n + isqrt(5*n*n) + q) // 2; (n + isqrt(5*n*n)) // 3
(n + isqrt(7*n*n)) // 2; (n + isqrt(-5*n*n)) // 2; (q + isqrt(5*n*q)) // 2
(n + isqrt(10*n*n)) // 2
(n + isqrt(5*n*n) + 0 * (1 // q)) // 2; (n + 2*isqrt(5*n*n)) // 2; isqrt(0*n*n) // 2
"""
SAME = """
n < q = not q <= n; n + n > q = q + 1 <= 2*n; n != q = not q == n; 2*n + 1 - n = n + 1; 2 + 3 = 5
n > 0 or q > 0 = q > 0 or n > 0; n > 0 and q > 0 = q > 0 and n > 0; (n > 0) == True = n > 0
(n > 0) == (q > 0) = (q <= 0) == (n <= 0); wins(n, q) == is_digit(n) = is_digit(n) == wins(n, q)
1 if n > q else 2 = 2 if n <= q else 1
any(t > n for t in range(q)) = not all(t <= n for t in range(q))
any(t > n for t in count()) = not all(t <= n for t in count()); (n + 1) ** 2 = (1 + n) * (n + 1)
(2*n) * (3*q) = 6 * (q*n); min(n, q) = min(q, n); gcd(n, q) = gcd(q, n); floor(n) = n; n - n = 0
factor * n = n + n; reply(n) = 2*n; 1 < 2 = True; not 1 < 2 = False; smallest(n) - smallest(n) = 0
(n + isqrt(5*n*n)) // 2 = floor_phi(n); (3*n + isqrt(5*n**2)) // 2 = floor_phi(n) + n
(2*n + isqrt(20*n*n)) // 2 = floor_phi(2*n); 1 // 2 + n = n; min(2, 3) + n = n + 2; -n = 0 - n
all(reply(t) > n for t in range(1, q)) = all(2*t > n for t in range(1, q)); 2 == n - q = q + 2 == n
reply(smallest(n - 1)) = 2 * smallest(n - 1); n < 2*q = not 2*q <= n; q <= n = not n + 1 <= q
(9*n + isqrt(405*n*n)) // 2 = floor_phi(9*n); n > 0 or True = True or n > 0
"""


def entries(text):
    return [entry.strip() for line in text.strip().splitlines() for entry in line.split(";")]


def values(tree, model, names, low):
    run, found = evaluator(tree, model, steps=2_000), []
    for case in product(range(low, 4), repeat=len(names)):
        try:
            found.append(run(dict(zip(names, case, strict=True))))
        except Undefined:
            found.append(None)
        except Unsettled:
            # These searches end within a few steps or never, and only `defined` makes the latter.
            found.append(False)
    return found


@pytest.mark.parametrize("text", entries(EXPRESSIONS))
def test_definedness_is_exact_and_unfolding_keeps_it(text):
    tree = parse(text, theory=THEORY)
    grid = Model(HALVES), free_names(tree), -2
    expected = values(tree, *grid)
    has_value = [value is not None for value in expected]
    assert values(defined(tree), *grid) == has_value
    assert values(unfolded(tree), *grid) == expected
    assert kind_of(unfolded(tree)) is kind_of(tree)
    assert all(function.recursive or not function.body for function in functions_of(unfolded(tree)))
    assert all(map(bool.__le__, values(defined(tree, eager=True), *grid), has_value))


@pytest.mark.parametrize("text", entries(EXPRESSIONS))
def test_the_normal_form_keeps_every_value(text):
    tree = parse(text, theory=THEORY)
    names = free_names(tree)
    for rule, low in [(HALVES, -2), (TWO, 0), (TWO, 1), (THREE, 0)][: 4 - ("factor" in text)]:
        grid, lows = (Model(rule), names, low), dict.fromkeys(names, low)
        expected = values(tree, *grid)
        assert values(normal(tree, rule, lows), *grid) == expected, (rule, low)
        assert not (always_defined(tree, lows, rule) and None in expected)
        if rule is HALVES:
            assert values(normal(tree), *grid) == expected


@pytest.mark.parametrize("pair", entries(SAME))
def test_two_spellings_have_one_form(pair):
    one, other = (normal(parse(text), TWO, {"n": 1, "q": 1}) for text in pair.split(" = "))
    assert text_of(one) == text_of(other)


@pytest.mark.parametrize(
    ("text", "least"),
    [
        *[("n + 3", 5), ("n - 3", -1), ("n * (n + 1)", 6), ("(n - 2) * n", 0), ("7 // 2", 3)],
        *[("n // 1", 2), ("m % 1", 0), ("smallest(m)", 1), ("q + n", 1), ("q * n", None)],
        *[("n * q", None), ("n - n", None), ("n // n", None), ("n // -1", None), ("m % 0", None)],
        *[("n // 0", None), ("n % -2", None), ("m + 1", None), ("1 + m", None), ("-n", None)],
    ],
)
def test_least_values(text, least):
    assert least_value(parse(text), {"n": 2, "q": -1}) == least


@pytest.mark.parametrize(
    ("text", "always"),
    [
        ("smallest(n) + n // 2 + n ** 0 + n % -1 + 2 ** n", True),
        ("n > 5 or smallest(n) > 0", True),
        ("all(smallest(t) > 0 for t in range(n, 9)) and all(2**t > 0 for t in count())", True),
        ("smallest(n) + smallest(n - 1)", False),
        ("all(smallest(t) > 0 for t in range(9))", False),
        ("min(t for t in count() if t > n)", False),
    ],
)
def test_what_is_plainly_defined(text, always):
    assert always_defined(parse(text), {"n": 1}) is always
    assert always_defined(parse(text), {"n": 1}, TWO) is always
    assert always_defined(parse(text), {"n": 1}, THREE) is False


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("index(smallest(n)) + index(largest(n + 1))", "True"),
        ("index(smallest(n - 1))", "n - 1 >= 1"),
        ("index(n + 1)", "is_digit(n + 1)"),
        ("n > 5 or smallest(n) > smallest(n - 1)", "not not n > 5 or n - 1 >= 1"),
        ("sum(terms(t) + terms(n - t) for t in range(9))", "all(n - t >= 0 for t in range(9))"),
        ("sum(smallest(n) for n in range(9))", "all(n >= 1 for n in range(9))"),
    ],
)
def test_only_what_is_plainly_true_is_dropped(text, left):
    assert unsettled(defined(parse(text)), {"n": 1}) == parse(left)


def test_what_needs_nothing_is_plainly_true_and_eagerness_reaches_into_definitions():
    plain = "n // 1 + n ** 0 > 0 or all(t > 0 for t in range(n)) or any(t > n for t in count())"
    assert defined(parse(plain)) == TRUE
    assert always_defined(parse("n + 1"), {}, THREE)
    assert values(defined(parse("some(n)", theory=THEORY), eager=True), None, ["n"], 3) == [False]
    assert text_of(unfolded(parse("first(n, -q + q // 2 % 3)", theory=THEORY))) == "n"


def test_a_search_with_no_end_has_a_value_if_every_step_has_one_unless_it_seeks_a_least():
    step = "1 // (t + 1) > 5"
    for loop, op in [
        (f"any({step} for t in count())", "or"),
        (f"min(t for t in count() if {step})", "any"),
    ]:
        assert defined(parse(loop)).op == op


def test_one_unfolding():
    call = parse("first(n + 1, q)", theory=THEORY)
    assert body_at(call.function, call.args) == parse("n + 1")


def test_a_written_rule_is_spelt_out_and_zero_is_not_negative():
    assert normal(parse("reply(n)"), THREE, {"n": 1}) == parse("3")
    assert normal(parse("(n + isqrt(5*n*n)) // 2"), lows={"n": 0}) == parse("floor_phi(n)")


@pytest.mark.parametrize("text", ["nim_wins(n, 1)", "nim_wins(1, n)", "shared_wins(1, n, 2)"])
def test_every_heap_of_a_game_is_a_size(text):
    assert values(defined(parse(text, theory=PRELUDE)), Model(THREE), ["n"], -1) == [
        False,
        True,
        True,
        True,
        True,
    ]
