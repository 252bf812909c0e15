"""The inner loops. Each explores states breadth first, and stops when it needs more room.

They run compiled on arrays, or as plain Python on memory views. `counts` holds how many states
are done, how many are known, how many moves are written, and how much of the pool is used.
"""

from typing import Any

import numpy as np

from fibnim.games.compiled import Kernel

# A loop returns the work that it did, or one of these.
NEEDS_ROOM, OVERFLOW = -1, -2

_MIX, _BITS, _SPARE = 0x1E3779B97F4A7C15, (1 << 62) - 1, 30
_LARGEST_SUM = 1 << 50


@Kernel
def rehash(slots: Any, hashes: Any, known: int) -> int:
    mask = len(slots) - 1
    for state in range(known):
        slot = ((hashes[state] * _MIX & _BITS) >> _SPARE) & mask
        while slots[slot] >= 0:
            slot = (slot + 1) & mask
        slots[slot] = state
    return known


@Kernel
def pairs(
    counts: Any, slots: Any, hashes: Any, begins: Any, pool: Any,
    offsets: Any, letters: Any, targets: Any, limit: int,
    left_offsets: Any, left_letters: Any, left_targets: Any, left_key: Any,
    right_offsets: Any, right_letters: Any, right_targets: Any, right_key: Any,
    added: Any, heads: Any, links: Any, outside: int, spread: int,
) -> int:  # fmt: skip
    """A pair is its own hash: left * 2**31 + right. With `outside`, the right side may die."""
    done, known, moves, mask, work = counts[0], counts[1], counts[2], len(slots) - 1, 0
    dead = len(right_offsets) - 1
    while done < known and work < limit:
        if known + spread > len(hashes) or moves + spread > len(letters):
            work = NEEDS_ROOM
            break
        left, right = hashes[done] >> 31, hashes[done] & 0x7FFFFFFF
        first = last = 0
        if right != dead:
            first, last = right_offsets[right], right_offsets[right + 1]
        for move in range(first, last):
            key = right_key[right_letters[move]]
            links[move - first] = heads[key]
            heads[key] = move - first
        for move in range(left_offsets[left], left_offsets[left + 1]):
            letter = left_letters[move]
            other = heads[left_key[letter]]
            lone = outside != 0 and other < 0
            while other >= 0 or lone:
                pair = left_targets[move] << 31
                if lone:
                    pair, letters[moves], lone = pair | dead, letter, False
                else:
                    pair |= right_targets[first + other]
                    letters[moves] = letter | added[right_letters[first + other]]
                    other = links[other]
                slot = ((pair * _MIX & _BITS) >> _SPARE) & mask
                while slots[slot] >= 0 and hashes[slots[slot]] != pair:
                    slot = (slot + 1) & mask
                if slots[slot] < 0:
                    slots[slot], hashes[known] = known, pair
                    known += 1
                targets[moves] = slots[slot]
                moves += 1
                work += 3
        for move in range(first, last):
            heads[right_key[right_letters[move]]] = -1
        work += 2 + last - first
        done += 1
        offsets[done] = moves
    counts[0], counts[1], counts[2] = done, known, moves
    return work


@Kernel
def sums(
    counts: Any, slots: Any, hashes: Any, begins: Any, pool: Any,
    offsets: Any, letters: Any, targets: Any, limit: int,
    table_offsets: Any, table_letters: Any, table_targets: Any, read: Any,
    columns: Any, large: Any, small: Any, lag: int, modulus: int,
    keep_large: int, keep_small: int, spread: int,
) -> int:  # fmt: skip
    """A state is the table's state (complemented once the answer is yes) and a vector of sums."""
    done, known, moves, mask, work = counts[0], counts[1], counts[2], len(slots) - 1, 0
    size = len(large)
    while done < known and work < limit:
        full = known + spread > len(hashes) or moves + spread > len(letters)
        if full or (known + spread) * (size + 1) > len(pool):
            work = NEEDS_ROOM
            break
        here = done * (size + 1)
        settled = pool[here] < 0
        state = ~pool[here] if settled else pool[here]
        top = pool[here + size] + pool[here + size + 1 - lag]
        if abs(top) > _LARGEST_SUM:
            return OVERFLOW
        for move in range(table_offsets[state], table_offsets[state + 1]):
            new, column = known * (size + 1), read[table_letters[move]] * size
            above = below = modulus == 0 and not settled
            code = 0
            for m in range(0 if settled else size):
                entry = (pool[here + m + 2] if m + 1 < size else top) + columns[column + m]
                if modulus:
                    entry %= modulus
                above, below = above and entry >= large[m], below and entry <= small[m]
                pool[new + m + 1] = entry
                code = ((code ^ entry) * _MIX & _BITS) >> 1
            work += 8 + 4 * size
            if (above and not keep_large) or (below and not above and not keep_small):
                continue
            pool[new] = table_targets[move]
            if settled or above or below:
                pool[new], code = ~pool[new], 0
                for m in range(size):
                    pool[new + m + 1] = 0
            code = ((code ^ pool[new]) * _MIX & _BITS) >> 1
            slot = ((code * _MIX & _BITS) >> _SPARE) & mask
            while slots[slot] >= 0 and hashes[slots[slot]] != code:
                slot = (slot + 1) & mask
            if slots[slot] < 0:
                slots[slot], hashes[known] = known, code
                known += 1
            letters[moves], targets[moves] = table_letters[move], slots[slot]
            moves += 1
        done += 1
        offsets[done] = moves
    counts[0], counts[1], counts[2], counts[3] = done, known, moves, known * (size + 1)
    return work


@Kernel
def subsets(
    counts: Any, slots: Any, hashes: Any, begins: Any, pool: Any,
    offsets: Any, letters: Any, targets: Any, limit: int,
    table_offsets: Any, read_letters: Any, table_targets: Any, codes: Any,
    starts: Any, ends: Any, gathered: Any, marks: Any, spread: int,
) -> int:  # fmt: skip
    """A set is a run of the pool, in no order. Its hash is the exclusive or of its codes.

    `gathered` has a stretch for each letter, from its entry in `starts`.
    """
    done, known, moves, used = counts[0], counts[1], counts[2], counts[3]
    mask, work = len(slots) - 1, 0
    while done < known and work < limit:
        full = known + spread > len(hashes) or moves + spread > len(letters)
        if full or used + len(gathered) > len(pool):
            work = NEEDS_ROOM
            break
        for place in range(begins[done], begins[done + 1]):
            state = pool[place]
            for move in range(table_offsets[state], table_offsets[state + 1]):
                letter = read_letters[move]
                gathered[ends[letter]] = table_targets[move]
                ends[letter] += 1
        for letter in range(spread):
            if ends[letter] == starts[letter]:
                continue
            end, code = used, 0
            for place in range(starts[letter], ends[letter]):
                state = gathered[place]
                if marks[state] != moves:
                    marks[state], pool[end] = moves, state
                    code ^= codes[state]
                    end += 1
            work += 4 + ends[letter] - starts[letter]
            ends[letter] = starts[letter]
            slot = ((code * _MIX & _BITS) >> _SPARE) & mask
            while slots[slot] >= 0 and hashes[slots[slot]] != code:
                slot = (slot + 1) & mask
            if slots[slot] < 0:
                slots[slot], hashes[known], used = known, code, end
                known += 1
                begins[known] = used
            letters[moves], targets[moves] = letter, slots[slot]
            moves += 1
        work += 1 + (spread >> 2)
        done += 1
        offsets[done] = moves
    counts[0], counts[1], counts[2], counts[3] = done, known, moves, used
    return work


@Kernel
def refine(
    offsets: Any, targets: Any, weights: Any, base: Any, hashes: Any, spare: Any, slots: Any,
    rounds: int, shift: Any,
) -> int:  # fmt: skip
    """Rounds of `dfa._refined`, and the number of hashes but 0. Only compiled, as it wraps."""
    for _ in range(rounds):
        for state in range(len(base)):
            total = base[state]
            for move in range(offsets[state], offsets[state + 1]):
                total += weights[move] * hashes[targets[move]]
            spare[state] = total ^ total >> shift
        for state in range(len(base)):
            hashes[state] = spare[state]
    mask, found = len(slots) - 1, 0
    for place in range(len(slots)):
        slots[place] = 0
    for code in hashes:
        slot = np.int64(code >> shift) & mask
        while slots[slot] and slots[slot] != code:
            slot = (slot + 1) & mask
        if slots[slot] != code:
            slots[slot] = code
            found += 1
    return found


@Kernel
def quotient(
    offsets: Any, letters: Any, targets: Any, keys: Any, order: Any, live: int,
    classes: Any, chosen: Any, new_offsets: Any, new_letters: Any, new_targets: Any,
) -> int:  # fmt: skip
    """Number the keys in `order`. Write the rows of the `live` classes, each sorted by letter."""
    count = moves = 0
    for place in range(len(order)):
        if place == 0 or keys[order[place]] != keys[order[place - 1]]:
            chosen[count] = order[place]
            count += 1
        classes[order[place]] = count - 1
    new_offsets[0] = 0
    for row in range(live):
        for move in range(offsets[chosen[row]], offsets[chosen[row] + 1]):
            if classes[targets[move]] < live:
                at = moves
                while at > new_offsets[row] and new_letters[at - 1] > letters[move]:
                    new_letters[at], new_targets[at] = new_letters[at - 1], new_targets[at - 1]
                    at -= 1
                new_letters[at], new_targets[at] = letters[move], classes[targets[move]]
                moves += 1
        new_offsets[row + 1] = moves
    return moves
