"""The tables of claims by factors: one for each file, and one for its claims with no factor."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from fibnim.report.written.blocks import Cell, Matrix
from fibnim.report.written.claim_results import (
    ALL,
    NO_FACTOR,
    ClaimResults,
    at_places,
    bound,
    column,
    column_order,
    grouped,
    places,
)

# In ems, and enough for a wide typeface. The small print is 0.85 of the rest.
_LETTER, _BOLD_LETTER, _SMALL_LETTER, _MARGIN = 0.55, 0.66, 0.56, 0.6
_NAMES_LEAST, _NAMES_MOST, _COLUMNS_LEAST = 9, 18, 14


def matrices(claims: Sequence[ClaimResults]) -> Iterator[Matrix]:
    for file, own in grouped(claims, lambda claim: claim.file).items():
        source = "" if file is None else f" in {file}"
        if group := [claim for claim in own if claim.has_factors]:
            yield _matrix(f"Claim{source}, by factor", group)
        if group := [claim for claim in own if not claim.has_factors]:
            about = " about another game" * (file is None)
            yield _matrix(f"Claim{source}{about}", group)


def _matrix(corner: str, claims: Sequence[ClaimResults]) -> Matrix:
    labels = {column(result) for claim in claims for result in claim.results}
    if any(claim.proved_for for claim in claims):
        labels.add(ALL)
    columns = sorted(labels, key=column_order)
    rows = [(claim.link, list(_cells(claim, columns))) for claim in claims]
    roomy = _COLUMNS_LEAST / len(columns)
    widths = {label: max(_longest_word(label) * _BOLD_LETTER, roomy) for label in columns}
    for cell in (cell for _, cells in rows for cell in cells):
        words = max(
            _longest_word(cell.word) * _BOLD_LETTER, _longest_word(cell.bound) * _SMALL_LETTER
        )
        for label in cell.columns:
            widths[label] = max(widths[label], words / len(cell.columns))
    names = max(_longest_word(claim.name) for claim in claims)
    first = min(max(names * _LETTER, _NAMES_LEAST), _NAMES_MOST)
    headings = ["Verdict" if label == NO_FACTOR else label for label in columns]
    return Matrix(
        corner, headings, rows, [round(w + _MARGIN, 1) for w in (first, *widths.values())]
    )


def _longest_word(text: str) -> int:
    return max(map(len, text.split()), default=0)


def _cells(claim: ClaimResults, columns: Sequence[str]) -> Iterator[Cell]:
    """Neighbouring factors with the same finding share a cell."""
    found = {column(result): (result["verdict"], bound(result)) for result in claim.results}
    untried = ("", "")
    if general := claim.proved_for:
        untried = ("proved", f"for {general}")
        found[ALL] = untried
    elif (
        refuted := [r for r in claim.having("refuted") if r["factor"]]
    ) and claim.holds_at_some_factor:
        found[ALL] = "mixed", ", ".join(result["factor"] for result in refuted)
    elif refuted := claim.having("refuted"):
        found.setdefault(ALL, ("refuted", at_places(refuted[:1]).strip()))

    def key(label: str) -> tuple[str, str, bool]:
        return *found.get(label, untried), label in found and label in (ALL, NO_FACTOR)

    for (verdict, how_far, _), group in groupby(columns, key):
        labels = tuple(group)
        label = ALL if labels == (ALL,) else "" if labels == (NO_FACTOR,) else places(labels)
        yield Cell(verdict, how_far, labels, label)
