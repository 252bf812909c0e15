"""Deciding by exact linear algebra whether a sum of products is 0 for every value of its names.

Reading a column acts linearly on a vector of path counts, and the sum is linear in the last vector.
So it is 0 after every word exactly if it is 0 on a basis of all the vectors that words reach.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import gcd, prod
from typing import TypeAlias

from fibnim.kernel.counting.graphs import Automata, Measure
from fibnim.kernel.counting.products import Product
from fibnim.kernel.counting.tallies import Tally

_UNCHOSEN = -1
Vector: TypeAlias = dict[tuple[int, int, tuple[int, ...]], int]
"""Path counts by product, state, and a mark for each measure.

A measure is a sum over terms, so a path chooses one term for it. Mark j, with r columns to come,
stands for the measure's worth at place j + r.
"""


def nonzero_word(
    products: Sequence[Product], names: Sequence[str], automata: Automata
) -> tuple[int, ...] | None:
    """The first of the shortest words of columns at which the sum is not 0, or None."""
    tallies = [Tally(product, names, automata) for product in products]
    tallies = [tally for tally in tallies if tally.moves]
    start: Vector = {
        (number, 0, (_UNCHOSEN,) * len(tally.product.measures)): 1
        for number, tally in enumerate(tallies)
    }
    for _ in range(max((tally.overhang() for tally in tallies), default=0)):
        start = _after(start, 0, tallies)
    basis: list[Vector] = []
    waiting: deque[tuple[tuple[int, ...], Vector]] = deque([((), start)])
    while waiting:
        word, vector = waiting.popleft()
        if _value(vector, tallies):
            return word
        if rest := _reduced(vector, basis, automata):
            basis.append(rest)
            automata.spend(len(vector) << len(names))
            waiting += [((*word, c), _after(vector, c, tallies)) for c in range(2 ** len(names))]
    return None


def _after(vector: Vector, column: int, tallies: Sequence[Tally]) -> Vector:
    after: Vector = defaultdict(int)
    for (number, state, marks), count in vector.items():
        for target, bits, _ in tallies[number].ways(state, column):
            for moved, weight in _moved(marks, bits, tallies[number].product.measures):
                after[number, target, moved] += count * weight
    return {key: count for key, count in after.items() if count}


def _moved(
    marks: tuple[int, ...], bits: tuple[int, ...], measures: Sequence[Measure]
) -> Iterator[tuple[tuple[int, ...], int]]:
    if not marks:
        yield (), 1
        return
    recurrence = measures[0].worth.recurrence
    if marks[0] == _UNCHOSEN:
        options = [(_UNCHOSEN, 1), (0, bits[0])]
    else:
        options = (
            [(marks[0] + 1, 1)] if marks[0] + 1 < len(recurrence) else [*enumerate(recurrence)]
        )
    for rest, weight in _moved(marks[1:], bits[1:], measures[1:]):
        yield from (((mark, *rest), weight * times) for mark, times in options if times)


def _value(vector: Vector, tallies: Sequence[Tally]) -> Fraction:
    value = Fraction(0)
    for (number, state, marks), count in vector.items():
        product = tallies[number].product
        if tallies[number].accepting[state] and _UNCHOSEN not in marks:
            worths = (m.worth.first[mark] for m, mark in zip(product.measures, marks, strict=True))
            value += product.coefficient * count * prod(worths)
    return value


def _reduced(vector: Vector, basis: Sequence[Vector], automata: Automata) -> Vector:
    """A multiple of `vector` less a combination of `basis`, with no entry where they first have."""
    automata.spend(len(basis) // 8)
    for row in basis:
        pivot = next(iter(row))
        if pivot in vector:
            keys = {**vector, **row}
            a, b = row[pivot], vector[pivot]
            automata.spend(len(keys) * (1 + (a * b).bit_length() // 256))
            vector = {key: a * vector.get(key, 0) - b * row.get(key, 0) for key in keys}
            common = gcd(*vector.values())
            vector = {key: entry // common for key, entry in vector.items() if entry}
    return vector
