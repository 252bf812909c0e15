"""An automaton as an SVG drawing, made with no other program."""

from collections.abc import Iterator
from html import escape
from itertools import pairwise
from math import hypot
from textwrap import wrap

from fibnim.errors import LimitExceeded
from fibnim.report.automaton_layout import Box, laid_out
from fibnim.report.automaton_text import MARK, Diagram

DRAWN_STATES = 100
DRAWN_ARROWS = 400

Point = tuple[float, float]

_RADIUS, _LOOP, _LINE, _LETTER, _MARGIN, _ENTRY = 17, 26, 14, 7.3, 16, 30
_INK, _BACK, _FILL = "#222", "#5b6b8c", "#dcebf7"


def svg(diagram: Diagram) -> str:
    arrows = {arrow: _lines(columns) for arrow, columns in diagram.arrows().items()}
    if diagram.states > DRAWN_STATES or len(arrows) > DRAWN_ARROWS:
        raise LimitExceeded(
            f"a drawing has at most {DRAWN_STATES} states and {DRAWN_ARROWS} arrows, and this has "
            f"{diagram.states:,} and {len(arrows):,}; use --format dot or --format walnut"
        )
    loops = [arrows.pop((state, state), []) for state in range(diagram.states)]
    states = [
        Box(
            max(2 * _RADIUS, _width(loop)),
            _RADIUS + bool(loop) * _LOOP + _LINE * len(loop),
            _RADIUS,
        )
        for loop in loops
    ]
    labels = {arrow: Box(_width(text), _LINE * len(text) + 2, 1) for arrow, text in arrows.items()}
    routes = laid_out(states, labels)
    boxes = [*states, *(box for route in routes.values() for box in route)]
    left = -_ENTRY - _MARGIN
    width = max(max(box.x + box.width / 2 for box in boxes) - left + _MARGIN, 480)
    heading = _heading(diagram, width - 2 * _MARGIN)
    top = min(box.y - box.above for box in boxes) - 2 * _MARGIN - (_LINE + 4) * len(heading)
    height = max(box.y + box.below for box in boxes) - top + _MARGIN
    frame = f'width="{width:.0f}" height="{height:.0f}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="{MARK}" role="img" {frame} '
        f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}" '
        f'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="12" fill="{_INK}">',
        f"<title>{escape(f'The automaton of {diagram.expression}')}</title>",
        f'<rect x="{left:.0f}" y="{top:.0f}" {frame} fill="#fff"/>',
        *(
            f'<text x="{left + _MARGIN:.0f}" y="{top + _MARGIN + (_LINE + 4) * (row + 0.6):.0f}" '
            f'font-weight="{weight}">{escape(line)}</text>'
            for row, (line, weight) in enumerate(heading)
        ),
        _curve(
            [(states[0].x - _RADIUS - _ENTRY, states[0].y), (states[0].x - _RADIUS, states[0].y)],
            _INK,
        ),
    ]
    for (state, target), route in routes.items():
        colour, label = (_INK if state < target else _BACK), labels[state, target]
        parts.append(_curve(_along(route)[:: 1 if state < target else -1], colour))
        parts += _text(arrows[state, target], label.x, label.y - 4, colour)
    for number, box in enumerate(states):
        parts += _state(number, box, number in diagram.accepting, loops[number])
    return "\n".join([*parts, "</svg>"]) + "\n"


def _heading(diagram: Diagram, width: float) -> list[tuple[str, str]]:
    letters = min(int(width / _LETTER), 150)
    key = "Double circles accept. A column with no arrow rejects."
    return [(line, "bold") for line in wrap(diagram.expression, letters, max_lines=6)] + [
        (line, "normal") for line in wrap(f"{diagram.reading} {key}", letters)
    ]


def _lines(columns: list[str]) -> list[str]:
    each = 2 if len(columns) <= 8 else 4
    return [" ".join(columns[first : first + each]) for first in range(0, len(columns), each)]


def _width(lines: list[str]) -> float:
    return _LETTER * max(map(len, lines), default=0)


def _text(lines: list[str], x: float, bottom: float, colour: str) -> Iterator[str]:
    for up, line in enumerate(reversed(lines)):
        place = f'x="{x:.1f}" y="{bottom - _LINE * up:.1f}"'
        yield f'<text {place} text-anchor="middle" fill="{colour}">{escape(line)}</text>'


def _along(route: list[Box]) -> list[Point]:
    """From rim to rim, and level under the label."""
    first, *middle, last = route
    points = [(box.x + side * box.width / 2, box.y) for box in middle for side in (-1, 1)]
    points = list(dict.fromkeys(points))
    return [_rim(first, points[0]), *points, _rim(last, points[-1])]


def _rim(state: Box, towards: Point) -> Point:
    dx, dy = towards[0] - state.x, towards[1] - state.y
    # Steep arrows would run into a loop on top of the state.
    dy = max(-1.3 * abs(dx), min(1.3 * abs(dx), dy))
    scale = _RADIUS / hypot(dx, dy)
    return state.x + dx * scale, state.y + dy * scale


def _curve(points: list[Point], colour: str) -> str:
    """Level at the inner points unless it climbs through them, with a head on its last."""
    slopes = [(b[1] - a[1]) / (b[0] - a[0]) for a, b in pairwise(points)]
    inner = (min(a, b, key=abs) if a * b > 0 else 0.0 for a, b in pairwise(slopes))
    ends = [max(-1.3, min(1.3, slope)) for slope in (slopes[0], slopes[-1])]
    tangents = [ends[0], *inner, ends[1]]
    path = f"M{points[0][0]:.1f} {points[0][1]:.1f}"
    for ((x0, y0), (x1, y1)), (s0, s1) in zip(pairwise(points), pairwise(tangents), strict=True):
        dx = (x1 - x0) * 0.4
        path += (
            f"C{x0 + dx:.1f} {y0 + dx * s0:.1f} {x1 - dx:.1f} {y1 - dx * s1:.1f} {x1:.1f} {y1:.1f}"
        )
    (x0, y0), (x1, y1) = points[-2:]
    return _arrow(path, (x1, y1), (x1 - x0, (x1 - x0) * ends[1] * 0.6 + (y1 - y0) * 0.4), colour)


def _arrow(path: str, tip: Point, heading: Point, colour: str) -> str:
    (x, y), (dx, dy) = tip, (each / hypot(*heading) for each in heading)
    corners = [tip, *((x - 8 * dx + side * dy, y - 8 * dy - side * dx) for side in (-3, 3))]
    head = " ".join(f"{a:.1f},{b:.1f}" for a, b in corners)
    line = f'<path d="{path}" fill="none" stroke="{colour}"/>'
    return f'{line}<polygon points="{head}" fill="{colour}"/>'


def _state(number: int, box: Box, accepts: bool, loop: list[str]) -> Iterator[str]:
    x, y = box.x, box.y
    if loop:
        foot, high = y - _RADIUS + 1, y - _RADIUS - _LOOP - 4
        bend = f"{x - 20:.1f} {high:.1f} {x + 20:.1f} {high:.1f}"
        path = f"M{x - 6:.1f} {foot:.1f}C{bend} {x + 6:.1f} {foot:.1f}"
        yield _arrow(path, (x + 6, foot), (-1, 3.5), _INK)
        yield from _text(loop, x, y - _RADIUS - _LOOP, _INK)
    for radius in (_RADIUS, _RADIUS - 3.5)[: 1 + accepts]:
        fill = _FILL if accepts else "#fff"
        yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}" stroke="{_INK}"/>'
    yield from _text([str(number)], x, y + 4, _INK)
