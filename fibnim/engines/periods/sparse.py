"""Grundy values of a take-and-break game, by the sparse-space method.

Call a value rare if it has an even number of a mask's bits. A split has a common value only if one
part is rare, so with few rare heaps a heap's common options are soon listed. The other splits are
searched only until they have ruled out every rare value below the least common one that is free.
"""

import numpy as np

from fibnim.jit import Jitted, run_loop
from fibnim.kernel.periods.certificate import Array, TakeAndBreak

# Up to here, loading the compiler takes longer than plain Python does.
_PLAIN_STEPS = 400_000
_FIRST_HEAPS, _CHUNK_STEPS = 64, 1 << 27
_SPARSE_FROM, _MASKS = 1000, 1024
_FOR_EVER = 2**31 - 1


class GrowingTable:
    """`values` grows on demand, and `steps` counts the options that have been looked at."""

    def __init__(self, rules: TakeAndBreak, misere: bool) -> None:
        self.rules, self._misere = rules, misere
        self.values: Array = np.zeros(0, np.uint32)
        self.steps, self.mask, self.alternating, self.rare_heaps = 0, 0, False, 0
        self._parities = {take % 2 for take, parts in rules.takes if parts == 2}
        # For three parts: the values of the splits of each heap in two, and where each list starts.
        self._sums, self._starts = np.zeros(0, np.uint32), np.zeros(1, np.int64)

    def grow(self, heaps: int, steps: int | None = None) -> bool:
        """False if `self.steps` passed `steps` first. What was computed is kept."""
        while (known := len(self.values)) < heaps:
            if steps is not None and self.steps > steps:
                return False
            self._extend(min(heaps, max(2 * known, _FIRST_HEAPS)), steps)
        return True

    def _extend(self, heaps: int, steps: int | None) -> None:
        rules, known = self.rules, len(self.values)
        values, rare = _lengthened(self.values, heaps), self._choose_rare()
        count, rare = len(rare), _lengthened(rare, heaps)
        if rules.most_parts == 3:
            used = self._sums[: self._starts[known]]
            self._sums = _lengthened(used, len(used) + (heaps - known) * heaps // 2)
            self._starts = _lengthened(self._starts, heaps + 1)
        # Entry v is 1 more than the last heap with an option of value v.
        most = max(int(self.values.max(initial=0)), len(rules.takes)) + heaps - known
        seen, listed = (np.zeros(2 << most.bit_length(), np.int32) for _ in range(2))
        if rules.any_take_from is not None:
            seen[values[: max(known - rules.any_take_from, 0)]] = _FOR_EVER
        takes = np.array(rules.takes, np.int64).reshape(-1, 2)
        state = np.array([known, count], np.int64)
        while state[0] < heaps and (steps is None or self.steps <= steps):
            compiled = self.steps * 4 > _PLAIN_STEPS
            self.steps += run_loop(
                _tabulate, compiled, values, state, _CHUNK_STEPS if compiled else _PLAIN_STEPS,
                takes[:, 0].copy(), takes[:, 1].copy(), rules.any_take_from or 0, rules.unequal,
                self._misere, self.mask, int(self.alternating), min(self._parities, default=0),
                rare, seen, listed, self._sums, self._starts,
            )  # fmt: skip
        self.values, self.rare_heaps = values[: state[0]], int(state[1])

    def _choose_rare(self) -> Array:
        """Take the mask that leaves the fewest rare heaps so far, and list those."""
        values = self.values
        if len(values) < _SPARSE_FROM or self.rules.most_parts != 2:
            return np.zeros(0, np.int64)
        low = np.arange(min(_MASKS, 1 << int(values.max()).bit_length()))
        even = np.bitwise_count(low[:, None] & low) % 2 == 0
        shift = min(self._parities)
        halves = (values[(shift + odd) % 2 :: 2] % len(low) for odd in (0, 1))
        usual, flipped = (np.bincount(half, minlength=len(low)) for half in halves)
        counts = [even @ (usual + flipped)]
        if len(self._parities) == 1:
            counts.append(even @ usual + ~even @ flipped)
        alternating, self.mask = divmod(int(np.argmin(counts)), len(low))
        self.alternating = bool(alternating)
        if not (self.mask or alternating):
            return np.zeros(0, np.int64)
        parity = np.bitwise_count(values & self.mask)
        parity[1 - shift :: 2] += self.alternating
        return 1 + np.flatnonzero(parity[1:] % 2 == 0)


def _lengthened(array: Array, length: int) -> Array:
    longer = np.zeros(length, array.dtype)
    kept = min(length, len(array))
    longer[:kept] = array[:kept]
    return longer


@Jitted
def _tabulate(
    values: Array, state: Array, budget: int, takes: Array, parts: Array, any_from: int,
    unequal: bool, misere: bool, mask: int, alternating: int, shift: int, rare: Array,
    seen: Array, listed: Array, sums: Array, starts: Array,
) -> int:  # fmt: skip
    """Go on from `state`, the next heap and the number of rare ones. Returns the steps taken."""
    heap, count, steps, least = state[0], state[1], 0, 0
    splits = [takes[i] for i in range(len(takes)) if parts[i] == 2]
    while heap < len(values) and steps < budget:
        mark, stuck = heap + 1, True
        if any_from and heap >= any_from:
            seen[values[heap - any_from]], stuck = _FOR_EVER, False
        while seen[least] == _FOR_EVER:
            least += 1
        if len(starts) > 1:
            end = starts[heap]
            for part in range(1, heap // 2 + 1):
                value = values[part] ^ values[heap - part]
                if listed[value] != mark:
                    listed[value], sums[end], end = mark, value, end + 1
            starts[heap + 1] = end
        for i in range(len(takes)):
            left = heap - takes[i]
            if parts[i] < 2 and (left > 0 if parts[i] else left == 0):
                seen[values[left]], stuck = max(seen[values[left]], mark), False
            elif parts[i] == 2:
                for j in range(count):
                    part = rare[j]
                    if part >= left:
                        break
                    if not (unequal and 2 * part == left):
                        seen[values[part] ^ values[np.uint64(left - part)]] = mark
                steps += count
            elif parts[i] == 3:
                for part in range(1, left // 3 + 1):
                    for j in range(starts[left - part], starts[left - part + 1]):
                        seen[values[part] ^ sums[j]] = mark
                    steps += starts[left - part + 1] - starts[left - part] + 1
        mex, scanned = least, 0
        while True:
            while seen[mex] >= mark:
                mex += 1
            bits = mex & mask
            for width in (8, 4, 2, 1):
                bits ^= bits >> width
            is_rare = (bits + alternating * (heap + shift)) % 2 == 0
            if not is_rare or not splits or 2 * scanned > heap:
                break
            while seen[mex] < mark and 2 * scanned <= heap:
                for take in splits:
                    left = heap - take
                    for part in range(scanned + 1, min(scanned + 32, (left - unequal) // 2) + 1):
                        seen[values[np.uint64(part)] ^ values[np.uint64(left - part)]] = mark
                scanned += 32
        values[heap] = 1 if misere and stuck else mex
        if is_rare and heap and (mask or alternating):
            rare[count], count = heap, count + 1
        heap, steps = heap + 1, steps + scanned * len(splits) + len(takes) + mex - least + 8
    state[0], state[1] = heap, count
    return steps
