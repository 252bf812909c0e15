"""A quick guess at a game's solution, for a prover that needs one and was not given it."""

from collections.abc import Iterator

from fibnim.engines.guessing.formulas import flattened, negated, weight
from fibnim.engines.guessing.guessers import enumeration, periods, residues, sums
from fibnim.engines.guessing.tables import Tables
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.language.game import GameFunction
from fibnim.language.tree import Kind, Tree

_STEPS, _TERMS = 50_000_000, 1_500


def quick_formulas(function: GameFunction, rule: Rule) -> Iterator[Tree]:
    """Formulas for `function`, over its game's position, that fit a small table.

    >>> from fibnim.claims.named_games import read_named_game
    >>> from fibnim.engines.engine import NoRule
    >>> from fibnim.language.printing import text_of
    >>> text_of(next(quick_formulas(read_named_game("octal:0.33")[0].wins, NoRule.rule)))
    'heap % 3 != 0'
    """
    grundy = function.kind is not Kind.TRUTH
    try:
        table = next(iter(Tables(function.game, rule, grundy, steps=_STEPS)))
    except InvalidInput:
        return
    last = enumeration.guess(table, _TERMS, numerals=False) if grundy else residues.guess(table)
    for candidates in (
        periods.guess(table),
        sums.guess(table) if table.parameters and sums.suits(table) else (),
        last,
    ):
        formulas = (flattened(each.formula) for each in candidates if table.fits(each.formula))
        for formula in sorted(formulas, key=weight):
            yield formula if grundy else negated(formula)
