"""A set of tuples, written as numerals and folded so that equal sets of suffixes are one node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fibnim.numerals.numeration import Numeration

Integers: TypeAlias = NDArray[np.integer[Any]]

_MIXERS = tuple(map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)))
_SHIFT = np.uint64(31)


@dataclass(frozen=True)
class Sample:
    """Every tuple of a set whose numbers are all below `side`, as one array for each track."""

    points: Sequence[Integers]
    side: int

    def __len__(self) -> int:
        return len(self.points[0])

    def below(self, side: int) -> "Sample":
        kept = np.logical_and.reduce([track < side for track in self.points])
        return Sample([track[kept] for track in self.points], side)


@dataclass(frozen=True)
class Layer:
    """The prefixes that leave one number of places to come. `nodes` numbers their sets of suffixes.

    Node 0 is the empty set. Move i goes from `sources[i]` by `letters[i]` to `targets[i]`, a node
    of the layer below. `reach` is how large a table holds all that may follow each prefix.
    """

    nodes: Integers
    reach: Integers
    sources: Integers
    letters: Integers
    targets: Integers


def layers(sample: Sample, numeration: Numeration, figures: int) -> Iterator[Layer]:
    """From one place to come up to the empty prefix. Below them, node 1 is the empty suffix.

    A letter is a column of figures, read as a number in base `figures` with track 0 last.
    """
    prefixes = list(sample.points)
    children: Integers = np.ones(len(sample), np.int32)
    blocks = _blocks(numeration, sample.side)
    while blocks and len(children):
        parent, figure, ends = blocks.pop()
        letters, keys = np.zeros(len(children), np.int32), np.zeros(len(children), np.int64)
        for track in reversed(range(len(prefixes))):
            letters = letters * figures + figure[prefixes[track]]
            prefixes[track] = parent[prefixes[track]]
            keys = keys * len(ends) + prefixes[track]
        order = keys.argsort(kind="stable")
        keys, letters, targets = keys[order], letters[order], children[order]
        opens = np.concatenate(([True], keys[1:] != keys[:-1]))
        starts = opens.nonzero()[0]
        prefixes = [track[order[starts]] for track in prefixes]
        children = _numbered(np.add.reduceat(_hashed(targets, letters), starts))
        reach = np.maximum.reduce([ends[track] for track in prefixes])
        yield Layer(children, reach, children[opens.cumsum() - 1], letters, targets)


def _blocks(numeration: Numeration, side: int) -> list[tuple[Integers, Integers, Integers]]:
    """The numerals that share a prefix are a block of numbers, which the next figure divides.

    For each place from the highest: each part's block, each part's figure, and each block's end.
    """
    places = len(numeration.figures(side - 1))
    starts, ends = np.zeros(1, np.int32), np.array([numeration.place(places)], np.int32)
    found: list[tuple[Integers, Integers, Integers]] = []
    for place in map(numeration.place, reversed(range(places))):
        parts = (np.minimum(ends, side) - starts + (place - 1)) // place
        parent = np.arange(len(parts), dtype=np.int32).repeat(parts)
        firsts = parts.cumsum(dtype=np.int32) - parts
        figure = np.arange(len(parent), dtype=np.int32) - firsts[parent]
        found.append((parent, figure.astype(np.int8), ends))
        starts = starts[parent] + figure * place
        ends = np.minimum(starts + place, ends[parent])
    return found


def _hashed(targets: Integers, letters: Integers) -> Integers:
    """A clash only spoils a guess."""
    mixed: NDArray[np.uint64] = targets.astype(np.uint64) << _SHIFT | letters.astype(np.uint64)
    for multiplier in _MIXERS:
        mixed *= multiplier
        mixed ^= mixed >> _SHIFT
    return mixed


def _numbered(hashes: Integers) -> Integers:
    ordered = np.sort(hashes)
    distinct = ordered[np.concatenate(([True], ordered[1:] != ordered[:-1]))]
    return distinct.searchsorted(hashes).astype(np.int32) + 1
