"""How a numeral ends: for one heap, for a heap with a cap, and for heaps that are shifts of one."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product
from math import gcd

import numpy as np

from fibnim.engines.guessing.conditions import condition
from fibnim.engines.guessing.formulas import (
    Candidate,
    both,
    either,
    fold,
    linear,
    matches,
    negated,
    numeral,
    plus,
    weight,
)
from fibnim.engines.guessing.positions import Array, Positions
from fibnim.engines.guessing.quantities import heap_names, numerations, ordered
from fibnim.engines.guessing.suffixes import covering_patterns
from fibnim.language.tree import Tree, apply
from fibnim.numerals.numeration import Numeration

ABOUT = "endings of numerals"

_OFFSETS = (0, 1, -1, 2)
_LARGEST, _SAMPLE, _FEWEST, _EXCEPTIONS = 4_000, 2_000, 6, 3


def suits(table: Positions) -> bool:
    return table.of_truths and not table.parameters


def guess(table: Positions) -> Iterator[Candidate]:
    small = table.where(table.heights < _LARGEST)
    sample = small.where(small.sample(_SAMPLE))
    for numeration in numerations(table):
        atoms = list(_of_one_heap(small, numeration))
        atoms += _telling(sample, [*_of_caps(sample, numeration), *_of_pairs(sample, numeration)])
        if atoms and (formula := condition(small, atoms)):
            yield Candidate(formula, heap_names(table))


def _telling(sample: Positions, atoms: Sequence[Tree]) -> list[Tree]:
    """Those that are the same at all P-positions off the edges, and differ at many others."""
    seen: dict[int, Array] = {}
    inner = sample.where(np.min(list(sample.columns.values()), axis=0) > 1)
    if inner.values.all() or not inner.values.any():
        return []
    truths = [inner.of(atom, seen) for atom in atoms]
    shares = [(each[inner.values].mean(), each[~inner.values].mean()) for each in truths]
    return [
        atom for atom, (p, n) in zip(atoms, shares, strict=True) if p in (0, 1) and abs(p - n) > 0.3
    ]


def _of_one_heap(table: Positions, numeration: Numeration) -> Iterator[Tree]:
    """Where the first heap of a P-position settles the others: its endings, and their shifts."""
    first, *others = ordered(table)
    lost = table.where(table.values)
    numbers = np.unique(lost.of(first))
    if len(numbers) < _FEWEST:
        return
    late = lost.where(lost.of(first) > numbers[_EXCEPTIONS - 1])
    shifts = [atom for other in others if (atom := _shifted(late, first, other, numeration))]
    if len(shifts) < len(others):
        return
    # Past the last that is seen, a partner may lie outside the table.
    known = np.arange(numbers[-1]) if others else table.of(first)
    endings: list[tuple[int, int, Tree]] = []
    for wanted, offset in product((True, False), _OFFSETS):
        inside = np.isin(known, numbers) == wanted
        patterns = covering_patterns(known[inside] + offset, known[~inside] + offset, numeration)
        if patterns:
            ends = either(*(matches(plus(first, offset), each, numeration) for each in patterns))
            ending = both(*_from(first, -offset), ends if wanted else negated(ends))
            # What a numeral is reads better than what it is not.
            endings.append((weight(ending) + 4 * (not wanted), len(endings), ending))
    if endings:
        yield both(min(endings)[-1], *shifts)
    if not others and len(numbers) ** 2 < len(table):
        yield from _telling(
            table, [numeral("is_digit", numeration, plus(first, c)) for c in _OFFSETS]
        )
    if not others and not endings:
        count = numeral("terms", numeration, first)
        residues = [apply("==", apply("%", count, m), r) for m in (2, 3) for r in range(m)]
        yield from _telling(table, residues)


def _from(heap: Tree, least: int) -> list[Tree]:
    return [apply(">=", heap, least)] if least > 0 else []


def _shifted(lost: Positions, first: Tree, other: Tree, numeration: Numeration) -> Tree | None:
    """That `other` is a whole combination of `first` and its shifts."""
    for offset in _OFFSETS:
        once = numeral("shift", numeration, plus(first, offset))
        terms = [once, numeral("shift", numeration, once), first]
        for some in (each for size in (1, 2, 3) for each in combinations(terms, size)):
            if (fit := _combination(lost, some, lost.of(other))) is not None:
                return both(*_from(first, -offset), apply("==", other, fit))
    return None


def _combination(lost: Positions, terms: Sequence[Tree], wanted: Array) -> Tree | None:
    matrix = np.array([*map(lost.of, terms), np.ones(len(lost), int)]).T
    *factors, constant = solution = np.rint(np.linalg.lstsq(matrix, wanted)[0]).astype(int)
    if not np.array_equal(matrix @ solution, wanted):
        return None
    return linear(zip(map(int, factors), terms, strict=True), int(constant))


def _of_caps(table: Positions, numeration: Numeration) -> Iterator[Tree]:
    """One number against the smallest term of the other, or of the nim-sum of the others."""
    for cap, offset in product(table.heaps if table.heaps[1:] else (), _OFFSETS[:3]):
        heap = fold("xor", (each for each in table.heaps if each != cap))
        term = numeral("smallest", numeration, plus(heap, offset))
        empty = [apply("<=" if offset else "==", heap, -offset)]
        empty *= int(table.of(heap).min() + offset < 1)
        for a, b, c in product(range(1, 6), range(1, 4), range(-2, 3)):
            if gcd(a, b) == 1:
                scaled = linear([(a, cap)], c + (c < 0))
                yield either(*empty, apply("<=" if c < 0 else "<", scaled, linear([(b, term)])))


def _of_pairs(table: Positions, numeration: Numeration) -> Iterator[Tree]:
    """The smallest terms of two heaps, against each other."""
    for pair, offset in product(permutations(table.heaps, 2), _OFFSETS[:3]):
        terms = [numeral("smallest", numeration, plus(heap, offset)) for heap in pair]
        present = [apply(">", heap, -offset) for heap in pair if table.of(heap).min() + offset < 1]
        yield from (both(*present, apply(op, *terms)) for op in ("==", "<"))
