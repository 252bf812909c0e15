"""Every function of the claim language: its arguments, where it is defined, and its value.

The parser, the interpreter, the compiled sweep and the proof checker all take names, kinds and
domains from this table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from math import floor, isqrt
from operator import xor
from typing import TypeAlias

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.integers import brief

Value: TypeAlias = int | bool | Fraction


class Kind(Enum):
    TRUTH = "true or false"
    INTEGER = "an integer"
    RATIO = "a fraction"


class Source(Enum):
    """Where a function's value comes from."""

    ARITHMETIC = "arithmetic"
    RULES = "the rules alone"
    NUMERALS = "the numerals"
    FACTOR = "the factor"
    OTHER_GAME = "another game's rules"


@dataclass(frozen=True)
class Function:
    """`value` takes a `Model` and then the arguments. `domain` is in the claim language."""

    name: str
    parameters: tuple[str, ...]
    source: Source
    kind: Kind
    domain: str
    value: Callable[..., Value]
    # A helper has a name only in the written proofs.
    helper: bool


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


FUNCTIONS: dict[str, Function] = {}


def _declare(
    source: Source,
    signature: str,
    value: Callable[..., Value],
    domain: str = "True",
    kind: Kind = Kind.INTEGER,
    *,
    helper: bool = False,
) -> None:
    name, _, inside = signature.rstrip(")").partition("(")
    parameters = tuple(inside.split(", ")) if inside else ()
    FUNCTIONS[name] = Function(name, parameters, source, kind, domain, value, helper)


_TRUTH, _POSITION, _HEAP = Kind.TRUTH, "heap >= 0 and cap >= 0", "heap >= 1"

_from = Source.RULES
_declare(_from, "reply(take)", lambda m, t: m.rule.reply(t), "take >= 1")
_declare(_from, "wins(heap, cap)", lambda m, n, q: m.wins(n, q), _POSITION, _TRUTH)
_declare(_from, "opener_wins(heap)", lambda m, n: m.opener_wins(n), "heap >= 0", _TRUTH)
_declare(_from, "least_win(heap)", lambda m, n: m.least_win(n), _HEAP)
_declare(_from, "misere_wins(heap, cap)", lambda m, n, q: m.misere_wins(n, q), _POSITION, _TRUTH)
_declare(_from, "least_misere_win(heap)", lambda m, n: m.least_misere_win(n), _HEAP, helper=True)
_declare(_from, "grundy(heap, cap)", lambda m, n, q: m.grundy(n, q), _POSITION)

_from = Source.NUMERALS
_declare(_from, "digit(k)", lambda m, k: m.numerals.digit(k), "k >= 0")
_declare(_from, "is_digit(heap)", lambda m, n: m.numerals.is_digit(n), "True", _TRUTH)
_declare(_from, "index(heap)", lambda m, d: m.numerals.top(d), "is_digit(heap)")
_declare(_from, "smallest(heap)", lambda m, n: m.numerals.smallest(n), _HEAP)
_declare(_from, "largest(heap)", lambda m, n: m.numerals.largest(n), _HEAP)
_declare(_from, "terms(heap)", lambda m, n: len(m.numerals.indices(n)), "heap >= 0")
_declare(_from, "gap(heap)", lambda m, n: min(m.numerals.gaps(n)), "terms(heap) >= 2")
_declare(_from, "is_tail(take, heap)", lambda m, t, n: m.is_tail(t, n), "heap >= 0", _TRUTH)
_declare(_from, "shift(heap)", lambda m, n: m.shift(n), "heap >= 0")
_declare(_from, "top(heap)", lambda m, n: m.numerals.top(n), _HEAP, helper=True)
_declare(_from, "source(k)", lambda m, k: m.numerals.source(k), "k >= 0", helper=True)

_from = Source.FACTOR
_declare(_from, "factor", lambda m: m.rule.factor, "True", Kind.RATIO)
_declare(_from, "lag", lambda m: m.recurrence().lag)
_declare(_from, "start", lambda m: m.recurrence().start)

# `*heap` stands for one or more heaps, and the domain holds of each.
_from = Source.OTHER_GAME
_declare(_from, "nim_wins(*heap)", lambda m, *heaps: m.nim_wins(heaps, False), "heap >= 0", _TRUTH)
_declare(
    _from, "misere_nim_wins(*heap)", lambda m, *heaps: m.nim_wins(heaps, True), "heap >= 0", _TRUTH
)
_declare(
    _from, "wythoff_wins(a, b)", lambda m, a, b: m.wythoff_wins(a, b), "a >= 0 and b >= 0", _TRUTH
)

# `floor`, `min`, `max` and `abs` also take fractions. `min`, `max` and `xor` take two or more.
_from = Source.ARITHMETIC
_declare(_from, "floor(x)", lambda _, x: floor(x))
_declare(_from, "min(x, y)", lambda _, x, y: min(x, y))
_declare(_from, "max(x, y)", lambda _, x, y: max(x, y))
_declare(_from, "abs(x)", lambda _, x: abs(x))
_declare(_from, "xor(x, y)", lambda _, x, y: xor(x, y))
_declare(_from, "isqrt(x)", lambda _, x: isqrt(x), "x >= 0")
_declare(_from, "fib(k)", lambda _, k: fibonacci(k), "k >= 0")
