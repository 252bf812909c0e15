"""Telling whether a claim is, in any spelling, one of the theorems that read winners from numerals.

Such a claim would hold whatever the digits were, once its winners are read from them. So it is
tried with another factor's digits: if that cannot make it fail, the theorems are all that it says.
"""

from fractions import Fraction
from functools import lru_cache

from fibnim.engines.estimate import WINNER_TABLES
from fibnim.engines.landmarks import small_cases
from fibnim.engines.specialise import specialised
from fibnim.errors import InvalidInput
from fibnim.games.caps import Factor, Rule
from fibnim.language.game import games_of
from fibnim.language.interpreter import evaluator
from fibnim.language.kinds import sources
from fibnim.language.model import Model
from fibnim.language.normal_form import normal
from fibnim.language.statement import Statement
from fibnim.language.tree import Source, Tree, conjuncts, implies, operations
from fibnim.numerals.system import Numerals

_OTHER_FACTORS = (Fraction(1), Fraction(2), Fraction(4))
_ANY_RULE = Factor(Fraction(2))
_CASES, _STEPS = 200, 500


@lru_cache(maxsize=64)
def may_use_theorems(statement: Statement, rule: Rule) -> bool:
    """Whether winners that were read from the numerals may count in the claim's favour."""
    if not rule.regular:
        return False
    if not _compares_sides(statement.given, statement.holds):
        return True
    given, holds = specialised(statement, rule)
    parts = (implies(given, part) for part in conjuncts(normal(holds)))
    return not any(
        _holds_for_any_digits(part, statement, rule if _reads_caps(part) else _ANY_RULE)
        for part in filter(_compares_sides, parts)
    )


def _reads_caps(tree: Tree) -> bool:
    """If not, the rule has no part in it once its winners are read from the numerals."""
    games_follow_rule = any(game.needs_rule for game in games_of(tree))
    by_rule = operations(tree) & {"reply", "grundy"} or Source.FACTOR in sources(tree)
    return bool(by_rule) or games_follow_rule


def _compares_sides(*trees: Tree) -> bool:
    tables = {WINNER_TABLES.get(op) for op in operations(*trees)} & {"normal", "misere"}
    return len(tables) + (Source.NUMERALS in sources(*trees)) > 1


@lru_cache(maxsize=64)
def _holds_for_any_digits(tree: Tree, statement: Statement, rule: Rule) -> bool:
    # A narrow range has too few cases to tell by.
    unbounded = statement.with_ranges({v.name: (v.low, None) for v in statement.variables})
    for factor in _OTHER_FACTORS:
        model = Model(rule, reach=1, theorems=True)
        model.numerals = Numerals(Factor(factor))
        holds = evaluator(tree, model, steps=_STEPS)
        for case in small_cases(unbounded, _CASES):
            try:
                if not holds(case):
                    return False
            except InvalidInput:
                continue
    return True
