"""The periods engine: claims about take-and-break games, decided by their tables' periods."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Attempt, Declined, Question, Task


class PeriodsEngine:
    def plan(self, question: Question, earlier: Sequence[Evidence]) -> Sequence[Task] | Declined:
        if question.every_factor or all(len(g.position) > 1 for g in question.statement.games):
            named = question.effort.named
            return Declined("it asks about no game on one heap") if named else []
        return [Attempt(partial(_attempt, replace(question, lemmas=())))]


def _attempt(question: Question) -> Evidence | Declined:
    from fibnim.engines.periods.deciding import evidence_for

    return evidence_for(question)
