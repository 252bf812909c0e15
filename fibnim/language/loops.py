"""A generator's `for` and `if` clauses as nested loops."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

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
    apply,
    substitute,
)


@dataclass(frozen=True)
class Clause:
    """`for name in range(low, high, step) if tests`. With no `high` it is `count(low)`."""

    name: str
    low: Tree
    high: Tree | None
    step: int | None
    tests: tuple[Tree, ...]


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


def _loop(op: str, clause: Clause, *inside: Tree) -> Tree:
    name, low, high, step = clause.name, clause.low, clause.high, clause.step
    if high is None:
        return Endless(op, name, low, *inside)
    kind: Callable[..., Loop] = Extreme if op in ("min", "max") else Over
    if step is None:
        return kind(op, name, low, high, *inside)
    count = apply("neg", apply("//", apply("-", low, high), step))
    value = apply("+", Name("_low"), apply("*", step, Name(name)))
    stepped = (substitute(part, {name: value}) for part in inside)
    loop = kind(op, name, Number(0), Name("_count"), *stepped)
    return substitute(loop, {"_low": low, "_count": count})
