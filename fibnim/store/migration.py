"""Format 1's certificates are for kernels that are gone, so its statements are proved again."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from fibnim import limits
from fibnim.claims.claim import Claim
from fibnim.claims.verdicts import Result, Verdict
from fibnim.engines.engine import EveryFactor, OneRule, failed
from fibnim.errors import InvalidInput
from fibnim.kernel.theorem import Goal, NoAnswer, NotProved, Theorem
from fibnim.language.statement import read_expression
from fibnim.language.theory import Theory
from fibnim.language.tree import Kind, Tree
from fibnim.running.executors import Workers
from fibnim.running.lineup import ENGINES, lineup
from fibnim.running.rows import Row
from fibnim.running.runner import Settings, run_rows
from fibnim.store import schema
from fibnim.store.contents import theorems_of

_USUAL = Settings(max_heap=200, samples=20, workers=Workers(1))
_MORE_STATES = limits.MAX_STATES // 10
_MEASURE_LENGTH = 200


class ProvingAgain:
    """It takes only hints from the stored proof."""

    def __init__(self) -> None:
        self._engines = lineup(ENGINES)
        self._rows: dict[Theorem, list[Row]] = {}

    def __call__(
        self, goal: Goal, proof: schema.StoredProof, theory: Theory, lemmas: Sequence[Theorem]
    ) -> Theorem:
        subject = EveryFactor() if goal.every_factor else OneRule(goal.rule)
        cited = dict.fromkeys(row for lemma in lemmas for row in self._rows[lemma])
        uses = tuple(lemma.goal.name for lemma in lemmas)
        induct = _measure(proof, theory)
        claim = Claim(goal.name, goal.statement, uses=uses, induct=induct, origin="the folder")
        rows = [*(replace(row, subject=subject) for row in cited), Row(claim, subject)]
        result = self._result(rows, proof.method)
        if failed(result.evidence):
            raise NotProved(goal.name, f"it is no theorem: {result.decisive.summary}")
        if not (found := theorems_of(result)):
            raise NoAnswer(goal.name, "it is stored in format 1, and could not be proved again")
        self._rows[found[0]] = [replace(row, shown=False) for row in rows]
        return found[0]

    def _result(self, rows: Sequence[Row], method: str) -> Result:
        (result,) = run_rows(rows, _USUAL, engines=self._engines).results
        if result.verdict is Verdict.PROVED or failed(result.evidence) or method == "induction":
            return result
        # Its author may have raised the budget, or asked for Lean.
        harder = replace(_USUAL, max_states=_MORE_STATES, lean=method == "lean")
        return run_rows(rows, harder).results[0]


def _measure(proof: schema.StoredProof, theory: Theory) -> Tree | None:
    """What its author's induction was on. That was stored as in `(+ a b)`."""
    with suppress(LookupError, TypeError, InvalidInput):
        text = proof.certificate["proof"]["measure"][0][:_MEASURE_LENGTH]
        for _ in re.findall(r"\(", text):
            text = re.sub(r"\(([^ ()]+) ([^()]+)\)", _infix, text)
        return read_expression(text.replace("[", "(").replace("]", ")"), Kind.INTEGER, theory)
    return None


def _infix(match: re.Match[str]) -> str:
    head, parts = match[1], match[2].split()
    if head == "#call" and parts:
        head, *parts = parts
    return f"{head}[{','.join(parts)}]" if head.isidentifier() else f"[{head.join(parts)}]"
