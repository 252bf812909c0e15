import pickle

import pytest

from fibnim import InvalidInput
from fibnim.errors import Undefined
from fibnim.games.caps import Factor
from fibnim.language.definedness import defined
from fibnim.language.definitions import unfolded
from fibnim.language.expressions import read_expression
from fibnim.language.games import read_game
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import sources
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.printing import text_of
from fibnim.language.theory import PRELUDE
from fibnim.numerals.numeration import read_numeration

TERNARY = PRELUDE.define("low(n)", "smallest(n)").in_numeration(read_numeration("base:3"))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("digit(4)", 81),
        ("terms(7)", 3),
        ("term(7, 2)", 3),
        ("gap(7)", 0),
        ("shift(7)", 21),
        ("low(18)", 9),
        ("index(27)", 3),
        ("is_tail(4, 7)", True),
        ("is_digit(2)", False),
        ('matches(7, "21")', True),
        ('matches(7, "021")', False),
        ('matches(0, "")', True),
    ],
)
def test_numerals_are_read_in_the_theorys_numeration_and_need_no_rule(text, value):
    tree = pickle.loads(pickle.dumps(read_expression(text, None, TERNARY)))
    assert tree == read_expression(text, None, TERNARY)
    assert (evaluate(tree, None, {}), sources(tree), text_of(tree)) == (value, set(), text)


@pytest.mark.parametrize(("text", "has_value"), [("gap(2)", True), ("index(2)", False)])
def test_a_domain_is_in_that_numeration_too(text, has_value):
    assert evaluate(defined(read_expression(text, None, TERNARY)), None, {}) is has_value


def test_a_numeration_does_not_change_a_game():
    entry = {"name": "g", "position": ["n"], "moves": ["n - low(n) if n > 0"]}
    theory = TERNARY.with_game(read_game(entry, TERNARY))
    tree = read_expression("g_wins(2) + 10 * low(2)", None, theory)
    assert evaluate(tree, Model(Factor(2)), {}) == 11


def test_a_pattern_has_only_the_numerations_figures():
    assert evaluate(read_expression('matches(4, "101")', None), Model(Factor(2)), {}) is True
    with pytest.raises(InvalidInput, match="has the figure 2, and in a rule's numerals"):
        read_expression('matches(n, "2")', None)
    with pytest.raises(InvalidInput, match="has the figure 3, and in base 3"):
        read_expression('matches(n, "[0-3]")', None, TERNARY)


def test_a_table_has_a_value_only_inside_it():
    entries, tree = (0, 1, 1, 1, -2, 7, 7), parse("(0, 1, 1, 1, -2, 7, 7)[i]")
    for spelling in (tree, unfolded(tree)):
        assert tuple(evaluate(spelling, None, {"i": i}) for i in range(7)) == entries
        inside = [evaluate(defined(spelling), None, {"i": i}) for i in (-1, 0, 6, 7)]
        assert inside == [False, True, True, False]
    with pytest.raises(Undefined, match=r"\[i\] is undefined unless 0 <= i < 7"):
        evaluate(tree, None, {"i": -1})


@pytest.mark.parametrize(
    "text",
    [
        "sum(t * n for t in (1, 2, n) if t != 2)",
        "max(t % 3 + n for t in [n, 5] if t > 0)",
        "min(n + t for n in (n, 1) for t in (n, 9))",
        "all(t < n for t in (1, 3))",
        "any(lag == n for lag in (1, 4))",
    ],
)
def test_a_loop_over_a_list_means_what_python_means(text):
    for n in range(1, 6):
        assert evaluate(parse(text), None, {"n": n}) == eval(text, {"n": n})  # noqa: S307


def test_a_users_name_wins_over_a_built_in_one():
    theory = PRELUDE.define("smallest(start)", "start + 1")
    assert evaluate(parse("smallest(wins)", theory=theory), None, {"wins": 4}) == 5
    with pytest.raises(InvalidInput, match="an earlier definition uses the built-in smallest"):
        TERNARY.define("smallest(n)", "n")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("t & (t - 1) == 0", "(t & (t - 1)) == 0"),
        ("a | b & c > 1 << n + 1", "(a | (b & c)) > 1 << (n + 1)"),
        ("not a == b", "not (a == b)"),
        ("a < 1 or b < 1 and c < 1", "a < 1 or (b < 1 and c < 1)"),
        ("-a // b * c", "((-a) // b) * c"),
        ("2 * n % 3", "(2 * n) % 3"),
        ("-a**b**c", "-(a**(b**c))"),
        ("n % 7 not in (0, 2)", "n % 7 not in (0, 2)"),
        ("xor(a, b, c) + (a < b)", "xor(a, b, c) + (a < b)"),
    ],
)
def test_brackets_stand_wherever_a_reader_could_doubt(written, shown):
    assert text_of(parse(written)) == shown
    assert parse(shown) == parse(written)
