"""Blocks of an expression's values from compiled code, with tables that stay small."""

from dataclasses import replace
from functools import cache

import numpy as np

from fibnim import limits
from fibnim.engines.compiler.arrays import Array
from fibnim.engines.compiler.boxes import Box, case_at
from fibnim.engines.compiler.tabulate import Tabulator
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.language.kinds import kind_of
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Apply, Call, Function, Kind, Tree, operations, with_children

_MACHINE_END = 2**61
_BLOCK_STEPS = 200_000_000
# Under a regular rule the winners are solved this far, and read from the numerals beyond.
_SOLVED_HEAP = 1 << 20
_BY_PAIR_RULE = {
    "least_win": ("n", "smallest(n)"),
    "wins": ("n, q", "smallest(n) <= q if n >= 1 and q >= 0 else wins(n, q)"),
    "opener_wins": ("n", "smallest(n) < n if n >= 1 else opener_wins(n)"),
    "misere_wins": ("n, q", "smallest(n - 1) <= q if n >= 2 and q >= 0 else misere_wins(n, q)"),
}


def fits_machine(box: Box) -> bool:
    return all(abs(end) < _MACHINE_END for ends in box.values() for end in ends)


def variables(box: Box, first: int, count: int) -> list[Array]:
    """Each variable's values in `count` cases from case `first` on."""
    start, carried, columns = case_at(box, first), np.arange(count, dtype=np.int64), []
    for name, (low, high) in reversed(list(box.items())):
        carried, offsets = np.divmod(carried + (start[name] - low), high - low + 1)
        columns.append(offsets + low)
    return columns[::-1]


class Column:
    """A cell that is not known is for the interpreter or the automata to find."""

    def __init__(self, tree: Tree, box: Box, rule: Rule) -> None:
        self.box, self.rule = box, rule
        self.by_theorem = False
        self._type = bool if kind_of(tree) is Kind.TRUTH else np.int64
        used = operations(tree)
        self._may_read = rule.regular and not used.isdisjoint(_BY_PAIR_RULE)
        self._tree: Tree | None = tree
        self._reach = _SOLVED_HEAP if self._may_read and "grundy" not in used else limits.RULES_HEAP
        self._tabulator: Tabulator | None = None

    def block(self, first: int, count: int, wanted: Array | None = None) -> tuple[Array, Array]:
        """The values, and which of them are known."""
        wanted = np.ones(count, bool) if wanted is None else wanted
        values, known = self._tabulated(first, count if wanted.any() else 0)
        if not values.size:
            return np.zeros(count, self._type), np.zeros(count, bool)
        if self._may_read and self._tree is not None and not known[wanted].all():
            self._may_read, self._tabulator = False, None
            solved, self._tree, before = self._tree, _by_pair_rule(self._tree), known.sum()
            read = self._tabulated(first, count)
            if read[1].sum() > before:
                self.by_theorem, (values, known) = True, read
            else:
                self._may_read, self._tabulator, self._tree = True, None, solved
        return values.astype(self._type), known

    def _tabulated(self, first: int, count: int) -> tuple[Array, Array]:
        """Nothing, once a block has been too much work: its loops may suit automata."""
        while count and self._tree is not None:
            is_new = self._tabulator is None
            try:
                self._tabulator = self._tabulator or Tabulator(
                    self._tree, list(self.box), self.rule, self._reach, _BLOCK_STEPS
                )
                return self._tabulator.values(self.box, first, count)
            except LimitExceeded:
                self._tabulator = None
                if is_new and count > 1024:
                    return self._in_parts(first, count)
                self._tree = None if is_new else self._tree
        return np.zeros(0, np.int64), np.zeros(0, bool)

    def _in_parts(self, first: int, count: int) -> tuple[Array, Array]:
        values, known, size = np.zeros(count, np.int64), np.zeros(count, bool), -(-count // 8)
        for start in range(0, count, size):
            found, sure = self._tabulated(first + start, min(size, count - start))
            values[start : start + found.size], known[start : start + sure.size] = found, sure
        return values, known


def _by_pair_rule(tree: Tree) -> Tree:
    """The same under a regular rule, by the theorems that `fibnim verify` proves."""

    @cache
    def changed_function(function: Function) -> Function:
        return function if function.body is None else replace(function, body=changed(function.body))

    def changed(part: Tree) -> Tree:
        part = with_children(part, changed)
        if isinstance(part, Apply) and part.op in _BY_PAIR_RULE:
            parameters, body = _BY_PAIR_RULE[part.op]
            return Call(PRELUDE.define(f"read({parameters})", body).functions["read"], part.args)
        return (
            replace(part, function=changed_function(part.function))
            if isinstance(part, Call)
            else part
        )

    return changed(tree)
