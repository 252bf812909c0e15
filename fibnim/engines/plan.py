"""Choosing how far to go: the largest bound at which a statement's demands can be met."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from math import prod

from fibnim import limits
from fibnim.engines.circularity import may_use_theorems as may_use_theorems
from fibnim.engines.estimate import WorkEstimate, estimate_work, listed_top
from fibnim.engines.intervals import Interval
from fibnim.engines.specialise import specialised
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.integers import brief
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.numerals.system import Numerals, numerals_of


@dataclass(frozen=True)
class Reach:
    """How far tables go. Past `heap`, winners come from the `theorems` or not at all.

    Each position whose winner is marked costs `marking_price` steps more, to keep a table small.
    """

    heap: int
    digits: int
    theorems: bool = False
    marking_price: int = 0

    def model(self, rule: Rule) -> Model:
        return Model(rule, reach=self.heap, theorems=self.theorems)


@dataclass(frozen=True)
class Plan:
    """`held_back` says why `bound` is short of the one asked for, if it is."""

    bound: int
    ranges: dict[str, Interval]
    work: WorkEstimate
    held_back: str = ""

    @property
    def cases(self) -> int:
        return prod(high - low + 1 for low, high in self.ranges.values())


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
    reach: Reach,
    require_affordable: Callable[[Plan], None],
    *,
    likely: int,
    listing: bool = False,
) -> Plan:
    """The plan with the largest bound up to `wanted`. Raises `LimitExceeded` if there is none.

    If that is the `likely` bound, two tries take the place of a bisection.
    With `listing`, the digits must reach the bound even if the statement never reads them.
    """
    trees, numerals = list(specialised(statement, rule)), numerals_of(rule)

    def at(bound: int, held_back: str = "") -> Plan:
        if listing:
            listed_top(numerals, bound, reach.digits)
        ranges = ranges_to(statement, numerals, bound, reach.digits)
        work = estimate_work(trees, ranges, numerals, reach.digits)
        _require_within_reach(work, numerals, reach)
        plan = Plan(bound, ranges, work, held_back)
        require_affordable(plan)
        return plan

    def refusal_at(bound: int) -> str:
        try:
            at(bound)
        except LimitExceeded as error:
            return str(error)
        return ""

    good = at(1)
    try:
        return at(wanted)
    except LimitExceeded as error:
        too_far, cause = wanted, str(error)
    if 1 < likely < wanted - 1 and (past := refusal_at(likely + 1)):
        with suppress(LimitExceeded):
            return at(likely, past)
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


def ranges_to(
    statement: Statement, numerals: Numerals, bound: int, digits: int | None
) -> dict[str, Interval]:
    """An open index goes to the last digit within `bound`; or, with no `digits`, to `bound`."""
    ranges = {}
    for variable in statement.variables:
        high = variable.high
        if high is None:
            high = listed_top(numerals, bound, digits) if variable.is_index and digits else bound
            if variable.low > 1:
                # A range that starts late is as long as any other.
                high += variable.low - (0 if variable.is_index else 1)
        ranges[variable.name] = variable.low, max(high, variable.low)
    return ranges


def _require_within_reach(work: WorkEstimate, numerals: Numerals, reach: Reach) -> None:
    heap = max(work.heap("normal"), work.heap("misere"))
    if heap > reach.heap:
        if not reach.theorems:
            raise LimitExceeded(f"the rules alone decide heaps up to {brief(reach.heap)} here")
        work.compiles = False
        listed_top(numerals, heap, reach.digits)
    if heap := work.heap("grundy"):
        from fibnim.games.grundy import grundy_reach

        if heap > (most := grundy_reach(numerals.rule)):
            raise LimitExceeded(f"Grundy values are computed up to heap {brief(most)}")
        if heap > reach.heap:
            raise LimitExceeded(f"this sweep's tables end at heap {brief(reach.heap)}")
