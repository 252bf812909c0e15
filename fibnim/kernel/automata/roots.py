"""Beatty sequences: the floor of a multiple of a square root, in an Ostrowski numeration."""

from collections import Counter
from fractions import Fraction
from math import isqrt

from fibnim.kernel.automata.arithmetic import Arithmetic, as_written
from fibnim.kernel.automata.forms import Case, Cases, Form, OtherNumerals, measured, then
from fibnim.kernel.automata.formula import both, either, whole
from fibnim.language.tree import Apply, Number, Tree, apply


class OtherRoot(OtherNumerals):
    def __init__(self, reason: str, square: int = 0) -> None:
        super().__init__(reason)
        self.square = square


def as_square(tree: Tree) -> tuple[Tree, Tree] | None:
    """d and n, if the tree is a product d * n * n in some order."""
    if len(listed := _factors(tree)) < 2:
        return None
    factors = Counter(listed)
    twice = [each for each, times in factors.items() if times >= 2 and not isinstance(each, Number)]
    if not twice:
        return None
    times: Tree = Number(1)
    for other in (factors - Counter([twice[0]] * 2)).elements():
        times = apply("*", times, other)
    return times, twice[0]


def _factors(tree: Tree) -> list[Tree]:
    match tree:
        case Apply("*", (one, other)):
            return _factors(one) + _factors(other)
        case Apply("**", (base, Number(2))):
            return _factors(base) * 2
    return [tree]


def root_of_square(arithmetic: Arithmetic, times: Form, size: Form) -> Cases[Form]:
    """isqrt(times * size * size)."""
    if times.terms or times.constant < 0 or times.denominator * size.denominator != 1:
        raise arithmetic.irregular("is not linear", times, size)

    if not size.terms:
        return [Case(Form(isqrt(int(times.constant * size.constant**2))))]

    def by_sign(negative: bool) -> Cases[Form]:
        return _floor_of_multiple(arithmetic, size * -1 if negative else size, int(times.constant))

    return then(arithmetic.signed(size), by_sign)


def floor_phi(arithmetic: Arithmetic, form: Form) -> Cases[Form]:
    def by_sign(negative: bool) -> Cases[Form]:
        cases = _floor_of_multiple(arithmetic, form * -1 if negative else form, 5, plus=1, over=2)
        return then(cases, lambda floor: [Case(floor * -1 - 1 if negative else floor)])

    return then(arithmetic.signed(form), by_sign)


def _floor_of_multiple(
    arithmetic: Arithmetic, natural: Form, square: int, plus: int = 0, over: int = 1
) -> Cases[Form]:
    """The floor of natural * (plus + sqrt(square)) / over."""
    if isqrt(square) ** 2 == square:
        return arithmetic.floor(natural * Fraction(plus + isqrt(square), over))
    slope = arithmetic.system.slope
    if slope is None or (root := slope.root_of(square)) is None:
        needed = f"an Ostrowski numeration of the square root of {square}"
        raise OtherRoot(f"{as_written(arithmetic.at)} is regular only in {needed}", square)
    rational, irrational = (root[0] + plus) / over, root[1] / over
    scale = rational.denominator * irrational.denominator
    steps = irrational * scale

    def at(track: str) -> Cases[Form]:
        name, less = arithmetic.fresh(), arithmetic.fresh()
        size, floor = measured("value", track), measured("value", name)
        # The floor of (less + 1) times the slope, or times minus the slope.
        part = measured("numerator", less) if steps > 0 else measured("numerator", less) * -1 - 1
        rest = size * (rational * scale) + part - floor * scale
        within = [(rest, "==")] if scale == 1 else [(rest * -1, "<="), (rest - scale, "<")]
        tests = [(measured("value", less) + 1 - size * abs(steps), "=="), *within]
        positive = Case(None, (less,)).holds(*(arithmetic.test(*each) for each in tests))
        zero = both(arithmetic.test(size, "=="), arithmetic.test(floor, "=="))
        return [Case(floor, (name,), (whole(either([zero, positive])),))]

    return then(arithmetic.track(natural), at)
