"""No command writes over, or removes, a file that it cannot show it wrote."""

import ast
import shutil
from pathlib import Path

import pytest

import fibnim

ROOT = Path(__file__).parents[2]
QUICK = ["--engine", "exhaustive", "--max-heap", 100, "--jobs", 1]
REPORT = ["report", "--claim", "pair-rule", "--factor", 2, *QUICK, "--out", "r"]
CLAIMS = 'format = 1\n[[claim]]\nname = "mine"\nholds = "n >= 1"\n'


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        ["check", "mine.toml", *QUICK, "--junit", "mine.toml"],
        ["check", "mine.toml", *QUICK, "--checkpoint", "mine.toml"],
        ["check", "mine.toml", *QUICK, "--out", "."],
        ["check", "n > 0", *QUICK, "--from", "mine.toml", "--junit", "mine.toml"],
        ["check", "n > 0", *QUICK, "--checkpoint", "f", "--junit", "./f"],
        ["check", "n > 0", *QUICK, "--junit", "read-only"],
        ["check", "n > 0", *QUICK, "--checkpoint", "read-only"],
        ["verify", *QUICK, "--junit", "mine.toml"],
        [*REPORT, "--junit", "mine.toml"],
        [*REPORT, "--checkpoint", "f", "--junit", "f"],
        ["automaton", "n > 2", "--out", "mine.toml"],
        ["automaton", "n > 2", "--format", "dot", "--out", "mine.dot"],
    ],
    ids=lambda command: " ".join(str(word) for word in command if word not in QUICK),
)
def test_an_output_that_would_lose_a_file_is_refused(cli, command):
    Path("mine.toml").write_text(CLAIMS)
    Path("mine.dot").write_text("digraph { a -> b }")
    Path("read-only").touch(0o444)
    before = contents()
    ran = cli(*command)
    assert (ran.code, contents()) == (2, before)
    assert "there is no option" not in ran.err


def test_a_junit_file_replaces_the_last_one(cli):
    assert cli("check", "n > 0", *QUICK, "--junit", "j.xml").code == 0
    assert cli("check", "n < 5", *QUICK, "--junit", "j.xml").code == 1
    assert 'failures="1"' in Path("j.xml").read_text()


def test_a_proof_of_the_release_is_replaced_and_its_users_files_are_kept(cli):
    shutil.copytree(ROOT / "tests/stored/certificate-1", "p")
    mine = [Path("p/obligations/mine.smt2"), Path("p/Certificate.lean")]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    assert cli("prove", "7/2", "--out", "p").code == 0
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert '"format": 2' in Path("p/certificate.json").read_text()


def test_a_report_keeps_its_users_figures_and_never_follows_a_link(cli):
    shutil.copytree(ROOT / "reports", "r")
    shutil.copy("r/figures/gaps-3.svg", "r/figures/gaps-mine.svg")
    Path("r/figures/gaps-99.svg").write_text("<svg/>")
    assert cli(*REPORT).code == 0
    left = {path.name for path in Path("r/figures").glob("gaps-*")}
    assert left == {"gaps-2.svg", "gaps-mine.svg", "gaps-99.svg"}
    Path("r/figures").rename("elsewhere")
    Path("r/figures").symlink_to("../elsewhere")
    before = contents()
    assert (cli(*REPORT).code, contents()) == (2, before)


def test_a_checkpoint_may_live_in_a_new_output_folder(cli):
    assert cli("check", "n < 5", *QUICK, "--out", "p", "--checkpoint", "p/run").code == 1
    assert {"p/run", "p/certificate.json"} <= set(contents())


def test_a_read_only_folder_is_named_as_the_cause(cli):
    Path("p").mkdir(0o555)
    ran = cli("prove", 3, "--out", "p")
    assert (ran.code, "read-only" in ran.err, "space" in ran.err) == (2, True, False)


def test_nothing_but_the_writing_module_changes_a_users_files():
    changing = {"write_text", "write_bytes", "unlink", "rmtree", "rmdir", "rename", "truncate"}
    package, writers = Path(fibnim.__file__).parent, set()
    for path in package.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call):
                name = getattr(node.func, "attr", getattr(node.func, "id", ""))
                modes = [a.value for a in node.args if isinstance(a, ast.Constant)]
                if name in changing or (name == "open" and set("wax") & set("".join(modes))):
                    writers.add(path.relative_to(package).as_posix())
    # Lean builds in a folder of fibnim's own.
    assert {name for name in writers if "lean/" not in name} == {"writing.py", "replacing.py"}
