"""How a stored report differs from a fresh one, in whatever two honest runs must share."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from fibnim import limits
from fibnim.errors import InvalidInput
from fibnim.reading import read_text
from fibnim.report.written.document import HTML_FILE, JSON_FILE, MARKDOWN_FILE, Json
from fibnim.report.written.forms import html_page, markdown_page, without_figures
from fibnim.report.written.pictures import pictures

_SOLVERS = ("z3-solver", "cvc5")
_SOLVERS_CHOICES = ("obligations", "stuck_at", "query")
_VERSION = re.compile(r" \d[\w.+-]*")
_DRAWN_VERDICTS = ("sampled", "refuted", "vacuous", "unknown")
# A report may be older than these keys, and no less true for lacking them.
_LATER_KEYS = (("recurrences", "digits"), ("results", "file"))
_ABSENT = object()
_SHOWN = 70


def document_differences(stored: Json, fresh: Json) -> list[str]:
    same_solvers = all(stored["versions"].get(s) == fresh["versions"][s] for s in _SOLVERS)
    for part, key in _LATER_KEYS:
        if not any(key in row for row in stored[part]):
            fresh = {**fresh, part: [{k: v for k, v in r.items() if k != key} for r in fresh[part]]}
    before, now = (_lasting(document, same_solvers) for document in (stored, fresh))
    return [f"{JSON_FILE}: {line}" for line in _compared(before, now, ())]


def form_differences(folder: Path, stored: Json) -> list[str]:
    """The other forms must be what the stored document renders to, but for the figures' bytes."""
    figures = [picture.path for picture in pictures(stored).every]
    rendered = {
        MARKDOWN_FILE: markdown_page(stored),
        HTML_FILE: html_page(stored, dict.fromkeys(figures, "")),
    }
    found = [f"{name} is missing" for name in figures if not (folder / name).is_file()]
    for name, wanted in rendered.items():
        try:
            text = without_figures(read_text(folder / name, limit=limits.REPORT_BYTES))
        except InvalidInput as error:
            found.append(str(error) if (folder / name).exists() else f"{name} is missing")
        else:
            found += _line_differences(name, text, wanted)
    return found


def ordered_like(stored: Any, fresh: object) -> Any:
    """`stored`, with its keys back in the order that a formatter may have changed."""
    if isinstance(stored, dict) and isinstance(fresh, dict):
        keys = [key for key in {**fresh, **stored} if key in stored]
        return {key: ordered_like(stored[key], fresh.get(key)) for key in keys}
    if isinstance(stored, list) and isinstance(fresh, list) and len(stored) == len(fresh):
        return [ordered_like(*pair) for pair in zip(stored, fresh, strict=True)]
    return stored


def _line_differences(name: str, text: str, wanted: str) -> Iterator[str]:
    ours, theirs = (each.rstrip("\n").split("\n") for each in (text, wanted))
    for number, (has, should) in enumerate(zip_longest(ours, theirs, fillvalue=""), 1):
        if has != should:
            pairs = enumerate(zip_longest(has, should))
            start = max(next(at for at, (a, b) in pairs if a != b) - _SHOWN // 3, 0)
            has, should = (line[start : start + _SHOWN] for line in (has, should))
            yield f"{name}, line {number}: it has {has!r} where {JSON_FILE} gives {should!r}"
            if len(ours) != len(theirs):
                # Every later line is out of step, and listing them would say nothing more.
                return


def _lasting(document: Json, same_solvers: bool) -> Json:
    """The document less what may vary, with each list of rows keyed by what a row is about."""
    census, cutoffs = document["census"], document["cutoffs"]
    lasting = {key: value for key, value in document.items() if key != "versions"}
    # The results show whether a claim changed; a file may move, and its comments may change.
    lasting["settings"] = {**document["settings"], "files": None}
    lasting["results"] = _keyed(
        (_result_name(result), _lasting_result(result, same_solvers))
        for result in document["results"]
    )
    lasting["census"] = {**census, "rows": _by("factor", census["rows"])}
    lasting["cutoffs"] = {**cutoffs, "steps": _by("cutoff", cutoffs["steps"])}
    lasting["recurrences"] = _by("factor", document["recurrences"])
    return lasting


def _result_name(result: Json) -> str:
    if result["factor"] is not None:
        return f"{result['claim']} at factor {result['factor']}"
    return str(result["claim"]) + " at all factors" * bool(result["over_factors"])


def _lasting_result(result: Json, same_solvers: bool) -> Json:
    evidence = result["evidence"]
    lasting = dict(result)
    lasting["evidence"] = _keyed(
        (each["engine"], _lasting_evidence(each, same_solvers)) for each in evidence
    )
    if result["verdict"] == "refuted" and _witness_may_vary(evidence, same_solvers):
        lasting["witness"] = lasting["counterexample"] = None
    return lasting


def _witness_may_vary(evidence: Iterable[Json], same_solvers: bool) -> bool:
    """The witness is the earliest engine's, so it is fixed if no draw could have come first."""
    for each in evidence:
        if _is_drawn(each):
            return True
        if each["verdict"] == "refuted":
            return not same_solvers and _is_by_solver(each)
    return False


def _is_drawn(evidence: Json) -> bool:
    return "seed" in evidence["scope"]


def _is_by_solver(evidence: Json) -> bool:
    return any(key in evidence["scope"] for key in ("solver", *_SOLVERS_CHOICES))


def _lasting_evidence(evidence: Json, same_solvers: bool) -> Json:
    verdict, summary, scope = evidence["verdict"], evidence["summary"], dict(evidence["scope"])
    if _is_drawn(evidence):
        # What the samples show depends on the draw. The result's own verdict is still compared.
        verdict = "as drawn" if verdict in _DRAWN_VERDICTS else verdict
        return {"verdict": verdict, "seed": scope["seed"]}
    if isinstance(checkers := scope.get("checkers"), list):
        scope["checkers"] = [_VERSION.sub("", str(checker)) for checker in checkers]
        for checker, unversioned in zip(checkers, scope["checkers"], strict=True):
            summary = summary.replace(str(checker), unversioned)
    if _is_by_solver(evidence) and not same_solvers:
        # Another version of a solver may find another proof, or another model.
        for key in (*_SOLVERS_CHOICES, "undefined_at"):
            scope.pop(key, None)
        return {"verdict": verdict, "scope": scope}
    return {**evidence, "scope": scope, "summary": summary}


def _by(key: str, rows: Iterable[Json]) -> Json:
    return _keyed((f"{key} {row[key]}", row) for row in rows)


def _keyed(pairs: Iterable[tuple[str, Json]]) -> Json:
    seen: Counter[str] = Counter()
    table = {}
    for name, row in pairs:
        seen[name] += 1
        table[name if seen[name] == 1 else f"{name} ({seen[name]})"] = row
    return table


def _compared(stored: object, fresh: object, place: tuple[str, ...]) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(fresh, dict):
        for key in {**fresh, **stored}:
            yield from _compared(stored.get(key, _ABSENT), fresh.get(key, _ABSENT), (*place, key))
    elif isinstance(stored, list) and isinstance(fresh, list) and len(stored) == len(fresh):
        for at, pair in enumerate(zip(stored, fresh, strict=True)):
            yield from _compared(*pair, (*place, f"item {at + 1}"))
    elif stored != fresh or isinstance(stored, bool) != isinstance(fresh, bool):
        where = " > ".join(part if part.isprintable() else ascii(part) for part in place)
        if stored is _ABSENT:
            yield f"{where}: not stored, but this run has it"
        elif fresh is _ABSENT:
            yield f"{where}: stored, but this run does not have it"
        else:
            yield f"{where}: stored {_shown(stored)}, now {_shown(fresh)}"


def _shown(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 2 * _SHOWN else f"{text[:_SHOWN]} ... {text[-_SHOWN:]}"
