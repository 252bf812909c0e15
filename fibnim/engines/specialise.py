"""A tree for one rule, in integers alone: constants are evaluated and fractions cleared."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from fibnim.engines.faster_forms import with_faster_forms
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.language.definitions import unfolded
from fibnim.language.functions import Kind
from fibnim.language.game import GameFunction
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Call,
    Function,
    Number,
    Tree,
    Truth,
    apply,
    free_names,
    has_loop,
    with_children,
)

_CONSTANT_REACH = 1_000


def constant_model(rule: Rule) -> Model:
    """For constants that are quick to evaluate."""
    return Model(rule, reach=_CONSTANT_REACH)


def specialise(tree: Tree, model: Model) -> Tree:
    """The same value as `tree` in every case, with only recursive definitions left.

    A constant with no value is left as it is. So is a loop, whose work must be counted first, and
    a fraction that only a call can give.
    """
    try:
        return _specialise(with_faster_forms(unfolded(tree), model.rule), model)
    except _OpaqueFraction:
        return tree


@lru_cache(maxsize=8)
def specialised(statement: Statement, rule: Rule) -> tuple[Tree, Tree]:
    """The premise and the conclusion."""
    model = constant_model(rule)
    return specialise(statement.given, model), specialise(statement.holds, model)


@lru_cache(maxsize=64)
def specialised_function(function: Function, rule: Rule) -> Function:
    """A game's function stays as it is, since it is compiled from the game's moves."""
    if function.body is None or isinstance(function, GameFunction):
        return function
    return replace(function, body=specialise(function.body, constant_model(rule)))


class _OpaqueFraction(Exception):
    pass


def _specialise(tree: Tree, model: Model) -> Tree:
    if not free_names(tree) and not has_loop(tree) and kind_of(tree) is not Kind.RATIO:
        with suppress(Undefined, LimitExceeded):
            value = evaluate(tree, model, {})
            return Truth(value) if isinstance(value, bool) else Number(int(value))
    match tree:
        case Call(function, args):
            tree = Call(specialised_function(function, model.rule), args)
        case Apply("lag" | "start"):
            return Number(getattr(model.recurrence(), tree.op))
        case Apply("floor", (inside,)):
            top, bottom = _as_fraction(inside, model)
            return top if bottom == 1 else apply("//", top, bottom)
        case Apply(op, (left, right)) if op in (*COMPARISONS, "//") and _has_fraction(left, right):
            return apply(op, *_over_one_denominator(left, right, model)[:2])
    return with_children(tree, lambda child: _specialise(child, model))


def _has_fraction(*trees: Tree) -> bool:
    return any(kind_of(tree) is Kind.RATIO for tree in trees)


def _as_fraction(tree: Tree, model: Model) -> tuple[Tree, int]:
    """A numerator, and a positive denominator that is the same in every case."""
    if not _has_fraction(tree):
        return _specialise(tree, model), 1
    match tree:
        case Apply("factor"):
            factor = Fraction(evaluate(tree, model, {}))
            return Number(factor.numerator), factor.denominator
        case Apply("neg" | "abs" as op, (inside,)):
            top, bottom = _as_fraction(inside, model)
            return apply(op, top), bottom
        case Apply("*", (left, right)):
            (a, b), (c, d) = _as_fraction(left, model), _as_fraction(right, model)
            return apply("*", a, c), b * d
        case Apply("if", (test, then, otherwise)):
            a, c, bottom = _over_one_denominator(then, otherwise, model)
            return apply("if", _specialise(test, model), a, c), bottom
        case Apply("+" | "-" | "%" | "min" | "max" as op, (left, right)):
            a, c, bottom = _over_one_denominator(left, right, model)
            return apply(op, a, c), bottom
    raise _OpaqueFraction


def _over_one_denominator(left: Tree, right: Tree, model: Model) -> tuple[Tree, Tree, int]:
    (a, b), (c, d) = _as_fraction(left, model), _as_fraction(right, model)
    if b == d:
        return a, c, b
    return a if d == 1 else apply("*", a, d), c if b == 1 else apply("*", c, b), b * d
