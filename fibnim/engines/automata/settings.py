"""Which numerals to work in, and which lemmas to rest on."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from fibnim.engines.automata.budget import TooLarge
from fibnim.engines.automata.prover import Prover
from fibnim.engines.learning.examining import examine
from fibnim.engines.learning.failure import NoGuess
from fibnim.engines.learning.guessing import Learner, Unlearning, surveyed
from fibnim.errors import InvalidInput, LimitExceeded, Undecided
from fibnim.games.caps import Factor, Rule
from fibnim.kernel.automata.certificate import AutomataCertificate
from fibnim.kernel.automata.costs import has_adder
from fibnim.kernel.automata.forms import OtherNumerals
from fibnim.kernel.automata.formula import NotFirstOrder
from fibnim.kernel.automata.games import likenesses
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.kernel.automata.unknowns import Missing, Unknown, View
from fibnim.kernel.check import check
from fibnim.kernel.theorem import Goal, Theorem
from fibnim.language.game import games_of
from fibnim.language.kinds import sources
from fibnim.language.numeral_functions import numeration_of
from fibnim.language.tree import Source, Tree, operations
from fibnim.numerals.numeration import Numeration

T = TypeVar("T")

BINARY, ZECKENDORF = Numeration((1,), (2,)), Numeration((1, 2), (1, 1))

_WINNERS = {"wins", "opener_wins", "least_win", "misere_wins"}
# The cap after taking a heap of this size shows the factor, whatever small denominator it has.
_WHOLE_HEAP = 840


def named_numeration(rule: Rule, *trees: Tree) -> Numeration | None:
    """The one that the trees read, or in which the rule's own game is known to be simple."""
    if Source.NUMERALS in sources(*trees) or operations(*trees) & {*_WINNERS, "grundy"}:
        return numeration_of(*trees) or rule_numeration(rule)
    return numeration_of(*trees)


def lemmas_for(rule: Rule, numeration: Numeration, *trees: Tree) -> tuple[Theorem, ...]:
    """With no adder, a guess at the winners cannot be checked against the moves.

    The pair rule gives those of the rule's own game, and so of any game with the same options.
    """
    used, games = operations(*trees), games_of(*trees)
    if not (used & _WINNERS or games) or has_adder(numeration):
        return ()
    alike = []
    for _, statement in (each for game in games for each in likenesses(game)):
        with suppress(Undecided):
            if isinstance(
                certificate := examine(statement, Learner(rule, BINARY)), AutomataCertificate
            ):
                alike.append(check(Goal("same-options", statement, rule), certificate))
    if not (used & _WINNERS or alike):
        return ()
    from fibnim.engines.induction.proving import catalogue_theorem

    names = ["pair-rule", *["misere-shift"] * ("misere_wins" in used)]
    return *(catalogue_theorem(name, rule) for name in names), *alike


def _factor_played(numeration: Numeration, *trees: Tree) -> Rule | None:
    """Trees that follow no rule may be decided under any. One of their games may suggest which."""
    for game in games_of(*trees) if sources(*trees) <= {Source.GAME} else ():
        with suppress(Undecided, InvalidInput, LimitExceeded):
            if any(likenesses(game)):
                options = game.options().of((_WHOLE_HEAP, _WHOLE_HEAP))
                cap = max((max(part) for option in options for part in option), default=0)
                rule = Factor(Fraction(max(cap, _WHOLE_HEAP), _WHOLE_HEAP))
                if rule_numeration(rule) == numeration:
                    return rule
    return None


def in_some_numerals(
    work: Callable[[Prover], T],
    rule: Rule,
    max_states: int | None,
    *trees: Tree,
    numeration: Numeration | None = None,
    first: Numeration = BINARY,
) -> T:
    """The first result that `work` gives. If there is none, the most telling refusal is raised.

    Unless a numeration is named, the work begins in `first`. It moves to one that an operation
    needs, or else to one in which the table of a recursion has a small automaton.
    """

    def prover_in(chosen: Numeration) -> Prover:
        under = rule if has_adder(chosen) else _factor_played(chosen, *trees) or rule
        return Learner(under, chosen, max_states, lemmas_for(under, chosen, *trees))

    if named := numeration or named_numeration(rule, *trees):
        return work(prover_in(named))
    unlearning, usual = Unlearning(rule, first, max_states), [ZECKENDORF, BINARY]
    if Source.RULES in sources(*trees):
        with suppress(NotFirstOrder):
            usual.append(rule_numeration(rule))
    waiting: list[Iterator[Prover]] = [iter([unlearning])]
    needed: set[Numeration] = set()
    screened: set[Unknown] = set()
    refusals: list[Undecided] = []
    prover: Prover | None = None
    while waiting:
        try:
            if (prover := next(waiting[-1], None)) is not None:
                return work(prover)
            waiting.pop()
        except OtherNumerals as error:
            refusals.append(error.with_traceback(None))
            if new := [each for each in error.wanted if each not in needed]:
                waiting = [map(prover_in, new)]
                needed.update(new)
        except (Missing, NoGuess) as error:
            refusals.append(error.with_traceback(None))
            unknown = error.unknown
            if isinstance(error, Missing) and unknown.view is View.LEVEL:
                # The lowest level is the easiest to learn, and most often shows the numeration.
                unknown = replace(unknown, number=0)
            if not needed and unknown not in screened:
                screened.add(unknown)
                waiting.append(surveyed(unknown, unlearning, prover_in, usual))
        except TooLarge as error:
            refusals.append(error.with_traceback(None))
            if prover is not None and (prover.numeration.base or 2) > 2 and not needed:
                # What is periodic is so in any base, and binary has the fewest letters.
                waiting, needed = [map(prover_in, [BINARY])], {BINARY}
    raise _most_telling(refusals)


def _most_telling(refusals: list[Undecided]) -> Undecided:
    for kind in (TooLarge, NoGuess, OtherNumerals):
        if found := [error for error in refusals if isinstance(error, kind)]:
            return found[-1] if kind is NoGuess else found[0]
    return refusals[0]
