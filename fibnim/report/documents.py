"""Results as JSON values. Factors, and integers that can pass 2^53, are strings."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fibnim.claims.verdicts import Counterexample, Evidence, Result, Run, Verdict
from fibnim.integers import decimal

if TYPE_CHECKING:
    from fibnim.numerals.census import CensusRow


def run_document(run: Run) -> dict[str, object]:
    return {
        "ok": run.ok,
        "counts": verdict_counts(run.results),
        "notes": list(run.notes),
        "results": [result_document(result) for result in run.results],
    }


def verdict_counts(results: Sequence[Result]) -> dict[str, int]:
    counts = Counter(result.verdict for result in results)
    return {verdict.value: counts[verdict] for verdict in Verdict if counts[verdict]}


def result_document(result: Result) -> dict[str, object]:
    document: dict[str, object] = {
        "claim": result.claim,
        "about": result.about,
        "statement": result.statement,
        "domain": result.domain,
        "factor": None if result.factor is None else str(result.factor),
        "rule": result.rule,
        "verdict": result.verdict.value,
        "expected": result.expected.value,
        "ok": result.ok,
        "witness": _witness(result.counterexample),
        "counterexample": _counterexample(result.counterexample),
        "evidence": [_evidence(each) for each in result.evidence],
    }
    if result.numeration is not None:
        document["numeration"] = result.numeration
    if result.false_at_zero is not None:
        document["false_at_zero"] = {name: decimal(v) for name, v in result.false_at_zero.items()}
    extras = {"game": result.game, "definitions": result.definitions, "games": result.games}
    return document | {key: list(lines) for key, lines in extras.items() if lines}


def _evidence(evidence: Evidence) -> dict[str, object]:
    return {
        "engine": evidence.engine,
        "verdict": evidence.verdict.value,
        "summary": evidence.summary,
        "scope": dict(evidence.scope),
        "witness": _witness(evidence.counterexample),
    }


def _witness(found: Counterexample | None) -> dict[str, str] | None:
    return None if found is None else {name: decimal(v) for name, v in found.witness.items()}


def _counterexample(found: Counterexample | None) -> dict[str, object] | None:
    if found is None:
        return None
    return {
        "smallest": found.smallest,
        "sides": [list(side) for side in found.sides],
        "working": [list(step) for step in found.working],
        "command": found.command,
    }


def census_document(row: "CensusRow") -> dict[str, object]:
    return {
        "factor": str(row.factor),
        "digit_count": row.digit_count,
        "least_gap": row.least_gap,
        "least_gap_count": row.least_gap_count,
        "commonest_gap": row.commonest_gap,
        "mean_terms": float(row.mean_terms),
        "max_terms": row.max_terms,
        "lag": row.lag,
        "gaps": dict(row.gaps),
        "lengths": dict(row.lengths),
        "positions": row.positions,
    }
