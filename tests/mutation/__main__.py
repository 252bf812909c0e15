"""`python -m mutation [PART|MODULE ...]`: exit 1 unless the survivors are those of harmless.txt."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from mutation.trial import Trial

# Each part's modules, and the tests that should catch a fault in them.
PARTS = {
    "rules": (
        "games.rules games.caps games.reference games.least_win games.nim games.wythoff",
        "games/test_rules_and_reference.py games/test_nim_and_wythoff_rules.py",
    ),
    "numerals": (
        "numerals.system numerals.moves",
        "numerals/test_system.py numerals/test_moves.py",
    ),
    "window": (
        "numerals.recurrence kernel.window engines.cutoffs",
        "engines/test_certificate_checkers.py",
    ),
    "gate": (
        "kernel.check kernel.theorem kernel.replay kernel.evaluation",
        "kernel/test_theorems_and_refutations.py kernel/test_replayed_cases.py",
    ),
    "meaning": (
        "language.normal_form language.definedness language.bounds language.definitions",
        "language/test_meaning_by_table.py",
    ),
    "steps": (
        "kernel.automata.steps kernel.automata.checker kernel.automata.session",
        "kernel/test_automata_steps.py",
    ),
}
# The survivors of these have not all been judged, so they run only when named.
UNJUDGED = {
    "walks": (
        "kernel.automata.automaton kernel.automata.walks",
        "kernel/test_automata_walks.py",
    ),
    "machines": (
        "kernel.automata.numeration kernel.automata.machines",
        "kernel/test_automata_machines.py",
    ),
    "induction": (
        "kernel.induction.checker kernel.induction.obligations kernel.induction.goals "
        "kernel.induction.unfolding kernel.smt.encoding",
        "induction/test_checker.py induction/test_theorems.py induction/test_goals.py "
        "induction/test_unfolding.py induction/test_encoded_values.py "
        "kernel/test_induction_queries.py",
    ),
    "lowering": (
        "kernel.automata.formula kernel.automata.forms kernel.automata.arithmetic "
        "kernel.automata.functions kernel.automata.lowering kernel.automata.recursion "
        "kernel.automata.rules",
        "kernel/test_automata_forms.py",
    ),
    "counting": (
        "kernel.counting.checker kernel.counting.graphs kernel.counting.paths "
        "kernel.counting.powers kernel.counting.products kernel.counting.spans "
        "kernel.counting.tallies kernel.counting.totals kernel.counting.values "
        "kernel.counting.weights",
        "kernel/test_counting_values.py kernel/test_counting_paths.py",
    ),
}
_ALL = PARTS | UNJUDGED
_PART_OF = {name: part for part in _ALL for name in (part, *_ALL[part][0].split())}
_HERE = Path(__file__).parent
_OPTIONS = [
    *("--override-ini=addopts=", "--import-mode=importlib", "--assert=plain", "--capture=no"),
    *("-pno:terminal", "-pno:cacheprovider", "-Wignore"),
]
# These prove most of the library. They add much time, and kill nothing that the others miss.
_SLOW = "every_written_lemma or monotonicity or wrong_certificate or one_index_short or corpus"
# A mutant that leaves a form frozen leaves its meaning too.
_IMPLIED = "interpreters_meaning"
# The tests of these cache only automata, which no fault in the part can change.
_WARMED = {"counting"}
# One pipe carries every query to the parent, so threads cannot share it.
_THREADED = "threads"


def listed_as_harmless(target):
    lines = (_HERE / "harmless.txt").read_text().splitlines()
    return {line.partition(" ")[2] for line in lines if line.startswith(f"{target} ")}


def as_listed(target, outcomes):
    counts = Counter(outcome for _, outcome in outcomes)
    print(
        f"{target}: {counts.total()} mutants, {counts['killed']} killed, "
        f"{counts['timed out']} timed out, {counts['survived']} survived"
    )
    survivors = {each.label: each for each, outcome in outcomes if outcome == "survived"}
    harmless = listed_as_harmless(target)
    for label, mutant in survivors.items():
        if label not in harmless:
            print(f"  not listed, line {mutant.line}: {target} {label}")
    for label in sorted(harmless - survivors.keys()):
        print(f"  listed, but no survivor: {target} {label}")
    sys.stdout.flush()
    return harmless == survivors.keys()


def try_target(target):
    """`target` is a part, or one module of a part."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    modules, tests = (text.split() for text in _ALL[_PART_OF[target]])
    verdicts = []
    trial = Trial(
        modules if target in _ALL else [target],
        lambda name, outcomes: verdicts.append(as_listed(name, outcomes)),
        warm=_PART_OF[target] in _WARMED,
    )
    paths = [str(_HERE.parent / path) for path in tests]
    if pytest.main(
        [*_OPTIONS, "-k", f"not ({_SLOW} or {_IMPLIED} or {_THREADED})", *paths], [trial]
    ):
        return 2
    return int(not all(verdicts))


def main(targets):
    if unknown := set(targets) - set(_PART_OF):
        print(f"no target {min(unknown)}; choose from {', '.join(_PART_OF)}", file=sys.stderr)
        return 2
    if len(targets) == 1:
        return try_target(targets[0])
    command = [sys.executable, "-m", "mutation"]
    return max(abs(subprocess.call([*command, target])) for target in targets or PARTS)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
