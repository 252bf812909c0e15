"""Each operation's result, one state at a time; and comparing it with the one that is claimed."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cache, partial
from typing import TypeAlias

from fibnim.kernel.automata.automaton import Automaton, Places, TooManyStates, explore, picked
from fibnim.kernel.automata.certificate import Meet, Operation, Project, Satisfying, Within
from fibnim.kernel.automata.machines import Machine, machine_of
from fibnim.kernel.automata.numerals import NumeralSystem

SUBSET_MEMBERS = 30_000_000

_Pair: TypeAlias = tuple[int, int]
Subsets: TypeAlias = Callable[[Automaton, Sequence[int], int, Collection[int]], Automaton]
"""From an automaton, each letter's new letter, the new width, and where a word may start."""


def is_image(found: Automaton, claimed: Automaton) -> bool:
    """Each state that was found goes with one claimed state, or with None, and behaves as it does.

    Then they accept the same words. A claimed automaton that is not minimal may be refused.
    """
    if found == claimed:
        return True
    if claimed.is_empty:
        return found.is_empty
    partner: dict[int, int | None] = {0: 0}
    for state, moves in enumerate(found.moves):
        at = partner[state]
        row = {} if at is None else claimed.moves[at]
        if not row.keys() <= moves.keys() or found.finals[state] != (at in claimed.accepting):
            return False
        for letter, after in moves.items():
            if partner.setdefault(after, to := row.get(letter)) != to:
                return False
    return True


def built(system: NumeralSystem, operation: Operation, *operands: Automaton) -> Automaton:
    """The result, not minimised."""
    match operation:
        case Meet() | Within():
            return _paired(operation, *operands)
        case Satisfying(atom, places, keep):
            return _filtered(operands[0], machine_of(atom, system), places, keep)
        case Project():
            return projected(operation, operands[0], _subsets, partial(_subsets, backwards=True))


def pairing(
    operation: Meet | Within, left: Automaton, right: Automaton
) -> tuple[Sequence[int], Sequence[int], Sequence[int], int, bool]:
    """For each letter: the shared figures on the left, those on the right, and the right's own.

    Then how many tracks are the right's own, and the answer that is wanted of it.
    """
    shared = {track: place for track, place in enumerate(operation.places) if place is not None}
    own = tuple(track for track in range(right.width) if track not in shared)
    return (
        picked(left.radix, left.width, tuple(shared.values())),
        picked(left.radix, right.width, tuple(shared)),
        picked(left.radix, right.width, own),
        len(own),
        isinstance(operation, Meet) or operation.keep,
    )


def _paired(operation: Meet | Within, left: Automaton, right: Automaton) -> Automaton:
    """The right's state is -1 once it has rejected the word."""
    left_shared, right_shared, own, added, keep = pairing(operation, left, right)
    room, rejected = left.radix**added, [] if keep else [(0, -1)]

    @cache
    def by_shared(state: int) -> dict[int, list[_Pair]]:
        groups: dict[int, list[_Pair]] = {}
        for letter, to in right.moves[state].items() if state >= 0 else ():
            groups.setdefault(right_shared[letter], []).append((own[letter], to))
        return groups

    def moves(pair: _Pair) -> list[tuple[int, _Pair]]:
        matching = by_shared(pair[1]).get
        return [
            (letter * room + more, (one, other))
            for letter, one in left.moves[pair[0]].items()
            for more, other in matching(left_shared[letter], rejected)
        ]

    def accepts(pair: _Pair) -> bool:
        return pair[0] in left.accepting and (pair[1] in right.accepting) == keep

    return explore(left.radix, left.width + added, (0, 0), moves, accepts)


def _filtered(table: Automaton, machine: Machine, places: Places, keep: bool) -> Automaton:
    read, step, dropped = picked(table.radix, table.width, places), cache(machine.step), not keep

    def moves(pair: tuple[int, Hashable]) -> Iterator[tuple[int, tuple[int, Hashable]]]:
        at, state = pair
        for letter, to in table.moves[at].items():
            if (after := keep if state is keep else step(state, read[letter])) is not dropped:
                yield letter, (to, after)

    def accepts(pair: tuple[int, Hashable]) -> bool:
        return pair[0] in table.accepting and (pair[1] is keep or machine.accepts(pair[1]) == keep)

    return explore(table.radix, table.width, (0, machine.start), moves, accepts)


def projected(
    operation: Project, table: Automaton, subsets: Subsets, mirrored: Subsets
) -> Automaton:
    """By the subset construction; or backwards, by Brzozowski's method, which reverses twice."""
    read, width = picked(table.radix, table.width, operation.places), len(operation.places)
    starts, seen = [0], {0}
    # The tracks that are dropped may begin while the others are still zero.
    for state in starts:
        for move in range(table.offsets[state], table.offsets[state + 1]):
            if read[table.letters[move]] == 0 and (to := table.targets[move]) not in seen:
                seen.add(to)
                starts.append(to)
    if not operation.backwards:
        return subsets(table, read, width, starts)
    return mirrored(mirrored(table, read, width, starts), range(table.radix**width), width, [0])


def _subsets(
    table: Automaton,
    read: Sequence[int],
    width: int,
    starts: Collection[int],
    backwards: bool = False,
) -> Automaton:
    rows, held = [list[_Pair]() for _ in table.moves], 0
    for state, row in enumerate(table.moves):
        for letter, to in row.items():
            rows[to if backwards else state].append((read[letter], state if backwards else to))

    def moves(members: frozenset[int]) -> list[tuple[int, frozenset[int]]]:
        nonlocal held
        if (held := held + len(members)) > SUBSET_MEMBERS:
            raise TooManyStates(f"its sets hold more than {SUBSET_MEMBERS:,} states in all")
        after: dict[int, set[int]] = {}
        for state in members:
            for letter, to in rows[state]:
                after.setdefault(letter, set()).add(to)
        return [(letter, frozenset(states)) for letter, states in after.items()]

    first, last = (frozenset(starts), table.accepting)[:: -1 if backwards else 1]
    return explore(table.radix, width, first, moves, lambda at: not last.isdisjoint(at))
