"""The inner loops. Each explores states breadth first, and stops when it needs more room.

They run compiled on arrays, or as plain Python on memory views. `counts` holds how many states
are done, how many are known, how many moves are written, and how much of the pool is used.
"""

from typing import Any

import numpy as np

from fibnim.jit import Jitted
from fibnim.kernel.automata.certificate import SETTLED

# A loop returns the work that it did, or this.
OVERFLOW = -1

ACCEPTS, SHIFT = 0x56E8FEB86659FD93, 31
_MIX, _BITS, _SPARE = 0x1E3779B97F4A7C15, (1 << 62) - 1, 30


@Jitted
def rehash(slots: Any, hashes: Any, known: int) -> int:
    mask = len(slots) - 1
    for state in range(known):
        slot = ((hashes[state] * _MIX & _BITS) >> _SPARE) & mask
        while slots[slot] >= 0:
            slot = (slot + 1) & mask
        slots[slot] = state
    return known


@Jitted
def pairs(
    counts: Any, slots: Any, hashes: Any, begins: Any, pool: Any,
    offsets: Any, letters: Any, targets: Any, limit: int,
    left_offsets: Any, left_letters: Any, left_targets: Any, left_finals: Any, left_key: Any,
    right_offsets: Any, right_letters: Any, right_targets: Any, right_finals: Any, right_key: Any,
    added: Any, room: int, heads: Any, links: Any, outside: bool, spread: int,
) -> int:  # fmt: skip
    """A pair is its own hash: left * 2**31 + right. With `outside`, the right side may die.

    Each state's entry in `begins` says whether it accepts.
    """
    done, known, moves, mask, work = counts[0], counts[1], counts[2], len(slots) - 1, 0
    dead = len(right_offsets) - 1
    begins[0] = left_finals[0] and right_finals[0] != outside
    while done < known and work < limit:
        if known + spread > len(hashes) or moves + spread > len(letters):
            break
        left, right = hashes[done] >> 31, hashes[done] & 0x7FFFFFFF
        first = last = 0
        if right != dead:
            first, last = right_offsets[right], right_offsets[right + 1]
        for move in range(last - 1, first - 1, -1):
            key = right_key[right_letters[move]]
            links[move - first] = heads[key]
            heads[key] = move - first
        for move in range(left_offsets[left], left_offsets[left + 1]):
            letter = left_letters[move]
            other = heads[left_key[letter]]
            lone = outside and other < 0
            while other >= 0 or lone:
                pair = left_targets[move] << 31
                if lone:
                    pair, letters[moves], lone = pair | dead, letter, False
                else:
                    pair |= right_targets[first + other]
                    letters[moves] = letter * room + added[right_letters[first + other]]
                    other = links[other]
                slot = ((pair * _MIX & _BITS) >> _SPARE) & mask
                while slots[slot] >= 0 and hashes[slots[slot]] != pair:
                    slot = (slot + 1) & mask
                if slots[slot] < 0:
                    slots[slot], hashes[known], end = known, pair, pair & 0x7FFFFFFF
                    passes = (end != dead and right_finals[end]) != outside
                    begins[known] = left_finals[pair >> 31] and passes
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


@Jitted
def sums(
    counts: Any, slots: Any, hashes: Any, begins: Any, pool: Any,
    offsets: Any, letters: Any, targets: Any, limit: int,
    table_offsets: Any, table_letters: Any, table_targets: Any, read: Any,
    columns: Any, large: Any, small: Any, lags: Any, coefficients: Any,
    period: int, must_rise: int, modulus: int, if_small: int,
    largest: int, dropped: int, spread: int,
) -> int:  # fmt: skip
    """A state is the table's state and a run of sums. Every `period`-th of them is one phase."""
    done, known, moves, mask, work = counts[0], counts[1], counts[2], len(slots) - 1, 0
    size = len(large)
    while done < known and work < limit:
        full = known + spread > len(hashes) or moves + spread > len(letters)
        if full or (known + spread) * (size + 1) > len(pool):
            break
        here = done * (size + 1) + 1
        state, top = pool[here - 1], pool[here]
        if abs(top) != SETTLED:
            top = 0
            for term in range(len(lags)):
                top += coefficients[term] * pool[here + size - lags[term]]
            if abs(top) > largest:
                return OVERFLOW
        for move in range(table_offsets[state], table_offsets[state + 1]):
            new, column = known * (size + 1) + 1, read[table_letters[move]] * size
            wanted = False
            for phase in range(period):
                verdict = pool[here + phase + 1] if phase + 1 < size else top
                if abs(verdict) != SETTLED:
                    above = below = modulus == 0
                    over = under = 0
                    for m in range(phase, size, period):
                        entry = (pool[here + m + 1] if m + 1 < size else top) + columns[column + m]
                        pool[new + m] = entry % modulus if modulus else entry
                        above = above and entry - large[m] >= over
                        below = below and small[m] - entry >= under
                        if must_rise:
                            over, under = entry - large[m], small[m] - entry
                    verdict = SETTLED if above else if_small if below else 0
                for m in range(phase, size if verdict else 0, period):
                    pool[new + m] = verdict
                wanted = wanted or verdict != dropped
            work += 8 + 4 * size
            if not wanted:
                continue
            pool[new - 1], code = table_targets[move], 0
            for m in range(new - 1, new + size):
                code = (code + pool[m] + _MIX) * _MIX & _BITS
                code ^= code >> _SPARE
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


@Jitted
def subsets(
    counts: Any, slots: Any, hashes: Any, begins: Any, pool: Any,
    offsets: Any, letters: Any, targets: Any, limit: int,
    table_offsets: Any, read_letters: Any, table_targets: Any, codes: Any,
    first_code: int, starts: Any, ends: Any, gathered: Any, marks: Any, spread: int,
) -> int:  # fmt: skip
    """A set is a run of the pool, in no order. Its hash is the exclusive or of its codes and
    the first set's.

    `gathered` has a stretch for each letter, from its entry in `starts`.
    """
    done, known, moves, used = counts[0], counts[1], counts[2], counts[3]
    mask, work = len(slots) - 1, 0
    while done < known and work < limit:
        full = known + spread > len(hashes) or moves + spread > len(letters)
        if full or used + len(gathered) > len(pool):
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
            end, code = used, first_code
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


@Jitted
def minimise(
    offsets: Any, letters: Any, targets: Any, finals: Any, codes: Any, hashes: Any, limit: int
) -> tuple[Any, Any, Any, Any]:  # fmt: skip
    """As `minimising._plainly`, from these hashes on. It needs wrapping, so it is always compiled.

    It gives no states if the hashes have not settled within the limit.
    """
    size, shift, weights = len(finals), np.uint64(SHIFT), np.empty(len(letters), np.uint64)
    for move in range(len(letters)):
        weights[move] = codes[letters[move]]
    mask, found, settled, rounds, work = 1, 0, False, 3, 0
    while mask < 2 * size:
        mask = 2 * mask + 1
    spare, slots = np.empty(size, np.uint64), np.empty(mask + 1, np.uint64)
    places = np.empty(size, np.int32)
    while not settled and work < limit:
        for _ in range(rounds):
            for state in range(size):
                total = np.uint64(ACCEPTS * finals[state])
                for move in range(offsets[state], offsets[state + 1]):
                    total += weights[move] * hashes[targets[move]]
                spare[state] = total ^ total >> shift
            for state in range(size):
                hashes[state] = spare[state]
        classes, found, work = found, 0, work + rounds * len(letters)
        rounds += rounds // 3
        for slot in range(mask + 1):
            slots[slot] = 0
        for state in range(size):
            slot = int(np.int64(hashes[state] >> shift)) & mask
            while slots[slot] and slots[slot] != hashes[state]:
                slot = (slot + 1) & mask
            found += slots[slot] != hashes[state]
            slots[slot], places[state] = hashes[state], slot
        settled = found in (classes, size)
    # One state for each hash but 0 is kept, and numbered breadth first.
    numbers, chosen = np.zeros(mask + 1, np.int32), np.zeros(size, np.int32)
    new_offsets, new_finals = np.zeros(size + 1, np.int32), np.empty(size, np.bool_)
    new_letters, new_targets = np.empty(len(letters), np.int32), np.empty(len(letters), np.int32)
    done, known, moves, numbers[places[0]] = 0, int(settled), 0, 1
    while done < known:
        for move in range(offsets[chosen[done]], offsets[chosen[done] + 1]):
            if hashes[targets[move]]:
                slot = places[targets[move]]
                if not numbers[slot]:
                    numbers[slot], chosen[known] = known + 1, targets[move]
                    known += 1
                new_letters[moves], new_targets[moves] = letters[move], numbers[slot] - 1
                moves += 1
        new_finals[done], new_offsets[done + 1] = finals[chosen[done]], moves
        done += 1
    return new_offsets[: known + 1], new_letters[:moves], new_targets[:moves], new_finals[:known]
