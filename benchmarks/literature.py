"""How many claims from the literature are proved at default settings, and how long that takes.

The time is set against release 0.1.0, which is taken from the repository's history.
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path
from time import perf_counter

from benchmarks.harness import AnswersDiffer, Figure

RELEASE = "561e23f"
HERE = Path(__file__).resolve().parent
RATE = 33 / 40
QUICK_CLAIMS = 3


def figures(quick):
    with tempfile.TemporaryDirectory() as folder:
        claims, more = (
            shortened(HERE / name, folder) if quick else HERE / name
            for name in ("literature.toml", "literature-more.toml")
        )
        verdicts, seconds = checked(claims, HERE.parent)
        yield rate(claims, verdicts, seconds)
        if (release := unpacked_release(folder)) is None:
            print(f"\nGit cannot give commit {RELEASE} here, so the time is not compared.")
        else:
            before, earlier = checked(claims, release)
            sides = {"release": summary(before, earlier), "fibnim": summary(verdicts, seconds)}
            title = f"{claims.name} against {RELEASE}"
            yield Figure(title, seconds / earlier, "times as long", sides, at_most=0.5)
        yield rate(more, *checked(more, HERE.parent))


def rate(claims, verdicts, seconds):
    if refuted := [name for name, verdict in verdicts.items() if verdict == "refuted"]:
        raise AnswersDiffer(f"true claims were refuted: {', '.join(refuted)}")
    unproved = [name for name, verdict in verdicts.items() if verdict != "proved"]
    sides = {"fibnim": summary(verdicts, seconds), "unproved": ", ".join(unproved) or "none"}
    proved = len(verdicts) - len(unproved)
    return Figure(claims.name, proved, "claims proved", sides, at_least=RATE * len(verdicts))


def summary(verdicts, seconds):
    return f"{list(verdicts.values()).count('proved')} of {len(verdicts)} proved in {seconds:.1f} s"


def checked(claims, source):
    """Each claim's verdict from the fibnim in the folder `source`, and the wall seconds."""
    command = [sys.executable, "-m", "fibnim", "check", str(claims), "--json"]
    started = perf_counter()
    ran = subprocess.run(
        command, cwd=source, env={**os.environ, "PYTHONPATH": str(source)}, capture_output=True
    )
    seconds = perf_counter() - started
    if not ran.stdout:
        raise RuntimeError(ran.stderr.decode())
    return {each["claim"]: each["verdict"] for each in json.loads(ran.stdout)["results"]}, seconds


def unpacked_release(folder):
    command = ["git", "archive", RELEASE, "fibnim"]
    try:
        archive = subprocess.run(command, cwd=HERE.parent, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return Path(folder)


def shortened(claims, folder):
    short = Path(folder, claims.name)
    short.write_text("[[claim]]".join(claims.read_text().split("[[claim]]")[: QUICK_CLAIMS + 1]))
    return short
