"""Minimising an automaton, by hashing the language of each state."""

from array import array
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fibnim.engines.automata import loops
from fibnim.engines.automata.budget import TooLarge
from fibnim.jit import Int32s, run_loop
from fibnim.kernel.automata.automaton import Automaton, empty

Flags: TypeAlias = NDArray[np.bool_]
Codes: TypeAlias = NDArray[np.uint64]

# Rounds of refinement times moves, for one automaton.
_MINIMISING_WORK, _WORK_AT_ONCE = 3_000_000_000, 50_000_000
_ACCEPTS, _SHIFT = np.array([0, 0xD6E8FEB86659FD93], np.uint64), np.uint64(31)
INT32, INT64, _FLAG = np.dtype(np.int32), np.dtype(np.int64), np.dtype(np.bool_)


class Arrays(NamedTuple):
    """The parts of an `Automaton`, as the loops read and write them."""

    radix: int
    width: int
    offsets: Int32s
    letters: Int32s
    targets: Int32s
    finals: Flags

    def automaton(self) -> Automaton:
        radix, width, offsets, letters, targets, finals = self
        return Automaton(
            radix,
            width,
            array("i", offsets.tobytes()),
            array("i", letters.tobytes()),
            array("i", targets.tobytes()),
            finals.tobytes(),
        )


def arrays_of(automaton: Automaton) -> Arrays:
    """Nothing is copied."""
    return Arrays(
        automaton.radix,
        automaton.width,
        np.frombuffer(automaton.offsets, INT32),
        np.frombuffer(automaton.letters, INT32),
        np.frombuffer(automaton.targets, INT32),
        np.frombuffer(automaton.finals, _FLAG),
    )


def scrambled(count: int) -> Codes:
    """Odd numbers that look random, and are the same in every run."""
    return _scrambled(count.bit_length())[:count]


@lru_cache(maxsize=32)
def _scrambled(bits: int) -> Codes:
    codes = np.arange(1, 1 + (1 << bits), dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for times in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        codes = (codes ^ codes >> np.uint64(29)) * np.uint64(times)
    odd: Codes = codes ^ codes >> np.uint64(32) | np.uint64(1)
    return odd


def minimised(table: Arrays, compiled: bool = False) -> Automaton:
    """The same as the kernel's `minimal`, and faster."""
    radix, width, offsets, letters, targets, finals = table
    weights = scrambled(radix**width).take(letters)
    hashes, live = _refined(offsets, targets, weights, _ACCEPTS.take(finals), compiled)
    if not hashes[0]:
        return empty(radix, width)
    chosen, slots = np.zeros(live, INT32), np.zeros(2 << live.bit_length(), INT32)
    new = np.zeros(live + 1, INT32), np.empty(len(letters), INT32), np.empty(len(letters), INT32)
    old = offsets, letters, targets, hashes.view(INT64)
    states = run_loop(loops.quotient, compiled, *old, slots, chosen, *new)
    moves = new[0][states]
    kept = new[0][: states + 1], new[1][:moves], new[2][:moves], finals.take(chosen[:states])
    return Arrays(radix, width, *kept).automaton()


def _refined(
    offsets: Int32s, targets: Int32s, weights: Codes, base: Codes, compiled: bool
) -> tuple[Codes, int]:
    """A hash of each state's language, which is 0 for the empty one; and how many are not 0.

    After n rounds it stands for the words of up to n letters. A collision is as good as
    impossible, and would only make the kernel refuse the step.
    """
    hashes, classes, work, rounds = base.copy(), 0, 0, 3
    spare, slots = base.copy(), np.empty(2 << len(base).bit_length(), base.dtype)
    while True:
        tables = offsets, targets, weights, base, hashes
        if compiled:
            found = loops.refine(*tables, spare, slots, rounds, _SHIFT)
        else:
            found = _refine_in_numpy(*tables, rounds)
        if found in (classes, len(base)):
            return hashes, found
        classes, work = found, work + rounds * len(weights)
        rounds = max(3, min(rounds + rounds // 3, _WORK_AT_ONCE // (len(weights) + 1)))
        if work > _MINIMISING_WORK:
            raise TooLarge("is too deep to minimise", may_fit=False)


def _refine_in_numpy(
    offsets: Int32s, targets: Int32s, weights: Codes, base: Codes, hashes: Codes, rounds: int
) -> int:
    totals = np.zeros(len(weights) + 1, np.uint64)
    for _ in range(rounds):
        np.add.accumulate(hashes.take(targets) * weights, out=totals[1:])
        sums = totals.take(offsets)
        hashes[:] = sums[1:] - sums[:-1] + base
        hashes ^= hashes >> _SHIFT
    ordered = np.sort(hashes)
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(ordered[0])
