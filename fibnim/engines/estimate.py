"""What evaluating a specialised tree can ask for, by interval arithmetic over its ranges.

Every figure is an upper bound. It sizes tables, bounds the work, and shows that values fit 64 bits.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from fibnim import limits
from fibnim.engines.intervals import ARITHMETIC, EITHER, Interval, interval_of
from fibnim.errors import LimitExceeded, Undefined
from fibnim.language.functions import FUNCTIONS
from fibnim.language.interpreter import extra_steps
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Extreme,
    Name,
    Number,
    Over,
    Source,
    Tree,
    Truth,
    inside_of,
    walk,
)
from fibnim.language.written_rule import reply_tree
from fibnim.numerals.system import Numerals

MACHINE_RANGE = 2**62
_LISTED_BITS = 20_000
_QUADRATIC = ("*", "//", "%", "**", "isqrt", "fib", "gcd", "floor_phi")
WINNER_TABLES = {
    "wins": "normal", "opener_wins": "normal", "least_win": "normal", "misere_wins": "misere",
    "grundy": "grundy",
}  # fmt: skip
_ESTIMATED = {
    *COMPARISONS, *WINNER_TABLES, *ARITHMETIC, "and", "or", "not", "reply", "digit", "is_digit",
    "index", "smallest", "largest", "terms", "term", "has_term", "gap", "is_tail", "shift",
}  # fmt: skip


@dataclass
class WorkEstimate:
    """`heaps` has the largest heap asked of each table: normal, misere, grundy and numerals."""

    steps: int = 1
    # Every value fits a word. If not, compiled `loops` may still do most of the work.
    compiles: bool = True
    loops: bool = False
    # False where the steps are only a stand-in, because the work could not be estimated.
    foreseen: bool = True
    heaps: dict[str, int] = field(default_factory=dict)

    def heap(self, table: str) -> int:
        return self.heaps.get(table, 0)


def can_estimate(*trees: Tree) -> bool:
    """The work of anything else, such as a recursion or a `count()`, is measured as it is done."""
    return all(
        isinstance(node, Number | Truth | Name | Over | Extreme)
        or (isinstance(node, Apply) and node.op in _ESTIMATED)
        for node in walk(*trees)
    )


def estimate_work(
    trees: list[Tree], ranges: Mapping[str, Interval], numerals: Numerals, digit_budget: int
) -> WorkEstimate:
    """Raises `LimitExceeded` if some case might need too large a value or too many digits."""
    estimator = _Estimator(numerals, digit_budget)
    for ends in ranges.values():
        estimator.fitted(ends)
    for tree in trees:
        estimator.interval(tree, ranges, 1)
    return estimator.work


def listed_top(numerals: Numerals, heap: int, digit_budget: int) -> int:
    """The index of the largest digit within `heap`, or of the last digit if they end."""
    listed = heap <= numerals.last_listed and heap.bit_length() <= _LISTED_BITS
    if listed and (top := numerals.top(heap)) < digit_budget:
        return top
    index = 0
    with suppress(Undefined):
        while numerals.digit(index) < heap:
            if index >= digit_budget or numerals.digit(index).bit_length() > _LISTED_BITS:
                raise LimitExceeded(
                    f"{numerals.rule.title} has too many digits below such heaps to list"
                )
            index = min(index + 1 + index // 8, digit_budget)
    return numerals.top(min(heap, numerals.last_listed))


class _Estimator:
    def __init__(self, numerals: Numerals, digit_budget: int) -> None:
        self.numerals, self.digit_budget = numerals, digit_budget
        self.work = WorkEstimate()

    def fitted(self, ends: Interval) -> Interval:
        if max(map(abs, ends)) >= MACHINE_RANGE:
            self.work.compiles = False
        return ends

    def interval(self, tree: Tree, ranges: Mapping[str, Interval], repeats: int) -> Interval:
        match tree:
            case Number(value) | Truth(value):
                return self.fitted((int(value), int(value)))
            case Name(name):
                return ranges[name]
            case Over(op, name, low, high) | Extreme(op, name, low, high):
                first = self.interval(low, ranges, repeats)[0]
                count = max(self.interval(high, ranges, repeats)[1] - first, 1)
                self.work.steps, self.work.loops = self.work.steps + repeats * count, True
                if repeats * count > limits.CASE_STEPS:
                    raise LimitExceeded(f"a case may take over {limits.CASE_STEPS:,} steps")
                inner = {**ranges, name: (first, first + count - 1)}
                parts = [self.interval(part, inner, repeats * count) for part in inside_of(tree)]
                least, most = parts[-1]
                if isinstance(tree, Extreme):
                    return least, most
                total = min(least, 0) * count, max(most, 0) * count
                return self.fitted(total) if op == "sum" else EITHER
        assert isinstance(tree, Apply)
        args = [self.interval(arg, ranges, repeats) for arg in tree.args]
        if tree.op == "reply":
            take = {"take": (max(args[0][0], 1), max(args[0][1], 1))}
            formula = reply_tree(self.numerals.rule, Name("take"))
            if not can_estimate(formula):
                return 0, MACHINE_RANGE - 1
            return self.interval(formula, take, repeats)
        if tree.op in FUNCTIONS and FUNCTIONS[tree.op].source is not Source.ARITHMETIC:
            return self.fitted(self._call(tree, [max(high, 0) for _, high in args], repeats))
        ends = interval_of(tree.op, args)
        bits = _bits(ends, *args)
        self.work.steps += repeats * (extra_steps(bits) if tree.op in _QUADRATIC else bits >> 11)
        return self.fitted(ends)

    def _ask(self, table: str, heap: int) -> None:
        self.work.heaps[table] = max(self.work.heap(table), heap)

    def _call(self, call: Apply, most: list[int], repeats: int) -> Interval:
        op = call.op
        if op in WINNER_TABLES:
            self._ask(WINNER_TABLES[op], most[0])
            return (0, most[0]) if op in ("least_win", "grundy") else EITHER
        if op == "digit":
            heap = self._digit(most[0])
        else:
            heap = most[FUNCTIONS[op].parameters.index("heap")]
        self._ask("numerals", heap)
        top = listed_top(self.numerals, heap, self.digit_budget)
        if op in ("digit", "smallest", "largest", "shift"):
            self.fitted((0, 2 * heap))
        if op not in ("digit", "is_digit", "index", "largest"):
            self.work.steps += repeats * (heap.bit_length() // 128) ** 2
        if op in ("index", "terms", "gap"):
            return 0, top + 1
        if op in ("is_digit", "is_tail", "has_term"):
            return EITHER
        return 0, 2 * heap if op == "shift" else heap

    def _digit(self, index: int) -> int:
        if index > self.digit_budget:
            raise LimitExceeded(f"{self.numerals.rule.title} has too many digits to list")
        reached = 0
        with suppress(Undefined):
            while reached < index:
                reached = min(reached + 1 + reached // 8, index)
                if self.numerals.digit(reached).bit_length() > _LISTED_BITS:
                    raise LimitExceeded("such digits are too large to sweep")
            return self.numerals.digit(index)
        return self.numerals.last_listed


def _bits(*intervals: Interval) -> int:
    return max(end.bit_length() for ends in intervals for end in ends)
