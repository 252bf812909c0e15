"""Ranking numerations by how simple a table looks in each, with no learning.

>>> import numpy as np
>>> ranked([3 ** np.arange(8)], 4096)[0].numeration.spec
'base:3'
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from fibnim.engines.learning.candidates import read_off, stock
from fibnim.engines.learning.folding import Integers, Sample, layers
from fibnim.numerals.numeration import Numeration

_MOST_LETTERS = 256


@dataclass(frozen=True)
class Screened:
    """`width` is the most different sets of suffixes of one length: no automaton has fewer states.

    It is `level` if it was as large already in a table of a quarter the side.
    """

    numeration: Numeration
    width: int
    level: bool
    figures: int

    @property
    def cost(self) -> int:
        """Larger figures make for fewer states, and for more work in each."""
        return self.width * self.figures


def ranked(
    points: Sequence[Integers], side: int, among: Iterable[Numeration] | None = None
) -> list[Screened]:
    """The likeliest first. `points` has an array for each coordinate, and lists every tuple of the
    set whose numbers are all below `side`.
    """
    sample = Sample(points, side)
    numerations = dict.fromkeys([*stock(), *read_off(sample)] if among is None else among)
    sizes = {each: each.largest_figure + 1 for each in numerations}
    most = max(_MOST_LETTERS, 2 ** len(points))
    found = (_screened(sample, *each) for each in sizes.items() if each[1] ** len(points) <= most)
    return sorted(found, key=lambda each: (each.cost, not each.level, each.figures))


def _screened(sample: Sample, numeration: Numeration, figures: int) -> Screened:
    width = earlier = 0
    for layer in layers(sample, numeration, figures):
        width = max(width, _distinct(layer.nodes[layer.reach <= sample.side]))
        earlier = max(earlier, _distinct(layer.nodes[4 * layer.reach <= sample.side]))
    return Screened(numeration, width, width == earlier, figures)


def _distinct(nodes: Integers) -> int:
    return int(np.count_nonzero(np.bincount(nodes)))
