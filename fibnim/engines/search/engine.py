"""Which claims are searched."""

from collections.abc import Sequence

from fibnim.claims.grounds_exhaustive import LeftOpen
from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Declined, Question, Task
from fibnim.engines.estimate import can_estimate
from fibnim.engines.search.sampling import SearchTask
from fibnim.language.functions import FUNCTIONS
from fibnim.language.tree import Apply, Source, operations


class SearchEngine:
    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task] | Declined:
        statement, effort = question.statement, question.effort
        for op in operations(statement.given, statement.holds) & FUNCTIONS.keys():
            plays = FUNCTIONS[op].source in (Source.RULES, Source.OTHER_GAME)
            if plays and not can_estimate(Apply(op)):
                return Declined(f"the solver for {op} goes no further than a sweep does")
        rule = None if question.every_factor else question.rule
        doubted = any(isinstance(each.grounds, LeftOpen) or each.found_failure for each in earlier)
        return [SearchTask(statement, rule, effort.samples, effort.seed, effort.widen, doubted)]
