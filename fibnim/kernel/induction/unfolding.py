"""What a proof may assume of a loop, or of a call of a definition. A solver knows nothing else."""

from contextlib import suppress
from dataclasses import replace

from fibnim.errors import InvalidInput
from fibnim.kernel.smt.encoding import within
from fibnim.language.definitions import body_at, descends
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import kind_of, sources
from fibnim.language.tree import (
    FALSE,
    Apply,
    Call,
    Endless,
    Extreme,
    Function,
    Kind,
    Name,
    Number,
    Over,
    Recur,
    Tree,
    Truth,
    all_of,
    apply,
    implies,
    substitute,
    unused_name,
    with_children,
)


def inlined(tree: Tree) -> Tree:
    """With only recursive definitions left, and constants such as 10**20 worked out."""
    tree = with_children(tree, inlined)
    match tree:
        case Call(function, args) if function.body is not None and not function.recursive:
            return inlined(body_at(function, args))
        case Apply("//" | "%", (top, Number(0))) if kind_of(top) is Kind.INTEGER:
            # It keeps the arithmetic linear. To a solver this may be anything, and so may be 0; but
            # a fraction's remainder by 0 is that fraction, and two values would prove anything.
            return Number(0)
        case Apply(_, args) if all(isinstance(arg, Number | Truth) for arg in args):
            with suppress(InvalidInput):
                if not sources(tree):
                    value = evaluate(tree, None, {})
                    return Truth(value) if isinstance(value, bool) else Number(int(value))
    return tree


def unfolding(term: Tree) -> Tree | None:
    """The equation that defines a call, a `sum`, an `all` or an `any`; or where a search starts."""
    match term:
        case Call(function, args) if function.body is not None:
            return apply("==", term, inlined(_founded(body_at(function, args), function)))
        case Over("sum", name, low, high, body):
            last = apply("-", high, 1)
            total = apply("+", replace(term, high=last), substitute(body, {name: last}))
            return apply("==", term, apply("if", apply("<", low, high), total, 0))
        case Over("all" | "any") | Endless("all" | "any"):
            return apply("==", _is_decided(term), decides(term, first_deciding(term)))
        case Endless("min", _, low, _):
            return apply(">=", term, low)
    return None


def at_each(loop: Tree, value: Tree) -> Tree | None:
    """What one value of its name says of an `all`, `any`, `min` or `max`."""
    match loop:
        case Over("all" | "any") | Endless("all" | "any"):
            return implies(decides(loop, value), _is_decided(loop))
        case Endless("min"):
            least = all_of(decides(loop, loop), apply("<=", loop, value))
            return implies(decides(loop, value), least)
        case Extreme("min" | "max" as op, name, low, high, test, body):
            other = Name(unused_name(name, loop))
            reached = apply("==", substitute(body, {name: other}), loop)
            equal = all_of(substitute(test, {name: other}), reached)
            bounds = apply("<=" if op == "min" else ">=", loop, substitute(body, {name: value}))
            counts = all_of(within(loop, value), substitute(test, {name: value}))
            return implies(counts, all_of(bounds, Over("any", other.name, low, high, equal)))
    return None


def first_deciding(loop: Over | Endless) -> Endless:
    """The first witness of an `any`, or exception to an `all`, with no regard to the upper end."""
    return Endless("min", loop.name, loop.low, _deciding_body(loop))


def _deciding_body(loop: Over | Endless) -> Tree:
    return apply("not", loop.body) if loop.op == "all" else loop.body


def decides(loop: Over | Endless, value: Tree) -> Tree:
    return all_of(within(loop, value), substitute(_deciding_body(loop), {loop.name: value}))


def _is_decided(loop: Over | Endless) -> Tree:
    return apply("not", loop) if loop.op == "all" else loop


def _founded(tree: Tree, function: Function) -> Tree:
    """A call that does not descend counts as 0 or false, so that the equation has a solution.

    Without that, F(n) = F(n) + 1 would prove anything. Such a call has no value, and a goal asks
    that every value be defined.
    """
    tree = with_children(tree, lambda child: _founded(child, function))
    if not isinstance(tree, Recur):
        return tree
    nothing = FALSE if function.kind is Kind.TRUTH else Number(0)
    lower = descends(tree.args, tree.caller, tree.descent)
    return apply("if", lower, Call(function, tree.args), nothing)
