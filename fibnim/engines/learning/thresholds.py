"""Where a higher cap only adds moves, one number says who wins at every cap: the least that does.

Such a table has one dimension fewer. It is an ordinary recursion, written here from the moves.
"""

from dataclasses import replace
from functools import lru_cache, partial, reduce

from fibnim.kernel.automata.games import stuck
from fibnim.language.game import Game
from fibnim.language.moves import For, MoveKind, Part
from fibnim.language.tree import (
    Call,
    Endless,
    Function,
    Kind,
    Name,
    Number,
    Recur,
    Tree,
    Truth,
    all_of,
    any_of,
    apply,
    free_names,
    substitute,
)

NEVER = 2**40
# No cap is tried past this many times the position's other numbers together.
_HIGHEST_CAP = 4

_FOUND, _BOUND = Name("found"), Name("bound")
_OR_NEVER = Function(
    "or_never",
    ("found", "bound"),
    Kind.INTEGER,
    apply("if", apply(">", _FOUND, _BOUND), NEVER, _FOUND),
)


@lru_cache(maxsize=64)
def least_cap(game: Game, cap: str, value: int) -> Function:
    """Of the position's other numbers: the least cap that allows a move to this Grundy value, or
    for the value 0 a winning move. If none does, it is `NEVER`.
    """
    place = game.position.index(cap)
    names = game.position[:place] + game.position[place + 1 :]
    here: Part = tuple(map(Name, names))

    def wanted(part: Part) -> Tree:
        others, at = part[:place] + part[place + 1 :], part[place]
        above = (apply("<=", Call(least_cap(game, cap, v), others), at) for v in range(value))
        moves_on = apply(
            "not", substitute(stuck(game), dict(zip(game.position, part, strict=True)))
        )
        return all_of(*above, apply(">", Recur(Kind.INTEGER, others, here), at), moves_on)

    ends = Truth(value == 0 and not game.misere)
    some = (_added(m, cap).over("any", wanted(*m.parts) if m.parts else ends) for m in game.moves)
    bound = apply("*", _HIGHEST_CAP, reduce(partial(apply, "+"), (*here, Number(2))))
    test = apply("or", apply(">", Name(cap), bound), all_of(game.descent.within, any_of(*some)))
    least = Call(_OR_NEVER, (Endless("min", cap, Number(0), test), bound))
    return Function("least_cap", names, Kind.INTEGER, least)


def _added(move: MoveKind, cap: str) -> MoveKind:
    """Fewer of its options, among them all that a cap one lower does not allow."""
    capped = [each for each in move.clauses if cap in free_names(*MoveKind((each,), ()).trees)]
    if len(capped) != 1 or not isinstance(loop := capped[0], For) or cap in free_names(loop.low):
        return move
    before = substitute(loop.high, {cap: apply("-", Name(cap), 1)})
    low = apply("if", apply("==", Name(cap), 0), loop.low, apply("max", loop.low, before))
    clauses = (replace(loop, low=low) if each is loop else each for each in move.clauses)
    return MoveKind(tuple(clauses), move.parts)
