import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Define, Factors, From, Json, NumerationSpec, RuleText
from fibnim.cli.runs import (
    USUAL_FLAGS,
    Junit,
    Listener,
    Out,
    RunFlags,
    Verbose,
    finish_run,
    read_ranges,
)
from fibnim.errors import InvalidInput
from fibnim.progress import Progress
from fibnim.reading import STANDARD_INPUT, read_text

if TYPE_CHECKING:
    from fibnim.claims.verdicts import Run

_CLAIM_FILE = re.compile(r"^\s*(\[\[|format\s*=(?!=))", re.MULTILINE)


def _expression(text: str, metavar: str = "EXPR") -> Parameter:
    return Parameter(metavar=metavar, help=text)


def check(
    subject: Annotated[
        str | None, _expression("A conjecture, a claim file, or - for standard input.", "EXPR|FILE")
    ] = None,
    /,
    *,
    given: Annotated[str | None, _expression("The premise of the conjecture or strategy.")] = None,
    strategy: Annotated[
        str | None, _expression("A take, in terms of heap and cap, to try to beat.")
    ] = None,
    define: Define = None,
    from_file: From = None,
    claim: Annotated[
        list[str] | None, Parameter(metavar="NAME", help="Only this claim of the file. Repeatable.")
    ] = None,
    factor: Factors = None,
    rule: RuleText = None,
    numeration: NumerationSpec = None,
    factors_up_to: Annotated[
        str | None, Parameter(metavar="C", help="Try every cutoff from 1 to C.")
    ] = None,
    range: Annotated[
        list[str] | None,
        Parameter(metavar="NAME=A..B", help="A variable's range; B may be left off. Repeatable."),
    ] = None,
    effort: RunFlags = USUAL_FLAGS,
    out: Out = None,
    junit: Junit = None,
    verbose: Verbose = False,
    json: Json = False,
) -> int:
    """Check your own conjecture, claim file or strategy.

    A free name stands for every integer from 1, or from 0 if it is an index, unless a range or the
    premise gives it another start. The factor is 2 unless given.

    For example: fibnim check 'opener_wins(digit(k) + 1)' --given 'k >= 2' --require proved
    """
    if subject == STANDARD_INPUT and not _CLAIM_FILE.search(piped := read_text(STANDARD_INPUT)):
        subject = piped
    if (subject is None) == (strategy is None):
        raise InvalidInput("give one of a conjecture, a claim file or --strategy EXPR")
    is_file = subject is not None and _is_file(subject)
    if given is not None and is_file:
        raise InvalidInput("--given goes with a conjecture; in a claim file, use the key `given`")
    if claim is not None and not is_file:
        raise InvalidInput(
            "--claim picks from a claim file; for the catalogue, use `fibnim verify`"
        )
    ranges = read_ranges(range or [])

    def start(progress: Progress, on_claim: Listener) -> "Run":
        from fibnim.api import checking

        options: checking.CheckOptions = {
            **effort.options(progress, on_claim),
            "factor": factor,
            "rule": rule,
            "numeration": numeration,
            "factors_up_to": factors_up_to,
            "ranges": ranges,
            "define": define,
            "from_file": from_file,
            "out": out,
        }
        if subject is None:
            return checking.check_strategy(strategy or "", given=given, **options)
        if is_file:
            return checking.check_file(subject, claims=claim, **options)
        return checking.check(subject, given=given, **options)

    files = [Path(subject) if subject and is_file else None, from_file, effort.checkpoint, out]
    return finish_run(start, json=json, junit=junit, verbose=verbose, files=files)


def _is_file(text: str) -> bool:
    """A path that does not exist is still a path, so that the error says it is missing."""
    return os.path.exists(text) or bool(re.fullmatch(r"-|[^=<>]*\.(toml|txt)", text, re.IGNORECASE))
