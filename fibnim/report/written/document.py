"""The report as one JSON document. Factors, and integers that can pass 2^53, are strings."""

import json
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import metadata
from typing import Any, TypeAlias

from fibnim import limits
from fibnim.claims.verdicts import Run, Verdict
from fibnim.digests import digest
from fibnim.games.caps import Factor
from fibnim.integers import decimal
from fibnim.kernel.smt.solvers import EFFORT
from fibnim.numerals.census import CensusRow
from fibnim.numerals.growth import decimal_text, growth_root
from fibnim.numerals.recurrence import Recurrence
from fibnim.numerals.system import numerals_of
from fibnim.report.documents import census_document, result_document, verdict_counts
from fibnim.running.certification import Certification
from fibnim.running.rows import Row

Json: TypeAlias = Mapping[str, Any]

FORMAT, KIND = 2, "fibnim report"
JSON_FILE, MARKDOWN_FILE, HTML_FILE = "report.json", "README.md", "index.html"

_PACKAGES = ("z3-solver", "cvc5", "hypothesis", "numba", "numpy", "mpmath", "matplotlib")
_FIRST_DIGITS, _MOST_DIGITS = 10, 1_000
_LINE = 400


@dataclass(frozen=True)
class Survey:
    """What the report says of the numerals and the game, apart from the claims.

    `steps` has each interval between cutoffs, with the least gap that was counted in it.
    `least_wins` starts at heap 1, and `grundy` at heap 0; both are at the `pictured` factor.
    """

    census: Sequence[CensusRow]
    certifications: Sequence[Certification]
    steps: Sequence[tuple[Recurrence, int]]
    steps_up_to: Fraction
    pictured: Fraction
    least_wins: Sequence[int]
    grundy: Sequence[int]


def report_document(
    settings: Json,
    rows: Sequence[Row],
    run: Run,
    survey: Survey | None,
    theories: Sequence[Json],
    games: Sequence[Json],
    release: str,
) -> Json:
    """With no `survey` it is a report on the caller's files alone."""
    results = [
        {"claim": result.claim, "over_factors": row.over_factors, **result_document(result)}
        | {
            "file": row.claim.origin,
            "indices": [each.name for each in row.claim.statement.variables if each.is_index],
        }
        for row, result in zip(rows, run.results, strict=True)
    ]
    document = {
        "format": FORMAT,
        "kind": KIND,
        "ok": all(result.ok for result in run.results)
        and (survey is None or all(each.complete for each in survey.certifications)),
        "counts": verdict_counts(run.results),
        "settings": settings,
        "notes": list(run.notes),
        "results": results,
        "theories": theories,
        "games": games,
        **({} if survey is None else _surveyed(survey)),
        "budgets": {"solver_resources": dict(EFFORT), "solver_seconds": limits.SOLVER_SECONDS},
        "versions": _versions(release),
    }
    # The other forms must see exactly what a later reader of the file will.
    as_read: Json = json.loads(json.dumps(document))
    return as_read


def _surveyed(survey: Survey) -> Json:
    return {
        "census": {
            "max_heap": decimal(survey.census[0].max_heap),
            "rows": [census_document(row) for row in survey.census],
        },
        "recurrences": [_recurrence(each) for each in survey.certifications],
        "cutoffs": {
            "up_to": str(survey.steps_up_to),
            "steps": [
                {"cutoff": str(interval.low), "lag": interval.lag, "least_gap": gap}
                for interval, gap in survey.steps
            ],
        },
        "positions": {"factor": str(survey.pictured), "least_wins": list(survey.least_wins)},
        "grundy": {
            "factor": str(survey.pictured),
            "max_heap": decimal(len(survey.grundy) - 1),
            "records": _records(survey.grundy),
        },
    }


def json_text(document: Json, others: Mapping[str, str]) -> str:
    """With the digests of the report's other files, and its own.

    Short parts stay on one line, which keeps the file small and its diffs readable.
    """
    files = {name: digest(text) for name, text in sorted(others.items())}
    whole = {"format": FORMAT, "kind": KIND, "sum": "", "files": files, **document}
    return _laid_out({**whole, "sum": sum_of(whole)}, "") + "\n"


def sum_of(document: Json) -> str:
    """It shows an edit, however the file is laid out."""
    return digest(json.dumps({**document, "sum": None}, sort_keys=True))


def _laid_out(value: object, indent: str) -> str:
    flat, inner = json.dumps(value), indent + " "
    if len(flat) > _LINE and isinstance(value, dict):
        parts = (f"{inner}{json.dumps(key)}: {_laid_out(v, inner)}" for key, v in value.items())
        return "{\n" + ",\n".join(parts) + f"\n{indent}}}"
    if len(flat) > _LINE and isinstance(value, list) and not isinstance(value[0], int):
        return "[\n" + ",\n".join(inner + _laid_out(v, inner) for v in value) + f"\n{indent}]"
    return flat


def _recurrence(certification: Certification) -> Json:
    found = certification.recurrence
    count = max(min(found.start, _MOST_DIGITS), _FIRST_DIGITS)
    digits = [decimal(digit) for digit in numerals_of(Factor(found.factor)).first(count)]
    return {
        "factor": str(found.factor),
        "verdict": (Verdict.PROVED if certification.complete else Verdict.UNKNOWN).value,
        "lag": found.lag,
        "start": found.start,
        "interval": [str(found.low), str(found.high)],
        "growth_root": [decimal_text(end) for end in growth_root(found.lag)],
        "first_digits": digits[:_FIRST_DIGITS],
        "digits": digits,
    }


def _records(values: Sequence[int]) -> list[list[int]]:
    """Each [heap, value] at which the value passes all earlier ones."""
    records = [[0, values[0]]]
    for heap, value in enumerate(values):
        if value > records[-1][1]:
            records.append([heap, value])
    return records


def _versions(release: str) -> dict[str, str]:
    versions = {"fibnim": release, "Python": platform.python_version()}
    for package in _PACKAGES:
        try:
            versions[package] = metadata.version(package)
        except metadata.PackageNotFoundError:
            versions[package] = "unrecorded"
    return versions
