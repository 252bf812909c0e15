"""The terms that a search has met, each in one spelling, so that k + 1 - 1 is just k."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from fibnim.kernel.smt.encoding import Encoder, Term, lifted
from fibnim.language.functions import FUNCTIONS
from fibnim.language.tree import (
    Apply,
    Call,
    Endless,
    Loop,
    Name,
    Number,
    Tree,
    apply,
    children,
    walk,
    with_children,
)

Multiples: TypeAlias = dict[Tree, int]

_INTERPRETED = frozenset(("min", "max", "abs", "floor"))
_NESTED_WITNESS = 15
_LINEAR = ("+", "-", "*", "neg")


def linear(tree: Tree) -> tuple[Multiples, int]:
    """`tree` as a sum of multiples of other terms, and a constant."""
    multiples: Multiples = {}

    def add(part: Tree, times: int) -> int:
        match part:
            case Number(value):
                return times * value
            case Apply("+" | "-" as op, (left, right)):
                return add(left, times) + add(right, times if op == "+" else -times)
            case Apply("neg", (inside,)):
                return add(inside, -times)
            case Apply("*", (Number(value), other)) | Apply("*", (other, Number(value))):
                return add(other, times * value)
        multiples[part] = multiples.get(part, 0) + times
        return 0

    constant = add(tree, 1)
    return {term: times for term, times in multiples.items() if times}, constant


def written(multiples: Multiples, constant: int) -> Tree:
    total: Tree | None = None
    parts = sorted(((t, n) for t, n in multiples.items() if n), key=lambda item: item[1] < 0)
    if constant and (not parts or parts[0][1] < 0):
        total, constant = Number(constant), 0
    for term, times in parts:
        size = times if total is None else abs(times)
        multiple = term if size == 1 else apply("*", size, term)
        total = multiple if total is None else apply("+" if times > 0 else "-", total, multiple)
    if total is None or constant == 0:
        return total or Number(0)
    return apply("+" if constant > 0 else "-", total, abs(constant))


def plus(tree: Tree, offset: int) -> Tree:
    multiples, constant = linear(tree)
    return written(multiples, constant + offset)


def solved(pattern: Tree, name: str, value: Tree) -> Tree | None:
    """What `name` must be for `pattern`, which is linear in it, to be `value`."""
    multiples, constant = linear(pattern)
    times = multiples.pop(Name(name), 0)
    if times == 0:
        return None
    rest, offset = linear(apply("-", value, written(multiples, constant)))
    if offset % times == 0 and all(each % times == 0 for each in rest.values()):
        return written({term: each // times for term, each in rest.items()}, offset // times)
    return apply("//", written(rest, offset), times)


def is_application(tree: Tree) -> bool:
    """A solver knows nothing of it but what it is told."""
    if isinstance(tree, Apply):
        if tree.op == "**":
            return not isinstance(tree.args[1], Number)
        return tree.op in ("&", "|", "<<", ">>") or (
            tree.op in FUNCTIONS and tree.op not in _INTERPRETED
        )
    return isinstance(tree, Call | Loop)


def head_and_args(application: Tree) -> tuple[Hashable, tuple[Tree, ...]]:
    if isinstance(application, Apply):
        return application.op, application.args
    if isinstance(application, Call):
        return application.function, application.args
    assert isinstance(application, Loop)
    return lifted(application)


def outside_loops(*trees: Tree) -> Iterator[Tree]:
    """Every part that no bound name reaches, parents first."""
    waiting = list(reversed(trees))
    while waiting:
        tree = waiting.pop()
        yield tree
        waiting.extend(reversed(lifted(tree)[1] if isinstance(tree, Loop) else children(tree)))


def applications(*trees: Tree) -> list[Tree]:
    return list(dict.fromkeys(filter(is_application, outside_loops(*trees))))


class QuickEncoder(Encoder):
    """One search writes the same terms many times over, so this one remembers them."""

    def __init__(self) -> None:
        super().__init__()
        self._written: dict[int, tuple[Tree, Term]] = {}

    def _term(self, tree: Tree) -> Term:
        if (known := self._written.get(id(tree))) is None:
            # Holding the tree keeps its id from being reused.
            known = self._written[id(tree)] = tree, super()._term(tree)
        return known[1]


@dataclass(frozen=True)
class Application:
    """`args` are numbers in a `Terms`."""

    head: Hashable
    args: tuple[int, ...]
    tree: Tree
    size: int


class Terms:
    """Each term has a number, which is far quicker to compare than its tree."""

    def __init__(self) -> None:
        self.trees: list[Tree] = []
        self.sizes: list[int] = []
        self._numbers: dict[Tree, int] = {}
        self._applications: dict[Tree, Application] = {}

    def number(self, tree: Tree) -> int:
        if (found := self._numbers.get(tree)) is None:
            tidy = self._tidied(tree)
            size = self._size(tidy)
            found = self._numbers[tree] = self._numbers.setdefault(tidy, len(self.trees))
            if found == len(self.trees):
                self.trees.append(tidy)
                self.sizes.append(size)
        return found

    def tidy(self, tree: Tree) -> Tree:
        return self.trees[self.number(tree)]

    def application(self, tree: Tree) -> Application:
        if (found := self._applications.get(tree)) is None:
            head, args = head_and_args(tree)
            number = self.number(tree)
            found = self._applications[tree] = Application(
                head, tuple(map(self.number, args)), self.trees[number], self.sizes[number]
            )
        return found

    def _tidied(self, tree: Tree) -> Tree:
        # A loop's body is its name to a solver, so it must stay as it is.
        if isinstance(tree, Endless):
            return replace(tree, low=self.tidy(tree.low))
        if isinstance(tree, Loop):
            return replace(tree, low=self.tidy(tree.low), high=self.tidy(tree.high))
        tree = with_children(tree, self.tidy)
        if not isinstance(tree, Apply) or tree.op not in _LINEAR:
            return tree
        multiples, constant = linear(tree)
        in_order = sorted(multiples, key=lambda term: self._numbers.get(term, 0))
        return written({term: multiples[term] for term in in_order}, constant)

    def _size(self, tree: Tree) -> int:
        if isinstance(tree, Loop) and tree.op in ("min", "max"):
            # A witness is as likely to matter as a variable is, unless it is built on others.
            nested = sum(isinstance(node, Endless) for node in walk(*children(tree)))
            return 1 + _NESTED_WITNESS * nested
        if isinstance(tree, Loop):
            return 1 + max(map(self._size, lifted(tree)[1]))
        return 1 + sum(map(self._size, children(tree)))
