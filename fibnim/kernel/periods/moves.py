"""Showing that a game's moves, however they are spelt, are those of a take-and-break game."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import permutations

from fibnim.errors import InvalidInput
from fibnim.kernel.induction.goals import goal_of
from fibnim.kernel.periods.cases import decide
from fibnim.kernel.periods.certificate import TakeAndBreak
from fibnim.kernel.periods.progressions import Unsteady
from fibnim.kernel.smt.agreement import require_valid
from fibnim.kernel.theorem import NotProved
from fibnim.language.definitions import descends
from fibnim.language.game import Game
from fibnim.language.moves import For, MoveKind, Test
from fibnim.language.statement import Statement, Variable
from fibnim.language.tree import (
    TRUE,
    Name,
    Number,
    Tree,
    all_of,
    any_of,
    apply,
    implies,
    substitute,
)
from fibnim.language.written_moves import HEAP, leaving

_MOST_TAKES = 256
_HEAP = Name(HEAP)


@lru_cache(maxsize=64)
def require_moves(game: Game, rules: TakeAndBreak) -> tuple[str, ...]:
    """Every heap from 1 on is a position, and has just these options. Names any solvers asked."""
    step = f"the moves of {game.name}"
    if len(game.position) != 1 or game.needs_rule or game.grundy.body is None:
        raise NotProved(step, "it is not a game on one heap whose sums are exclusive ors")
    if len(rules.takes) > _MOST_TAKES or any(len(move.parts) > 3 for move in game.moves):
        raise NotProved(step, f"it has more than {_MOST_TAKES} kinds of take, or three parts")
    standard = tuple(_standard_moves(rules))
    if (game.moves, game.given, game.measure) == (standard, TRUE, (_HEAP,)):
        return ()
    return tuple(
        dict.fromkeys(
            solver
            for condition in _same_options(game, standard)
            for solver in _require(step, condition, rules)
        )
    )


def _require(step: str, condition: Tree, rules: TakeAndBreak) -> tuple[str, ...]:
    """For every heap. Only a loop that grows with the heap needs the solvers."""
    statement = Statement(TRUE, condition, (Variable(HEAP, 0, None, False),))
    with suppress(Unsteady, InvalidInput):
        if decide(statement, (), {HEAP: (2 * rules.largest_take + 3, 1)}, None).failure is not None:
            raise NotProved(step, "they are not the moves that the table is for")
        return ()
    goal = goal_of(step, statement)
    return require_valid(step, implies(goal.given, goal.holds))


def _standard_moves(rules: TakeAndBreak) -> Iterator[MoveKind]:
    for take, parts in rules.takes:
        move = leaving(take, parts)
        if rules.unequal and parts == 2:
            move = replace(move, clauses=(*move.clauses, Test(apply("!=", *_heaps(move)))))
        yield move
    if rules.any_take_from is not None:
        end = apply("-", _HEAP, rules.any_take_from - 1)
        yield MoveKind((For("a", Number(0), end),), ((Name("a"),),))


def _same_options(game: Game, standard: Sequence[MoveKind]) -> Iterator[Tree]:
    here = {game.position[0]: _HEAP}
    own = [move.substituted(here, ("a", "b")) for move in game.moves]
    is_position = substitute(game.descent.within, here)

    def among(move: MoveKind, others: Sequence[MoveKind]) -> Tree:
        return any_of(*(other.over("any", _same_heaps(move, other)) for other in others))

    yield any_of(is_position, apply("==", _HEAP, 0))
    for move in own:
        lower = (descends(part, (_HEAP,), game.descent) for part in move.parts)
        yield implies(is_position, move.over("all", all_of(*lower, among(move, standard))))
    for move in standard:
        yield move.over("all", among(move, own))


def _same_heaps(one: MoveKind, other: MoveKind) -> Tree:
    """In some order. An empty heap has no move, so it is as good as none."""
    count = max(len(one.parts), len(other.parts))
    ours, theirs = ([*_heaps(move), *[Number(0)] * count][:count] for move in (one, other))
    orders = dict.fromkeys(permutations(theirs))
    return any_of(*(all_of(*map(partial(apply, "=="), ours, order)) for order in orders))


def _heaps(move: MoveKind) -> list[Tree]:
    return [heap for (heap,) in move.parts]
