"""Telling a statement that solves a game from one that only says something about it."""

from dataclasses import dataclass

from fibnim.language.game import Game, GameFunction, games_of
from fibnim.language.statement import Statement
from fibnim.language.tree import Apply, Call, Kind, Name, Tree, apply, conjuncts, substitute

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass(frozen=True)
class SolvingFormula:
    """Over the position's own names: its Grundy value, or else that it is a P-position.

    It is claimed for every position whose numbers are at least `lows`, which are 0 or 1.
    """

    game: Game
    tree: Tree
    is_grundy: bool
    lows: tuple[int, ...]


def solving_formula(statement: Statement) -> SolvingFormula | None:
    match statement.holds:
        case Apply("==" | "!=" as op, (left, right)):
            is_equal = op == "=="
            return _solved(statement, left, right, is_equal) or _solved(
                statement, right, left, is_equal
            )
    return None


def _solved(statement: Statement, side: Tree, other: Tree, is_equal: bool) -> SolvingFormula | None:
    match side:
        case Apply("not", (inner,)):
            return _solved(statement, inner, other, not is_equal)
        case Call(GameFunction(game=game, kind=kind), args) if not games_of(other):
            names = [arg.name for arg in args if isinstance(arg, Name)]
        case _:
            return None
    variables = {variable.name: variable for variable in statement.variables}
    if len(names) != len(args) or sorted(names) != sorted(variables):
        return None
    if any(v.high is not None or v.low > 1 for v in statement.variables):
        return None
    renamed = {name: Name(own) for name, own in zip(names, game.position, strict=True)}
    if not set(conjuncts(substitute(statement.given, renamed))) <= set(conjuncts(game.given)):
        return None
    tree, lows = substitute(other, renamed), tuple(max(variables[n].low, 0) for n in names)
    if kind is Kind.TRUTH:
        return SolvingFormula(game, negated(tree) if is_equal else tree, False, lows)
    return SolvingFormula(game, tree, True, lows) if is_equal else None


def negated(tree: Tree) -> Tree:
    match tree:
        case Apply("not", (inner,)):
            return inner
        case Apply(op, args) if op in _OPPOSITES:
            return Apply(_OPPOSITES[op], args)
    return apply("not", tree)
