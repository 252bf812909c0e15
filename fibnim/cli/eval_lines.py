"""Blocks of rows as text. This, and not the computing, is where a long sequence spends its time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fibnim.integers import decimal


def text_of_value(value: Any) -> str:
    return str(value) if isinstance(value, bool) else decimal(value)


@dataclass(frozen=True)
class Layout:
    """A row is each cell, right-aligned in its width, after its text in `before`; then `end`."""

    before: Sequence[str]
    end: str = "\n"
    widths: Sequence[int] = ()

    def heading(self, *names: str) -> str:
        return self._pattern % names

    def lines(self, columns: Sequence[Any]) -> str:
        """Each column is a list, or a numpy array."""
        if all(_holds_naturals(column) for column in columns):
            return self._lines_of_naturals(columns)
        cells: list[Any] = [None] * (len(columns) * len(columns[0]))
        for place, column in enumerate(columns):
            listed = map(text_of_value, column) if isinstance(column, list) else column.tolist()
            cells[place :: len(columns)] = listed
        return (self._pattern * len(columns[0])) % tuple(cells)

    def _width(self, place: int) -> int:
        return self.widths[place] if place < len(self.widths) else 1

    @property
    def _pattern(self) -> str:
        cells = (f"{text}%{self._width(place)}s" for place, text in enumerate(self.before))
        return "".join(cells) + self.end

    def _lines_of_naturals(self, columns: Sequence[Any]) -> str:
        """Builds one byte of every row at a time. A zero byte is a place that a row lacks."""
        import numpy as np

        places: list[Any] = []
        for place, rest in enumerate(columns):
            width, figures = self._width(place), []
            for power in range(max(width, len(str(rest.max())))):
                higher = rest // 10
                figure = (rest - 10 * higher).astype(np.uint8) + ord("0")
                if power:
                    figure[rest == 0] = ord(" ") if power < width else 0
                figures.append(figure)
                rest = higher
            places += [*self.before[place].encode(), *reversed(figures)]
        places += self.end.encode()
        rows = np.empty((len(columns[0]), len(places)), np.uint8)
        for place, each in enumerate(places):
            rows[:, place] = each
        return rows.tobytes().translate(None, b"\0").decode()


def _holds_naturals(column: Any) -> bool:
    return not isinstance(column, list) and column.dtype.kind == "i" and bool(column.min() >= 0)
