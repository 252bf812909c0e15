"""Deciding a statement on the finitely many cases that stand for all."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf, prod

import numpy as np

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.kernel.periods.certificate import PeriodicTable
from fibnim.kernel.periods.progressions import Cases, Progressions, Unsteady, exact
from fibnim.language.interpreter import Case, evaluate
from fibnim.language.kinds import sources
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import Apply, Name, Tree, conjuncts, free_names, has_loop

_CHUNK = 1 << 15
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@dataclass(frozen=True)
class CasesTried:
    """`failure` is the least case in which the claim is false. The count stops there."""

    cases: int
    met: int
    failure: Case | None


def decide(
    statement: Statement,
    tables: Sequence[PeriodicTable],
    spans: Mapping[str, tuple[int, int]],
    model: Model | None,
) -> CasesTried:
    """Raises `Unsteady` if these cases do not stand for all, or else `Undefined`."""
    progressions, count, met = Progressions(tables, spans, model), 0, 0
    for cases in _chunks(narrowed(statement), spans):
        count += cases.count
        meeting = cases.only(np.flatnonzero(progressions.value(statement.given, cases)[0]))
        met += meeting.count
        if len(failing := np.flatnonzero(progressions.value(statement.holds, meeting)[0] == 0)):
            case = {name: int(value[0, failing[0]]) for name, value in meeting.values.items()}
            return CasesTried(count, met, case)
    return CasesTried(count, met, None)


def narrowed(statement: Statement) -> Statement:
    """Without the cases that its first conditions put aside, before anything else is evaluated."""
    conditions = conjuncts(statement.given)
    match statement.holds:
        case Apply("or", (Apply("not", (premise,)), *_)):
            conditions += conjuncts(premise)
        case Apply("or", (Apply(op, sides), *_)) if op in _NEGATED:
            conditions.append(Apply(_NEGATED[op], sides))
    ends = {variable.name: (variable.low, variable.high) for variable in statement.variables}
    for condition in conditions:
        if not isinstance(condition, Apply) or condition.op not in _NEGATED:
            break
        lesser, greater = condition.args[:: 1 if "<" in condition.op else -1]
        gap = "=" not in condition.op
        if isinstance(greater, Name) and (least := _constant(lesser)) is not None:
            low, high = ends[greater.name]
            ends[greater.name] = max(low, least + gap), high
        elif isinstance(lesser, Name) and (most := _constant(greater)) is not None:
            low, high = ends[lesser.name]
            ends[lesser.name] = low, most - gap if high is None else min(high, most - gap)
        else:
            break
    is_empty = any(high is not None and high < low for low, high in ends.values())
    return statement if is_empty else statement.with_ranges(ends)


def _constant(tree: Tree) -> int | None:
    is_plain = not (free_names(tree) or sources(tree) or has_loop(tree))
    return int(evaluate(tree, None, {})) if is_plain else None


def _chunks(statement: Statement, spans: Mapping[str, tuple[int, int]]) -> Iterator[Cases]:
    axes = tuple(statement.names)
    for variable in statement.variables:
        length, step = spans.get(variable.name, (0, 0))
        width = inf if variable.high is None else variable.high - variable.low + 1
        if not (0 if length == width else 1) <= step <= length <= width:
            raise Unsteady
    if (total := prod(spans[name][0] for name in axes)) > limits.PERIOD_HEAPS:
        raise LimitExceeded(f"it has more than {limits.PERIOD_HEAPS:,} cases to a period")
    for first in range(0, total, _CHUNK):
        places, values = np.arange(first, min(first + _CHUNK, total)), {}
        for row, variable in reversed(list(enumerate(statement.variables, 1))):
            length, step = spans[variable.name]
            places, offsets = divmod(places, length)
            rows = np.zeros((1 + len(axes), len(offsets)), np.int64)
            rows[0], rows[row] = offsets, step * (offsets >= length - step)
            low = exact(np.array([[variable.low], *[[0]] * len(axes)], object))
            values[variable.name] = exact(rows + low)
        yield Cases(len(places), axes, values)
