"""Choosing how far to go: the largest bound at which a statement's demands can be met."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from math import prod

from fibnim import limits
from fibnim.engines.demand import Demand, Interval, demand_of, listed_top
from fibnim.engines.specialise import specialise
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.integers import brief
from fibnim.language.model import Model
from fibnim.language.statement import Statement, read_statement
from fibnim.language.tree import Tree

# These are what lets a winner be read from a numeral, so they are never checked that way.
_SHORTCUT_THEOREMS = (
    ("wins(n, q)", "smallest(n) <= q"),
    ("wins(n, q)", "q >= smallest(n)"),
    ("least_win(n)", "smallest(n)"),
    ("misere_wins(n, q)", "wins(n - 1, q)"),
)
_CONSTANT_REACH = 1_000


@dataclass(frozen=True)
class Means:
    """An engine's means. Past `reach`, winners come from the `theorems` or not at all."""

    reach: int
    digits: int
    theorems: bool = False


@dataclass(frozen=True)
class Plan:
    """`held_back` says why `bound` is short of the one asked for, if it is."""

    given: Tree
    holds: Tree
    bound: int
    ranges: dict[str, Interval]
    demand: Demand
    held_back: str = ""

    @property
    def cases(self) -> int:
        return prod(high - low + 1 for low, high in self.ranges.values())

    @property
    def domain(self) -> str:
        spans = (f"{name} in {brief(a)}..{brief(b)}" for name, (a, b) in self.ranges.items())
        return ", ".join(spans) or "no variables"


def may_use_theorems(statement: Statement, rule: Rule) -> bool:
    conclusion = statement.key[1]
    return rule.regular and not any(
        read_statement(f"({left}) == ({right})").key[1] == conclusion
        for sides in _SHORTCUT_THEOREMS
        for left, right in permutations(sides)
    )


@lru_cache(maxsize=16)
def rules_reach(rule: Rule, wanted: int) -> int:
    """How far towards `wanted` the rules alone decide heaps. Past a rule's fall that is slow."""
    if rule.regular:
        return min(wanted, limits.RULES_HEAP)
    before, wanted = 0, min(wanted, limits.IRREGULAR_HEAP)
    for take in range(1, wanted + 1):
        try:
            cap = rule.reply(take)
        except LimitExceeded:
            return take - 1
        if cap < before:
            return min(max(take - 1, limits.FALLING_RULE_HEAP), wanted)
        before = cap
    return wanted


def make_plan(
    statement: Statement,
    rule: Rule,
    wanted: int,
    means: Means,
    require_affordable: Callable[[Plan], None],
    *,
    listing: bool = False,
) -> Plan:
    """The plan with the largest bound up to `wanted`. Raises `LimitExceeded` if there is none.

    With `listing`, the digits must reach the bound even if the statement never reads them.
    """
    model = Model(rule, reach=min(means.reach, _CONSTANT_REACH))
    given, holds = specialise(statement.given, model), specialise(statement.holds, model)

    def at(bound: int, held_back: str = "") -> Plan:
        if listing:
            listed_top(model.numerals, bound, means.digits)
        ranges = _ranges(statement, model, bound, means.digits)
        demand = demand_of([given, holds], ranges, model.numerals, means.digits)
        _require_within_reach(demand, model, means)
        plan = Plan(given, holds, bound, ranges, demand, held_back)
        require_affordable(plan)
        return plan

    good = at(1)
    try:
        return at(wanted)
    except LimitExceeded as error:
        too_far, cause = wanted, str(error)
    # Far past any sweep, three significant figures are enough.
    while too_far - good.bound > max(1, good.bound // 1000 if good.bound > 10**9 else 0):
        wide = too_far > 4 * good.bound
        middle = 1 << (good.bound * too_far).bit_length() // 2 if wide else 0
        if not good.bound < middle < too_far:
            middle = (good.bound + too_far) // 2
        try:
            good = at(middle)
        except LimitExceeded as error:
            too_far, cause = middle, str(error)
    return at(good.bound, cause)


def _ranges(statement: Statement, model: Model, bound: int, digits: int) -> dict[str, Interval]:
    ranges = {}
    for variable in statement.variables:
        high = variable.high
        if high is None:
            high = listed_top(model.numerals, bound, digits) if variable.is_index else bound
            if variable.low > 1:
                # A range that starts late is as long as any other.
                high += variable.low - (0 if variable.is_index else 1)
        ranges[variable.name] = variable.low, max(high, variable.low)
    return ranges


def _require_within_reach(demand: Demand, model: Model, means: Means) -> None:
    heap = max(demand.heap("normal"), demand.heap("misere"))
    if heap > means.reach:
        if not means.theorems:
            raise LimitExceeded(f"the rules alone decide heaps up to {brief(means.reach)} here")
        demand.compiles = False
        listed_top(model.numerals, heap, means.digits)
    if demand.heap("grundy"):
        from fibnim.games.grundy import grundy_reach

        reach = min(means.reach, grundy_reach(model.rule))
        if demand.heap("grundy") > reach:
            raise LimitExceeded(f"Grundy values are computed up to heap {brief(reach)} here")
