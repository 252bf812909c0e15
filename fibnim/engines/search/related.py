"""Turning a drawn shape into a few related cases of one statement.

Uniform integers almost never land near a digit, so most heaps are built from digits.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from fibnim.engines.plan import Plan
from fibnim.engines.search.shapes import SCALE, Shape
from fibnim.errors import InvalidInput
from fibnim.language.statement import Statement, Variable
from fibnim.numerals.greedy import GreedyNumerals


class RelatedCases:
    """The cases that may be drawn for one statement under one rule."""

    def __init__(
        self, statement: Statement, plan: Plan, numerals: GreedyNumerals, digits: int
    ) -> None:
        self._variables, self._ranges, self._numerals = statement.variables, plan.ranges, numerals
        self._bound = plan.bound
        heaps = (plan.ranges[v.name][1] for v in statement.variables if not v.is_index)
        highest, top = min(max(heaps, default=1), plan.bound), 0
        with suppress(InvalidInput):
            while top < digits and numerals.digit(top) < highest:
                top += 1 + top // 8
        self._top = top = numerals.top(min(highest, numerals.last_listed))
        # Gaps run a little past the lag, so that sums are sometimes greedy and sometimes not.
        rise = numerals.digit(top) - numerals.digit(top - 1) if top else 1
        repeats = statement.numeration is not None and statement.numeration.largest_figure > 1
        self._gaps = range(int(not repeats), top - numerals.top(rise) + 3)

    def of(self, shape: Shape) -> Iterator[dict[str, int]]:
        """Smaller cases first, so that the witness is as small as the shape allows."""
        if not self._variables:
            yield {}
            return
        first, *others = self._variables
        for heap, parts in self._heaps(shape):
            lead = self._fitted(first, heap if not first.is_index else shape.plain + len(parts))
            if not others:
                yield {first.name: lead}
                continue
            related = self._related(lead, parts, shape)
            for turn in range(len(related)):
                case = {first.name: lead}
                for n, variable in enumerate(others):
                    pick = related[(turn + n * shape.place) % len(related)]
                    case[variable.name] = self._fitted(variable, pick)
                yield case

    def _heaps(self, shape: Shape) -> Iterator[tuple[int, list[int]]]:
        yield shape.plain, []
        is_sparse = shape.other % 4 == 3
        sizes = range(1, self._top // 4 + 2) if is_sparse else self._gaps
        gaps = [sizes[gap % len(sizes)] for gap in shape.gaps]
        for lowest in (shape.place % 3, shape.place * self._top // SCALE):
            indices = [i for i in accumulate(gaps, initial=lowest) if i <= self._top]
            parts = [self._numerals.digit(index) for index in indices]
            yield sum(parts), parts
            if shape.offset:
                yield sum(parts) + shape.offset, parts
        # Sums seldom have one term, and yet claims most often change at a digit.
        alone = self._numerals.digit(self._top - shape.other % (self._top + 1))
        yield alone + shape.offset % 3 - 1, [alone]
        crown = self._numerals.digit(max(self._top - 1 - shape.place % 3, 0))
        yield crown + sum(parts[:1]) * (shape.offset % 2), parts[:1]

    def _related(self, heap: int, parts: list[int], shape: Shape) -> list[int]:
        """Caps and takes are interesting near the heap's own terms."""
        if not 1 <= heap <= min(self._bound, self._numerals.last_listed):
            return [shape.other, heap]
        terms = self._numerals.numeral(heap)
        near = [terms[-1] - 1, terms[-1], sum(terms[-2:]), heap + shape.offset]
        return list(dict.fromkeys([*parts[:1], *near, shape.other % (heap + 1)]))

    def _fitted(self, variable: Variable, value: int) -> int:
        low, high = self._ranges[variable.name]
        if low <= value <= high:
            return value
        return low if value == low - 1 else low + value % (high - low + 1)
