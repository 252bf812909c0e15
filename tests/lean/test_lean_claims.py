"""Lean proves users' claims and games, and refuses what is false."""

import re
import subprocess
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import msgspec
import pytest

import fibnim
from fibnim.claims.files import read_claim_file, theory_in
from fibnim.engines.lean.batch import NO_THEOREM, REFUSED, audited_together
from fibnim.engines.lean.hints import NoLeanProof, TooLargeForLean
from fibnim.engines.lean.proving import lean_proof
from fibnim.engines.lean.script import written
from fibnim.engines.lean.theorems import library_proof
from fibnim.engines.periods.proving import prove_by_periods
from fibnim.errors import InvalidInput, Undecided
from fibnim.games.caps import Factor
from fibnim.kernel.check import check
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE
from fibnim.language.written_rule import read_written_rule
from fibnim.store.lean import from_document, project_files, to_document

HERE = Path(__file__).parent
CORPUS = HERE.parent / "corpus" / "games.toml"
QUICK = {"max_heap": 50, "samples": 10, "jobs": 1}
TWO = Fraction(2)


def goal_of(holds, given=None, ranges=None, factor=TWO, theory=PRELUDE):
    return Goal("mine", read_statement(holds, given, ranges, theory), Factor(Fraction(factor)))


def proof_of(goal):
    return lean_proof(goal, (), None)


def in_lean(run):
    """Each claim that Lean proved, with the scope of that evidence."""
    found = ((result, each) for result in run.results for each in result.evidence)
    return {(r.claim, r.where): each.scope for r, each in found if each.engine == "lean"}


@pytest.mark.lean
def test_lean_accepts_a_claim_of_each_kind():
    run = fibnim.check_file(HERE / "kinds.toml", lean=True, **QUICK)
    assert [each for each in run.notes if "Lean" in each] == []
    assert len(in_lean(run)) == len(run.results) == len(read_claim_file(HERE / "kinds.toml"))


@pytest.mark.lean
@pytest.mark.slow
def test_lean_accepts_the_claims_from_the_literature():
    run = fibnim.check_file(HERE / "claims.toml", lean=True, **QUICK)
    assert len(in_lean(run)) == len(run.results) == 37


@pytest.mark.lean
@pytest.mark.slow
def test_lean_accepts_the_corpus_and_lake_alone_builds_its_folder(tmp_path):
    solved = {
        "sub_134", "sub_257", "powers", "coprime", "bachet", "between", "one_or_k", "kayles",
        "lasker", "wythoff_1", "empty_and_divide", "mark_2", "mark_3", "misere_3", "half",
        "two_games", "mock_turtles",
    }  # fmt: skip
    run = fibnim.check_file(CORPUS, claims=sorted(solved), lean=True, out=tmp_path / "p", **QUICK)
    assert {claim for claim, _ in in_lean(run)} == solved
    assert fibnim.recheck(tmp_path / "p").ok
    command = ["lake", "build", "--wfail"]
    built = subprocess.run(command, cwd=tmp_path / "p", capture_output=True, encoding="utf-8")
    assert built.returncode == 0, built.stdout
    assert set(re.findall(r"'Fibnim\.claim_(\w+)' depends on axioms", built.stdout)) == solved


def game_goal(rules, holds):
    theory = theory_in(f'format = 1\n[[game]]\nname = "g"\n{rules}')
    return goal_of(holds, ranges={"n": (0, None)}, theory=theory)


TAKING = 'position = ["n"]\nmoves = ["n - t for t in range(1, {}) if t <= n"]'


@pytest.mark.lean
def test_lean_refuses_a_wrong_solution_and_a_right_one_under_altered_moves():
    solution = "(not g_wins(n)) == (n % 3 == 0)"
    right = proof_of(game_goal(TAKING.format(3), solution))
    wrong = game_goal(TAKING.format(3), solution.replace("== 0", "== 1")).statement
    altered = game_goal(TAKING.format(4), solution).statement
    periodic = game_goal('octal = "0.5"', "g_grundy(n + 2) == g_grundy(n)")
    pins = lean_proof(periodic, [prove_by_periods(periodic)], None)
    ((key, period),) = pins.hints.guesses.items()
    miscounted = replace(period, values=(*period.values[:-1], period.values[-1] ^ 1))

    def again(name, proof, hints=None, **change):
        return written(replace(proof, name=f"claim_{name}", **change), hints or proof.hints)

    def forged(name, statement):
        """The automata are those of the true claim, so only Lean's kernel can object."""
        return replace(again(name, right), statement=statement)

    outcomes = audited_together(
        [
            again("wrong", right, statement=wrong),
            again("right", right),
            again("altered", right, statement=altered),
            forged("wrong_forged", wrong),
            forged("altered_forged", altered),
            again("miscounted", pins, replace(pins.hints, guesses={key: miscounted})),
            again("nonlinear", proof_of(goal_of("n >= 0")), statement=read_statement("n * m >= 0")),
        ]
    )
    passed = outcomes.pop("claim_right")
    assert check(game_goal(TAKING.format(3), solution), passed).details is passed.audit
    with pytest.raises(NotProved, match="states something else"):
        check(game_goal(TAKING.format(4), solution), passed)
    assert outcomes.pop("claim_nonlinear").note == NO_THEOREM
    assert {each.note for each in outcomes.values()} == {REFUSED}
    causes = {"wrong": "false", "altered": "false", "miscounted": "parameter 'more'"}
    for name, outcome in outcomes.items():
        assert causes.get(name.removeprefix("claim_"), "(kernel)") in outcome.reason


@pytest.mark.lean
def test_an_audit_vouches_only_for_the_proofs_that_it_saw():
    (passed,) = audited_together([proof_of(goal_of("n + 1 > n"))]).values()
    assert check(goal_of("n + 1 > n"), passed).details is passed.audit
    false = goal_of("n + 1 < n")
    forged = replace(passed, statement=false.statement)
    with pytest.raises(NotProved, match="build gate"):
        check(false, replace(forged, together=(forged,)))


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
def test_a_library_theorem_is_matched_by_meaning(tmp_path):
    (tmp_path / "mine.toml").write_text(f"""format = 1
        [[claim]]
        name = "pair"
        holds = "{PAIR_RULE}"
        factors = [7]
        [[claim]]
        name = "apart"
        holds = "2 * smallest(n) < smallest(n - smallest(n))"
        given = "terms(n) >= 2"
        factors = [2]
    """)
    scopes = in_lean(fibnim.check_file(tmp_path / "mine.toml", lean=True, **QUICK)).values()
    assert [(each["theorem"], each["holds_for"]) for each in scopes] == [
        ("pair_rule", "every regular rule"),
        ("terms_are_separated", "factor 2"),
    ]


def test_what_is_too_large_is_declined_with_its_size_before_lean_starts():
    with pytest.raises(TooLargeForLean, match=r"automata have [\d,]+ moves"):
        proof_of(goal_of("smallest(60 * n + 59 * m) >= 1"))
    long = game_goal('octal = "0.055"', "g_grundy(n + 1148) == g_grundy(n + 1000)")
    longer = game_goal('octal = "0.156"', "g_grundy(n + 4349) == g_grundy(n + 4000)")
    assert lean_proof(long, [prove_by_periods(long)], None).script
    with pytest.raises(TooLargeForLean, match="table of 7,659 heaps"):
        lean_proof(longer, [prove_by_periods(longer)], None)


@pytest.mark.parametrize(
    ("goal", "obstacle"),
    [
        (goal_of("smallest(n) <= n", factor=4), "needs an adder"),
        (goal_of("n * m >= n"), "not linear"),
        (goal_of("grundy(n, q) <= q"), "no form for"),
        (goal_of("terms(n) >= 1"), "no automaton for `terms`"),
    ],
)
def test_what_lean_cannot_take_is_declined_with_the_obstacle(goal, obstacle):
    with pytest.raises(Undecided, match=obstacle):
        proof_of(goal)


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
    with pytest.raises(NoLeanProof, match="do not prove it"):
        proof_of(goal)


def test_a_large_upper_bound_is_dropped_only_if_the_claim_holds_without_it():
    ranges = {"n": (1, 200)}
    assert proof_of(goal_of("smallest(n) <= n", ranges=ranges)).statement.domain == "n >= 1"
    assert proof_of(goal_of("smallest(n) < 233", ranges=ranges)).statement.domain == "n in 1..200"


def test_a_loop_that_stops_before_an_undefined_step_is_defined():
    assert not proof_of(goal_of("any(smallest(n - t) >= 1 for t in range(n + 1))")).eager


@pytest.fixture(scope="module")
def stored():
    proof = proof_of(game_goal(TAKING.format(3), "g_wins(3 * n + 1)"))
    return proof, msgspec.to_builtins(to_document(proof))


def test_a_stored_proof_is_written_again_from_numbers(stored):
    proof, document = stored
    assert from_document(document, PRELUDE) == proof
    assert "theorem" not in str(document)


@pytest.mark.parametrize(
    "change",
    [
        {"name": "claim_x\n"},
        {"factor": "1/0"},
        {"script": "#eval 1"},
        {"guesses": {}},
        {"numeration": "1,2:0,4,0,-1"},
        {"guesses": {"g.wins": {"type": "automaton", "rows": ["0", "0", "0)\n#eval 1"]}}},
        {"guesses": {"g.wins": {"type": "period", "rules": [], "values": [0], "period": 1}}},
        {"guesses": {"g.grundy": {"type": "period", "rules": [], "values": [0], "period": 9}}},
        {"guesses": {"g.wins": {"type": "formula", "formula": "run_cmd % n == 0"}}},
    ],
)
def test_a_damaged_document_is_bad_input(stored, change):
    with pytest.raises((InvalidInput, msgspec.ValidationError)):
        from_document(stored[1] | change, PRELUDE)


def test_a_project_has_each_statement_once_and_numbers_names_that_clash():
    one, other = (proof_of(goal_of(f"{op}(n) <= n")) for op in ("smallest", "largest"))
    statements = project_files([one, other, one])["Fibnim/Claims/Statements.lean"]
    names = re.findall(r"^def Fibnim\.Statement\.(\w+)", statements, re.M)
    assert names == ["claim_mine_at_2", "claim_mine_at_2_2"]


def test_no_text_of_a_users_but_names_reaches_lean():
    about = 'about = "-/ #eval IO.println 1 /-"\n'
    proof = proof_of(game_goal(about + TAKING.format(3), "g_wins(3 * n + 1)"))
    assert not any("#eval" in text for text in project_files([proof]).values())


def test_a_theorem_for_regular_rules_says_nothing_of_an_irregular_one(monkeypatch):
    # At this rule it is spelt as the pair rule is, and it is false at heap 5 and cap 2.
    statement = read_statement("wins(heap, cap + reply(1) - 4) == (smallest(heap) <= cap)")
    goal = Goal("it", statement, read_written_rule("4 if t == 1 else t"))
    monkeypatch.delattr("fibnim.kernel.lean.checker.run_gates")
    with pytest.raises(NotProved, match="does not cover"):
        check(goal, library_proof("pair-rule"))
