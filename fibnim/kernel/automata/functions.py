"""What the language's operators and built-in functions mean on linear forms."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from operator import and_, or_, xor

from fibnim.kernel.automata.arithmetic import WITHOUT, Arithmetic, is_digit
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.forms import Case, Cases, Form, OtherNumerals, measured, then
from fibnim.kernel.automata.formula import Fixed, Formula, exists
from fibnim.language.printing import text_of

# Each reads two tracks, the first in bit 0: letter 1 has a digit on the first track only.
_IS_TAIL = Automaton(2, ({0: 0, 2: 0, 3: 1}, {0: 1, 3: 1}), frozenset({0, 1}))
_IS_HEAD = Automaton(2, ({0: 0, 3: 0, 2: 1}, {0: 1, 2: 1}), frozenset({0, 1}))
_SMALLEST = Automaton(2, ({0: 0, 1: 0, 3: 1}, {0: 1}), frozenset({1}))
_LARGEST = Automaton(2, ({0: 0, 3: 1}, {0: 1, 1: 1}), frozenset({1}))
_HAS_TERM = Automaton(2, ({0: 0, 1: 0, 3: 1}, {0: 1, 1: 1}), frozenset({1}))
# smallest(heap) <= cap: the heap has a 1 no earlier than the cap's first.
SMALLEST_WITHIN = Automaton(
    2,
    ({0: 0, 1: 0, 2: 1, 3: 2}, {0: 1, 1: 2, 2: 1, 3: 2}, {0: 2, 1: 2, 2: 2, 3: 2}),
    frozenset({2}),
)

_BITS: dict[str, Callable[[int, int], int]] = {"&": and_, "|": or_, "xor": xor}
BINARY, ZECKENDORF = [1], [1, 2]


def require_lags(arithmetic: Arithmetic, lags: list[int]) -> None:
    """A system is fixed by its lags, and these two have no irregular digits."""
    if arithmetic.numeration.lags[: arithmetic.numeration.start] != lags:
        part = text_of(arithmetic.at)
        raise OtherNumerals(f"{part} is regular only in the numerals of factor {len(lags)}")


def predicate(arithmetic: Arithmetic, op: str, args: list[Form]) -> Cases[Formula]:
    """is_digit, is_tail and has_term. A negative number is no digit, tail or term."""

    def at(tracks: tuple[str, ...]) -> Formula:
        if op == "is_digit":
            return is_digit(tracks[0])
        return Fixed(_IS_TAIL if op == "is_tail" else _HAS_TERM, tracks, op)

    return false_below_zero(arithmetic, args, at)


def false_below_zero(
    arithmetic: Arithmetic, args: list[Form], at: Callable[[tuple[str, ...]], Formula]
) -> Cases[Formula]:
    (case,) = arithmetic.tracks(*args)
    if all(arg.never_negative for arg in args) and len(args) > 1:
        return [Case(at(case.value), case.bound, case.needs)]
    return [Case(case.holds(at(case.value)))]


def value(arithmetic: Arithmetic, op: str, args: list[Form]) -> Cases[Form]:
    match op, args:
        case "+", [left, right]:
            return [Case(left + right)]
        case "-", [left, right]:
            return [Case(left - right)]
        case "neg", [inside]:
            return [Case(inside * -1)]
        case "*", [form, Form(times, terms)] if not terms:
            return [Case(form * times)]
        case "*", [Form(times, terms), form] if not terms:
            return [Case(form * times)]
        case "floor", [inside]:
            return arithmetic.floor(inside)
        case "//" | "%", [form, Form(divisor, terms)] if not terms:
            return _divided(arithmetic, op, form, Fraction(divisor)) if divisor else []
        case "<<" | ">>", [form, Form(places, terms)] if not terms and -64 <= places <= 64:
            times = Fraction(2) ** int(places if op == "<<" else -places)
            return arithmetic.floor(form * times) if op == ">>" else [Case(form * times)]
        case "<<", [Form(times, terms), places] if not terms:
            return then(_power(arithmetic, 2, places), lambda power: [Case(power * times)])
        case "**", [Form(base, terms), exponent] if not terms:
            return _power(arithmetic, int(base), exponent)
        case "**", [base, Form(0 | 1 as exponent, terms)] if not terms:
            return [Case(base if exponent else Form(1))]
        case "&" | "|" | "xor", [left, right]:
            return _bitwise(arithmetic, op, left, right)
        case "digit", [index]:
            return digit(arithmetic, index)
        case "term", [heap, place]:
            return then(arithmetic.track(heap), lambda track: _term(arithmetic, track, place))
        case "index" | "terms" | "gap" | "shift" | "smallest" | "largest", [heap]:
            return then(arithmetic.track(heap), lambda track: _of_numeral(arithmetic, op, track))
    raise arithmetic.irregular("is not linear", *args)


def _divided(arithmetic: Arithmetic, op: str, form: Form, divisor: Fraction) -> Cases[Form]:
    if op == "//":
        return arithmetic.floor(form * (1 / divisor))
    # Scaled like this, the form is whole and the divisor is whole and positive.
    scale = divisor.denominator * form.denominator * (1 if divisor > 0 else -1)
    rests = arithmetic.remainder(form * scale, int(divisor * scale))
    return then(rests, lambda rest: [Case(rest * Fraction(1, scale))])


def digit(arithmetic: Arithmetic, index: Form) -> Cases[Form]:
    if (track := index.only("index")) is not None:
        return [Case(measured("value", track))]
    if not index.terms:
        if index.constant > 100_000:
            raise arithmetic.irregular("is too large a constant")
        return [Case(Form(arithmetic.numeration.digit(max(int(index.constant), 0))))]
    if not index.kinds <= {"index", "terms"}:
        raise arithmetic.irregular("uses a heap as an index", index, ride=True)
    track = arithmetic.fresh()
    needs = is_digit(track), arithmetic.test(measured("index", track) - index, "==")
    return [Case(measured("value", track), (track,), needs)]


def _power(arithmetic: Arithmetic, base: int, exponent: Form) -> Cases[Form]:
    if base == -1:
        return then(arithmetic.remainder(exponent, 2), lambda odd: [Case(Form(1) - odd * 2)])
    if base < 2 or base.bit_count() != 1:
        raise arithmetic.irregular("is not linear", exponent)
    require_lags(arithmetic, BINARY)
    return digit(arithmetic, exponent * (base.bit_length() - 1))


def _of_numeral(arithmetic: Arithmetic, op: str, track: str) -> Cases[Form]:
    if op not in ("smallest", "largest"):
        return [Case(measured(op, track), (), (is_digit(track),) * (op == "index"))]
    term = arithmetic.fresh()
    arithmetic.term_of[term] = track
    found = Fixed(_SMALLEST if op == "smallest" else _LARGEST, (track, term), op)
    return [Case(measured("value", term), (term,), (found,))]


def places_in(arithmetic: Arithmetic, heap: str) -> Case[Form]:
    """Every number from 0 to terms(heap), as the number of terms in a tail of the heap."""
    tail, head = arithmetic.fresh(), arithmetic.fresh()
    arithmetic.tail_of[tail] = heap, head
    needs = Fixed(_IS_TAIL, (tail, heap), "is_tail"), Fixed(WITHOUT, (heap, tail, head), "without")
    return Case(measured("terms", tail), (tail, head), needs)


def _term(arithmetic: Arithmetic, heap: str, place: Form) -> Cases[Form]:
    """The largest term of a tail; or, if `place` counts from the top, the smallest of a head."""
    for tail, (whole, head) in arithmetic.tail_of.items():
        if whole == heap and not (beyond := place - measured("terms", tail)).terms:
            found = (head, beyond) if beyond.constant >= 0 else (tail, place)
            return _term(arithmetic, *found)
    part, term = arithmetic.fresh(), arithmetic.fresh()
    if ("terms", heap) in place.terms:
        side, end, count = _IS_HEAD, _SMALLEST, measured("terms", heap) - place
    else:
        side, end, count = _IS_TAIL, _LARGEST, place + 1
    parts = [
        Fixed(side, (part, heap), "is_head" if side is _IS_HEAD else "is_tail"),
        Fixed(end, (part, term), "smallest" if side is _IS_HEAD else "largest"),
        arithmetic.test(measured("terms", part) - count, "=="),
    ]
    arithmetic.term_of[term] = heap
    return [Case(measured("value", term), (term,), (exists([part], parts),))]


@cache
def _columns(op: str, one_flipped: bool, other_flipped: bool) -> Automaton:
    act = _BITS[op]
    flipped = act(one_flipped, other_flipped)
    letters = (
        a | b << 1 | (act(a ^ one_flipped, b ^ other_flipped) ^ flipped) << 2
        for a in (0, 1)
        for b in (0, 1)
    )
    return Automaton(3, (dict.fromkeys(letters, 0),), frozenset({0}))


def _bitwise(arithmetic: Arithmetic, op: str, left: Form, right: Form) -> Cases[Form]:
    """A negative x is held as -x - 1, which has every bit flipped."""
    require_lags(arithmetic, BINARY)

    def held(form: Form, negative: bool | int) -> Form:
        return form * -1 - 1 if negative else form

    def with_signs(one: bool, other: bool) -> Cases[Form]:
        name = arithmetic.fresh()
        result = held(measured("value", name), _BITS[op](one, other))
        return then(
            arithmetic.tracks(held(left, one), held(right, other)),
            lambda tracks: [
                Case(result, (name,), (Fixed(_columns(op, one, other), (*tracks, name), op),))
            ],
        )

    return then(
        arithmetic.signed(left),
        lambda one: then(arithmetic.signed(right), lambda other: with_signs(one, other)),
    )
