"""The only maker of theorems."""

from collections.abc import Sequence
from importlib import import_module

from fibnim.errors import Undecided
from fibnim.kernel.theorem import (
    SEAL,
    Accepted,
    Certificate,
    Goal,
    NotProved,
    Scope,
    Theorem,
    widest_scope,
)
from fibnim.language.game import functions_within
from fibnim.language.numeral_functions import Matches, NumeralFunction

# Each has `verify(goal, certificate, lemmas) -> Accepted`, and is loaded when it is first needed.
CHECKERS = {
    "evaluation": "fibnim.kernel.evaluation",
    "induction": "fibnim.kernel.induction.checker",
    "periods": "fibnim.kernel.periods.checker",
    "arithmetic": "fibnim.kernel.induction.arithmetic",
    "solution": "fibnim.kernel.solution",
    "substitution": "fibnim.kernel.substitution",
    "automata": "fibnim.kernel.automata.checker",
    "counting": "fibnim.kernel.counting.checker",
    "lean": "fibnim.kernel.lean.checker",
}


def check(goal: Goal, certificate: Certificate, lemmas: Sequence[Theorem] = ()) -> Theorem:
    """Raises `NotProved` unless the certificate's checker accepts it as a proof of `goal`."""
    if certificate.method not in CHECKERS:
        raise NotProved(goal.name, f"the kernel has no checker for {certificate.method}")
    for lemma in lemmas:
        if not isinstance(lemma, Theorem) or not lemma.holds_under(goal.rule):
            raise NotProved(goal.name, f"a lemma is not a theorem at {goal.rule.title}")
    widest = widest_scope(goal.statement.given, goal.statement.holds)
    if widest is Scope.FACTOR and goal.rule.factor is None:
        raise NotProved(goal.name, f"the claim is for factors, and {goal.rule.title} is not one")
    checker = import_module(CHECKERS[certificate.method])
    word: Accepted = checker.verify(goal, certificate, tuple(lemmas))
    # These two evaluate each numeral that is read. The others take it to have a value.
    if certificate.method not in ("evaluation", "periods"):
        _require_endless_places(goal)
    scope = max([word.scope, widest, *(lemma.scope for lemma in lemmas)])
    if not scope.covers(goal.rule, goal.rule):
        raise NotProved(goal.name, f"its proof does not cover {goal.rule.title}")
    if widest is Scope.ARITHMETIC:
        # It means the same under every rule, whichever one its proof used.
        scope = widest
    if goal.every_factor and scope is Scope.THIS_RULE:
        raise NotProved(goal.name, "its proof holds for one factor at a time")
    return Theorem(
        goal, scope, certificate, tuple(lemmas), word.checkers, word.figures, word.details, SEAL
    )


def _require_endless_places(goal: Goal) -> None:
    """Place values that begin well go on so, unless their recurrence has a negative coefficient."""
    for function in functions_within(goal.statement.given, goal.statement.holds):
        places = function.numeration if isinstance(function, NumeralFunction | Matches) else None
        if places is not None and min(places.recurrence) < 0:
            from fibnim.kernel.automata.numerals import numeral_system

            try:
                numeral_system(places)
            except Undecided:
                raise NotProved(goal.name, f"{places.title} may not go on for ever") from None
