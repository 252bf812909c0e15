"""The values of terms: linear forms over tracks, in cases."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import gcd, lcm
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from fibnim.kernel.automata.formula import FALSE, Formula, NotFirstOrder, Tracks, either, exists
from fibnim.numerals.numeration import Numeration

AUTOMATON_CASES = 400

# How a variable is held. A stride s >= 1 puts digit(s * k) on the track of the variable k.
PLAIN, UNROLLED = 0, -1
# With this for a variable, arguments are put into definitions as they are, and not on tracks.
SUBSTITUTED = "(arguments)"

Rational: TypeAlias = int | Fraction
# A measure of `Linear` and its track; or "level" and a `calls.Levels`.
Measure: TypeAlias = tuple[str, Any]


@dataclass(slots=True)
class Form:
    """A constant plus multiples of measures, none of them ever negative. It is never changed."""

    constant: Rational = 0
    terms: Mapping[Measure, Rational] = field(default_factory=dict)

    def __add__(self, other: "Form | int") -> "Form":
        other = Form(other) if isinstance(other, int) else other
        if not other.terms:
            return Form(self.constant + other.constant, self.terms)
        keys = {**self.terms, **other.terms}
        sums = {key: self.terms.get(key, 0) + other.terms.get(key, 0) for key in keys}
        return Form(self.constant + other.constant, {key: n for key, n in sums.items() if n})

    def __mul__(self, times: Rational) -> "Form":
        terms = {key: n * times for key, n in self.terms.items() if times}
        return Form(self.constant * times, terms)

    def __sub__(self, other: "Form | int") -> "Form":
        return self + other * -1

    @property
    def kinds(self) -> set[str]:
        return {kind for kind, _ in self.terms}

    @property
    def is_whole_constant(self) -> bool:
        return not self.terms and self.constant.denominator == 1

    @property
    def never_negative(self) -> bool:
        return min(self.constant, 0, *self.terms.values()) == 0

    @property
    def denominator(self) -> int:
        return lcm(*(n.denominator for n in (self.constant, *self.terms.values())))

    @property
    def unit(self) -> Fraction:
        """Divided by this, the coefficients are whole and have no common factor."""
        scale = self.denominator
        return Fraction(gcd(*(int(n * scale) for n in self.terms.values())), scale)

    def only(self, kind: str) -> str | None:
        """The track, if the form is just this measure of it."""
        match list(self.terms.items()):
            case [((found, track), 1)] if found == kind and not self.constant:
                return str(track)
        return None


def measured(kind: str, subject: object) -> Form:
    return Form(0, {(kind, subject): 1})


@dataclass(frozen=True)
class Bindings:
    """Each name's value, and the definition that is being read. `base` numerals need no rule."""

    values: Mapping[str, Form]
    inside: str = ""
    base: bool = False

    def key(self, name: str) -> str:
        return f"{self.inside}.{name}" if self.inside else name

    def binding(self, name: str, value: Form) -> "Bindings":
        return replace(self, values={**self.values, name: value})


V = TypeVar("V")
W = TypeVar("W")


class Case(NamedTuple, Generic[V]):
    """A tree has this value wherever some values of `bound` meet the `needs`.

    Where the tree is defined, some case of it applies, and all that apply give the same value.
    """

    value: V
    bound: Tracks = ()
    needs: tuple[Formula, ...] = ()

    def holds(self, *more: Formula) -> Formula:
        return exists(self.bound, (*self.needs, *more))


Cases: TypeAlias = list[Case[V]]


def then(cases: Iterable[Case[V]], follow: Callable[[V], Iterable[Case[W]]]) -> Cases[W]:
    """The cases of what follows from each of these."""
    found = [
        Case(later.value, case.bound + later.bound, case.needs + later.needs)
        for case in cases
        if FALSE not in case.needs
        for later in follow(case.value)
        if FALSE not in later.needs
    ]
    if len(found) > AUTOMATON_CASES:
        raise NotFirstOrder(f"one term has more than {AUTOMATON_CASES} cases")
    return found


def combined(
    ones: Cases[Any], others: Cases[Any], combine: Callable[[Any, Any], Any]
) -> Cases[Any]:
    return then(ones, lambda one: then(others, lambda other: [Case(combine(one, other))]))


def gathered(cases: Cases[Form]) -> Cases[Form]:
    """One case for each constant value, so that a sum of tests does not double at each."""
    groups: dict[Rational, Cases[Form]] = {}
    for case in cases:
        if not case.value.terms:
            groups.setdefault(case.value.constant, []).append(case)
    merged = [
        Case(Form(value), (), (either(case.holds() for case in group),))
        for value, group in groups.items()
    ]
    return merged + [case for case in cases if case.value.terms]


class Irregular(NotFirstOrder):
    """As its variables are held, a part is not regular. Each of `choices` holds some otherwise."""

    def __init__(self, reason: str, choices: Iterable[dict[str, int]] = ()) -> None:
        super().__init__(reason)
        self.choices = list(choices)


class OtherNumerals(NotFirstOrder):
    """A part is regular in each of the `wanted` numerations, but not in the one that is in use."""

    def __init__(self, reason: str, wanted: Iterable[Numeration] = ()) -> None:
        super().__init__(reason)
        self.wanted = list(wanted)
