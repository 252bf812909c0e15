"""What `verify`, `check` and `report` share: their options, and how a run is printed."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from fibnim.cli.arguments import Parameter
from fibnim.cli.output import progress_bar, say, say_json, show, takes_escape_codes
from fibnim.errors import InvalidInput
from fibnim.progress import Progress
from fibnim.reading import quoted

if TYPE_CHECKING:
    from fibnim.api.run_options import RunOptions
    from fibnim.claims.verdicts import Result, Run

Listener = Callable[[Sequence["Result"], int], object] | None
Junit = Annotated[Path | None, Parameter(metavar="FILE", help="Also write JUnit XML there.")]
Out = Annotated[
    Path | None,
    Parameter(metavar="DIR", help="Store each proof and counterexample there, for `recheck`."),
]
Verbose = Annotated[bool, Parameter(help="Print every engine's evidence.")]


def _number(text: str) -> Parameter:
    return Parameter(metavar="N", help=text)


class RunFlags(NamedTuple):
    max_heap: Annotated[
        str | None, _number("How far to sweep. It is 10^7 for the catalogue, and 10^6 in check.")
    ] = None
    lean: Annotated[bool, Parameter(help="Also have Lean check the proofs.")] = False
    require: Annotated[
        str | None,
        Parameter(metavar="VERDICT", help="Fail anything weaker: proved, checked or sampled."),
    ] = None
    engine: Annotated[
        list[str] | None,
        Parameter(
            metavar="NAME",
            help="Run only this engine: exhaustive, search, bounded-step, induction, "
            "evaluation, periods or automata. Repeatable.",
        ),
    ] = None
    max_states: Annotated[
        str | None, _number("How many states an automaton may have while it is built.")
    ] = None
    samples: Annotated[str | None, _number("How many shapes the search draws.")] = None
    seed: Annotated[str | None, _number("The search's seed. It is 0 unless given.")] = None
    jobs: Annotated[str | None, _number("How many processes. It is one a core unless given.")] = (
        None
    )
    scheduler: Annotated[
        str | None, Parameter(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None
    checkpoint: Annotated[
        Path | None,
        Parameter(metavar="FILE", help="Record finished work there, and resume from it."),
    ] = None

    def options(self, progress: Progress, on_claim: Listener = None) -> "RunOptions":
        return {
            "max_heap": self.max_heap,
            "lean": self.lean,
            "require": self.require,
            "engines": self.engine,
            "max_states": self.max_states,
            "samples": self.samples,
            "seed": self.seed,
            "jobs": self.jobs,
            "scheduler": self.scheduler,
            "checkpoint": self.checkpoint,
            "progress": progress,
            "on_claim": on_claim,
        }


USUAL_FLAGS = RunFlags()


def finish_run(
    start: Callable[[Progress, Listener], "Run"],
    *,
    json: bool,
    junit: Path | None,
    verbose: bool,
    files: Sequence[Path | None],
) -> int:
    """The text, the JSON, the JUnit file and the exit code all come from the one run.

    `files` are the others that the run reads or writes.
    """
    from fibnim.report.documents import run_document
    from fibnim.report.terminal import Transcript

    inputs = [path for path in files if path is not None]
    if junit is not None:
        from fibnim.writing import JUNIT, require_writable_file, write_file

        require_writable_file(junit, JUNIT, inputs=inputs)
    transcript = Transcript(say_styled, verbose=verbose)
    with progress_bar() as progress:
        run = start(progress, None if json else transcript.add)
    if json:
        say_json(run_document(run))
    else:
        transcript.finish(run)
    if junit is not None:
        from fibnim.report.junit import junit_xml

        write_file(junit, junit_xml(run), JUNIT, inputs=inputs)
    return run.exit_code


def say_styled(line: str, style: str) -> None:
    """Colour only on a terminal, where the line also takes the progress bar's place."""
    if not (takes_escape_codes(sys.stdout) or os.environ.get("FORCE_COLOR")):
        say(line)
        return
    from rich.text import Text

    say("\r\x1b[2K" * all(map(takes_escape_codes, (sys.stdout, sys.stderr))), end="")
    show(Text(line, style))


def read_ranges(texts: list[str]) -> dict[str, str]:
    ranges: dict[str, str] = {}
    for text in texts:
        name, equals, span = (part.strip() for part in text.partition("="))
        if not equals or name in ranges:
            raise InvalidInput(f"cannot use the range {quoted(text)}; give each once, as n=1..100")
        ranges[name] = span
    return ranges
