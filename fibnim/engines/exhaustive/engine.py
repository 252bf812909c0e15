"""Which exhaustive checks a claim gets."""

from collections.abc import Sequence

from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.engine import Question, Task
from fibnim.engines.exhaustive.pair_rule import is_pair_rule, plan_pair_rule
from fibnim.engines.exhaustive.planning import plan_reference_sweep, plan_sweep
from fibnim.engines.exhaustive.sweep import ENGINE
from fibnim.errors import LimitExceeded


class ExhaustiveEngine:
    name, best, takes_lemmas = ENGINE, Verdict.CHECKED, False

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
        """The task that goes furthest comes first."""
        statement, rule, effort = question.statement, question.rule, question.effort
        if question.every_factor:
            return []
        try:
            if is_pair_rule(statement):
                return plan_pair_rule(statement, rule, effort.max_heap)
            furthest = plan_sweep(statement, rule, effort.max_heap, widen=effort.widen)
        except LimitExceeded as error:
            ended = any(variable.high is not None for variable in statement.variables)
            remedy = "narrow or lower its ranges" if ended else "use smaller numbers"
            raise LimitExceeded(
                str(error) if "; " in str(error) else f"{error}; {remedy}"
            ) from None
        reference = plan_reference_sweep(statement, rule, effort.max_heap)
        return [furthest] if reference is None else [furthest, reference]
