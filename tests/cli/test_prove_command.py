import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fibnim
from fibnim.digests import digest
from fibnim.kernel.smt.solvers import Query, ask
from fibnim.store.schema import sum_of

ROOT = Path(__file__).parents[2]


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_text("utf-8") for p in folder.rglob("*.*")}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    out = tmp_path_factory.mktemp("written") / "proof"
    assert fibnim.prove("7/2", out=out).verdict == "proved"
    return out


@pytest.fixture
def proof(written, tmp_path):
    return Path(shutil.copytree(written, tmp_path / "proof"))


def edit(folder, **changes):
    path = folder / "certificate.json"
    document = json.loads(path.read_text()) | changes
    path.write_text(json.dumps(document | {"sum": sum_of(document)}))


def test_prove_prints_the_certified_figures(cli):
    ran = cli("prove", "3.5", "--json")
    assert ran.code == 0
    figures = [ran.json[key] for key in ("format", "verdict", "factor", "lag", "start", "interval")]
    assert figures == [1, "proved", "7/2", 5, 9, ["7/2", "11/3"]]
    assert ran.json["growth_root"][0].startswith("1.3247179572")
    assert ran.json["algebra"]["factored"] == "(x**2 - x + 1)*(x**3 - x - 1)"
    assert {result["claim"]: result["verdict"] for result in ran.json["results"]} == {
        "pair-rule": "proved",
        "opener-loses-on-digits": "proved",
        "least-gap-is-floor-of-factor": "proved",
        "certified-recurrence": "proved",
    }
    assert "a(n) = a(n-1) + a(n-5) for n >= 9" in cli("prove", "7/2").out


def test_a_large_factor(cli):
    ran = cli("prove", 1000, "--json")
    assert (ran.json["verdict"], ran.json["lag"], ran.json["algebra"]) == ("proved", 6908, None)


@pytest.mark.parametrize(
    ("factor", "complaint"),
    [("100001", "100,000"), ("1/2", "below 1"), ("-2", "below 1"), ("2,5", "ambiguous")],
)
def test_a_factor_that_cannot_be_proved_is_refused(cli, factor, complaint):
    ran = cli("prove", factor)
    assert ran.code == 2
    assert complaint in ran.err


def test_every_written_obligation_is_unsatisfiable_as_it_stands(proof):
    paths = list(proof.rglob("*.smt2"))
    assert len(paths) > 40
    for path in paths:
        assert [answer.status for answer in ask(Query(path.read_text()))] == ["unsat"] * 2, path


def test_recheck_accepts_a_proof_without_searching(cli, proof, monkeypatch):
    for module in ("fibnim.numerals.recurrence", "fibnim.language.model"):
        monkeypatch.setattr(f"{module}.find_recurrence", None)
    monkeypatch.setattr("fibnim.engines.induction.proving.search_proof", None)
    ran = cli("recheck", proof, "--json")
    assert (ran.code, ran.json["ok"], ran.json["notes"]) == (0, True, [])


@pytest.mark.parametrize(
    "change",
    [
        {"lag": 4},
        {"lag": 4, "start": 5},
        {"lag": -5},
        {"start": 8},
        {"start": 10},
        {"interval": ["3", "11/3"]},
        {"interval": ["7/2", "4"]},
        {"interval": ["7/2", "18/5"]},
        {"interval": ["0", "11/3"]},
        {"factor": "11/3"},
        {"factor": "3"},
        {"factor": "3", "lag": 4, "start": 5, "interval": ["3", "7/2"]},
        {"results": []},
    ],
    ids=str,
)
def test_recheck_rejects_a_changed_certificate(cli, proof, change):
    edit(proof, **change)
    ran = cli("recheck", proof, "--json")
    assert (ran.code, ran.json["ok"]) == (1, False)


def test_recheck_is_not_fooled_by_assert_false(cli, proof):
    lie = "(assert false)\n(check-sat)\n"
    names = [path.relative_to(proof).as_posix() for path in proof.rglob("*.smt2")]
    for name in names:
        (proof / name).write_text(lie)
    ran = cli("recheck", proof)
    assert ran.code == 1
    assert "changed after it was written" in ran.out

    edit(proof, files=dict.fromkeys(names, digest(lie)))
    assert "Not vouched for" in cli("recheck", proof).out
    edit(proof, lag=4, start=5)
    assert cli("recheck", proof).code == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "",
        lambda text: "[1, 2]",
        lambda text: '{"format": 1, "name": "something else"}',
        lambda text: "[" * 100_000,
        lambda text: text.replace('"format": 2', '"format": 3'),
        lambda text: text.replace('"lag": 5', '"lag": 5.0'),
        lambda text: text.replace('"lag": 5', '"lag": true'),
        lambda text: text.replace('"lag": 5', '"lag": 4, "lag": 5'),
        lambda text: text.replace('"lag": 5,', ""),
        lambda text: text.replace('"factor": "7/2"', '"factor": "1e9"'),
    ],
)
def test_a_cut_or_foreign_certificate_is_bad_input(cli, proof, spoil):
    path = proof / "certificate.json"
    path.write_text(spoil(path.read_text()))
    ran = cli("recheck", proof)
    assert (ran.code, ran.out) == (2, "")


def test_a_missing_certificate_is_bad_input(cli, tmp_path):
    assert cli("recheck", tmp_path).code == 2


def test_a_proof_saved_on_windows_still_checks(cli, proof):
    for name, text in contents(proof).items():
        (proof / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    ran = cli("recheck", proof, "--json")
    assert (ran.code, ran.json["notes"]) == (0, [])


@pytest.mark.parametrize(("stop", "code"), [(KeyboardInterrupt(), 130), (OSError(28, "full"), 2)])
def test_an_interrupted_prove_damages_nothing(cli, proof, monkeypatch, stop, code):
    before, write = contents(proof.parent), Path.write_bytes

    def stop_part_way(path, content):
        if path.suffix == ".smt2":
            raise stop
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", stop_part_way)
    assert cli("prove", "7/2", "--out", proof).code == code
    assert cli("prove", 3, "--out", proof.parent / "new").code == code
    assert contents(proof.parent) == before
    assert [path.name for path in proof.parent.iterdir()] == ["proof"]


def test_proving_again_replaces_the_proof_and_keeps_other_files(cli, proof):
    (proof / "notes.txt").write_text("mine")
    before = contents(proof)
    (proof / "proof.md").unlink()
    assert (cli("prove", "3.5", "--out", proof).code, contents(proof)) == (0, before)


def test_another_factors_proof_is_not_lost(cli, proof):
    before = contents(proof)
    ran = cli("prove", 3, "--out", proof)
    assert (ran.code, "factor 7/2" in ran.err, contents(proof)) == (2, True, before)


def test_a_folder_of_other_files_is_left_alone(cli, tmp_path):
    (tmp_path / "proof.md").write_text("mine")
    assert cli("prove", 3, "--out", tmp_path).code == 2
    assert contents(tmp_path) == {"proof.md": "mine"}


def test_generated_proofs_are_current(cli):
    script = runpy.run_path(str(ROOT / "proofs/generate.py"))
    assert contents(script["GENERATED"]) == script["generated_files"](), "run `make proofs`"
    assert cli("recheck", script["GENERATED"] / "factor-43-over-11").code == 0


def test_lean_is_asked_for_by_name_when_it_is_missing(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert shutil.which("lake") is None
    for command in (["prove", 3], ["verify"]):
        ran = cli(*command, "--lean")
        assert ran.code == 3
        assert "elan" in ran.err
        assert "conda-forge" in ran.err
    assert cli("prove", 1001, "--lean").code == 2


@pytest.mark.lean
def test_prove_with_lean(tmp_path):
    command = [sys.executable, "-m", "fibnim", "prove", "100", "--lean", "--json", "--out", "proof"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    for result in json.loads(ran.stdout)["results"]:
        proofs = [each["engine"] for each in result["evidence"] if each["verdict"] == "proved"]
        assert proofs == ["induction", "lean"]
    assert "decide +kernel" in (tmp_path / "proof/Certificate.lean").read_text("utf-8")
