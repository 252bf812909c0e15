"""What a guessed automaton must satisfy before it may stand for a function or a game.

If a guess obeys a definition's equation, then by induction along the descent it has the function's
value wherever there is one. Where that is, and so that the recursion descends, is a second guess:
of `has_value(function)`, which every claim's definedness asks for.
"""

from dataclasses import replace

from fibnim.kernel.automata import rules
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.formula import (
    Fixed,
    Formula,
    NotFirstOrder,
    Unknown,
    both,
    exists,
    negation,
)
from fibnim.kernel.automata.lowering import Lowering
from fibnim.language.definedness import HAS_VALUE, defined, has_value, requirement
from fibnim.language.definitions import with_calls
from fibnim.language.mex import every_option, has_levels, level
from fibnim.language.tree import TRUE, Function, Kind, Name, Tree, apply, functions_of


def obligations(unknown: Unknown, automaton: Automaton, lowering: Lowering) -> rules.Obligations:
    """Named formulas that must have no solution. `lowering.known` already holds the guess."""
    function, value = unknown.function, unknown.value
    if isinstance(function, str):
        return rules.of_game(unknown, lowering)
    body, names = function.body, function.parameters
    whole_or_level = value is None or (value >= 0 and has_levels(function))
    if body is None or len(names) != unknown.arity or not whole_or_level:
        raise NotFirstOrder(f"{unknown} is no recursion that an automaton can be checked against")

    def guess(*more: str) -> Fixed:
        return Fixed(automaton, (*names, *more), str(unknown))

    def says(tree: Tree, itself: Function = function) -> Formula:
        return lowering.formula(with_calls(tree, itself))

    if (subject := subject_of(function)) is not None:
        assert subject.body is not None
        if has_levels(subject):
            valued = every_option(subject, lambda option: replace(option, kind=Kind.TRUTH))
            return rules.agreement(guess(), says(valued))
        if _accepts_everything(automaton):
            steps = says(defined(subject.body, eager=True), subject)
            return [("a call has no value, or does not descend", negation(steps))]
        return rules.agreement(guess(), says(body))
    is_has_value = function.kind is Kind.TRUTH and function.name.endswith(HAS_VALUE)
    if is_has_value and any(each.recursive for each in functions_of(body)):
        # It has a value everywhere, but the form would deny that where it calls below zero.
        return rules.agreement(guess(), says(body))
    # Nothing is asked of the guess where the very first step of the recursion has no value, so
    # `has_value(function)` must be false there. It is held to `every_option` only as a subject.
    by_options = has_levels(function) and subject_of(has_value(function)) is not None
    started = says(every_option(function, requirement) if by_options else defined(body))
    if value is not None or function.kind is Kind.TRUTH:
        meant = body if value is None else level(function, value)
        return rules.agreement(guess(), says(meant), started)
    one, other = "_one", "_other"
    return [
        ("it gives no value", negation(exists((one,), (guess(one),)))),
        (
            "it gives two values",
            both(guess(one), guess(other), says(apply("<", Name(one), Name(other)))),
        ),
        (
            "it gives a wrong value",
            both(guess(one), negation(says(apply("==", Name(one), body))), started),
        ),
    ]


def subject_of(predicate: Function) -> Function | None:
    """The function of which this is `has_value`, if the predicate calls it."""
    called = functions_of(predicate.body or TRUE)
    return next((f for f in called if f.recursive and has_value(f) == predicate), None)


def _accepts_everything(automaton: Automaton) -> bool:
    loops = dict.fromkeys(range(1 << automaton.width), 0)
    return automaton.moves == (loops,) and 0 in automaton.accepting
