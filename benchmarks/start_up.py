"""What a command costs before it does any work, beside the overview and a bare start of Python."""

import os
import subprocess
import sys

from benchmarks.harness import Figure
from fibnim.cli.main import COMMANDS

# Each command, and the most that it should take as a multiple of `fibnim --help`.
SMALL_JOBS = [("identify 1 2 3 5", 2.5), ("digits --count 5", 4), ("solve 100", 5)]


def figures(quick):
    runs = 2 if quick else 7
    bare, overview = cpu_seconds(runs, "-c", "pass"), cpu_seconds(runs, "-m", "fibnim", "--help")
    sides = {"python -c pass": f"{bare:.3f} s CPU", "fibnim --help": f"{overview:.3f} s CPU"}
    helps = {
        name: cpu_seconds(runs, "-m", "fibnim", name, "--help")
        for name in (["check"] if quick else COMMANDS)
    }
    slowest = max(helps, key=helps.get)
    timed = [(f"{slowest} --help (the slowest help)", helps[slowest], 1.6)]
    for command, most in SMALL_JOBS[:1] if quick else SMALL_JOBS:
        timed.append((command, cpu_seconds(runs, "-m", "fibnim", *command.split()), most))
    for title, taken, most in timed:
        both = {**sides, "this": f"{taken:.3f} s CPU"}
        yield Figure(f"fibnim {title}", taken / overview, "times the overview", both, at_most=most)


def cpu_seconds(runs, *arguments):
    """The least of several runs, which is the least disturbed."""

    def once():
        child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, child.args)
        return usage.ru_utime + usage.ru_stime

    return min(once() for _ in range(runs))
