"""Running Lake under a time limit, so that no Lean process outlives its call."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from fibnim.errors import ToolMissing, Undecided

VERSION = "4.33.0"
SECONDS = 900

HOW_TO_INSTALL = (
    "install it with elan, which fetches the right version, or from conda-forge "
    f"(`micromamba install -c conda-forge lean4={VERSION}`)"
)


def require_lean() -> None:
    """Raise `ToolMissing` unless Lean's build tool is on the PATH."""
    _lake_path()


def _lake_path() -> str:
    path = shutil.which("lake")
    if path is None:
        raise ToolMissing(
            f"--lean needs Lean {VERSION}, and `lake` is not on the PATH; {HOW_TO_INSTALL}"
        )
    return os.path.abspath(path)


@dataclass(frozen=True)
class Reply:
    ok: bool
    output: str


class Lake:
    """Runs `lake` in one folder. Its runs share a wall-clock limit, which grows with `claims`."""

    def __init__(self, folder: Path, claims: int = 1) -> None:
        self.folder = folder
        self._seconds = SECONDS * max(claims, 1)
        self._deadline = time.monotonic() + self._seconds

    def version(self) -> str:
        reply = self.run("--version")
        found = re.search(r"Lean version ([^\s,)]+)", reply.output)
        if not reply.ok or found is None:
            raise ToolMissing(
                f"`lake --version` failed ({reply.output.strip()}), so Lean {VERSION} is not "
                f"usable; {HOW_TO_INSTALL}"
            )
        return found[1]

    def run(self, *arguments: str) -> Reply:
        with self._start(arguments) as process:
            try:
                output, _ = process.communicate(timeout=self._deadline - time.monotonic())
            except subprocess.TimeoutExpired:
                _kill(process)
                raise Undecided(
                    f"Lean did not finish in {self._seconds} seconds; try a less busy machine"
                ) from None
            except BaseException:
                _kill(process)
                raise
        # A process that was killed or crashed has judged nothing. Lake reports it as 128 + signal.
        code = process.returncode
        if code and (code < 0 or code > 128 or re.search(r"exited with code 1[3-5]\d", output)):
            raise Undecided(
                "Lean was stopped before it finished, perhaps for lack of memory; "
                "free some and try again"
            )
        return Reply(code == 0, output)

    def _start(self, arguments: tuple[str, ...]) -> "subprocess.Popen[str]":
        # Search paths and shared artifact caches could stand in for the sources under audit.
        environment = {
            name: value
            for name, value in os.environ.items()
            if name not in {"LEAN_PATH", "LEAN_SRC_PATH"}
        }
        environment |= {"LAKE_ARTIFACT_CACHE": "false", "LAKE_NO_CACHE": "true"}
        try:
            return subprocess.Popen(
                [_lake_path(), *arguments],
                cwd=self.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                start_new_session=True,
            )
        except OSError as error:
            raise ToolMissing(f"`lake` does not start ({error}); {HOW_TO_INSTALL}") from error


def _kill(process: "subprocess.Popen[str]") -> None:
    """End Lake and the compilers that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
