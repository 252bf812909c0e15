"""From a sample to an automaton, by merging prefixes whose slices agree as far as is known."""

from fibnim.engines.learning.sample import EMPTY, Slices
from fibnim.kernel.automata.automaton import Automaton, from_rows

# A prefix that is told from the others only by the table's last place shows that the table is
# running out, and not that the states are.
_MARGIN = 1

Profile = tuple[int, ...]


def merged(sample: Slices, most_states: int) -> Automaton | None:
    """An automaton that agrees with the whole sample, or None if the states do not settle.

    A prefix's profile gives, for each length, the node of the suffixes that complete it. Leading
    zeros do not matter, so one sample has them all.
    """
    below = sample.below
    start = [sample.root]
    for height in range(sample.length, 0, -1):
        start.append(int(below[height][start[-1], 0]))
    profiles: list[Profile] = [tuple(reversed(start))]
    moves: list[dict[int, int]] = []
    known: dict[Profile, int] = {}
    seen = 0
    for profile in profiles:
        if len(profile) - 1 != seen:
            seen = len(profile) - 1
            if seen <= _MARGIN:
                return None
            known = {other[:seen]: state for state, other in reversed(list(enumerate(profiles)))}
        rows = [below[height][profile[height]].tolist() for height in range(1, seen + 1)]
        moves.append({})
        for symbol, following in enumerate(zip(*rows, strict=True)):
            if any(following):
                moves[-1][symbol] = known.setdefault(following, len(profiles))
                if moves[-1][symbol] == len(profiles):
                    profiles.append(following)
        if len(profiles) > most_states:
            return None
    accepting = frozenset(state for state, profile in enumerate(profiles) if profile[0] != EMPTY)
    return from_rows(2, sample.tracks, moves, accepting)
