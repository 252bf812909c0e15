"""Automata in arrays, and minimising them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fibnim.engines.automata import loops
from fibnim.errors import Undecided
from fibnim.games.compiled import Int32s, run_loop
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.numeration import Numeration

Flags: TypeAlias = NDArray[np.bool_]
Codes: TypeAlias = NDArray[np.uint64]

# Rounds of refinement times moves, for one automaton.
_MINIMISING_WORK, _WORK_AT_ONCE = 3_000_000_000, 50_000_000


class TooLarge(Undecided):
    """An automaton outgrew the budget. `partial` accepts some of what it would have."""

    def __init__(
        self, what: str, part: str = "", may_fit: bool = True, partial: "Dfa | None" = None
    ) -> None:
        super().__init__(what, part, may_fit)
        self.what, self.part, self.may_fit, self.partial = what, part, may_fit, partial

    def __str__(self) -> str:
        return f"the automaton{self.part and f' of `{self.part}`'} {self.what}"


@dataclass(frozen=True, eq=False)
class Dfa:
    """State s has the moves from offsets[s] up to offsets[s + 1]. It starts in state 0."""

    width: int
    offsets: Int32s
    letters: Int32s
    targets: Int32s
    accepting: Flags

    @property
    def states(self) -> int:
        return len(self.accepting)

    @cached_property
    def is_empty(self) -> bool:
        return not self.accepting.any()

    @cached_property
    def plain(self) -> Automaton:
        # One object for each state's number, rather than for each move.
        targets = np.arange(self.states).astype(object)[self.targets].tolist()
        moves = zip(self.letters.tolist(), targets, strict=True)
        rows = tuple(dict(islice(moves, size)) for size in np.diff(self.offsets).tolist())
        return Automaton(self.width, rows, frozenset(np.flatnonzero(self.accepting).tolist()))

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for minimal automata of the same language."""
        arrays = self.offsets, self.letters, self.targets, self.accepting
        return self.width, *(array.tobytes() for array in arrays)


def from_plain(automaton: Automaton) -> Dfa:
    rows = automaton.moves
    accepting = np.zeros(len(rows), np.bool_)
    accepting[list(automaton.accepting)] = True
    return Dfa(
        automaton.width,
        np.cumsum([0, *map(len, rows)], dtype=np.int32),
        np.fromiter(chain.from_iterable(rows), np.int32),
        np.fromiter(chain.from_iterable(row.values() for row in rows), np.int32),
        accepting,
    )


def scrambled(count: int) -> Codes:
    """Odd numbers that look random, and are the same in every run."""
    codes = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for times in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        codes = (codes ^ codes >> np.uint64(29)) * np.uint64(times)
    odd: Codes = codes ^ codes >> np.uint64(32) | np.uint64(1)
    return odd


_LETTER_CODES = scrambled(1 << 12)
_ACCEPTS, _SHIFT, _ONE = np.uint64(0xD6E8FEB86659FD93), np.uint64(31), np.uint64(1)


def _refined(dfa: Dfa, compiled: bool) -> tuple[Codes, int]:
    """A hash of each state's language, which is 0 for the empty one; and how many are not 0.

    After n rounds it stands for the words of up to n letters. A collision is as good as
    impossible, and would only make the kernel refuse the step.
    """
    base, weights = dfa.accepting * _ACCEPTS, _LETTER_CODES.take(dfa.letters)
    hashes, classes, work, rounds = base.copy(), 0, 0, 3
    spare, slots = np.empty_like(base), np.empty(2 << dfa.states.bit_length(), np.uint64)
    while True:
        if compiled:
            tables = dfa.offsets, dfa.targets, weights, base, hashes, spare, slots
            found = loops.refine(*tables, rounds, _SHIFT)
        else:
            found = _refine_in_numpy(dfa, weights, base, hashes, rounds)
        if found == classes:
            return hashes, found
        classes, work = found, work + rounds * len(weights)
        rounds = max(3, min(rounds + rounds // 3, _WORK_AT_ONCE // (len(weights) + 1)))
        if work > _MINIMISING_WORK:
            raise TooLarge("is too deep to minimise", may_fit=False)


def _refine_in_numpy(dfa: Dfa, weights: Codes, base: Codes, hashes: Codes, rounds: int) -> int:
    totals = np.zeros(len(weights) + 1, np.uint64)
    for _ in range(rounds):
        np.add.accumulate(hashes.take(dfa.targets) * weights, out=totals[1:])
        sums = totals.take(dfa.offsets)
        hashes[:] = sums[1:] - sums[:-1] + base
        hashes ^= hashes >> _SHIFT
    ordered = np.sort(hashes)
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(ordered[0])


def minimised(dfa: Dfa, compiled: bool = False) -> Dfa:
    """With no dead state, and numbered in a way that depends only on the language."""
    hashes, live = (None, 0) if dfa.is_empty else _refined(dfa, compiled)
    if hashes is None or not hashes[0]:
        none = np.empty(0, np.int32)
        return Dfa(dfa.width, np.zeros(2, np.int32), none, none, np.zeros(1, np.bool_))
    # The start comes first, and the dead state, if there is one, is moved to the end.
    keys = hashes - _ONE
    keys[hashes == hashes[0]] = 0
    classes, chosen = np.empty(dfa.states, np.int32), np.empty(dfa.states, np.int32)
    offsets = np.empty(live + 1, np.int32)
    letters, targets = np.empty_like(dfa.letters), np.empty_like(dfa.targets)
    old = dfa.offsets, dfa.letters, dfa.targets, keys, keys.argsort()
    args = *old, live, classes, chosen, offsets, letters, targets
    moves = run_loop(loops.quotient, compiled, *args)
    accepting = dfa.accepting.take(chosen[:live])
    return Dfa(dfa.width, offsets, letters[:moves].copy(), targets[:moves].copy(), accepting)


def minimal(automaton: Automaton, numeration: Numeration) -> Automaton:
    """The least automaton for the valid numerals that this one accepts."""
    from fibnim.engines.automata.operations import Operations

    operations, width = Operations(numeration), automaton.width
    valid = from_plain(Automaton(0, ({0: 0},), frozenset({0})))
    for track in range(width):
        valid = operations.meet(valid, operations.valid(), (track,))
    return operations.within(valid, from_plain(automaton), tuple(range(width)), True).plain
