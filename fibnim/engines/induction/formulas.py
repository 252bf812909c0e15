"""The engine that proves a game's solution from its two halves, and whatever follows from one."""

from collections.abc import Sequence
from functools import partial

from fibnim.claims.evidence import Proved
from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Attempt, Declined, Question, Task
from fibnim.engines.induction.solutions import FalseAt, prove_by_formula
from fibnim.engines.induction.spellings import parameters
from fibnim.engines.induction.stuck import formula_refused
from fibnim.engines.replay import replay
from fibnim.errors import LimitExceeded
from fibnim.kernel.theorem import Goal, NotProved, Theorem
from fibnim.language.model import Model

ENGINE = "induction"


class FormulaEngine:
    def plan(self, question: Question, earlier: Sequence[Evidence]) -> Sequence[Task] | Declined:
        if not self.takes(question):
            return []
        return [Attempt(partial(_attempt, question.goal, question.lemmas), here=True)]

    def takes(self, question: Question) -> bool:
        games = question.statement.games
        return bool(games) and not any(map(parameters, games))


class FamilyEngine(FormulaEngine):
    """For games with a parameter, which automata seldom solve."""

    def takes(self, question: Question) -> bool:
        return any(map(parameters, question.statement.games))


def _attempt(goal: Goal, lemmas: Sequence[Theorem]) -> Evidence | Declined:
    try:
        theorem = prove_by_formula(goal, lemmas)
    except FalseAt as false:
        return replay(ENGINE, goal.statement, Model(goal.rule), false.case, {}, proof=false.proof)
    except NotProved as failure:
        return Evidence.of(ENGINE, formula_refused(failure, goal))
    except LimitExceeded as error:
        return Declined(str(error))
    return Declined("") if theorem is None else Evidence.of(ENGINE, Proved(theorem))
