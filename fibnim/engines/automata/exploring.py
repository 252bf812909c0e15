"""Running an inner loop to its end, a little at a time and within a budget."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fibnim.engines.automata import loops
from fibnim.engines.automata.dfa import Dfa, Flags, TooLarge
from fibnim.games.compiled import Kernel, run_loop

AUTOMATON_STATES = 1_000_000

# The budget is in states. It also bounds what those states may hold.
_MOVES_A_STATE, _POOL_BYTES_A_STATE, _KEPT_A_STATE = 10, 160, 12
# Plain Python does about this much in the time that numba takes to start.
_PLAIN_WORK, _PLAIN_CHUNK, _COMPILED_CHUNK = 2_000_000, 50_000, 20_000_000


@dataclass
class Budget:
    """`work` is what has been done so far. It decides only when compiling is worth its start-up."""

    states: int = AUTOMATON_STATES
    work: int = 0
    kept: int = 0

    def keep(self, result: Dfa) -> None:
        """The results stay in memory together, and go to the kernel together."""
        size, most = result.states * 4 + len(result.letters), max(self.states, AUTOMATON_STATES)
        if self.kept + size > most * _KEPT_A_STATE:
            raise TooLarge(
                f"outgrew, with those before it, the memory that goes with {most:,} states"
            )
        self.kept += size

    @contextmanager
    def cut_to(self, states: int) -> Iterator[None]:
        whole, self.states = self.states, min(self.states, states)
        try:
            yield
        finally:
            self.states = whole

    def is_compiled(self, loop: Kernel[..., int]) -> bool:
        started = loop.compiled is not None or "numba" in sys.modules
        return loop.compiled is not None or self.work > _PLAIN_WORK // (20 if started else 1)


def _grown(array: NDArray[Any], size: int, used: int) -> NDArray[Any]:
    if size <= len(array):
        return array
    larger = np.empty(size, array.dtype)
    larger[:used] = array[:used]
    return larger


class Exploration:
    """The states found from one start. `spread` is the most moves that one state can have."""

    def __init__(
        self, budget: Budget, width: int, spread: int, code: int, pool: NDArray[Any]
    ) -> None:
        self.budget, self.width, self.spread = budget, width, spread
        self.counts = np.array([0, 1, 0, len(pool)], np.int64)
        self.hashes, self.pool = np.array([code], np.int64), pool
        self.begins, self.offsets = np.array([0, len(pool)], np.int64), np.zeros(2, np.int32)
        self.slots = self.letters = self.targets = np.empty(0, np.int32)
        self.stopped = ""

    @property
    def known(self) -> int:
        return int(self.counts[1])

    def run(self, loop: Kernel[..., int], margin: int, *operands: object) -> None:
        """One state adds at most `margin` to the pool. It stops early if the budget runs out."""
        work = loops.NEEDS_ROOM
        while self.counts[0] < self.counts[1] and not self.stopped:
            if work == loops.NEEDS_ROOM:
                self._make_room(margin, loop)
            if self.stopped:
                return
            tables = self.counts, self.slots, self.hashes, self.begins, self.pool
            compiled, before = self.budget.is_compiled(loop), int(self.counts[2])
            limit, moves = (
                _COMPILED_CHUNK if compiled else _PLAIN_CHUNK,
                (self.letters, self.targets),
            )
            work = run_loop(loop, compiled, *tables, self.offsets, *moves, limit, *operands)
            self.budget.work += max(work, 4 * (int(self.counts[2]) - before))
            if work == loops.OVERFLOW:
                raise TooLarge("has sums that grow without bound", may_fit=False)
            if self.known > self.budget.states:
                self.stopped = f"grew past {self.budget.states:,} states"

    def _make_room(self, margin: int, loop: Kernel[..., int]) -> None:
        _, known, moves, used = self.counts.tolist()
        most = self.budget.states
        most_moves, most_pool = (
            most * _MOVES_A_STATE,
            most * _POOL_BYTES_A_STATE // self.pool.itemsize,
        )
        if moves > most_moves or used > most_pool:
            self.stopped = f"outgrew the memory that goes with {most:,} states"
            return
        if known + self.spread > len(self.hashes):
            size = min(4 * known + 330, most + 1) + self.spread
            self.hashes = _grown(self.hashes, size, known)
            self.begins = _grown(self.begins, size + 1, known + 1)
            self.offsets = _grown(self.offsets, size + 1, known + 1)
            self.slots = np.full(1 << (size + size // 2).bit_length(), -1, np.int32)
            run_loop(loops.rehash, self.budget.is_compiled(loop), self.slots, self.hashes, known)
        if moves + self.spread > len(self.letters):
            size = min(4 * moves + 8192, most_moves + 1) + self.spread
            self.letters = _grown(self.letters, size, moves)
            self.targets = _grown(self.targets, size, moves)
        if used + margin > len(self.pool):
            self.pool = _grown(self.pool, min(4 * used + 8192, most_pool + 1) + margin, used)

    def automaton(self, accepting: Flags) -> Dfa:
        done, known, moves, _ = self.counts.tolist()
        self.offsets[done : known + 1] = moves
        found = Dfa(
            self.width,
            self.offsets[: known + 1],
            self.letters[:moves],
            self.targets[:moves],
            accepting,
        )
        if self.stopped:
            raise TooLarge(self.stopped, partial=found)
        return found
