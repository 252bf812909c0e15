"""From a sample to an automaton, by merging prefixes whose suffixes agree as far as is known."""

import numpy as np

from fibnim.engines.learning.folding import Integers, Sample, layers
from fibnim.kernel.automata.automaton import Automaton, empty, from_rows
from fibnim.numerals.numeration import Numeration

# A prefix that is told from the others only by the table's last place shows that the table is
# running out, and not that the states are.
_MARGIN = 1

Profile = tuple[int, ...]


def merged(sample: Sample, numeration: Numeration, most_states: int) -> Automaton | None:
    """An automaton that agrees with the whole sample, or None if the states do not settle.

    The sample's side is a place value. A prefix's profile gives, for each length, the node of the
    suffixes that complete it. Leading zeros do not matter, so one sample has them all.
    """
    radix, tracks = numeration.largest_figure + 1, len(sample.points)
    if not len(sample):
        return empty(radix, tracks)
    below: list[Integers] = []
    for layer in layers(sample, numeration, radix):
        if (nodes := int(layer.nodes.max())) > most_states:
            return None
        below.append(np.zeros((nodes + 1, radix**tracks), np.int32))
        below[-1][layer.sources, layer.letters] = layer.targets
    start = [1]
    for moves in reversed(below):
        start.append(int(moves[start[-1], 0]))
    profiles: list[Profile] = [tuple(reversed(start))]
    rows: list[dict[int, int]] = []
    known: dict[Profile, int] = {}
    seen = 0
    for profile in profiles:
        if len(profile) - 1 != seen:
            seen = len(profile) - 1
            if seen <= _MARGIN:
                return None
            known = {other[:seen]: state for state, other in reversed(list(enumerate(profiles)))}
        after = [moves[node].tolist() for moves, node in zip(below, profile[1:], strict=False)]
        rows.append({})
        for letter, following in enumerate(zip(*after, strict=True)):
            if any(following):
                rows[-1][letter] = known.setdefault(following, len(profiles))
                if rows[-1][letter] == len(profiles):
                    profiles.append(following)
        if len(profiles) > most_states:
            return None
    return from_rows(radix, tracks, rows, {n for n, each in enumerate(profiles) if each[0]})
