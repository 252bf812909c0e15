"""The built-in functions of the claim language: arguments, where each is defined, and its value.

Each is declared here and nowhere else. An engine may add a faster form of its own.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from math import floor, gcd, isqrt
from operator import xor
from types import MappingProxyType

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.integers import brief
from fibnim.language.tree import Function as Function
from fibnim.language.tree import Kind as Kind
from fibnim.language.tree import Source as Source
from fibnim.language.tree import Value as Value


@lru_cache(maxsize=8192)
def fibonacci(index: int) -> int:
    if index > limits.VALUE_BITS:
        raise LimitExceeded(
            f"fib({brief(index)}) is past the limit, which is fib({limits.VALUE_BITS:,})"
        )
    this, following = 0, 1
    for bit in bin(index)[2:]:
        this, following = this * (2 * following - this), this * this + following * following
        if bit == "1":
            this, following = following, this + following
    return this


def floor_phi(n: int) -> int:
    """The floor of n times the golden ratio, exactly.

    >>> [floor_phi(n) for n in (-1, 0, 1, 2, 3)]
    [-2, 0, 1, 3, 4]
    """
    return (n + isqrt(5 * n * n)) // 2 if n >= 0 else -floor_phi(-n) - 1


def declared(
    signature: str,
    value: Callable[..., Value],
    domain: str = "True",
    kind: Kind = Kind.INTEGER,
    *,
    source: Source = Source.ARITHMETIC,
    least: int | None = None,
    helper: bool = False,
) -> Function:
    """A function whose meaning is in Python. `value` takes a `Model` and then the arguments."""
    name, _, inside = signature.rstrip(")").partition("(")
    parameters = tuple(inside.split(", ")) if inside else ()
    return Function(name, parameters, kind, None, value, domain, source, least, helper)


_TRUTH, _POSITION, _HEAP = Kind.TRUTH, "heap >= 0 and cap >= 0", "heap >= 1"
_SIZE = "heap >= 0"
_rules, _numerals, _factor = (
    partial(declared, source=source) for source in (Source.RULES, Source.NUMERALS, Source.FACTOR)
)

_BUILT_IN = (
    _rules("reply(take)", lambda m, t: m.rule.reply(t), "take >= 1", least=0),
    _rules("wins(heap, cap)", lambda m, n, q: m.wins(n, q), _POSITION, _TRUTH),
    _rules("opener_wins(heap)", lambda m, n: m.opener_wins(n), _SIZE, _TRUTH),
    _rules("least_win(heap)", lambda m, n: m.least_win(n), _HEAP, least=1),
    _rules("misere_wins(heap, cap)", lambda m, n, q: m.misere_wins(n, q), _POSITION, _TRUTH),
    _rules("least_misere_win(heap)", lambda m, n: m.least_misere_win(n), _HEAP, helper=True),
    _rules("grundy(heap, cap)", lambda m, n, q: m.grundy(n, q), _POSITION, least=0),
    _numerals("digit(k)", lambda m, k: m.numerals.digit(k), "k >= 0", least=1),
    _numerals("is_digit(heap)", lambda m, n: m.numerals.is_digit(n), "True", _TRUTH),
    _numerals("index(heap)", lambda m, d: m.numerals.top(d), "is_digit(heap)", least=0),
    _numerals("smallest(heap)", lambda m, n: m.numerals.smallest(n), _HEAP, least=1),
    _numerals("largest(heap)", lambda m, n: m.numerals.largest(n), _HEAP, least=1),
    _numerals("terms(heap)", lambda m, n: len(m.numerals.indices(n)), _SIZE, least=0),
    _numerals(
        "term(heap, i)",
        lambda m, n, i: m.numerals.numeral(n)[-1 - i],
        "0 <= i < terms(heap)",
        least=1,
    ),
    _numerals("has_term(heap, d)", lambda m, n, d: d in m.numerals.numeral(n), _SIZE, _TRUTH),
    _numerals("gap(heap)", lambda m, n: min(m.numerals.gaps(n)), "terms(heap) >= 2", least=0),
    _numerals("is_tail(take, heap)", lambda m, t, n: m.numerals.is_tail(t, n), _SIZE, _TRUTH),
    _numerals("shift(heap)", lambda m, n: m.numerals.shift(n), _SIZE, least=0),
    _numerals("top(heap)", lambda m, n: m.numerals.top(n), _HEAP, helper=True),
    _numerals("source(k)", lambda m, k: m.numerals.source(k), "k >= 0", helper=True),
    _factor("factor", lambda m: m.factor(), "True", Kind.RATIO, least=1),
    _factor("lag", lambda m: m.recurrence().lag, least=1),
    _factor("start", lambda m: m.recurrence().start, least=1),
    # `floor`, `min`, `max` and `abs` also take fractions.
    declared("floor(x)", lambda _, x: floor(x)),
    declared("min(x, y)", lambda _, x, y: min(x, y)),
    declared("max(x, y)", lambda _, x, y: max(x, y)),
    declared("abs(x)", lambda _, x: abs(x), least=0),
    declared("xor(x, y)", lambda _, x, y: xor(x, y)),
    declared("gcd(x, y)", lambda _, x, y: gcd(x, y), least=0),
    declared("isqrt(x)", lambda _, x: isqrt(x), "x >= 0", least=0),
    declared("floor_phi(x)", lambda _, x: floor_phi(x)),
    declared("fib(k)", lambda _, k: fibonacci(k), "k >= 0", least=0),
)

FUNCTIONS: Mapping[str, Function] = MappingProxyType({each.name: each for each in _BUILT_IN})
