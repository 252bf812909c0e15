"""The checker of proofs by periodicity: the moves, then the tables, then the claim."""

from collections.abc import Sequence
from functools import lru_cache

from fibnim.errors import InvalidInput
from fibnim.kernel.periods.cases import decide
from fibnim.kernel.periods.certificate import Periodicity, PeriodicTable
from fibnim.kernel.periods.moves import require_moves
from fibnim.kernel.periods.progressions import Unsteady
from fibnim.kernel.periods.tables import check_table
from fibnim.kernel.theorem import Accepted, Goal, NotProved, Scope, Theorem
from fibnim.language.model import Model


def verify(goal: Goal, certificate: Periodicity, lemmas: Sequence[Theorem]) -> Accepted:
    statement, tables = goal.statement, certificate.tables
    solvers = [solver for table in tables for solver in _checked(table)]
    try:
        decision = decide(statement, tables, certificate.spans, Model(goal.rule))
    except Unsteady:
        raise NotProved(goal.name, "its cases do not stand for all the others") from None
    except InvalidInput as error:
        raise NotProved(goal.name, str(error)) from error
    if decision.failure is not None:
        raise NotProved(goal.name, "it is false in one of its cases")
    if not decision.met:
        raise NotProved(goal.name, "no case meets the premise")
    return Accepted(
        Scope.THIS_RULE,
        ("the table checker", *dict.fromkeys(solvers)),
        {"heaps": sum(table.heaps_checked for table in tables), "cases": decision.cases},
    )


@lru_cache(maxsize=8)
def _checked(table: PeriodicTable) -> tuple[str, ...]:
    # The answer is remembered, so the values must stay as they are.
    table.values.flags.writeable = False
    check_table(table)
    return require_moves(table.game, table.rules)
