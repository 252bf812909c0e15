"""The least solution that a relation holds."""

from collections.abc import Sequence

from fibnim.engines.automata.minimising import arrays_of
from fibnim.engines.automata.operations import FastOperations
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Within
from fibnim.kernel.automata.conjunction import Relation
from fibnim.kernel.automata.relations import constant


def least(relation: Relation, names: Sequence[str], operations: FastOperations) -> dict[str, int]:
    """The first name is as small as it can be, then the second, and so on."""
    found, automaton = dict.fromkeys(names, 0), relation.automaton
    tracks = [name for name in names if name in relation.tracks]
    for name in tracks:
        place = relation.tracks.index(name)
        word = _least_word(automaton, place)
        found[name] = operations.system.numeration.value(word)
        if name != tracks[-1]:
            fixed = constant(automaton.radix, word)
            automaton = operations.apply(Within((place,), True), automaton, fixed)
    return found


def _least_word(automaton: Automaton, place: int) -> tuple[int, ...]:
    """Each state is first reached by the least numeral that can reach it, so once is enough."""
    radix, offsets, targets = automaton.radix, automaton.offsets, automaton.targets
    figures = (arrays_of(automaton).letters // radix**place % radix).data
    seen = {0}

    def after(states: list[int], figure: int) -> list[int]:
        new = {
            targets[move]
            for state in states
            for move in range(offsets[state], offsets[state + 1])
            if figures[move] == figure and targets[move] not in seen
        }
        seen.update(new)
        return list(new)

    start, new = [0], [0]
    while new := after(new, 0):
        start += new
    # Each entry has the states of one numeral, its last figure, and the entry of the rest.
    entries = [(start, 0, 0)]
    for number, (states, _, _) in enumerate(entries):
        if not automaton.accepting.isdisjoint(states):
            break
        entries += [
            (new, figure, number) for figure in range(radix) if (new := after(states, figure))
        ]
    word = []
    while number:
        _, figure, number = entries[number]
        word.append(figure)
    return tuple(reversed(word))
