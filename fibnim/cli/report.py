"""`fibnim report`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Factors, Json
from fibnim.cli.output import progress_bar, say, say_json
from fibnim.cli.runs import USUAL_FLAGS, Junit, RunFlags, read_ranges
from fibnim.errors import Exit

if TYPE_CHECKING:
    from fibnim.api.reporting import Report
    from fibnim.claims.verdicts import Run


def report(
    *files: Annotated[Path, Parameter(name="FILE", help="A claim file, added to the catalogue.")],
    out: Annotated[Path, Parameter(metavar="DIR", help="The report's folder.")] = Path("reports"),
    check: Annotated[
        bool,
        Parameter(help="Write nothing, and fail if the stored report differs from a fresh run."),
    ] = False,
    no_catalogue: Annotated[bool, Parameter(help="Report on the files alone.")] = False,
    factor: Factors = None,
    claim: Annotated[
        list[str] | None,
        Parameter(metavar="NAME", help="Only this claim, of the catalogue or a file. Repeatable."),
    ] = None,
    range: Annotated[
        list[str] | None,
        Parameter(
            metavar="NAME=A..B",
            help="A variable's range, in the files' claims and the named ones. Repeatable.",
        ),
    ] = None,
    effort: RunFlags = USUAL_FLAGS,
    junit: Junit = None,
    json: Json = False,
) -> int:
    """Write the report of checked bounds: README.md, index.html, report.json and figures.

    It runs the factors of `fibnim verify` unless given. If a claim goes against
    its expectation, it writes nothing and exits 1. With --check, each setting
    is the stored report's unless given.

    For example:
      fibnim report
      fibnim report game.toml --no-catalogue --out site
      fibnim report mine.toml --factor 2 --factor 5/2 --out site
      fibnim report --check --out site
    """
    from fibnim.api import reporting
    from fibnim.report.junit import junit_xml
    from fibnim.report.written.document import HTML_FILE, JSON_FILE, MARKDOWN_FILE
    from fibnim.writing import JUNIT, require_writable_file, write_file

    forms = (out / name for name in (JSON_FILE, MARKDOWN_FILE, HTML_FILE))
    inputs = [*files, effort.checkpoint, out, *forms]

    def hand_over(run: "Run", **outcome: object) -> None:
        from fibnim.report.documents import run_document

        if json:
            say_json({**run_document(run), "folder": str(out), **outcome})
        if junit is not None:
            write_file(junit, junit_xml(run), JUNIT, inputs=inputs)

    if junit is not None:
        require_writable_file(junit, JUNIT, inputs=inputs)
    try:
        with progress_bar() as progress:
            options: reporting.ReportOptions = {
                **effort.options(progress),
                "factor": factor,
                "claims": claim,
                "catalogue": False if no_catalogue else None,
                "ranges": read_ranges(range) if range else None,
            }
            if not effort.lean:
                # The flag's absence leaves the choice to a stored report.
                del options["lean"]
            start = reporting.check_report if check else reporting.write_report
            made = start(*files, out=out, **options)
    except reporting.ReportRefused as refusal:
        hand_over(refusal.run, written=False, differences=[])
        raise
    if not json:
        say("\n".join(_lines(made, checked=check)))
    hand_over(made.run, ok=made.ok, written=not check, differences=list(made.differences))
    return made.exit_code


def _lines(made: "Report", *, checked: bool) -> Iterator[str]:
    from fibnim.report.wording import headline, summary

    run, folder = made.run, made.folder
    for result in run.results:
        if result.exit_code == Exit.UNDECIDED:
            yield f"{headline(result)}: {result.decisive.summary}"
    yield from run.notes
    if run.results:
        yield summary(run.results)
    if made.differences:
        yield f"The report in {folder} differs from this run:"
        yield from (f"  {difference}" for difference in made.differences)
        yield "If the change is meant, write it again with the command at the report's end."
    elif checked:
        yield f"The report in {folder} agrees with this run."
    else:
        yield f"Wrote {folder / 'index.html'}, with README.md, report.json and figures beside it."
    if not made.complete and not made.differences:
        yield "The report is incomplete: its first lines say what was not decided."
