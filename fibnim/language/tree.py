"""The tree that a claim is parsed to. Every engine reads this, and never the text.

A tree carries the definitions that it calls, so it means the same wherever it is sent.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

Value: TypeAlias = int | bool | Fraction


class Kind(Enum):
    TRUTH = "true or false"
    INTEGER = "an integer"
    RATIO = "a fraction"


class Source(Enum):
    """Where a function's value comes from."""

    ARITHMETIC = "arithmetic"
    RULES = "the rules alone"
    NUMERALS = "the numerals"
    FACTOR = "the factor"
    GAME = "a game's moves"


@dataclass(frozen=True, eq=False)
class Function:
    """Its meaning is a `body` over its parameters, or else `value`, in Python.

    `value` takes a `Model` and then the arguments, which meet `domain`, a text in the claim
    language. No value is below `least`. A subclass says where a derived function came from.
    """

    name: str
    parameters: tuple[str, ...]
    kind: Kind
    body: "Tree | None" = None
    value: Callable[..., Value] | None = None
    domain: str = "True"
    source: Source = Source.ARITHMETIC
    least: int | None = None
    # A helper has a name only in the written proofs.
    helper: bool = False

    def __post_init__(self) -> None:
        if self.body is not None and (self.value is not None or self.domain != "True"):
            raise TypeError("a function with a body has no other value or domain")

    def called_with(self, count: int) -> "Function":
        """What a call with that many arguments means. A last parameter `*heap` takes several."""
        return self

    @property
    def defined_like(self) -> "Function":
        """One that has a value in just the same cases, and whose body or domain says which."""
        return self

    @cached_property
    def recursive(self) -> bool:
        return self.body is not None and any(isinstance(node, Recur) for node in walk(self.body))

    @cached_property
    def _hash(self) -> int:
        return hash((self.name, self.body))

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, object]:
        # A hash is good for one process only.
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Function)
            and (type(self), self._hash) == (type(other), other._hash)
            and self.__getstate__() == other.__getstate__()
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class ConstantTable(Function):
    """`entries[i]`. Its body says the same, and has no value outside the table."""

    entries: tuple[int, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class HasValue(Function):
    """The recursive predicate that says where the recursive definition `of` has a value."""

    of: Function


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
    """An operator, or a built-in function or constant. `if` has the arguments test, then, else."""

    op: str
    args: tuple["Tree", ...] = ()


@dataclass(frozen=True)
class Call:
    """A function that a theory adds to the built-in ones. Every argument is evaluated first."""

    function: Function
    args: tuple["Tree", ...] = ()


@dataclass(frozen=True)
class Descent:
    """Why a game's play ends: a move keeps to `within`, and lowers `measure` as in a dictionary.

    Both are trees over `names`. `within` has a value everywhere, and where it holds no name and no
    part of the measure is negative or undefined. `about` and `given` are for messages.
    """

    names: tuple[str, ...]
    within: "Tree"
    measure: tuple["Tree", ...]
    about: str
    given: "Tree"


@dataclass(frozen=True)
class Recur:
    """A body's call of its own function. It has a value only if `args` descend from `caller`.

    With no `descent`, they must be natural numbers that come earlier, as in a dictionary.
    """

    kind: Kind
    args: tuple["Tree", ...]
    caller: tuple["Tree", ...]
    name: str = "itself"
    descent: Descent | None = None


@dataclass(frozen=True)
class Over:
    """`all`, `any` or `sum` of `body` for `name` in range(low, high)."""

    op: str
    name: str
    low: "Tree"
    high: "Tree"
    body: "Tree"


@dataclass(frozen=True)
class Extreme:
    """`min` or `max` of `body` for `name` in range(low, high) if `test`. It needs one such."""

    op: str
    name: str
    low: "Tree"
    high: "Tree"
    test: "Tree"
    body: "Tree"


@dataclass(frozen=True)
class Endless:
    """`all` or `any` of `body` for `name` from `low` on; or `min`, the least `name` with `body`."""

    op: str
    name: str
    low: "Tree"
    body: "Tree"


Loop: TypeAlias = Over | Extreme | Endless
Tree: TypeAlias = Number | Truth | Name | Apply | Call | Recur | Over | Extreme | Endless

TRUE, FALSE = Truth(True), Truth(False)
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def apply(op: str, *args: Tree | int) -> Apply:
    return Apply(op, tuple(Number(arg) if isinstance(arg, int) else arg for arg in args))


def all_of(*parts: Tree) -> Tree:
    listed = [part for whole in parts if whole is not TRUE for part in conjuncts(whole)]
    kept = tuple(dict.fromkeys(listed) if len(listed) > 1 else listed)
    return Apply("and", kept) if len(kept) > 1 else kept[0] if kept else TRUE


def any_of(*parts: Tree) -> Tree:
    return Apply("or", parts) if len(parts) > 1 else parts[0] if parts else FALSE


def implies(premise: Tree, conclusion: Tree) -> Tree:
    if TRUE in (premise, conclusion):
        return conclusion
    return apply("or", apply("not", premise), conclusion)


def conjuncts(tree: Tree) -> list[Tree]:
    if isinstance(tree, Apply) and tree.op == "and":
        return [part for arg in tree.args for part in conjuncts(arg)]
    return [] if tree == TRUE else [tree]


def ends_of(loop: Loop) -> tuple[Tree, ...]:
    """The parts of a loop that its name does not reach."""
    return (loop.low,) if isinstance(loop, Endless) else (loop.low, loop.high)


def inside_of(loop: Loop) -> tuple[Tree, ...]:
    return (loop.test, loop.body) if isinstance(loop, Extreme) else (loop.body,)


def children(tree: Tree) -> tuple[Tree, ...]:
    if isinstance(tree, Apply | Call):
        return tree.args
    if isinstance(tree, Recur):
        return *tree.args, *tree.caller
    return (*ends_of(tree), *inside_of(tree)) if isinstance(tree, Loop) else ()


def with_children(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    if isinstance(tree, Apply):
        return Apply(tree.op, tuple(map(change, tree.args)))
    if isinstance(tree, Call):
        return Call(tree.function, tuple(map(change, tree.args)))
    if isinstance(tree, Recur):
        args, caller = tuple(map(change, tree.args)), tuple(map(change, tree.caller))
        return replace(tree, args=args, caller=caller)
    if isinstance(tree, Loop):
        return type(tree)(tree.op, tree.name, *map(change, children(tree)))
    return tree


def walk(*trees: Tree) -> Iterator[Tree]:
    """Every subtree, parents before children and left to right. It enters no definition."""
    waiting = list(reversed(trees))
    while waiting:
        tree = waiting.pop()
        yield tree
        waiting.extend(reversed(children(tree)))


def functions_of(*trees: Tree) -> list[Function]:
    """Every function that the trees `Call`, directly or not, each after those that it calls."""
    found: dict[Function, None] = {}

    def visit(*parts: Tree) -> None:
        for node in walk(*parts):
            if isinstance(node, Call) and node.function not in found:
                visit(node.function.body or TRUE)
                found[node.function] = None

    visit(*trees)
    return list(found)


def walk_definitions(*trees: Tree) -> Iterator[Tree]:
    """`walk`, and then once through each definition that the trees use."""
    nodes = list(walk(*trees))
    yield from nodes
    if calls := [node for node in nodes if isinstance(node, Call)]:
        yield from walk(*(function.body or TRUE for function in functions_of(*calls)))


def operations(*trees: Tree) -> set[str]:
    """The operators, built-in functions and loops that the trees or their definitions use."""
    return {node.op for node in walk_definitions(*trees) if isinstance(node, Apply | Loop)}


def has_loop(*trees: Tree) -> bool:
    """Evaluating them may repeat: there is a loop or a recursion, perhaps in a definition."""
    return any(isinstance(node, Loop | Recur) for node in walk_definitions(*trees))


def free_names(*trees: Tree) -> list[str]:
    """In order of first appearance."""
    names: list[str] = []
    for tree in trees:
        if isinstance(tree, Name):
            names.append(tree.name)
        elif isinstance(tree, Loop):
            names += free_names(*ends_of(tree))
            names += [name for name in free_names(*inside_of(tree)) if name != tree.name]
        else:
            names += free_names(*children(tree))
    return list(dict.fromkeys(names))


def substitute(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    """Put `values` for free names, all at once. A bound name never captures one of theirs."""
    if isinstance(tree, Name):
        return values.get(tree.name, tree)
    if not isinstance(tree, Loop):
        return with_children(tree, lambda child: substitute(child, values))
    name = unused_name(tree.name, tree, *values.values())
    inner = {**values, tree.name: Name(name)}
    ends = (substitute(end, values) for end in ends_of(tree))
    return type(tree)(tree.op, name, *ends, *(substitute(part, inner) for part in inside_of(tree)))


def with_definitions(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    """`change` applied to each node, children first, here and in the user's own definitions."""
    done: dict[Function, Function] = {}

    def visit(node: Tree) -> Tree:
        node = with_children(node, visit)
        if isinstance(node, Call) and type(old := node.function) is Function and old.body:
            if old not in done:
                done[old] = replace(old, body=visit(old.body))
            node = Call(done[old], node.args)
        return change(node)

    return visit(tree)


def unused_name(name: str, *trees: Tree) -> str:
    """`name`, lengthened until it is free in none of the trees."""
    taken = set(free_names(*trees))
    while name in taken:
        name += "_"
    return name
