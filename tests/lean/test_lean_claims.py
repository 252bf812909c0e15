"""Lean proves users' claims, and refuses forgeries. `make lean-claims` runs them all."""

import os
import re
import subprocess
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from fibnim.claims.files import read_claim_file
from fibnim.claims.verdicts import Verdict
from fibnim.engines.engine import Declined
from fibnim.engines.lean import tables
from fibnim.engines.lean.engine import BUDGET, LeanEngine, automata_proof
from fibnim.engines.lean.proving import find_proof
from fibnim.engines.lean.steps import NoAutomaton
from fibnim.engines.lean.theorems import library_proof
from fibnim.errors import InvalidInput
from fibnim.games.caps import Factor
from fibnim.kernel.check import check
from fibnim.kernel.lean.checker import LeanProof
from fibnim.kernel.lean.gates import STANDARD_AXIOMS, audit
from fibnim.kernel.lean.words import stray_word
from fibnim.kernel.theorem import Goal, NotProved, Scope
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE
from fibnim.store.lean import explain, files, from_document, to_document

TWO = Fraction(2)
GOALS = {
    f"{claim.name} at {factor}": Goal(claim.name, claim.statement, Factor(factor))
    for claim in read_claim_file(Path(__file__).with_name("claims.toml"))
    for factor in claim.factors or [TWO]
}
EVERY_RUN = ("never-periodic at 2", "factor-one-odd-wins at 1", "A139764-digit-turns-on at 5/2")
slow = pytest.mark.skipif(
    os.environ.get("FIBNIM_LEAN_CLAIMS") != "all", reason="`make lean-claims` runs it"
)


def goal_of(holds, given=None, ranges=None, factor=TWO):
    return Goal("mine", read_statement(holds, given, ranges), Factor(Fraction(factor)))


@pytest.fixture(scope="module")
def audited():
    return audit()


@pytest.mark.parametrize("name", GOALS)
def test_each_claim_has_a_certificate_in_the_proofs_vocabulary(name):
    proof = automata_proof(GOALS[name])
    assert stray_word(proof.script, frozenset(proof.printed.definitions)) is None
    assert from_document(to_document(proof), theory_of(proof)) == proof


def theory_of(proof):
    theory = PRELUDE
    for definition in proof.statement.definitions:
        theory = theory.define(*definition.split(" = ", 1))
    return theory


@pytest.mark.lean
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in EVERY_RUN else slow) for name in GOALS]
)
def test_lean_accepts(audited, name):
    proof = replace(automata_proof(GOALS[name]), audit=audited)
    theorem = check(GOALS[name], proof)
    assert theorem.details.axioms[proof.name] <= STANDARD_AXIOMS
    assert theorem.scope is (Scope.ARITHMETIC if name.startswith("wythoff") else Scope.THIS_RULE)


FALSE = "smallest(n) != 8"


def script_for(goal):
    """A script that ends by asserting the claim, whatever its automata say."""
    proof = LeanProof("claim_mine", goal.statement, TWO, "")
    found = find_proof(proof.printed, tables.NUMERATIONS[1], BUDGET)
    return replace(proof, script=found.text), found.failing


def finds_no_failure(machine):
    return replace(machine, accept=lambda _: False) if machine.width == 0 else machine


def reads_only_zeros(machine):
    return replace(machine, step=lambda state, _: machine.step(state, 0))


@pytest.mark.lean
@pytest.mark.parametrize("forge", [finds_no_failure, reads_only_zeros])
def test_a_forged_certificate_of_a_false_claim_is_refused(forge, monkeypatch):
    goal, honest = goal_of(FALSE), tables.walk
    assert script_for(goal)[1] == ("holds",)
    monkeypatch.setattr(tables, "walk", lambda machine, *rest: honest(forge(machine), *rest))
    forged, failing = script_for(goal)
    assert failing == ()
    with pytest.raises(NotProved, match=r"build gate.*decide"):
        check(goal, forged)


@pytest.mark.lean
def test_the_proof_of_one_claim_does_not_prove_another():
    true = automata_proof(goal_of("smallest(n) != 4"))
    false = goal_of(FALSE)
    with pytest.raises(NotProved, match="states something else"):
        check(false, true)
    with pytest.raises(NotProved, match="build gate"):
        check(false, replace(true, statement=false.statement))


@pytest.mark.parametrize(
    "script",
    [
        '#eval IO.println "ran"',
        "theorem proof : statement := by run_tac pure ()",
        "theorem proof : statement := sorry",
        "theorem proof : statement := by decide +native",
        "axiom proof : statement",
        "@[simp] def s1 := 1",
    ],
)
def test_a_script_outside_the_vocabulary_never_reaches_lean(script, monkeypatch):
    monkeypatch.setenv("PATH", "")
    goal = goal_of(FALSE)
    with pytest.raises(NotProved, match="may not contain"):
        check(goal, LeanProof("claim_mine", goal.statement, TWO, script))


PAIR_RULE = "wins(n, q) != (q < smallest(n))"
SEPARATED = "reply(smallest(n)) < smallest(n - smallest(n))", "terms(n) >= 2"


@pytest.mark.parametrize(
    ("goal", "claim", "change", "cause"),
    [
        (goal_of("wins(n, q) == (smallest(n) < q)"), "pair-rule", {}, "something else"),
        (goal_of(PAIR_RULE, ranges={"n": (0, None)}), "pair-rule", {}, "something else"),
        (goal_of(PAIR_RULE), "pair-rule", {"name": "printed_misere_shift"}, "does not state"),
        (goal_of(PAIR_RULE), "pair-rule", {"rules": "factor"}, "does not state"),
        (goal_of(PAIR_RULE), "pair-rule", {"rules": Fraction(3)}, "for factor 3"),
        (goal_of(PAIR_RULE), "pair-rule", {"name": "../x"}, "no usable name"),
        (goal_of(*SEPARATED), "terms-are-separated", {"example": {"n": 3}}, "no example"),
        (
            goal_of(*SEPARATED, {"n": (1, 3)}),
            "terms-are-separated",
            {"example": {"n": 4}},
            "no example",
        ),
    ],
)
def test_a_library_theorem_proves_only_what_it_states(goal, claim, change, cause, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(NotProved, match=cause):
        check(goal, replace(library_proof(claim), **change))


@pytest.mark.lean
@pytest.mark.parametrize(
    ("goal", "theorem", "holds_for"),
    [
        (goal_of(PAIR_RULE, factor=7), "pair_rule", "every regular rule"),
        (goal_of(*SEPARATED), "terms_are_separated", "every regular rule"),
        (
            goal_of("2 * smallest(n) < smallest(n - smallest(n))", SEPARATED[1]),
            "terms_are_separated",
            "factor 2",
        ),
    ],
)
def test_a_library_theorem_is_matched_by_meaning(audited, goal, theorem, holds_for):
    evidence = LeanEngine(audited).evidence(goal)
    assert evidence.verdict is Verdict.PROVED
    assert (evidence.scope["theorem"], evidence.scope["holds_for"]) == (theorem, holds_for)


@pytest.mark.lean
@pytest.mark.parametrize(
    ("goal", "note"),
    [
        (goal_of("smallest(1000 * n + 999 * m) >= 1"), "Too large"),
        (goal_of("smallest(n) <= n", factor=4), "no theorem"),
        (goal_of("index(smallest(n)) % 1000000000 >= 0"), "Too large"),
        (goal_of("n + 10**5000 > n"), "Too large"),
        (goal_of("n * m >= n"), "no theorem"),
        (goal_of("grundy(n, q) <= q"), "no theorem"),
    ],
)
def test_what_lean_cannot_take_is_declined(goal, note):
    declined = LeanEngine().evidence(goal)
    assert isinstance(declined, Declined)
    assert note in declined.note


@pytest.mark.parametrize(
    "goal",
    [
        goal_of("smallest(n - 1) >= 0"),
        goal_of("n > 0", "n + n == 7"),
        goal_of("min(t for t in range(n) if t > 2) >= 0"),
    ],
    ids=["undefined", "no case", "empty minimum"],
)
def test_a_claim_that_is_true_only_by_default_gets_no_proof(goal):
    with pytest.raises(NoAutomaton, match="do not bear it out"):
        automata_proof(goal)


def test_a_large_upper_bound_is_dropped_only_if_the_claim_holds_without_it():
    ranges = {"n": (1, 10**7)}
    proof = automata_proof(goal_of("smallest(n) <= n", ranges=ranges))
    assert proof.statement.domain == "n >= 1"
    with pytest.raises(tables.TooLargeForLean):
        automata_proof(goal_of("smallest(n) != 8", ranges=ranges))


def test_a_loop_that_stops_before_an_undefined_step_is_defined():
    proof = automata_proof(goal_of("any(smallest(n - t) >= 1 for t in range(n + 1))"))
    assert not proof.eager


@pytest.mark.parametrize(
    "change", [{"name": "claim_x\n"}, {"factor": "1/0"}, {"ranges": {"z": ["1", None]}}, {"x": 1}]
)
def test_a_damaged_document_is_bad_input(change):
    document = to_document(automata_proof(goal_of("smallest(n) <= n")))
    with pytest.raises(InvalidInput):
        from_document(document | change, PRELUDE)


@pytest.mark.lean
@slow
def test_the_folder_builds_with_lake_alone(tmp_path):
    goals = goal_of("smallest(n) <= n"), goal_of("largest(n) <= n")
    theorems = [check(goal, automata_proof(goal)) for goal in goals]
    for path, text in files(theorems).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    built = subprocess.run(
        ["lake", "build", "--wfail"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert built.returncode == 0, built.stdout
    assert set(re.findall(r"'Fibnim\.(\w+)' depends on axioms", built.stdout)) == {
        "claim_mine_at_2",
        "claim_mine_at_2_2",
    }
    assert "smallest (times 2) n ≤ n" in explain(theorems[0])
