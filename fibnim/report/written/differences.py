"""How a stored report differs from a fresh one. Only facts are compared, never wording.

Another version of fibnim may know more, so its report differs only where it said more than holds.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from fibnim.claims.verdicts import SUPPORT
from fibnim.integers import from_decimal
from fibnim.report.written.claim_results import UNDECIDED, grouped
from fibnim.report.written.document import HTML_FILE, JSON_FILE, MARKDOWN_FILE, Json, sum_of
from fibnim.writing import listed_in, own_text

_SURVEY = ("census", "recurrences", "cutoffs", "positions", "grundy")
_ROW_NAMES = ("factor", "cutoff", "name")
_GAME_FACTS = ("name", "about", "moves", "misere", "given", "solution", "table")
_INTEGER = re.compile(r"-?[0-9]{1,20000}")
_MATRICES_OF_FORMAT_1 = {
    MARKDOWN_FILE: (r"(?m)^\| \[.*", r"\| \*\*(\w+)\*\*"),
    HTML_FILE: (r'(?s)<th scope="row">.*?</tr>', r"<b>(\w+)</b>"),
}
_ABSENT = object()
_SHOWN = 70


def edits(folder: Path, stored: Json) -> Iterator[str]:
    if stored["format"] == 1:
        yield from _edits_of_format_1(folder, stored)
    elif stored["sum"] != sum_of(stored):
        yield f"{JSON_FILE} was changed after it was written"
    for name, is_intact in listed_in(json.dumps({"files": stored["files"]}), folder).items():
        if not is_intact:
            exists = (folder / name).exists()
            yield f"{name} {'was changed after it was written' if exists else 'is missing'}"


def _edits_of_format_1(folder: Path, stored: Json) -> Iterator[str]:
    """It has no digests, so only the verdicts in each row of its matrix can be compared."""
    claims = grouped(stored["results"], lambda result: result["claim"]).values()
    wanted = sorted(sorted({result["verdict"] for result in results}) for results in claims)
    for name, (row, cell) in _MATRICES_OF_FORMAT_1.items():
        if not (folder / name).exists():
            yield f"{name} is missing"
            continue
        rows = re.findall(row, own_text(folder / name))
        if sorted(sorted(set(re.findall(cell, each))) for each in rows) != wanted:
            yield f"{name} does not show the verdicts that {JSON_FILE} has"


def fact_differences(
    stored: Json, fresh: Json, is_same_statement: Callable[[Json, Json], bool]
) -> list[str]:
    """`is_same_statement` takes a stored result and a fresh one, which may be printed otherwise."""
    is_ours = stored["format"] == fresh["format"]
    is_ours &= stored["versions"].get("fibnim") == fresh["versions"]["fibnim"]
    before, now = _facts(stored, is_ours), _facts(fresh, is_ours)
    results, fresh_results = _results(stored), _results(fresh)
    before["results"] = {name: _result_facts(result) for name, result in results.items()}
    now["results"] = {name: _result_facts(r) for name, r in fresh_results.items() if is_ours}
    for name, result in results.items():
        # A claim that follows no factor was once run at each.
        if (match := fresh_results.get(name, fresh_results.get(result["claim"]))) is None:
            continue
        found, said = _result_facts(match), before["results"][name]
        if is_same_statement(result, match):
            found["statement"] = said["statement"]
        if not (_is_least(result) and _is_least(match)):
            found["witness"] = said["witness"]
        if not is_ours:
            now["results"][name] = _granted(said, found, from_decimal(now["settings"]["max_heap"]))
        elif name in fresh_results:
            now["results"][name] = found
    return [f"{JSON_FILE}: {line}" for line in _compared(before, now, (), is_ours)]


def _facts(document: Json, is_ours: bool) -> dict[str, Any]:
    settings = {**document["settings"], "files": None}
    if settings["default_engines"]:
        settings["engines"] = None
    facts = {"settings": settings, **{key: document.get(key) for key in _SURVEY}}
    if is_ours and isinstance(games := document.get("games"), list):
        tables = (game for game in games if isinstance(game, dict))
        facts["games"] = [{key: game.get(key) for key in _GAME_FACTS} for game in tables]
    return facts


def _results(document: Json) -> Json:
    return _keyed((_result_name(result), result) for result in document["results"])


def _result_name(result: Json) -> str:
    if result["factor"] is not None:
        return f"{result['claim']} at factor {result['factor']}"
    return str(result["claim"]) + " at all factors" * bool(result["over_factors"])


def _result_facts(result: Json) -> dict[str, Any]:
    checks = (each for each in result["evidence"] if each["verdict"] == "checked")
    bounds = (
        (each["engine"], {key: each["scope"].get(key) for key in ("max_heap", "ranges")})
        for each in checks
    )
    proofs = (each["scope"] for each in result["evidence"] if each["verdict"] == "proved")
    return {
        **{key: result[key] for key in ("statement", "domain", "verdict", "witness")},
        "about": result["about"] if result.get("file") else None,
        "bounds": _keyed(bounds) if result["verdict"] != "refuted" else {},
        "in Lean": any("axioms" in scope for scope in proofs),
    }


def _is_least(result: Json) -> bool:
    """Any other witness depends on what the search drew, or on the solver."""
    return not result["counterexample"] or bool(result["counterexample"]["smallest"])


def _granted(said: Json, found: Json, asked: int) -> Json:
    """What was `found`, with what was `said` in place of each fact that bears it out."""
    granted, verdicts = dict(found), [*UNDECIDED, *SUPPORT]
    if (
        said["verdict"] in verdicts
        and found["verdict"] in verdicts[verdicts.index(said["verdict"]) :]
    ):
        granted["verdict"] = said["verdict"]
    if said["domain"].replace(">= 1", ">= 0") == found["domain"].replace(">= 1", ">= 0"):
        granted["domain"] = max(said["domain"], found["domain"])
    if said["about"] is None:
        granted["about"] = None
    granted["in Lean"] &= said["in Lean"]
    reaches = list(found["bounds"].values())
    granted["bounds"] = {
        engine: bound
        if (found["verdict"] == "proved" and _is_within(bound, {"max_heap": str(asked)}))
        or any(_is_within(bound, reach) for reach in reaches)
        else found["bounds"].get(engine)
        for engine, bound in said["bounds"].items()
    }
    return granted


def _is_within(bound: Json, reach: Json) -> bool:
    """Each upper end that both give is no further in `bound`."""
    ends, limits = _upper_ends(bound), _upper_ends(reach)
    return all(end <= limits.get(name, end) for name, end in ends.items())


def _upper_ends(bound: Json) -> dict[str, int]:
    ranges = bound["ranges"] if isinstance(bound.get("ranges"), dict) else {}
    ends = {name: span[-1] for name, span in ranges.items() if isinstance(span, list) and span}
    ends[""] = bound["max_heap"]
    return {name: from_decimal(end) for name, end in ends.items() if _INTEGER.fullmatch(str(end))}


def _keyed(pairs: Iterable[tuple[str, Json]]) -> Json:
    seen: Counter[str] = Counter()
    table = {}
    for name, row in pairs:
        seen[name] += 1
        table[name if seen[name] == 1 else f"{name} ({seen[name]})"] = row
    return table


def _by_name(value: object) -> object:
    """A list of rows, keyed by what each is about."""
    for key in _ROW_NAMES if isinstance(value, list) and value else ():
        if isinstance(value, list) and all(isinstance(row, dict) and key in row for row in value):
            return _keyed((f"{key} {row[key]}", row) for row in value)
    return value


def _compared(
    stored: object, fresh: object, place: tuple[str, ...], is_ours: bool
) -> Iterator[str]:
    stored, fresh = _by_name(stored), _by_name(fresh)
    if isinstance(stored, dict) and isinstance(fresh, dict):
        for key in {**fresh, **stored} if is_ours else stored:
            parts = stored.get(key, _ABSENT), fresh.get(key, _ABSENT)
            yield from _compared(*parts, (*place, key), is_ours)
    elif isinstance(stored, list) and isinstance(fresh, list) and len(stored) == len(fresh):
        for at, pair in enumerate(zip(stored, fresh, strict=True)):
            yield from _compared(*pair, (*place, f"item {at + 1}"), is_ours)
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
