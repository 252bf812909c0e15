"""A subset construction that keeps only a few states of each set, and learns which.

Under a quantifier a sum has thousands of carries, and the sets of them are past counting. Yet the
answer is often small, and a few simple values of the dropped tracks are enough to show it.

So sets are told apart only by which of some *endings* they accept. Each is cut down to its
simplest states that accept the same endings, or gives way to a known set inside it. That can only
lose words. A word that is lost, or two like sets that move differently, gives a new ending.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, reduce
from heapq import heappop, heappush
from operator import or_
from typing import TypeAlias

import numpy as np

from fibnim.engines.automata.budget import StateBudget, TooLarge
from fibnim.engines.automata.endings import Endings
from fibnim.engines.automata.minimising import arrays_of
from fibnim.engines.automata.pairing import gather, paired
from fibnim.jit import Int32s
from fibnim.kernel.automata.automaton import (
    Automaton,
    Places,
    TooManyStates,
    empty,
    explore,
)

# A bit for each ending that is accepted. The first ending is the empty word.
_Signature: TypeAlias = int
# An ending, as its first letter and the number of the rest.
_Longer: TypeAlias = tuple[int, int]

_FIRST_ENDINGS, _MOST_ENDINGS, _LOST_WORDS = 300, 1_500, 10
# This is for answers that are small: they may have one state for so many of the budget.
_STATES_A_SIGNATURE = 100
# In steps of the compiled loops, with which it takes turns.
_WORK_A_STATE, _WORK_A_SIGNATURE, _WORK_A_MEMBER = 5_000, 4_000, 800
_WORK_A_COMPARISON, _WORK_A_MOVE, _WORK_AN_ENDING, _SHARE_AFTER_FAILING = 60, 20, 8, 5
# A round that has gone wrong goes on for a while, to find more endings.
_NEW_ENDINGS, _OVERRUN, _LEAST_ROUND = 100, 3, 50
_COST_OF_A_FIGURE, _DEEPEST_RANKED = 20, 60


class PrunedSubsets:
    """The table's state 0 must stay where it is on a column of zeros, as a relation's does."""

    def __init__(
        self,
        table: Automaton,
        places: Places,
        starts: Int32s,
        endings: Endings,
        budget: StateBudget,
    ) -> None:
        self._table, self._places, self._endings, self._budget = table, places, endings, budget
        self._read, self._starts = gather(table.radix, table.width, places), starts
        self._tests: list[bytes] = []
        self._numbers: dict[bytes, int] = {}
        self._sets: list[frozenset[int]] = []
        self._moves: dict[int, dict[int, int]] = {0: {}}
        self._work, self._search = 0, self._searched()
        # After one order of work has failed here, the next seldom does better.
        whole = _WORK_A_STATE * budget.states
        self._most_work = max(whole - budget.pruned_in_vain, whole // _SHARE_AFTER_FAILING)
        self.stopped = False
        self._found: tuple[Automaton, Automaton] | None = None

    def run(self, until: float) -> tuple[Automaton, Automaton] | None:
        """The projection, and some of the table's words that are enough to give it."""
        while self._work < until and not (self.stopped or self._found):
            try:
                next(self._search, None)
            except (TooLarge, TooManyStates):
                self.stopped = True
            self.stopped |= self._work > self._most_work
            self.stopped |= len(self._tests) > min(_MOST_ENDINGS, self._endings.room)
            self._budget.pruned_in_vain += self._work if self.stopped else 0
        return self._found

    def _searched(self) -> Iterator[None]:
        table, rank = self._table, _ranks(self._table, self._places).data.__getitem__
        for ending in self._endings.sets[:_FIRST_ENDINGS]:
            self._number(ending)
        guess = empty(table.radix, len(self._places))
        while lost := self._lost_by(guess):
            for word in lost:
                rest = 0
                for letter in word:
                    rest = self._lengthened(letter, rest)
            while True:
                rows: dict[_Signature, dict[int, _Signature]] = {}
                new: set[_Longer] = set()
                yield from self._round(rank, rows, new)
                if not new:
                    break
                for letter, rest in sorted(new):
                    self._lengthened(letter, rest)
            guess = _quotient(guess, rows)
        self._found = guess, self._enough()

    def _number(self, ending: bytes) -> int:
        if ending not in self._numbers:
            self._numbers[ending] = len(self._tests)
            self._tests.append(ending)
        return self._numbers[ending]

    def _lengthened(self, letter: int, rest: int) -> int:
        self._work += self._endings.cost
        return self._number(self._endings.before(self._tests[rest])[letter])

    def _round(
        self,
        rank: Callable[[int], int],
        rows: dict[_Signature, dict[int, _Signature]],
        new: set[_Longer],
    ) -> Iterator[None]:
        """Fill in the moves between signatures, or else the endings that would tell more apart."""
        table, read = self._table, self._read.data
        tests = np.frombuffer(b"".join(self._tests), np.uint8).reshape(len(self._tests), -1)
        self._work += tests.size // 2

        @cache
        def signature(state: int) -> _Signature:
            self._work += _WORK_A_SIGNATURE + _WORK_AN_ENDING * len(tests)
            column = tests[:, state >> 3] & 128 >> (state & 7)
            return int.from_bytes(np.packbits(column, bitorder="little").tobytes(), "little")

        sets = self._sets = [frozenset(self._starts.tolist())]
        moves = self._moves = {}
        waiting = [(0, 0, reduce(or_, map(signature, sets[0])))]
        # Each set is filed under its signature and its least simple state.
        filed = defaultdict(list, {(waiting[0][2], 0): [0]})

        def set_within(states: set[int], whole: _Signature) -> int:
            for state in states:
                for number in filed.get((whole, state), ()):
                    self._work += _WORK_A_COMPARISON
                    if sets[number] <= states:
                        return number
            kept, accepted, simplest = list[int](), 0, iter(sorted(states, key=rank))
            while accepted != whole:
                kept.append(next(simplest))
                accepted |= signature(kept[-1])
            filed[whole, kept[-1]].append(len(sets))
            heappush(waiting, (len(kept), len(sets), whole))
            sets.append(frozenset(kept))
            return len(sets) - 1

        last = self._budget.states * _OVERRUN
        while waiting and len(new) < _NEW_ENDINGS and not (new and len(moves) > last):
            _, number, own = heappop(waiting)
            after = defaultdict(set)
            for state in sets[number]:
                for move in range(table.offsets[state], table.offsets[state + 1]):
                    after[read[table.letters[move]]].add(table.targets[move])
            row = {
                a: whole for a in sorted(after) if (whole := reduce(or_, map(signature, after[a])))
            }
            moves[number] = {a: set_within(after[a], whole) for a, whole in row.items()}
            if (first := rows.setdefault(own, row)) != row:
                last = min(last, _OVERRUN * len(moves) + _LEAST_ROUND)
                differences = ((a, first.get(a, 0) ^ row.get(a, 0)) for a in first | row)
                new.update((a, (bits & -bits).bit_length() - 1) for a, bits in differences if bits)
            self._work += _WORK_A_MEMBER * sum(len(states) + 2 for states in after.values())
            self.stopped |= len(rows) * _STATES_A_SIGNATURE > self._budget.states
            yield

    def _lost_by(self, guess: Automaton) -> list[list[int]]:
        """Some shortest words of the projection that the guess rejects, each written backwards."""
        lost, _ = paired(self._table, guess, self._places, False, self._budget)
        self._work += _WORK_A_MOVE * len(lost.letters)
        (_, _, offsets, letters, targets, finals), words = lost, list[list[int]]()
        # States are numbered breadth first, so the first move into each ends a shortest word.
        entries = np.maximum.accumulate(targets)
        for state in np.flatnonzero(finals)[:_LOST_WORDS].tolist():
            words.append([])
            while state:
                move = int(entries.searchsorted(state))
                words[-1].append(int(self._read[letters[move]]))
                state = int(offsets.searchsorted(move, "right")) - 1
        return words

    def _enough(self) -> Automaton:
        """The table's words whose states stay in the sets that were kept."""
        table, read = self._table, self._read.data

        def moves(pair: tuple[int, int]) -> Iterator[tuple[int, tuple[int, int]]]:
            row, state = self._moves[pair[0]], pair[1]
            for move in range(table.offsets[state], table.offsets[state + 1]):
                letter, target = table.letters[move], table.targets[move]
                if read[letter] in row and target in self._sets[row[read[letter]]]:
                    yield letter, (row[read[letter]], target)

        def accepts(pair: tuple[int, int]) -> bool:
            return bool(table.finals[pair[1]])

        return explore(table.radix, table.width, (0, 0), moves, accepts, self._budget.states)


def _quotient(like: Automaton, rows: dict[_Signature, dict[int, _Signature]]) -> Automaton:
    start = next(iter(rows))
    return explore(
        like.radix, like.width, start, lambda at: rows[at].items(), lambda at: at % 2 > 0
    )


def _ranks(table: Automaton, places: Places) -> Int32s:
    """A state is simple if a short word reaches it, with few figures on the dropped tracks."""
    _, _, offsets, letters, targets, _ = arrays_of(table)
    dropped = tuple(track for track in range(table.width) if track not in places)
    steps = 1 + _COST_OF_A_FIGURE * (gather(table.radix, table.width, dropped)[letters] > 0)
    costs, sizes = np.full(table.states, 1 << 30), np.diff(offsets)
    costs[0] = 0
    for _ in range(_DEEPEST_RANKED):
        np.minimum.at(costs, targets, costs.repeat(sizes) + steps)
    return costs.argsort(kind="stable").argsort().astype(np.int32)
