"""One spelling for many: engines match this form, so that they match meaning.

It has the same value as the tree, and is undefined in the same cases. Truths are built from `and`,
`not`, `all`, `==` and `<=`; sums are multiplied out by constants and sorted.

>>> from fibnim.language.parser import parse
>>> normal(parse("not (n + n > q)")) == normal(parse("2*n < q + 1"))
True
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from math import gcd, isqrt
from typing import TypeAlias

from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.language.bounds import Lows, always_defined, at_least, lows_inside
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import kind_of, sources
from fibnim.language.printing import text_of
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Endless,
    Kind,
    Loop,
    Number,
    Over,
    Tree,
    Truth,
    all_of,
    apply,
    conjuncts,
    ends_of,
    inside_of,
    with_children,
)
from fibnim.language.written_rule import reply_tree

Sum: TypeAlias = Counter[Tree]
"""Each term's coefficient. A term that cancels is kept with 0, since it may have no value."""

_ONE = Number(1)


def normal(tree: Tree, rule: Rule | None = None, lows: Lows | None = None) -> Tree:
    """Under `rule`, or else every regular one, and where no name is below its entry in `lows`."""
    return _Normaliser(rule, lows or {}).of(tree)


def negated(tree: Tree) -> Tree:
    match tree:
        case Truth(value):
            return Truth(not value)
        case Apply("not", (inside,)):
            return inside
    return apply("not", tree)


@dataclass(frozen=True)
class _Normaliser:
    rule: Rule | None
    lows: Lows

    def of(self, tree: Tree) -> Tree:
        if isinstance(tree, Loop):
            inner = replace(self, lows=lows_inside(tree, self.lows))
            parts = *map(self.of, ends_of(tree)), *map(inner.of, inside_of(tree))
            loop = type(tree)(tree.op, tree.name, *parts)
            if isinstance(loop, Over | Endless) and loop.op == "any":
                return negated(replace(loop, op="all", body=negated(loop.body)))
            return loop
        return self._rewritten(with_children(tree, self.of))

    def _rewritten(self, tree: Tree) -> Tree:
        """Its parts are normal already."""
        if not isinstance(tree, Apply):
            return tree
        if all(isinstance(arg, Number | Truth) for arg in tree.args) and not sources(tree):
            with suppress(InvalidInput):
                value = evaluate(tree, None, {})
                return Truth(value) if isinstance(value, bool) else Number(int(value))
        factor = self.rule and self.rule.factor
        match tree.op, tree.args:
            case "not", (inside,):
                return negated(inside)
            case "and", parts:
                return self._conjunction(*parts)
            case "or", parts:
                return negated(self._conjunction(*map(negated, parts)))
            case "if", (Apply("not", (test,)), then, otherwise):
                return apply("if", test, otherwise, then)
            case op, (left, right) if op in COMPARISONS:
                return self._comparison(op, left, right)
            case "+" | "-" | "*" | "neg", _:
                return self._written(_sum(tree))
            case "**", (base, Number(2)):
                return self._rewritten(apply("*", base, base))
            case "//", (top, Number(2)) if kind_of(top) is Kind.INTEGER:
                return self._golden(top) or tree
            case "min" | "max" | "gcd" | "xor" | "&" | "|", args:
                return Apply(tree.op, tuple(sorted(args, key=text_of)))
            case "floor", (inside,) if kind_of(inside) is Kind.INTEGER:
                return inside
            case "factor", _ if factor and factor.denominator == 1:
                return Number(factor.numerator)
            case "reply", (take,) if self.rule is not None and at_least(take, 1, self.lows):
                # A written rule need not read its take, which must still have a value.
                if factor or always_defined(take, self.lows, self.rule):
                    return self.of(reply_tree(self.rule, take))
        return tree

    def _conjunction(self, *parts: Tree) -> Tree:
        flat = conjuncts(all_of(*parts))
        # Otherwise an earlier part may be what keeps a later one from being evaluated.
        if all(always_defined(part, self.lows, self.rule) for part in flat):
            flat.sort(key=text_of)
        return all_of(*flat)

    def _comparison(self, op: str, left: Tree, right: Tree) -> Tree:
        if op in ("!=", ">", "<"):
            opposite = {"!=": "==", ">": "<=", "<": ">="}[op]
            return negated(self._comparison(opposite, left, right))
        if op == ">=":
            return self._comparison("<=", right, left)
        if kind_of(left) is Kind.TRUTH:
            for one, other in ((left, right), (right, left)):
                if isinstance(one, Truth):
                    return other if one.value else negated(other)
                if isinstance(one, Apply) and one.op == "not":
                    return negated(self._comparison(op, negated(one), other))
            return apply(op, *sorted((left, right), key=text_of))
        difference = _sum(apply("-", left, right))
        leading = next((difference[t] for t in _terms(difference) if difference[t]), 0)
        whole = Kind.RATIO not in (kind_of(left), kind_of(right))
        if leading < 0 and op == "==":
            return self._comparison(op, right, left)
        if leading < 0 and whole:
            return negated(self._comparison(op, apply("+", right, 1), left))
        over = Counter({term: times for term, times in difference.items() if times >= 0})
        under = Counter({term: -times for term, times in difference.items() if times < 0})
        return apply(op, self._written(over), self._written(under))

    def _golden(self, top: Tree) -> Tree | None:
        """`top // 2`, if `top` is isqrt(5*x*x), plus x or abs(x), plus something even."""
        for root in _sum(top):
            match root:
                case Apply("isqrt", (Apply("*", (Number(times), Apply("*", (x, y)))),)) if (
                    x == y and times > 0 and 5 * isqrt(times // 5) ** 2 == times
                ):
                    x = _added(_scaled(_sum(x), isqrt(times // 5)))
                case _:
                    continue
            size = x if at_least(x, 0, self.lows) else apply("abs", x)
            # x differs from abs(x) by twice min(x, 0).
            for added, extra in ((size, Number(0)), (x, apply("min", x, 0))):
                taken = apply("+", root, added)
                rest = _sum(apply("-", top, taken))
                if all(times % 2 == 0 for times in rest.values()):
                    half = Counter(
                        {t: n // 2 for t, n in rest.items() if n or t not in _sum(taken)}
                    )
                    golden = apply("+", apply("floor_phi", size), extra)
                    return self.of(apply("+", golden, _added(half)))
        return None

    def _written(self, parts: Sum) -> Tree:
        needed = (t for t in parts if parts[t] or not always_defined(t, self.lows, self.rule))
        return _added(Counter({term: parts[term] for term in needed}))


def _added(parts: Sum) -> Tree:
    terms: list[Tree] = [t if parts[t] == 1 else apply("*", parts[t], t) for t in _terms(parts)]
    terms += [Number(parts[_ONE])] * (parts[_ONE] != 0 or not terms)
    return reduce(lambda total, term: apply("+", total, term), terms)


def _terms(parts: Sum) -> list[Tree]:
    return sorted((term for term in parts if term != _ONE), key=text_of)


def _sum(tree: Tree) -> Sum:
    match tree:
        case Number(value):
            return Counter({_ONE: value})
        case Apply("neg", (inside,)):
            return _scaled(_sum(inside), -1)
        case Apply("+" | "-" as op, (left, right)):
            total = _sum(left)
            total.update(_scaled(_sum(right), 1 if op == "+" else -1))
            return total
        case Apply("*", (Number(times), other)) | Apply("*", (other, Number(times))):
            return _scaled(_sum(other), times)
        case Apply("*", (left, right)):
            (a, one), (b, other) = _coefficient(left), _coefficient(right)
            return Counter({apply("*", *sorted((one, other), key=text_of)): a * b})
    return Counter({tree: 1})


def _coefficient(tree: Tree) -> tuple[int, Tree]:
    """`tree` as a number times something with no common factor."""
    parts = _sum(tree)
    common = gcd(*parts.values()) or 1
    return common, _added(Counter({term: times // common for term, times in parts.items()}))


def _scaled(parts: Sum, times: int) -> Sum:
    return Counter({term: times * coefficient for term, coefficient in parts.items()})
