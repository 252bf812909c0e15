"""Which exhaustive checks a claim gets."""

from collections.abc import Sequence
from dataclasses import replace

from fibnim.claims.sweeps import LeftOpen, Swept
from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Question, Task, settled
from fibnim.engines.exhaustive.pair_rule import is_pair_rule, plan_pair_rule
from fibnim.engines.exhaustive.planning import Width, plan_reference_sweep, plan_sweep
from fibnim.errors import LimitExceeded


class ExhaustiveEngine:
    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
        """The task that goes furthest comes first."""
        statement, rule, effort = question.statement, question.rule, question.effort
        if question.every_factor:
            return []
        try:
            if is_pair_rule(statement):
                return plan_pair_rule(statement, rule, effort.max_heap)
            furthest = plan_sweep(statement, rule, effort.max_heap, _first_width(question))
        except LimitExceeded as error:
            ended = any(variable.high is not None for variable in statement.variables)
            remedy = "narrow or lower its ranges" if ended else "use smaller numbers"
            raise LimitExceeded(
                str(error) if "; " in str(error) else f"{error}; {remedy}"
            ) from None
        reference = plan_reference_sweep(statement, rule, effort.max_heap)
        return [furthest] if reference is None else [furthest, reference]


class WideningEngine:
    """Sweeps again, and further, a claim that the quick provers have left open."""

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
        sweeps = (n for n, each in enumerate(earlier) if isinstance(each.basis, Swept | LeftOpen))
        place = next(sweeps, None)
        if place is None or settled(earlier) or _first_width(question) is not Width.MODEST:
            return []
        asked = question.statement, question.rule, question.effort.max_heap
        wider, first = plan_sweep(*asked), plan_sweep(*asked, Width.MODEST)
        basis = earlier[place].basis
        finished = first.widening and isinstance(basis, Swept) and not basis.held_back
        return [] if wider == first or finished else [replace(wider, supersedes=place)]


def _first_width(question: Question) -> Width:
    """A file has many claims, and those that are proved need only a cross-check."""
    if not question.effort.widen:
        return Width.ESTIMATED
    return Width.MODEST if question.claim.origin and not question.effort.thorough else Width.FULL
