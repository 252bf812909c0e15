"""Making a polynomial identity linear.

Solvers are weak at products. So one step multiplies each product out, with every term of a sequence
written in the sequence's earliest terms. What is left is linear in the resulting monomials.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import partial, reduce
from typing import TypeAlias

from fibnim.engines.induction.sequences import Member, at, member, weights_of
from fibnim.engines.induction.terms import QuickEncoder, Terms, outside_loops, written
from fibnim.kernel.induction.proof import Fact, Lemma, Proof, Use
from fibnim.kernel.smt.encoding import Term
from fibnim.language.kinds import kind_of
from fibnim.language.tree import (
    Apply,
    Call,
    Function,
    Kind,
    Name,
    Number,
    Tree,
    all_of,
    apply,
    with_children,
)

# Each monomial is the sorted numbers of its factors.
Polynomial: TypeAlias = Counter[tuple[int, ...]]

_HIGHEST_POWER, _MOST_MONOMIALS, _FURTHEST = 6, 300, 60


class _TooLarge(Exception):
    pass


def is_product(tree: Tree) -> bool:
    match tree:
        case Apply("*", (left, right)):
            return not isinstance(left, Number) and not isinstance(right, Number)
        case Apply("**", (_, Number(exponent))):
            return 2 <= exponent <= _HIGHEST_POWER
    return False


class OpaqueProducts(QuickEncoder):
    """It hides from z3 what a product means, so that the query is linear and soon answered."""

    def _operation(self, tree: Apply) -> Term:
        if is_product(tree) and kind_of(tree) is Kind.INTEGER:
            return self._unknown("product" if tree.op == "*" else "raised", tree.args, Kind.INTEGER)
        return super()._operation(tree)


def is_nonlinear(*trees: Tree) -> bool:
    def divides(tree: Tree) -> bool:
        return (
            isinstance(tree, Apply)
            and tree.op in ("//", "%")
            and not isinstance(tree.args[1], Number)
        )

    return any(is_product(node) or divides(node) for node in outside_loops(*trees))


def multiplied_out(
    name: str, trees: Sequence[Tree], terms: Terms, lag: int | None
) -> tuple[Lemma, Use] | None:
    """The step for the products in `trees`, and its one use. `lag` is the digits', if known."""
    parts = dict.fromkeys(filter(is_product, outside_loops(*trees)))
    products = [part for part in parts if kind_of(part) is Kind.INTEGER]
    names: dict[Tree, Name] = {}

    def named(factor: Tree) -> Name:
        return names.setdefault(factor, Name(f"x{len(names)}"))

    general = [_with_factors(product, named) for product in products]
    members = {factor: found for factor in names if (found := member(factor, terms)) is not None}
    expansions = _Expansions(list(members.values()), lag)
    values: dict[Tree, Tree] = {}
    for factor in list(names):
        multiples = expansions.of(members[factor]) if factor in members else None
        value = multiples or {terms.tidy(factor): 1}
        if value != {factor: 1}:
            values[names[factor]] = written({named(t): n for t, n in value.items()}, 0)
    order = list(names.values())
    try:
        sides = [_as_tree(_polynomial(product, values, order), order) for product in general]
    except _TooLarge:
        return None
    if not products:
        return None
    given = all_of(*(apply("==", *pair) for pair in values.items()))
    holds = all_of(*(apply("==", *pair) for pair in zip(general, sides, strict=True)))
    fact = Fact(name, tuple(each.name for each in order), given, holds, "Products, multiplied out.")
    return Lemma(fact, Proof((), why="Put in each value, and expand.")), Use(name, tuple(names))


class _Expansions:
    def __init__(self, members: Sequence[Member], lag: int | None) -> None:
        self._lag = lag
        self._earliest: dict[tuple[Hashable, Tree], int] = {}
        for each in sorted(map(self._renamed, members), key=lambda each: -each.offset):
            self._earliest[each.sequence, each.stem] = each.offset

    def _renamed(self, term: Member) -> Member:
        if (term.sequence, self._lag) == ("digit", 2):
            return Member("fib", term.stem, term.offset + 2)
        if (term.sequence, self._lag) == ("digit", 1):
            return Member(Number(2), term.stem, term.offset)
        return term

    def of(self, term: Member) -> dict[Tree, int] | None:
        term = self._renamed(term)
        sequence, first = term.sequence, self._earliest[term.sequence, term.stem]
        if term.offset - first > _FURTHEST:
            return None
        make: Callable[[Tree], Tree]
        match sequence:
            case Number(base):
                weights, make = {1: base}, partial(apply, "**", sequence)
            case Function():
                weights, make = weights_of(sequence), lambda index: Call(sequence, (index,))
            case "fib" | "digit" if lag := 2 if sequence == "fib" else self._lag:
                weights, make = {1: 1, lag: 1}, partial(apply, sequence)
            case _:
                return None
        rows: list[dict[Tree, int]] = [
            {make(at(term.stem, first + n)): 1} for n in range(max(weights))
        ]
        while len(rows) <= term.offset - first:
            row = Counter[Tree]()
            for back, weight in weights.items():
                row.update({earliest: weight * times for earliest, times in rows[-back].items()})
            rows.append(row)
        return rows[term.offset - first]


def _with_factors(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    if is_product(tree) or (isinstance(tree, Apply) and tree.op in ("+", "-", "*", "neg")):
        return with_children(tree, lambda child: _with_factors(child, change))
    return tree if isinstance(tree, Number) else change(tree)


def _polynomial(tree: Tree, values: dict[Tree, Tree], order: list[Name]) -> Polynomial:
    if isinstance(tree, Number):
        return Counter({(): tree.value})
    if tree in values:
        return _polynomial(values[tree], values, order)
    if isinstance(tree, Name):
        return Counter({(order.index(tree),): 1})
    assert isinstance(tree, Apply)
    first, last = (_polynomial(arg, values, order) for arg in (tree.args[0], tree.args[-1]))
    if tree.op in ("*", "**"):
        return reduce(_times, [first, last] if tree.op == "*" else [first] * last[()])
    total: Polynomial = Counter() if tree.op == "neg" else Counter(first)
    total.update(last if tree.op == "+" else {key: -times for key, times in last.items()})
    return total


def _times(one: Polynomial, other: Polynomial) -> Polynomial:
    product: Polynomial = Counter()
    for left, a in one.items():
        for right, b in other.items():
            product[tuple(sorted(left + right))] += a * b
    if len(product) > _MOST_MONOMIALS:
        raise _TooLarge
    return product


def _as_tree(polynomial: Polynomial, order: list[Name]) -> Tree:
    def monomial(factors: tuple[int, ...]) -> Tree:
        names: list[Tree] = [order[each] for each in factors]
        return reduce(lambda total, name: apply("*", total, name), names)

    multiples = {monomial(key): times for key, times in polynomial.items() if key and times}
    return written(multiples, polynomial[()])
