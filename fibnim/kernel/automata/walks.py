"""Each walk compares a claimed automaton with what an operation should give, on every word.

Nothing here knows how the claimed automaton was found. One that is not minimal may be refused.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from operator import itemgetter

from fibnim.kernel.automata.automaton import Automaton, picked
from fibnim.kernel.automata.machines import NO, YES, Machine
from fibnim.kernel.theorem import NotProved

# What one walk may hold, so that a forged certificate cannot fill the memory.
WALK_STATES = 4_000_000
WALK_SET_ENTRIES = 120_000_000


class TooLargeToCheck(NotProved):
    pass


def _require_room(held: int, limit: int) -> None:
    if held > limit:
        raise TooLargeToCheck("an automaton", f"checking it takes more than {limit:,} states")


def _agrees(
    moves: Callable[[int], list[tuple[int, int]]],
    accepts: Callable[[int], bool],
    claimed: Automaton,
) -> bool:
    """Follow both from state 0. Each of our states must go with just one claimed state, or None."""
    partner: dict[int, int | None] = {0: 0}
    waiting, rows, accepting = [0], claimed.moves, claimed.accepting
    for state in waiting:
        at = partner[state]
        row, matched = {} if at is None else rows[at], 0
        for letter, after in moves(state):
            to = row.get(letter)
            matched += to is not None
            if after not in partner:
                partner[after] = to
                waiting.append(after)
            elif partner[after] != to and accepting:
                return False
        if matched != len(row) or accepts(state) != (at in accepting):
            return False
        _require_room(len(waiting), WALK_STATES)
    return True


def is_filter(
    table: Automaton, machine: Machine, places: Sequence[int], keep: bool, claimed: Automaton
) -> bool:
    """It accepts the words of `table` at whose `places` the machine's answer is `keep`."""
    kept, dropped = (YES, NO) if keep else (NO, YES)
    read, size = picked(table.width, places), len(table.moves)
    # The machine's states are numbered as they are met, and a pair is number * size + state.
    states: list[Hashable] = [machine.start]
    numbers = {machine.start: 0, dropped: -1}
    steps: list[dict[int, int]] = [{}]

    def moves(pair: int) -> list[tuple[int, int]]:
        number, at = divmod(pair, size)
        state, known, found = states[number], steps[number], []
        for letter, to in table.moves[at].items():
            column = read[letter]
            if column not in known:
                after = kept if state == kept else machine.step(state, column)
                known[column] = numbers.setdefault(after, len(states))
                if known[column] == len(states):
                    states.append(after)
                    steps.append({})
            if known[column] >= 0:
                found.append((letter, known[column] * size + to))
        return found

    def accepts(pair: int) -> bool:
        state = states[pair // size]
        return pair % size in table.accepting and (state == kept or machine.accepts(state) == keep)

    return _agrees(moves, accepts, claimed)


def is_meet(left: Automaton, right: Automaton, places: Sequence[int], claimed: Automaton) -> bool:
    """It accepts what both do. Its first tracks are the left's, and `places` are the right's."""
    size, shared = len(left.moves), sum(1 << place for place in places if place < left.width)
    spread = [
        sum(1 << place for bit, place in enumerate(places) if letter >> bit & 1)
        for letter in range(1 << right.width)
    ]
    by_shared_bits: list[dict[int, list[tuple[int, int]]]] = [{} for _ in right.moves]
    for groups, row in zip(by_shared_bits, right.moves, strict=True):
        for letter, to in row.items():
            groups.setdefault(spread[letter] & shared, []).append((spread[letter], to * size))

    def moves(pair: int) -> list[tuple[int, int]]:
        matching = by_shared_bits[pair // size].get
        return [
            (letter | more, one + other)
            for letter, one in left.moves[pair % size].items()
            for more, other in matching(letter & shared, ())
        ]

    def accepts(pair: int) -> bool:
        return pair % size in left.accepting and pair // size in right.accepting

    return _agrees(moves, accepts, claimed)


def is_projection(table: Automaton, places: Sequence[int], claimed: Automaton) -> bool:
    """It accepts a word if `table` does with some other tracks, which may be longer.

    Our states are sets of the table's, numbered as they are met.
    """
    read = picked(table.width, places)
    letters = [{read[letter] for letter in row} for row in table.moves]
    targets: dict[int, list[tuple[int, ...]]] = defaultdict(lambda: [()] * len(table.moves))
    for state, row in enumerate(table.moves):
        for letter, to in row.items():
            targets[read[letter]][state] += (to,)
    start = new = {0}
    while new := {to for state in new for to in targets[0][state]} - start:
        start = start | new
    sets = [tuple(sorted(start))]
    numbers, held = {sets[0]: 0}, 0

    def moves(number: int) -> list[tuple[int, int]]:
        nonlocal held
        # With one state twice, `members` gives a tuple even for a set of one.
        members, found = itemgetter(*sets[number], sets[number][0]), []
        for letter in set().union(*members(letters)):
            after = tuple(sorted(set().union(*members(targets[letter]))))
            known = numbers.setdefault(after, len(sets))
            if known == len(sets):
                sets.append(after)
                held += len(after)
            found.append((letter, known))
        _require_room(held, WALK_SET_ENTRIES)
        return found

    return _agrees(moves, lambda number: not table.accepting.isdisjoint(sets[number]), claimed)
