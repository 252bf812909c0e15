"""Writing the report of checked bounds, and checking a stored one."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TypeAlias, Unpack, cast

from fibnim import __version__, limits
from fibnim.answers import NotYesOrNo
from fibnim.api.checking import VERIFY_HEAP, VERIFY_SAMPLES, Ranges
from fibnim.api.inputs import SUITE_FACTORS
from fibnim.api.report_claims import ClaimFile, open_claim_file, report_rows, same_statement
from fibnim.api.report_games import describe_games, games_to_show
from fibnim.api.report_refusal import refusal, surprises
from fibnim.api.report_theories import describe_theories
from fibnim.api.run_options import Factors, RunOptions, read_names, read_rules, read_settings
from fibnim.claims.verdicts import Run
from fibnim.engines.lean import require_lean
from fibnim.errors import Exit, InvalidInput, LimitExceeded, Refused, ToolMissing
from fibnim.integers import decimal
from fibnim.language.game import Game
from fibnim.language.statement import read_spans
from fibnim.progress import Progress
from fibnim.reading import printable, read_flag, read_path, read_progress
from fibnim.report.written.differences import edits, fact_differences
from fibnim.report.written.document import (
    HTML_FILE,
    JSON_FILE,
    MARKDOWN_FILE,
    Json,
    json_text,
    report_document,
)
from fibnim.report.written.figures import draw_figures
from fibnim.report.written.forms import html_page, markdown_page
from fibnim.report.written.stored import REPORT_FOLDER, read_report
from fibnim.running.rows import Row
from fibnim.running.runner import Settings, run_rows
from fibnim.writing import require_replaceable_folder, write_folder

DEFAULT_FOLDER = "reports"

Place: TypeAlias = str | PathLike[str]


class ReportOptions(RunOptions, total=False):
    factor: Factors | None
    claims: Iterable[str] | None
    ranges: Ranges | None
    catalogue: bool | None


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

    With `catalogue=False` it is about the files alone.
    It raises `Refused`, and leaves the folder as it was, if a claim goes against its expectation
    or the census refuses. Undecided results are reported as such, and make `ok` false.
    """
    folder, paths = read_path(out, "out"), [read_path(file, "a claim file") for file in files]
    checkpoint = options.get("checkpoint")
    inputs = [*paths, None if checkpoint is None else read_path(checkpoint, "checkpoint")]
    require_replaceable_folder(folder, REPORT_FOLDER, inputs=inputs)
    plan = _Plan.of([open_claim_file(path) for path in paths], options)
    run = plan.run(stop_early=True)
    own = {row.claim.name: row.claim for row in plan.shown if row.claim.origin is not None}
    if lines := refusal(run, list(own.values())):
        outcome = f"nothing was written to {printable(folder)}, as these go against expectation:"
        raise ReportRefused("\n".join([outcome, *lines]), run)
    document = plan.document(run)
    figures = draw_figures(document, plan.progress)
    pages = {MARKDOWN_FILE: markdown_page(document), HTML_FILE: html_page(document, figures)}
    forms = {JSON_FILE: json_text(document, pages | figures), **pages}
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
    copies = [ClaimFile(f["name"], f["path"], f["text"]) for f in stored["settings"]["files"]]
    opened = opened or [_reopened(copy, notes) for copy in copies]
    plan = _Plan.of(opened, merged)
    run = plan.run(stop_early=False)
    fresh = plan.document(run)
    is_same = partial(same_statement, opened, {row.claim.name: row for row in plan.shown})
    differences = [*fact_differences(stored, fresh, is_same), *edits(folder, stored)]
    if [file.meaning() for file in opened] != [copy.meaning() for copy in copies]:
        differences.append("a claim or game in the files has changed since it was written")
    if stored["format"] == 1:
        notes.append("The report has format 1, so only the verdicts of its pages were compared.")
    run = replace(run, notes=(*run.notes, *notes))
    return Report(folder, run, fresh["ok"], (*differences, *surprises(run)))


@dataclass(frozen=True)
class _Plan:
    """`recorded` has the settings as a report stores them. `notes` say what was left out."""

    files: Sequence[ClaimFile]
    rows: Sequence[Row]
    games: Sequence[tuple[ClaimFile, Game]]
    notes: Sequence[str]
    factors: Sequence[Fraction]
    settings: Settings
    recorded: Json
    progress: Progress

    @classmethod
    def of(cls, files: Sequence[ClaimFile], options: ReportOptions) -> "_Plan":
        options = options.copy()
        rules, claims = read_rules(options.pop("factor", None), None), options.pop("claims", None)
        spans, catalogue = (
            read_spans(options.pop("ranges", None) or {}),
            options.pop("catalogue", None),
        )
        catalogue = catalogue is None or read_flag(catalogue, "catalogue")
        settings = read_settings(options, max_heap=VERIFY_HEAP, samples=VERIFY_SAMPLES)
        factors = sorted(r.factor for r in rules if r.factor) if rules else list(SUITE_FACTORS)
        if len(factors) > limits.REPORT_FACTORS:
            raise LimitExceeded(
                f"a report takes at most {limits.REPORT_FACTORS} factors; use fewer, or "
                "`fibnim verify`"
            )
        names = None if claims is None else read_names(claims, "claims")
        rows, notes = report_rows(files, names, rules, spans, settings.engines, catalogue)
        if settings.lean:
            require_lean()
        recorded = {
            "catalogue": catalogue,
            "factors": None if rules is None else [str(factor) for factor in factors],
            "claims": names,
            "files": [asdict(file) for file in files],
            "ranges": [
                [name, f"{decimal(low)}..{'' if high is None else decimal(high)}"]
                for name, (low, high) in sorted(spans.items())
            ],
            "max_heap": decimal(settings.max_heap),
            "max_states": None if settings.max_states is None else decimal(settings.max_states),
            "samples": settings.samples,
            "seed": decimal(settings.seed),
            "engines": list(settings.engines),
            # Naming every engine is not the same: each then runs even on a settled claim.
            "default_engines": not settings.named,
            "lean": settings.lean,
            "require": None if settings.require is None else settings.require.value,
        }
        progress = read_progress(options.get("progress"))
        games = games_to_show(files, [row for row in rows if row.shown], names)
        return cls(files, rows, games, notes, factors, settings, recorded, progress)

    @property
    def shown(self) -> list[Row]:
        return [row for row in self.rows if row.shown]

    def run(self, *, stop_early: bool) -> Run:
        """The caller's claims go first, so that a surprise there need not wait for the rest."""
        own = [row for row in self.rows if row.claim.origin is not None]
        rest = [row for row in self.rows if row.claim.origin is None]
        if not self.rows:
            return Run(())
        # A checkpoint belongs to one run.
        if not (own and rest) or self.settings.checkpoint is not None:
            return run_rows(self.rows, self.settings, self.progress, self.notes)
        first = run_rows(own, self.settings, self.progress)
        if stop_early and surprises(first):
            return first
        run = run_rows(rest, self.settings, self.progress, self.notes)
        return Run((*run.results, *first.results), (*run.notes, *first.notes))

    def document(self, run: Run) -> Json:
        survey = None
        if self.recorded["catalogue"]:
            from fibnim.api.report_survey import take_survey

            survey = take_survey(self.factors, self.settings.max_heap, self.progress)
        # The run's own notes may name a checkpoint, which is no part of what was established.
        lasting, shown = replace(run, notes=tuple(self.notes)), self.shown
        results = list(zip(shown, run.results, strict=True))
        games = describe_games(self.games, results, self.progress)
        theories = describe_theories(self.files, shown, games, self.progress)
        return report_document(self.recorded, shown, lasting, survey, theories, games, __version__)


def _stored_options(settings: Json) -> dict[str, object]:
    same = ("catalogue", "claims", "max_heap", "max_states", "samples", "seed", "engines")
    options = {name: settings[name] for name in (*same, "lean", "require")}
    if settings["default_engines"]:
        del options["engines"]
    return {**options, "factor": settings["factors"], "ranges": dict(settings["ranges"])}


def _reopened(copy: ClaimFile, notes: list[str]) -> ClaimFile:
    """The file as it is now, so that a report cannot outlive an edit; or else the stored copy."""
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
