"""A missing, broken, slow or interrupted Lean is never a verdict. These use a stand-in `lake`."""

import os
import pickle
import signal
import subprocess
import sys
import time

import pytest

from fibnim.engines.lean import LeanRefused, audit, require_lean
from fibnim.errors import Exit, InvalidInput, ToolMissing, Undecided
from fibnim.kernel.lean import toolchain
from fibnim.kernel.lean.workspace import bundled_project

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


@pytest.fixture
def fake_lake(tmp_path, monkeypatch):
    def install(script, version=toolchain.VERSION):
        lake = tmp_path / "lake"
        lake.write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && echo "Lake (Lean version {version})" && exit\n'
            f"{script}\n"
        )
        lake.chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.defpath}")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    return install


@pytest.fixture
def heartbeat(fake_lake, tmp_path):
    """A `lake` whose child, like a compiler, works on for half a minute unless it is killed."""
    file = tmp_path / "heartbeat"
    fake_lake(f'(for i in $(seq 600); do echo >> "{file}"; sleep 0.05; done) & wait')
    return file


def has_stopped(heartbeat):
    size = heartbeat.stat().st_size
    time.sleep(0.4)
    return heartbeat.stat().st_size == size


@pytest.mark.parametrize("call", [require_lean, audit])
def test_without_lean_the_message_says_how_to_install_it(monkeypatch, tmp_path, call):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ToolMissing, match=r"`lake` is not on the PATH.*elan.*conda-forge") as error:
        call()
    assert error.value.exit_code == Exit.UNDECIDED


def test_the_version_asked_for_is_the_projects():
    assert (bundled_project() / "lean-toolchain").read_text().endswith(f":v{toolchain.VERSION}\n")


def test_another_version_that_cannot_build_is_not_a_refusal(fake_lake):
    fake_lake("exit 1", version="4.9.0")
    with pytest.raises(ToolMissing, match=r"do not build with 4\.9\.0"):
        audit()


def test_a_lake_with_no_toolchain_is_missing(fake_lake):
    fake_lake("exit 1", version="")
    with pytest.raises(ToolMissing, match="elan"):
        audit()


def test_silence_is_not_a_pass(fake_lake):
    fake_lake("exit 0")
    with pytest.raises(LeanRefused, match="no statement"):
        audit()


@pytest.mark.parametrize("script", ["kill -9 $$", "echo error: Lean exited with code 137; exit 1"])
def test_a_killed_lean_decides_nothing(fake_lake, script):
    fake_lake(script)
    with pytest.raises(Undecided, match="stopped before it finished"):
        audit()


def test_the_time_limit_ends_every_process(heartbeat, monkeypatch):
    monkeypatch.setattr(toolchain, "SECONDS", 2)
    with pytest.raises(Undecided, match="did not finish in 2 seconds"):
        audit()
    assert has_stopped(heartbeat)


def test_ctrl_c_ends_every_process_and_leaves_no_folder(heartbeat, tmp_path):
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from fibnim.engines.lean import audit; audit()"
    )
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as python:
        while not heartbeat.exists():
            assert python.poll() is None, python.stderr.read()
            time.sleep(0.05)
        python.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in python.communicate(timeout=2)[1]
    assert has_stopped(heartbeat)
    assert list((tmp_path / "cache" / "fibnim" / "lean").iterdir()) == []


def test_a_folder_that_is_no_project_is_bad_input(fake_lake, tmp_path):
    fake_lake("exit 0")
    with pytest.raises(InvalidInput, match="not a copy"):
        audit(tmp_path)


def test_a_refusal_can_cross_processes():
    copy = pickle.loads(pickle.dumps(LeanRefused("axioms", "why")))
    assert (copy.gate, str(copy)) == ("axioms", "Lean's axioms gate refused: why")


def test_sigterm_to_the_command_ends_every_process_and_leaves_no_folder(heartbeat, tmp_path):
    command = [sys.executable, "-m", "fibnim", "prove", "1", "--lean"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as python:
        while not heartbeat.exists():
            assert python.poll() is None, python.stderr.read()
            time.sleep(0.05)
        python.terminate()
        assert b"Traceback" not in python.communicate(timeout=30)[1]
    assert python.returncode != 0
    assert has_stopped(heartbeat)
    assert list((tmp_path / "cache" / "fibnim" / "lean").iterdir()) == []
