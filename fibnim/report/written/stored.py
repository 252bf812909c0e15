"""Opening a stored report. Format 1 must keep opening, so keys may be added but never required."""

import json
import re
from pathlib import Path
from types import GenericAlias
from typing import Any

import msgspec

from fibnim import limits
from fibnim.errors import InvalidInput
from fibnim.integers import brief
from fibnim.reading import printable, read_text, without_repeats
from fibnim.report.written.document import FORMAT, HTML_FILE, JSON_FILE, KIND, MARKDOWN_FILE, Json
from fibnim.report.written.pictures import FIGURE_MARK
from fibnim.writing import FolderKind, own_text


def _table(**keys: Any) -> Any:
    return msgspec.defstruct("Table", keys.items())


def _rows(**keys: Any) -> Any:
    return GenericAlias(list, _table(**keys))


_SHAPE = _table(
    settings=_table(
        factors=list[str] | None,
        claims=list[str] | None,
        files=_rows(name=str, path=str | None, text=str),
        ranges=list[tuple[str, str]],
        max_heap=str,
        samples=int,
        seed=str,
        engines=list[str],
        lean=bool,
        require=str | None,
    ),
    results=_rows(
        claim=str,
        factor=str | None,
        over_factors=bool,
        verdict=str,
        evidence=_rows(engine=str, verdict=str, summary=str, scope=dict),
    ),
    census=_table(rows=_rows(factor=str)),
    recurrences=_rows(factor=str),
    cutoffs=_table(steps=_rows(cutoff=str)),
    **dict.fromkeys(("positions", "grundy", "budgets", "versions"), dict),
)
_MARKS = {
    JSON_FILE: f'"{KIND}"',
    HTML_FILE: f'content="{KIND}"',
    MARKDOWN_FILE: "## Reproducing this report",
}
_FIGURE = re.compile(
    r"(gaps-\d+(-over-\d+)?|positions|lengths|staircases|grundy|automaton-\d+)\.svg"
)
_REMEDY = "restore it, or write it again with `fibnim report`"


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
    if type(version := document.get("format")) is not int:
        raise damaged(folder, "its format is not a whole number")
    if version != FORMAT:
        raise InvalidInput(
            f"{name} has format {brief(version)}, and this fibnim reads format {FORMAT}; "
            "upgrade fibnim, or write the report again"
        )
    try:
        # Only to check it: a converted copy would lack the keys that the shape leaves out.
        msgspec.convert(document, _SHAPE)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise damaged(folder, str(error)) from None
    return document


def damaged(folder: Path, cause: str) -> InvalidInput:
    return InvalidInput(f"{printable(folder / JSON_FILE)} is damaged: {cause}; {_REMEDY}")


def _written(folder: Path) -> dict[str, bool]:
    """Another tool's report.json is no licence to replace the README beside it."""
    texts = {name: own_text(folder / name) for name in _MARKS}
    ours = {name for name, mark in _MARKS.items() if mark in texts[name]}
    if ours <= {MARKDOWN_FILE}:
        return {}
    figures = (path for path in folder.glob("figures/*.svg") if _FIGURE.fullmatch(path.name))
    ours |= {f"figures/{path.name}" for path in figures if FIGURE_MARK in own_text(path)}
    # A report.json that was emptied or lost can be written again.
    return dict.fromkeys(ours if texts[JSON_FILE] else ours | {JSON_FILE}, True)


REPORT_FOLDER = FolderKind("report", JSON_FILE, _written)
