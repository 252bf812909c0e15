"""Choosing a variable so that a function's argument has a wanted value.

`opener_wins(100*n)` can change only where 100 n is special, and no choice of n for its own sake
comes near that.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from fibnim.engines.compiler.linear import linear_form
from fibnim.errors import InvalidInput
from fibnim.language.functions import FUNCTIONS
from fibnim.language.interpreter import Case, Evaluator, evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.statement import Statement, Variable
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Call,
    Kind,
    Name,
    Tree,
    free_names,
    has_loop,
    walk,
)

_MOST_AIMS = 12


@dataclass(frozen=True)
class Aim:
    """An expression, and a variable of it. It is linear in that, unless `slope` is None."""

    expression: Tree
    value: Evaluator
    variable: Variable
    slope: int | None

    def cases(self, case: Case, target: int, high: int, *, exactly: bool) -> list[dict[str, int]]:
        """`case`, with the variable moved to hit `target`, or else to either side of it."""
        name, found = self.variable.name, []
        with suppress(InvalidInput):
            if self.slope is None:
                below = self._bisected(case, target, high)
            else:
                below = case[name] + (target - self.value(case)) // self.slope
            hits = self.value({**case, name: below}) == target
            found = [below] if hits else [] if exactly else [below, below + 1]
        return [{**case, name: x} for x in found if self.variable.low <= x <= high]

    def _bisected(self, case: Case, target: int, high: int) -> int:
        """The last value within `target`, if the expression rises. If not, it is only a guess."""
        name, low = self.variable.name, self.variable.low
        high = min(high, max(low, 1) + 64 * abs(target)) + 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (
                (middle, high) if self.value({**case, name: middle}) <= target else (low, middle)
            )
        return low


def aims_at_heaps(statement: Statement, trees: tuple[Tree, Tree], model: Model) -> list[Aim]:
    """One for each variable of each argument that is a heap."""
    calls = [
        (FUNCTIONS.get(node.op) if isinstance(node, Apply) else node.function, node.args)
        for node in walk(*trees)
        if isinstance(node, Apply | Call)
    ]
    heaps = (
        arg
        for function, args in calls
        if function is not None and function.body is None
        for parameter, arg in zip(function.parameters, args, strict=False)
        if parameter == "heap"
    )
    return _aims(statement, heaps, model)


def aims_at_sides(statement: Statement, trees: tuple[Tree, Tree], model: Model) -> list[Aim]:
    """One for each variable of each number that is compared."""
    tests = (node for node in walk(*trees) if isinstance(node, Apply) and node.op in COMPARISONS)
    sides = (side for test in tests for side in test.args if kind_of(side) is Kind.INTEGER)
    return _aims(statement, sides, model)


def _aims(statement: Statement, expressions: Iterator[Tree], model: Model) -> list[Aim]:
    aims = []
    for expression in dict.fromkeys(expressions):
        names = free_names(expression)
        if has_loop(expression) or not set(names) <= set(statement.names):
            continue
        terms, value = linear_form(expression), evaluator(expression, model)
        for variable in statement.variables:
            own = Name(variable.name)
            if variable.name in names and not variable.is_index:
                hidden = variable.name in free_names(*(term for term in terms if term != own))
                aims.append(Aim(expression, value, variable, None if hidden else terms.get(own)))
    return sorted(aims, key=lambda aim: aim.slope is None)[:_MOST_AIMS]
