"""How far a statement's sweep goes."""

from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from math import prod

from fibnim import limits
from fibnim.engines.compiler.premise import loop_order
from fibnim.engines.estimate import WINNER_TABLES, WorkEstimate, can_estimate
from fibnim.engines.exhaustive.positions import REFERENCE_HEAP
from fibnim.engines.exhaustive.scanner import PLAIN_PRICE
from fibnim.engines.exhaustive.sweep import Sweep, Widening
from fibnim.engines.faster_forms import LISTED_REPLY
from fibnim.engines.plan import (
    Plan,
    Reach,
    make_plan,
    may_use_theorems,
    ranges_to,
    rules_reach,
)
from fibnim.engines.specialise import specialised
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.integers import brief
from fibnim.language.kinds import sources
from fibnim.language.numeral_functions import Matches, NumeralFunction
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    Apply,
    Call,
    Endless,
    Function,
    Loop,
    Tree,
    operations,
    walk,
    walk_definitions,
)
from fibnim.limits import SHARED_BOUND, SWEPT_INDEX, WIDENING_STEPS
from fibnim.numerals.system import numerals_of

_LEAST_BUDGET = 1_000_000
_REFERENCE_STEPS = 4_000
_SWEPT_DIGITS = 1_000_000
_UNPROVED_SPARE = 20_000
# Steps for less than the full width, and for each case asked for where there is no estimate.
_FIRST_STEPS, _STEPS_A_CASE = 30_000_000, 30
_MOST_PRICE = 4
_SHORT_HEAD_START = 100
# A mere cross-check of a proof would otherwise fill the largest table that there is room for.
_MODEST_MARKING_PRICE = 100


class Width(Enum):
    """Which sweeps are widened. One whose work cannot be estimated always is."""

    ESTIMATED = auto()
    # Those of indices too, which is quick.
    MODEST = auto()
    FULL = auto()


def plan_sweep(statement: Statement, rule: Rule, max_heap: int, width: Width = Width.FULL) -> Sweep:
    """As far as `max_heap`, or as the work allows. Raises `LimitExceeded` if that is nowhere."""
    reach = _reach(statement, rule, max_heap)
    if statement.variables and all(v.low == v.high for v in statement.variables):
        return _one_case(statement, rule, reach)
    if not can_estimate(*specialised(statement, rule)):
        steps = max(
            WIDENING_STEPS if width is Width.FULL else _FIRST_STEPS, _STEPS_A_CASE * max_heap
        )
        if width is not Width.FULL and statement.games:
            reach = replace(reach, marking_price=_MODEST_MARKING_PRICE)
        return _widened(_unestimated(statement, rule, reach), max_heap, steps)
    try:
        sweep = _estimated(statement, rule, max_heap, reach)
    except LimitExceeded:
        if not _may_read_numerals(statement, rule):
            raise
        sweep = _estimated(statement, rule, max_heap, _by_theorems(statement, reach))
    if width is Width.MODEST and all(v.is_index for v in statement.variables):
        return _widened(sweep, max_heap, _FIRST_STEPS)
    if width is Width.FULL:
        return _widened(sweep, max_heap, WIDENING_STEPS)
    # A claim that is expected to hold will need the compiler anyway.
    return replace(sweep, head_start=_SHORT_HEAD_START)


def _winners(statement: Statement) -> set[str]:
    return operations(statement.given, statement.holds) & WINNER_TABLES.keys()


def _may_read_numerals(statement: Statement, rule: Rule) -> bool:
    return bool(_winners(statement) - {"grundy"}) and may_use_theorems(statement, rule)


def _reach(statement: Statement, rule: Rule, max_heap: int) -> Reach:
    named = max((v.low if v.high is None else v.high for v in statement.variables), default=0)
    # A rule that is not proved regular is tried take by take, so it gets less to spare.
    wanted = max(4 * (max_heap + named), 4 * _LEAST_BUDGET if rule.regular else _UNPROVED_SPARE)
    return Reach(rules_reach(rule, wanted) if _winners(statement) else wanted, _SWEPT_DIGITS)


def _by_theorems(statement: Statement, reach: Reach) -> Reach:
    """No theorem gives Grundy values, so their table keeps its reach."""
    heap = reach.heap if "grundy" in _winners(statement) else REFERENCE_HEAP
    return replace(reach, heap=heap, theorems=True)


def _estimated(statement: Statement, rule: Rule, max_heap: int, reach: Reach) -> Sweep:
    fixed = [v for v in statement.variables if v.high is not None]
    fixed_cases = prod(v.high - v.low + 1 for v in fixed if v.high is not None)
    open_ended = len(statement.variables) - len(fixed)

    def require_affordable(plan: Plan) -> None:
        compiles, steps = plan.work.compiles, plan.work.steps
        most = limits.SWEEP_HEAP if compiles else limits.PLAIN_SWEEP
        if plan.cases * steps > most + 1:
            raise LimitExceeded(f"such a sweep takes at most {brief(most)} steps")
        budget = min(max_heap, limits.SWEEP_CASES) if compiles else 0
        budget = max(budget, _LEAST_BUDGET, 100 * fixed_cases)
        if plan.bound > 1 and len(statement.variables) > 1 and plan.cases > budget:
            raise LimitExceeded(f"its variables share a budget of {brief(budget)} cases")
        work = budget * (50 if compiles else 2)
        if plan.bound > 1 and open_ended and steps > 1 and plan.cases * steps > work:
            raise LimitExceeded(f"its loops and long numbers have a budget of {brief(work)} steps")

    likely = _side(min(max_heap, limits.SWEEP_CASES), statement)
    plan = make_plan(statement, rule, max_heap, reach, require_affordable, likely=likely)
    return Sweep(statement, rule, plan, reach)


def _side(cases: int, statement: Statement) -> int:
    """About the bound at which its variables have that many cases between them."""
    return int(cases ** (1 / max(len(statement.variables), 1)))


def _unestimated(statement: Statement, rule: Rule, reach: Reach) -> Sweep:
    """The ranges that were given, with each open one at its start."""
    compiles = _worth_compiling(*specialised(statement, rule))
    ranges = ranges_to(statement, numerals_of(rule), 1, reach.digits)
    plan = Plan(1, ranges, WorkEstimate(compiles=compiles, foreseen=False))
    if plan.cases > (most := limits.SWEEP_CASES if compiles else limits.PLAIN_SWEEP):
        raise LimitExceeded(f"such a sweep takes at most {brief(most)} cases")
    return Sweep(statement, rule, plan, reach)


def _one_case(statement: Statement, rule: Rule, reach: Reach) -> Sweep:
    """A counterexample's command names one case, and no estimate may stand in its way."""
    within = replace(reach, heap=min(reach.heap, 4 * _LEAST_BUDGET))
    attempts = [within] + [reach] * (not _may_read_numerals(statement, rule))
    for attempt in attempts * can_estimate(*specialised(statement, rule)):
        with suppress(LimitExceeded):
            return _estimated(statement, rule, 1, attempt)
    return _unestimated(statement, rule, replace(within, theorems=True))


def _worth_compiling(*trees: Tree) -> bool:
    """Only the interpreter has a function of Python's, or can widen nested searches together."""
    for node in walk_definitions(*trees):
        if isinstance(node, Call) and not _has_compiled_form(node.function):
            return False
        if isinstance(node, Endless) and any(isinstance(n, Endless) for n in walk(node.body)):
            return False
    return True


def _has_compiled_form(function: Function) -> bool:
    listed = isinstance(function, NumeralFunction | Matches) or function == LISTED_REPLY
    return listed or function.body is not None


def _widened(sweep: Sweep, max_heap: int, steps: int) -> Sweep:
    statement, plan, reach = sweep.statement, sweep.plan, sweep.reach
    open_ended = [v for v in statement.variables if v.high is None]
    if not open_ended:
        return sweep
    heaps = sum(not variable.is_index for variable in open_ended)
    start, target, held_back = plan.bound, max_heap, ""
    if not heaps:
        spans = (plan.ranges[variable.name] for variable in open_ended)
        start = min(high - low if low > 1 else high for low, high in spans)
        target = min(max_heap, SWEPT_INDEX)
        if _may_read_numerals(statement, sweep.rule):
            reach = _by_theorems(statement, reach)
        elif _winners(statement) and plan.work.foreseen:
            return sweep
    elif heaps > 1 and max_heap > SHARED_BOUND:
        target, held_back = SHARED_BOUND, "its variables share a budget of cases"
    steps //= _step_price(*specialised(statement, sweep.rule))
    work = plan.work
    compiling = work.loops or (work.compiles and (heaps > 0 or not work.foreseen))
    planned = plan.cases * work.steps * (1 if compiling or not heaps else PLAIN_PRICE)
    if start >= target or planned > 4 * steps:
        return sweep
    order = tuple(loop_order(*specialised(statement, sweep.rule), statement.names))
    widening = Widening(start, target, steps, reach, not heaps, compiling, order, held_back)
    return replace(sweep, widening=widening)


def _step_price(*trees: Tree) -> int:
    """A loop's step is as dear as the calls in it."""
    nodes = list(walk_definitions(*trees))
    inside = walk(*(node.body for node in nodes if isinstance(node, Loop)))
    calls = {node for node in inside if isinstance(node, Apply) and sources(Apply(node.op))}
    return min(1 + len(calls), _MOST_PRICE)


def plan_reference_sweep(statement: Statement, rule: Rule, max_heap: int) -> Sweep | None:
    """The same statement on small heaps, with no fast solver involved."""

    def require_affordable(plan: Plan) -> None:
        if plan.cases * plan.work.steps > _REFERENCE_STEPS:
            raise LimitExceeded("the reference solver is slow")

    if not _winners(statement) - {"grundy"} or not can_estimate(*specialised(statement, rule)):
        return None
    reach = Reach(REFERENCE_HEAP, _SWEPT_DIGITS)
    wanted, likely = min(max_heap, REFERENCE_HEAP), _side(_REFERENCE_STEPS, statement)
    try:
        plan = make_plan(statement, rule, wanted, reach, require_affordable, likely=likely)
    except LimitExceeded:
        return None
    return Sweep(statement, rule, plan, reach, by_reference=True)
