"""`verify` against release 0.1.0, which is taken from the repository's history."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path
from time import perf_counter

from benchmarks.harness import Figure

RELEASE = "561e23f"
ROOT = Path(__file__).resolve().parents[1]
# It fills numba's cache, so that neither side is timed compiling.
WARM_UP = ("verify", "--factor=2", "--claim=pair-rule", "--claim=winning-take")


def figures(quick):
    command = (*WARM_UP, "--engine=exhaustive", "--max-heap=100") if quick else ("verify",)
    with tempfile.TemporaryDirectory() as folder:
        if (release := unpacked_release(folder, warm=not quick)) is None:
            return
        # The sides take turns, since the machine's speed drifts.
        runs = [[timed(side, *command) for side in (release, ROOT)] for _ in range(2 - quick)]
    before, now = (min(side, key=lambda run: run[1]) for side in zip(*runs, strict=True))
    sides = {"release": summary(*before), "fibnim": summary(*now)}
    yield Figure(f"verify against {RELEASE}", now[1] / before[1], "times as long", sides, at_most=1)


def summary(results, seconds):
    proved = sum(result["verdict"] == "proved" for result in results)
    return f"{proved} of {len(results)} proved in {seconds:.1f} s"


def timed(source, *arguments):
    """The results from the fibnim in the folder `source`, and the wall seconds."""
    command = [sys.executable, "-m", "fibnim", *map(str, arguments), "--json"]
    started = perf_counter()
    ran = subprocess.run(
        command, cwd=source, env={**os.environ, "PYTHONPATH": str(source)}, capture_output=True
    )
    seconds = perf_counter() - started
    if not ran.stdout:
        raise RuntimeError(ran.stderr.decode())
    return json.loads(ran.stdout)["results"], seconds


def unpacked_release(folder, *, warm):
    """None if git cannot give it. With `warm`, both sides have their bytecode and caches."""
    command = ["git", "archive", RELEASE, "fibnim"]
    try:
        archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        print(f"\nGit cannot give commit {RELEASE} here, so the time is not compared.")
        return None
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    for source in (Path(folder), ROOT) if warm else ():
        subprocess.run([sys.executable, "-m", "compileall", "-q", source / "fibnim"], check=True)
        timed(source, *WARM_UP)
        timed(source, "check", "grundy(n, n) >= 0", "--engine=exhaustive", "--max-heap=1000")
    return Path(folder)
