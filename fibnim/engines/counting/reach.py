"""Saying why a value is out of reach, and how long a range would work."""

from contextlib import suppress

from fibnim import limits
from fibnim.engines.estimate import WINNER_TABLES, can_estimate, estimate_work
from fibnim.engines.plan import rules_reach
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.integers import decimal
from fibnim.language.definitions import unfolded
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.model import Model
from fibnim.language.printing import text_of
from fibnim.language.tree import Extreme, Over, Tree, apply, has_loop, operations

_SHOWN = 80
_STRETCHES = 256


def model_for(rule: Rule, theorems: bool) -> Model:
    """Without the theorems, it solves no more heaps than the kernel will."""
    return Model(
        rule, reach=limits.RULES_HEAP if theorems else limits.CASE_STEPS, theorems=theorems
    )


def out_of_reach(tree: Tree, why: Exception, rest: str) -> str:
    """`why` is what the automata said, and `rest` is about the interpreter."""
    text = text_of(tree)
    text = text if len(text) <= _SHOWN else f"{text[: _SHOWN - 3]}..."
    reason = getattr(why, "reason", why)
    return f"{text} is out of reach. Automata cannot find it: {reason}. Step by step, {rest}"


def workable_range(loop: Over | Extreme, case: Case, low: int, rule: Rule, theorems: bool) -> str:
    if length := _longest_run(loop, case, low, rule, theorems):
        ends = f"{decimal(low)}, {decimal(low + length)}"
        return f"the largest range that is sure to work is range({ends})"
    return "even its first step is past the limits"


def _longest_run(loop: Over | Extreme, case: Case, low: int, rule: Rule, theorems: bool) -> int:
    """How many steps from `low` the interpreter's limits allow. An estimate errs low."""
    body = apply("if", loop.test, loop.body, 0) if isinstance(loop, Extreme) else loop.body
    body = unfolded(body)
    model = model_for(rule, theorems)
    run = evaluator(body, model)

    def measured(first: int, count: int) -> int:
        before = model.steps_taken
        with suppress(Undefined):
            run({**case, loop.name: first + count - 1})
        return count * (1 + model.steps_taken - before)

    def estimated(first: int, count: int) -> int:
        ranges = {name: (value, value) for name, value in case.items()}
        ranges[loop.name] = first, first + count - 1
        work = estimate_work([body], ranges, model.numerals, limits.RULE_DIGITS)
        for table in set(WINNER_TABLES.values()) & set(work.heaps):
            if work.heap(table) > _table_reach(table, work.heap(table), rule, theorems):
                raise LimitExceeded
        return count * work.steps

    # A loop, or a table of winners, may take seconds to run even once.
    is_slow = has_loop(body) or not operations(body).isdisjoint(WINNER_TABLES)
    cost = estimated if is_slow and can_estimate(body) else measured
    length, left = 0, limits.CASE_STEPS
    # Without loops, the last step is the hardest. With them, only an estimate covers a stretch.
    longest = left if not has_loop(body) else 1 if cost is measured else None
    ceiling = left
    while count := min(longest or 1 + length // _STRETCHES, ceiling, left):
        try:
            spent = cost(low + length, count)
        except LimitExceeded:
            spent = left + 1
        if spent <= left:
            length, left = length + count, left - spent
        else:
            ceiling = count // 2
    return length


def _table_reach(table: str, heap: int, rule: Rule, theorems: bool) -> int:
    reach = min(heap, limits.RULES_HEAP if theorems else limits.CASE_STEPS)
    if table == "grundy":
        from fibnim.games.grundy import grundy_reach

        return min(reach, grundy_reach(rule))
    return heap if theorems and rule.regular else rules_reach(rule, reach)
