"""The numbers that a statement itself points at, where it is most likely to change its mind."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from math import floor

from fibnim.errors import LimitExceeded, Undefined
from fibnim.language.functions import Kind
from fibnim.language.interpreter import evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import free_names, walk_definitions
from fibnim.language.written_rule import WrittenRule

_CONSTANTS = 12
_LOOP_STEPS = 10_000


def landmarks(statement: Statement, model: Model) -> list[int]:
    """The values of constants in the statement and the rule, and their neighbours, ascending."""
    values: set[int] = set()
    rule = [model.rule.tree] if isinstance(model.rule, WrittenRule) else []
    for tree in walk_definitions(statement.given, statement.holds, *rule):
        if not free_names(tree) and kind_of(tree) is not Kind.TRUTH:
            with suppress(Undefined, LimitExceeded):
                values.add(abs(floor(evaluator(tree, model, steps=_LOOP_STEPS)({}))))
    return sorted({value + step for value in sorted(values)[-_CONSTANTS:] for step in (-1, 0, 1)})


def small_cases(statement: Statement, count: int) -> Iterator[dict[str, int]]:
    """About `count` cases from the start of every range, in ascending order."""
    side = max(2, round(count ** (1 / max(len(statement.variables), 1))))
    spans = [filter(v.admits, range(v.low, v.low + side)) for v in statement.variables]
    return (dict(zip(statement.names, values, strict=True)) for values in product(*spans))


def cases_among(statement: Statement, values: list[int], count: int) -> Iterator[dict[str, int]]:
    """Up to `count` cases, with each variable at the start of its range or at one of `values`."""
    spans = [dict.fromkeys([v.low, *filter(v.admits, values)]) for v in statement.variables]
    cases = (dict(zip(statement.names, picked, strict=True)) for picked in product(*spans))
    return islice(cases, count)
