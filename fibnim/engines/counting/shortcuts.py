"""Values of games and recursions that are too long to run, by the means that `solve` has."""

from contextlib import suppress
from enum import Enum
from typing import TYPE_CHECKING

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.language.game import GameFunction
from fibnim.language.interpreter import Case, evaluate
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.tree import Call, Kind, Tree, Value, free_names, functions_of

if TYPE_CHECKING:
    from fibnim.engines.compiler.tabulate import Tabulator

_BRIEFLY = limits.GAME_STEPS // 10


class Method(Enum):
    """How a value was found."""

    INTERPRETER = "by evaluating it step by step"
    COMPILED = "by compiled code"
    PERIOD = "by a period that the kernel checked"
    AUTOMATA = "by counting paths in automata that the kernel checked"


class Shortcuts:
    """Each gives None where it has no value to give. `used` has the methods that gave one."""

    def __init__(self, rule: Rule) -> None:
        self.used: set[Method] = set()
        self._rule = rule
        self._tabulators: dict[tuple[Tree, int], Tabulator | None] = {}

    def briefly(self, tree: Tree, case: Case) -> Value | None:
        value = self._compiled(tree, case, _BRIEFLY)
        return self._by_period(tree, case) if value is None else value

    def at_length(self, tree: Tree, case: Case) -> Value | None:
        return self._compiled(tree, case, limits.GAME_STEPS)

    def _compiled(self, tree: Tree, case: Case, steps: int) -> Value | None:
        names = free_names(tree)
        whole = kind_of(tree) is not Kind.RATIO and all(type(case[name]) is int for name in names)
        if not whole or not any(function.recursive for function in functions_of(tree)):
            return None
        from fibnim.engines.compiler.tabulate import Tabulator

        try:
            if (tree, steps) not in self._tabulators:
                self._tabulators[tree, steps] = Tabulator(tree, names, self._rule, steps=steps)
            tabulator = self._tabulators[tree, steps]
            value = None if tabulator is None else tabulator.at([case[name] for name in names])
        except LimitExceeded:
            self._tabulators[tree, steps] = None
            return None
        return None if value is None else self._found(Method.COMPILED, tree, value)

    def _by_period(self, tree: Tree, case: Case) -> Value | None:
        if not isinstance(tree, Call) or not isinstance(tree.function, GameFunction):
            return None
        from fibnim.engines.periods.proving import find_period

        game, position = tree.function.game, tuple(int(evaluate(a, None, case)) for a in tree.args)
        with suppress(LimitExceeded):
            meant = len(position) == 1 and game.options(Model(self._rule)).is_position(position)
            if meant and (proved := find_period(game)):
                return self._found(Method.PERIOD, tree, proved.table.value(*position))
        return None

    def _found(self, method: Method, tree: Tree, value: int) -> Value:
        self.used.add(method)
        return value != 0 if kind_of(tree) is Kind.TRUTH else value
