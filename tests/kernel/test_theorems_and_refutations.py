"""What the kernel refuses, whichever checker is behind it."""

from dataclasses import dataclass, replace
from fractions import Fraction

import pytest

from fibnim.claims.evidence import Proved, Refuted
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Factor
from fibnim.kernel import evaluation
from fibnim.kernel.check import check
from fibnim.kernel.evaluation import Evaluation
from fibnim.kernel.replay import NotRefuted, Refutation, denial, refute
from fibnim.kernel.theorem import Accepted, Goal, NotProved, Scope
from fibnim.language.model import Model
from fibnim.language.statement import read_statement
from fibnim.language.written_rule import read_written_rule

TWO, THREE = Factor(Fraction(2)), Factor(Fraction(3))
IRREGULAR = read_written_rule("t % 3")
REGULAR = replace(read_written_rule("t + 1"), proved_regular=True)


def evaluated(holds, given=None, rule=TWO, lemmas=(), **goal):
    return check(Goal("it", read_statement(holds, given), rule, **goal), Evaluation(), lemmas)


@pytest.mark.parametrize(
    ("holds", "scope"),
    [
        ("2**10 == 1024", Scope.ARITHMETIC),
        ("not nim_wins(1, 2, 3)", Scope.ARITHMETIC),
        ("sum(least_win(n) for n in range(1, 14)) == 43", Scope.THIS_RULE),
        ("lag == 2", Scope.THIS_RULE),
    ],
)
def test_a_true_closed_claim_is_a_theorem(holds, scope):
    assert evaluated(holds).scope is scope


@pytest.mark.parametrize(
    ("holds", "given"),
    [
        ("1 == 2", None),
        ("n == n", None),
        ("1 == 1", "1 == 2"),
        ("smallest(0) == 0 or True", None),
        ("all(i >= 0 for i in count())", None),
        ("wins(10**30, 1) or True", None),
    ],
)
def test_evaluation_refuses_the_rest(holds, given):
    with pytest.raises(NotProved):
        check(Goal("it", read_statement(holds, given), TWO), Evaluation(1_000))


def test_evaluation_keeps_to_the_certificates_steps_and_to_the_limit(monkeypatch):
    goal = Goal("it", read_statement("all(i >= 0 for i in range(5000))"), TWO)
    assert check(goal, Evaluation()).goal == goal
    with pytest.raises(NotProved):
        check(goal, Evaluation(100))
    monkeypatch.setattr(evaluation.limits, "CASE_STEPS", 100)
    with pytest.raises(NotProved):
        check(goal, Evaluation(10**9))


def test_a_theorem_cannot_be_made_or_moved_outside_the_kernel():
    theorem, false = evaluated("1 == 1"), Goal("it", read_statement("1 == 2"), TWO)
    with pytest.raises((TypeError, ValueError)):
        replace(theorem, goal=false)
    with pytest.raises(TypeError):
        replace(theorem, goal=false, seal=object())
    with pytest.raises(TypeError):
        Proved(false)
    with pytest.raises(TypeError):
        Refutation(false.statement, TWO, {}, None, False, object())
    with pytest.raises(TypeError):
        Refuted(false, None)


def test_a_certificate_cannot_bring_its_own_checker():
    @dataclass
    class Obliging:
        method = "os"

    with pytest.raises(NotProved):
        check(Goal("it", read_statement("1 == 2"), TWO), Obliging())


def test_a_lemma_must_be_a_theorem_under_the_rule():
    lemma = evaluated("is_digit(5)")
    assert evaluated("1 == 1", lemmas=[lemma]).scope is Scope.ARITHMETIC
    for wrong in ({"rule": THREE, "lemmas": [lemma]}, {"lemmas": [lemma.goal]}):
        with pytest.raises(NotProved):
            evaluated("1 == 1", **wrong)


def test_a_proof_for_one_factor_is_none_for_all():
    assert evaluated("1 == 1", every_factor=True).scope is Scope.ARITHMETIC
    with pytest.raises(NotProved):
        evaluated("is_digit(5)", every_factor=True)


@pytest.mark.parametrize(
    ("scope", "covered"),
    [
        (Scope.ARITHMETIC, [TWO, THREE, REGULAR, IRREGULAR]),
        (Scope.REGULAR, [TWO, THREE, REGULAR]),
        (Scope.FACTOR, [TWO, THREE]),
        (Scope.THIS_RULE, [TWO]),
    ],
)
def test_a_scope_covers_its_rules_and_no_others(monkeypatch, scope, covered):
    monkeypatch.setattr(evaluation, "verify", lambda *_: Accepted(scope, ()))
    theorem = evaluated("1 == 1" if scope is Scope.ARITHMETIC else "is_digit(5)")
    assert list(filter(theorem.holds_under, [TWO, THREE, REGULAR, IRREGULAR])) == covered
    if scope in (Scope.REGULAR, Scope.FACTOR):
        with pytest.raises(NotProved):
            evaluated("is_digit(5)", rule=IRREGULAR)


FALSE_AT_FOUR = read_statement("terms(n) <= terms(n + 1)", "n != 7", {"n": (2, 11)})


def test_a_false_case_is_a_refutation():
    found = refute(FALSE_AT_FOUR, Model(TWO), {"n": 4, "other": 1})
    assert (found.case, found.proof, found.by_theorem) == ({"n": 4}, None, False)


@pytest.mark.parametrize("case", [{"n": 3}, {"n": 7}, {"n": 12}, {}])
def test_no_other_case_is(case):
    with pytest.raises(NotRefuted):
        refute(FALSE_AT_FOUR, Model(TWO), case)


def test_an_undefined_value_is_no_refutation():
    with pytest.raises(Undefined):
        refute(read_statement("gap(n) > 5"), Model(TWO), {"n": 1})


def test_a_case_past_the_interpreter_needs_a_theorem_of_its_own_denial():
    statement, case = read_statement("wins(n, 1)"), {"n": 610}

    def proof(at, rule=TWO):
        return check(Goal("it", denial(statement, at), rule), Evaluation())

    short = Model(TWO, reach=100)
    with pytest.raises(LimitExceeded):
        refute(statement, short, case)
    right = proof(case)
    assert refute(statement, short, case, right).proof is right
    for wrong in (proof({"n": 377}), proof(case, Factor(Fraction(1))), right.goal):
        with pytest.raises(NotRefuted):
            refute(statement, short, case, wrong)


def test_no_checker_can_make_a_theorem_about_numerals_hold_where_they_end(monkeypatch):
    monkeypatch.setattr(evaluation, "verify", lambda *_: Accepted(Scope.ARITHMETIC, ()))
    assert evaluated("terms(n) == terms(n)").scope is Scope.REGULAR
    assert evaluated("lag == lag").scope is Scope.FACTOR
    with pytest.raises(NotProved):
        evaluated("terms(n) == terms(n)", rule=IRREGULAR)
