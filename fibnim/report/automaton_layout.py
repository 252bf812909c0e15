"""Placing a graph in rows, from top to bottom, so that no label or state covers another."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate, chain, combinations, pairwise
from statistics import fmean

Arrow = tuple[int, int]

_SWEEPS, _SETTLINGS, _BOX_GAP, _ROW_GAP = 12, 30, 8, 20


@dataclass(eq=False)
class Box:
    """A state, a label, or a point that a long arrow passes through. It reaches from x, y."""

    height: float
    left: float
    right: float
    x: float = 0
    y: float = 0
    before: list["Box"] = field(default_factory=list)
    after: list["Box"] = field(default_factory=list)


def laid_out(states: list[Box], labels: Mapping[Arrow, Box]) -> dict[Arrow, list[Box]]:
    """Set every box's place, and give the boxes along each arrow, from top to bottom.

    States go in even rows, each below its neighbours with smaller numbers.
    """
    ranks = [0] * len(states)
    for low, high in sorted(map(sorted, labels)):
        ranks[high] = max(ranks[high], ranks[low] + 2)
    rows: list[list[Box]] = [[] for _ in range(max(ranks) + 1)]
    for rank, box in zip(ranks, states, strict=True):
        rows[rank].append(box)
    routes = {}
    for arrow, label in labels.items():
        low, high = sorted(arrow)
        between = range(ranks[low] + 1, ranks[high])
        # A label goes near the state that its arrow leaves.
        labelled = between[0 if arrow[0] == low else -1]
        route = [label if rank == labelled else Box(0, 1, 1) for rank in between]
        for rank, box in zip(between, route, strict=True):
            rows[rank].append(box)
        routes[arrow] = [states[low], *route, states[high]]
        for upper, lower in pairwise(routes[arrow]):
            upper.after.append(lower)
            lower.before.append(upper)
    _settle(_untangled(rows))
    return routes


def _untangled(rows: list[list[Box]]) -> list[list[Box]]:
    """Sort each row by where its neighbours are, to and fro, and keep the best order."""
    best, fewest = rows, float("inf")
    for sweep in range(_SWEEPS):
        for row in rows[:: -1 if sweep % 2 else 1]:
            for box in row:
                near = box.after if sweep % 2 else box.before
                box.x = fmean(other.x for other in near) if near else box.x
            row.sort(key=lambda box: box.x)
            for place, box in enumerate(row):
                box.x = place - len(row) / 2
        if (crossings := sum(map(_crossings, rows))) < fewest:
            best, fewest = [row.copy() for row in rows], crossings
    return best


def _crossings(row: list[Box]) -> int:
    lines = [(box.x, other.x) for box in row for other in box.after]
    return sum((a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(lines, 2))


def _settle(rows: list[list[Box]]) -> None:
    for box in chain(*rows):
        box.x = 0
    for round_ in range(_SETTLINGS):
        for row in rows[:: -1 if round_ % 2 else 1]:
            wishes = [fmean([other.x for other in box.before + box.after] or [0]) for box in row]
            _space(row, wishes)
    y = 0.0
    for row in rows:
        height = max(box.height for box in row)
        for box in row:
            # An arrow runs straight down all through a row, and so keeps clear of its other boxes.
            box.y, box.height = y + height / 2, box.height or height
        drift = max((abs(box.x - other.x) for box in row for other in box.after), default=0)
        y += height + _ROW_GAP + drift / 3


def _space(row: list[Box], wishes: list[float]) -> None:
    """As near to the wishes as the boxes' order and widths allow: crowded runs move together."""
    gaps = (one.right + _BOX_GAP + next_one.left for one, next_one in pairwise(row))
    offsets = list(accumulate(gaps, initial=0.0))
    runs: list[tuple[float, int]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        total, count = wish - offset, 1
        while runs and runs[-1][0] / runs[-1][1] > total / count:
            earlier = runs.pop()
            total, count = total + earlier[0], count + earlier[1]
        runs.append((total, count))
    levels = (total / count for total, count in runs for _ in range(count))
    for box, level, offset in zip(row, levels, offsets, strict=True):
        box.x = level + offset
