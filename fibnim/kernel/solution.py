"""The checker of a game's solution: a formula for who wins, or for the Grundy value.

If play ends and keeps to the formula's domain, then by induction on the game's measure the formula
is right as soon as it meets two conditions. No move leads from a P-position to another, and every
other position has a move to one. For Grundy values: no move keeps the value, and each lesser one is
reached. These are statements with no game in them, which any method may prove.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import ClassVar

from fibnim.kernel.check import check
from fibnim.kernel.substitution import Equation, equation_of
from fibnim.kernel.theorem import Accepted, Certificate, Goal, NotProved, Theorem
from fibnim.language.definitions import descends
from fibnim.language.game import Game, GameFunction
from fibnim.language.moves import For, MoveKind, Part
from fibnim.language.statement import Statement, Variable
from fibnim.language.tree import (
    FALSE,
    TRUE,
    Kind,
    Name,
    Number,
    Tree,
    all_of,
    any_of,
    apply,
    free_names,
    implies,
    substitute,
    unused_name,
)


@dataclass(frozen=True)
class SolvedGame:
    """`proofs` are of the `obligations`. From each N-position, one of `winning` is moved to."""

    method: ClassVar[str] = "solution"

    proofs: tuple[Certificate, ...]
    winning: tuple[Part, ...] = ()


def verify(goal: Goal, certificate: SolvedGame, lemmas: Sequence[Theorem]) -> Accepted:
    wanted = obligations(goal, certificate.winning)
    if len(certificate.proofs) != len(wanted):
        raise NotProved(goal.name, f"a solution has {len(wanted)} parts to prove")
    proved = tuple(map(partial(check, lemmas=lemmas), wanted, certificate.proofs))
    checkers = tuple(dict.fromkeys(name for each in proved for name in each.checkers))
    figures = sum((Counter(each.figures) for each in proved), Counter[str]())
    return Accepted(max(each.scope for each in proved), checkers, dict(figures), proved)


def obligations(goal: Goal, winning: Sequence[Part] = ()) -> list[Goal]:
    """That play ends, and the two halves. Each has the goal's premise and ranges."""
    statement, equation = goal.statement, equation_of(goal.statement)
    if equation is None or not isinstance(function := equation.function, GameFunction):
        raise NotProved(goal.name, "it does not give a formula for a game")
    game, is_truth = function.game, function.kind is Kind.TRUTH
    if game.splits and (is_truth or game.misere):
        raise NotProved(goal.name, "only Grundy values, in normal play, say who wins a sum")
    if any(len(part) != len(equation.names) for part in winning) or not {
        *free_names(*(number for part in winning for number in part))
    } <= {*equation.names}:
        raise NotProved(goal.name, "a winning move is not given in terms of the position")
    play = _Play(game, equation)
    ending = all_of(play.is_position, play.each(play.is_lower))
    parts = {"play ends, within the positions that are meant": replace(statement, holds=ending)}
    if is_truth:
        stays, leaves = play.winners(winning)
        parts["no move leads from a P-position to another"] = replace(statement, holds=stays)
        parts["every other position has a move to a P-position"] = replace(statement, holds=leaves)
    else:
        stays, leaves = play.values()
        variables = (*statement.variables, Variable(play.value.name, 0, None, False))
        parts["no move keeps the value"] = replace(statement, holds=stays)
        parts["some move reaches each lesser value"] = Statement(statement.given, leaves, variables)
    return [replace(goal, name=name, statement=part) for name, part in parts.items()]


class _Play:
    def __init__(self, game: Game, equation: Equation) -> None:
        self._game, self._equation = game, equation
        self._here = tuple(map(Name, equation.names))
        renamed = dict(zip(game.position, self._here, strict=True))
        self._moves = [move.substituted(renamed, equation.names) for move in game.moves]
        self.is_position = substitute(game.descent.within, renamed)
        loops = (Name(c.name) for move in self._moves for c in move.clauses if isinstance(c, For))
        self.value = Name(unused_name("value", *self._here, *loops))

    def each(self, holds: Callable[[MoveKind], Tree]) -> Tree:
        return all_of(*(move.over("all", holds(move)) for move in self._moves))

    def some(self, holds: Callable[[MoveKind], Tree]) -> Tree:
        return any_of(*(move.over("any", holds(move)) for move in self._moves))

    def is_lower(self, move: MoveKind) -> Tree:
        lower = (descends(part, self._here, self._game.descent) for part in move.parts)
        return all_of(*lower, *(self._at(self._equation.domain, part) for part in move.parts))

    def winners(self, winning: Sequence[Part]) -> tuple[Tree, Tree]:
        wins, misere = self._equation.formula, self._game.misere

        def won(move: MoveKind) -> Tree:
            return self._at(wins, move.parts[0]) if move.parts else TRUE if misere else FALSE

        def is_winning(move: MoveKind) -> Tree:
            named = (
                all_of(*map(partial(apply, "=="), part, target))
                for part in move.parts
                for target in winning
            )
            return all_of(any_of(*named) if winning else TRUE, apply("not", won(move)))

        # In misère play the mover wins by having no move.
        over = self.each(lambda _: FALSE) if misere else FALSE
        stays = any_of(wins, all_of(apply("not", over), self.each(won)))
        return stays, implies(wins, any_of(over, self.some(is_winning)))

    def values(self) -> tuple[Tree, Tree]:
        formula, misere = self._equation.formula, self._game.misere

        def value_of(move: MoveKind) -> Tree:
            values = [self._at(formula, part) for part in move.parts]
            return reduce(partial(apply, "xor"), values) if values else Number(int(misere))

        over = self.each(lambda _: FALSE) if misere else FALSE
        differs = self.each(lambda move: apply("!=", value_of(move), formula))
        stays = all_of(apply(">=", formula, 0), implies(over, apply("==", formula, 1)), differs)
        reached = self.some(lambda move: apply("==", value_of(move), self.value))
        return stays, implies(apply("<", self.value, formula), any_of(over, reached))

    def _at(self, tree: Tree, part: Part) -> Tree:
        return substitute(tree, dict(zip(self._equation.names, part, strict=True)))
