"""The audit passes the project, and each gate refuses what it is there for."""

import shutil

import pytest

from fibnim.engines.lean import Audit, LeanRefused, audit
from fibnim.engines.lean.theorems import THEOREMS, theorem_name
from fibnim.kernel.lean.gates import Generated, run_gates
from fibnim.kernel.lean.workspace import bundled_project

pytestmark = pytest.mark.lean

STATED = """import Fibnim.Theorems
namespace Fibnim
def Statement.whinihan : Prop := Statement.pair_rule
"""
PROVE = "theorem whinihan : Statement.whinihan :="
PROOF = f"{PROVE} pair_rule"

SMUGGLED = f"""
set_option debug.skipKernelTC true in
theorem smuggled : False := by decide +kernel

{PROVE} smuggled.elim
"""


@pytest.fixture(scope="module")
def passed():
    """The untouched project's audit. The later runs start from its build."""
    return audit()


def refusal_of(proof):
    with pytest.raises(LeanRefused) as refusal:
        run_gates(bundled_project(), Generated(("whinihan",), STATED + proof))
    return refusal.value


def test_every_statement_is_proved_from_the_standard_axioms(passed):
    written = set(map(theorem_name, THEOREMS))
    assert passed.axioms.keys() >= written | {f"printed_{name}" for name in written}
    assert len(passed.axioms) == 2 * len(written) + 6
    assert frozenset().union(*passed.axioms.values()) == {
        "propext",
        "Classical.choice",
        "Quot.sound",
    }
    assert passed.version.startswith("4.")


@pytest.mark.usefixtures("passed")
@pytest.mark.parametrize(
    ("proof", "gate", "cause"),
    [
        pytest.param(f"{PROVE} sorry", "build", "sorry", id="sorry"),
        pytest.param(
            f"#guard_msgs (drop warning) in\n{PROVE} sorry",
            "axioms",
            "whinihan rests on sorryAx",
            id="silenced sorry",
        ),
        pytest.param(
            f"axiom trust : False\n{PROVE} trust.elim",
            "axioms",
            "whinihan rests on Fibnim.trust",
            id="axiom",
        ),
        pytest.param(
            f"axiom spare : False\n{PROOF}", "axioms", "declares Fibnim.spare", id="unused axiom"
        ),
        pytest.param(
            f"{PROVE} (⟨pair_rule, by native_decide⟩ : Statement.whinihan ∧ fib 5 = 5).1",
            "native_decide",
            "whinihan rests on",
            id="native_decide",
        ),
        pytest.param(
            "theorem whinihan : True := trivial",
            "statement",
            "the type of theorem whinihan",
            id="wrong statement",
        ),
        pytest.param(
            "theorem whinihan (h : False) : Statement.whinihan := h.elim",
            "statement",
            "the type of theorem whinihan",
            id="added hypothesis",
        ),
        pytest.param("", "statement", "no theorem proves Statement.whinihan", id="no theorem"),
        pytest.param(
            f"{PROOF}\ndef Statement.extra : Prop := True\ntheorem extra : Statement.extra := ⟨⟩",
            "statement",
            "extra is stated in Fibnim.Generated",
            id="stated elsewhere",
        ),
    ],
)
def test_a_flawed_proof_is_refused(proof, gate, cause):
    refusal = refusal_of(proof)
    assert refusal.gate == gate, refusal
    assert gate in str(refusal)
    assert cause in str(refusal)


@pytest.mark.usefixtures("passed")
def test_a_theorem_that_skipped_the_kernel_is_refused():
    refusal = refusal_of(SMUGGLED)
    assert refusal.gate == "leanchecker", refusal
    assert "smuggled" in refusal.cause


@pytest.mark.slow
@pytest.mark.usefixtures("passed")
def test_a_lemma_of_the_library_that_no_statement_uses_is_audited_too(tmp_path):
    project = shutil.copytree(
        bundled_project(), tmp_path / "project", ignore=shutil.ignore_patterns(".lake")
    )
    with (project / "Fibnim.lean").open("a", encoding="utf-8") as root:
        root.write("#guard_msgs (drop warning) in\ntheorem spare : False := sorry\n")
    with pytest.raises(LeanRefused, match="spare rests on sorryAx"):
        audit(project)


def test_a_project_that_states_nothing_is_refused(tmp_path):
    for name in ("lakefile.toml", "lake-manifest.json", "lean-toolchain"):
        shutil.copy(bundled_project() / name, tmp_path)
    (tmp_path / "Fibnim.lean").write_text("theorem Fibnim.pair_rule : True := trivial\n")
    with pytest.raises(LeanRefused, match=r"there is no statement of .*pair_rule"):
        audit(tmp_path)


def test_only_the_gates_make_an_audit():
    with pytest.raises(TypeError):
        Audit("4", {"pair_rule": frozenset()}, {}, (), None)


@pytest.mark.usefixtures("passed")
def test_a_generated_file_cannot_replace_a_statement():
    with pytest.raises(LeanRefused, match="given twice"):
        run_gates(bundled_project(), Generated(("pair_rule",), "", "Fibnim.Statement.TakeAway"))


@pytest.mark.slow
@pytest.mark.usefixtures("passed")
def test_an_earlier_audit_does_not_vouch_for_an_edited_library(tmp_path):
    project = shutil.copytree(
        bundled_project(), tmp_path / "project", ignore=shutil.ignore_patterns(".lake")
    )
    with (project / "Fibnim.lean").open("a", encoding="utf-8") as root:
        root.write(SMUGGLED.partition(PROVE)[0])
    with pytest.raises(LeanRefused, match=r"(?s)leanchecker.*smuggled"):
        run_gates(project, Generated(("whinihan",), STATED + PROOF))
