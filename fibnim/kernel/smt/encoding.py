"""Trees as SMT-LIB text. Both solvers read the same text.

Arithmetic has Python's meaning. Every other function is uninterpreted, and so is a loop: a solver
knows only what the asserted formulas say of it. On request `all` and `any` are quantifiers instead.
"""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import TypeAlias

from fibnim.errors import InternalError
from fibnim.integers import decimal
from fibnim.language.functions import FUNCTIONS
from fibnim.language.kinds import kind_of
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Call,
    Endless,
    Kind,
    Loop,
    Name,
    Number,
    Over,
    Source,
    Tree,
    Truth,
    all_of,
    apply,
    ends_of,
    free_names,
    inside_of,
    substitute,
    unused_name,
)

Term: TypeAlias = tuple[str, Kind]

_SORTS = {Kind.TRUTH: "Bool", Kind.INTEGER: "Int", Kind.RATIO: "Real"}
_BUILT_IN = {
    **{op: op for op in ("+", "-", "*", "<", "<=", ">", ">=", "and", "or", "not")},
    "==": "=",
    "!=": "distinct",
    "neg": "-",
}
_UNINTERPRETED = {"**": "power", "&": "and", "|": "or", "<<": "left", ">>": "right"}
# SMT-LIB's div and mod agree with Python's only for a positive divisor.
_TEMPLATES = {
    "//": "(ite (< y 0) (div (- x) (- y)) (div x y))",
    "%": "(ite (< y 0) (- (mod (- x) (- y))) (mod x y))",
    "min": "(ite (< x y) x y)",
    "max": "(ite (> x y) x y)",
    "abs": "(ite (< x (- x)) (- x) x)",
}
_FRACTION_TEMPLATES = {
    **_TEMPLATES,
    "//": "(to_int (/ x y))",
    "%": "(- x (* y (to_real (to_int (/ x y)))))",
}
_EXPANDED_POWER = 16


def script(title: str, assertions: Sequence[tuple[str, Tree]], *, quantifiers: bool = False) -> str:
    """A whole query. Each assertion comes with a comment that says where it is from."""
    encoder, lines = Encoder(quantifiers), []
    for origin, tree in assertions:
        lines += [_comment(origin), f"(assert {encoder.text(tree)})"]
    head = [_comment(title), f"(set-logic {encoder.logic()})", *encoder.declarations()]
    return "\n".join([*head, *lines, "(check-sat)", ""])


class Encoder:
    """It writes the terms of one query, and notes what they need declared."""

    def __init__(self, quantifiers: bool = False) -> None:
        self._quantifiers = quantifiers
        self._declared: dict[str, tuple[tuple[Kind, ...], Kind]] = {}
        self._numbers: dict[Hashable, int] = {}
        self._linear = True

    def text(self, tree: Tree) -> str:
        return self._term(tree)[0]

    def declarations(self) -> list[str]:
        return [
            f"(declare-fun {symbol} ({' '.join(_SORTS[each] for each in takes)}) {_SORTS[kind]})"
            for symbol, (takes, kind) in sorted(self._declared.items())
        ]

    def logic(self) -> str:
        """The narrowest that has these terms. Dividing by a positive constant counts as linear."""
        functions = "UF" if any(takes for takes, _ in self._declared.values()) else ""
        numbers = "IRA" if any(kind is Kind.RATIO for _, kind in self._declared.values()) else "IA"
        prefix = "" if self._quantifiers else "QF_"
        return f"{prefix}{functions}{'L' if self._linear else 'N'}{numbers}"

    def _term(self, tree: Tree) -> Term:
        match tree:
            case Apply():
                return self._operation(tree)
            case Number(value):
                return decimal(value) if value >= 0 else f"(- {decimal(-value)})", Kind.INTEGER
            case Truth(value):
                return str(value).lower(), Kind.TRUTH
            case Name(name) if name.isascii() and name.isidentifier():
                # The sigil keeps a variable called `mod` or `exp` from being read as a built-in.
                return self._unknown(f"${name}", (), Kind.INTEGER)
            case Call(function, args):
                symbol = self._numbered(function.name, (function, len(args)))
                return self._unknown(symbol, args, function.kind)
            case Over("all" | "any") | Endless("all" | "any") if self._quantifiers:
                # The ends may use an outer name that is spelt as the loop's is.
                each = Name(unused_name(tree.name, tree))
                inside, body = within(tree, each), substitute(tree.body, {tree.name: each})
                word, join = ("forall", "=>") if tree.op == "all" else ("exists", "and")
                name, *texts = map(self.text, (each, inside, body))
                return f"({word} (({name} Int)) ({join} {' '.join(texts)}))", Kind.TRUTH
        if not isinstance(tree, Loop):
            raise InternalError(f"a {type(tree).__name__} cannot be put to a solver")
        shape, parts = lifted(tree)
        return self._unknown(self._numbered(tree.op, shape), parts, kind_of(tree))

    def _operation(self, tree: Apply) -> Term:
        match tree.op, tree.args:
            case "if", (test, *branches):
                texts, kind = self._one_sort(branches)
                return f"(ite {self.text(test)} {' '.join(texts)})", kind
            case "floor", (inside,):
                text, kind = self._term(inside)
                return f"(to_int {text})" if kind is Kind.RATIO else text, Kind.INTEGER
            case "**", (base, Number(exponent)) if 0 <= exponent <= _EXPANDED_POWER:
                self._linear = False
                return f"(let ((x {self.text(base)})) (* 1 1{' x' * exponent}))", Kind.INTEGER
            case op, args if op not in _BUILT_IN and op not in _TEMPLATES:
                return self._unknown(_symbol(tree), args, kind_of(tree))
        op, last = tree.op, tree.args[-1]
        texts, kind = self._one_sort(tree.args)
        by_constant = kind is Kind.INTEGER and isinstance(last, Number) and last.value > 0
        if op == "*" and not any(isinstance(arg, Number) for arg in tree.args):
            self._linear = False
        result = Kind.TRUTH if op in COMPARISONS else Kind.INTEGER if op == "//" else kind
        if op in _BUILT_IN:
            return f"({_BUILT_IN[op]} {' '.join(texts)})", result
        if op in ("//", "%"):
            if by_constant:
                return f"({'div' if op == '//' else 'mod'} {' '.join(texts)})", result
            self._linear = False
        bound = " ".join(f"({name} {text})" for name, text in zip("xy", texts, strict=False))
        templates = _FRACTION_TEMPLATES if kind is Kind.RATIO else _TEMPLATES
        return f"(let ({bound}) {templates[op]})", result

    def _one_sort(self, trees: Sequence[Tree]) -> tuple[list[str], Kind]:
        """The terms, with integers made real where they stand beside a fraction."""
        terms = [self._term(tree) for tree in trees]
        if all(kind is not Kind.RATIO for _, kind in terms):
            return [text for text, _ in terms], terms[0][1]
        return [t if kind is Kind.RATIO else f"(to_real {t})" for t, kind in terms], Kind.RATIO

    def _unknown(self, symbol: str, args: Sequence[Tree], kind: Kind) -> Term:
        terms = [self._term(arg) for arg in args]
        self._declared[symbol] = tuple(each for _, each in terms), kind
        return f"({symbol} {' '.join(text for text, _ in terms)})" if terms else symbol, kind

    def _numbered(self, name: str, meaning: Hashable) -> str:
        """One symbol for one meaning. No built-in name has a full stop in it."""
        number = self._numbers.setdefault(meaning, len(self._numbers) + 1)
        return f"${re.sub('[^A-Za-z0-9]', '_', name)}.{number}"


def within(loop: Loop, value: Tree) -> Tree:
    below = () if isinstance(loop, Endless) else (apply("<", value, loop.high),)
    return all_of(apply("<=", loop.low, value), *below)


@lru_cache(maxsize=1024)
def lifted(loop: Loop) -> tuple[Hashable, tuple[Tree, ...]]:
    """A loop as a function: its shape, and the parts of it that no bound name reaches."""
    parts: list[Tree] = []

    def shape(tree: Tree, bound: tuple[str, ...]) -> Hashable:
        if set(bound).isdisjoint(free_names(tree)):
            parts.append(tree)
            return kind_of(tree)
        match tree:
            case Name(name):
                return bound.index(name)
            case Apply(head, args) | Call(head, args):
                return head, tuple(shape(arg, bound) for arg in args)
        if not isinstance(tree, Loop):
            raise InternalError(f"a {type(tree).__name__} cannot be put to a solver")
        return opened(tree, bound)

    def opened(inner: Loop, bound: tuple[str, ...]) -> Hashable:
        ends = tuple(shape(end, bound) for end in ends_of(inner))
        return inner.op, ends, tuple(shape(p, (inner.name, *bound)) for p in inside_of(inner))

    return opened(loop, ()), tuple(parts)


def _symbol(call: Apply) -> str:
    if call.op in _UNINTERPRETED:
        return f"int_{_UNINTERPRETED[call.op]}"
    function = FUNCTIONS[call.op]
    return f"int_{call.op}" if function.source is Source.ARITHMETIC else call.op


def _comment(text: str) -> str:
    return "; " + " ".join(text.split())
