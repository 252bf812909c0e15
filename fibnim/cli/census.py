"""`fibnim census`"""

import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Factors, Json
from fibnim.cli.output import progress_bar, say, say_json
from fibnim.cli.tabular import aligned
from fibnim.errors import Exit
from fibnim.integers import brief

if TYPE_CHECKING:
    from fibnim.numerals.census import CensusRow

_HEADINGS = [
    ["", "", "least", "", "commonest", "mean", "most", ""],
    ["factor", "digits", "gap", "times", "gap", "terms", "terms", "lag"],
]


def census(
    *,
    factor: Factors = None,
    max_heap: Annotated[
        str, Parameter(metavar="N", help="Count the numerals of heaps 1 to N.")
    ] = "4000",
    json: Json = False,
) -> int:
    """Tabulate the gaps and lengths of numerals, for factors 1 to 8 and 7/2 unless given.

    It reports nothing, and exits 1, if its figures fail their checks against the rules.

    For example:
      fibnim census
      fibnim census --factor 5/2 --factor 9..12 --max-heap 10^6
    """
    from fibnim.api import census as api
    from fibnim.engines.census import first_heap_with_a_gap

    with progress_bar() as progress:
        rows = api.census(factor=factor, max_heap=max_heap, progress=progress)
    if json:
        from fibnim.report.documents import census_document

        say_json(
            {"max_heap": str(rows[0].max_heap), "rows": [census_document(row) for row in rows]}
        )
    else:
        say("\n".join(line.rstrip() for line in _lines(rows)))
    gapless = [row.factor for row in rows if not row.gaps]
    if gapless:
        print(
            f"fibnim: heaps to {brief(rows[0].max_heap)} show no gap at factor "
            f"{', '.join(map(str, gapless))}; use --max-heap "
            f"{first_heap_with_a_gap(max(gapless))} or more",
            file=sys.stderr,
        )
    return Exit.UNDECIDED if gapless else Exit.OK


def _lines(rows: Sequence["CensusRow"]) -> Iterator[str]:

    from fibnim.engines.exhaustive.positions import REFERENCE_HEAP

    yield f"Numerals of heaps 1 to {brief(rows[0].max_heap)}"
    yield ""
    yield from aligned([*_HEADINGS, *map(_cells, rows)])
    yield "\nEvery gap (times)"
    width = max(len(str(row.factor)) for row in rows)
    for row in rows:
        # The underscore keeps each gap on the same line as its count.
        counts = "  ".join(f"{gap}_({times:,})" for gap, times in row.gaps.items()) or "none"
        label = f"  factor {row.factor!s:<{width}}  "
        yield textwrap.fill(
            counts, 100, initial_indent=label, subsequent_indent=" " * len(label)
        ).replace("_", " ")
    yield (
        "\nThe reference solver and the move rule agree on all "
        f"{sum(row.positions for row in rows):,} positions to heap {REFERENCE_HEAP}."
    )


def _cells(row: "CensusRow") -> list[str]:
    return [
        str(row.factor),
        f"{row.digit_count:,}",
        str(row.least_gap or "-"),
        f"{row.least_gap_count:,}",
        str(row.commonest_gap or "-"),
        f"{float(row.mean_terms):.2f}",
        str(row.max_terms),
        str(row.lag),
    ]
