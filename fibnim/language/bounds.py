"""What is plain from the least value of each name. Where this cannot tell, it says nothing."""

from collections.abc import Mapping
from dataclasses import replace

from fibnim.games.caps import Rule
from fibnim.language.definedness import defined
from fibnim.language.functions import FUNCTIONS
from fibnim.language.kinds import sources
from fibnim.language.tree import (
    TRUE,
    Apply,
    Call,
    Endless,
    Loop,
    Name,
    Number,
    Over,
    Tree,
    all_of,
    any_of,
)

Lows = Mapping[str, int | None]


def least_value(tree: Tree, lows: Lows) -> int | None:
    """No value of `tree` is below this, while no name is below its entry in `lows`."""
    match tree:
        case Number(value):
            return value
        case Name(name):
            return lows.get(name)
        case Apply(op) if op in FUNCTIONS:
            return FUNCTIONS[op].least
        case Call(function):
            return function.least
        case Apply("%", (_, Number(divisor))) if divisor > 0:
            return 0
        case Apply("+" | "-" | "*" | "//" as op, (left, right)):
            a, b = least_value(left, lows), least_value(right, lows)
            if a is None or b is None:
                return None
            if op == "+":
                return a + b
            if op == "*":
                return a * b if min(a, b) >= 0 else None
            if isinstance(right, Number):
                return a - b if op == "-" else a // b if b > 0 else None
    return None


def at_least(tree: Tree, bound: int, lows: Lows) -> bool:
    return (least := least_value(tree, lows)) is not None and least >= bound


def lows_inside(loop: Loop, lows: Lows) -> Lows:
    return {**lows, loop.name: least_value(loop.low, lows)}


def always_defined(tree: Tree, lows: Lows, rule: Rule | None = None) -> bool:
    """Under `rule`, or else under every regular rule. Another's digits or replies may end."""
    if rule is not None and not rule.regular and sources(tree):
        return False
    return unsettled(defined(tree, eager=True), lows) == TRUE


def unsettled(condition: Tree, lows: Lows) -> Tree:
    """The same truth wherever it has a value, less the parts that are plainly true."""
    match condition:
        case Apply("and", parts):
            return all_of(*(unsettled(part, lows) for part in parts))
        case Apply("or", parts):
            left = [unsettled(part, lows) for part in parts]
            return TRUE if TRUE in left else any_of(*left)
        case Apply(">=", (value, Number(bound))) if at_least(value, bound, lows):
            return TRUE
        case Apply("is_digit", (Apply("smallest" | "largest"),)):
            return TRUE
        case Over("all") | Endless("all"):
            body = unsettled(condition.body, lows_inside(condition, lows))
            return TRUE if body == TRUE else replace(condition, body=body)
    return condition
