"""Automata in arrays, and minimising them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fibnim.errors import Undecided
from fibnim.games.compiled import Int32s
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.numeration import Numeration

Flags: TypeAlias = NDArray[np.bool_]
Codes: TypeAlias = NDArray[np.uint64]

# Rounds of refinement times moves, for one automaton.
_MINIMISING_WORK = 3_000_000_000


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
    return codes ^ codes >> np.uint64(32) | np.uint64(1)


_LETTER_CODES = scrambled(1 << 12)
_ACCEPTS, _SHIFT = np.uint64(0xD6E8FEB86659FD93), np.uint64(31)


def _refined(dfa: Dfa) -> Codes:
    """A hash of each state's language, which is 0 for the empty one.

    After n rounds it stands for the words of up to n letters. A collision is as good as
    impossible, and would only make the kernel refuse the step.
    """
    base = dfa.accepting * _ACCEPTS
    weights, targets = _LETTER_CODES[dfa.letters], dfa.targets.astype(np.intp)
    ends, totals = dfa.offsets.astype(np.intp), np.zeros(len(targets) + 1, np.uint64)
    hashes, classes, work, rounds = base, 0, 0, 3
    while True:
        for _ in range(rounds):
            flowing = hashes.take(targets)
            flowing *= weights
            np.add.accumulate(flowing, out=totals[1:])
            sums = totals.take(ends)
            hashes = sums[1:] - sums[:-1]
            hashes += base
            hashes ^= hashes >> _SHIFT
        ordered = np.sort(hashes)
        found = int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(ordered[0])
        if found == classes:
            return hashes
        classes, work = found, work + rounds * len(targets)
        rounds += rounds // 3
        if work > _MINIMISING_WORK:
            raise TooLarge("is too deep to minimise", may_fit=False)


def minimised(dfa: Dfa) -> Dfa:
    """With no dead state, and numbered in a way that depends only on the language."""
    hashes = _refined(dfa)
    if not hashes[0]:
        return from_plain(Automaton(dfa.width, ({},), frozenset()))
    # The start comes first, and the dead state, if there is one, is moved to the end.
    keys = np.where(hashes == hashes[0], np.uint64(1), hashes) - np.uint64(1)
    _, chosen, classes = np.unique(keys, return_index=True, return_inverse=True)
    chosen = chosen[hashes[chosen] != 0]
    sizes = dfa.offsets[chosen + 1] - dfa.offsets[chosen]
    sources = np.repeat(np.arange(len(chosen)), sizes)
    moves = np.arange(len(sources)) + (dfa.offsets[chosen] - np.cumsum(sizes) + sizes)[sources]
    live = classes[dfa.targets[moves]] < len(chosen)
    sources, moves = sources[live], moves[live]
    moves = moves[np.argsort(sources << dfa.width | dfa.letters[moves], kind="stable")]
    return Dfa(
        dfa.width,
        np.searchsorted(sources, np.arange(len(chosen) + 1)).astype(np.int32),
        dfa.letters[moves],
        classes[dfa.targets[moves]].astype(np.int32),
        dfa.accepting[chosen],
    )


def minimal(automaton: Automaton, numeration: Numeration) -> Automaton:
    """The least automaton for the valid numerals that this one accepts."""
    from fibnim.engines.automata.operations import Operations

    operations, width = Operations(numeration), automaton.width
    valid = from_plain(Automaton(0, ({0: 0},), frozenset({0})))
    for track in range(width):
        valid = operations.meet(valid, operations.valid(), (track,))
    return operations.within(valid, from_plain(automaton), tuple(range(width)), True).plain
