"""From a statement's own tree to the goal that a proof must reach.

A solver's functions are total, so a goal is read with any value at all in place of an undefined
one. It includes that every value is defined, and so that choice makes no difference.
"""

from functools import lru_cache
from itertools import count

from fibnim.kernel.induction.proof import Fact
from fibnim.kernel.induction.unfolding import inlined
from fibnim.kernel.smt.encoding import within
from fibnim.kernel.substitution import ranges
from fibnim.kernel.theorem import NotProved
from fibnim.language.definedness import defined
from fibnim.language.definitions import descends, with_calls
from fibnim.language.game import Game, GameFunction
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    FALSE,
    TRUE,
    Apply,
    Call,
    Endless,
    HasValue,
    Loop,
    Name,
    Number,
    Over,
    Tree,
    all_of,
    apply,
    free_names,
    implies,
    substitute,
    with_children,
)

_UNROLLED = 24


@lru_cache(maxsize=64)
def goal_of(name: str, statement: Statement, *, eager: bool = True) -> Fact:
    """Every value is defined, and the statement holds.

    With `eager`, every step of a loop must have a value, which is more than the statement says.
    """
    given, holds = statement.given, statement.holds
    has_given, has_holds = defined(given, eager=eager), defined(holds, eager=eager)
    whole = all_of(has_given, implies(given, all_of(has_holds, holds)))
    goal = _Flattener().flatten(inlined(whole), True)
    names = tuple(dict.fromkeys([*statement.names, *free_names(goal)]))
    return Fact(name, names, ranges(statement), goal)


def descent_goal(total: Fact) -> Fact:
    """`total` says that a recursion has a value. That follows by induction from this goal: from
    any position, or any natural numbers, every call that the recursion can make descends.
    """
    here, claimed = tuple(map(Name, total.names)), total.holds
    has = claimed.function if isinstance(claimed, Call) and claimed.args == here else None
    if not isinstance(has, HasValue) or has.parameters != total.names or has.of.body is None:
        raise NotProved(total.name, "it does not say that a recursion has a value")
    if isinstance(has.of, GameFunction):
        domain, ends = has.of.game.descent.within, _every_move_descends(has.of.game)
        condition = all_of(defined(ends, eager=True), ends)
    else:
        domain = all_of(*(apply(">=", name, 0) for name in here))
        condition = with_calls(defined(has.of.body, eager=True), has.of)
    whole = all_of(implies(total.given, domain), implies(domain, condition))
    goal = _Flattener().flatten(inlined(whole), True)
    return Fact(total.name, tuple(free_names(*here, goal)), TRUE, goal)


def _every_move_descends(game: Game) -> Tree:
    here = tuple(map(Name, game.position))
    return all_of(
        *(
            move.over("all", all_of(*(descends(part, here, game.descent) for part in move.parts)))
            for move in game.moves
        )
    )


class _Flattener:
    """It takes out the loops that are easy to state without one."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._unrolled = 0

    def flatten(self, tree: Tree, wanted: bool | None) -> Tree:
        """`wanted` is the value of `tree` that helps the goal, or None if either might."""
        match tree:
            case Apply("and" | "or"):
                return with_children(tree, lambda part: self.flatten(part, wanted))
            case Apply("not", (inside,)):
                return apply("not", self.flatten(inside, None if wanted is None else not wanted))
            case Over() | Endless() if (tree.op, wanted) in (("all", True), ("any", False)):
                # The goal is for all values of its names, so this one can join them.
                each = Name(f"_{tree.name}_{next(self._numbers)}")
                inside = self.flatten(within(tree, each), None)
                body = self.flatten(substitute(tree.body, {tree.name: each}), wanted)
                return implies(inside, body) if wanted else apply("and", inside, body)
            case Over(op, name, Number(low), Number(high), body) if (
                self._unrolled + high - low <= _UNROLLED
            ):
                self._unrolled += max(high - low, 0)
                join, empty = {"all": ("and", TRUE), "any": ("or", FALSE)}.get(op, ("+", Number(0)))
                total: Tree = empty
                for value in range(low, high):
                    total = apply(join, total, substitute(body, {name: Number(value)}))
                return self.flatten(inlined(total), wanted)
        if isinstance(tree, Loop):
            return tree
        return with_children(tree, lambda part: self.flatten(part, None))
