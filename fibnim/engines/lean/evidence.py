"""Lean's evidence for the rows whose statement is one of its theorems."""

from collections.abc import Sequence
from functools import cache

from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.lean import Audit
from fibnim.engines.lean.theorems import THEOREMS, Theorem
from fibnim.language.statement import read_statement
from fibnim.running.rows import Row

ENGINE = "lean"
_HOLDS_FOR = {
    "regular": "every regular rule",
    "factor": "every rational factor",
    "factor 2": "factor 2",
    "game": "every position",
}


def theorem_for(row: Row) -> Theorem | None:
    """A theorem belongs to a statement's tree, whatever the claim is called."""
    theorem = _by_statement().get(row.claim.statement.key)
    return theorem if theorem is not None and _covers(theorem, row) else None


def lean_evidence(rows: Sequence[Row], audited: Audit) -> list[list[Evidence]]:
    """For each row, its theorem's evidence if it has one."""
    return [
        [audited_evidence(theorem.name, _HOLDS_FOR[theorem.scope], audited)]
        if (theorem := theorem_for(row))
        else []
        for row in rows
    ]


@cache
def _by_statement() -> dict[object, Theorem]:
    return {
        read_statement(
            each.holds, each.given, {name: (low, None) for name, low in each.least.items()}
        ).key: each
        for each in THEOREMS
    }


def _covers(theorem: Theorem, row: Row) -> bool:
    rule = row.some_rule
    return {
        "regular": rule.regular,
        "factor": rule.factor is not None,
        "factor 2": rule.factor == 2 and not row.over_factors,
        "game": True,
    }[theorem.scope]


def audited_evidence(name: str, holds_for: str, audited: Audit) -> Evidence:
    checker = f"Lean {audited.version}"
    scope = {
        "holds_for": holds_for,
        "checkers": [checker],
        "theorem": name,
        "axioms": sorted(audited.axioms[name]),
    }
    summary = f"with no bound, for {holds_for}: {checker} checked {name}"
    return Evidence(ENGINE, Verdict.PROVED, summary, scope)
