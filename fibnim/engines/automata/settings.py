"""Which numerals to work in, and which lemmas to rest on."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeVar

from fibnim.engines.automata.budget import TooLarge
from fibnim.engines.automata.prover import Prover
from fibnim.engines.learning.failure import NoGuess
from fibnim.errors import Undecided
from fibnim.games.caps import Factor, Rule
from fibnim.kernel.automata.costs import has_adder
from fibnim.kernel.automata.forms import OtherNumerals
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.kernel.theorem import Theorem
from fibnim.language.kinds import sources
from fibnim.language.tree import Source, Tree, functions_of, operations

T = TypeVar("T")

BINARY, ZECKENDORF = Factor(Fraction(1)), Factor(Fraction(2))

_WINNERS = {"wins", "opener_wins", "least_win", "misere_wins"}


def bases_for(rule: Rule, *trees: Tree) -> list[Rule]:
    """The rules whose numerals are worth trying, the likeliest first."""
    used = operations(*trees)
    of_the_game = {*_WINNERS, "grundy", "shared_wins", "lag", "start"}
    if Source.NUMERALS in sources(*trees) or used & of_the_game:
        return [rule]
    if used & {"nim_wins", "misere_nim_wins", "wythoff_wins"}:
        return [ZECKENDORF if "wythoff_wins" in used else BINARY]
    if any(function.recursive for function in functions_of(*trees)):
        return list(dict.fromkeys([*[rule] * ("reply" in used), ZECKENDORF, BINARY]))
    return [ZECKENDORF, BINARY] if used & {"fib", "floor_phi", "isqrt"} else [BINARY]


def lemmas_for(prover: Prover, *trees: Tree) -> tuple[Theorem, ...]:
    """With no adder, a guess at the winners cannot be checked against the rules."""
    used = operations(*trees)
    if has_adder(prover.numeration) or not used & _WINNERS:
        return ()
    from fibnim.engines.induction.proving import catalogue_theorem

    names = ["pair-rule", *["misere-shift"] * ("misere_wins" in used)]
    return tuple(catalogue_theorem(name, prover.rule) for name in names)


def in_some_numerals(
    work: Callable[[Prover], T],
    rule: Rule,
    max_states: int | None,
    *trees: Tree,
    bases: Sequence[Rule] = (),
) -> T:
    """The first result that `work` gives. If there is none, the most telling refusal is raised."""
    refusals: list[Undecided] = []
    for base in bases or bases_for(rule, *trees):
        try:
            prover = Prover(rule, rule_numeration(base), max_states)
            prover.lemmas = lemmas_for(prover, *trees)
            return work(prover)
        except Undecided as error:
            refusals.append(error.with_traceback(None))
    if all(isinstance(error, NoGuess) for error in refusals):
        raise NoGuess(*(tried for error in refusals for tried in error.args))
    raise min(refusals, key=lambda e: (not isinstance(e, TooLarge), isinstance(e, OtherNumerals)))
