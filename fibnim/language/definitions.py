"""What a call of a definition stands for."""

from collections.abc import Sequence

from fibnim.language.tree import (
    FALSE,
    Apply,
    Call,
    Descent,
    Function,
    Kind,
    Name,
    Number,
    Recur,
    Tree,
    all_of,
    apply,
    substitute,
    with_children,
)
from fibnim.language.tree import functions_of as functions_of


def body_at(function: Function, args: Sequence[Tree]) -> Tree:
    """One unfolding. It has the call's value wherever every argument has one."""
    assert function.body is not None
    return substitute(function.body, dict(zip(function.parameters, args, strict=True)))


def unfolded(tree: Tree) -> Tree:
    """The same value, and undefined in the same cases, with only recursive definitions left."""
    tree = with_children(tree, unfolded)
    if not isinstance(tree, Call) or tree.function.body is None or tree.function.recursive:
        return tree
    function = tree.function
    assert function.body is not None
    body = substitute(
        unfolded(function.body), dict(zip(function.parameters, tree.args, strict=True))
    )
    # An argument with no value leaves the call without one, even if the body never reads it.
    if reached := [apply("==", arg, arg) for arg in tree.args if not _is_plain(arg)]:
        never = FALSE if function.kind is Kind.TRUTH else Number(0)
        return apply("if", all_of(*reached), body, never)
    return body


def _is_plain(tree: Tree) -> bool:
    match tree:
        case Apply("+" | "-" | "*" | "neg" | "min" | "max" | "abs", args):
            return all(map(_is_plain, args))
        case Apply("//" | "%", (left, Number(divisor))):
            return divisor != 0 and _is_plain(left)
    return isinstance(tree, Name | Number)


def descends(args: Sequence[Tree], caller: Sequence[Tree], descent: Descent | None = None) -> Tree:
    """No argument is negative, and together they come before `caller`. See `Recur`."""
    if descent is None:
        return all_of(*(apply(">=", arg, 0) for arg in args), _earlier(args, caller))
    there, here = (dict(zip(descent.names, at, strict=True)) for at in (args, caller))
    lower, upper = ([substitute(part, at) for part in descent.measure] for at in (there, here))
    return all_of(substitute(descent.within, there), _earlier(lower, upper))


def _earlier(args: Sequence[Tree], caller: Sequence[Tree]) -> Tree:
    before: Tree = FALSE
    for new, old in reversed(list(zip(args, caller, strict=True))):
        tied = apply("and", apply("==", new, old), before)
        before = (
            apply("<", new, old) if before == FALSE else apply("or", apply("<", new, old), tied)
        )
    return before


def with_calls(tree: Tree, function: Function) -> Tree:
    """A part of `function`'s body with a call for each `Recur`: the same where they descend."""
    tree = with_children(tree, lambda child: with_calls(child, function))
    return Call(function, tree.args) if isinstance(tree, Recur) else tree
