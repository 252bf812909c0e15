"""The checker accepts the written proofs, and refuses each way of cheating."""

from dataclasses import replace
from fractions import Fraction

import pytest
from induction_proofs import LIBRARY, claim, library_with

from fibnim.claims.files import catalogue_claim
from fibnim.engines.induction.library import lemmas, read_lemmas, with_certificate, written_proof
from fibnim.errors import Undecided
from fibnim.games.caps import Factor
from fibnim.kernel.axioms import definitions, prerequisites
from fibnim.kernel.induction import checker
from fibnim.kernel.induction.checker import Library
from fibnim.kernel.induction.proof import Definition, Fact, Lemma, Proof, Use
from fibnim.kernel.smt.agreement import BrokeDown
from fibnim.kernel.smt.solvers import Answer, ask
from fibnim.kernel.theorem import NoAnswer, NotProved, Scope
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.tree import Name, Number
from fibnim.language.written_rule import WrittenRule

REGULAR_RULE = WrittenRule(parse("2*t + 1"), proved_regular=True)


def test_every_written_lemma_is_proved_by_both_solvers():
    for name in lemmas():
        theorem = LIBRARY.lemma(name)
        assert [each.split()[0] for each in theorem.checkers] == ["z3", "cvc5"]
        assert name in theorem.obligations
    assert LIBRARY.lemma("pair_rule").scope is Scope.REGULAR
    assert LIBRARY.lemma("certificate_is_sound").scope is Scope.FACTOR
    assert LIBRARY.lemma("cancel").scope is Scope.ARITHMETIC


def test_a_theorem_lists_its_lemmas_before_itself():
    names = [each.fact.name for each in LIBRARY.lemma("below_source").with_lemmas()]
    assert names == ["digit_exceeds_index", "digits_increase", "reply_never_falls", "below_source"]


@pytest.mark.parametrize("argument", ["n", "n + 1", "2 * n"])
def test_hypothesis_at_the_same_or_a_larger_argument_is_refused(argument):
    cheat = {"given": "n >= 1", "holds": "n < 5", "induct": "n", "use": [f"hypothesis({argument})"]}
    with pytest.raises(NotProved) as refusal:
        library_with({"cheat(n)": cheat}).lemma("cheat")
    assert refusal.value.step == "cheat.descent"
    assert "(check-sat)" in refusal.value.query


def test_one_bad_use_of_the_hypothesis_is_refused_beside_a_good_one():
    uses = ["hypothesis(n - 1) when n > 1", "hypothesis(n)"]
    cheat = {"given": "n >= 1", "holds": "n < 5", "induct": "n", "use": uses}
    with pytest.raises(NotProved, match=r"cheat\.descent"):
        library_with({"cheat(n)": cheat}).lemma("cheat")


def test_descent_below_zero_is_refused():
    cheat = {"holds": "n > 5", "induct": "n", "use": ["hypothesis(n - 1)"]}
    with pytest.raises(NotProved, match=r"cheat\.descent"):
        library_with({"cheat(n)": cheat}).lemma("cheat")


def test_descent_to_minus_one_is_refused_and_to_zero_is_not():
    lemma = {"given": "n >= 0", "holds": "n > -2", "induct": "n"}
    table = {
        "low(n)": {**lemma, "use": ["hypothesis(n - 1)"]},
        "fine(n)": {**lemma, "use": ["hypothesis(n - 1) when n >= 1"]},
    }
    assert set(library_with(table).lemma("fine").obligations) == {"fine", "fine.descent"}
    with pytest.raises(NotProved, match=r"low\.descent"):
        library_with(table).lemma("low")


def test_hypothesis_is_not_available_where_its_condition_fails():
    cheat = {
        "given": "n >= 1",
        "holds": "n < 5",
        "induct": "n",
        "use": ["hypothesis(n) when n < 0"],
    }
    with pytest.raises(NotProved, match="`cheat`: z3 says sat"):
        library_with({"cheat(n)": cheat}).lemma("cheat")


def test_hypothesis_cannot_justify_its_own_descent():
    cheat = {"holds": "False", "induct": "n", "use": ["hypothesis(n)"]}
    with pytest.raises(NotProved, match=r"cheat\.descent"):
        library_with({"cheat(n)": cheat}).lemma("cheat")


@pytest.mark.parametrize("measure", [None, "factor * n", "n > 0"])
def test_induction_needs_an_integer_measure(measure):
    cheat = {"given": "n >= 1", "holds": "n > 0", "use": ["hypothesis(n - 1) when n > 1"]}
    cheat |= {} if measure is None else {"induct": measure}
    with pytest.raises(NotProved, match="no integer measure"):
        library_with({"cheat(n)": cheat}).lemma("cheat")


def test_circular_lemmas_are_refused():
    table = {
        "hen(n)": {"holds": "n < 5", "use": ["egg(n)"]},
        "egg(n)": {"holds": "n < 5", "use": ["hen(n)"]},
        "itself(n)": {"holds": "n < 5", "use": ["itself(n)"]},
    }
    with pytest.raises(NotProved, match="circular: hen -> egg -> hen"):
        library_with(table).lemma("hen")
    with pytest.raises(NotProved, match="circular"):
        library_with(table).lemma("itself")


def test_a_definition_waits_for_the_lemma_that_it_needs():
    holds = "k - source(k) < reply(1) * (reply(1) + 1)"
    uses = {"given": "k >= 0", "holds": holds, "use": ["final_lag(k)"]}
    with pytest.raises(NotProved, match="circular"):
        library_with({"lag_is_bounded(k)": uses}).lemma("lag_is_bounded")


@pytest.mark.parametrize("name", prerequisites())
def test_a_lemma_that_the_definitions_need_cannot_be_swapped_for_an_easy_one(name):
    (variable,) = prerequisites()[name].names
    easy = {f"{name}({variable})": {"holds": "True", "use": []}}
    with pytest.raises(NotProved, match="what the definitions need"):
        library_with(easy).lemma(name)


def test_a_refused_lemma_stays_refused_and_takes_its_users_with_it():
    table = {
        "wrong(n)": {"holds": "n < 5", "use": []},
        "user(n)": {"holds": "n < 6", "use": ["wrong(n)"]},
    }
    one = library_with(table)
    for name in ("wrong", "user", "wrong"):
        with pytest.raises(NotProved, match="`wrong`: z3 says sat"):
            one.lemma(name)


def test_a_lemmas_premise_must_be_met_where_it_is_used():
    with pytest.raises(NotProved, match="says sat"):
        claim("reply(x) <= reply(y)", [("reply_never_falls", "x", "y")])


def test_contradictory_premise_is_refused():
    table = {"empty(n)": {"given": "n > 0 and n < 0", "holds": "n == 7", "use": []}}
    with pytest.raises(NotProved, match="contradictory"):
        library_with(table).lemma("empty")


def test_contradictory_definitions_are_refused(monkeypatch):
    clash = Definition(Fact("clash", (), parse("True"), parse("digit(0) == 2")), Scope.REGULAR)
    table = read_lemmas({"anything(n)": {"holds": "n == 7", "use": ["first_digit()", "clash()"]}})
    monkeypatch.setattr(checker, "definitions", lambda: definitions() | {"clash": clash})
    with pytest.raises(NotProved, match="contradictory"):
        Library(table).lemma("anything")


def test_pair_rule_without_monotonicity_is_refused(monkeypatch):
    regular = definitions()["rule_is_regular"]
    weaker = replace(regular, fact=replace(regular.fact, holds=parse("t <= reply(t)")))
    monkeypatch.setattr(checker, "definitions", lambda: definitions() | {"rule_is_regular": weaker})
    with pytest.raises(NotProved, match="says sat"):
        library_with({}).lemma("pair_rule")


def test_the_step_that_needs_monotonicity_fails_without_it():
    lemma = lemmas()["smaller_take_is_answered"]
    uses = tuple(use for use in lemma.proof.uses if use.name != "reply_never_falls")
    table = lemmas() | {lemma.fact.name: Lemma(lemma.fact, replace(lemma.proof, uses=uses))}
    with pytest.raises(NotProved) as refusal:
        Library(table, LIBRARY).lemma("pair_rule")
    assert refusal.value.step == "smaller_take_is_answered"


def test_a_window_one_index_short_is_not_proved_to_last():
    lemma = lemmas()["window_holds_for_ever"]
    short = "0 <= i <= k and i + 1 - source(i) == j and i + j - source(i + j - 1) == j"
    wrong = Lemma(replace(lemma.fact, given=parse(short, helpers=True)), lemma.proof)
    with pytest.raises(NotProved):
        Library(lemmas() | {lemma.fact.name: wrong}, LIBRARY).lemma(lemma.fact.name)


@pytest.mark.parametrize(
    "changed", ["wins(heap, cap) == (largest(heap) <= cap)", "wins(heap, cap) or cap < heap"]
)
def test_proof_of_a_claim_whose_text_changed_is_refused(changed):
    written = written_proof(catalogue_claim("pair-rule").statement)
    statement = read_statement(changed)
    assert written_proof(statement) is None
    with pytest.raises(NotProved, match="says sat"):
        claim(changed, written.proof)


def test_the_goal_comes_from_the_claim_even_if_the_proof_lies_about_itself():
    with pytest.raises(NotProved, match="says sat"):
        claim("wins(heap, cap) == (largest(heap) <= cap)", [("pair_rule", "heap", "cap")])


def test_a_proof_does_not_cover_a_wider_range():
    statement = read_statement(
        "wins(heap, cap) == (smallest(heap) <= cap)", None, {"heap": (0, None)}
    )
    assert written_proof(statement) is None
    assert claim("n >= 1").scope is Scope.ARITHMETIC
    with pytest.raises(NotProved):
        claim("n >= 1", ranges={"n": (0, None)})
    assert claim("n <= 9", ranges={"n": (1, 9)}).scope is Scope.ARITHMETIC
    with pytest.raises(NotProved):
        claim("n <= 9", ranges={"n": (1, 10)})


@pytest.mark.parametrize(
    ("holds", "given"),
    [
        ("n // (n - 10**20) * 0 == 0", None),
        ("gap(n) == gap(n)", None),
        ("smallest(n - 1) == smallest(n - 1)", None),
        ("n > 0", "5 // (n - 9) < 99"),
        ("all(1 // (t - 7) < 9 for t in range(n))", None),
        ("n > 0 or 1 // 0 == 0 and False", "n % (n - 3) < 99"),
    ],
)
def test_every_value_must_be_proved_defined(holds, given):
    with pytest.raises(NotProved, match="says sat"):
        claim(holds, given=given)


@pytest.mark.parametrize(
    "holds",
    [
        "all(t < n for t in range(n))",
        "not any(t >= n for t in range(n))",
        "all(t >= n for t in range(n, 2*n))",
        "any(t == 2 and n > 0 for t in range(3))",
        "sum(t * n for t in range(1, 4)) == 6 * n",
        "not all(t < 2 or n < 0 for t in range(3))",
        "not any(n > 0 for t in range(0))",
        "sum(n for t in range(3, 3)) == 0",
    ],
)
def test_true_loops_are_proved(holds):
    assert claim(holds).scope is Scope.ARITHMETIC


@pytest.mark.parametrize(
    ("holds", "given"),
    [
        ("all(t < n - 1 for t in range(n))", None),
        ("all(t > 0 for t in range(n))", None),
        ("not any(t == 7 for t in range(n))", None),
        ("any(t == 7 for t in range(n))", None),
        ("not all(t < 7 for t in range(n))", None),
        ("n < 5", "all(t >= 0 for t in range(n))"),
        ("all(t < 7 for t in range(n)) == (n > 0)", None),
        ("(n > 9 if all(t < 7 for t in range(n)) else True)", None),
        ("any(t == 3 and n > 0 for t in range(3))", None),
        ("all(t < 2 or n < 0 for t in range(3)) == True", None),
        ("sum(t * n for t in range(1, 4)) == 10 * n", None),
        ("all(all(s == t for s in range(n)) for t in range(n))", None),
    ],
)
def test_false_loops_are_not(holds, given):
    with pytest.raises(Undecided):
        claim(holds, given=given)


@pytest.mark.parametrize("example", [{"n": 1}, {"n": 0}, {}, {"n": 99}])
def test_a_claim_needs_a_case_that_meets_its_premise(example):
    with pytest.raises(NotProved, match="example"):
        claim("n == n", given="n % 9 == 0", example=example, ranges={"n": (1, 50)})


def test_an_example_with_no_value_is_no_example():
    with pytest.raises(NotProved, match="example"):
        claim("n == n", given="gap(n) > 0")


@pytest.mark.parametrize(
    "computed", ["digit(5) == 14", "digit(k) == digit(k)", "lag == 2", "gap(1) == 0", "digit(0)"]
)
def test_a_computed_fact_is_recomputed(computed):
    with pytest.raises(NotProved, match="does not evaluate to true"):
        claim("1 == 1", computed=(parse(computed),))


def test_a_computed_fact_makes_the_theorem_one_rules_own():
    assert claim("digit(5) == 13", computed=(parse("digit(5) == 13"),)).scope is Scope.THIS_RULE
    assert claim("reply(t) == 2*t", [("this_rule", "t")]).scope is Scope.THIS_RULE
    assert claim("factor == 2", [("this_rule", "1")]).scope is Scope.THIS_RULE
    with pytest.raises(NotProved, match="says sat"):
        claim("reply(t) == 2*t", [("this_rule", "t")], rule=Factor(Fraction(5, 2)))


def test_a_lemma_cannot_depend_on_one_rule():
    table = {"doubles(t)": {"given": "t >= 1", "holds": "reply(t) == 2*t", "use": ["this_rule(t)"]}}
    with pytest.raises(NotProved, match="one rule"):
        library_with(table).lemma("doubles")
    fact = Fact("fifth", (), parse("True"), parse("digit(5) == 13"))
    with pytest.raises(NotProved, match="does not evaluate"):
        Library({"fifth": Lemma(fact, Proof((), computed=(fact.holds,)))}).lemma("fifth")


@pytest.mark.parametrize(("lag", "start"), [(4, 5), (5, 8), (5, 10), (6, 9)])
def test_a_wrong_certificate_is_refused(lag, start):
    holds, rule = f"lag == {lag} and start == {start}", Factor(Fraction(7, 2))
    with pytest.raises(NotProved):
        claim(holds, with_certificate(Proof(()), lag, start), rule=rule)
    right = claim("lag == 5 and start == 9", with_certificate(Proof(()), 5, 9), rule=rule)
    assert right.scope is Scope.THIS_RULE


def test_theorems_reach_only_the_rules_that_they_are_for():
    proof = [("pair_rule", "n", "n"), ("smallest_is_a_digit", "n")]
    assert claim("wins(n, n)", proof, rule=REGULAR_RULE).scope is Scope.REGULAR
    with pytest.raises(NotProved, match="not proved regular"):
        claim("wins(n, n)", proof, rule=WrittenRule(parse("2*t + 1")))
    with pytest.raises(NotProved, match="not proved regular"):
        claim("digit(n) == digit(n)", rule=WrittenRule(parse("3")))
    for uses in ([("reply_adds", "n", "n")], [("reply_of_factor", "n"), ("this_rule", "1")]):
        with pytest.raises(NotProved, match="for factors"):
            claim("reply(n) == reply(n)", uses, rule=REGULAR_RULE)
    with pytest.raises(NotProved, match="for factors"):
        claim("lag == lag", rule=REGULAR_RULE)


def test_a_theorem_used_at_a_factor_rests_on_factors_being_regular():
    theorem = claim("reply(t) >= t", [("rule_is_regular", "t")])
    assert [lemma.fact.name for lemma in theorem.details.lemmas] == ["factor_is_regular"]


@pytest.mark.parametrize(
    ("use", "complaint"),
    [
        (Use("no_such_lemma", ()), "no such"),
        (Use("opener", ()), "takes 1 integer"),
        (Use("opener", (parse("factor"),)), "takes 1 integer"),
        (Use("opener", (Number(1), Name("n"))), "takes 1 integer"),
    ],
)
def test_malformed_uses_are_refused(use, complaint):
    with pytest.raises(NotProved, match=complaint):
        claim("n > 0", Proof((use,)))


def test_a_fact_must_quantify_all_of_its_names():
    table = {
        "loose(n)": {"given": "m > 0", "holds": "m + n > n", "use": []},
        "user(m)": {"holds": "m == m", "use": ["loose(1)"]},
    }
    with pytest.raises(NotProved, match="does not quantify"):
        library_with(table).lemma("user")


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
@pytest.mark.parametrize("status", ["sat", "unknown", "", None])
def test_one_solver_is_never_enough(solver, status, monkeypatch):
    def dissenting(query, solvers):
        answers = [a if a.solver != solver else Answer(solver, status) for a in ask(query, solvers)]
        return [answer for answer in answers if answer.status is not None]

    monkeypatch.setattr(checker, "ask", dissenting)
    with pytest.raises(NoAnswer) as refusal:
        Library(lemmas()).lemma("scale")
    assert isinstance(refusal.value, BrokeDown) == (status == "sat")


def test_an_unknown_model_check_is_not_a_pass(monkeypatch):
    def unsure(query, solvers):
        return ask(query, solvers) if len(solvers) == 2 else [Answer("z3", "unknown")]

    monkeypatch.setattr(checker, "ask", unsure)
    with pytest.raises(NoAnswer, match="contradictory"):
        Library(lemmas()).lemma("reply_never_falls")


def test_a_solver_that_gave_up_is_asked_again(monkeypatch):
    moods = iter(["unknown"])

    def moody(query, solvers):
        mood = next(moods, None)
        return [Answer(solver, mood) for solver in solvers] if mood else ask(query, solvers)

    monkeypatch.setattr(checker, "ask", moody)
    patient = Library(lemmas())
    with pytest.raises(NotProved):
        patient.lemma("scale")
    assert patient.lemma("scale").fact.name == "scale"
