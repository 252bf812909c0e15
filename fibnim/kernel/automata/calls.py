"""Reading a call of a recursive function through the guesses that have been proved."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from fibnim.kernel.automata import finite
from fibnim.kernel.automata.arithmetic import Arithmetic
from fibnim.kernel.automata.forms import Case, Cases, Form, measured, then
from fibnim.kernel.automata.formula import Fixed, Formula, either
from fibnim.kernel.automata.recursion import body_of, meaning
from fibnim.kernel.automata.unknowns import (
    Accepts,
    Missing,
    Unknown,
    View,
    Viewed,
    kept_parameters,
    viewed,
)
from fibnim.language.definedness import defined
from fibnim.language.definitions import with_calls
from fibnim.language.kinds import kind_of
from fibnim.language.mex import has_levels
from fibnim.language.tree import (
    TRUE,
    Apply,
    Call,
    Function,
    HasValue,
    Kind,
    Recur,
    Tree,
    apply,
    with_children,
)

Unfold: TypeAlias = Callable[[Tree, Function, Sequence[Form]], Cases[Any]]
"""The cases of a tree, with these values for the function's parameters."""


@dataclass(frozen=True)
class Levels:
    """A natural number that is known only by whether it is a constant, or is below one.

    Two that have equal keys are equal.
    """

    key: Hashable
    level: Callable[[int], Formula] = field(compare=False)
    below: Callable[[int], Formula] = field(compare=False)


def is_guessed(function: Function) -> bool:
    return function.recursive or isinstance(function, Accepts | Viewed)


def goes_by_levels(tree: Tree) -> bool:
    return isinstance(tree, Call) and has_levels(viewed(tree.function).of)


def congruent_to(tree: Tree, modulus: int) -> Tree:
    """A congruent tree, which needs only residues of the calls that it adds or multiplies."""
    match tree:
        case _ if kind_of(tree) is not Kind.INTEGER:
            return tree
        case Apply("+" | "-" | "*" | "neg" as op, args):
            return Apply(op, tuple(congruent_to(arg, modulus) for arg in args))
        case Apply("if", (test, *branches)):
            return apply("if", test, *(congruent_to(each, modulus) for each in branches))
        case Call(function, args) if is_guessed(function):
            return Call(viewed(function, modulus=modulus), args)
    return tree


@dataclass(frozen=True)
class Calls:
    arithmetic: Arithmetic
    unfold: Unfold

    def of(self, function: Function, args: Sequence[Form], by_levels: bool = False) -> Cases[Any]:
        """With `by_levels`, the value will only be compared with constants."""
        if isinstance(function, Accepts):
            return self._through(function.unknown, args, truth=True)
        call = function if isinstance(function, Viewed) else viewed(function)
        fixed = tuple(
            (name, int(arg.constant))
            for name, arg in zip(call.parameters, args, strict=True)
            if name in kept_parameters(Unknown(call.of).subject)
            if not arg.terms and arg.constant >= 0
        )
        whole = Unknown(call.of, fixed)
        if call.modulus:
            return self._read(Unknown(call.of, fixed, View.RESIDUE, call.modulus), args, call)
        if not by_levels or self._guess_for(whole):
            return self._read(whole, args, call)

        def by_level(at: Sequence[Form]) -> Cases[Form]:
            def level(value: int) -> Formula:
                cases = self._read(Unknown(call.of, fixed, View.LEVEL, value), at, call)
                return either(case.holds(case.value) for case in cases)

            def below(value: int) -> Formula:
                return either(map(level, range(value)))

            key = call, *((arg.constant, *arg.terms.items()) for arg in at)
            return [Case(measured("level", Levels(key, level, below)))]

        return then(self._held(whole, args, call), by_level)

    def _held(self, unknown: Unknown, args: Sequence[Form], call: Viewed) -> Cases[Sequence[Form]]:
        """On tracks if they are natural, so that they are built once for all levels."""
        if _may_be_negative(unknown, args, call):
            return [Case(args)]
        tracks = self.arithmetic.tracks(*args)
        return then(tracks, lambda at: [Case([measured("value", track) for track in at])])

    def _guess_for(self, unknown: Unknown) -> Unknown | None:
        """The earliest that serves, so that a later guess changes no formula."""
        return next((each for each in self.arithmetic.known if each in unknown.stand_ins), None)

    def _read(self, unknown: Unknown, args: Sequence[Form], call: Viewed) -> Cases[Any]:
        """A guess knows only natural numbers. Below them, the definition is unfolded once."""
        arithmetic, function = self.arithmetic, unknown.function
        cases = self._through(self._guess_for(unknown) or unknown, args, unknown.is_truth)
        if not _may_be_negative(unknown, args, call):
            return cases
        if unknown.game is None:
            below = self.unfold(meaning(unknown, _body_below_zero(unknown, args)), function, args)
            negative = either(arithmetic.test(arg, "<") for arg in args)
            cases += then([Case(None, (), (negative,))], lambda _: below)
        if unknown.is_truth:
            return [Case(either(case.holds(case.value) for case in cases))]
        return arithmetic.named(cases)

    def _through(self, guess: Unknown, args: Sequence[Form], truth: bool) -> Cases[Any]:
        """There is no case where an argument is negative."""
        arithmetic, fixed = self.arithmetic, dict(guess.fixed)
        if guess not in arithmetic.known:
            raise Missing(guess)

        def at(tracks: tuple[str, ...]) -> Cases[Any]:
            read = arithmetic.known[guess], tracks, str(guess)
            return [Case(Fixed(*read)) if truth else finite.output(arithmetic, *read)]

        named = zip((*guess.function.parameters, None), args, strict=False)
        return then(arithmetic.tracks(*(arg for name, arg in named if name not in fixed)), at)


def _may_be_negative(unknown: Unknown, args: Sequence[Form], call: Viewed) -> bool:
    """Where the call has a value. A game has none there, but one may ask whether it has."""
    played = unknown.game is not None and unknown.function is unknown.subject
    return not (call.natural or played or all(arg.never_negative for arg in args))


def _body_below_zero(unknown: Unknown, args: Sequence[Form]) -> Tree:
    function = unknown.function
    if not all(arg.never_negative for arg in args[1:]):
        return with_calls(body_of(function), viewed(function, natural=True))
    # Nothing natural comes before these arguments, so no call has a value.
    body = _without_calls(unknown.subject.body or TRUE)
    return defined(body) if isinstance(function, HasValue) else body


def _without_calls(tree: Tree) -> Tree:
    if isinstance(tree, Recur):
        nothing = apply("//", 0, 0)
        return apply("==", nothing, 0) if tree.kind is Kind.TRUTH else nothing
    return with_children(tree, _without_calls)
