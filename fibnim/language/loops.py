"""A generator's `for` and `if` clauses as nested loops."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

from fibnim.language.tree import (
    TRUE,
    Endless,
    Extreme,
    Loop,
    Name,
    Number,
    Over,
    Tree,
    all_of,
    any_of,
    apply,
    free_names,
    substitute,
    unused_name,
)


@dataclass(frozen=True)
class Clause:
    """`for name in range(low, high, step) if tests`. With no `high` it is `count(low)`.

    With `listed`, it runs over those values instead, and `low` and `high` bound their places.
    """

    name: str
    low: Tree
    high: Tree | None
    step: int | None
    tests: tuple[Tree, ...]
    listed: tuple[Tree, ...] = ()


def nested(op: str, body: Tree, clauses: Sequence[Clause], checked: Callable[[Tree], Tree]) -> Tree:
    """`checked` sees each tree as it grows, and may refuse it."""
    if op in ("min", "max"):
        return _extreme(op, body, clauses, checked)
    for clause in reversed(clauses):
        for test in reversed(clause.tests):
            kept = {"all": apply("or", apply("not", test), body), "any": apply("and", test, body)}
            body = checked(kept.get(op, apply("if", test, body, 0)))
        body = checked(_loop(op, clause, body))
    return body


def _extreme(
    op: str, body: Tree, clauses: Sequence[Clause], checked: Callable[[Tree], Tree]
) -> Tree:
    # An inner loop with nothing in it is passed over; only the whole must have something.
    inner_has_some: Tree = TRUE
    for clause in reversed(clauses):
        test = all_of(*clause.tests, inner_has_some)
        if clause.high is None:
            return Endless("min", clause.name, clause.low, test)
        body, inner_has_some = checked(_loop(op, clause, test, body)), _loop("any", clause, test)
    return body


def _total(*parts: Tree) -> Tree:
    return reduce(partial(apply, "+"), parts)


def _loop(op: str, clause: Clause, *inside: Tree) -> Tree:
    name, low, high, step = clause.name, clause.low, clause.high, clause.step
    if high is None:
        return Endless(op, name, low, *inside)
    kind: Callable[..., Loop] = Extreme if op in ("min", "max") else Over
    if clause.listed and kind is Over:
        steps = [substitute(inside[0], {name: value}) for value in clause.listed]
        return {"all": all_of, "any": any_of, "sum": _total}[op](*steps)
    if clause.listed:
        place = Name(unused_name(name, *clause.listed, *inside))
        value = clause.listed[-1]
        for at, entry in reversed(list(enumerate(clause.listed[:-1]))):
            value = apply("if", apply("==", place, at), entry, value)
        return kind(op, place.name, low, high, *(substitute(p, {name: value}) for p in inside))
    if step is None:
        return kind(op, name, low, high, *inside)
    counter, count, value = stepped(clause, *inside)
    return kind(op, counter, Number(0), count, *(substitute(p, {name: value}) for p in inside))


def stepped(clause: Clause, *inside: Tree) -> tuple[str, Tree, Tree]:
    """For a range with a step: a name that counts from 0, the count, and the clause's value."""
    assert clause.high is not None
    assert clause.step is not None
    counter = clause.name
    if counter in free_names(clause.low):
        counter = unused_name(counter, clause.low, *inside)
    count = apply("neg", apply("//", apply("-", clause.low, clause.high), clause.step))
    return counter, count, apply("+", clause.low, apply("*", clause.step, Name(counter)))
