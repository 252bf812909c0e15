"""Which claims are searched."""

from collections.abc import Sequence

from fibnim.claims.sweeps import LeftOpen
from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Declined, Question, Task
from fibnim.engines.search.sampling import SearchTask


class SearchEngine:
    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task] | Declined:
        statement, effort = question.statement, question.effort
        if slow := [game.name for game in statement.games if game.wins.body is None]:
            return Declined(f"the solver for {slow[0]} goes no further than a sweep does")
        rule = None if question.every_factor else question.rule
        doubted = any(isinstance(each.basis, LeftOpen) or each.found_failure for each in earlier)
        return [SearchTask(statement, rule, effort.samples, effort.seed, effort.widen, doubted)]
