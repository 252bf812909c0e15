"""Writing the report of checked bounds, and checking a stored one."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias, Unpack, cast

from fibnim import __version__, limits
from fibnim.answers import NotYesOrNo
from fibnim.api.checking import VERIFY_HEAP, VERIFY_SAMPLES, Ranges
from fibnim.api.inputs import SUITE_FACTORS
from fibnim.api.report_claims import ClaimFile, open_claim_file, report_rows
from fibnim.api.report_refusal import refusal, surprises
from fibnim.api.report_survey import take_survey
from fibnim.api.report_theories import describe_theories
from fibnim.api.run_options import Factors, RunOptions, read_names, read_rules, read_settings
from fibnim.claims.claim import Claim
from fibnim.claims.verdicts import Run
from fibnim.engines.lean import require_lean
from fibnim.errors import Exit, InvalidInput, LimitExceeded, Refused, ToolMissing
from fibnim.integers import decimal
from fibnim.language.statement import read_spans
from fibnim.reading import printable, read_path, read_progress
from fibnim.report.written.differences import document_differences, form_differences, ordered_like
from fibnim.report.written.document import (
    HTML_FILE,
    JSON_FILE,
    MARKDOWN_FILE,
    Json,
    json_text,
    report_document,
)
from fibnim.report.written.forms import html_page, markdown_page
from fibnim.report.written.stored import REPORT_FOLDER, damaged, read_report
from fibnim.running.runner import run_rows
from fibnim.writing import require_replaceable_folder, write_folder

DEFAULT_FOLDER = "reports"

Place: TypeAlias = str | PathLike[str]


class ReportOptions(RunOptions, total=False):
    factor: Factors | None
    claims: Iterable[str] | None
    ranges: Ranges | None


class ReportRefused(Refused):
    """A claim went against its expectation. `run` has every result."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run


@dataclass(frozen=True)
class Report(NotYesOrNo):
    """A report in `folder`, and the run that wrote or checked it.

    `complete` says that nothing in the run was left undecided. `differences` is what a check
    found, and is empty for a report that was just written.
    """

    folder: Path
    run: Run
    complete: bool
    differences: tuple[str, ...] = ()

    @property
    def exit_code(self) -> Exit:
        if self.differences:
            return Exit.UNEXPECTED
        return Exit.OK if self.complete else Exit.UNDECIDED

    @property
    def ok(self) -> bool:
        return self.exit_code == Exit.OK


def write_report(
    *files: Place, out: Place = DEFAULT_FOLDER, **options: Unpack[ReportOptions]
) -> Report:
    """Run the catalogue and the claims in `files`, and write the report in the folder `out`.

    It raises `Refused`, and leaves the folder as it was, if a claim goes against its expectation
    or the census refuses. Undecided results are reported as such, and make `ok` false.
    """
    from fibnim.report.written.charts import draw_figures

    folder, paths = read_path(out, "out"), [read_path(file, "a claim file") for file in files]
    checkpoint = options.get("checkpoint")
    inputs = [*paths, None if checkpoint is None else read_path(checkpoint, "checkpoint")]
    require_replaceable_folder(folder, REPORT_FOLDER, inputs=inputs)
    run, document, own = _compute([open_claim_file(path) for path in paths], options)
    if lines := refusal(run, own):
        outcome = f"nothing was written to {printable(folder)}, as these go against expectation:"
        raise ReportRefused("\n".join([outcome, *lines]), run)
    figures = draw_figures(document, read_progress(options.get("progress")))
    forms = {
        JSON_FILE: json_text(document),
        MARKDOWN_FILE: markdown_page(document),
        HTML_FILE: html_page(document, figures),
    }
    if max(len(text.encode(errors="replace")) for text in forms.values()) > limits.REPORT_BYTES:
        raise LimitExceeded(
            f"a report's file holds at most {limits.REPORT_BYTES:,} bytes; use fewer claims"
        )
    write_folder(folder, forms | figures, REPORT_FOLDER, inputs=inputs)
    return Report(folder, run, document["ok"])


def check_report(
    *files: Place, out: Place = DEFAULT_FOLDER, **options: Unpack[ReportOptions]
) -> Report:
    """Compute the report in `out` again, and list how the stored one differs. It writes nothing.

    Each setting is the stored report's own, unless it is given here.
    """
    folder = read_path(out, "out")
    stored = read_report(folder)
    chosen = {name: value for name, value in options.items() if value is not None}
    merged = cast(ReportOptions, {**_stored_options(stored["settings"]), **chosen})
    if merged["lean"] and "lean" not in chosen:
        try:
            require_lean()
        except ToolMissing as error:
            raise ToolMissing(
                f"the report in {printable(folder)} was made with --lean. {error}"
            ) from None
    notes: list[str] = []
    opened = [open_claim_file(read_path(file, "a claim file")) for file in files]
    opened = opened or [_reopened(file, notes) for file in stored["settings"]["files"]]
    run, fresh, _ = _compute(opened, merged)
    differences = document_differences(stored, fresh)
    try:
        differences += form_differences(folder, ordered_like(stored, fresh))
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError):
        if not differences:
            raise damaged(folder, "the other forms cannot be made from it") from None
        differences.append(f"{MARKDOWN_FILE} and {HTML_FILE} cannot be made from {JSON_FILE}")
    differences += surprises(run)
    run = replace(run, notes=(*run.notes, *notes))
    return Report(folder, run, fresh["ok"], tuple(differences))


def _compute(files: Sequence[ClaimFile], options: ReportOptions) -> tuple[Run, Json, list[Claim]]:
    """The run, its document, and the claims that came from `files`."""
    options = options.copy()
    rules, claims = read_rules(options.pop("factor", None), None), options.pop("claims", None)
    spans = read_spans(options.pop("ranges", None) or {})
    settings = read_settings(options, max_heap=VERIFY_HEAP, samples=VERIFY_SAMPLES)
    factors = sorted(r.factor for r in rules if r.factor) if rules else list(SUITE_FACTORS)
    if len(factors) > limits.REPORT_FACTORS:
        raise LimitExceeded(
            f"a report takes at most {limits.REPORT_FACTORS} factors; use fewer, or `fibnim verify`"
        )
    names = None if claims is None else read_names(claims, "claims")
    rows, notes = report_rows(files, names, rules, spans, settings.engines)
    if settings.lean:
        require_lean()
    progress = read_progress(options.get("progress"))
    survey = take_survey(factors, settings.max_heap, progress)
    run = run_rows(rows, settings, progress, notes)
    recorded = {
        "factors": None if rules is None else [str(factor) for factor in factors],
        "claims": names,
        "files": [asdict(file) for file in files],
        "ranges": [
            [name, f"{decimal(low)}..{'' if high is None else decimal(high)}"]
            for name, (low, high) in sorted(spans.items())
        ],
        "max_heap": decimal(settings.max_heap),
        "samples": settings.samples,
        "seed": decimal(settings.seed),
        "engines": list(settings.engines),
        "lean": settings.lean,
        "require": None if settings.require is None else settings.require.value,
    }
    if not settings.named:
        # Naming every engine is not the same: each then runs even on a settled claim.
        recorded["default_engines"] = True
    if settings.max_states is not None:
        recorded["max_states"] = decimal(settings.max_states)
    # The run's own notes may name a checkpoint, which is no part of what was established.
    lasting = replace(run, notes=tuple(notes))
    shown = [row for row in rows if row.shown]
    own = {row.claim.name: row.claim for row in shown if row.claim.origin is not None}
    theories = describe_theories(files, shown, progress)
    document = report_document(recorded, shown, lasting, survey, theories, __version__)
    return run, document, list(own.values())


def _stored_options(settings: Json) -> dict[str, object]:
    same = ("claims", "max_heap", "samples", "seed", "engines", "lean", "require")
    options = {name: settings[name] for name in same}
    options["max_states"] = settings.get("max_states")
    if settings.get("default_engines"):
        del options["engines"]
    return {**options, "factor": settings["factors"], "ranges": dict(settings["ranges"])}


def _reopened(stored: Json, notes: list[str]) -> ClaimFile:
    """The file as it is now, so that a report cannot outlive an edit; or else the stored copy."""
    copy = ClaimFile(stored["name"], stored["path"], stored["text"])
    if copy.path is not None and Path(copy.path).is_file():
        return open_claim_file(copy.path)
    notes.append(
        f"{copy.label!r} was not found from here, so the report's own copy was "
        "checked. Name the file to check that instead."
    )
    try:
        copy.claims()
    except InvalidInput as error:
        raise InvalidInput(f"the report's copy of {error}") from None
    return copy
