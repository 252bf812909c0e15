"""An automaton as an SVG drawing, made with no other program. It runs down, to suit a phone."""

from collections.abc import Collection, Iterator, Mapping
from html import escape
from itertools import pairwise
from math import hypot
from textwrap import wrap

from fibnim.errors import LimitExceeded
from fibnim.report.automaton_layout import Arrow, Box, laid_out

DRAWN_STATES, DRAWN_ARROWS, DRAWN_COLUMNS = 100, 400, 4_000

Point = tuple[float, float]

_RADIUS, _LOOP, _LINE, _LETTER, _MARGIN, _ENTRY = 17, 22, 16, 8.5, 10, 26
_LEAST_WIDTH, _STEEPEST = 320, 1.3
_INK, _BACK, _FILL = "#222", "#4a5a80", "#dcebf7"


def svg(
    expression: str,
    reading: str,
    count: int,
    accepting: Collection[int],
    columns: Mapping[Arrow, list[str]],
) -> str:
    listed = sum(map(len, columns.values()))
    if count > DRAWN_STATES or len(columns) > DRAWN_ARROWS or listed > DRAWN_COLUMNS:
        raise LimitExceeded(
            f"a drawing has at most {DRAWN_STATES} states, {DRAWN_ARROWS} arrows and "
            f"{DRAWN_COLUMNS:,} columns, and this has {count:,}, {len(columns):,} and {listed:,}; "
            "use --format dot or --format walnut"
        )
    arrows = {arrow: _lines(each) for arrow, each in columns.items()}
    loops = [arrows.pop((state, state), []) for state in range(count)]
    states = [
        Box(
            max(2 * _RADIUS, _LINE * len(loop)),
            _RADIUS,
            _RADIUS + bool(loop) * _LOOP + _width(loop),
        )
        for loop in loops
    ]
    labels = {arrow: Box(_LINE * len(text), 1, _width(text)) for arrow, text in arrows.items()}
    routes = laid_out(states, labels)
    boxes = [*states, *(box for route in routes.values() for box in route)]
    first, last = min(box.x - box.left for box in boxes), max(box.x + box.right for box in boxes)
    width = max(last - first + 2 * _MARGIN, _LEAST_WIDTH)
    left, heading = (first + last - width) / 2, _heading(expression, reading, width - 2 * _MARGIN)
    top = -_ENTRY - 2 * _MARGIN - (_LINE + 3) * len(heading)
    height = max(box.y + box.height / 2 for box in boxes) - top + _MARGIN
    frame, start = f'width="{width:.0f}" height="{height:.0f}"', states[0]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {frame} '
        f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}" '
        f'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14" fill="{_INK}">',
        f"<title>{escape(f'The automaton of {expression}')}</title>",
        f'<rect x="{left:.0f}" y="{top:.0f}" {frame} fill="#fff"/>',
        *(
            f'<text x="{left + _MARGIN:.0f}" y="{top + _MARGIN + (_LINE + 3) * (row + 0.6):.0f}" '
            f'font-weight="{weight}">{escape(line)}</text>'
            for row, (line, weight) in enumerate(heading)
        ),
        _curve([(start.x, start.y - _RADIUS - _ENTRY), (start.x, start.y - _RADIUS)], _INK),
    ]
    for (state, target), route in routes.items():
        colour, label = (_INK if state < target else _BACK), labels[state, target]
        parts.append(_curve(_along(route)[:: 1 if state < target else -1], colour))
        parts += _text(arrows[state, target], label.x + 4, label.y, colour)
    for number, box in enumerate(states):
        parts += _state(number, box, number in accepting, loops[number])
    return "\n".join([*parts, "</svg>"]) + "\n"


def _heading(expression: str, reading: str, width: float) -> list[tuple[str, str]]:
    letters = min(int(width / _LETTER), 150)
    key = "Double circles accept. A column with no arrow rejects."
    return [(line, "bold") for line in wrap(expression, letters, max_lines=8)] + [
        (line, "normal") for line in wrap(f"{reading} {key}", letters)
    ]


def _lines(columns: list[str]) -> list[str]:
    each = 1 if len(columns) <= 4 else 2 if len(columns) <= 16 else 4
    return [" ".join(columns[first : first + each]) for first in range(0, len(columns), each)]


def _width(lines: list[str]) -> float:
    return max((_LETTER * len(line) + 4 for line in lines), default=0)


def _text(lines: list[str], x: float, middle: float, colour: str) -> Iterator[str]:
    for row, line in enumerate(lines):
        y = middle + _LINE * (row - (len(lines) - 1) / 2) + 5
        yield f'<text x="{x:.1f}" y="{y:.1f}" fill="{colour}">{escape(line)}</text>'


def _along(route: list[Box]) -> list[Point]:
    """From rim to rim, and upright beside the label."""
    first, *middle, last = route
    points = [(box.x, box.y + side * box.height / 2) for box in middle for side in (-1, 1)]
    points = [*_clear(first, points[0], 1), *dict.fromkeys(points), *_clear(last, points[-1], -1)]
    return [_rim(first, points[0]), *points, _rim(last, points[-1])]


def _clear(state: Box, towards: Point, side: int) -> list[Point]:
    """The way past a loop's label, if that is taller than the state."""
    x = state.x + max(-_RADIUS, min(_RADIUS, (towards[0] - state.x) / 3))
    return [(x, state.y + side * state.height / 2)] * (state.height > 2 * _RADIUS)


def _rim(state: Box, towards: Point) -> Point:
    dx, dy = towards[0] - state.x, towards[1] - state.y
    # Flat arrows would run into a loop beside the state.
    dx = max(-_STEEPEST * abs(dy), min(_STEEPEST * abs(dy), dx))
    scale = _RADIUS / hypot(dx, dy)
    return state.x + dx * scale, state.y + dy * scale


def _curve(points: list[Point], colour: str) -> str:
    """Upright at the inner points unless it drifts through them, with a head on its last."""
    slopes = [(b[0] - a[0]) / (b[1] - a[1]) for a, b in pairwise(points)]
    inner = (min(a, b, key=abs) if a * b > 0 else 0.0 for a, b in pairwise(slopes))
    ends = [max(-_STEEPEST, min(_STEEPEST, slope)) for slope in (slopes[0], slopes[-1])]
    tangents = [ends[0], *inner, ends[1]]
    path = f"M{points[0][0]:.1f} {points[0][1]:.1f}"
    for ((x0, y0), (x1, y1)), (s0, s1) in zip(pairwise(points), pairwise(tangents), strict=True):
        dy = (y1 - y0) * 0.4
        path += (
            f"C{x0 + dy * s0:.1f} {y0 + dy:.1f} {x1 - dy * s1:.1f} {y1 - dy:.1f} {x1:.1f} {y1:.1f}"
        )
    (x0, y0), (x1, y1) = points[-2:]
    return _arrow(path, (x1, y1), ((y1 - y0) * ends[1] * 0.6 + (x1 - x0) * 0.4, y1 - y0), colour)


def _arrow(path: str, tip: Point, heading: Point, colour: str) -> str:
    (x, y), (dx, dy) = tip, (each / hypot(*heading) for each in heading)
    corners = [tip, *((x - 8 * dx + side * dy, y - 8 * dy - side * dx) for side in (-3, 3))]
    head = " ".join(f"{a:.1f},{b:.1f}" for a, b in corners)
    line = f'<path d="{path}" fill="none" stroke="{colour}"/>'
    return f'{line}<polygon points="{head}" fill="{colour}"/>'


def _state(number: int, box: Box, accepts: bool, loop: list[str]) -> Iterator[str]:
    x, y = box.x, box.y
    if loop:
        foot, far = x + _RADIUS - 1, x + _RADIUS + _LOOP + 6
        bend = f"{far:.1f} {y - 18:.1f} {far:.1f} {y + 18:.1f}"
        path = f"M{foot:.1f} {y - 6:.1f}C{bend} {foot:.1f} {y + 6:.1f}"
        yield _arrow(path, (foot, y + 6), (-3.5, -1), _INK)
        yield from _text(loop, x + _RADIUS + _LOOP + 3, y, _INK)
    for radius in (_RADIUS, _RADIUS - 3.5)[: 1 + accepts]:
        fill = _FILL if accepts else "#fff"
        yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}" stroke="{_INK}"/>'
    yield from _text([str(number)], x - _LETTER * len(str(number)) / 2, y, _INK)
