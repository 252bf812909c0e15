"""`python -m mutation [MODULE ...]`: exit 1 unless the survivors are those of harmless.txt."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from mutation.trial import Trial

_RULES = ["games/test_rules_and_reference.py"]
_OTHER_GAMES = ["games/test_nim_and_wythoff_rules.py", *_RULES]
_WINDOW = ["engines/test_certificate_checkers.py"]
_GOALS = ["induction/test_goals.py"]
TARGETS = {
    "games.rules": _RULES,
    "games.caps": _RULES,
    "games.reference": _OTHER_GAMES,
    "games.least_win": _RULES,
    "games.nim": _OTHER_GAMES,
    "games.wythoff": _OTHER_GAMES,
    "numerals.system": ["numerals/test_system.py"],
    "numerals.moves": ["numerals/test_moves.py"],
    "numerals.recurrence": _WINDOW,
    "kernel.window": _WINDOW,
    "engines.cutoffs": _WINDOW,
    "kernel.induction.checker": ["induction/test_checker.py", "induction/test_theorems.py"],
    "kernel.induction.goals": _GOALS,
    "language.definedness": _GOALS,
    "kernel.smt.encoding": ["induction/test_encoded_values.py"],
}
_HERE = Path(__file__).parent
_OPTIONS = [
    *("--override-ini=addopts=", "--import-mode=importlib", "--assert=plain", "--capture=no"),
    *("-pno:terminal", "-pno:cacheprovider", "-Wignore"),
]
# These prove most of the library. They add much time, and kill nothing that the others miss.
_SLOW = "every_written_lemma or monotonicity or wrong_certificate or one_index_short"


def listed_as_harmless(target):
    lines = (_HERE / "harmless.txt").read_text().splitlines()
    return {line.partition(" ")[2] for line in lines if line.startswith(f"{target} ")}


def try_target(target):
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    trial = Trial(f"fibnim.{target}")
    tests = [str(_HERE.parent / path) for path in TARGETS[target]]
    if pytest.main([*_OPTIONS, "-k", f"not ({_SLOW})", *tests], [trial]):
        return 2
    counts = Counter(outcome for _, outcome in trial.outcomes)
    print(
        f"{target}: {counts.total()} mutants, {counts['killed']} killed, "
        f"{counts['timed out']} timed out, {counts['survived']} survived"
    )
    survivors = {each.label: each for each, outcome in trial.outcomes if outcome == "survived"}
    harmless = listed_as_harmless(target)
    for label, mutant in survivors.items():
        if label not in harmless:
            print(f"  not listed, line {mutant.line}: {target} {label}")
    for label in sorted(harmless - survivors.keys()):
        print(f"  listed, but no survivor: {target} {label}")
    return int(harmless != survivors.keys())


def main(targets):
    if unknown := set(targets) - set(TARGETS):
        print(f"no target {min(unknown)}; choose from {', '.join(TARGETS)}", file=sys.stderr)
        return 2
    if len(targets) == 1:
        return try_target(targets[0])
    command = [sys.executable, "-m", "mutation"]
    return max(abs(subprocess.call([*command, target])) for target in targets or TARGETS)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
