"""A run into `--out` replaces the proofs of its own claims, and loses no others."""

import io
import shutil
from pathlib import Path

import pytest

import fibnim

STORED = Path(__file__).parents[1] / "stored"
QUICK = {"max_heap": 50, "jobs": 1, "engines": ["exhaustive", "evaluation"], "out": "p"}
OPEN = "n > 0"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def from_file(path="mine.toml", claims=None, factor=None, **holds):
    entries = (f'[[claim]]\nname = "{name}"\nholds = "{text}"\n' for name, text in holds.items())
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("format = 1\n" + "".join(entries))
    return fibnim.check_file(path, claims=claims, factor=factor, **QUICK)


def stored():
    return {result.claim: result.statement for result in fibnim.recheck("p").results}


def contents():
    return {path: path.read_bytes() for path in Path("p").rglob("*.*")}


def test_a_rerun_of_a_file_follows_its_edits_and_keeps_other_files():
    from_file(a="1 < 2", b="2 < 3")
    Path("p/notes.txt").write_text("mine")
    from_file(a="1 < 5", c="3 < 4")
    assert stored() == {"a": "1 < 5", "c": "3 < 4"}
    assert Path("p/notes.txt").read_text() == "mine"


def test_the_same_statements_may_come_from_anywhere():
    fibnim.check("1 < 2", **QUICK)
    fibnim.check("1<2", **QUICK)
    from_file(a="1 < 2", b="2 < 3")
    assert list(stored()) == ["a", "b"]


BOTH = {"a": "wins(4, 1)", "b": "2 < 3"}
OTHER_RUNS = {
    "a conjecture": lambda: fibnim.check("4 < 5", **QUICK),
    "an open conjecture": lambda: fibnim.check(OPEN, **QUICK),
    "another file": lambda: from_file("other.toml", a="4 < 5", b="5 < 6"),
    "its namesake elsewhere": lambda: from_file("other/mine.toml", a="4 < 5", b="5 < 6"),
    "some of its claims": lambda: from_file(claims=["b"], **BOTH),
    "another factor": lambda: from_file(factor=3, **BOTH),
    "the catalogue": lambda: fibnim.verify(claims=["pair-rule"], **QUICK),
    "a factor's certificate": lambda: fibnim.prove(3, out="p"),
}


@pytest.mark.parametrize("name", OTHER_RUNS)
def test_another_run_is_refused_before_the_work(name, monkeypatch):
    from_file(**BOTH)
    before = contents()
    monkeypatch.setattr("fibnim.api.checking.run_rows", None)
    monkeypatch.setattr("fibnim.api.proving.certify", None)
    with pytest.raises(fibnim.InvalidInput, match="would be lost"):
        OTHER_RUNS[name]()
    assert contents() == before


def test_one_conjecture_does_not_replace_another():
    fibnim.check("1 < 2", **QUICK)
    with pytest.raises(fibnim.InvalidInput, match="'1 < 2' from another run"):
        fibnim.check("1 < 3", **QUICK)


def test_piped_claims_are_not_all_one_file(monkeypatch):
    def piped(holds):
        text = f'format = 1\n[[claim]]\nname = "a"\nholds = "{holds}"'
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        fibnim.check_file("-", **QUICK)

    piped("1 < 2")
    piped("1 < 2")
    with pytest.raises(fibnim.InvalidInput, match="would be lost"):
        piped("1 < 3")


def test_a_discovered_claim_file_may_be_edited_and_carried_on_from():
    fibnim.discover(moves="n - t for t in (1, 2) if t <= n", out="p")
    with Path("p/claims.toml").open("a") as file:
        file.write('\n[[claim]]\nname = "more"\nholds = "game_wins(4)"\n')
    text = Path("p/claims.toml").read_text()
    assert fibnim.recheck("p").ok
    with pytest.raises(fibnim.InvalidInput, match="was changed"):
        fibnim.discover(moves="n - t for t in (1, 2) if t <= n", out="p")
    fibnim.check_file("p/claims.toml", out="p", max_heap=50, jobs=1)
    assert (len(stored()), Path("p/claims.toml").read_text()) == (2, text)


@pytest.mark.parametrize("name", ["certificate-1", "proofs-1"])
def test_a_folder_of_format_1_is_not_lost_either(name):
    shutil.copytree(STORED / name, "p")
    with pytest.raises(fibnim.InvalidInput, match="would be lost"):
        fibnim.check("1 < 2", **QUICK)


def test_a_folder_of_format_1_is_replaced_by_a_rerun_of_its_claims():
    shutil.copytree(STORED / "rule-1", "p")
    claim = "wins(n, q) == (smallest(n) <= q)"
    fibnim.check(claim, rule="2*t + 1", **QUICK | {"engines": ["induction"]})
    assert '"format": 2' in Path("p/certificate.json").read_text()


def test_a_rerun_that_settles_nothing_leaves_a_folder_that_does_not_pass():
    from_file(a="1 < 2")
    from_file(a=OPEN)
    outcome = fibnim.recheck("p")
    assert (outcome.exit_code, outcome.results) == (3, ())
    assert "1 < 2" not in Path("p/proof.md").read_text()
    from_file(a=OPEN, b="1 < 2")
    assert "Not settled, so not in this folder: 'a'." in fibnim.recheck("p").notes


def test_a_weaker_rerun_keeps_the_proof_of_the_very_same_claim():
    fibnim.check(OPEN, **QUICK | {"engines": ["automata"]})
    run = fibnim.check(OPEN, **QUICK)
    assert run.results[0].verdict == "checked"
    assert stored() == {"conjecture": OPEN}


def test_nothing_is_written_for_a_claim_that_is_only_checked():
    assert fibnim.check(OPEN, **QUICK).ok
    assert not Path("p").exists()


@pytest.mark.parametrize("is_ours", [False, True])
def test_other_prose_is_refused_before_the_work(cli, is_ours):
    if is_ours:
        fibnim.check("1 == 1", **QUICK)
    Path("p").mkdir(exist_ok=True)
    Path("p/proof.md").write_text("mine")
    ran = cli("check", "1 == 1", "--out", "p")
    assert (ran.code, ran.out, Path("p/proof.md").read_text()) == (2, "", "mine")
