"""Arrays of a tree's values, by compiled code. A truth is 0 or 1.

A cell is not known where the value is undefined, passes 64 bits, or has no compiled form. Only the
interpreter can say which.
"""

from collections.abc import Sequence
from itertools import product
from math import prod

import numpy as np

from fibnim import limits
from fibnim.engines.compiler.arrays import Array
from fibnim.engines.compiler.boxes import Box, size_of
from fibnim.engines.compiler.programs import compile_fill
from fibnim.engines.compiler.table_space import TableSpace
from fibnim.engines.compiler.writer import LEAST_VALUE, PENDING
from fibnim.engines.estimate import MACHINE_RANGE
from fibnim.engines.specialise import constant_model, specialise
from fibnim.engines.steps import Budget
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.integers import brief
from fibnim.language.game import Game, GameFunction
from fibnim.language.model import Model
from fibnim.language.recursion import position_text
from fibnim.language.tree import Call, Function, HasValue, Name, Tree


def tabulate(
    function: Function,
    rule: Rule,
    sizes: Sequence[int],
    steps: int | None = None,
    *,
    strict: bool = False,
) -> tuple[Array, Array]:
    """A function's values for 0 <= args[i] < sizes[i], with 0 for any not known; and which are.

    Raises `LimitExceeded` past `steps`. With `strict`, a game's position that has no value raises
    `Undefined`, which names a bad move.

    >>> from fibnim.api.inputs import read_rule
    >>> from fibnim.claims.named_games import read_named_game
    >>> tabulate(read_named_game("octal:0.77")[0].grundy, read_rule(None, None), [9])[0].tolist()
    [0, 1, 2, 3, 1, 4, 3, 2, 1]
    """
    if isinstance(function, HasValue):
        known = tabulate(function.of, rule, sizes, steps)[1]
        return known.astype(np.int64), np.ones_like(known)
    if prod(sizes) > limits.TABLE_CELLS:
        raise too_many_cells()
    names = function.parameters
    box = {name: (0, size - 1) for name, size in zip(names, sizes, strict=True)}
    if isinstance(function, GameFunction) and function.value is not None:
        return _interpreted(function, rule, sizes, strict)
    call = Call(function, tuple(map(Name, names)))
    tabulator = Tabulator(call, names, rule, steps=steps or limits.GAME_STEPS)
    values, known = (each.reshape(sizes) for each in tabulator.values(box))
    if tabulator.space.outgrown and not known.all():
        raise too_many_cells()
    if strict and isinstance(function, GameFunction) and not known.all():
        _require_values(function.game, rule, tabulator, box, known)
    values[~known] = 0
    return values, known


def too_many_cells() -> LimitExceeded:
    return LimitExceeded(f"a table has at most {brief(limits.TABLE_CELLS)} positions")


def _interpreted(
    function: GameFunction, rule: Rule, sizes: Sequence[int], strict: bool
) -> tuple[Array, Array]:
    """In misère play a sum is not an exclusive or, so a game that splits is searched."""
    assert function.value is not None
    values, known, model = np.zeros(sizes, np.int64), np.zeros(sizes, np.bool_), Model(rule)
    for position in filter(function.game.options(model).is_position, product(*map(range, sizes))):
        try:
            values[position], known[position] = function.value(model, *position), True
        except Undefined:
            if strict:
                raise
    return values, known


def _require_values(game: Game, rule: Rule, tabulator: "Tabulator", box: Box, known: Array) -> None:
    """From the least position with no value, options with none lead down to a bad move."""
    meant = Tabulator(game.descent.within, game.position, rule).values(box)[0] == 1
    order = tabulator.space.play_order(game, known.shape)
    lacking = order[(meant & ~known.ravel())[order]]
    if not len(lacking):
        return
    options = game.options(Model(rule))
    position: tuple[int, ...] | None = tuple(map(int, np.unravel_index(lacking[0], known.shape)))
    while position is not None:
        parts, last = sorted({part for option in options.of(position) for part in option}), position
        position = next((part for part in parts if tabulator.at(part) is None), None)
    raise LimitExceeded(
        f"at position {position_text(last)}, a move of the game {game.name} needs numbers too "
        "large for a table; use a smaller position"
    )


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
        *,
        space: TableSpace | None = None,
    ) -> None:
        """With another's `space`, it shares that one's tables, reach and steps."""
        self._names = names
        self._program = compile_fill(specialise(tree, constant_model(rule)), names, rule)
        self.space = space or TableSpace(rule, reach, Budget(steps or limits.SWEEP_HEAP))

    def values(self, ranges: Box, first: int = 0, count: int | None = None) -> tuple[Array, Array]:
        """The values at `count` cases from case `first` on, and which of them are known."""
        box = {name: ranges[name] for name in self._names}
        values = np.full(size_of(box) - first if count is None else count, PENDING, np.int64)
        if values.size and all(abs(end) < MACHINE_RANGE for ends in box.values() for end in ends):
            # The last case most often needs the largest tables, so they are made once, and to fit.
            self.space.fill(self._program, box, first + values.size - 1, values[-1:])
            self.space.fill(self._program, box, first, values)
        return values, values >= LEAST_VALUE

    def at(self, case: Sequence[int]) -> int | None:
        values, known = self.values({n: (v, v) for n, v in zip(self._names, case, strict=True)})
        return int(values[0]) if known[0] else None
