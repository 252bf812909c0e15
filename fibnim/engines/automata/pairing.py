"""Running two automata side by side."""

from functools import lru_cache

import numpy as np

from fibnim.engines.automata import loops
from fibnim.engines.automata.budget import StateBudget
from fibnim.engines.automata.exploring import Exploration
from fibnim.engines.automata.minimising import INT32, Arrays, arrays_of
from fibnim.jit import Int32s, Int64s
from fibnim.kernel.automata.automaton import Automaton, Places

_NOTHING = np.empty(0, np.int32)


@lru_cache(maxsize=512)
def gather(radix: int, width: int, places: Places) -> Int32s:
    """For each letter, its figures at these places."""
    letters = np.arange(radix**width, dtype=np.int32)
    moved = (letters // radix**place % radix * radix**at for at, place in enumerate(places))
    return sum(moved, letters * 0)


@lru_cache(maxsize=256)
def _keys(
    radix: int, width: int, places: tuple[int | None, ...]
) -> tuple[Int32s, Int32s, Int32s, Int32s]:
    """For each letter: the shared figures on the left, those on the right, and the right's own.

    Then a -1 for each column that the shared figures can make.
    """
    shared = {track: place for track, place in enumerate(places) if place is not None}
    own = tuple(track for track in range(len(places)) if track not in shared)
    return (
        gather(radix, width, tuple(shared.values())),
        gather(radix, len(places), tuple(shared)),
        gather(radix, len(places), own),
        np.full(radix ** len(shared), -1, np.int32),
    )


def paired(
    left: Automaton,
    right: Automaton,
    places: tuple[int | None, ...],
    keep: bool,
    budget: StateBudget,
) -> tuple[Arrays, Int64s]:
    """The result of a `Meet` or a `Within`, not minimised; and the pair of each state."""
    radix, added = left.radix, places.count(None)
    left_key, right_key, own, heads = _keys(radix, left.width, places)
    found = Exploration(budget, radix, left.width + added, _NOTHING)
    found.run(
        loops.pairs,
        0,
        *(*arrays_of(left)[2:], left_key, *arrays_of(right)[2:], right_key, own, radix**added),
        *(heads.copy(), np.empty(len(own), INT32), not keep, found.spread),
    )
    return found.arrays(found.begins[: found.known].astype(np.bool_)), found.hashes[: found.known]
