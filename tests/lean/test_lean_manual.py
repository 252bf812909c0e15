"""docs/lean.md, the table of theorems, the catalogue and the statement files say the same."""

import re
from pathlib import Path

import pytest

from fibnim import limits
from fibnim.claims.files import read_claim_file
from fibnim.engines.lean.script import BUDGET
from fibnim.engines.lean.theorems import THEOREMS, catalogue_file, theorem_name
from fibnim.kernel.lean.checker import LeanProof
from fibnim.kernel.lean.toolchain import SECONDS, VERSION

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "lean.md").read_text(encoding="utf-8")
STATEMENTS = {
    path.stem: path.read_text(encoding="utf-8")
    for path in (ROOT / "proofs" / "Fibnim" / "Statement").iterdir()
}
SCOPES = {
    "regular": "every regular rule",
    "factor": "every rational factor",
    2: "factor 2",
}


def table_under(heading):
    section = MANUAL.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    rows = [line.strip("|").split("|") for line in section.splitlines() if line.startswith("| `")]
    return [[cell.strip(" `") for cell in row] for row in rows]


def stated_in(text):
    return re.findall(r"^def (\w+)", text.partition("namespace Statement")[2], re.M)


def test_the_manual_lists_each_claim_with_its_theorem():
    assert table_under("Claims and their theorems") == [
        [claim, theorem_name(claim), SCOPES[rules]] for claim, rules in THEOREMS.items()
    ]


def test_the_manual_lists_every_statement_once():
    stated = [name for text in STATEMENTS.values() for name in stated_in(text)]
    others = [row[0] for row in table_under("Further theorems")]
    assert sorted(stated) == sorted([*map(theorem_name, THEOREMS), *others])


def test_the_manual_gives_the_limits():
    assert f"factors up to {limits.LEAN_FACTOR:,}" in MANUAL
    assert f"{SECONDS // 60} minutes" in MANUAL
    assert f"lean4={VERSION}" in MANUAL
    assert f"{BUDGET:,} moves" in MANUAL


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_statement_file_only_defines(name):
    code = re.sub(r"/-.*?-/", "", STATEMENTS[name], flags=re.S)
    assert all(
        module.startswith("Fibnim.Statement.")
        for module in re.findall(r"^import (\S+)", code, re.M)
    )
    words = re.findall(r"^(?:noncomputable )?(\S+)", code, re.M)
    assert set(words) - {"import", "namespace", "end", "open", "variable"} <= {
        "@[reducible]",
        "abbrev",
        "inductive",
        "def",
        "structure",
        "termination_by",
        "decreasing_by",
    }


def test_a_sceptic_of_the_take_away_theorems_reads_under_100_lines():
    text = STATEMENTS["TakeAway"]
    assert len(text.splitlines()) < 100
    assert not re.search("^import", text, re.M)
    regular = [theorem_name(claim) for claim, rules in THEOREMS.items() if rules == "regular"]
    assert stated_in(text) == regular


def test_the_printed_catalogue_is_current():
    assert STATEMENTS["Catalogue"] == catalogue_file(), "run python -m fibnim.engines.lean"


def test_the_manuals_example_is_what_is_printed(tmp_path):
    (tmp_path / "mine.toml").write_text(MANUAL.partition("```toml\n")[2].partition("```")[0])
    (claim,) = read_claim_file(tmp_path / "mine.toml")
    shown = MANUAL.partition("```lean\n")[2].partition("```")[0]
    assert shown in LeanProof("claim_x", claim.statement, None, ()).stated
