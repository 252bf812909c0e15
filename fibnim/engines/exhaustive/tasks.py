"""Which exhaustive checks a statement gets."""

from fibnim.engines.exhaustive.pair_rule import is_pair_rule, plan_pair_rule
from fibnim.engines.exhaustive.sweep import plan_reference_sweep, plan_sweep
from fibnim.engines.task import Task
from fibnim.games.caps import Rule
from fibnim.language.statement import Statement


def exhaustive_tasks(statement: Statement, rule: Rule, max_heap: int) -> list[Task]:
    """The one that goes furthest comes first."""
    if is_pair_rule(statement):
        return plan_pair_rule(statement, rule, max_heap)
    furthest = plan_sweep(statement, rule, max_heap)
    reference = plan_reference_sweep(statement, rule, max_heap)
    return [furthest] if reference is None else [furthest, reference]
