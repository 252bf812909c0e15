from dataclasses import replace
from random import Random

import pytest
from faults import planted

from fibnim.api.checking import check
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.exhaustive.sweep import Sweep
from fibnim.engines.task import Finding
from fibnim.errors import InternalError
from fibnim.kernel.automata import recursion
from fuzz import documents, games, numerations, readers, recursions, values, verdicts
from fuzz.__main__ import outcome_of, run_in_child


@pytest.mark.parametrize("target", [*readers.TARGETS, *documents.TARGETS])
def test_spoilt_input_is_read_or_refused(target, capfd):
    count = 150 if target in readers.TARGETS else 40
    assert run_in_child(target, seed=1, first=0, count=count) == 0, capfd.readouterr()
    report = capfd.readouterr().out
    assert " read" in report
    assert " refused" in report


def test_bounded_verdicts_on_random_claims_agree_with_brute_force():
    engines = ("exhaustive", "search")
    found = {verdicts.try_claim(Random(f"5/{number}"), None, engines) for number in range(30)}
    assert found >= {"checked", "refuted", "unknown"}


def test_guesses_that_the_kernel_admits_for_random_recursions_agree_with_brute_force():
    assert "admitted" in {recursions.try_guesses(Random(f"5/{n}"), None) for n in range(6)}


def test_proofs_about_random_recursions_agree_with_brute_force():
    found = {recursions.try_claim(Random(f"5/{number}"), None) for number in range(12)}
    assert found >= {"proved", "unknown"}


@pytest.mark.parametrize(
    ("target", "count", "wanted"),
    [
        (values.try_automaton, 20, {"proved"}),
        (values.try_eval, 8, {"counted"}),
        (games.try_claim, 8, {"proved", "refuted"}),
        (numerations.try_claim, 8, {"proved"}),
    ],
    ids=["automata", "values", "games", "numerations"],
)
def test_answers_to_random_questions_agree_with_brute_force(target, count, wanted, tmp_path):
    assert {target(Random(f"1/{number}"), tmp_path) for number in range(count)} >= wanted


def test_an_internal_error_fails_the_fuzzer(monkeypatch, capsys):
    def crash(*_, **__):
        raise InternalError("the kernel refused")

    assert outcome_of("recursions", 5, 0, None) != "FAILED"
    monkeypatch.setattr(verdicts, "check", crash)
    assert outcome_of("recursions", 5, 0, None) == "FAILED"
    assert "--seed 5 --first 0" in capsys.readouterr().err


def test_the_comparison_catches_a_kernel_that_asks_nothing_of_a_guess():
    def ask_nothing(patch):
        asked = recursion.arguments
        patch.setattr(recursion, "arguments", lambda *given: dict.fromkeys(asked(*given), ()))

    with planted(ask_nothing), pytest.raises(AssertionError):
        [recursions.try_guesses(Random(f"5/{number}"), None) for number in range(12)]


def test_the_comparison_catches_a_sweep_that_passes_everything():
    def idle(sweep, unit):
        return Finding(sweep.plan.cases, sweep.plan.cases)

    with planted(lambda patch: patch.setattr(Sweep, "run", idle)), pytest.raises(AssertionError):
        [verdicts.try_claim(Random(number), None, ("exhaustive",)) for number in range(25)]


def test_the_comparison_catches_a_false_proof_and_a_false_refutation():
    proof = Evidence("induction", Verdict.PROVED, "")
    refutation = check("n != 5", engines=["exhaustive"], max_heap=9, jobs=1).results[0].decisive
    for evidence in (proof, replace(refutation, scope={})):
        with pytest.raises(AssertionError):
            verdicts.require_true(evidence, lambda case: case["n"] < 20, {"n": 1}, Random(0))


def test_only_a_proof_that_names_its_range_is_excused_past_the_end():
    def compare(summary, high):
        proof = Evidence("induction", Verdict.PROVED, summary)
        verdicts.require_true(proof, lambda case: case["n"] < 20, {"n": 1}, Random(0), {"n": high})

    compare("throughout n in 1..19", 19)
    for summary, high in [("throughout n in 1..20", 20), ("with no bound", 19), ("", 19)]:
        with pytest.raises(AssertionError):
            compare(summary, high)
