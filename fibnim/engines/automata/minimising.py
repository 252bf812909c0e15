"""Minimising an automaton, by hashing the language of each state."""

from array import array
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fibnim.engines.automata import loops
from fibnim.engines.automata.budget import TooLarge
from fibnim.jit import Int32s
from fibnim.kernel.automata.automaton import Automaton, explore

Flags: TypeAlias = NDArray[np.bool_]
Codes: TypeAlias = NDArray[np.uint64]

# Rounds of refinement times moves, for one automaton.
_MINIMISING_WORK, _WORK_AT_ONCE = 3_000_000_000, 50_000_000
_ROUNDS_AT_ONCE = 10
_CODE, _SHIFT = np.dtype(np.uint64), np.uint64(loops.SHIFT)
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
    """The same as the kernel's `minimal`, and faster.

    Each state has a hash of its language, which is 0 for the empty one. After n rounds it stands
    for the words of up to n letters. A collision is as good as impossible, and would only make the
    kernel refuse the step.
    """
    radix, width, offsets, letters, targets, finals = table
    hashes, codes = np.zeros(len(finals), _CODE), scrambled(radix**width)
    if not compiled:
        return _plainly(table, codes, hashes)
    limit = max(_WORK_AT_ONCE, _ROUNDS_AT_ONCE * len(letters))
    for _ in range(0, _MINIMISING_WORK, limit):
        rows = loops.minimise(offsets, letters, targets, finals, codes, hashes, limit)
        found = Arrays(radix, width, *rows)
        if len(found.finals):
            return found.automaton()
    raise _too_deep()


def _plainly(table: Arrays, codes: Codes, hashes: Codes) -> Automaton:
    radix, width, offsets, letters, targets, finals = table
    weights, base = codes.take(letters), finals * np.uint64(loops.ACCEPTS)
    totals, found, classes, rounds, work = np.zeros(len(letters) + 1, _CODE), 0, -1, 3, 0
    while found not in (classes, len(finals)):
        for _ in range(rounds):
            np.add.accumulate(hashes.take(targets) * weights, out=totals[1:])
            sums = totals.take(offsets)
            hashes = sums[1:] - sums[:-1] + base
            hashes ^= hashes >> _SHIFT
        ordered = np.sort(hashes)
        classes, found = (
            found,
            int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(ordered[0]),
        )
        rounds, work = rounds + rounds // 3, work + rounds * len(letters)
        if work > _MINIMISING_WORK:
            raise _too_deep()
    begins, read, ends = offsets.tolist(), letters.tolist(), hashes.take(targets).tolist()
    accepts: list[bool] = finals.tolist()
    member = dict(zip(hashes.tolist(), range(len(finals)), strict=True))

    def moves(code: int) -> list[tuple[int, int]]:
        state = member[code]
        return [(read[m], ends[m]) for m in range(begins[state], begins[state + 1]) if ends[m]]

    return explore(radix, width, int(hashes[0]), moves, lambda code: accepts[member[code]])


def _too_deep() -> TooLarge:
    return TooLarge("is too deep to minimise", may_fit=False)
