"""Feed fibnim spoilt input and random claims, in a child process with capped memory and time."""

import argparse
import resource
import signal
import subprocess
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path
from random import Random

from fibnim.errors import InvalidInput
from fuzz import documents, games, numerations, readers, recursions, values, verdicts

MEMORY_BYTES = 2 * 2**30
# Processor time for one input, so that a busy machine is not taken for a hang.
READER_SECONDS, VERDICT_SECONDS = 10, 120

BY_BRUTE_FORCE = {
    "verdicts": verdicts.try_claim,
    "guesses": recursions.try_guesses,
    "recursions": recursions.try_claim,
    "automata": values.try_automaton,
    "values": values.try_eval,
    "games": games.try_claim,
    "discoveries": games.try_discovery,
    "numerations": numerations.try_claim,
}
TARGETS = {**readers.TARGETS, **documents.TARGETS, **BY_BRUTE_FORCE}
COUNTS = {"game-files": 3_000, "proof-folders": 2_000} | dict.fromkeys(BY_BRUTE_FORCE, 300)


def outcome_of(target, seed, number, folder):
    """Only bad input may be refused. Any other error fails, an internal one above all."""
    try:
        return TARGETS[target](Random(f"{seed}/{number}"), folder)
    except InvalidInput:
        return "refused"
    except Exception:
        print(_again(target, seed, number), traceback.format_exc(-4)[-3000:], file=sys.stderr)
        return "FAILED"


def run_here(target, seed, first, count):
    """Each input depends only on the target, the seed and its own number."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for number in range(first, first + count):
            print(number, flush=True)
            # Left unhandled, the timer ends the process even inside a regular expression.
            signal.setitimer(
                signal.ITIMER_PROF, READER_SECONDS if target in readers.TARGETS else VERDICT_SECONDS
            )
            outcomes[outcome_of(target, seed, number, Path(folder))] += 1
    print(", ".join(f"{times} {outcome}" for outcome, times in sorted(outcomes.items())))
    return int("FAILED" in outcomes)


def run_in_child(target, seed, first, count):
    options = {"--seed": seed, "--first": first, "--count": count}
    command = [sys.executable, "-m", "fuzz", "--here", target]
    command += [str(word) for option in options.items() for word in option]
    child = subprocess.run(
        command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, text=True
    )
    last = (child.stdout.splitlines() or ["it did not start"])[-1]
    if child.returncode < 0:
        last = f"ended by {signal.Signals(-child.returncode).name}; {_again(target, seed, last)}"
    print(f"{target}: {last}", flush=True)
    return int(child.returncode != 0)


def _again(target, seed, number):
    return f"repeat with: python -m fuzz {target} --seed {seed} --first {number} --count 1\n"


def main():
    parser = argparse.ArgumentParser("python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"any of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0, help="the number of the first input")
    parser.add_argument("--count", type=int, help="inputs a target (default: 300 to 20,000)")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")
    run, failed = run_here if options.here else run_in_child, 0
    for target in options.targets or TARGETS:
        count = options.count or COUNTS.get(target, 20_000)
        failed |= run(target, options.seed, options.first, count)
    return failed


if __name__ == "__main__":
    sys.exit(main())
