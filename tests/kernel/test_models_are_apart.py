"""Nothing that an engine's model has found may reach the kernel's."""

import json
from fractions import Fraction

import pytest

from fibnim.claims.files import theory_in
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Factor
from fibnim.language.expressions import read_expression
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model

# The mover loses just at the digits from 3 on. 3 is a digit at factor 2, and not at factor 1.
GAME = """
format = 1

[[game]]
name = "{name}"
position = ["n"]
moves = ["split(1, 1) if n >= 3 and {test}"]
misere = true
"""
# A claim that compares winners with numerals is first tried with factor 1's digits.
CLAIMS = """
[[claim]]
name = "first"
holds = "{name}_wins(n) {op} (smallest(n) < n and wins(n, n - 1))"
range = {{ n = "3..3" }}

[[claim]]
name = "won"
holds = "{name}_wins(3)"

[[claim]]
name = "lost"
holds = "not {name}_wins(3)"
"""


@pytest.mark.parametrize(("name", "op", "first"), [("a", "==", "checked"), ("b", "!=", "refuted")])
def test_a_trial_with_other_digits_leaves_a_misere_sum_as_it_is(cli, tmp_path, name, op, first):
    file = tmp_path / "claims.toml"
    file.write_text((GAME + CLAIMS).format(name=name, op=op, test="is_digit(n)"))
    results = json.loads(cli("check", file, "--jobs", 1, "--json").out)["results"]
    assert [each["verdict"] for each in results] == [first, "refuted", "proved"]


def test_the_rules_alone_borrow_no_winner_from_a_model_with_theorems():
    theory = theory_in(GAME.format(name="c", test="wins(n, 1)"))
    tree, rule = read_expression("c_wins(n)", None, theory), Factor(Fraction(2))
    assert evaluate(tree, Model(rule, reach=5, theorems=True), {"n": 9}) is False
    assert evaluate(tree, Model(rule, reach=9), {"n": 9}) is False
    with pytest.raises(LimitExceeded):
        evaluate(tree, Model(rule, reach=5), {"n": 9})
