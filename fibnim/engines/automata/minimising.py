"""Minimising an automaton, by hashing the language of each state."""

from array import array
from functools import lru_cache
from typing import Any, TypeAlias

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
_ACCEPTS, _SHIFT = np.uint64(0xD6E8FEB86659FD93), np.uint64(31)


def arrays_of(automaton: Automaton) -> tuple[Int32s, Int32s, Int32s]:
    """Its offsets, letters and targets, not copied."""
    return viewed(automaton.offsets), viewed(automaton.letters), viewed(automaton.targets)


def viewed(numbers: "array[int]") -> Int32s:
    return np.frombuffer(numbers, np.int32)


def finals_of(automaton: Automaton) -> Flags:
    return np.frombuffer(automaton.finals, np.bool_)


def from_arrays(radix: int, width: int, *arrays: NDArray[Any]) -> Automaton:
    """From offsets, letters and targets of 32 bits, and a flag for each state."""
    offsets, letters, targets = (array("i", each.tobytes()) for each in arrays[:3])
    return Automaton(radix, width, offsets, letters, targets, arrays[3].tobytes())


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


def minimised(automaton: Automaton, compiled: bool = False) -> Automaton:
    """The same as the kernel's `minimal`, and faster."""
    radix, width = automaton.radix, automaton.width
    if automaton.is_empty:
        return empty(radix, width)
    offsets, letters, targets = old = arrays_of(automaton)
    weights, finals = scrambled(radix**width).take(letters), finals_of(automaton)
    hashes, live = _refined(offsets, targets, weights, finals * _ACCEPTS, compiled)
    if not hashes[0]:
        return empty(radix, width)
    chosen, slots = np.zeros(live, np.int32), np.full(2 << live.bit_length(), -1, np.int32)
    new = np.zeros(live + 1, np.int32), np.empty_like(letters), np.empty_like(targets)
    states = run_loop(loops.quotient, compiled, *old, hashes.view(np.int64), slots, chosen, *new)
    moves = new[0][states]
    kept = new[0][: states + 1], new[1][:moves], new[2][:moves], finals.take(chosen[:states])
    return from_arrays(radix, width, *kept)


def _refined(
    offsets: Int32s, targets: Int32s, weights: Codes, base: Codes, compiled: bool
) -> tuple[Codes, int]:
    """A hash of each state's language, which is 0 for the empty one; and how many are not 0.

    After n rounds it stands for the words of up to n letters. A collision is as good as
    impossible, and would only make the kernel refuse the step.
    """
    hashes, classes, work, rounds = base.copy(), 0, 0, 3
    spare, slots = np.empty_like(base), np.empty(2 << len(base).bit_length(), np.uint64)
    while True:
        tables = offsets, targets, weights, base, hashes
        if compiled:
            found = loops.refine(*tables, spare, slots, rounds, _SHIFT)
        else:
            found = _refine_in_numpy(*tables, rounds)
        if found == classes:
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
