"""Beatty sequences, of a rational or quadratic slope: as the P-positions, or as their border."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from math import isqrt

import numpy as np

from fibnim.engines.guessing.conditions import condition
from fibnim.engines.guessing.formulas import Candidate, both, divided, linear, plus
from fibnim.engines.guessing.positions import OPERATIONS, Array, Positions
from fibnim.engines.guessing.quantities import coefficients, form, ordered
from fibnim.language.printing import text_of
from fibnim.language.tree import Name, Tree, apply, operations

ABOUT = "Beatty sequences"

_FEWEST, _EXCEPTIONS = 8, 3
_RADICANDS = [0, *(d for d in range(200) if isqrt(d) ** 2 != d)]
_SHAPES = sorted(((d, q) for d in _RADICANDS for q in range(1, 13)), key=lambda s: s[0] + s[1] ** 2)


@dataclass(frozen=True)
class _Beatty:
    """The floor of ((p + √d) k + r) / q."""

    p: int
    d: int
    q: int
    r: int

    def at(self, k: Tree) -> Tree:
        whole, r = divmod(self.r, self.q) if self.r % self.q == 0 else (0, self.r)
        if (self.d, self.q, self.p % 2, r) == (5, 2, 1, 0):
            return linear([(1, apply("floor_phi", k)), (self.p // 2, k)], whole)
        root = apply("isqrt", apply("*", self.d, apply("**", k, 2)))
        return plus(divided(linear([(self.d > 0, root), (self.p, k)], r), self.q), whole)

    def __str__(self) -> str:
        if not self.d or self.r % self.q:
            return text_of(self.at(Name("k")))
        slope = f"(√{self.d} {'-+'[self.p > 0]} {abs(self.p)})" if self.p else f"√{self.d}"
        floor = Name(f"floor(k {slope}{f' / {self.q}' * (self.q > 1)})")
        return text_of(plus(floor, self.r // self.q))


def suits(table: Positions) -> bool:
    return table.of_truths and not table.parameters and len(table.heaps) in (2, 3)


def guess(table: Positions) -> Iterator[Candidate]:
    heaps = ordered(table)
    lost = np.unique([table.of(heap)[table.values] for heap in heaps], axis=1)
    halves = (
        [lost]
        if table.symmetric
        else [lost, lost[:, lost[0] <= lost[1]], lost[:, lost[0] >= lost[1]]]
    )
    phrases = dict(found for half in halves for found in _sequences(half, heaps, table.symmetric))
    atoms = [*phrases, *(_borders(table, lost, heaps) if len(heaps) == 2 else ())]
    if atoms and (formula := condition(table, atoms)):
        yield Candidate(
            formula,
            {atom: words for atom, words in phrases.items() if words},
            plain=bool(operations(formula) & {"isqrt", "floor_phi"}),
        )


def _sequences(lost: Array, heaps: list[Tree], any_order: bool) -> Iterator[tuple[Tree, str]]:
    """A linear form numbers the P-positions, and each heap is a Beatty sequence of that number."""
    lost = lost[:, _EXCEPTIONS:]
    if lost.shape[1] < _FEWEST:
        return
    for factors in coefficients(len(heaps), 4 if len(heaps) == 2 else 3):
        sign = 1 if np.dot(factors, lost[:, -1] - lost[:, 0]) > 0 else -1
        totals = sign * np.dot(factors, lost)
        step = int(totals[1] - totals[0])
        if step <= 0 or (np.diff(totals) != step).any():
            continue
        total = form([sign * factor for factor in factors], heaps)
        # The form and the other heaps settle this one.
        settled = max(index for index, factor in enumerate(factors) if factor)
        others = [index for index in range(len(heaps)) if index != settled]
        for start in sorted(range(-3 * step, 3 * step + 1), key=abs):
            if (totals[0] - start) % step or totals[0] < start:
                continue
            found = [each for i in others if (each := _fitted((totals - start) // step, lost[i]))]
            if len(found) < len(others):
                continue
            k = divided(plus(total, -start), step)
            parts = [apply("==", apply("%", total, step), start % step)] * (step > 1)
            parts += [
                apply("==", heaps[i], each.at(k)) for i, each in zip(others, found, strict=True)
            ]
            parts = [apply(">=", total, start)] * (start >= step) + parts
            words = ""
            if any_order and factors == (-1, 1) and sign > 0 and start >= 0:
                larger = text_of(plus(Name(f"{found[0]} + {step if step > 1 else ''}k"), start))
                words = f"the position is ({found[0]}, {larger}), in either order, for some k >= 0"
            yield both(*parts), words
            return


def _borders(table: Positions, lost: Array, heaps: list[Tree]) -> Iterator[Tree]:
    """The least and the largest of one heap that is lost with the other."""
    for (one, known), (other, bounded) in permutations(zip(heaps, lost, strict=True)):
        numbers, groups = np.unique(known, return_inverse=True)
        for op, extreme in (("<=", np.maximum), (">=", np.minimum)):
            border = np.zeros(len(numbers), int)
            border[groups] = bounded
            extreme.at(border, groups, bounded)
            # Near the table's edge the true border may lie outside it.
            seen = (border < table.of(other).max()) & (numbers * 4 < table.of(one).max())
            seen &= numbers > _EXCEPTIONS
            if seen.sum() >= _FEWEST and (found := _fitted(numbers[seen], border[seen])):
                yield from (apply(each, other, found.at(one)) for each in (op, "=="))


def _fitted(ks: Array, values: Array) -> _Beatty | None:
    """The simplest that has these values."""
    d, q = np.array(_SHAPES).T
    slope = (values[-1] - values[0]) / (ks[-1] - ks[0])
    p = np.rint(q * slope - np.sqrt(d)).astype(int)
    # The offset r is at least each shortfall, and less than q past each.
    short = np.outer(q, values) - np.outer(p, ks) - OPERATIONS["isqrt"](np.outer(d, ks * ks))
    low, high = short.max(1), short.min(1) + q - 1
    fitting = (low <= high) & (abs(low) <= 4 * q) & (2 * q < len(ks))
    whole = fitting & (high // q * q >= low)
    for index in np.flatnonzero(fitting)[:1]:
        r = high[index] // q[index] * q[index] if whole[index] else low[index]
        return _Beatty(*(int(each) for each in (p[index], d[index], q[index], r)))
    return None
