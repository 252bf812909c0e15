"""What a guessed automaton must satisfy before it may stand for a recursive function.

If a guess obeys a definition's equation, then by induction along the descent it has the function's
value wherever there is one. Where that is, and so that the recursion descends, is a second guess:
of `has_value(function)`, which every claim's definedness asks for.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from fibnim.kernel.automata import games
from fibnim.kernel.automata.games import Obligations, agreement
from fibnim.kernel.automata.unknowns import Unknown, View, kept_parameters, viewed
from fibnim.kernel.theorem import Theorem
from fibnim.language.definedness import defined, has_value, requirement
from fibnim.language.definitions import with_calls
from fibnim.language.mex import equals, every_option, has_levels, has_room, is_mex
from fibnim.language.tree import (
    TRUE,
    Call,
    Endless,
    Function,
    HasValue,
    Kind,
    Name,
    Number,
    Tree,
    all_of,
    apply,
    substitute,
    unused_name,
)

EQUATION, DESCENT = "its equation", "every call descends"
OPTIONS_DESCEND, OPTIONS_HAVE_VALUES = "every option descends", "every option has a value"


def arguments(unknown: Unknown, lemmas: Sequence[Theorem] = ()) -> Mapping[str, Obligations]:
    """Any one of these shows that a guess is right: none of its trees may hold of natural numbers.

    Where an obligation is needed, its tree has a value.
    """
    return _arguments(unknown, tuple(lemmas))


@lru_cache(maxsize=64)
def _arguments(unknown: Unknown, lemmas: tuple[Theorem, ...]) -> dict[str, Obligations]:
    if not _is_sensible(unknown):
        return {}
    if isinstance(unknown.function, HasValue):
        found = dict(_for_domain(unknown, lemmas))
    else:
        found = dict(games.arguments(unknown, lemmas))
        if unknown.view is not View.OPTION:
            found[EQUATION] = _equation(unknown)
    itself = viewed(unknown.function, natural=True)
    constants = {name: Number(value) for name, value in unknown.fixed}
    return {
        argument: [(name, substitute(with_calls(tree, itself), constants)) for name, tree in each]
        for argument, each in found.items()
    }


def meaning(unknown: Unknown, body: Tree) -> Tree:
    """The view of a function that has this body."""
    if unknown.view is View.LEVEL:
        return equals(body, Number(unknown.number))
    return apply("%", body, unknown.number) if unknown.view is View.RESIDUE else body


def body_of(function: Function) -> Tree:
    """Where a search surely ends, a value needs only that the options have theirs."""
    if isinstance(function, HasValue) and is_mex(function.of) and has_room(function.of) == TRUE:
        return _options_have_values(function.of)
    return function.body or TRUE


def _is_sensible(unknown: Unknown) -> bool:
    function, kept = unknown.function, kept_parameters(unknown.subject)
    views = {
        View.WHOLE: unknown.number == 0,
        View.RESIDUE: unknown.number >= 1 and function.kind is Kind.INTEGER,
        View.LEVEL: unknown.number >= 0 and has_levels(function),
        View.OPTION: unknown.number >= 0 and has_levels(function),
    }
    fixed = all(name in kept and value >= 0 for name, value in unknown.fixed)
    return function.recursive and function.kind is not Kind.RATIO and fixed and views[unknown.view]


def _for_domain(unknown: Unknown, lemmas: Sequence[Theorem]) -> Iterator[tuple[str, Obligations]]:
    """A game's winners have a value just where its Grundy function does."""
    game, guess = unknown.game, unknown.accepts()
    subject = unknown.subject if game is None else game.grundy
    within = TRUE if game is None else game.descent.within

    def descending(step: Tree) -> Obligations:
        stuck = all_of(within, apply("not", with_calls(step, viewed(subject, natural=True))))
        return [*agreement(guess, within), ("a call has no value, or does not descend", stuck)]

    if games.played_alike(unknown, lemmas):
        yield games.SAME_OPTIONS, agreement(guess, within)
    if is_mex(subject):
        cramped = "its search may run out of values", all_of(guess, apply("not", has_room(subject)))
        yield OPTIONS_DESCEND, [cramped, *descending(every_option(subject, requirement))]
        yield OPTIONS_HAVE_VALUES, [cramped, *agreement(guess, _options_have_values(subject))]
    if game is None:
        yield DESCENT, descending(defined(subject.body or TRUE, eager=True))
        yield EQUATION, agreement(guess, unknown.function.body or TRUE)


def _options_have_values(function: Function) -> Tree:
    return every_option(function, lambda option: replace(option, kind=Kind.TRUTH))


def _equation(unknown: Unknown) -> Obligations:
    """Nothing is asked of the guess where the function, or already its first step, has no value.

    The second needs no other guess, so the guess of where there is a value may rest on this one.
    """
    function, body = unknown.function, unknown.function.body or TRUE
    here = tuple(map(Name, function.parameters))
    asks_first = unknown.game is not None or unknown.view is View.LEVEL
    started = Call(has_value(function), here) if asks_first else defined(body)
    if unknown.is_truth:
        return agreement(unknown.accepts(), meaning(unknown, body), started)
    one, other = (Name(unused_name(name, *here)) for name in ("value", "other"))
    gives, also = unknown.accepts(here, one), unknown.accepts(here, other)
    wrong = apply("not", equals(meaning(unknown, body), one))
    return [
        ("it gives no value", apply("not", Endless("any", one.name, Number(0), gives))),
        ("it gives two values", all_of(gives, also, apply("<", one, other))),
        ("it gives a wrong value", all_of(gives, started, wrong)),
    ]
