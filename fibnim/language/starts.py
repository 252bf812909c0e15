"""Where a premise lets each variable start, so that no default range overrides it.

>>> from fibnim.language.parser import parse
>>> starts_in(parse("0 <= a <= b and abs(x) < 4"), {"a": 1, "b": 1, "x": 1, "y": 1})
{'a': 0, 'b': 0, 'x': -3, 'y': 1}
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from math import inf, isqrt

from fibnim.errors import InvalidInput
from fibnim.language.bounds import least_value
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import kind_of, sources
from fibnim.language.printing import text_of
from fibnim.language.tree import (
    COMPARISONS,
    TRUE,
    Apply,
    Kind,
    Name,
    Number,
    Tree,
    all_of,
    any_of,
    apply,
    free_names,
)

_OPPOSITE = dict(zip(COMPARISONS, ("!=", "==", ">=", ">", "<=", "<"), strict=True))

_Starts = Mapping[str, int]
_Bound = float | None
"""A variable's least value; `-inf` if the premise lets it fall for ever; None if it is silent."""


def premise_in(holds: Tree) -> Tree:
    """The left of `implies(p, q)`, however that is spelt."""
    match holds:
        case Apply("or", (*before, last)):
            return all_of(*(apply("not", part) for part in before), premise_in(last))
        case Apply("and", parts):
            return any_of(*map(premise_in, parts))
        case Apply("not", (Apply("and", (*before, _)),)):
            return all_of(*before)
    return TRUE


def starts_in(premise: Tree, defaults: _Starts, fixed: Collection[str] = ()) -> dict[str, int]:
    """The defaults, each lowered to the premise's own lower bound unless it is `fixed`."""
    starts = dict(defaults)
    # One bound may rest on another, as in 0 <= a <= b.
    for _ in defaults:
        for name in defaults:
            bound = None if name in fixed else _bound(premise, True, name, starts)
            if bound == -inf:
                raise InvalidInput(
                    f"the premise {text_of(premise)} lets {name} be as far below 0 as one likes, "
                    f"and a variable needs a start; give one, as in the range {name}=-1000.., or "
                    f"write the claim for {name} and for -{name}"
                )
            starts[name] = starts[name] if bound is None else min(defaults[name], int(bound))
    return starts


def _bound(tree: Tree, holds: bool, name: str, starts: _Starts) -> _Bound:
    match tree:
        case Apply("not", (inside,)):
            return _bound(inside, not holds, name, starts)
        case Apply("and" | "or" as op, parts):
            bounds = [_bound(part, holds, name, starts) for part in parts]
            known = [bound for bound in bounds if bound is not None]
            return (max if (op == "and") == holds else min)(known, default=None)
        case Apply("if", (test, then, otherwise)):
            cases = all_of(test, then), all_of(apply("not", test), otherwise)
            return _bound(any_of(*cases), holds, name, starts)
        case Apply(op, (left, right)) if op in COMPARISONS and kind_of(left) is not Kind.TRUTH:
            op = op if holds else _OPPOSITE[op]
            if op in ("<", "<="):
                return _at_least(right, left, int(op == "<"), name, starts)
            if op in (">", ">="):
                return _at_least(left, right, int(op == ">"), name, starts)
            if op == "==" and free_names(tree) == [name]:
                ways = (_at_least(*way, 0, name, starts) for way in ((left, right), (right, left)))
                return next((bound for bound in ways if bound is not None), None)
    return None


def _at_least(upper: Tree, lower: Tree, gap: int, name: str, starts: _Starts) -> _Bound:
    """What `upper >= lower + gap` says of `name`."""
    difference = apply("-", apply("-", upper, lower), gap)
    slopes = _linear(difference)
    if slopes is not None and slopes.get(name, 0) > 0:
        times, constant = slopes.pop(name), slopes.pop("")
        bound = -((constant + sum(slope * starts[at] for at, slope in slopes.items())) // times)
        if not any(slopes.values()):
            return bound
        # With other variables, as in a - b <= 3, only `name >= ...` is meant as its lower bound.
        if upper != Name(name) or min(slopes.values()) < 0 < max(slopes.values()):
            return None
        return bound if max(slopes.values()) <= 0 else -inf if bound <= 0 else None
    if upper == Name(name) and name not in free_names(lower):
        least = least_value(lower, starts)
        return None if least is None else least + gap
    match lower:
        case Apply("abs", (inside,)) if free_names(inside) == [name]:
            sides = (inside, apply("neg", upper)), (upper, inside)
            ways = (_at_least(*way, gap, name, starts) for way in sides)
            return next((bound for bound in ways if bound is not None), None)
        case Apply("*", (one, other)) | Apply("**", (one, Number(2) as other)):
            squared = one == Name(name) and (lower.op == "**" or other == one)
            if squared and (most := _constant(upper)) is not None and most >= gap:
                return -isqrt(most - gap)
    return None


def _linear(tree: Tree) -> dict[str, int] | None:
    """Each name's coefficient, and under "" the constant."""
    if isinstance(tree, Name):
        return {"": 0, tree.name: 1}
    if (value := _constant(tree)) is not None:
        return {"": value}
    match tree:
        case Apply("neg", (inside,)):
            return _linear(apply("*", -1, inside))
        case Apply("-", (left, right)):
            return _linear(apply("+", left, apply("neg", right)))
        case Apply("+" | "*" as op, (left, right)):
            one, other = _linear(left), _linear(right)
            if one is None or other is None:
                return None
            if op == "+":
                return {name: one.get(name, 0) + other.get(name, 0) for name in one | other}
            if len(one) == 1 or len(other) == 1:
                scale, scaled = (one, other) if len(one) == 1 else (other, one)
                return {name: scale[""] * slope for name, slope in scaled.items()}
    return None


def _constant(tree: Tree) -> int | None:
    with suppress(InvalidInput):
        return None if free_names(tree) or sources(tree) else int(evaluate(tree, None, {}))
    return None
