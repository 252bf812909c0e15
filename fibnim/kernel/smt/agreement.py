"""A query is settled only when every solver that is asked gives the answer that is wanted."""

from collections.abc import Sequence

from fibnim.kernel.smt.solvers import Answer
from fibnim.kernel.theorem import NoAnswer, NotProved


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


def _failure(wanted: str, answers: Sequence[Answer]) -> type[NotProved]:
    decided = {answer.status for answer in answers} & {"sat", "unsat"}
    if decided and wanted not in decided:
        return NotProved
    return BrokeDown if len(decided) > 1 or any(a.broke_down for a in answers) else NoAnswer
