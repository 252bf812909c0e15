"""Telling a claim's heaps from its indices, by how each name is used."""

from collections.abc import Iterator
from dataclasses import dataclass

from fibnim.language.functions import FUNCTIONS
from fibnim.language.numeral_functions import Matches, NumeralFunction
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Call,
    ConstantTable,
    Extreme,
    Loop,
    Name,
    Over,
    Tree,
    children,
    ends_of,
    free_names,
    inside_of,
    walk,
)


@dataclass(frozen=True)
class Roles:
    """An index makes values grow fast. A name that reaches one at all starts from 0."""

    heaps: set[str]
    indices: set[str]
    from_zero: set[str]


def roles_of(*trees: Tree) -> Roles:
    """Definitions must be unfolded.

    >>> from fibnim.language.parser import parse
    >>> roles_of(parse("is_digit(n) == any(fib(k) == n for k in range(n + 2))")).from_zero
    set()
    """
    heaps = _Reach("heap").names(*trees)
    # The end of a loop over indices is often just a bound that is sure to be large enough.
    sizes = frozenset(_plain_heaps(*trees))
    indices = _Reach("k", sizes, remainders=False).names(*trees)
    return Roles(heaps, indices, _Reach("k", sizes).names(*trees))


def places_in_lists(*trees: Tree) -> set[str]:
    """The names that pick a term of a numeral, or an entry of a table."""
    return _Reach("i", frozenset(free_names(*trees)), remainders=False).names(*trees)


def _plain_heaps(*trees: Tree) -> Iterator[str]:
    """The free names that are a heap as they stand, or are compared with a digit inside a loop."""
    for tree in trees:
        if isinstance(tree, Loop):
            inside = [*_plain_heaps(*inside_of(tree)), *_compared_with_digits(*inside_of(tree))]
            yield from (name for name in inside if name != tree.name)
            yield from _plain_heaps(*ends_of(tree))
        else:
            yield from (arg.name for arg in _passed_as("heap", tree) if isinstance(arg, Name))
            yield from _plain_heaps(*children(tree))


def _compared_with_digits(*trees: Tree) -> Iterator[str]:
    for node in walk(*trees):
        if isinstance(node, Apply) and node.op in COMPARISONS:
            for one, other in (node.args, node.args[::-1]):
                if isinstance(one, Name) and any(_passed_as("k", part) for part in walk(other)):
                    yield one.name


def _passed_as(parameter: str, tree: Tree) -> list[Tree]:
    match tree:
        case Apply(op, args) if op in FUNCTIONS:
            names = FUNCTIONS[op].parameters
        case Call(NumeralFunction() | Matches() | ConstantTable() as function, args):
            names = function.parameters
        case _:
            return []
    return [arg for name, arg in zip(names, args, strict=False) if name == parameter]


@dataclass(frozen=True)
class _Reach:
    """The free names that reach a `parameter` through arithmetic alone."""

    parameter: str
    never_by_a_loop: frozenset[str] = frozenset()
    remainders: bool = True

    def names(self, *trees: Tree) -> set[str]:
        found: set[str] = set()
        for tree in trees:
            found.update(*map(self._bare, _passed_as(self.parameter, tree)))
            inside = self.names(*children(tree))
            if isinstance(tree, Loop) and tree.name in inside:
                inside.remove(tree.name)
                if isinstance(tree, Over | Extreme):
                    # In sum(digit(i) for i in range(k)), k is an index too.
                    ends = self._bare(tree.high) & set(free_names(tree))
                    inside |= ends - self.never_by_a_loop
            found |= inside
        return found

    def _bare(self, tree: Tree) -> set[str]:
        if isinstance(tree, Name):
            return {tree.name}
        if not isinstance(tree, Apply) or (tree.op == "%" and not self.remainders):
            return set()
        if tree.op in FUNCTIONS and tree.op not in ("min", "max", "abs"):
            return set()
        return {name for arg in tree.args for name in self._bare(arg)}
