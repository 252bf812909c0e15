import io
import json
import os
import shutil
import signal
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from fibnim.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A shell starts a background job deaf to Ctrl-C, and several tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    if item.get_closest_marker("lean") and not shutil.which("lake"):
        if os.environ.get("FIBNIM_REQUIRE_LEAN"):
            pytest.fail("FIBNIM_REQUIRE_LEAN is set, and `lake` is not on the PATH")
        pytest.skip("Lean is not installed; docs/lean.md says how to install it")


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process: `cli("digits", "--count", 5, "--json").json`."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run
