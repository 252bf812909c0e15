"""The evaluation engine: a claim with no variables is settled by computing it."""

from collections.abc import Sequence
from functools import partial

from fibnim import limits
from fibnim.claims.evidence import Proved, case_text
from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Attempt, Declined, Question, Task
from fibnim.engines.replay import replay, witnesses
from fibnim.errors import LimitExceeded
from fibnim.integers import decimal
from fibnim.kernel.check import check
from fibnim.kernel.evaluation import Evaluation
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model


class EvaluationEngine:
    steps = limits.CASE_STEPS
    name = "evaluation"

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
        if question.statement.variables or question.every_factor:
            return []
        return [Attempt(partial(self._evaluated, question.goal))]

    def _evaluated(self, goal: Goal) -> Evidence | Declined:
        statement, model = goal.statement, Model(goal.rule, reach=self.steps)
        try:
            theorem = check(goal, Evaluation(self.steps))
        except NotProved as failure:
            if isinstance(failure.__cause__, LimitExceeded):
                return Declined(failure.reason if self.steps == limits.CASE_STEPS else "")
            if failure.__cause__ is None and not evaluate(statement.given, model, {}):
                return Declined("its premise is false")
            return replay(self.name, statement, model, {}, {})
        found = witnesses(statement.holds, model, {})
        note = f"true at {case_text(found)}" if found else ""
        more = {"found": {name: decimal(value) for name, value in found.items()}} if found else {}
        return Evidence.of(self.name, Proved(theorem, note, "by evaluation", more))


class QuickEvaluationEngine(EvaluationEngine):
    """It passes in silence over a claim that needs more steps."""

    steps = 50_000
