"""A solver that hangs, crashes or babbles never yields `proved`."""

import sys

import pytest

from fibnim import limits
from fibnim.kernel.smt import solvers
from fibnim.kernel.smt.encoding import script
from fibnim.kernel.smt.solvers import Query, ask
from fibnim.language.parser import parse

UNSAT = "(set-logic ALL)(declare-const x Int)(assert (< x x))(check-sat)"
CUBES = """(set-logic ALL)(declare-const x Int)(declare-const y Int)(declare-const z Int)
(assert (= (+ (* x x x) (* y y y) (* z z z)) 114))(check-sat)"""

BROKEN = {
    "hangs": "import time; time.sleep(600)",
    "crashes": "import os; input(); os.abort()",
    "exits": "pass",
    "babbles": "input(); print('unsat')",
    "disagrees": 'while input(): print(\'{"status": "sat"}\', flush=True)',
}


@pytest.fixture
def break_solver(monkeypatch):
    real = solvers.worker_command

    def broken(solver, how):
        fake = [sys.executable, "-c", BROKEN[how]]
        monkeypatch.setattr(solvers, "worker_command", lambda s: fake if s == solver else real(s))
        monkeypatch.setattr(limits, "SOLVER_SECONDS", 1 if how == "hangs" else 30)
        solvers.stop_solvers()

    yield broken
    solvers.stop_solvers()


def test_both_solvers_answer_and_name_their_versions():
    answers = ask(Query(UNSAT))
    assert [(a.solver, a.status) for a in answers] == [("z3", "unsat"), ("cvc5", "unsat")]
    assert all(answer.version[0].isdigit() for answer in answers)


def test_a_solver_imports_nothing_from_the_current_folder(monkeypatch, tmp_path):
    for module in ("json", "z3", "cvc5"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    solvers.stop_solvers()
    assert [answer.status for answer in ask(Query(UNSAT))] == ["unsat", "unsat"]


@pytest.mark.parametrize("share", [1, 0.0001], ids=["in the short try", "after it"])
def test_one_query_leaves_nothing_for_the_next(share):
    def asked(*facts):
        text = script("a test", [("", parse(fact)) for fact in facts])
        return ask(Query(text, share_of_effort=share), ["z3"])[0].status

    assert [asked("n > 0", "n < 0"), asked("n > 0"), asked("n < 0")] == ["unsat", "sat", "sat"]


def test_the_resource_limit_ends_a_hard_query():
    answers = ask(Query(CUBES, share_of_effort=0.001))
    assert [answer.status for answer in answers] == ["unknown", "unknown"]
    assert not any("no answer" in answer.reason for answer in answers)


@pytest.mark.parametrize("text", ["(assert", "(set-logic ALL)(assert (nonsense 1))" + UNSAT])
def test_a_malformed_query_is_unknown(text):
    assert [answer.status for answer in ask(Query(text))] == ["unknown", "unknown"]


@pytest.mark.parametrize(
    ("solver", "how"), [("z3", "crashes"), ("z3", "disagrees"), *(("cvc5", how) for how in BROKEN)]
)
def test_a_broken_solver_leaves_prove_unknown(cli, tmp_path, break_solver, solver, how):
    break_solver(solver, how)
    ran = cli("prove", 3, "--out", tmp_path / "proof", "--json")
    assert (ran.code, ran.json["verdict"]) == (3, "unknown")
    for result in ran.json["results"]:
        (evidence,) = result["evidence"]
        assert evidence["verdict"] == "unknown"
        assert evidence["scope"]["stuck_at"] in evidence["summary"]
        assert "(check-sat)" in evidence["scope"]["query"]
    assert list(tmp_path.iterdir()) == []


def test_a_proof_that_decays_to_a_bounded_check_fails_the_suite(cli, break_solver):
    break_solver("cvc5", "exits")
    # The automata need no solver, and would prove it at factor 2.
    engines = "--engine=exhaustive", "--engine=induction"
    ran = cli(
        "verify",
        *engines,
        "--factor=2",
        "--claim=winning-take",
        "--max-heap=99",
        "--jobs=1",
        "--json",
    )
    (result,) = ran.json["results"]
    assert (ran.code, result["verdict"], result["expected"]) == (1, "checked", "proved")


def test_nothing_is_certified_without_the_solvers(cli, break_solver, pytestconfig):
    break_solver("cvc5", "exits")
    assert cli("recheck", pytestconfig.rootpath / "proofs/generated/factor-3").code == 3
    assert cli("cutoffs", "--up-to", 3).code == 3
    assert "not certified" in cli("prove", 3).out
