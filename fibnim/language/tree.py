"""The tree that a claim is parsed to. Every engine reads this, and never the text."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Number:
    value: int


@dataclass(frozen=True)
class Truth:
    value: bool


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Apply:
    """An operator, function or constant (`factor`). `if` has the arguments test, then, else."""

    op: str
    args: tuple["Tree", ...] = ()


@dataclass(frozen=True)
class Over:
    """`all`, `any` or `sum` of `body` for `name` in range(low, high)."""

    op: str
    name: str
    low: "Tree"
    high: "Tree"
    body: "Tree"


Tree: TypeAlias = Number | Truth | Name | Apply | Over

TRUE, FALSE = Truth(True), Truth(False)
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def apply(op: str, *args: Tree | int) -> Apply:
    return Apply(op, tuple(Number(arg) if isinstance(arg, int) else arg for arg in args))


def all_of(*parts: Tree) -> Tree:
    kept = tuple(dict.fromkeys(part for whole in parts for part in conjuncts(whole)))
    return Apply("and", kept) if len(kept) > 1 else kept[0] if kept else TRUE


def implies(premise: Tree, conclusion: Tree) -> Tree:
    if TRUE in (premise, conclusion):
        return conclusion
    return apply("or", apply("not", premise), conclusion)


def conjuncts(tree: Tree) -> list[Tree]:
    if isinstance(tree, Apply) and tree.op == "and":
        return [part for arg in tree.args for part in conjuncts(arg)]
    return [] if tree == TRUE else [tree]


def children(tree: Tree) -> tuple[Tree, ...]:
    if isinstance(tree, Over):
        return tree.low, tree.high, tree.body
    return tree.args if isinstance(tree, Apply) else ()


def with_children(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    if isinstance(tree, Over):
        return Over(tree.op, tree.name, change(tree.low), change(tree.high), change(tree.body))
    return Apply(tree.op, tuple(map(change, tree.args))) if isinstance(tree, Apply) else tree


def walk(*trees: Tree) -> Iterator[Tree]:
    """Every subtree, parents before children and left to right."""
    waiting = list(reversed(trees))
    while waiting:
        tree = waiting.pop()
        yield tree
        waiting.extend(reversed(children(tree)))


def operations(*trees: Tree) -> set[str]:
    return {node.op for node in walk(*trees) if isinstance(node, Apply | Over)}


def has_loop(*trees: Tree) -> bool:
    return any(isinstance(node, Over) for node in walk(*trees))


def free_names(*trees: Tree) -> list[str]:
    """In order of first appearance."""
    names: list[str] = []
    for tree in trees:
        if isinstance(tree, Name):
            names.append(tree.name)
        elif isinstance(tree, Over):
            names += free_names(tree.low, tree.high)
            names += [name for name in free_names(tree.body) if name != tree.name]
        else:
            names += free_names(*children(tree))
    return list(dict.fromkeys(names))


def substitute(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    """Put `values` for free names, all at once. A bound name never captures one of theirs."""
    if isinstance(tree, Name):
        return values.get(tree.name, tree)
    if not isinstance(tree, Over):
        return with_children(tree, lambda child: substitute(child, values))
    taken = {*free_names(*values.values()), *free_names(tree)}
    name = tree.name
    while name in taken:
        name += "_"
    body = substitute(tree.body, {**values, tree.name: Name(name)})
    return Over(tree.op, name, substitute(tree.low, values), substitute(tree.high, values), body)
