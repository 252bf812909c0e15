"""Each walk compares a claimed automaton with what an operation should give, on every word.

Nothing here trusts that the claimed automaton is minimal, or knows how it was found.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import chain
from typing import Any

from fibnim.kernel.automata.automaton import Automaton, picked
from fibnim.kernel.automata.machines import NO, YES, Machine
from fibnim.kernel.theorem import NotProved

# What one walk may hold, so that a forged certificate cannot fill the memory.
WALK_STATES = 6_000_000
WALK_SUBSET_ENTRIES = 150_000_000


class TooLargeToCheck(NotProved):
    pass


def _require_room(held: int, limit: int) -> None:
    if held > limit:
        raise TooLargeToCheck("an automaton", f"checking it takes more than {limit:,} states")


def _agrees(
    start: Hashable,
    moves: Callable[[Any], dict[int, Any]],
    accepts: Callable[[Any], bool],
    claimed: Automaton,
) -> bool:
    """Follow both side by side. None is where the claimed automaton has had no move."""
    waiting: list[tuple[Hashable, int | None]] = [(start, 0)]
    seen = set(waiting)
    while waiting:
        state, at = waiting.pop()
        row, options = {} if at is None else claimed.moves[at], moves(state)
        if accepts(state) != (at in claimed.accepting):
            return False
        if claimed.accepting and not row.keys() <= options.keys():
            return False
        new = set(zip(options.values(), map(row.get, options), strict=True)) - seen
        seen |= new
        waiting += new
        _require_room(len(seen), WALK_STATES)
    return True


def is_filter(
    table: Automaton, machine: Machine, places: Sequence[int], keep: bool, claimed: Automaton
) -> bool:
    """It accepts the words of `table` at whose `places` the machine's answer is `keep`."""
    kept, dropped = (YES, NO) if keep else (NO, YES)
    read = picked(table.width, places)
    # The machine's states are numbered as they are met, as small numbers are quick to compare.
    states: list[Hashable] = [dropped, kept, machine.start]
    numbers = {state: number for number, state in enumerate(states)}

    @cache
    def step(number: int, letter: int) -> int:
        after = kept if number == 1 else machine.step(states[number], letter)
        if numbers.setdefault(after, len(states)) == len(states):
            states.append(after)
        return numbers[after]

    def moves(pair: tuple[int, int]) -> dict[int, tuple[int, int]]:
        row, number = table.moves[pair[0]].items(), pair[1]
        return {letter: (to, after) for letter, to in row if (after := step(number, read[letter]))}

    def accepts(pair: tuple[int, int]) -> bool:
        at, number = pair
        return at in table.accepting and (number == 1 or machine.accepts(states[number]) == keep)

    return _agrees((0, 2), moves, accepts, claimed)


def is_meet(left: Automaton, right: Automaton, places: Sequence[int], claimed: Automaton) -> bool:
    """It accepts what both do. Its first tracks are the left's, and `places` are the right's."""
    shared = sum(1 << place for place in places if place < left.width)
    spread = [
        sum(1 << place for bit, place in enumerate(places) if letter >> bit & 1)
        for letter in range(1 << right.width)
    ]

    @cache
    def by_shared_bits(state: int) -> dict[int, list[tuple[int, int]]]:
        groups: dict[int, list[tuple[int, int]]] = {}
        for letter, to in right.moves[state].items():
            groups.setdefault(spread[letter] & shared, []).append((spread[letter], to))
        return groups

    def moves(pair: tuple[int, int]) -> dict[int, tuple[int, int]]:
        matching = by_shared_bits(pair[1]).get
        return {
            letter | more: (one, other)
            for letter, one in left.moves[pair[0]].items()
            for more, other in matching(letter & shared, ())
        }

    def accepts(pair: tuple[int, int]) -> bool:
        return pair[0] in left.accepting and pair[1] in right.accepting

    return _agrees((0, 0), moves, accepts, claimed)


def is_projection(table: Automaton, places: Sequence[int], claimed: Automaton) -> bool:
    """It accepts a word if `table` does with some other tracks, which may be longer."""
    read = picked(table.width, places)
    targets: dict[int, list[tuple[int, ...]]] = {}
    for state, row in enumerate(table.moves):
        for letter, to in row.items():
            if read[letter] not in targets:
                targets[read[letter]] = [()] * len(table.moves)
            targets[read[letter]][state] += (to,)

    def image(states: Iterable[int], letter: int) -> frozenset[int]:
        if letter not in targets:
            return frozenset()
        return frozenset(chain.from_iterable(map(targets[letter].__getitem__, states)))

    start = new = frozenset({0})
    while new := image(new, 0) - start:
        start |= new
    if not table.accepting:
        return not claimed.accepting
    return _accepts_all(table, start, image, list(targets), claimed) and _accepts_no_more(
        table, start, image, claimed
    )


Image = Callable[[Iterable[int], int], frozenset[int]]


def _accepts_all(
    table: Automaton, start: frozenset[int], image: Image, letters: list[int], claimed: Automaton
) -> bool:
    """Gather, for each claimed state, every state of the table that some word reaches with it."""
    beside: list[set[int]] = [set() for _ in claimed.moves]
    beside[0] |= start
    waiting, held = {0: set(start)}, 0
    while waiting:
        batch, waiting = waiting, {}
        for at, states in batch.items():
            if at not in claimed.accepting and not table.accepting.isdisjoint(states):
                return False
            for letter in letters:
                after, to = image(states, letter), claimed.moves[at].get(letter)
                if to is None and after:
                    return False
                if to is not None and (new := after - beside[to]):
                    beside[to] |= new
                    waiting.setdefault(to, set()).update(new)
                    held += len(new)
            _require_room(held, WALK_SUBSET_ENTRIES // 8)
    return True


def _accepts_no_more(
    table: Automaton, start: frozenset[int], image: Image, claimed: Automaton
) -> bool:
    """Follow sets of states. A set needs no visit if a part of it has had one: it accepts more."""
    visited: list[list[tuple[int, ...]]] = [[] for _ in claimed.moves]
    waiting, held = [(0, 0, tuple(start))], 0
    while waiting:
        _, at, states = heappop(waiting)
        if any(map(frozenset(states).issuperset, visited[at])):
            continue
        visited[at].append(states)
        if at in claimed.accepting and table.accepting.isdisjoint(states):
            return False
        for letter, to in claimed.moves[at].items():
            after = image(states, letter)
            if not any(map(after.issuperset, visited[to])):
                heappush(waiting, (len(after), to, tuple(after)))
                held += len(after) + 16
        _require_room(held, WALK_SUBSET_ENTRIES)
    return True
