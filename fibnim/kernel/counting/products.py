"""An integer expression as a sum of products, each of which one automaton can count.

The products add up to the expression wherever it has a value. Their conditions come in the order
of evaluation, so each has a value wherever it is reached.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.kernel.counting.graphs import INDEX, TERMS, Automata, Measure, PlaceWeights, refusal
from fibnim.kernel.counting.powers import recurrent
from fibnim.language.definitions import body_at, unfolded
from fibnim.language.functions import FUNCTIONS
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import kind_of
from fibnim.language.normal_form import normal
from fibnim.language.numeral_functions import NumeralFunction
from fibnim.language.roles import roles_of
from fibnim.language.tree import (
    TRUE,
    Apply,
    Call,
    Extreme,
    Kind,
    Name,
    Number,
    Over,
    Tree,
    apply,
    free_names,
    has_loop,
    operations,
    substitute,
    unused_name,
    walk,
    with_children,
)

_FEW = 12
_SMALL = 64


@dataclass(frozen=True)
class Product:
    """The sum of `coefficient` times every measure, over the naturals that meet `conditions`.

    `names` are all its variables. Whoever made the first product knows which of them are free.
    """

    names: tuple[str, ...]
    conditions: tuple[Tree, ...]
    coefficient: Fraction = Fraction(1)
    measures: tuple[Measure, ...] = ()

    def where(self, *conditions: Tree) -> "Product":
        return replace(self, conditions=(*self.conditions, *conditions))

    def scaled(self, by: int | Fraction) -> "Product":
        return replace(self, coefficient=self.coefficient * by)

    def measuring(self, of: Tree, by_place: PlaceWeights) -> "Product":
        return replace(self, measures=(*self.measures, Measure(of, by_place)))


def inlined(tree: Tree) -> Tree:
    """The same wherever `tree` has a value, with only recursive definitions left.

    It forgets which numeration is read: see `Automata.require_numerals_of`.
    """
    if isinstance(tree, Call) and isinstance(tree.function, NumeralFunction):
        return Apply(tree.function.name, tuple(map(inlined, tree.args)))
    if isinstance(tree, Call) and tree.function.body is not None and not tree.function.recursive:
        return inlined(body_at(tree.function, tree.args))
    return with_children(tree, inlined)


def without_roots(tree: Tree, lows: Mapping[str, int]) -> Tree:
    """The same, with `floor_phi` where it was spelt out. No name is below its entry in `lows`."""
    return normal(unfolded(tree), lows=lows) if "isqrt" in operations(tree) else tree


def written_out(loop: Tree) -> Tree | None:
    """A loop of a few steps, however its ends vary, as one operation on them all."""
    if not isinstance(loop, Over | Extreme) or (isinstance(loop, Extreme) and loop.test != TRUE):
        return None
    length = normal(apply("-", loop.high, loop.low))
    if not isinstance(length, Number) or not 1 <= length.value <= _FEW:
        return None
    values = (apply("+", loop.low, step) if step else loop.low for step in range(length.value))
    op = {"all": "and", "any": "or", "sum": "+"}.get(loop.op, loop.op)
    steps = (substitute(loop.body, {loop.name: value}) for value in values)
    return reduce(lambda before, step: apply(op, before, step), steps)


def exponents(*trees: Tree) -> list[Tree]:
    """Each linear form that indexes a digit or a Fibonacci number, or is a power."""
    calls = (node for node in walk(*trees) if isinstance(node, Apply))
    found = (call.args[-1] for call in calls if call.op in ("digit", "fib", "**", "<<"))
    return [tree for tree in found if operations(tree) <= {"+", "-", "*"}]


def times(context: Product, tree: Tree, automata: Automata) -> list[Product]:
    """`context` multiplied by `tree`."""
    products = _times(context, tree, automata)
    if len(products) > limits.COUNTED_PARTS:
        raise refusal(f"it multiplies out to over {limits.COUNTED_PARTS:,} products")
    return products


def _times(context: Product, tree: Tree, automata: Automata) -> list[Product]:
    if not free_names(tree) and not has_loop(tree) and "/" not in operations(tree):
        with suppress(Undefined, LimitExceeded):
            value = evaluate(automata.bound(tree), automata.model, {})
            return [context.scaled(value)] if value else []
    match tree:
        case Apply("+" | "-" as op, (left, right)):
            signed = context.scaled(1 if op == "+" else -1)
            return times(context, left, automata) + times(signed, right, automata)
        case Apply("neg", (inside,)):
            return times(context.scaled(-1), inside, automata)
        case Apply("/", (inside, Number(divisor))):
            return times(context.scaled(Fraction(1, divisor)), inside, automata)
        case Apply("*", (left, right)):
            return [p for q in times(context, left, automata) for p in times(q, right, automata)]
        case Apply("**", (base, Number(exponent))) if 1 <= exponent <= _SMALL:
            rest = apply("*", base, apply("**", base, exponent - 1))
            return times(context, rest if exponent > 1 else base, automata)
        case Over("sum") if written_out(tree) is None:
            return times(*entered(context, tree, automata), automata)
        case Apply("terms" | "index" as op, (heap,)):
            return [context.measuring(heap, TERMS if op == "terms" else INDEX)]
    if steps := written_out(tree):
        return times(context, steps, automata)
    if expansion := recurrent(tree):
        return [
            replace(context.scaled(by), measures=context.measures + more) for by, more in expansion
        ]
    if split := branches(tree):
        test, then, otherwise = split
        unless = context.where(apply("not", test))
        return times(context.where(test), then, automata) + times(unless, otherwise, automata)
    if kind_of(tree) is not Kind.INTEGER:
        raise refusal("it counts whole numbers, not fractions")
    if not _may_be_negative(context, tree, automata):
        return [context.measuring(tree, automata.digits)]
    above, below = (context.where(apply(op, tree, 0)) for op in (">", "<"))
    mirrored = below.scaled(-1).measuring(apply("neg", tree), automata.digits)
    return [above.measuring(tree, automata.digits), mirrored]


def entered(context: Product, loop: Over, automata: Automata) -> tuple[Product, Tree]:
    """`context` with one more natural that runs through the loop, and the body in its terms."""
    name = unused_name(loop.name, *map(Name, context.names))
    value: Tree = Name(name)
    inside = replace(context, names=(*context.names, name))
    if _may_be_negative(context, loop.low, automata):
        value = apply("+", loop.low, value)
    elif loop.name in free_names(*exponents(loop.body)) or loop.name in roles_of(loop.body).indices:
        inside, value = inside.where(apply("is_digit", value)), apply("index", value)
    inside = inside.where(apply("<=", loop.low, value), apply("<", value, loop.high))
    return inside, substitute(loop.body, {loop.name: value})


def branches(tree: Tree) -> tuple[Tree, Tree, Tree] | None:
    """A test that the integer `tree` turns on, and `tree` if it is true and if it is false.

    Only here does `/` arise: a division that leaves nothing over.
    """
    match written_out(tree) or tree:
        case Apply("if", (test, then, otherwise)):
            return test, then, otherwise
        case Apply("min" | "max" as op, (left, right)):
            return apply("<=" if op == "min" else ">=", left, right), left, right
        case Apply("abs", (inside,)):
            return apply(">=", inside, 0), inside, apply("neg", inside)
        case Apply("%", (_, Number(divisor))) as remainder if 2 <= divisor <= _FEW:
            chain: Tree = Number(0)
            for rest in range(1, divisor):
                chain = apply("if", apply("==", remainder, rest), rest, chain)
            return branches(chain)
        case Apply("//", (top, Number(divisor))) if 2 <= divisor <= _FEW:
            if operations(top) & {"terms", "index"} and kind_of(top) is Kind.INTEGER:
                return branches(apply("/", apply("-", top, apply("%", top, divisor)), divisor))
        case Apply("+" | "-" | "*" | "/" | "neg" as op, args):
            for place, arg in enumerate(args):
                if split := branches(arg):
                    then, otherwise = (
                        apply(op, *args[:place], part, *args[place + 1 :]) for part in split[1:]
                    )
                    return split[0], then, otherwise
    return None


def _may_be_negative(context: Product, tree: Tree, automata: Automata) -> bool:
    match tree:
        case Name():
            return False
        case Number(value):
            return value < 0
        case Apply(op) if op in FUNCTIONS and FUNCTIONS[op].least in (0, 1):
            return False
    return not automata.graph(*context.conditions, apply("<", tree, 0)).empty
