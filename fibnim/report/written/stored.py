"""Opening a stored report, and telling which of its files are as fibnim wrote them."""

import json
import re
from pathlib import Path
from typing import Any, Literal

import msgspec

from fibnim import limits
from fibnim.errors import InvalidInput
from fibnim.integers import brief
from fibnim.reading import printable, read_text, without_repeats
from fibnim.report.written.colours import DARK_STYLE
from fibnim.report.written.document import (
    FORMAT,
    HTML_FILE,
    JSON_FILE,
    KIND,
    MARKDOWN_FILE,
    Json,
    sum_of,
)
from fibnim.writing import FolderKind, listed_in, own_text

_MARKS = {
    JSON_FILE: f'"{KIND}"',
    HTML_FILE: f'content="{KIND}"',
    MARKDOWN_FILE: "## Reproducing this report",
}
_FIGURE_OF_FORMAT_1 = re.compile(
    r"(gaps-\d+(-over-\d+)?|positions|lengths|staircases|grundy|automaton-\d+)\.svg"
)
_REMEDY = "restore it, or write it again with `fibnim report`"


class _StoredClaimFile(msgspec.Struct):
    name: str
    path: str | None
    text: str


class _StoredSettings(msgspec.Struct):
    catalogue: bool
    factors: list[str] | None
    claims: list[str] | None
    files: list[_StoredClaimFile]
    ranges: list[tuple[str, str]]
    max_heap: str
    max_states: str | None
    samples: int
    seed: str
    engines: list[str]
    default_engines: bool
    lean: bool
    require: str | None


class _StoredEvidence(msgspec.Struct):
    engine: str
    verdict: str
    scope: dict[str, Any]


class _StoredCounterexample(msgspec.Struct):
    smallest: bool


class _ReportedResult(msgspec.Struct):
    claim: str
    about: str
    statement: str
    domain: str
    factor: str | None
    over_factors: bool
    verdict: str
    expected: str
    witness: dict[str, str] | None
    counterexample: _StoredCounterexample | None
    evidence: list[_StoredEvidence]


class _StoredReport(msgspec.Struct):
    """What a check reads. The rest is only compared, so it may be anything."""

    format: Literal[1, 2]
    sum: str | None
    files: dict[str, str]
    settings: _StoredSettings
    results: list[_ReportedResult]
    versions: dict[str, str]


def read_report(folder: Path) -> Json:
    path = folder / JSON_FILE
    name = printable(path)
    if not path.is_file():
        raise InvalidInput(
            f"there is no {name}; name the report's folder with --out, or write one "
            "with `fibnim report`"
        )
    text = read_text(path, limit=limits.REPORT_BYTES)
    try:
        document = json.loads(text, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        cause = "it nests too deep" if isinstance(error, RecursionError) else str(error)[:200]
        raise InvalidInput(f"{name} is cut short or is not JSON: {cause}; {_REMEDY}") from None
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise InvalidInput(f"{name} is not a fibnim report; name a report's folder with --out")
    if type(version := document.get("format")) is int and version > FORMAT:
        raise InvalidInput(
            f"{name} has format {brief(version)}, and this fibnim reads up to format {FORMAT}; "
            "upgrade fibnim, or write the report again"
        )
    document = _migrated(document) if version == 1 else document
    try:
        msgspec.convert(document, _StoredReport)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InvalidInput(f"{name} is damaged: {printable(error)}; {_REMEDY}") from None
    return dict(document)


def _migrated(document: dict[str, Any]) -> dict[str, Any]:
    """Format 1 always had the catalogue, and had no digests."""
    if isinstance(settings := document.get("settings"), dict):
        settings = {"catalogue": True, "default_engines": False, "max_states": None, **settings}
    return {"sum": None, "files": {}, **document, "settings": settings}


def _listed(folder: Path) -> dict[str, bool]:
    """Another tool's report.json is no licence to replace the README beside it."""
    texts = {name: own_text(folder / name) for name in _MARKS}
    marked = {name for name, mark in _MARKS.items() if mark in texts[name]}
    if marked <= {MARKDOWN_FILE}:
        return {}
    if JSON_FILE in marked and (listed := listed_in(texts[JSON_FILE], folder)):
        return {JSON_FILE: _is_unedited(texts[JSON_FILE]), **listed}
    # With no digests, as in format 1 or if report.json is lost, each file's own mark must do.
    figures = (p for p in folder.glob("figures/*.svg") if _FIGURE_OF_FORMAT_1.fullmatch(p.name))
    marked |= {f"figures/{path.name}" for path in figures if DARK_STYLE in own_text(path)}
    return dict.fromkeys(marked if texts[JSON_FILE] else marked | {JSON_FILE}, True)


def _is_unedited(text: str) -> bool:
    """One that is cut short has nothing to lose."""
    try:
        document = json.loads(text)
        return bool(document["sum"] == sum_of(document))
    except (ValueError, LookupError, TypeError, RecursionError):
        return True


REPORT_FOLDER = FolderKind("report", JSON_FILE, _listed)
