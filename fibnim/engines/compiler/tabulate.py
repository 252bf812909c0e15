"""Arrays of a tree's values, by compiled code. A truth is 0 or 1.

A cell is not known where the value is undefined, passes 64 bits, or has no compiled form. Only the
interpreter can say which.
"""

from collections.abc import Sequence

import numpy as np

from fibnim import limits
from fibnim.engines.compiler.arrays import Array
from fibnim.engines.compiler.boxes import Box, size_of
from fibnim.engines.compiler.programs import compile_fill
from fibnim.engines.compiler.workspace import Workspace
from fibnim.engines.compiler.writer import LEAST_VALUE, PENDING
from fibnim.engines.estimate import MACHINE_RANGE
from fibnim.engines.specialise import constant_model, specialise, specialised_function
from fibnim.engines.steps import Budget
from fibnim.games.caps import Rule
from fibnim.language.tree import Function, Tree


def tabulate(
    function: Function,
    rule: Rule,
    sizes: Sequence[int],
    steps: int | None = None,
    *,
    strict: bool = False,
) -> tuple[Array, Array]:
    """A definition's values for 0 <= args[i] < sizes[i], and which of them are known.

    One that needs a value outside the table is not. Raises `LimitExceeded` past `steps`.
    """
    workspace = Workspace(rule, limits.RULES_HEAP, Budget(steps or limits.SWEEP_HEAP))
    values = workspace.tabulate(specialised_function(function, rule), sizes)
    return values, values >= LEAST_VALUE


class Tabulator:
    """Winners come from the rules alone, up to `reach`. Raises `LimitExceeded` past `steps`.

    >>> from fractions import Fraction
    >>> from fibnim.games.caps import Factor
    >>> from fibnim.language.parser import parse
    >>> tabulator = Tabulator(parse("least_win(n)"), ["n"], Factor(Fraction(2)))
    >>> values, known = tabulator.values({"n": (0, 6)})
    >>> known.tolist().count(False), values[known].tolist()
    (1, [1, 2, 3, 1, 5, 1])
    """

    def __init__(
        self,
        tree: Tree,
        names: Sequence[str],
        rule: Rule,
        reach: int = limits.RULES_HEAP,
        steps: int | None = None,
    ) -> None:
        self._names = names
        self._program = compile_fill(specialise(tree, constant_model(rule)), names, rule)
        self._workspace = Workspace(rule, reach, Budget(steps or limits.SWEEP_HEAP))

    def values(self, ranges: Box, first: int = 0, count: int | None = None) -> tuple[Array, Array]:
        """The values at `count` cases from case `first` on, and which of them are known."""
        box = {name: ranges[name] for name in self._names}
        values = np.full(size_of(box) - first if count is None else count, PENDING, np.int64)
        if all(abs(end) < MACHINE_RANGE for ends in box.values() for end in ends):
            self._workspace.fill(self._program, box, first, values)
        return values, values >= LEAST_VALUE
