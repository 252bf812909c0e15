"""The values of terms: linear forms over tracks, in cases."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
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
# With this, an end of a range that is a sum or a multiple is put on a track, outside its loop.
HELD_ENDS = "(ends)"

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
        sums = dict(self.terms)
        for key, n in other.terms.items():
            sums[key] = sums.get(key, 0) + n
            if not sums[key]:
                del sums[key]
        return Form(self.constant + other.constant, sums)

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
        return lcm(self.constant.denominator, *[n.denominator for n in self.terms.values()])

    @property
    def unit(self) -> Rational:
        """Divided by this, the coefficients are whole and have no common factor."""
        scale = self.denominator
        common = gcd(*[int(n * scale) for n in self.terms.values()])
        return common if scale == 1 else Fraction(common, scale)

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
        return Bindings({**self.values, name: value}, self.inside, self.base)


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
        return exists(self.bound, self.needs + more)


Cases: TypeAlias = list[Case[V]]


def then(cases: Iterable[Case[V]], follow: Callable[[V], Iterable[Case[W]]]) -> Cases[W]:
    """The cases of what follows from each of these."""
    found = []
    for value, bound, needs in cases:
        for later in follow(value) if _may_apply(needs) else ():
            if bound or needs:
                later = Case(later.value, bound + later.bound, needs + later.needs)
            if _may_apply(later.needs):
                found.append(later)
    return _not_too_many(found)


def together(each: Iterable[Cases[V]]) -> Cases[list[V]]:
    """The cases of several trees at once."""
    found: Cases[list[V]] = [Case([])]
    for cases in each:
        found = [
            Case([*values, value], bound + more_bound, needs + more_needs)
            for values, bound, needs in found
            for value, more_bound, more_needs in cases
            if not more_needs or _may_apply(more_needs)
        ]
        _not_too_many(found)
    return found


def _may_apply(needs: tuple[Formula, ...]) -> bool:
    # By identity: comparing formulas is slow, and a case that is kept does no harm.
    return id(FALSE) not in map(id, needs)


def _not_too_many(cases: Cases[V]) -> Cases[V]:
    if len(cases) > AUTOMATON_CASES:
        raise NotFirstOrder(f"one term has more than {AUTOMATON_CASES} cases")
    return cases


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
