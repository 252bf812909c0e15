"""The steps that turn division, extremes and roots into comparisons."""

from collections import Counter
from functools import partial, reduce
from math import prod

from fibnim.engines.lean.formulas import (
    HOLE,
    body_at,
)
from fibnim.engines.lean.steps import (
    ARITHMETIC,
    SAME,
    Rewrite,
    conjunction,
    disjunction,
    over_hole,
)
from fibnim.engines.lean.tables import TooLargeForLean
from fibnim.kernel.lean.terms import Term, bind, name, number, show, term

_MOST_RESIDUES = 32


def extreme(value: Term, part: Term) -> Term:
    def is_best(best: Term) -> Term:
        other = name("w")
        order = term("≤", best, other) if part.head == "minimum" else term("≤", other, best)
        return conjunction(
            body_at(part, best), bind("∀", "w", term("→", body_at(part, other), order))
        )

    none = term("¬", over_hole("∃", is_best(HOLE)))
    return disjunction(is_best(value), conjunction(term("=", value, 0), none))


def residues(value: Term, part: Term, modulus: Term) -> Rewrite:
    if int(modulus.name) > _MOST_RESIDUES:
        raise TooLargeForLean(f"it takes an index modulo more than {_MOST_RESIDUES}")
    cases = (conjunction(term("=", value, r), term("=", r, part)) for r in range(int(modulus.name)))
    return Rewrite(disjunction(*cases), ARITHMETIC)


def arithmetic(value: Term, part: Term) -> Rewrite:
    if part.head == "abs":
        return Rewrite(term("=", value, term("max", *part.args, term("neg", *part.args))), SAME)
    one, other = part.args
    if part.head == "%":
        whole = term("*", other, term("/", one, other))
        return Rewrite(term("=", value, term("-", one, whole)), ARITHMETIC)
    if part.head == "/":
        low = term("*", other, value)
        return Rewrite(
            conjunction(term("≤", low, one), term("<", one, term("+", low, other))), ARITHMETIC
        )
    order = "≤" if part.head == "min" else "≥"
    cases = (
        conjunction(term(order, a, b), term("=", value, a)) for a, b in ((one, other), (other, one))
    )
    return Rewrite(disjunction(*cases), ARITHMETIC)


def golden_parts(total: Term) -> tuple[Term, Term] | None:
    """`a` and the square in `a + isqrt(5 * a ^ 2)`, however the sum and the square are ordered."""
    for inner, root in (total.args, total.args[::-1]) if total.head == "+" else ():
        if root.head == "isqrt":
            factors = _factors(root.args[0])
            if sorted(map(show, factors)) == sorted(map(show, [number(5), *_factors(inner) * 2])):
                return inner, root.args[0]
    return None


def _factors(whole: Term) -> list[Term]:
    match whole:
        case Term("*", (one, other)):
            return _factors(one) + _factors(other)
        case Term("^", (base, Term(name="2"))):
            return _factors(base) * 2
    return [whole]


def root_of(square: Term) -> tuple[Term, Term] | None:
    """`a` and `c` in `c * a ^ 2`."""
    factors = _factors(square)
    others = Counter(each for each in factors if each.head != "number")
    if not others or any(times % 2 for times in others.values()):
        return None
    halves = [each for each, times in others.items() for _ in range(times // 2)]
    scale = prod(int(each.name) for each in factors if each.head == "number")
    return reduce(partial(term, "*"), halves), number(scale)
