"""What the language's operators and built-in functions mean on linear forms."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import gcd
from typing import Any

from fibnim import limits
from fibnim.kernel.automata.arithmetic import Arithmetic, is_digit
from fibnim.kernel.automata.forms import Case, Cases, Form, measured, then
from fibnim.kernel.automata.formula import Fixed, Formula, exists, negation
from fibnim.kernel.automata.relations import BIT_OPERATIONS, bitwise, fitting
from fibnim.kernel.automata.roots import floor_phi
from fibnim.numerals.numeration import Numeration
from fibnim.numerals.patterns import Pattern

GCD_CONSTANT = 100_000
ZECKENDORF = Numeration((1, 2), (1, 1))


def _bases(*bases: int) -> list[Numeration]:
    return [Numeration((1,), (base,)) for base in bases]


def applied(arithmetic: Arithmetic, op: str, args: list[Form]) -> Cases[Any]:
    return (_predicate if op in ("is_digit", "is_tail", "has_term") else _value)(
        arithmetic, op, args
    )


def matches(arithmetic: Arithmetic, pattern: Pattern, heap: Form) -> Cases[Formula]:
    fits = fitting(arithmetic.radix, pattern)
    return then(arithmetic.track(heap), lambda track: [Case(Fixed(fits, (track,), "matches"))])


def _predicate(arithmetic: Arithmetic, op: str, args: list[Form]) -> Cases[Formula]:
    """is_digit, is_tail and has_term. A negative number is no digit, tail or term."""

    def at(tracks: tuple[str, ...]) -> Formula:
        if op == "is_digit":
            return is_digit(tracks[0])
        return arithmetic.related(op, *tracks)

    return false_below_zero(arithmetic, args, at)


def false_below_zero(
    arithmetic: Arithmetic, args: list[Form], at: Callable[[tuple[str, ...]], Formula]
) -> Cases[Formula]:
    (case,) = arithmetic.tracks(*args)
    if all(arg.never_negative for arg in args) and len(args) > 1:
        return [Case(at(case.value), case.bound, case.needs)]
    return [Case(case.holds(at(case.value)))]


def _value(arithmetic: Arithmetic, op: str, args: list[Form]) -> Cases[Form]:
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
        case "gcd", [form, Form(whole, terms)] if not terms:
            return _gcd(arithmetic, form, abs(int(whole)))
        case "gcd", [Form(whole, terms), form] if not terms:
            return _gcd(arithmetic, form, abs(int(whole)))
        case "floor_phi", [inside]:
            return floor_phi(arithmetic, inside)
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


def _gcd(arithmetic: Arithmetic, form: Form, whole: int) -> Cases[Form]:
    """A common divisor, such that none of its multiples by a prime is one."""
    if whole == 0:
        return then(arithmetic.signed(form), lambda negative: [Case(form * (-1) ** negative)])
    if whole > GCD_CONSTANT:
        raise arithmetic.irregular(f"has a constant past {GCD_CONSTANT:,}")
    divisors = [each for each in range(1, whole + 1) if whole % each == 0]
    primes = [p for p in divisors[1:] if all(p % d for d in divisors[1:] if d < p)]

    def needs(divisor: int) -> Iterator[Formula]:
        for prime in primes:
            power = gcd(divisor, prime ** whole.bit_length())
            yield arithmetic.congruent(form, power)
            if whole % (divisor * prime) == 0:
                yield negation(arithmetic.congruent(form, power * prime))

    return [Case(Form(divisor), (), tuple(needs(divisor))) for divisor in divisors]


def digit(arithmetic: Arithmetic, index: Form) -> Cases[Form]:
    if (track := index.only("index")) is not None:
        return [Case(measured("value", track))]
    if not index.terms:
        if index.constant > 100_000:
            raise arithmetic.irregular("is too large a constant")
        return [Case(Form(arithmetic.numeration.place(max(int(index.constant), 0))))]
    if not index.kinds <= {"index", "terms"}:
        raise arithmetic.irregular("uses a heap as an index", index, ride=True)
    track = arithmetic.fresh()
    needs = is_digit(track), arithmetic.test(measured("index", track) - index, "==")
    return [Case(measured("value", track), (track,), needs)]


def _power(arithmetic: Arithmetic, base: int, exponent: Form) -> Cases[Form]:
    if base == -1:
        return then(arithmetic.remainder(exponent, 2), lambda odd: [Case(Form(1) - odd * 2)])
    powers = range(1, base.bit_length())
    roots = {root: n for root in range(2, limits.FIGURES + 1) for n in powers if root**n == base}
    if not roots:
        raise arithmetic.irregular("is not linear", exponent)
    arithmetic.require_numerals(*_bases(*roots))
    return digit(arithmetic, exponent * roots[arithmetic.radix])


def _of_numeral(arithmetic: Arithmetic, op: str, track: str) -> Cases[Form]:
    if op not in ("smallest", "largest"):
        return [Case(measured(op, track), (), (is_digit(track),) * (op == "index"))]
    term = arithmetic.fresh()
    arithmetic.term_of[term] = track
    found = arithmetic.related(op, track, term)
    return [Case(measured("value", term), (term,), (found,))]


def places_in(arithmetic: Arithmetic, heap: str) -> Case[Form]:
    """Every number from 0 to terms(heap), as the number of terms in a tail of the heap."""
    tail, head = arithmetic.fresh(), arithmetic.fresh()
    arithmetic.tail_of[tail] = heap, head
    needs = (
        arithmetic.related("is_tail", tail, heap),
        arithmetic.related("without", heap, tail, head),
    )
    return Case(measured("terms", tail), (tail, head), needs)


def _term(arithmetic: Arithmetic, heap: str, place: Form) -> Cases[Form]:
    """The largest term of a tail; or, if `place` counts from the top, the smallest of a head."""
    for tail, (whole, head) in arithmetic.tail_of.items():
        if whole == heap and not (beyond := place - measured("terms", tail)).terms:
            found = (head, beyond) if beyond.constant >= 0 else (tail, place)
            return _term(arithmetic, *found)
    part, term = arithmetic.fresh(), arithmetic.fresh()
    if ("terms", heap) in place.terms:
        side, end, count = "is_head", "smallest", measured("terms", heap) - place
    else:
        side, end, count = "is_tail", "largest", place + 1
    parts = [
        arithmetic.related(side, part, heap),
        arithmetic.related(end, part, term),
        arithmetic.test(measured("terms", part) - count, "=="),
    ]
    arithmetic.term_of[term] = heap
    return [Case(measured("value", term), (term,), (exists([part], parts),))]


def _bitwise(arithmetic: Arithmetic, op: str, left: Form, right: Form) -> Cases[Form]:
    """A negative x is held as -x - 1, which has every bit flipped."""
    arithmetic.require_numerals(*_bases(2, 4, 8, 16))

    def held(form: Form, negative: bool | int) -> Form:
        return form * -1 - 1 if negative else form

    def with_signs(one: bool, other: bool) -> Cases[Form]:
        name = arithmetic.fresh()
        result = held(measured("value", name), BIT_OPERATIONS[op](one, other))
        columns = bitwise(arithmetic.radix, op, one, other)
        return then(
            arithmetic.tracks(held(left, one), held(right, other)),
            lambda tracks: [Case(result, (name,), (Fixed(columns, (*tracks, name), op),))],
        )

    return then(
        arithmetic.signed(left),
        lambda one: then(arithmetic.signed(right), lambda other: with_signs(one, other)),
    )
