"""Positions of any size, from a formula that is guessed from a table and then proved."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from fibnim import limits
from fibnim.engines.games.listing import leaves_value, options_where
from fibnim.engines.games.methods import ByExpression
from fibnim.engines.guessing.formulas import negated
from fibnim.engines.guessing.quick import quick_formulas
from fibnim.engines.induction.solutions import prove_by_formula
from fibnim.errors import Undecided
from fibnim.games.caps import Rule
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.game import GameFunction
from fibnim.language.moves import MoveKind
from fibnim.language.options import Option, Position
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement, Variable
from fibnim.language.tree import Call, Kind, Name, Number, Tree, apply

_TRIED = 4


class ByFormula(ByExpression):
    def __init__(self, function: GameFunction, rule: Rule) -> None:
        formula = _proved_formula(function, rule)
        super().__init__(function, rule, formula, limits.CASE_STEPS)
        if function.kind is Kind.TRUTH:
            self.words = f"the proved rule that the mover loses where {text_of(negated(formula))}"
        else:
            self.words = f"the proved formula {text_of(formula)}"

    def options(self, position: Position, wanted: int) -> Iterator[Option]:
        def has_value(move: MoveKind) -> Tree:
            return leaves_value(move, self.game, self.tree, Number(wanted))

        return options_where(self.game, self.rule, position, has_value)


def _proved_formula(function: GameFunction, rule: Rule) -> Tree:
    game = function.game
    call = Call(function, tuple(map(Name, game.position)))
    variables = tuple(Variable(name, 0, None, False) for name in game.position)
    for formula in islice(quick_formulas(function, rule), _TRIED):
        statement = Statement(game.given, apply("==", call, formula), variables)
        with suppress(NotProved):
            if prove_by_formula(Goal(function.name, statement, rule)) is not None:
                return formula
    raise Undecided("")
