"""What the commands that list numbers share."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from fibnim.errors import InvalidInput
from fibnim.integers import decimal

if TYPE_CHECKING:
    from fibnim.games.caps import Rule
    from fibnim.numerals.identify import Interval


def require_one_format(**formats: bool) -> None:
    chosen = [f"--{name}" for name, given in formats.items() if given]
    if len(chosen) > 1:
        raise InvalidInput(f"{' and '.join(chosen)} are different formats; keep one")


def game_json(rule: "Rule") -> dict[str, str | None]:
    from fibnim.api.inputs import irregularity_note

    return {
        "factor": None if rule.factor is None else str(rule),
        "rule": str(rule) if rule.factor is None else None,
        "note": irregularity_note(rule),
    }


def interval_json(interval: "Interval | None") -> list[str | None] | None:

    return None if interval is None else [None if end is None else decimal(end) for end in interval]


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Yield the lines of a table. Rich would take minutes over the longest lists of cutoffs."""
    widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]))]
    layout = "  ".join(f"{{:>{width}}}" for width in widths) + "\n"
    return (layout.format(*row) for row in rows)
