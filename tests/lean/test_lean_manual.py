"""docs/lean.md, the table of theorems, the catalogue and the statement file say the same."""

import re
from pathlib import Path

import pytest

from fibnim import limits
from fibnim.claims.files import catalogue_claim
from fibnim.engines.lean import THEOREMS
from fibnim.engines.lean.toolchain import SECONDS, VERSION
from fibnim.language.statement import read_statement

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "lean.md").read_text(encoding="utf-8")
STATEMENTS = (ROOT / "proofs" / "Fibnim" / "Statement.lean").read_text(encoding="utf-8")
SCOPES = {
    "regular": "every regular rule",
    "factor": "every rational factor",
    "factor 2": "factor 2",
    "game": "its own game",
}


def table_under(heading):
    section = MANUAL.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    rows = [line.strip("|").split("|") for line in section.splitlines() if line.startswith("| `")]
    return [[cell.strip(" `") for cell in row] for row in rows]


def test_the_manual_lists_each_claim_with_its_theorem():
    assert table_under("Claims and their theorems") == [
        [theorem.claim, theorem.name, SCOPES[theorem.scope]] for theorem in THEOREMS
    ]


def test_the_manual_lists_every_statement_once():
    stated = re.findall(r"^def (\w+)", STATEMENTS.partition("namespace Statement")[2], re.M)
    others = [row[0] for row in table_under("Further theorems")]
    assert sorted(stated) == sorted([theorem.name for theorem in THEOREMS] + others)


def test_the_manual_gives_the_limits():
    assert f"factors up to {limits.LEAN_FACTOR:,}" in MANUAL
    assert f"{SECONDS // 60} minutes" in MANUAL
    assert f"lean4={VERSION}" in MANUAL


def test_the_statement_file_only_defines():
    code = re.sub(r"/-.*?-/", "", STATEMENTS, flags=re.S)
    assert set(re.findall(r"^\S+", code, re.M)) == {
        "namespace",
        "end",
        "def",
        "structure",
        "termination_by",
        "decreasing_by",
    }


@pytest.mark.parametrize("theorem", THEOREMS, ids=lambda theorem: theorem.claim)
def test_each_theorem_has_the_text_of_its_catalogue_claim(theorem):
    ranges = {name: (low, None) for name, low in theorem.least.items()}
    ours = read_statement(theorem.holds, theorem.given, ranges)
    assert ours.key == catalogue_claim(theorem.claim).statement.key
