"""Plant faults in the kernel, and score each part. Exit 1 on a survivor not in harmless.txt."""

import argparse
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from mutation.trial import Trial


def _in(package, names):
    return " ".join(f"{package}.{name}" for name in names.split())


# Each part's modules, and the tests that should catch a fault in them.
PARTS = {
    "rules": (
        _in("games", "rules caps reference least_win"),
        "games/test_rules_and_reference.py",
    ),
    "numerals": (
        _in("numerals", "greedy system moves numeration patterns"),
        "numerals/test_system.py numerals/test_moves.py numerals/test_numerations.py "
        "kernel/test_numeration_edges.py",
    ),
    "window": (
        "numerals.recurrence kernel.window engines.cutoffs",
        "engines/test_certificate_checkers.py",
    ),
    "gate": (
        _in("kernel", "check theorem replay evaluation"),
        "kernel/test_theorems_and_refutations.py kernel/test_replayed_cases.py "
        "kernel/test_hidden_domains.py",
    ),
    "meaning": (
        _in("language", "normal_form definedness bounds definitions"),
        "language/test_meaning_by_table.py language/test_numerals_and_tables.py "
        "language/test_games.py",
    ),
    "games": (
        _in("language", "game moves options written_moves recursion"),
        "language/test_games.py language/test_new_forms.py kernel/test_descent.py",
    ),
    "steps": (
        _in("kernel.automata", "conjunction checker session certificate"),
        "kernel/test_automata_steps.py automata/test_forgeries.py kernel/test_forged_guesses.py",
    ),
    "operations": (
        _in("kernel.automata", "automaton products frontiers operations"),
        "kernel/test_automata_operations.py kernel/test_borrowed_arrays.py",
    ),
    "machines": (
        _in("kernel.automata", "rule_numerals growth numerals slopes machines"),
        "kernel/test_automata_machines.py kernel/test_numeral_bounds.py",
    ),
    "lowering": (
        _in(
            "kernel.automata",
            "formula forms arithmetic functions lowering loops relations roots finite extremes",
        ),
        "kernel/test_automata_forms.py kernel/test_few_values.py",
    ),
    "guesses": (
        _in("kernel.automata", "recursion games calls unknowns") + " language.mex",
        "kernel/test_automata_recursion.py learning/test_obligations.py "
        "kernel/test_forged_guesses.py",
    ),
    "counting": (
        _in("kernel.counting", "certificate checker graphs paths powers products runs spans")
        + " "
        + _in("kernel.counting", "totals values weights"),
        "kernel/test_counting_values.py kernel/test_counting_paths.py",
    ),
    "periods": (
        _in("kernel.periods", "cases certificate checker moves progressions tables"),
        "periods/test_checker.py kernel/test_period_progressions.py",
    ),
    "solutions": (
        "kernel.solution kernel.substitution kernel.smt.residues kernel.induction.arithmetic",
        "induction/test_solutions.py kernel/test_solution_conditions.py",
    ),
    "induction": (
        _in("kernel.induction", "checker obligations goals proof unfolding")
        + " kernel.smt.encoding kernel.smt.agreement",
        "induction/test_checker.py induction/test_theorems.py induction/test_goals.py "
        "induction/test_unfolding.py induction/test_encoded_values.py "
        "kernel/test_induction_queries.py kernel/test_descent.py",
    ),
    "lean": (
        _in("kernel.lean", "declarations printing terms words"),
        "lean/test_lean_printing.py kernel/test_lean_text.py",
    ),
}
_PART_OF = {name: part for part in PARTS for name in (part, *PARTS[part][0].split())}
_HERE = Path(__file__).parent
_OPTIONS = [
    *("--override-ini=addopts=", "--import-mode=importlib", "--assert=plain", "--capture=no"),
    *("-pno:terminal", "-pno:cacheprovider", "-Wignore"),
]
# These prove most of the library. They add much time, and kill nothing that the others miss.
_SLOW = "every_written_lemma or monotonicity or wrong_certificate or one_index_short or corpus"
# The tests of these cache only automata, which no fault in the part can change.
_WARMED = {"counting"}
# One pipe carries every query to the parent, so threads cannot share it.
_THREADED = "threads"


def listed_as_harmless(module):
    lines = (_HERE / "harmless.txt").read_text().splitlines()
    return {line.partition(" ")[2] for line in lines if line.startswith(f"{module} ")}


def score(target, sample):
    """`target` is a part, or one module of a part."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    modules, tests = (text.split() for text in PARTS[_PART_OF[target]])
    counts = Counter()

    def report(module, mutant, outcome):
        if outcome == "survived" and mutant.label in listed_as_harmless(module):
            outcome = "harmless"
        elif outcome == "survived":
            print(f"  not judged, line {mutant.line}: {module} {mutant.label}", flush=True)
        counts[outcome] += 1

    trial = Trial(
        modules if target in PARTS else [target], report, sample, _PART_OF[target] in _WARMED
    )
    paths = [str(_HERE.parent / path) for path in tests]
    left_out = ["-k", f"not ({_SLOW} or {_THREADED})", "-m", "not slow and not lean"]
    if pytest.main([*_OPTIONS, *left_out, *paths], [trial]):
        return 2
    print(
        f"{target}: {counts.total()} of {trial.mutants} mutants tried, "
        f"{counts['killed'] + counts['timed out']} caught ({counts['timed out']} by time), "
        f"{counts['harmless']} harmless, {counts['survived']} not judged"
    )
    return int(counts["survived"] > 0)


def main(arguments):
    parser = argparse.ArgumentParser(prog="python -m mutation", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="PART|MODULE", help=", ".join(PARTS))
    parser.add_argument("--sample", type=int, default=40, help="mutants of each; 0 for all")
    options = parser.parse_args(arguments)
    if unknown := set(options.targets) - set(_PART_OF):
        parser.error(f"no target {min(unknown)}; choose from {', '.join(_PART_OF)}")
    if len(options.targets) == 1:
        return score(options.targets[0], options.sample)
    command = [sys.executable, "-m", "mutation", f"--sample={options.sample}"]
    return max(abs(subprocess.call([*command, target])) for target in options.targets or PARTS)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
