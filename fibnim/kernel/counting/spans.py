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
from fibnim.kernel.counting.runs import Runs

_UNCHOSEN = -1
Vector: TypeAlias = dict[tuple[int, int, tuple[int, ...]], int]
"""Path counts by product, state, and a mark for each measure.

A measure is a sum over terms, so a path chooses one term for it. Mark j, with r columns to come,
stands for the measure's weight at place j + r.
"""


def nonzero_word(
    products: Sequence[Product], names: Sequence[str], automata: Automata
) -> tuple[int, ...] | None:
    """The first of the shortest words of columns at which the sum is not 0, or None."""
    all_runs = [Runs(product, names, automata) for product in products]
    all_runs = [runs for runs in all_runs if runs.moves]
    start: Vector = {
        (number, 0, (_UNCHOSEN,) * len(runs.product.measures)): 1
        for number, runs in enumerate(all_runs)
    }
    for _ in range(max((runs.overhang() for runs in all_runs), default=0)):
        start = _after(start, 0, all_runs)
    basis: list[Vector] = []
    columns = range(automata.system.radix ** len(names))
    waiting: deque[tuple[tuple[int, ...], Vector]] = deque([((), start)])
    while waiting:
        word, vector = waiting.popleft()
        if _value(vector, all_runs):
            return word
        if rest := _reduced(vector, basis, automata):
            basis.append(rest)
            automata.spend(len(vector) * len(columns))
            waiting += [((*word, c), _after(vector, c, all_runs)) for c in columns]
    return None


def _after(vector: Vector, column: int, all_runs: Sequence[Runs]) -> Vector:
    after: Vector = defaultdict(int)
    for (number, state, marks), count in vector.items():
        for target, figures, _ in all_runs[number].ways(state, column):
            for moved, weight in _moved(marks, figures, all_runs[number].product.measures):
                after[number, target, moved] += count * weight
    return {key: count for key, count in after.items() if count}


def _moved(
    marks: tuple[int, ...], figures: tuple[int, ...], measures: Sequence[Measure]
) -> Iterator[tuple[tuple[int, ...], int]]:
    if not marks:
        yield (), 1
        return
    recurrence = measures[0].by_place.recurrence
    if marks[0] == _UNCHOSEN:
        options = [(_UNCHOSEN, 1), (0, figures[0])]
    else:
        options = (
            [(marks[0] + 1, 1)] if marks[0] + 1 < len(recurrence) else [*enumerate(recurrence)]
        )
    for rest, weight in _moved(marks[1:], figures[1:], measures[1:]):
        yield from (((mark, *rest), weight * times) for mark, times in options if times)


def _value(vector: Vector, all_runs: Sequence[Runs]) -> Fraction:
    value = Fraction(0)
    for (number, state, marks), count in vector.items():
        product = all_runs[number].product
        if all_runs[number].accepting[state] and _UNCHOSEN not in marks:
            weights_at = (
                m.by_place.first[mark] for m, mark in zip(product.measures, marks, strict=True)
            )
            value += product.coefficient * count * prod(weights_at)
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
