"""Trying to prove that a written rule is regular. Only then do the general theorems apply to it."""

from fractions import Fraction
from functools import lru_cache

from fibnim.errors import LimitExceeded, Undecided
from fibnim.games.caps import Factor
from fibnim.kernel.theorem import Goal, Theorem
from fibnim.language.statement import regularity
from fibnim.language.written_rule import WrittenRule, read_written_rule

_TRIED_FIRST = 200


@lru_cache(maxsize=32)
def examined_rule(text: str) -> WrittenRule:
    rule = read_written_rule(text)
    return WrittenRule(rule.tree, proved_regular=_looks_regular(rule) and _is_proved_regular(rule))


def _looks_regular(rule: WrittenRule) -> bool:
    """This spares the solvers a rule that plainly is not, and reports one that has no value."""
    try:
        return all(t <= rule.reply(t) <= rule.reply(t + 1) for t in range(1, _TRIED_FIRST))
    except LimitExceeded:
        return False


def _is_proved_regular(rule: WrittenRule) -> bool:
    try:
        regularity_theorem(rule)
    except (Undecided, LimitExceeded):
        return False
    return True


def regularity_theorem(rule: WrittenRule) -> Theorem:
    """Raises `Undecided` if no proof is found."""
    from fibnim.engines.induction.proving import prove

    # The statement is arithmetic, so which rule it is checked under makes no difference.
    return prove(Goal("the rule is regular", regularity(rule), Factor(Fraction(1))))
