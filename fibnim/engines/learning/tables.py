"""What to tabulate for each relation that has to be guessed. Every table comes from the rules."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from fibnim.engines.learning.grundy_options import least_takes_to
from fibnim.engines.learning.sample import Integers
from fibnim.games.caps import Rule
from fibnim.games.least_win import LeastWins
from fibnim.games.shared_table import least_shared_wins
from fibnim.kernel.automata import rules
from fibnim.kernel.automata.formula import NotFirstOrder, Unknown
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Call, Function, Kind, Name


class Holds(Enum):
    """What a table's entries are."""

    TRUTHS = auto()
    VALUES = auto()
    # A game with a cap has a far smaller table this way than with a cell for every cap.
    LEAST_TAKES = auto()


@dataclass(frozen=True)
class Table:
    """`to(side)` has an entry for every `arguments` numbers below `side`."""

    holds: Holds
    arguments: int
    to: Callable[[int], Integers]


def table_for(unknown: Unknown, rule: Rule, steps: int) -> Table:
    """Filling a definition's table raises `LimitExceeded` past `steps`."""
    function, arity, value = unknown.function, unknown.arity, unknown.value
    if function in ("wins", "misere_wins"):
        return Table(Holds.LEAST_TAKES, 1, _least_wins(rule, function == "misere_wins"))
    if function == "shared_wins":
        heaps = arity - 1
        return Table(
            Holds.LEAST_TAKES, heaps, lambda side: least_shared_wins(rule, [side - 1] * heaps)
        )
    if function == rules.GRUNDY_OPTION:
        return Table(Holds.LEAST_TAKES, 1, lambda side: least_takes_to(value or 0, rule, side))
    if isinstance(function, str):
        head = f"winners({', '.join(rules.heap_names(arity))})"
        body = rules.free_rules(function, arity, "winners")
        if body is None:
            raise NotFirstOrder(f"there is no table of {unknown}")
        function = PRELUDE.define(head, body).functions["winners"]
    values = _values(function, rule, steps)
    if value is not None:
        return Table(Holds.TRUTHS, arity, lambda side: values(side) == value)
    return Table(Holds.TRUTHS if function.kind is Kind.TRUTH else Holds.VALUES, arity, values)


def _least_wins(rule: Rule, misere: bool) -> Callable[[int], Integers]:
    wins = LeastWins(rule, misere=misere)

    def to(side: int) -> Integers:
        wins.least(side - 1)
        return np.array(wins.table[:side], np.int32)

    return to


def _values(function: Function, rule: Rule, steps: int) -> Callable[[int], Integers]:
    from fibnim.engines.compiler.tabulate import Tabulator

    names = function.parameters
    tabulator = Tabulator(Call(function, tuple(map(Name, names))), names, rule, steps=steps)

    def to(side: int) -> Integers:
        values, known = tabulator.values(dict.fromkeys(names, (0, side - 1)))
        # The kernel asks nothing of a guess where there is no value, so any will do there.
        values[~known] = 0
        return values.reshape([side] * len(names))

    return to
