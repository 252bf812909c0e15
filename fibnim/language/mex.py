"""Recursions that take the least value that none of finitely many options has, as Grundy's does.

Whether such a function has the value v depends only on where it has values up to v. So each level
may be regular although the whole function is not.
"""

from collections.abc import Callable
from dataclasses import replace

from fibnim.language.definedness import defined
from fibnim.language.tree import (
    TRUE,
    Apply,
    Endless,
    Function,
    Name,
    Number,
    Over,
    Recur,
    Tree,
    all_of,
    apply,
    free_names,
    walk,
)

_AtOption = Callable[[Recur], Tree]
_AllOptions = Callable[[_AtOption], Tree]


class _OtherShape(Exception):
    pass


def has_levels(function: Function) -> bool:
    if function.body is None or not any(isinstance(node, Endless) for node in walk(function.body)):
        return False
    try:
        level(function, 0)
    except _OtherShape:
        return False
    return True


def level(function: Function, value: int) -> Tree:
    """The body of `function == value`. It compares a `Recur` only with numbers up to `value`."""

    def least(options: _AllOptions) -> Tree:
        def unseen(number: int) -> Tree:
            return options(lambda option: apply("!=", option, number))

        return all_of(*(apply("not", unseen(number)) for number in range(value)), unseen(value))

    assert function.body is not None
    return _cases(function.body, lambda result: apply("==", result, value), least)


def every_option(function: Function, at_option: _AtOption) -> Tree:
    """Each option can be listed, and meets `at_option`.

    The function has a value just where that is so of "descends and has a value", since its search
    then ends, and the last round of the search has looked at every option.
    """

    def at_result(result: Tree) -> Tree:
        return at_option(result) if isinstance(result, Recur) else TRUE

    assert function.body is not None
    each = _cases(function.body, at_result, lambda options: options(at_option))
    return all_of(defined(each, eager=True), each)


def _cases(
    tree: Tree, result: Callable[[Tree], Tree], least: Callable[[_AllOptions], Tree]
) -> Tree:
    match tree:
        case Apply("if", (test, *branches)) if _is_plain(None, test):
            return apply("if", test, *(_cases(branch, result, least) for branch in branches))
        case Number(value) if value >= 0:
            return result(tree)
        case Recur(_, args) if _is_plain(None, *args):
            return result(tree)
        case Endless("min", name, Number(0), body):
            return least(lambda at_option: _options(body, name, at_option))
    raise _OtherShape


def _options(tree: Tree, name: str, at_option: _AtOption) -> Tree:
    """`tree` says that no option has the value `name`. This says `at_option` of each instead."""
    match tree:
        case Apply("and", parts):
            return Apply("and", tuple(_options(part, name, at_option) for part in parts))
        case Apply("or", (skipped, rest)) if _is_plain(name, skipped):
            return apply("or", skipped, _options(rest, name, at_option))
        case Over("all", other, low, high, body) if other != name and _is_plain(name, low, high):
            return replace(tree, body=_options(body, name, at_option))
        case Apply("!=", (Recur() as option, sought)) if sought == Name(name):
            if _is_plain(name, *option.args, *option.caller):
                return at_option(option)
    raise _OtherShape


def _is_plain(name: str | None, *trees: Tree) -> bool:
    return name not in free_names(*trees) and not any(isinstance(n, Recur) for n in walk(*trees))
