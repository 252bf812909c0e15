"""Fibonacci numbers and powers at a linear form in indices, as products of recurrent sequences."""

from fractions import Fraction
from typing import TypeAlias

from fibnim.kernel.counting.graphs import Measure, PlaceWeights
from fibnim.language.functions import fibonacci
from fibnim.language.tree import Apply, Number, Tree

_SMALL, _INDICES = 1_000, 4

Slopes: TypeAlias = list[tuple[Tree, int]]
"""Each d and a, in a sum of terms a * index(d)."""
Expansion: TypeAlias = list[tuple[Fraction, tuple[Measure, ...]]]


def recurrent(tree: Tree) -> Expansion | None:
    """`tree` as a sum of multiples of products, if it is of that kind."""
    match tree:
        case Apply("fib", (exponent,)) if line := _small_line(exponent):
            return _fibonacci_at(*line)
        case Apply("**", (Number(base), exponent)) if line := _small_line(exponent):
            slopes, offset = line
            if (1 < abs(base) <= _SMALL and all(a > 0 for _, a in slopes)) or abs(base) == 1:
                powers = (Measure(d, PlaceWeights((1,), (base ** abs(a),))) for d, a in slopes)
                return [(Fraction(base) ** offset, tuple(powers))]
    return None


def _fibonacci_at(slopes: Slopes, offset: int) -> Expansion:
    """By F(x + y) = F(x) F(y + 1) + F(x - 1) F(y), which holds for all integers."""
    (digit, a), *others = slopes

    def at(b: int) -> Measure:
        lucas = _fibonacci(a - 1) + _fibonacci(a + 1)
        return Measure(
            digit, PlaceWeights((_fibonacci(b), _fibonacci(a + b)), (1 if a % 2 else -1, lucas))
        )

    if not others:
        return [(Fraction(1), (at(offset),))]
    halves = ((at(-back), _fibonacci_at(others, offset + 1 - back)) for back in (0, 1))
    return [(by, (first, *measures)) for first, rest in halves for by, measures in rest]


def _fibonacci(index: int) -> int:
    return fibonacci(abs(index)) * (-1 if index < 0 and index % 2 == 0 else 1)


def _small_line(tree: Tree) -> tuple[Slopes, int] | None:
    line = _line(tree, 1)
    if line is None or not 1 <= len(line[0]) <= _INDICES:
        return None
    return line if all(abs(n) <= _SMALL for n in (line[1], *(a for _, a in line[0]))) else None


def _line(tree: Tree, by: int) -> tuple[Slopes, int] | None:
    """The slopes and the constant of `by` times `tree`."""
    match tree:
        case Number(value):
            return [], by * value
        case Apply("index", (digit,)):
            return [(digit, by)], 0
        case Apply("*", (Number(times), inside)) | Apply("*", (inside, Number(times))):
            return _line(inside, by * times)
        case Apply("+" | "-" as op, (left, right)):
            one, other = _line(left, by), _line(right, by if op == "+" else -by)
            return (one[0] + other[0], one[1] + other[1]) if one and other else None
    return None
