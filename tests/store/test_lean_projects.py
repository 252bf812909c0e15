"""`recheck` accepts only the Lean project that fibnim would write."""

import json
import shutil
from pathlib import Path

import pytest

import fibnim
from fibnim.digests import digest
from fibnim.store.schema import sum_of

pytestmark = pytest.mark.lean


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    out = tmp_path_factory.mktemp("lean") / "proofs"
    fibnim.check("smallest(n) <= n", lean=True, out=out, max_heap=20, jobs=1)
    return out


@pytest.fixture
def folder(written, tmp_path):
    return Path(shutil.copytree(written, tmp_path / "proofs"))


def test_its_own_is_accepted_with_no_lean_run(folder, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (folder / "notes.txt").write_text("mine")
    outcome = fibnim.recheck(folder)
    assert (outcome.ok, "`lake build`" in " ".join(outcome.notes)) == (True, True)


@pytest.mark.parametrize("is_listed", [True, False])
@pytest.mark.parametrize(
    "name",
    ["lakefile.lean", "lakefile.toml", "lean-toolchain", "Fibnim.lean", "Fibnim/Other.lean", None],
)
def test_any_other_is_refused_though_the_digests_are_mended(folder, name, is_listed):
    name = name or max(path.relative_to(folder).as_posix() for path in folder.rglob("Stat*.lean"))
    text = ((folder / name).read_text("utf-8") if (folder / name).exists() else "") + "\n-- more\n"
    (folder / name).write_text(text, "utf-8")
    document = json.loads((folder / "certificate.json").read_text())
    document["files"][name] = digest(text)
    if not is_listed:
        del document["files"][name]
    (folder / "certificate.json").write_text(json.dumps(document | {"sum": sum_of(document)}))
    outcome = fibnim.recheck(folder)
    assert (outcome.exit_code, f"do not build it; look at {name!r}" in outcome.reason) == (1, True)


def test_a_project_about_another_claim_is_refused(folder, tmp_path):
    fibnim.check("2 < 3", out=tmp_path / "other", jobs=1)
    document = json.loads((folder / "certificate.json").read_text())
    document["theorems"] = json.loads((tmp_path / "other/certificate.json").read_text())["theorems"]
    document["results"][0]["theorem"] = 0
    (folder / "certificate.json").write_text(json.dumps(document | {"sum": sum_of(document)}))
    assert "about another claim" in fibnim.recheck(folder).reason
