"""What only a real process shows: signals, pipes, start-up, and an installed copy."""

import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

import fibnim
from fibnim.cli.main import COMMANDS

ROOT = Path(__file__).parents[2]
FIBNIM = [sys.executable, "-m", "fibnim"]
SMALL_RUN = ["verify", "--factor", "3", "--max-heap", "300000", "--json"]


def run(*arguments, **options):
    return subprocess.run([*FIBNIM, *arguments], capture_output=True, text=True, **options)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(cli, command):
    ran = cli(command, "--help")
    assert ran.code == 0
    assert f"fibnim {command}" in ran.out.split("xample", 1)[1]
    assert ("--json" in ran.out) == (command != "play")


def test_the_overview_loads_nothing_heavy():
    script = "import sys; from fibnim.cli.main import main; main(['--help']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert set(COMMANDS) <= set(words)
    assert not {"cyclopts", "rich", "numpy", "numba", "z3", "sympy", "hypothesis"} & set(words)


def test_a_misspelt_command(cli):
    ran = cli("verfy")
    assert ran.code == 2
    assert "did you mean 'verify'?" in ran.err


def test_every_public_name_loads_and_is_documented():
    manual = (ROOT / "docs/api.md").read_text("utf-8")
    for name in fibnim.__all__:
        assert getattr(fibnim, name).__name__ == name
        assert f"`{name}" in manual


def test_a_closed_pipe_keeps_the_exit_code():
    process = subprocess.Popen(
        [*FIBNIM, "check", "n < 5", "--jobs", "1"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 1)
    process.stderr.close()


def test_no_color_wins_over_a_terminal():
    def coloured(**variables):
        environment = {**os.environ, "FORCE_COLOR": "1", "TERM": "xterm", **variables}
        return "\x1b[1;31m" in run("check", "n < 5", "--jobs", "1", env=environment).stdout

    assert coloured(NO_COLOR="")
    assert not coloured(NO_COLOR="1")


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize(
    "command",
    [
        "verify --claim pair-rule --max-heap 10^12",
        "verify --claim pair-rule --max-heap 10^12 --jobs 1",
        "check terms(n)<=n --max-heap 10^12 --jobs 1",
        "verify --engine search --samples 100000 --jobs 1",
        "verify --engine bounded-step --engine induction --factor 1..1000 --jobs 1",
        "prove 100000 --out proof",
    ],
)
def test_ctrl_c_exits_130_and_leaves_nothing(command, tmp_path):
    process = subprocess.Popen(
        [*FIBNIM, *command.split()],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    time.sleep(3)
    os.killpg(process.pid, signal.SIGINT)
    # The pipes close only once every worker has gone too.
    assert process.communicate(timeout=60) == ("", "fibnim: interrupted\n")
    assert process.returncode == 130
    assert list(tmp_path.iterdir()) == []


def verify_with_copy_in(site, empty):
    """Run from an empty folder, with the copy in `site` ahead of this checkout."""
    empty.mkdir()
    options = {"cwd": empty, "env": {**os.environ, "PYTHONPATH": str(site)}}
    script = [sys.executable, "-c", "import fibnim; print(fibnim.__file__)"]
    assert subprocess.check_output(script, text=True, **options).startswith(str(site))
    ran = run(*SMALL_RUN, **options)
    assert (ran.returncode, json.loads(ran.stdout)["ok"]) == (0, True)
    assert list(empty.iterdir()) == []
    return options


@pytest.fixture
def wheel(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as archive:
        archive.extractall(tmp_path / "site")
    return tmp_path / "site"


def test_a_wheel_verifies_from_an_empty_folder(wheel, tmp_path):
    assert (wheel / "fibnim/py.typed").exists()
    verify_with_copy_in(wheel, tmp_path / "empty")


@pytest.mark.lean
def test_a_wheel_proves_with_lean(wheel, tmp_path):
    environment = {**os.environ, "PYTHONPATH": str(wheel)}
    ran = run("prove", "3", "--lean", cwd=tmp_path, env=environment)
    assert ran.returncode == 0
    assert "checked certificate" in ran.stdout


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this copy is not a git checkout")
def test_an_install_from_a_git_url_verifies_from_an_empty_folder(tmp_path):
    install = ["pip", "install", "--no-deps", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", *install, f"git+{ROOT.as_uri()}"], check=True)
    verify_with_copy_in(tmp_path / "site", tmp_path / "empty")


@pytest.mark.parametrize(
    "start",
    [
        [*FIBNIM, "check", "claims.toml", "--jobs", "2", "--max-heap", "100"],
        # A caller's own imports are its own affair, so only a child counts as running the files.
        [sys.executable, "-c", "import fibnim; fibnim.check_file('claims.toml', jobs=2)"],
    ],
    ids=["command", "library"],
)
def test_no_process_imports_from_the_current_folder(tmp_path, start):
    is_library = "-c" in start
    claim = '[[claim]]\nname = "{0}"\nholds = "n < {0}"\nexpect = "refuted"\n'
    (tmp_path / "claims.toml").write_text("format = 1\n" + claim.format(3) + claim.format(4))
    for name in ("psutil",) if is_library else ("psutil", "random", "lazy_loader", "argparse"):
        (tmp_path / f"{name}.py").write_text(
            f"import os\nif {not is_library} or os.getppid() != {os.getpid()}: open('ran', 'w')\n"
            "raise ImportError"
        )
    ran = subprocess.run(start, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_a_closed_stream_leaves_the_exit_code_to_tell(closed):
    ran = subprocess.run(["sh", "-c", f'"$@" {closed}', "sh", *FIBNIM, "check", "n < 3"])
    assert ran.returncode == 1


@pytest.mark.parametrize(("terminal", "coloured"), [("dumb", False), ("xterm", True)])
def test_a_dumb_terminal_gets_no_escape_codes(terminal, coloured):
    ours, theirs = os.openpty()
    settings = {**os.environ, "TERM": terminal, "NO_COLOR": "", "FORCE_COLOR": ""}
    subprocess.run([*FIBNIM, "check", "n < 3"], stdout=theirs, stderr=theirs, env=settings)
    shown = os.read(ours, 1 << 16)
    os.close(ours), os.close(theirs)
    assert (b"\x1b" in shown) == coloured
    assert coloured or b"refuted" in shown


@pytest.mark.parametrize(
    "piped", ["n < 3\n", 'format = 1\n[[claim]]\nname = "small"\nholds = "n < 3"\n']
)
def test_a_claim_or_a_claim_file_may_be_piped(cli, piped):
    assert cli("check", "-", "--json", stdin=piped).json["results"][0]["witness"] == {"n": "3"}
