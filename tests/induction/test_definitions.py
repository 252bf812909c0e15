"""The axioms are true of the games, as the reference solver plays them."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from fibnim.games.caps import Factor
from fibnim.kernel.axioms import definitions
from fibnim.kernel.induction.obligations import rule_definition
from fibnim.kernel.theorem import Scope
from fibnim.language.interpreter import evaluator
from fibnim.language.model import ReferenceModel
from fibnim.language.parser import parse
from fibnim.language.tree import implies
from fibnim.language.written_rule import read_written_rule

FACTORS = [Factor(Fraction(text)) for text in ("1", "3/2", "2", "7/2", "8")]
RULES = [read_written_rule(text) for text in ("2*t - 1", "t + 1", "t**2")]


def outcomes(fact, rule):
    """None where the premise fails. An undefined value would raise."""
    model = ReferenceModel(rule)
    given, holds = evaluator(fact.given, model), evaluator(fact.holds, model)
    span = range(-2, 16 if len(fact.names) > 2 else 45)
    for values in product(span, repeat=len(fact.names)):
        case = dict(zip(fact.names, values, strict=True))
        yield holds(case) if given(case) else None


@pytest.mark.parametrize("name", definitions())
def test_definition_is_true_and_defined_throughout(name):
    definition = definitions()[name]
    for rule in FACTORS + (RULES if definition.scope < Scope.FACTOR else []):
        assert set(outcomes(definition.fact, rule)) - {None} == {True}, rule


@pytest.mark.parametrize("rule", FACTORS + RULES, ids=str)
def test_a_rules_own_definition_is_true(rule):
    assert set(outcomes(rule_definition(rule), rule)) == {True}


def test_a_false_definition_would_be_noticed():
    fact = definitions()["smallest_term"].fact
    wrong = replace(fact, holds=implies(fact.given, parse("smallest(n) == largest(n)")))
    assert False in set(outcomes(wrong, FACTORS[2]))
