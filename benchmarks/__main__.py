"""Run the benchmarks. Exit 1 if a target is missed or two answers differ."""

import argparse
import os
import platform
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import AnswersDiffer

# Each is a module with a function `figures(quick)` that yields `Figure`s.
BENCHMARKS = sorted(
    path.stem.replace("_", "-")
    for path in Path(__file__).parent.glob("*.py")
    if "\ndef figures(" in path.read_text("utf-8")
)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument(
        "--quick", action="store_true", help="small sizes: answers are compared, targets are not"
    )
    options = parser.parse_args(arguments)
    for name in options.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark {name!r}; choose from {', '.join(BENCHMARKS)}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    missed = 0
    try:
        for name in options.names or BENCHMARKS:
            module = import_module(f"benchmarks.{name.replace('-', '_')}")
            for figure in module.figures(options.quick):
                outcome = "not judged" if options.quick else "met" if figure.met else "MISSED"
                missed += outcome == "MISSED"
                value = f"{figure.value:,.{2 if figure.value < 100 else 0}f} {figure.unit}"
                print(f"\n{figure.title}: {value} (target {figure.target}: {outcome})")
                for side, measured in figure.sides.items():
                    print(f"  {side:<9} {measured}", flush=True)
    except AnswersDiffer as error:
        print(f"the answers differ: {error}", file=sys.stderr)
        return 1
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
