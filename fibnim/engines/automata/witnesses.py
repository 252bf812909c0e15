"""The least solution that a table holds."""

from collections.abc import Sequence

import numpy as np

from fibnim.engines.automata.dfa import Dfa
from fibnim.engines.automata.operations import Operations
from fibnim.engines.automata.planning import Table
from fibnim.kernel.automata.arithmetic import word_automaton


def least(table: Table, names: Sequence[str], operations: Operations) -> dict[str, int]:
    """The first name is as small as it can be, then the second, and so on."""
    found, dfa = dict.fromkeys(names, 0), table.dfa
    tracks = [name for name in names if name in table.tracks]
    for name in tracks:
        place = table.tracks.index(name)
        word = _least_word(dfa, place)
        (found[name],) = operations.numeration.values(word, 1)
        if name != tracks[-1]:
            dfa = operations.within(dfa, operations.given(word_automaton(word)), (place,), True)
    return found


def _least_word(dfa: Dfa, place: int) -> tuple[int, ...]:
    """Each state is first reached by the least numeral that can reach it, so once is enough."""
    bits, targets = (dfa.letters >> place & 1).tolist(), dfa.targets.tolist()
    offsets, accepting = dfa.offsets.tolist(), set(np.flatnonzero(dfa.accepting).tolist())
    seen = {0}

    def after(states: list[int], bit: int) -> list[int]:
        new = {
            targets[move]
            for state in states
            for move in range(offsets[state], offsets[state + 1])
            if bits[move] == bit and targets[move] not in seen
        }
        seen.update(new)
        return list(new)

    start, new = [0], [0]
    while new := after(new, 0):
        start += new
    # Each entry has the states of one numeral, its last digit, and the entry of the rest.
    entries = [(start, 0, 0)]
    for number, (states, _, _) in enumerate(entries):
        if not accepting.isdisjoint(states):
            break
        entries += [(new, bit, number) for bit in (0, 1) if (new := after(states, bit))]
    word = []
    while number:
        _, bit, number = entries[number]
        word.append(bit)
    return tuple(reversed(word))
