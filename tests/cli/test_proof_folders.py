"""`check --out` stores each settled claim, and `recheck` believes nothing but the kernel."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fibnim
from fibnim import limits
from fibnim.kernel.check import CHECKERS
from fibnim.store import schema

STORED = Path(__file__).parents[1] / "stored"
CLAIMS = STORED / "claims-for-proofs-1.toml"
PROVED = [
    *("by-evaluation", "squares", "by-a-lemma", "shift-twice"),
    *("hofstadter-g", "three-at-most", "subadditive"),
]
WITNESSES = {"terms-grow": {"n": 4}, "square-of-each-length": {"n": 4}}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    out = tmp_path_factory.mktemp("sample") / "proofs"
    return out, fibnim.check_file(CLAIMS, out=out, max_heap=200, jobs=1)


@pytest.fixture
def folder(sample, tmp_path):
    return Path(shutil.copytree(sample[0], tmp_path / "proofs"))


def edit(folder, change, *, reseal):
    """A forger can mend the checksum, so the kernel must refuse without it."""
    document = json.loads((folder / "certificate.json").read_text())
    change({each["name"]: each for each in document["theorems"]}, document)
    if reseal:
        document["sum"] = schema.sum_of(document)
    (folder / "certificate.json").write_text(json.dumps(document))


def require_the_sample(results):
    assert {r.claim for r in results if r.verdict == "proved"} == set(PROVED)
    assert {r.claim: r.witness for r in results if r.verdict == "refuted"} == WITNESSES


def test_what_is_written_today_is_accepted(sample):
    folder, run = sample
    outcome = fibnim.recheck(folder)
    assert (outcome.ok, outcome.claimed) == (True, None)
    require_the_sample(outcome.results)
    assert [(r.statement, r.where) for r in outcome.results] == [
        (r.statement, r.where) for r in run.results
    ]
    assert all(name in (folder / "proof.md").read_text() for name in [*PROVED, *WITNESSES])


@pytest.mark.parametrize(
    "options",
    [
        {"rule": "2*t + 1", "claims": ["pair-rule"]},
        {"claims": ["gap-equals-factor", "winning-take"]},
        {"claims": ["nim-xor-rule"]},
    ],
)
def test_the_catalogue_is_stored_too(tmp_path, options):
    run = fibnim.verify(out=tmp_path / "out", max_heap=50, samples=20, jobs=1, **options)
    found = [(r.claim, r.where, r.verdict, r.witness) for r in run.results]
    again = fibnim.recheck(tmp_path / "out").results
    assert [(r.claim, r.where, r.verdict, r.witness) for r in again] == found


def test_recheck_loads_no_search_and_no_compiler(folder):
    code = f"import fibnim, sys; assert fibnim.recheck({str(folder)!r}).ok; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, check=True, text=True
    )
    modules = set(loaded.stdout.split())
    assert not modules & {"numba", "llvmlite", "hypothesis"}
    engines = {name.split(".")[2] for name in modules if name.startswith("fibnim.engines.")}
    assert engines <= {"engine", "task", "replay"}


def test_the_frozen_sample_with_every_kind_of_proof_is_accepted(cli):
    """Never regenerate it: it stands for the folders that people have kept."""
    text = (STORED / "proofs-2" / "certificate.json").read_text()
    assert set(re.findall(r'"method": "(\w+)"', text)) == set(CHECKERS) - {"lean"}
    ran = cli("recheck", STORED / "proofs-2")
    assert (ran.code, ran.out.count(": proved ("), ran.out.count(": refuted (")) == (0, 8, 2)
    assert "game: kayles is the octal game 0.77" in ran.out
    assert "numeration in base 3: proved" in ran.out
    assert "no factor" not in ran.out


def replaced(record, key, old, new):
    text = json.dumps(record[key])
    assert old in text
    record[key] = json.loads(text.replace(old, new))


def refutation(document, name):
    return next(each for each in document["results"] if each["claim"] == name)["refutation"]


FORGERIES = {
    "a statement": lambda t, _: replaced(t["shift-twice"], "statement", "+ n", "+ n + 1"),
    "a closed statement": lambda t, _: replaced(t["by-evaluation"], "statement", "43", "44"),
    "a counted statement": lambda t, _: replaced(t["subadditive"], "statement", "<=", "<"),
    "an inductive statement": lambda t, _: replaced(t["squares"], "statement", "n * n", "n + n"),
    "a definition": lambda t, _: replaced(
        t["hofstadter-g"], "statement", "G(G(n - 1))", "G(n - 1)"
    ),
    "a game": lambda t, _: replaced(t["three-at-most"], "statement", "last + 1", "last + 0"),
    "a range": lambda t, _: replaced(t["squares"], "statement", '"0"', '"-3"'),
    "a factor": lambda t, _: t["shift-twice"].update(under={"factor": "5/2"}),
    "every factor": lambda t, _: t["by-evaluation"].update(every_factor=True),
    "a lemma": lambda t, _: t["by-a-lemma"]["proof"].update(lemmas=[]),
    "another's proof": lambda t, _: t["hofstadter-g"].update(proof=t["shift-twice"]["proof"]),
    "a witness": lambda _, d: refutation(d, "terms-grow").update(witness={"n": "5"}),
    "a proved witness": lambda _, d: refutation(d, "square-of-each-length").update(
        witness={"n": "5"}
    ),
    "a subject": lambda _, d: d["results"][0].update(subject="every factor"),
}


@pytest.mark.parametrize("reseal", [False, True])
@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_rejected(cli, folder, name, reseal):
    edit(folder, FORGERIES[name], reseal=reseal)
    ran = cli("recheck", folder, "--json")
    assert (ran.code, ran.json["ok"], ran.json["results"]) == (1, False, [])


def test_a_change_that_leaves_a_true_claim_is_rejected_too(folder):
    edit(folder, lambda t, _: t["squares"].update(under={"factor": "3"}), reseal=False)
    assert fibnim.recheck(folder).exit_code == 1


def test_altered_prose_is_rejected(folder):
    (folder / "proof.md").write_text((folder / "proof.md").read_text().replace("43", "44"))
    assert fibnim.recheck(folder).exit_code == 1


DAMAGE = {
    "no results": lambda _, d: d.update(results=[]),
    "a later format": lambda _, d: d.update(format=3),
    "a lemma that comes later": lambda t, _: t["squares"]["proof"].update(lemmas=[99]),
    "a lemma from the end": lambda t, _: t["by-a-lemma"]["proof"].update(lemmas=[-1]),
    "no such method": lambda t, _: t["squares"]["proof"].update(method="schema"),
    "no certificate": lambda t, _: t["shift-twice"]["proof"].update(certificate=None),
    "no range": lambda t, _: t["shift-twice"]["statement"].update(ranges={}),
    "a file elsewhere": lambda _, d: d["files"].update({"../other": "0"}),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_is_bad_input(cli, folder, name):
    edit(folder, DAMAGE[name], reseal=True)
    assert cli("recheck", folder).code == 2


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[: len(text) // 2],
        lambda text: text.replace('"results"', '"results": [], "results"'),
        lambda text: text.replace('"results": [', '"results": [' + "[" * 100_000),
        lambda text: text.replace('"results": [', '"results": [' + "[]," * 3_000_000),
        lambda text: text + " " * limits.PROOF_BYTES,
    ],
)
def test_a_broken_or_oversized_file_is_bad_input(cli, folder, spoil):
    path = folder / "certificate.json"
    path.write_text(spoil(path.read_text()))
    assert cli("recheck", folder).code == 2
