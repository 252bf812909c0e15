"""Exclusive ors that are constant on the P-positions, and counts of ones in each binary place."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

import numpy as np

from fibnim.engines.guessing.conditions import condition
from fibnim.engines.guessing.formulas import Candidate, fold, plus
from fibnim.engines.guessing.positions import Positions
from fibnim.engines.guessing.quantities import ordered, remainders
from fibnim.language.printing import text_of
from fibnim.language.tree import Name, Number, Over, Tree, apply, free_names, unused_name

ABOUT = "exclusive ors and other bit patterns"

_POSITIONS = 64


def suits(table: Positions) -> bool:
    return table.of_truths and len(table.heaps) > 1


def guess(table: Positions) -> Iterator[Candidate]:
    heaps = table.heaps
    # The highest positions are past any exceptions.
    high = np.flatnonzero(table.values & (table.heights * 2 > table.heights.max()))
    lost = table.where(np.random.default_rng(0).permutation(high)[:_POSITIONS])
    if len(lost) < 8:
        return
    atoms = [atom for terms in _terms(table) for atom in _constant_xors(lost, terms)]
    columns = {_columns(heaps, m): m for m in range(3, len(heaps) + 1)}
    atoms += [atom for atom in [*columns, *_disjoint(heaps)] if lost.of(atom).all()]
    if not atoms:
        return
    atoms += [apply("==", fold("xor", heaps), 1)]
    atoms += [apply("==", one, other) for one, other in combinations(heaps, 2)]
    if formula := condition(table, atoms):
        listed = ", ".join(map(text_of, heaps))
        words = f"the count of ones in each binary place of {listed} is a multiple of {{}}"
        yield Candidate(
            formula,
            {atom: words.format(m) for atom, m in columns.items()},
            plain=formula in atoms or None,
        )


def _terms(table: Positions) -> Iterator[list[Tree]]:
    """Lists of terms that might stand for heaps of Nim."""
    for heaps in dict.fromkeys([tuple(table.heaps), tuple(ordered(table))]):
        for offsets in [(0,), (1,), (-1,), (0, 1, -1)]:
            yield [plus(heap, offset) for offset in offsets for heap in heaps]
        pairs = [(a, b) for a, b in permutations(heaps, 2) if (table.of(a) >= table.of(b)).all()]
        gaps = [plus(apply("-", *pair), offset) for offset in (0, -1) for pair in pairs]
        yield [*heaps, *(plus(heap, -1) for heap in heaps), *gaps]
    for op in ("%", "//"):
        for divisor in range(2, 9):
            yield [apply(op, heap, divisor) for heap in table.heaps]
    yield from remainders(table)


def _constant_xors(lost: Positions, terms: Sequence[Tree]) -> Iterator[Tree]:
    """By elimination over the field of two elements, with a term's values as one long vector."""
    basis: list[tuple[int, set[int]]] = []
    for index, term in enumerate(terms):
        values = lost.of(term)
        vector, used = int.from_bytes((values ^ values[0]).tobytes()), {index}
        for other, others in basis:
            if vector ^ other < vector:
                vector, used = vector ^ other, used ^ others
        if vector:
            basis.append((vector, used))
        elif used - {index}:
            whole = fold("xor", (terms[each] for each in sorted(used)))
            constant = int(lost.of(whole)[0])
            # Any other would be a residue or an equation in disguise.
            if free_names(whole)[1:] and (constant or len(used) > 2):
                yield apply("==", whole, constant)


def _columns(heaps: Sequence[Tree], modulus: int) -> Tree:
    place = unused_name("k", *heaps)
    bit = apply("**", 2, Name(place))
    ones = fold("+", (apply("if", apply(">", apply("&", heap, bit), 0), 1, 0) for heap in heaps))
    return Over(
        "all", place, Number(0), fold("+", heaps), apply("==", apply("%", ones, modulus), 0)
    )


def _disjoint(heaps: Sequence[Tree]) -> list[Tree]:
    return [apply("==", apply("&", *pair), 0) for pair in combinations(heaps, 2)]
