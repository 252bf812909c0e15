"""A query is settled only when every solver that is asked gives the answer that is wanted."""

import re
from collections.abc import Sequence
from functools import lru_cache

from fibnim.kernel.smt.encoding import script
from fibnim.kernel.smt.solvers import SOLVERS, Answer, Query, ask
from fibnim.kernel.theorem import NoAnswer, NotProved
from fibnim.language.tree import Tree, apply

# Linear arithmetic is decidable, and worth the wait. The rest is proved soon or never.
_SHARE_FOR_PRODUCTS = 0.05


class BrokeDown(NoAnswer):
    """A solver crashed, hung or contradicted the other. That is a fault, and no spent budget."""


def require_agreement(
    status: str, solvers: Sequence[str], answers: Sequence[Answer], step: str, query: str
) -> tuple[str, ...]:
    """The solvers' names and versions."""
    if [(a.solver, a.status) for a in answers] != [(solver, status) for solver in solvers]:
        doubt = "its hypotheses may be contradictory: " if status == "sat" else ""
        raise _failure(status, answers)(step, doubt + " and ".join(map(str, answers)), query)
    return tuple(f"{answer.solver} {answer.version}" for answer in answers)


@lru_cache(maxsize=256)
def require_valid(step: str, tree: Tree) -> tuple[str, ...]:
    """It is true for all values of its names. The solvers that say so are returned."""
    text = script(step, [("deny the conclusion", apply("not", tree))], quantifiers=True)
    is_linear = re.search(r"^\(set-logic LIA\)$", text, re.MULTILINE)
    query = Query(text, share_of_effort=1 if is_linear else _SHARE_FOR_PRODUCTS)
    # The second solver is not started for a query that the first does not refute.
    answers = ask(query, SOLVERS[:1])
    if answers[0].status == "unsat":
        answers = [*answers, *ask(query, SOLVERS[1:])]
    return require_agreement("unsat", SOLVERS, answers, step, text)


def _failure(wanted: str, answers: Sequence[Answer]) -> type[NotProved]:
    decided = {answer.status for answer in answers} & {"sat", "unsat"}
    if decided and wanted not in decided:
        return NotProved
    return BrokeDown if len(decided) > 1 or any(a.broke_down for a in answers) else NoAnswer
