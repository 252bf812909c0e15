"""From a statement's own tree to the quantifier-free goal that a proof must reach."""

from contextlib import suppress
from itertools import count

from fibnim.errors import InvalidInput, Undecided
from fibnim.kernel.induction.proof import Fact
from fibnim.language.definedness import defined
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import sources
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    FALSE,
    TRUE,
    Apply,
    Name,
    Number,
    Over,
    Tree,
    Truth,
    all_of,
    apply,
    free_names,
    implies,
    substitute,
    with_children,
)

_UNROLLED = 24


def goal_of(name: str, statement: Statement) -> Fact:
    """Every value is defined, and the statement holds. Upper ends of ranges are left out."""
    given, holds = statement.given, statement.holds
    whole = all_of(defined(given), implies(given, all_of(defined(holds), holds)))
    goal = _Flattener().flatten(whole, True)
    domain = all_of(*(apply(">=", Name(v.name), v.low) for v in statement.variables))
    return Fact(name, tuple(dict.fromkeys([*statement.names, *free_names(goal)])), domain, goal)


class _Flattener:
    def __init__(self) -> None:
        self._fresh = (Name(f"_{number}") for number in count(1))
        self._unrolled = 0

    def flatten(self, tree: Tree, wanted: bool | None) -> Tree:
        """`wanted` is the value of `tree` that helps the goal, or None if either might."""
        if not free_names(tree) and not sources(tree):
            # Constant arithmetic is done here, since a solver would not know 10**20.
            with suppress(InvalidInput):
                value = evaluate(tree, None, {})
                return Truth(value) if isinstance(value, bool) else Number(int(value))
        match tree:
            case Apply("and" | "or"):
                return with_children(tree, lambda part: self.flatten(part, wanted))
            case Apply("not", (inside,)):
                return apply("not", self.flatten(inside, None if wanted is None else not wanted))
            case Over(op, name, low, high, body) if (op, wanted) in (("all", True), ("any", False)):
                # The goal is for all values of its names, so this one can join them.
                each = next(self._fresh)
                within = self.flatten(all_of(apply("<=", low, each), apply("<", each, high)), None)
                inside = self.flatten(substitute(body, {name: each}), wanted)
                return implies(within, inside) if op == "all" else apply("and", within, inside)
            case Over(op, name, Number(low), Number(high), body):
                self._unrolled += max(high - low, 0)
                if self._unrolled <= _UNROLLED:
                    join, empty = {"all": ("and", TRUE), "any": ("or", FALSE)}.get(
                        op, ("+", Number(0))
                    )
                    total: Tree = empty
                    for value in range(low, high):
                        total = apply(join, total, substitute(body, {name: Number(value)}))
                    return self.flatten(total, wanted)
        if isinstance(tree, Over):
            raise Undecided(f"the checker cannot state this use of {tree.op}(...) without a loop")
        return with_children(tree, lambda part: self.flatten(part, None))
