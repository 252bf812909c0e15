"""Folders that the last release wrote still open, by having their statements proved again."""

import json
import shutil
from pathlib import Path

import pytest

import fibnim
from fibnim.digests import digest

STORED = Path(__file__).parents[1] / "stored"


def copy(name, tmp_path):
    if name.endswith(".zip"):
        shutil.unpack_archive(STORED / name, tmp_path / "proofs")
        return tmp_path / "proofs"
    return Path(shutil.copytree(STORED / name, tmp_path / "proofs"))


def change(folder, old, new, *, mend=True):
    text = (folder / "certificate.json").read_text()
    assert old in text
    document = json.loads(text.replace(old, new))
    if mend and "sum" in document:
        content = [document[key] for key in ("files", "results", "theorems")]
        document["sum"] = digest(json.dumps(content, sort_keys=True))
    (folder / "certificate.json").write_text(json.dumps(document))


@pytest.mark.parametrize(
    ("name", "proved", "witnesses"),
    [
        ("proofs-1", 7, {"terms-grow": {"n": 4}, "square-of-each-length": {"n": 4}}),
        ("games-1", 5, {"sub-false": {"n": 2}, "nim-false": {"a": 1, "b": 2, "c": 3}}),
        pytest.param("rule-1", 1, {}, marks=pytest.mark.slow),
        ("lean-1.zip", 1, {}),
        ("certificate-1", 4, {}),
        ("certificate-with-lean-1", 4, {}),
    ],
)
def test_it_opens_whole_and_is_left_as_it_is(tmp_path, name, proved, witnesses):
    folder = copy(name, tmp_path)
    before = (folder / "certificate.json").read_bytes()
    outcome = fibnim.recheck(folder)
    assert (outcome.ok, outcome.reason) == (True, "")
    assert sum(result.verdict == "proved" for result in outcome.results) == proved
    assert {r.claim: r.witness for r in outcome.results if r.verdict == "refuted"} == witnesses
    assert "lake build" not in " ".join(outcome.notes)
    assert (folder / "certificate.json").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("proofs-1", "== 43", "== 44"),
        ("proofs-1", "S(n) == n * n", "S(n) == n + n"),
        ("proofs-1", '"ranges": {"n": ["0", null]}', '"ranges": {"n": ["-3", null]}'),
        ("games-1", "range(4, 4 + 1)", "range(5, 5 + 1)"),
        ("games-1", '"witness": {"n": "2"}', '"witness": {"n": "3"}'),
        ("certificate-1", '"start": 9', '"start": 8'),
        ("certificate-1", '"11/3"', '"4"'),
    ],
)
def test_a_false_one_is_rejected_though_its_sum_is_mended(tmp_path, name, old, new):
    change(folder := copy(name, tmp_path), old, new)
    outcome = fibnim.recheck(folder)
    assert (outcome.exit_code, outcome.results) == (1, ())
    assert "changed after" not in outcome.reason


def test_a_damaged_one_is_rejected_though_its_statements_are_true(tmp_path):
    change(folder := copy("proofs-1", tmp_path), '"eager": true', '"eager": false', mend=False)
    (folder / "proof.md").write_text("other")
    reason = "'certificate.json', 'proof.md' changed after it was written"
    assert fibnim.recheck(folder).reason == reason


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("lean-1.zip", "lakefile.lean"),
        ("lean-1.zip", "lakefile.toml"),
        ("lean-1.zip", "Fibnim/Digits.lean"),
        ("certificate-with-lean-1", "lakefile.lean"),
        ("certificate-with-lean-1", "Certificate.lean"),
    ],
)
def test_other_lean_files_are_refused_though_their_digests_are_mended(tmp_path, name, file):
    folder, text = copy(name, tmp_path), "-- another's\n"
    if (folder / file).exists():
        change(folder, digest((folder / file).read_text("utf-8")), digest(text))
    (folder / file).write_text(text)
    outcome = fibnim.recheck(folder)
    assert (outcome.exit_code, "Lean project" in outcome.reason) == (1, True)
