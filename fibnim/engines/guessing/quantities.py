"""The numbers in which solutions are stated: heaps, sorted heaps, remainders, and linear forms."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import gcd

import numpy as np

from fibnim import limits
from fibnim.engines.guessing.formulas import fold, linear
from fibnim.engines.guessing.positions import UNKNOWN, Array, Positions
from fibnim.engines.learning.candidates import stock
from fibnim.engines.learning.screen import ranked
from fibnim.language.tree import Name, Tree, apply
from fibnim.numerals.numeration import Numeration, read_numeration

_OFTEN = 0.15
_MODULI, _NUMERATIONS, _SCREENED = 3, 3, 4_096


def ordered(table: Positions) -> list[Tree]:
    """Two or three heaps from the least up, if their order does not matter; else as they are."""
    heaps = table.heaps
    if not table.symmetric or len(heaps) > 3:
        return heaps
    least, most = fold("min", heaps), fold("max", heaps)
    middle = linear([*((1, heap) for heap in heaps), (-1, least), (-1, most)])
    return [least, most] if len(heaps) == 2 else [least, middle, most]


def heap_names(table: Positions) -> dict[Tree, str]:
    """What to call the heaps once they are sorted."""
    heaps = ordered(table)
    if heaps == table.heaps:
        return {}
    sizes = ("smallest", "middle", "largest") if heaps[2:] else ("smaller", "larger")
    return {heap: f"the {size} heap" for heap, size in zip(heaps, sizes, strict=True)}


def coefficients(count: int, largest: int) -> Iterator[tuple[int, ...]]:
    """Simplest first, and one of each that are multiples of each other."""
    every = product(range(-largest, largest + 1), repeat=count)
    for each in sorted(every, key=lambda each: sum(map(abs, each))):
        if gcd(*each) == 1 and [c for c in each if c][-1] > 0:
            yield each


def form(factors: Sequence[int], terms: Sequence[Tree]) -> Tree:
    """A linear form, in which the larger of two heaps less the smaller is their distance."""
    if len(terms) == 2 and factors[0] == -factors[1] and _are_sorted(terms):
        return linear([(factors[1], apply("abs", apply("-", *terms[0].args)))])  # type: ignore[union-attr]
    return linear(zip(factors, terms, strict=True))


def _are_sorted(terms: Sequence[Tree]) -> bool:
    return [getattr(term, "op", None) for term in terms] == ["min", "max"]


@lru_cache(maxsize=4)
def remainders(table: Positions) -> list[list[Tree]]:
    """The heaps modulo each of a few linear forms in the parameters that are often the period."""
    names = [Name(name) for name in table.parameters]
    if not names or not table.heaps:
        return []
    axes = [list(table.columns).index(name) for name in table.parameters]
    slices = np.moveaxis(table.box, axes, range(len(axes)))
    settings = np.argwhere((slices != UNKNOWN).reshape(*slices.shape[: len(axes)], -1).any(-1))
    periods = np.array([_period(slices[tuple(setting)]) for setting in settings])
    scored: list[tuple[float, int, Tree]] = []
    for *factors, constant in product(*[range(5)] * len(names), (0, 1, -1, 2, -2, 3, 4)):
        moduli = settings @ factors + constant
        if any(factors) and (share := np.mean((moduli == periods) & (moduli > 0))) > _OFTEN:
            modulus = linear(zip(factors, names, strict=True), constant)
            positive = modulus if moduli.min() > 0 else apply("max", modulus, 1)
            scored.append((-float(share), len(scored), positive))
    best = [modulus for *_, modulus in sorted(scored)[:_MODULI]]
    return [[apply("%", heap, modulus) for heap in table.heaps] for modulus in best]


def _period(values: Array) -> int:
    """The least, along the first heap and past its first quarter; or 0."""
    tail = values[len(values) // 4 :]
    return next((p for p in range(1, len(tail) * 2 // 3) if np.array_equal(tail[p:], tail[:-p])), 0)


@lru_cache(maxsize=8)
def numerations(table: Positions) -> list[Numeration]:
    """The user's; or else the likeliest, starting with those in which the table looks simplest."""
    if table.numeration is not None:
        return [table.numeration]
    side = min(int(column.max()) + 1 for column in table.columns.values())
    small = table.where(np.max(list(table.columns.values()), axis=0) < min(side, _SCREENED))
    marked = small.values if table.of_truths else small.values == 0
    points = [column[marked] for column in small.columns.values()]
    if table.symmetric:
        points = list(np.unique(np.sort(points, axis=0), axis=1))
    screened = [each.numeration for each in ranked(points, min(side, _SCREENED))]
    base = screened[0].base or limits.FIGURES
    powers = [Numeration((1,), (base**k,)) for k in (2, 3) if base**k <= limits.FIGURES]
    # A small or sparse table may not tell them apart, so the usual ones are always tried, and
    # those that were read off it.
    usual = ["binary", "zeckendorf", *(f"base:{b}" for b in range(3, 11) if len(points) == 1)]
    own = [each for each in screened if each not in stock()][: 2 * _NUMERATIONS]
    best = [screened[0], *powers, *screened[:_NUMERATIONS]]
    return list(dict.fromkeys([*best, *map(read_numeration, usual), *own]))
