"""Every term in order of size, with one kept for each list of values."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from fibnim.engines.guessing.conditions import condition, piecewise
from fibnim.engines.guessing.formulas import (
    Candidate,
    both,
    divided,
    fold,
    linear,
    numeral,
    plus,
    weight,
)
from fibnim.engines.guessing.guessers import residues
from fibnim.engines.guessing.positions import OPERATIONS, Array, Positions
from fibnim.engines.guessing.quantities import numerations, ordered, remainders
from fibnim.language.definedness import defined
from fibnim.language.tree import Apply, Name, Number, Tree, apply, conjuncts, substitute
from fibnim.numerals.numeration import Numeration

TERMS = 40_000
ABOUT = f"the {TERMS:,} smallest terms"

_SAMPLE, _HEIGHT, _PARTNERS, _SIZES = 320, 1_024, 1_500, 9
_LIGHT, _FEWEST = 20, 50
_COMMUTING = ("+", "xor", "&", "|", "min", "max", "*")
_X = Name("x")


class _Term(NamedTuple):
    tree: Tree
    values: Array


def suits(table: Positions) -> bool:
    return len(table) > _FEWEST


def guess(table: Positions, most: int = TERMS, *, numerals: bool = True) -> Iterator[Candidate]:
    small = table.where(table.heights < _HEIGHT)
    sample = small.where(small.sample(_SAMPLE))
    terms: list[_Term] = []
    found: list[Tree] = []
    numeration = numerations(table)[0] if numerals and not table.parameters else None
    for layer in _layers(table, sample, most, _unary(numeration)):
        terms += layer
        formula = (_as_condition if table.of_truths else _as_value)(small, sample, terms)
        if formula is not None and table.fits(formula):
            found.append(formula)
        # A heavy formula may give way to one from the next size.
        if found and (found[1:] or weight(found[0]) <= _LIGHT):
            break
    yield from map(Candidate, sorted(found, key=weight)[:1])


def _layers(
    table: Positions, sample: Positions, most: int, unary: list[Tree]
) -> Iterator[list[_Term]]:
    seeds = [*table.names, *ordered(table), *(each for some in remainders(table) for each in some)]
    seeds += [fold(op, table.heaps) for op in ("+", "xor", "|", "min", "max")]
    seeds += [fold("xor", (divided(heap, m) for heap in table.heaps)) for m in range(2, 6)]
    if len(table.columns) < 3:
        seeds += [plus(name, offset) for name in table.names for offset in (1, -1)]
    seeds += [apply("*", 2, Name(name)) for name in table.parameters]
    seen: set[bytes] = set()
    layers: list[list[_Term]] = []

    def new(made: Iterator[tuple[Callable[[], Tree], Array]]) -> Iterator[_Term]:
        for build, values in made:
            key = values.astype(np.int32).tobytes()
            if key not in seen and 0 < np.ptp(values) < _HEIGHT**2:
                seen.add(key)
                yield _Term(build(), np.frombuffer(key, np.int32))

    while len(seen) < most and len(layers) < _SIZES:
        made = _grown(layers, unary) if layers else ((lambda s=s: s, sample.of(s)) for s in seeds)
        layers.append(list(islice(new(made), most - len(seen))))
        yield layers[-1]


@lru_cache(maxsize=8)
def _unary(numeration: Numeration | None) -> list[Tree]:
    """Each is a term in x."""
    found: list[Tree] = [apply("+", _X, 1), apply("-", _X, 1), apply("abs", _X), apply("isqrt", _X)]
    found += [apply("*", 2, _X), *(apply(op, _X, m) for m in (2, 3, 4, 5) for op in ("%", "//"))]
    if numeration is not None:
        ends = [numeral(name, numeration, _X) for name in ("smallest", "largest")]
        found += [*ends, *(numeral("index", numeration, end) for end in ends)]
        found += [numeral("terms", numeration, _X), apply("//", _X, ends[0])]
    return found


def _grown(
    layers: list[list[_Term]], unary: list[Tree]
) -> Iterator[tuple[Callable[[], Tree], Array]]:
    for term in layers[-1]:
        at = Positions({"x": term.values.astype(int)}, term.values)
        is_small = term.values.min() >= 0 and term.values.max() <= 2 * _HEIGHT
        for shape in unary if is_small else unary[:3]:
            yield partial(substitute, shape, {"x": term.tree}), at.of(shape)
    for size in range(len(layers) - 1):
        for one, other in product(layers[size], layers[-2 - size]):
            ops = ["-", *_COMMUTING * (2 * size <= len(layers) - 2)]
            for op in ops + ["//", "%"] * bool(other.values.min() > 0):
                values = OPERATIONS[op](one.values.astype(int), other.values)
                yield partial(apply, op, one.tree, other.tree), values


def _as_condition(table: Positions, sample: Positions, terms: list[_Term]) -> Tree | None:
    """From the comparisons with 0 and 1 that go best with the table."""
    values, share = np.array([term.values for term in terms]), sample.values.mean()
    scored = []
    for op, bound in product(("==", ">"), (0, 1)):
        truths = OPERATIONS[op](values, bound)
        spread = np.sqrt(truths.mean(1) * (1 - truths.mean(1))) + 1e-9
        scores = (
            abs(truths[:, sample.values].sum(1) / len(sample) - share * truths.mean(1)) / spread
        )
        best = np.argsort(-scores, kind="stable")[:100]
        scored += [apply(op, terms[index].tree, bound) for index in best]
    return condition(table, [_guarded(sample, atom) for atom in scored])


def _guarded(sample: Positions, atom: Tree) -> Tree:
    """False where it has no value, and with a difference spelt as a comparison."""
    needed = [part for part in conjuncts(defined(atom)) if not sample.of(part).all()]
    match atom:
        case Apply(op, (Apply("-", sides), Number(0))):
            atom = Apply(op, sides)
    return both(*needed, atom)


def _as_value(table: Positions, sample: Positions, terms: list[_Term]) -> Tree | None:
    """A linear form in two terms, but for the lowest positions; or else a few terms, by cases."""
    lowest = np.min([sample.of(heap) for heap in sample.heaps], axis=0)
    high = (sample.heights > 3) & (lowest > 0)
    wanted = sample.values[high]
    shapes = {_shape(term.values[high])[0]: term for term in reversed(terms)}
    partners = [(0, terms[0]), *((c, term) for term in terms[:_PARTNERS] for c in (1, -1, 2))]
    found: list[Tree] = []
    for c, partner in partners:
        rest = wanted - c * partner.values[high]
        shape, scale = _shape(rest)
        if scale and shape in shapes:
            term = shapes[shape]
            times, remainder = divmod(scale, _shape(term.values[high])[1])
            if not remainder:
                constant = int(rest[0] - times * term.values[high][0])
                found.append(linear([(c, partner.tree), (times, term.tree)], constant))
    agreement = np.array([term.values for term in terms]) == sample.values
    pieces, left = [], np.ones(len(sample), bool)
    for _ in range(3):
        pieces.append(int(np.argmax(agreement[:, left].sum(1))))
        left &= ~agreement[pieces[-1]]
    choices = [[each] for each in sorted(found, key=weight)[:1]]
    choices += [[terms[piece].tree for piece in pieces]] * bool(left.mean() < 0.2)
    for choice in choices:
        constants = [*map(Number, range(4)), *table.names]
        if formula := piecewise(table, [*constants, *choice], residues.atoms(table)):
            return formula
    return None


def _shape(values: Array) -> tuple[bytes, int]:
    """What is the same for `values` and for a*values + b, and the scale that was divided out."""
    rises = values.astype(int) - values[:1]
    scale = int(np.gcd.reduce(rises)) * (-1 if rises[np.argmax(rises != 0)] < 0 else 1)
    return (rises // (scale or 1)).astype(np.int32).tobytes(), scale
