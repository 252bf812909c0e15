"""Until the runner's adapter goes."""

from fibnim.claims.claim import Claim
from fibnim.engines.engine import Effort, OneRule, Question, Task
from fibnim.engines.exhaustive.engine import ExhaustiveEngine
from fibnim.games.caps import Rule
from fibnim.language.statement import Statement


def exhaustive_tasks(statement: Statement, rule: Rule, max_heap: int) -> list[Task]:
    effort = Effort(max_heap, 0, widen=max_heap != 10**7)
    return ExhaustiveEngine().plan(Question(Claim("", statement), OneRule(rule), effort), [])
