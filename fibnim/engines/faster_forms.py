"""The winners of a game with a cap, by way of each position's least winning take.

A larger cap only adds moves, so the mover wins just where that take is within the cap. A table of
those takes needs no side for the cap.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial, reduce

from fibnim.engines.compiler.linear import (
    ONE,
    bounds_on,
    facts_of,
    follows,
    is_plain,
    parts_of,
    stated_facts,
)
from fibnim.engines.compiler.moves import conditions, is_good
from fibnim.games.caps import Factor, Rule
from fibnim.language.definitions import unfolded
from fibnim.language.functions import declared
from fibnim.language.game import Game, GameFunction
from fibnim.language.kinds import sources
from fibnim.language.moves import For, MoveKind, Part
from fibnim.language.tree import (
    FALSE,
    TRUE,
    Apply,
    Call,
    Endless,
    Function,
    Kind,
    Name,
    Number,
    Recur,
    Source,
    Tree,
    all_of,
    any_of,
    apply,
    free_names,
    substitute,
    with_children,
)

LONGEST_REPLY = 2**31 - 1
LISTED_REPLY = declared(
    "reply(take)",
    lambda model, take: min(model.rule.reply(take), LONGEST_REPLY),
    "take >= 1",
    source=Source.RULES,
)
"""It allows as much as the reply does. Compiled code has it once all before it are listed."""

_TAKE = Name("#least")
_NO_VALUE = apply("==", apply("//", 0, 0), 0)


def with_faster_forms(tree: Tree, rule: Rule) -> Tree:
    """The same value, and undefined in the same cases."""
    match tree := with_children(tree, partial(with_faster_forms, rule=rule)):
        case Call(GameFunction(kind=Kind.TRUTH, game=game), args):
            if (place := cap_of(game, rule)) is not None:
                at = dict(zip(game.position, args, strict=True))
                return substitute(_winners(game, place, rule), at)
    return tree


@dataclass(frozen=True)
class _CappedMove:
    """It can take `_TAKE` where `allowed` holds and that is within the cap; never past `most`."""

    allowed: Tree
    most: Tree
    part: Part


@lru_cache(maxsize=32)
def cap_of(game: Game, rule: Rule) -> int | None:
    """The place of a number that only limits the take, in a game that has no bad move."""
    if len(game.position) == 1 or game.splits:
        return None
    for place, cap in enumerate(game.position):
        free, limited = _moves_by_cap(game, cap)
        capped = bool(limited) and all(_capped(move, cap) for move in limited)
        if capped and all(_is_good(move, game, place, rule) for move in (*free, *limited)):
            return place
    return None


def _moves_by_cap(game: Game, cap: str) -> tuple[list[MoveKind], list[MoveKind]]:
    """Those that do not read it, and those that do."""
    moves = [move.changed(unfolded) for move in game.moves]
    free = [move for move in moves if cap not in free_names(*move.trees)]
    return free, [move for move in moves if move not in free]


def _capped(move: MoveKind, cap: str) -> _CappedMove | None:
    """A move with one loop, whose only use of `cap` is to keep that loop within it."""
    loops = [clause for clause in move.clauses if isinstance(clause, For)]
    if len(loops) != 1 or len(move.parts) != 1 or cap in free_names(*move.parts[0]):
        return None
    take = {loops[0].name: _TAKE}
    needs = _spread(substitute(all_of(*conditions(move)), take))
    others = all_of(*(need for need in needs if cap not in free_names(need)))
    limits = [stated_facts(need) for need in needs if cap in free_names(need)]
    facts = facts_of(others)
    highs = bounds_on(list(filter(is_plain, facts)), _TAKE)[1]
    if any(limit != [{Name(cap): 1, _TAKE: -1}] for limit in limits) or not highs:
        return None
    part = tuple(substitute(number, take) for number in move.parts[0])
    return _CappedMove(others, highs[0], part) if follows(apply(">", _TAKE, 0), facts) else None


def _spread(truth: Tree) -> list[Tree]:
    """Its conjuncts, where a bound by the less of two numbers is a bound by each."""
    found = []
    for part in parts_of(truth):
        match part:
            case Apply("<", (low, Apply("+", (high, one)) | Apply("+", (one, high)))) if one == ONE:
                found += _spread(apply("<=", low, high))
            case Apply("<" | "<=" as op, (low, Apply("min", highs))):
                found += _spread(all_of(*(apply(op, low, high) for high in highs)))
            case _:
                found.append(part)
    return found


def _is_good(move: MoveKind, game: Game, place: int, rule: Rule) -> bool:
    """It must lower the other numbers too, as in a dictionary, for their table to be filled.

    Any rule is as good as a factor where the listed replies stand for it.
    """
    ruled = [tree for tree in move.trees if sources(tree)]
    if len(ruled) == len(move.parts) == 1 and ruled[0] == move.parts[0][place]:
        loops = [Name(clause.name) for clause in move.clauses if isinstance(clause, For)]
        if game.position[place] in free_names(*move.trees) and ruled[0] == apply("reply", *loops):
            rule = Factor(Fraction(1))
    heaps = tuple(Name(name) for name in game.position if name != game.position[place])
    by_heaps = replace(game.descent, measure=heaps)
    return is_good(move, game.descent, rule) and is_good(move, by_heaps, rule)


@lru_cache(maxsize=32)
def _winners(game: Game, place: int, rule: Rule) -> Tree:
    free, limited = _moves_by_cap(game, game.position[place])
    capped = [found for move in limited if (found := _capped(move, game.position[place]))]

    def without_cap(part: Part) -> Part:
        return *part[:place], *part[place + 1 :]

    here: Part = tuple(map(Name, game.position))
    longest: list[Tree] = [Number(0), *dict.fromkeys(move.most for move in capped)]
    most = reduce(partial(apply, "max"), longest)
    stuck = all_of(*(move.over("all", FALSE) for move in game.moves))
    listed = rule.factor is None and any(m.part[place] == apply("reply", _TAKE) for m in capped)

    def wins(least: Tree, part: Part) -> Tree:
        at = dict(zip(game.position, part, strict=True))
        within = apply("<=", least, apply("min", part[place], substitute(most, at)))
        return apply("or", within, substitute(stuck, at)) if game.misere else within

    def lost(part: Part) -> Tree:
        if listed and part[place] == apply("reply", _TAKE):
            part = *part[:place], Call(LISTED_REPLY, (_TAKE,)), *part[place + 1 :]
        return apply("not", wins(Recur(Kind.INTEGER, without_cap(part), without_cap(here)), part))

    ends = FALSE if game.misere else TRUE
    at_once = any_of(*(m.over("any", lost(m.parts[0]) if m.parts else ends) for m in free))
    takes = (all_of(move.allowed, lost(move.part)) for move in capped)
    search = Endless("min", _TAKE.name, ONE, any_of(apply(">", _TAKE, most), *takes))
    names = (*game.position[:place], *game.position[place + 1 :])
    least = Function("least", names, Kind.INTEGER, apply("if", at_once, 0, search))
    replies = apply(">=", Call(LISTED_REPLY, (apply("max", most, 1),)), 0) if listed else TRUE
    # An argument with no value leaves the call without one, and `within` reads every argument.
    meant = all_of(game.descent.within, replies)
    return apply("if", meant, wins(Call(least, without_cap(here)), here), _NO_VALUE)
