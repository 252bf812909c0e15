"""Interval arithmetic: bounds on a value, from bounds on what it is made of."""

from collections.abc import Mapping
from math import isqrt
from typing import TypeAlias

from fibnim.errors import LimitExceeded
from fibnim.language.functions import fibonacci, floor_phi
from fibnim.language.interpreter import multiply, power, shifted_left
from fibnim.language.tree import COMPARISONS, Apply, Name, Number, Tree, Truth

Interval: TypeAlias = tuple[int, int]
"""Both ends are included. A truth is 0 or 1."""

NEVER, EITHER, ALWAYS = (0, 0), (0, 1), (1, 1)
ARITHMETIC = frozenset({
    "+", "-", "neg", "*", "//", "%", "**", "min", "max", "if", "floor", "abs", "isqrt", "<<", ">>",
    "gcd", "floor_phi", "xor", "&", "|", "fib",
})  # fmt: skip


def bounds(tree: Tree, box: Mapping[str, Interval]) -> Interval | None:
    """Wherever a tree of integers has a value, it is in this interval. None says nothing.

    >>> from fibnim.language.parser import parse
    >>> bounds(parse("n % 10 < 3 or n > 99"), {"n": (14, 18)}) == NEVER
    True
    """
    match tree:
        case Number(value) | Truth(value):
            return int(value), int(value)
        case Name(name):
            return box.get(name)
        case Apply("and" | "or" as op, parts):
            lows, highs = zip(*(bounds(part, box) or EITHER for part in parts), strict=True)
            return (min(lows), min(highs)) if op == "and" else (max(lows), max(highs))
        case Apply("not", (inside,)):
            low, high = bounds(inside, box) or EITHER
            return 1 - high, 1 - low
        case Apply("if", (test, *branches)):
            low, high = bounds(test, box) or EITHER
            then, otherwise = (bounds(branches[1 - truth], box) for truth in (high, low))
            return then and otherwise and _hull([*then, *otherwise])
        case Apply(op, parts) if op in ARITHMETIC or op in COMPARISONS:
            args = [ends for part in parts if (ends := bounds(part, box))]
            if len(args) < len(parts):
                return None
            try:
                return _compared(op, *args) if op in COMPARISONS else interval_of(op, args)
            except LimitExceeded:
                return None
    return None


def _compared(op: str, left: Interval, right: Interval) -> Interval:
    signs = {"<": left[0] < right[1], ">": left[1] > right[0]}
    signs["="] = left[0] <= right[1] and right[0] <= left[1]
    allowed = "<>" if op == "!=" else op
    outcomes = [int(sign in allowed) for sign, possible in signs.items() if possible]
    return min(outcomes), max(outcomes)


def interval_of(op: str, args: list[Interval]) -> Interval:
    """Of one of `ARITHMETIC`, or else of a truth. Raises `LimitExceeded` if it is too wide."""
    sizes = [max(map(abs, ends)) for ends in args]
    signed = any(low < 0 for low, _ in args)
    match op, args:
        case "+", [(a, b), (c, d)]:
            return a + c, b + d
        case "-", [(a, b), (c, d)]:
            return a - d, b - c
        case "neg", [(a, b)]:
            return -b, -a
        case "*", [left, right]:
            return _hull([multiply(x, y) for x in left for y in right])
        case "//", [left, (c, d)] if c > 0 or d < 0:
            return _hull([x // y for x in left for y in (c, d)])
        case "//", _:
            return -sizes[0] if signed else 0, sizes[0]
        case "%", [(a, b), (c, d)] if c == d > 0 and a // d == b // d:
            return a % d, b % d
        case "%", [_, (c, d)]:
            return min(c + 1, 0), max(d - 1, 0)
        case "**", [(a, b), (c, d)] if a > 0:
            return power(a, max(c, 0)), power(b, max(d, 0))
        case "**", [(a, _), (_, d)]:
            most = max(power(sizes[0], max(d, 0)), 1)
            return -most if a < 0 else 0, most
        case "min", [(a, b), (c, d)]:
            return min(a, c), min(b, d)
        case "max", [(a, b), (c, d)]:
            return max(a, c), max(b, d)
        case "if", [_, then, otherwise]:
            return _hull([*then, *otherwise])
        case "floor", [whole]:
            return whole
        case "abs", [(a, b)]:
            return max(a, -b, 0), sizes[0]
        case "isqrt", [(a, _)]:
            return isqrt(max(a, 0)), isqrt(sizes[0])
        case "<<", [_, (_, d)]:
            most = shifted_left(sizes[0], max(d, 0))
            return -most if signed else 0, most
        case ">>", [(a, b), _]:
            return min(a, 0), max(b, 0)
        case "gcd", _:
            return 0, max(sizes)
        case "floor_phi", [(a, b)]:
            return floor_phi(a), floor_phi(b)
        case "xor" | "&" | "|", _:
            most = 1 << max(sizes).bit_length()
            return -most if signed else 0, most - 1
        case "fib", [(a, b)]:
            return fibonacci(max(a, 0)), fibonacci(max(b, 0))
    return EITHER


def _hull(values: list[int]) -> Interval:
    return min(values), max(values)
