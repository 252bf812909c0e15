"""Placing a graph in columns, from left to right, so that no label or state covers another."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate, chain, combinations, pairwise
from statistics import fmean

Arrow = tuple[int, int]

_SWEEPS, _SETTLINGS, _ROW_GAP, _COLUMN_GAP = 12, 30, 10, 26


@dataclass(eq=False)
class Box:
    """A state, a label, or a point that a long arrow passes through. It is centred on x, y."""

    width: float
    above: float
    below: float
    x: float = 0
    y: float = 0
    before: list["Box"] = field(default_factory=list)
    after: list["Box"] = field(default_factory=list)


def laid_out(states: list[Box], labels: Mapping[Arrow, Box]) -> dict[Arrow, list[Box]]:
    """Set every box's place, and give the boxes along each arrow, from left to right.

    States go in even columns, each to the right of its neighbours with smaller numbers.
    """
    ranks = [0] * len(states)
    for low, high in sorted(map(sorted, labels)):
        ranks[high] = max(ranks[high], ranks[low] + 2)
    columns: list[list[Box]] = [[] for _ in range(max(ranks) + 1)]
    for rank, box in zip(ranks, states, strict=True):
        columns[rank].append(box)
    routes = {}
    for arrow, label in labels.items():
        low, high = sorted(arrow)
        between = range(ranks[low] + 1, ranks[high])
        # A label goes near the state that its arrow leaves.
        labelled = between[0 if arrow[0] == low else -1]
        route = [label if rank == labelled else Box(0, 1, 1) for rank in between]
        for rank, box in zip(between, route, strict=True):
            columns[rank].append(box)
        routes[arrow] = [states[low], *route, states[high]]
        for left, right in pairwise(routes[arrow]):
            left.after.append(right)
            right.before.append(left)
    _settle(_untangled(columns))
    return routes


def _untangled(columns: list[list[Box]]) -> list[list[Box]]:
    """Sort each column by where its neighbours are, to and fro, and keep the best order."""
    best, fewest = columns, float("inf")
    for sweep in range(_SWEEPS):
        for column in columns[:: -1 if sweep % 2 else 1]:
            for box in column:
                near = box.after if sweep % 2 else box.before
                box.y = fmean(other.y for other in near) if near else box.y
            column.sort(key=lambda box: box.y)
            for place, box in enumerate(column):
                box.y = place - len(column) / 2
        if (crossings := sum(map(_crossings, columns))) < fewest:
            best, fewest = [column.copy() for column in columns], crossings
    return best


def _crossings(column: list[Box]) -> int:
    lines = [(box.y, other.y) for box in column for other in box.after]
    return sum((a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(lines, 2))


def _settle(columns: list[list[Box]]) -> None:
    for box in chain(*columns):
        box.y = 0
    for round_ in range(_SETTLINGS):
        for column in columns[:: -1 if round_ % 2 else 1]:
            wishes = [fmean([other.y for other in box.before + box.after] or [0]) for box in column]
            _space(column, wishes)
    x = 0.0
    for column in columns:
        width = max(box.width for box in column)
        for box in column:
            # An arrow stays level all through a column, and so keeps clear of its other boxes.
            box.x, box.width = x + width / 2, box.width or width
        climb = max((abs(box.y - other.y) for box in column for other in box.after), default=0)
        x += width + _COLUMN_GAP + climb / 3


def _space(column: list[Box], wishes: list[float]) -> None:
    """As near to the wishes as the boxes' order and heights allow: crowded runs move together."""
    gaps = (upper.below + _ROW_GAP + lower.above for upper, lower in pairwise(column))
    offsets = list(accumulate(gaps, initial=0.0))
    runs: list[tuple[float, int]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        total, count = wish - offset, 1
        while runs and runs[-1][0] / runs[-1][1] > total / count:
            earlier = runs.pop()
            total, count = total + earlier[0], count + earlier[1]
        runs.append((total, count))
    levels = (total / count for total, count in runs for _ in range(count))
    for box, level, offset in zip(column, levels, offsets, strict=True):
        box.y = level + offset
