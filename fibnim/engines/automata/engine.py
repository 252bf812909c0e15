"""The automata engine: it decides first-order claims, with no bound."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Attempt, Declined, Question, Task
from fibnim.kernel.theorem import Goal
from fibnim.language.tree import Source


@dataclass(frozen=True)
class AutomataEngine:
    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task] | Declined:
        if question.every_factor and question.statement.sources - {Source.GAME}:
            return []
        return [Attempt(partial(_decided, question.goal, question.effort.max_states))]


def _decided(goal: Goal, max_states: int | None) -> Evidence | Declined:
    # Planning stays quick: this brings in numpy.
    from fibnim.engines.automata.deciding import decide

    return decide(goal, max_states)
