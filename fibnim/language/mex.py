"""Recursions that take the least value that none of finitely many options has, as Grundy's does.

Whether such a function has the value v depends only on where it has values up to v. So each level
may be regular although the whole function is not.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial, reduce

from fibnim.language.definedness import defined
from fibnim.language.tree import (
    TRUE,
    Apply,
    Endless,
    Extreme,
    Function,
    Name,
    Number,
    Over,
    Recur,
    Tree,
    all_of,
    apply,
    children,
    free_names,
    substitute,
    unused_name,
    walk,
)

_AtOption = Callable[[Recur], Tree]
_Search = Endless | Extreme


class _OtherShape(Exception):
    pass


@lru_cache(maxsize=256)
def is_mex(function: Function) -> bool:
    """An option may be a sum, whose value is an exclusive or."""
    if not any(map(_is_search, walk(function.body or TRUE))):
        return False
    try:
        every_option(function, lambda _: TRUE)
        has_room(function)
    except _OtherShape:
        return False
    return True


def has_levels(function: Function) -> bool:
    return is_mex(function) and not any(
        isinstance(node, Apply) and node.op == "xor" and not _is_plain(None, node)
        for node in walk(function.body or TRUE)
    )


def equals(tree: Tree, value: Number | Name) -> Tree:
    """`tree == value`, wherever `tree` has one. A search is told where it ends, and so needs no
    rivals; if `value` is a number, it compares nothing with a larger one.
    """
    if isinstance(tree, Apply) and tree.op == "if":
        return apply("if", tree.args[0], *(equals(branch, value) for branch in tree.args[1:]))
    if not isinstance(tree, _Search) or not _is_search(tree):
        return apply("==", tree, value)

    def passes(at: Tree) -> Tree:
        return substitute(_test(tree), {tree.name: at})

    if isinstance(value, Number):
        earlier = [apply("not", passes(Number(less))) for less in range(value.value)]
    else:
        less = unused_name(tree.name, tree, value)
        earlier = [apply("not", Over("any", less, tree.low, value, passes(Name(less))))]
    within = apply("<", value, tree.high) if isinstance(tree, Extreme) else TRUE
    return all_of(apply(">=", value, 0), within, *earlier, passes(value))


def every_option(function: Function, at_option: _AtOption) -> Tree:
    """Each option can be listed, and meets `at_option`.

    The function has a value only where that is so of "descends and has a value", since the round
    of its search that succeeds has looked at every option. With `has_room`, some round does.
    """

    def options(search: _Search) -> Tree:
        return _options(_test(search), True, search.name, at_option)

    each = _cases(function.body or TRUE, at_option, options)
    return all_of(defined(each, eager=True), each)


def has_room(function: Function) -> Tree:
    """A search that ends at a bound has more values to try than there are options."""

    def roomy(search: _Search) -> Tree:
        if isinstance(search, Endless):
            return TRUE
        return apply(">", search.high, _comparisons(search.test, search.name))

    body = function.body or TRUE
    if not any(isinstance(node, Extreme) and _is_search(node) for node in walk(body)):
        return TRUE
    room = _cases(body, lambda _: TRUE, roomy)
    return all_of(defined(room), room)


def _is_search(tree: Tree) -> bool:
    """It is the least natural number that passes a test."""
    match tree:
        case Endless("min", _, Number(0)):
            return True
        case Extreme("min", name, Number(0), _, _, body):
            return body == Name(name)
    return False


def _test(search: _Search) -> Tree:
    return search.body if isinstance(search, Endless) else search.test


def _cases(tree: Tree, at_option: _AtOption, at_search: Callable[[_Search], Tree]) -> Tree:
    match tree:
        case Apply("if", (test, *branches)) if _is_plain(None, test):
            return apply("if", test, *(_cases(each, at_option, at_search) for each in branches))
        case Extreme(high=high) if not _is_plain(None, high):
            raise _OtherShape
        case Endless() | Extreme() if _is_search(tree):
            return at_search(tree)
    return _option(tree, None, at_option)


def _options(tree: Tree, want: bool, name: str, at_option: _AtOption) -> Tree:
    """`tree` is `want` just if no option has the value `name`. This says `at_option` of each."""
    inside = partial(_options, want=want, name=name, at_option=at_option)
    conjunction, loop, comparison = ("and", "all", "!=") if want else ("or", "any", "==")
    match tree:
        case Apply("not", (inner,)):
            return _options(inner, not want, name, at_option)
        case Apply(op, parts) if op == conjunction:
            return Apply("and", tuple(map(inside, parts)))
        case Apply("and" | "or", (*guards, rest)) if _is_plain(name, *guards):
            skipped = (guard if want else apply("not", guard) for guard in guards)
            return apply("or", *skipped, inside(rest))
        case Apply("if", (test, *branches)) if _is_plain(name, test):
            return apply("if", test, *map(inside, branches))
        case Over(op, other, low, high, body) if op == loop and other != name:
            if _is_plain(name, low, high):
                return replace(tree, op="all", body=inside(body))
        case Apply(op, (one, other)) if op == comparison and Name(name) in (one, other):
            return _option(one if other == Name(name) else other, name, at_option)
    if tree == replace(TRUE, value=want):
        return TRUE
    raise _OtherShape


def _option(tree: Tree, name: str | None, at_option: _AtOption) -> Tree:
    match tree:
        case Number(value) if value >= 0:
            return TRUE
        case Recur() if _is_plain(name, *children(tree)):
            return at_option(tree)
        case Apply("xor", parts):
            return all_of(*(_option(part, name, at_option) for part in parts))
    raise _OtherShape


def _comparisons(test: Tree, name: str) -> Tree:
    """No fewer than the times that `test` reads `name`."""
    if isinstance(test, Over):
        each = _comparisons(test.body, name)
        if test.name in free_names(each):
            raise _OtherShape
        return apply("*", apply("max", apply("-", test.high, test.low), 0), each)
    counts = (_comparisons(part, name) for part in children(test) if name in free_names(part))
    own: Tree = Number(int(test == Name(name)))
    return reduce(partial(apply, "+"), counts, own)


def _is_plain(name: str | None, *trees: Tree) -> bool:
    return name not in free_names(*trees) and not any(isinstance(n, Recur) for n in walk(*trees))
