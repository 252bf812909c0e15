"""Turning a drawn shape into a few related cases of one statement.

Uniform integers almost never land near a digit, so most heaps are built from digits.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import TypeAlias

from fibnim.engines.intervals import Interval
from fibnim.engines.plan import Plan
from fibnim.engines.search.shapes import SCALE, Shape
from fibnim.errors import InvalidInput
from fibnim.language.statement import Statement
from fibnim.numerals.greedy import GreedyNumerals

Values: TypeAlias = tuple[int, ...]
"""A case, in the order of the variables."""


@dataclass(frozen=True)
class RelatedCases:
    """The values that may be drawn in a box, whose heaps' digits end at index `top`."""

    ranges: tuple[Interval, ...]
    starts_with_index: bool
    bound: int
    numerals: GreedyNumerals
    top: int
    gaps: range

    def of(self, shape: Shape) -> Iterator[Values]:
        """Smaller cases first, so that the witness is as small as the shape allows."""
        if not self.ranges:
            yield ()
            return
        first, *others = self.ranges
        for heap, parts in self._heaps(shape):
            lead = _fitted(first, shape.plain + len(parts) if self.starts_with_index else heap)
            if not others:
                yield (lead,)
                continue
            related = self._related(lead, parts, shape)
            columns = []
            for place, ends in enumerate(others):
                turn = place * shape.place % len(related)
                columns.append([_fitted(ends, pick) for pick in related[turn:] + related[:turn]])
            yield from zip([lead] * len(related), *columns, strict=True)

    def _heaps(self, shape: Shape) -> Iterator[tuple[int, list[int]]]:
        yield shape.plain, []
        is_sparse = shape.other % 4 == 3
        sizes = range(1, self.top // 4 + 2) if is_sparse else self.gaps
        gaps = [sizes[gap % len(sizes)] for gap in shape.gaps]
        for lowest in (shape.place % 3, shape.place * self.top // SCALE):
            indices = [i for i in accumulate(gaps, initial=lowest) if i <= self.top]
            parts = [self.numerals.digit(index) for index in indices]
            yield sum(parts), parts
            if shape.offset:
                yield sum(parts) + shape.offset, parts
        # Sums seldom have one term, and yet claims most often change at a digit.
        alone = self.numerals.digit(self.top - shape.other % (self.top + 1))
        yield alone + shape.offset % 3 - 1, [alone]
        crown = self.numerals.digit(max(self.top - 1 - shape.place % 3, 0))
        yield crown + sum(parts[:1]) * (shape.offset % 2), parts[:1]

    def _related(self, heap: int, parts: list[int], shape: Shape) -> list[int]:
        """Caps and takes are interesting near the heap's own terms."""
        if not 1 <= heap <= min(self.bound, self.numerals.last_listed):
            return [shape.other, heap]
        terms = self.numerals.numeral(heap)
        near = [terms[-1] - 1, terms[-1], sum(terms[-2:]), heap + shape.offset]
        return list(dict.fromkeys([*parts[:1], *near, shape.other % (heap + 1)]))


def related_cases(
    statement: Statement, plan: Plan, numerals: GreedyNumerals, digits: int
) -> RelatedCases:
    variables = statement.variables
    heaps = (plan.ranges[v.name][1] for v in variables if not v.is_index)
    highest, top = min(max(heaps, default=1), plan.bound), 0
    with suppress(InvalidInput):
        while top < digits and numerals.digit(top) < highest:
            top += 1 + top // 8
    top = numerals.top(min(highest, numerals.last_listed))
    # Gaps run a little past the lag, so that sums are sometimes greedy and sometimes not.
    rise = numerals.digit(top) - numerals.digit(top - 1) if top else 1
    repeats = statement.numeration is not None and statement.numeration.largest_figure > 1
    gaps = range(int(not repeats), top - numerals.top(rise) + 3)
    ranges = tuple(plan.ranges[variable.name] for variable in variables)
    starts_with_index = any(variable.is_index for variable in variables[:1])
    return RelatedCases(ranges, starts_with_index, plan.bound, numerals, top, gaps)


# The claims under one rule have few kinds of box between them.
@lru_cache(maxsize=2048)
def values_of(shape: Shape, cases: RelatedCases) -> tuple[Values, ...]:
    return tuple(dict.fromkeys(cases.of(shape)))


def _fitted(ends: Interval, value: int) -> int:
    low, high = ends
    if low <= value <= high:
        return value
    return low if value == low - 1 else low + value % (high - low + 1)
