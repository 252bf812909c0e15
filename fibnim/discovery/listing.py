"""The start of a table, to show beside an answer or to look up in the OEIS."""

import numpy as np

from fibnim.engines.guessing.positions import Positions

_TERMS = 40


def first_positions(table: Positions) -> tuple[str, list[tuple[int, ...]], list[int]]:
    """A heading, and the lowest P-positions, or the lowest positions with their values.

    Parameters are fixed at a middling setting, and heaps whose order does not matter are sorted.
    """
    heading = "Grundy values" if not table.of_truths else "P-positions"
    heaps = [name for name in table.columns if name not in table.parameters]
    heading += f" ({', '.join(heaps)})" * (len(heaps) > 1 and table.of_truths)
    is_sorted = table.symmetric and table.of_truths
    heading += ", in any order" * is_sorted
    if table.parameters:
        settings = np.array([table.columns[name] for name in table.parameters])
        usual = np.arange(len(settings))[:, None] + 3
        setting = settings[:, np.argmin(abs(settings - usual).sum(0))]
        pairs = zip(table.parameters, setting, strict=True)
        heading += ", at " + " and ".join(f"{name} = {value}" for name, value in pairs)
        table = table.where(abs(settings - setting[:, None]).sum(0) == 0)
    if table.of_truths:
        table = table.where(table.values)
    positions = np.array([table.columns[name] for name in heaps])
    if is_sorted:
        kept = np.flatnonzero((np.diff(positions, axis=0) >= 0).all(0))
        positions, table = positions[:, kept], table.where(kept)
    lowest = np.argsort(positions.sum(0), kind="stable")[:_TERMS]
    if not table.of_truths and len(lowest):
        first = ", ".join(
            f"{name} = {n}" for name, n in zip(heaps, positions[:, lowest[0]], strict=True)
        )
        heading += ", by antidiagonals" * (len(heaps) > 1) + f", from {first}"
    return (
        heading,
        [tuple(each) for each in positions.T[lowest].tolist()],
        table.values[lowest].tolist(),
    )
