"""What a theorem records, and what the checker asks of the solvers on the way to it."""

from dataclasses import replace
from fractions import Fraction

import pytest

from fibnim.engines.induction.library import checker, definitions, lemmas, read_lemmas
from fibnim.games.caps import Factor
from fibnim.kernel.induction.checker import Checker, NotProved, rule_definition
from fibnim.kernel.induction.proof import Definition, Fact, Proof, Scope, Use
from fibnim.kernel.smt.solvers import Answer, ask
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.tree import FALSE, TRUE
from fibnim.language.written_rule import WrittenRule

TWO = Factor(Fraction(2))


def claim(holds, *uses, given=None, rule=TWO, n=1, computed=(), by=None):
    statement = read_statement(holds, given)
    proof = Proof(tuple(Use(name, (parse("n"),)) for name in uses), computed=computed)
    return (by or checker()).claim(
        "it", statement, proof, written_for=statement, rule=rule, example={"n": n}
    )


def test_a_theorem_cannot_be_copied_with_another_statement():
    real = checker().lemma("scale")
    with pytest.raises((TypeError, ValueError), match="seal"):
        replace(real, fact=replace(real.fact, holds=FALSE))


def test_a_theorem_names_both_solvers():
    assert [each.split()[0] for each in claim("n > 0").checkers] == ["z3", "cvc5"]


def test_arithmetic_holds_under_any_rule_and_rests_on_nothing():
    for rule in (TWO, WrittenRule(parse("3"))):
        theorem = claim("n > 0", rule=rule)
        assert (theorem.scope, theorem.lemmas) == (Scope.ARITHMETIC, ())


def test_only_a_factor_needs_the_lemma_that_factors_are_regular():
    written = WrittenRule(parse("2*t + 1"), proved_regular=True)
    assert claim("n > 0", "rule_is_regular", rule=written).lemmas == ()
    assert claim("n > 0", "rule_is_regular").lemmas == (checker().lemma("factor_is_regular"),)


def test_a_definition_is_no_wider_than_the_lemma_that_it_needs():
    wide = Definition(Fact("wide", ("n",), TRUE, TRUE), Scope.ARITHMETIC, "factor_is_regular")
    assert claim("n > 0", "wide", by=Checker(definitions() | {"wide": wide}, lemmas())).scope is (
        Scope.FACTOR
    )


@pytest.mark.parametrize("text", ["start == 2", "grundy(1, 1) == 1", "wins(100_001, 100_001)"])
def test_some_true_facts_are_not_computed(text):
    assert evaluate(parse(text), Model(TWO, reach=10, theorems=True), {}) is True
    with pytest.raises(NotProved, match="does not evaluate"):
        claim("n > 0", computed=(parse(text),))


def test_an_example_may_lie_past_the_reach_of_the_rules():
    assert claim("n > 0", given="wins(n, n)", n=10**30).scope is Scope.REGULAR


def test_a_rules_definition_says_nothing_of_takes_below_one():
    holds = rule_definition(TWO).holds
    assert all(evaluate(holds, Model(TWO), {"take": take}) for take in (-1, 0, 1))


def test_the_model_check_covers_the_induction_hypothesis():
    asked = []

    def recording(query, solvers):
        asked.append(query.text)
        return ask(query, solvers)

    uses = ["hypothesis(n - 1) when n > 0"]
    table = read_lemmas(
        {"it(n)": {"given": "n >= 0", "holds": "n > -1", "induct": "n", "use": uses}}
    )
    Checker({}, table, recording).lemma("it")
    assert "deny" not in asked[-1]
    assert "; hypothesis(n - 1)" in asked[-1]


def test_only_settled_answers_are_remembered():
    asked = []

    def unsure_at_first(query, solvers):
        asked.append(query.text)
        answers = ask(query, solvers)
        return [answers[0], Answer("cvc5", "unknown")] if len(asked) == 1 else answers

    patient = Checker({}, {}, unsure_at_first)
    with pytest.raises(NotProved, match="cvc5 says unknown"):
        claim("n > 0", by=patient)
    assert claim("n > 0", by=patient).obligations == claim("n > 0", by=patient).obligations
    assert len(asked) == 3
