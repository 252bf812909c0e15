"""`discover` on each game of the corpus, beside `check` on the solution that is known."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from statistics import median

from benchmarks.harness import AnswersDiffer, Figure

CORPUS = Path(__file__).parents[1] / "tests" / "corpus" / "games.toml"


def figures(quick):
    claims = tomllib.loads(CORPUS.read_text("utf-8"))["claim"]
    ratios = {}
    for claim in claims[:2] if quick else claims:
        name, flags = claim["name"], ["--grundy"] * ("_grundy(" in claim["holds"])
        known, checking, _ = run("check", CORPUS, "--claim", name, "--jobs", "1")
        found, discovering, _ = run("discover", f"{CORPUS}:{name}", *flags)
        if known["results"][0]["verdict"] == "proved" != found["verdict"]:
            raise AnswersDiffer(f"{name}: `check` proves its solution, and `discover` does not")
        ratios[name] = discovering / checking
    slowest = max(ratios, key=ratios.get)
    sides = {"games": len(ratios), "slowest": f"{slowest}, {ratios[slowest]:.1f} times"}
    yield Figure(
        "discover, the median game", median(ratios.values()), "times check", sides, at_most=3
    )
    if not quick:
        found, seconds, megabytes = run("discover", f"{CORPUS}:squares")
        if found["verdict"] != "unknown":
            raise AnswersDiffer("squares: no solution is known, and one was offered")
        sides = {"table": found["table"]}
        yield Figure("discover, giving up", seconds, "s CPU", sides, at_most=30)
        yield Figure("discover, giving up", megabytes, "MB", sides, at_most=2_000)


def run(*arguments):
    """The command's JSON, its processor seconds with its children's, and its megabytes."""
    command = [sys.executable, "-m", "fibnim", *arguments, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        document = json.load(child.stdout)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 10**6
    return document, usage.ru_utime + usage.ru_stime, megabytes
