"""Every accepted word of one length, folded into layers in which equal slices are one node."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

EMPTY = 0
_KEY_BITS = 64
_MIXERS = (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)

Integers = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Slices:
    """A node of height h stands for a set of words of length h. Node 0 is always the empty set.

    `below[h][node][symbol]` is the node of height h - 1 that is left after `symbol`. The one other
    node of height 0 is the empty word. `root` is the whole sample.
    """

    tracks: int
    below: list[NDArray[np.int32]]
    root: int

    @property
    def length(self) -> int:
        return len(self.below) - 1


def slices_of(points: Sequence[Integers], digits: Sequence[int]) -> Slices:
    """`points` has one array for each track, and lists each accepted tuple below digits[-1] once.

    A symbol's bit i is track i, and a word starts with its most significant place.
    """
    tracks, length = len(points), len(digits) - 1
    places = _KEY_BITS // tracks
    keys = [
        _columns(points, digits, low, min(low + places, length)) for low in range(0, length, places)
    ]
    order = np.lexsort(keys) if len(keys) > 1 else np.argsort(keys[0])
    for place, key in enumerate(keys):
        keys[place] = key[order]
    del order
    nodes = np.ones(len(keys[0]), np.int32)
    below = [np.zeros((2, 1 << tracks), np.int32)]
    for height in range(1, length + 1):
        symbols = (keys[0] & np.uint64((1 << tracks) - 1)).astype(np.int32)
        keys[0] >>= np.uint64(tracks)
        if height % places == 0 and len(keys) > 1:
            del keys[0]
        # The words are sorted, so those with one prefix stand together.
        opens = np.zeros(len(nodes), np.bool_)
        opens[:1] = True
        for key in keys:
            opens[1:] |= key[1:] != key[:-1]
        keys = [key[opens] for key in keys]
        nodes, layer = _fold(nodes, symbols, opens, tracks)
        below.append(layer)
    return Slices(tracks, below, int(nodes[0]) if len(nodes) else EMPTY)


def _columns(points: Sequence[Integers], digits: Sequence[int], low: int, high: int) -> Integers:
    """The symbols at the places from `low` to `high` of each point, packed into one key."""
    tracks = len(points)
    spread = np.zeros(digits[-1], np.uint64)
    for place in range(len(digits) - 1):
        first, end = digits[place], digits[place + 1]
        bit = 1 << (place - low) * tracks if low <= place < high else 0
        spread[first:end] = spread[: end - first] | np.uint64(bit)
    key = np.zeros(len(points[0]), np.uint64)
    for track, values in enumerate(points):
        key |= spread[values] << np.uint64(track)
    return key


def _fold(
    children: NDArray[np.int32], symbols: NDArray[np.int32], opens: NDArray[np.bool_], tracks: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each prefix's node, and the layer of those nodes. A clash of hashes only spoils a guess."""
    if not len(children):
        return children, np.zeros((1, 1 << tracks), np.int32)
    mixed = children.astype(np.uint64) << np.uint64(tracks) | symbols.astype(np.uint64)
    for multiplier in _MIXERS:
        mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(31)
    starts = np.flatnonzero(opens)
    sums = np.add.reduceat(mixed, starts)
    del mixed
    distinct = np.unique(sums)
    nodes = (np.searchsorted(distinct, sums) + 1).astype(np.int32)
    layer = np.zeros((len(distinct) + 1, 1 << tracks), np.int32)
    layer[np.repeat(nodes, np.diff(starts, append=len(children))), symbols] = children
    return nodes, layer
