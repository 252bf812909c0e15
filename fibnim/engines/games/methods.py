"""Ways to value a position. Each raises `LimitExceeded` or `Undecided` past its reach."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, reduce
from math import prod
from operator import xor
from typing import TYPE_CHECKING

from fibnim import limits
from fibnim.engines.compiler.boxes import case_at, size_of
from fibnim.engines.compiler.moves import conditions
from fibnim.engines.estimate import MACHINE_RANGE
from fibnim.engines.games.listing import MoveSearch, leaves_value, options_where
from fibnim.engines.steps import Budget
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.language.game import GameFunction
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.moves import For, MoveKind, Test
from fibnim.language.options import Option, Position
from fibnim.language.tree import Call, Name, Number, Tree, all_of

if TYPE_CHECKING:
    from fibnim.engines.compiler.tabulate import Tabulator

_FEW_OPTIONS = 2_000
_SMALL_POSITIONS = 10_000


class SolvingMethod(ABC):
    """It gives the values of `function`, which is a game's `wins` or its `grundy`."""

    words = ""
    """It ends the sentence "This is known by ..."."""

    def __init__(self, function: GameFunction, rule: Rule) -> None:
        self.function, self.game, self.rule = function, function.game, rule
        self.call = Call(function, tuple(map(Name, self.game.position)))

    @abstractmethod
    def value(self, position: Position) -> int: ...

    def options(self, position: Position, wanted: int) -> Iterator[Option]:
        """Those with that value, of a position that has been valued."""
        return self._among(options_where(self.game, self.rule, position), wanted)

    def few_options(self, position: Position, wanted: int) -> Iterator[Option] | None:
        """The same, if there are so few in all that each can be valued."""
        with suppress(LimitExceeded):
            listed = list(options_where(self.game, self.rule, position, steps=_FEW_OPTIONS))
            return self._among(listed, wanted)
        return None

    def value_of(self, option: Option) -> int:
        return reduce(xor, list(map(self.value, option)) or [int(self.game.misere)])

    def _among(self, options: Iterable[Option], wanted: int) -> Iterator[Option]:
        return (option for option in options if self.value_of(option) == wanted)


class ByExpression(SolvingMethod):
    """A tree over the position's names has the function's values."""

    def __init__(self, function: GameFunction, rule: Rule, tree: Tree, steps: int) -> None:
        super().__init__(function, rule)
        self.tree, self._value = tree, evaluator(tree, Model(rule), steps=steps)

    def value(self, position: Position) -> int:
        return int(self._value(dict(zip(self.game.position, position, strict=True))))


class BySearch(ByExpression):
    words = "a search of the game"

    def __init__(self, function: GameFunction, rule: Rule, steps: int) -> None:
        super().__init__(function, rule, Call(function, (*map(Name, function.parameters),)), steps)


class ByTable(SolvingMethod):
    words = "a table of every smaller position"

    def __init__(self, function: GameFunction, rule: Rule, steps: int) -> None:
        super().__init__(function, rule)
        self._steps = steps

    @cached_property
    def _table(self) -> "Tabulator":
        from fibnim.engines.compiler.tabulate import Tabulator

        return Tabulator(self.call, self.game.position, self.rule)

    def value(self, position: Position) -> int:
        if max(position) < MACHINE_RANGE:
            if (value := self._with_fresh_budget().at(position)) is not None:
                return value
            if not self._table.space.outgrown:
                require_good_moves(self.function, self.rule, position, limits.TABLE_CELLS)
        raise LimitExceeded("no table holds the position")

    def options(self, position: Position, wanted: int) -> Iterator[Option]:
        if (few := self.few_options(position, wanted)) is not None:
            return few
        return (o for move in self.game.moves for o in self._listed(move, position, wanted))

    def _listed(self, move: MoveKind, position: Position, wanted: int) -> Iterator[Option]:
        """Compiled code tries every value of the move's loops."""
        from fibnim.engines.compiler.tabulate import Tabulator

        test = Test(leaves_value(move, self.game, self.call, Number(wanted)))
        narrower = MoveKind((*move.clauses, test), move.parts)
        search = MoveSearch(move, self.game, position, Model(self.rule), Budget(0))
        box = search.box({})
        loops = [clause.name for clause in move.clauses if isinstance(clause, For)]
        if len(box) < len(loops) or size_of(box) > limits.TABLE_CELLS:
            raise LimitExceeded("the position has too many moves to list")
        space, tree = self._with_fresh_budget().space, all_of(*conditions(narrower))
        fixed = {name: (n, n) for name, n in zip(self.game.position, position, strict=True)}
        tabulator = Tabulator(tree, [*fixed, *loops], self.rule, space=space)
        found, known = tabulator.values(fixed | box)
        for number in (found == 1).nonzero()[0]:
            yield search.option(case_at(box, int(number)))
        if not known.all():
            raise LimitExceeded("a move needs numbers too large for a table")

    def _with_fresh_budget(self) -> "Tabulator":
        self._table.space.budget = Budget(self._steps)
        return self._table


def require_good_moves(
    function: GameFunction, rule: Rule, position: Position, cells: int = _SMALL_POSITIONS
) -> None:
    """Raises `Undefined` if one of so many small positions, none past this, has a bad move."""
    from fibnim.engines.compiler.tabulate import tabulate

    sizes = [number + 1 for number in position]
    while prod(sizes) > cells:
        sizes[sizes.index(max(sizes))] = min(max(sizes) // 2, cells)
    with suppress(LimitExceeded):
        tabulate(function, rule, sizes, strict=True)
