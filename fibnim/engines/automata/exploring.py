"""Running an inner loop to its end, a little at a time and within a budget."""

from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fibnim.engines.automata import loops
from fibnim.engines.automata.budget import StateBudget, TooLarge
from fibnim.engines.automata.minimising import INT32, INT64, Arrays, Flags
from fibnim.jit import Jitted, run_loop

# The budget is in states. It also bounds what those states may hold.
_MOVES_A_STATE, _POOL_BYTES_A_STATE = 10, 160
_PLAIN_CHUNK, _COMPILED_CHUNK = 50_000, 20_000_000
# Most steps are small, and never need more room than this.
_FIRST_STATES, _FIRST_MOVES = 600, 8_192
# The start is state 0, and its hash is 0.
_FIRST_SLOTS = np.array([0] + [-1] * 2_047, np.int32)


def _grown(array: NDArray[Any], size: int, used: int) -> NDArray[Any]:
    if size <= len(array):
        return array
    larger = np.empty(size, array.dtype)
    larger[:used] = array[:used]
    return larger


class Exploration:
    """The states found from one start. `spread` is the most moves that one state can have."""

    def __init__(self, budget: StateBudget, radix: int, width: int, pool: NDArray[Any]) -> None:
        self.budget, self.radix, self.width, self.spread = budget, radix, width, radix**width
        self.done, self.known, self.moves, self.used = counts = 0, 1, 0, len(pool)
        self.counts, self.slots, self.pool = np.array(counts, INT64), _FIRST_SLOTS.copy(), pool
        size = min(_FIRST_STATES, budget.states + 2)
        self.hashes, self.begins = np.zeros(size, INT64), np.zeros(size + 1, INT64)
        self.offsets, self.begins[1] = np.zeros(size + 1, INT32), len(pool)
        self.letters, self.targets = np.empty(_FIRST_MOVES, INT32), np.empty(_FIRST_MOVES, INT32)
        self.stopped, self.work = "", 0

    @property
    def is_complete(self) -> bool:
        return self.done == self.known

    def run(
        self, loop: Jitted[..., int], margin: int, *operands: object, until: float = inf
    ) -> None:
        """One state adds at most `margin` to the pool. It stops early if the budget runs out.

        It pauses once its work has reached `until`, and may then be run again.
        """
        while self.done < self.known and not self.stopped and self.work < until:
            self._make_room(margin, loop)
            if self.stopped:
                return
            tables = self.counts, self.slots, self.hashes, self.begins, self.pool, self.offsets
            compiled = self.budget.is_compiled(loop)
            limit = int(min(_COMPILED_CHUNK if compiled else _PLAIN_CHUNK, until - self.work))
            work = run_loop(loop, compiled, *tables, self.letters, self.targets, limit, *operands)
            if work == loops.OVERFLOW:
                raise TooLarge("has sums that grow without bound", may_fit=False)
            self.work, self.budget.work = self.work + work, self.budget.work + work
            self.done, self.known, self.moves, self.used = self.counts.tolist()
            if self.known > self.budget.states:
                self.stopped = f"grew past {self.budget.states:,} states"

    def _make_room(self, margin: int, loop: Jitted[..., int]) -> None:
        known, moves, used, most = self.known, self.moves, self.used, self.budget.states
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

    def arrays(self, finals: Flags) -> Arrays:
        known, moves = self.known, self.moves
        if self.done < known:
            self.offsets[self.done : known + 1] = moves
        arrays = self.offsets[: known + 1], self.letters[:moves], self.targets[:moves], finals
        found = Arrays(self.radix, self.width, *arrays)
        if self.stopped:
            raise TooLarge(self.stopped, partial=found.automaton())
        return found
