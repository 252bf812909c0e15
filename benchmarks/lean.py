"""What `--lean` costs with the library built: one small claim, and ten in one run."""

import json
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Figure, require_same

SMALL_CLAIMS = [
    "any(is_tail(1, i) != is_tail(1, i + p + 1) for i in count(n))",
    "shift(shift(n)) == shift(n) + n",
    "is_tail(smallest(n) - 1, n - 1)",
    "wins(shift(n), shift(q)) == wins(n, q)",
    "not (wins(n, 1) and wins(n + 1, 1))",
    "any(not wins(m, q) for m in count(n))",
    "shift(n + 1) - shift(n) == (1 if smallest(n) == 1 else 2)",
    "n < 2 * largest(n)",
    "is_digit(n) == (smallest(n) == largest(n))",
    "has_term(n, 1) == (smallest(n) == 1)",
]


def figures(quick):
    if quick or not shutil.which("lake"):
        return
    one, ten = seconds(1), seconds(10)
    sides = {"one": f"{one:.1f} s CPU", "ten": f"{ten:.1f} s CPU"}
    yield Figure("ten small claims in Lean", ten / one, "times one", sides, at_most=3)


def seconds(count):
    """The processor time of the second of two runs. The first builds the library if it must."""
    claims = "".join(
        f'[[claim]]\nname = "c{number}"\nholds = "{holds}"\nfactors = [2]\n'
        for number, holds in enumerate(SMALL_CLAIMS[:count])
    )
    options = "check", "claims.toml", "--engine", "automata", "--lean", "--jobs", "1", "--json"
    command = sys.executable, "-m", "fibnim", *options
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "claims.toml").write_text(f"format = 1\n{claims}")
        for _ in range(2):
            before = _children()
            ran = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    engines = [each["engine"] for r in json.loads(ran.stdout)["results"] for each in r["evidence"]]
    require_same("the claims that Lean proves", count, engines.count("lean"))
    return _children() - before


def _children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
