"""What a theorem records, what it may rest on, and what the solvers are asked on the way to it."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from induction_proofs import LIBRARY, TWO, claim, theory_of

from fibnim.engines.induction.library import new_library, read_lemmas
from fibnim.games.caps import Factor
from fibnim.kernel.axioms import definitions
from fibnim.kernel.check import check
from fibnim.kernel.evaluation import Evaluation
from fibnim.kernel.induction import checker
from fibnim.kernel.induction.checker import Library
from fibnim.kernel.induction.obligations import rule_definition
from fibnim.kernel.induction.proof import Definition, Fact, Proof, Use
from fibnim.kernel.smt.solvers import Answer, ask
from fibnim.kernel.theorem import Goal, NoAnswer, NotProved, Scope
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.tree import TRUE
from fibnim.language.written_rule import WrittenRule

REGULAR_RULE = WrittenRule(parse("2*t + 1"), proved_regular=True)


@pytest.fixture
def asked(monkeypatch):
    """The text of each query that reaches the solvers."""
    texts = []

    def recording(query, solvers):
        texts.append(query.text)
        return ask(query, solvers)

    monkeypatch.setattr(checker, "ask", recording)
    return texts


def test_a_theorem_names_both_solvers():
    assert [each.split()[0] for each in claim("n > 0").checkers] == ["z3", "cvc5"]


def test_arithmetic_holds_under_any_rule_and_rests_on_nothing():
    for rule in (TWO, WrittenRule(parse("3"))):
        theorem = claim("n > 0", rule=rule)
        assert (theorem.scope, theorem.figures) == (Scope.ARITHMETIC, {"obligations": 1})


def test_only_a_factor_needs_the_lemma_that_factors_are_regular():
    uses = [("rule_is_regular", "n")]
    assert claim("n > 0", uses, rule=REGULAR_RULE).details.lemmas == ()
    assert claim("n > 0", uses).details.lemmas == (LIBRARY.lemma("factor_is_regular"),)


def test_a_definition_is_no_wider_than_the_lemma_that_it_needs(monkeypatch):
    wide = Definition(Fact("wide", ("n",), TRUE, TRUE), Scope.ARITHMETIC, "factor_is_regular")
    monkeypatch.setattr(checker, "definitions", lambda: definitions() | {"wide": wide})
    assert claim("reply(n) == reply(n)", [("wide", "n")]).scope is Scope.FACTOR


def test_a_proof_for_one_factor_is_not_one_for_all():
    uses = [("this_rule", "n")]
    assert claim("reply(n) == 2*n", uses).scope is Scope.THIS_RULE
    with pytest.raises(NotProved, match="one factor at a time"):
        claim("reply(n) == 2*n", uses, every_factor=True)


def test_an_argument_that_is_never_read_still_needs_its_meaning():
    theory = theory_of("one(x) = 1")
    assert claim("one(lag) == 1", theory=theory).scope is Scope.FACTOR
    with pytest.raises(NotProved, match="for factors"):
        claim("one(lag) == 1", theory=theory, rule=REGULAR_RULE)
    with pytest.raises(NotProved, match="says sat"):
        claim("one(1 // (n - 7)) == 1", theory=theory)


@pytest.mark.parametrize("text", ["start == 2", "grundy(1, 1) == 1", "wins(100_001, 100_001)"])
def test_some_true_facts_are_not_computed(text):
    assert evaluate(parse(text), Model(TWO, reach=10, theorems=True), {}) is True
    with pytest.raises(NotProved, match="does not evaluate"):
        claim("n > 0", computed=(parse(text),))


def test_a_case_is_evaluated_and_stands_for_itself_alone():
    def by_cases(holds, high, *values):
        cases = tuple({"k": value} for value in values)
        return claim(holds, ranges={"k": (1, high)}, cases=cases, in_each_case=parse(holds))

    assert by_cases("fib(k) == 1", 2, 1, 2).scope is Scope.ARITHMETIC
    assert by_cases("digit(k) == k + 1", 2, 1, 2).scope is Scope.THIS_RULE
    with pytest.raises(NotProved, match="says sat"):
        by_cases("fib(k) == 1", 3, 1, 2)
    with pytest.raises(NotProved, match="does not evaluate"):
        by_cases("fib(k) == 1", 3, 1, 2, 3)


def test_an_example_may_lie_past_the_reach_of_the_rules():
    assert claim("n > 0", given="wins(n, n)", example={"n": 10**30}).scope is Scope.REGULAR


def test_a_rules_definition_says_nothing_of_takes_below_one():
    holds = rule_definition(TWO).holds
    assert all(evaluate(holds, Model(TWO), {"take": take}) for take in (-1, 0, 1))


def test_an_earlier_theorem_is_a_lemma_only_within_its_range_and_premise():
    small = claim("n < 10", ranges={"n": (1, 9)})
    even = claim("n % 2 == 0", given="n % 4 == 0", example={"n": 4})
    for earlier, holds, low in (
        (small, "n < 10", 1),
        (small, "n > -5", -9),
        (even, "n % 2 == 0", 1),
    ):
        with pytest.raises(NotProved, match="says sat"):
            claim(holds, [("earlier_1", "n")], ranges={"n": (low, None)}, earlier=[earlier])


def test_an_earlier_theorem_is_a_lemma_only_under_its_own_rules():
    doubles = claim("reply(n) == 2*n", [("this_rule", "n")])
    uses = [("earlier_1", "n + 1")]
    assert claim("reply(n + 1) > 2*n", uses, earlier=[doubles]).scope is Scope.THIS_RULE
    with pytest.raises(NotProved, match="not a theorem at factor 1"):
        claim("reply(n + 1) > 2*n", uses, earlier=[doubles], rule=Factor(Fraction(1)))
    with pytest.raises(NotProved, match="no such"):
        claim("reply(n + 1) > 2*n", uses)


def test_a_step_is_proved_before_it_is_cited():
    def steps(**proofs):
        table = {f"{name}(n)": {"holds": "n < 5", "use": uses} for name, uses in proofs.items()}
        return tuple(read_lemmas(table).values())

    with pytest.raises(NotProved, match="`wrong`: z3 says sat"):
        claim("n < 5", [("wrong", "n")], steps=steps(wrong=[]))
    for circle in (steps(hen=["hen(n)"]), steps(hen=["egg(n)"], egg=["hen(n)"])):
        with pytest.raises(NotProved, match="no such"):
            claim("n < 5", [("hen", "n")], steps=circle)


def test_a_measure_of_several_parts_is_ordered_as_in_a_dictionary():
    def by(*args):
        use = Use("hypothesis", tuple(map(parse, args)), parse("m >= 1 and n >= 1"))
        return claim("m + n > 0", Proof((use,), (parse("m"), parse("n"))))

    assert by("m - 1", "9 * n").figures == by("m", "n - 1").figures == {"obligations": 2}
    for args in (("m + 1", "n - 1"), ("m", "n"), ("m - 1", "-n")):
        with pytest.raises(NotProved, match=r"it\.descent"):
            by(*args)


def test_the_model_check_covers_the_induction_hypothesis(asked):
    uses = ["hypothesis(n - 1) when n > 0"]
    table = {"it(n)": {"given": "n >= 0", "holds": "n > -1", "induct": "n", "use": uses}}
    Library(read_lemmas(table)).lemma("it")
    assert "deny" not in asked[-1]
    assert "; hypothesis(n - 1)" in asked[-1]


def test_only_settled_answers_are_remembered(monkeypatch):
    asked = []

    def unsure_at_first(query, solvers):
        asked.append(query.text)
        answers = ask(query, solvers)
        return [answers[0], Answer("cvc5", "unknown")] if len(asked) == 1 else answers

    monkeypatch.setattr(checker, "ask", unsure_at_first)
    patient = Library({})
    with pytest.raises(NoAnswer):
        claim("n > 0", library=patient)
    first, second = (claim("n > 0", library=patient).details for _ in range(2))
    assert first.obligations == second.obligations
    assert len(asked) == 3


def test_a_library_that_is_sent_elsewhere_is_checked_again_there(asked):
    library = new_library()
    library.lemma("scale")
    library.lemma("scale")
    assert len(asked) == 2
    pickle.loads(pickle.dumps(library)).lemma("scale")
    assert len(asked) == 4


def test_threads_that_share_a_library_all_get_their_lemma():
    library = new_library()
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(library.lemma, ["below_source"] * 4))
    assert set(found) == {library.lemma("below_source")}


def test_an_earlier_theorem_does_not_say_that_every_step_of_its_loops_has_a_value():
    holds = "any(1 // (2 - i) == 1 for i in range(5))"
    theorem = check(Goal("it", read_statement(holds), TWO), Evaluation())
    fact = checker.fact_of(theorem, 1)
    for step in range(5):
        assert evaluate(fact.holds, Model(TWO), dict.fromkeys(fact.names, step)) is True
