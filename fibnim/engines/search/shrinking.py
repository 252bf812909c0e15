"""Lowering a failing case by bisection, which finds the exact edge that Hypothesis can miss."""

from collections.abc import Callable

from fibnim.language.statement import Statement

_MOST_HALVINGS = 1_000


def lowered(
    statement: Statement, case: dict[str, int], fails: Callable[[dict[str, int]], bool]
) -> dict[str, int]:
    """Each variable in turn. The result need not be the least there is."""
    for variable in statement.variables:
        passing = variable.low - 1
        for _ in range(_MOST_HALVINGS):
            if (middle := (passing + case[variable.name]) // 2) == passing:
                break
            if fails(lower := {**case, variable.name: middle}):
                case = lower
            else:
                passing = middle
    return case
