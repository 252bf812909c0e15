"""A game's table as SVG. Each is laid out for a phone, where its numbers must still be legible."""

from collections.abc import Iterator, Sequence
from html import escape

from fibnim.report.written.colours import BLUE, INK, ORANGE, PALE, PAPER, in_the_dark
from fibnim.report.written.document import Json

_WIDTH, _MARGIN, _ROW = 350, 6, 26
_COLUMNS, _MOST_COLUMNS, _FEWEST_COLUMNS = 10, 12, 6
_STRIP_ROWS, _MOST_ROWS = 8, 12
_LOST, _UNKNOWN = "P", "."


def strip_length(game: Json) -> int:
    return min(_STRIP_ROWS * _columns(game), len(game["table"]["outcomes"][0]))


def strip(game: Json, title: str) -> str:
    """The heaps in rows, with the P-positions filled."""
    outcomes, columns = game["table"]["outcomes"][0][: strip_length(game)], _columns(game)
    width = (_WIDTH - 2 * _MARGIN) / columns
    parts = []
    for heap, outcome in enumerate(outcomes):
        row, column = divmod(heap, columns)
        if outcome != _UNKNOWN:
            x, y = _MARGIN + column * width, _MARGIN + row * _ROW
            parts += _cell(x, y, width, str(heap), is_filled=outcome == _LOST)
    return _svg(parts, 2 * _MARGIN + _ROW * -(-len(outcomes) // columns), title)


def grundy_length(game: Json) -> int:
    """Up to the end of the second period, if that fits."""
    period, preperiod = _period(game)
    columns = _columns(game)
    wanted = max(preperiod + 2 * period, _STRIP_ROWS * columns)
    wanted = min(-(-wanted // columns), _MOST_ROWS) * columns
    return min(wanted, len(game["table"]["grundy"]))


def marks_its_period(game: Json) -> bool:
    period, preperiod = _period(game)
    return bool(period) and preperiod + period <= grundy_length(game)


def grundy(game: Json, title: str) -> str:
    """The values in rows, each after its first heap. The first period is filled."""
    values, columns = game["table"]["grundy"][: grundy_length(game)], _columns(game)
    (period, preperiod), left = _period(game), 30
    width = (_WIDTH - left - _MARGIN) / columns
    parts = [_text(left + (n + 0.5) * width, 14, str(n), ORANGE) for n in range(columns)]
    for heap, value in enumerate(values):
        row, column = divmod(heap, columns)
        x, y = left + column * width, 20 + row * _ROW
        if not column:
            parts.append(_text(left - 4, y + 17, str(heap), ORANGE, "end"))
        if value is not None:
            is_filled = marks_its_period(game) and 0 <= heap - preperiod < period
            parts += _cell(x, y, width, str(value), is_filled=is_filled)
    return _svg(parts, 20 + _MARGIN + _ROW * -(-len(values) // columns), title)


def position_map(game: Json, title: str) -> str:
    """A square for each position, with a dot on each P-position."""
    rows, (across, up) = game["table"]["outcomes"], game["position"][:2]
    left, top = 40, 10
    side = (_WIDTH - left - 12) / len(rows[0])
    bottom = top + side * len(rows)
    parts = []
    for y, row in enumerate(rows):
        for start, length in _runs(row):
            parts.append(
                f'<rect x="{left + start * side:.1f}" y="{bottom - (y + 1) * side:.1f}" '
                f'width="{length * side:.1f}" height="{side + 0.3:.1f}" style="fill: {PALE}"/>'
            )
    for tick in range(0, len(rows[0]), 5 if len(rows[0]) > 15 else 2):
        at_x, at_y = left + (tick + 0.5) * side, bottom - (tick + 0.5) * side
        lines = f"M{at_x:.1f} {top}V{bottom:.1f}"
        parts.append(_text(at_x, bottom + 15, str(tick)))
        if tick < len(rows):
            lines += f"M{left} {at_y:.1f}H{left + side * len(rows[0]):.1f}"
            parts.append(_text(left - 4, at_y + 4, str(tick), INK, "end"))
        parts.append(f'<path d="{lines}" style="stroke: {PAPER}"/>')
    parts += [
        f'<circle cx="{left + (x + 0.5) * side:.1f}" cy="{bottom - (y + 0.5) * side:.1f}" '
        f'r="{0.42 * side:.1f}" style="fill: {BLUE}"/>'
        for y, row in enumerate(rows)
        for x, outcome in enumerate(row)
        if outcome == _LOST
    ]
    parts.append(_text((left + _WIDTH) / 2, bottom + 32, across))
    parts.append(f'<g transform="rotate(-90)">{_text(-(top + bottom) / 2, 13, up)}</g>')
    return _svg(parts, bottom + 40, title)


def _runs(row: str) -> Iterator[tuple[int, int]]:
    """The start and length of each stretch of positions."""
    start = 0
    for run in row.split(_UNKNOWN):
        if run:
            yield start, len(run)
        start += len(run) + 1


def _period(game: Json) -> tuple[int, int]:
    solution = game["solution"] or {}
    return solution.get("period", 0), solution.get("preperiod", 0)


def _columns(game: Json) -> int:
    """Where it can, a row holds whole periods or an even share of one, so that they line up."""
    period = _period(game)[0] or _COLUMNS
    widths = range(_MOST_COLUMNS, _FEWEST_COLUMNS - 1, -1)
    return next((n for n in widths if n % period == 0 or period % n == 0), _COLUMNS)


def _cell(x: float, y: float, width: float, text: str, *, is_filled: bool) -> list[str]:
    return [
        f'<rect x="{x + 1:.1f}" y="{y + 1:.1f}" width="{width - 2:.1f}" height="{_ROW - 2}" '
        f'rx="3" style="fill: {BLUE if is_filled else PALE}"/>',
        _text(x + width / 2, y + 17.5, text, PAPER if is_filled else INK),
    ]


def _text(x: float, y: float, text: str, colour: str = INK, anchor: str = "middle") -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" style="fill: {colour}">'
        f"{escape(text)}</text>"
    )


def _svg(parts: Sequence[str], height: float, title: str) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{_WIDTH}" '
        f'height="{height:.0f}" viewBox="0 0 {_WIDTH} {height:.0f}" '
        'font-family="system-ui, Helvetica, Arial, sans-serif" font-size="12">'
    )
    paper = f'<rect width="100%" height="100%" style="fill: {PAPER}"/>'
    head = [opening, f"<title>{escape(title)}</title>", in_the_dark(), paper]
    return "\n".join([*head, *parts, "</svg>"]) + "\n"
