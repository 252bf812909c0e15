from fractions import Fraction

import pytest
from faults import PAIR_RULE, planted, shifted_cap, skipped_digit, wrong_digit

from fibnim.api.checking import check
from fibnim.engines import bounded_step
from fibnim.engines.bounded_step import bounded_step_tasks
from fibnim.games.caps import Factor
from fibnim.games.reference import take_away_solver
from fibnim.kernel.smt.solvers import Answer
from fibnim.language.statement import read_statement
from fibnim.language.written_rule import read_written_rule
from fibnim.numerals.system import Numerals

TWO = Factor(Fraction(2))
TWO_TERMS = "terms(n) >= 2"


def stepped(holds, rule=TWO, given=None):
    (task,) = bounded_step_tasks(read_statement(holds, given), rule)
    return task.evidence([task.run(0)])


@pytest.mark.parametrize("name", ["1", "2", "43/11", "2*t + 1", "t + 1 + 5 // (t + 5)"])
def test_the_pair_rule_is_checked_below_the_last_digit_listed(name):
    rule = read_written_rule(name) if "t" in name else Factor(Fraction(name))
    evidence = stepped("wins(n, q) == (smallest(n) <= q)", rule)
    assert (evidence.verdict, evidence.scope["digits"]) == ("checked", 64)
    assert evidence.scope["max_heap"] == str(Numerals(rule).digit(64) - 1)


@pytest.mark.parametrize(
    "plant", [wrong_digit(5), wrong_digit(5, -1), skipped_digit(7), shifted_cap(1), shifted_cap(-1)]
)
def test_an_early_fault_gives_a_position_that_the_reference_solver_confirms(plant):
    with planted(plant):
        heap, cap = stepped(PAIR_RULE).counterexample.witness.values()
        won = take_away_solver(TWO).wins((heap, min(cap, heap)))
        assert won != (Numerals(TWO).smallest(heap) <= cap)


@pytest.mark.parametrize("plant", [wrong_digit(50), wrong_digit(50, -1), skipped_digit(50)])
def test_a_late_wrong_digit_gives_a_move_that_replays(plant):
    with planted(plant):
        numerals = Numerals(TWO)
        (task,) = bounded_step_tasks(read_statement(PAIR_RULE), TWO)
        found = task.failing_model(numerals.first(65))
        heap, take, cap = found["heap"], found["take"], found["cap"]
        assert numerals.digit(49) <= heap < numerals.digit(51)
        assert 1 <= take <= min(heap, cap)
        leaves_a_win = numerals.move(heap - take, 2 * take) is not None
        named = numerals.move(heap, cap)
        assert (named == take and leaves_a_win) or (named is None and not leaves_a_win)
        # No solver of the rules reaches that heap, so nothing is refuted and nothing passes.
        evidence = stepped(PAIR_RULE)
    assert evidence.verdict == "unknown"
    assert "the step fails at heap" in evidence.summary


def test_digits_are_asked_about_one_by_one_only_if_they_lack_the_common_facts(monkeypatch):
    asked, ask = [], bounded_step.ask
    monkeypatch.setattr(bounded_step, "ask", lambda q, by: asked.append(q.text) or ask(q, by))
    tenth = f" {Numerals(TWO).digit(10)})"
    assert stepped(PAIR_RULE).verdict == "checked"
    assert [tenth in text for text in asked] == [False]
    asked.clear()
    with planted(wrong_digit(63)):
        assert stepped(PAIR_RULE).verdict == "unknown"
    assert tenth in asked[0]


def test_the_common_facts_do_not_pass_a_false_strategy():
    assert stepped("wins(n, q) == (largest(n) <= q)").verdict == "refuted"


def test_a_falling_rule_does_not_pass():
    rule = read_written_rule("1 if t == 3 else 2*t")
    heap, cap = stepped(PAIR_RULE, rule).counterexample.witness.values()
    won = take_away_solver(rule).wins((heap, min(cap, heap)))
    assert won != (Numerals(rule).smallest(heap) <= cap)


def test_a_take_with_no_reply_is_not_passed_over():
    evidence = stepped(PAIR_RULE, read_written_rule("2*t + 0 * (1 // (t - 10**9))"))
    assert evidence.verdict == "unknown"
    assert evidence.summary.endswith("may have no value at t = 10^9")


@pytest.mark.parametrize(
    ("holds", "factor", "verdict"),
    [
        ("gap(n) >= floor(factor)", "7/2", "checked"),
        ("gap(n) >= factor - 1", "7/2", "checked"),
        ("gap(n) >= factor", "7/2", "refuted"),
        ("gap(n) >= lag", "3", "refuted"),
        ("gap(n) >= 2 and lag == 3", "2", "refuted"),
    ],
)
def test_the_gap_step(holds, factor, verdict):
    assert stepped(holds, Factor(Fraction(factor)), TWO_TERMS).verdict == verdict


def test_the_gap_step_finds_a_late_wrong_digit():
    with planted(skipped_digit(50)):
        (heap,) = stepped("gap(n) >= 2", given=TWO_TERMS).counterexample.witness.values()
        assert heap > Numerals(TWO).digit(49)
        assert min(Numerals(TWO).gaps(heap)) < 2


@pytest.mark.parametrize(
    ("holds", "given", "ranges"),
    [
        (PAIR_RULE, None, {"cap": (0, None)}),
        (PAIR_RULE, None, {"heap": (1, 10)}),
        (PAIR_RULE, "heap < 0", None),
        (PAIR_RULE + " and heap < 99", None, None),
        ("gap(n) >= 2", None, None),
        ("gap(n) >= 2 and n < 99", TWO_TERMS, None),
        ("gap(n) >= n % 3", TWO_TERMS, None),
    ],
)
def test_a_claim_of_another_shape_gets_no_step(holds, given, ranges):
    assert bounded_step_tasks(read_statement(holds, given, ranges), TWO) == []


def test_a_rule_with_a_loop_gets_no_step():
    rule = "2*t if all(i < 9 for i in range(2)) else t"
    (result,) = check(PAIR_RULE, rule=rule, engines=["bounded-step"], jobs=1).results
    assert result.verdict == "unknown"


def test_a_solver_that_gives_up_checks_nothing(monkeypatch):
    monkeypatch.setattr(bounded_step, "ask", lambda *_: [Answer("z3", "unknown")])
    assert stepped(PAIR_RULE).verdict == "unknown"
    assert stepped("gap(n) >= 2", given=TWO_TERMS).verdict == "unknown"
