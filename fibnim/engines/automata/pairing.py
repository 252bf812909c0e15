"""Running two automata side by side."""

from functools import lru_cache

import numpy as np

from fibnim.engines.automata import loops
from fibnim.engines.automata.budget import StateBudget
from fibnim.engines.automata.exploring import Exploration
from fibnim.engines.automata.minimising import arrays_of, finals_of
from fibnim.jit import Int32s
from fibnim.kernel.automata.automaton import Automaton, Places

_NOTHING = np.empty(0, np.int32)


@lru_cache(maxsize=512)
def gather(radix: int, width: int, places: Places) -> Int32s:
    """For each letter, its figures at these places."""
    letters = np.arange(radix**width, dtype=np.int32)
    moved = (letters // radix**place % radix * radix**at for at, place in enumerate(places))
    return sum(moved, letters * 0)


def paired(
    left: Automaton,
    right: Automaton,
    places: tuple[int | None, ...],
    keep: bool,
    budget: StateBudget,
) -> Automaton:
    """The result of a `Meet` or a `Within`, not minimised."""
    radix = left.radix
    new = tuple(track for track, place in enumerate(places) if place is None)
    shared = tuple(track for track in range(right.width) if track not in new)
    left_key = gather(radix, left.width, tuple(p for p in places if p is not None))
    found = Exploration(budget, radix, left.width + len(new), 0, _NOTHING)
    found.run(
        loops.pairs,
        0,
        *(*arrays_of(left), left_key, *arrays_of(right), gather(radix, right.width, shared)),
        *(gather(radix, right.width, new), radix ** len(new)),
        np.full(radix ** len(shared), -1, np.int32),
        *(np.empty(radix**right.width, np.int32), int(not keep), found.spread),
    )
    pairs = found.hashes[: found.known]
    passes = np.frombuffer(right.finals + b"\0", np.bool_)[pairs & 0x7FFFFFFF] == keep
    return found.automaton(finals_of(left)[pairs >> 31] & passes)
