"""The normal form is trusted, so it must keep every value and every lack of one."""

from fractions import Fraction
from random import Random

import pytest
from expressions import FACTORS, RULES, THEORY, Writer
from respelling import respelt

from fibnim.claims.files import catalogue
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Factor
from fibnim.language.bounds import always_defined, least_value
from fibnim.language.interpreter import evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.normal_form import normal
from fibnim.language.parser import parse
from fibnim.language.printing import text_of
from fibnim.language.statement import read_statement
from fibnim.language.tree import Kind, operations
from fibnim.language.written_rule import read_written_rule

TWO = Factor(Fraction(2))


def value(tree, model, case):
    try:
        return evaluator(tree, model, steps=5_000)(case)
    except Undefined:
        return None


def test_it_keeps_values_and_what_is_undefined():
    random, compared, undefined, total = Random(7), 0, 0, 0
    for _ in range(600):
        written = random.random() < 0.3
        rule = read_written_rule(random.choice(RULES)) if written else None
        rule = rule or Factor(Fraction(random.choice(FACTORS)))
        writer, model = (
            Writer(random, factor=not written, large=False, newer=random.random() < 0.4),
            Model(rule, reach=60),
        )
        tree = parse(random.choice((writer.truth, writer.truth, writer.number))(3), theory=THEORY)
        lows = {"n": random.randint(-2, 2), "q": random.randint(-2, 2)}
        forms = [normal(tree, rule if written else None), normal(tree, rule, lows)]
        least = None if kind_of(tree) is Kind.TRUTH else least_value(tree, lows)
        for _ in range(4):
            case = {
                name: low + random.choice((0, random.randrange(9))) for name, low in lows.items()
            }
            try:
                expected, *found = (value(each, model, case) for each in (tree, *forms))
            except LimitExceeded:
                continue
            assert found == [expected, expected], (text_of(tree), case, rule)
            if always_defined(tree, lows, rule):
                assert expected is not None, (text_of(tree), case)
                total += 1
            assert None in (least, expected) or least <= expected, (text_of(tree), case)
            compared, undefined = compared + 1, undefined + (expected is None)
    assert compared > 1700
    assert min(undefined, total) > 150


@pytest.mark.parametrize(
    ("text", "golden"),
    [
        ("(n + isqrt(5*n*n)) // 2", True),
        ("(isqrt(5 * n**2) + 3*n + 4) // 2", True),
        ("(abs(n - q) + isqrt(5 * (n - q)**2)) // 2", True),
        ("(2*n + isqrt(5 * (2*n)**2)) // 2", True),
        ("(n + isqrt(5*n*n) + smallest(q) - smallest(q)) // 2", True),
        ("(n + isqrt(5*n*n) + 1) // 2", False),
        ("(n + isqrt(5*n*q)) // 2", False),
        ("(n + isqrt(6*n*n)) // 2", False),
        ("(n + isqrt(5*n*n) + 2*factor) // 2", False),
    ],
)
def test_the_golden_ratio_is_recognised_and_stays_exact(text, golden):
    tree, model = parse(text), Model(Factor(Fraction(5, 2)))
    assert ("floor_phi" in operations(normal(tree))) == golden
    for case in ({"n": n, "q": q} for n in range(-9, 10) for q in (0, 4)):
        assert value(normal(tree), model, case) == value(tree, model, case)


@pytest.mark.parametrize("claim", catalogue(), ids=lambda claim: claim.name)
def test_a_respelt_claim_has_the_same_key(claim):
    random, statement = Random(claim.name), claim.statement
    ranges = {variable.name: (variable.low, None) for variable in statement.variables}
    for at_two in (False, True) * 4:
        holds, given = (
            text_of(respelt(tree, random, at_factor_two=at_two))
            for tree in (statement.holds, statement.given)
        )
        other = read_statement(holds, given, ranges)
        assert other.key_at(TWO) == statement.key_at(TWO), (holds, given)
        assert at_two or other.key == statement.key, (holds, given)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("smallest(n) < q", "smallest(n) <= q"),
        ("wins(n, q) == (n <= q)", "wins(n, q) == (q <= n)"),
        ("n > 1 and smallest(n - 1) > 0", "smallest(n - 1) > 0 and n > 1"),
        ("smallest(n - 1) - smallest(n - 1) + n > 0", "n > 0"),
        ("reply(n - 1) >= 0", "2 * (n - 1) >= 0"),
        ("floor(factor * n) < q", "factor * n < q + 1"),
    ],
)
def test_other_meanings_have_other_keys(one, other):
    one, other = read_statement(one), read_statement(other)
    assert one.key != other.key
    assert one.key_at(TWO) != other.key_at(TWO)


def test_names_are_matched_by_their_parts():
    one = read_statement("wins(heap, cap) == (smallest(heap) <= cap)")
    other = read_statement("(a >= smallest(b)) == wins(b, a)")
    assert other.names_from(one) == {"heap": "b", "cap": "a"}
