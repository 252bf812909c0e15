"""The same operations as `products.built`, for many states at once. All equality is exact."""

from array import array
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fibnim.kernel.automata.automaton import (
    EXPLORED_STATES,
    Automaton,
    Expansion,
    TooManyStates,
    explore,
    explore_in_batches,
    picked,
)
from fibnim.kernel.automata.certificate import (
    PAIR,
    SETTLED,
    Meet,
    Operation,
    Project,
    Satisfying,
    Within,
)
from fibnim.kernel.automata.growth import Terms
from fibnim.kernel.automata.machines import Sums
from fibnim.kernel.automata.numerals import NumeralSystem
from fibnim.kernel.automata.products import pairing, projected

SUBSET_BYTES = 1_600_000_000

Numbers: TypeAlias = NDArray[Any]

_MOVES_AT_ONCE = 1 << 18


def built(system: NumeralSystem, operation: Operation, *operands: Automaton) -> Automaton | None:
    """None for an atom that only its machine can follow."""
    match operation:
        case Meet() | Within():
            return _paired(operation, *operands)
        case Project():
            return projected(
                operation, operands[0], partial(_subsets, operation.reached), _mirrored
            )
        case Satisfying(atom) if atom.is_about_values:
            return _summed(operation, operands[0], Sums(atom, system))
    return None


def is_well_formed(automaton: Automaton, radix: int, width: int) -> bool:
    """As `Automaton.is_well_formed`."""
    letters, targets = np.asarray(automaton.letters), np.asarray(automaton.targets)
    return bool(
        automaton.has_shape(radix, width)
        and _degrees(automaton).min() >= 0
        and ((letters >= 0) & (letters < radix**width)).all()
        and ((targets >= 0) & (targets < automaton.states)).all()
        and (np.diff(_sources(automaton) * radix**width + letters) > 0).all()
    )


def is_image(found: Automaton, claimed: Automaton) -> bool:
    """As `products.is_image`. The state after the claimed ones stands for None."""
    if claimed.is_empty:
        return found.is_empty
    size, dead = found.radix**found.width, claimed.states
    keys = np.append(_sources(claimed) * size + claimed.letters, (dead + 1) * size)
    ends, targets = np.append(claimed.targets, dead), np.asarray(found.targets)
    sources, letters = _sources(found), np.asarray(found.letters)

    def after(states: Numbers, read: Numbers) -> Numbers:
        at = keys.searchsorted(wanted := states * size + read)
        return np.where(keys.take(at) == wanted, ends.take(at), dead)

    # Partners are guessed level by level, along the move that first enters each state.
    entries = np.flatnonzero(np.diff(np.maximum.accumulate(np.append(0, targets))))
    parents, read = sources[entries], letters[entries]
    partner, done = np.zeros(found.states, np.int64), 0
    while (known := int(parents.searchsorted(done, "right"))) > done:
        partner[done + 1 : known + 1] = after(partner.take(parents[done:known]), read[done:known])
        done = known
    images = after(partner.take(sources), letters)
    matched = np.bincount(sources[images != dead], minlength=found.states)
    return (
        np.array_equal(partner.take(targets), images)
        and np.array_equal(np.append(_degrees(claimed), 0)[partner], matched)
        and np.array_equal(np.append(_finals(claimed), False)[partner], _finals(found))
    )


def _finals(automaton: Automaton) -> Numbers:
    return np.frombuffer(automaton.finals, np.bool_)


def _degrees(automaton: Automaton) -> Numbers:
    offsets = np.array(automaton.offsets, np.int64)
    return offsets[1:] - offsets[:-1]


def _sources(automaton: Automaton) -> Numbers:
    return np.arange(automaton.states).repeat(_degrees(automaton))


def _runs(begins: Numbers, ends: Numbers) -> tuple[Numbers, Numbers]:
    """Each number from a begin up to its end, after the place of that begin."""
    sizes = ends - begins
    which = np.arange(len(sizes)).repeat(sizes)
    return which, np.arange(len(which)) + (ends - sizes.cumsum()).take(which)


def _moves_from(automaton: Automaton, states: Numbers) -> tuple[Numbers, Numbers]:
    offsets = np.frombuffer(automaton.offsets, np.int32)
    return _runs(offsets.take(states), offsets[1:].take(states))


def _batch_size(automaton: Automaton, spread: int = 1) -> int:
    return _MOVES_AT_ONCE // (int(_degrees(automaton).max()) * spread + 1) + 1


def _expansion(accepts: Numbers, sources: Numbers, letters: Numbers, ends: list[Any]) -> Expansion:
    counts = np.bincount(sources, minlength=len(accepts))
    return accepts.tolist(), _plain(counts), _plain(letters), ends


def _plain(numbers: Numbers) -> "array[int]":
    return array("i", numbers.astype(np.int32).tobytes())


def _paired(operation: Meet | Within, left: Automaton, right: Automaton) -> Automaton:
    *tables, added, keep = pairing(operation, left, right)
    left_shared, right_shared, own = map(np.asarray, tables)
    span, room = len(right_shared), left.radix**added
    keys = _sources(right) * span + right_shared[right.letters]
    order = keys.argsort(kind="stable")
    keys, passes = keys[order], np.append(_finals(right), False) == keep
    # The last move is that of a rejected word.
    more = np.append(own[right.letters][order], 0)
    others = np.append(np.asarray(right.targets)[order], right.states)
    letters, targets = np.asarray(left.letters, np.int64), np.asarray(left.targets, np.int64)
    most = _batch_size(left, room)

    def expand(states: list[int]) -> Expansion:
        ones, twos = np.divmod(states[:most], PAIR)
        sources, moves = _moves_from(left, ones)
        wanted = twos[sources] * span + left_shared[letters[moves]]
        matches = keys.searchsorted(wanted)
        if keep:
            which, matches = _runs(matches, keys.searchsorted(wanted, "right"))
            sources, moves = sources[which], moves[which]
        else:
            matches[matches == keys.searchsorted(wanted, "right")] = -1
        ends = (targets[moves] * PAIR + others[matches]).tolist()
        read = letters[moves] * room + more[matches]
        return _expansion(_finals(left)[ones] & passes[twos], sources, read, ends)

    first = [0, *array("q", operation.reached)]
    return explore_in_batches(left.radix, left.width + added, first, expand)


def _summed(operation: Satisfying, table: Automaton, machine: Sums) -> Automaton | None:
    """A state is the bytes of the table's state and the machine's terms."""
    atom, growth, radix = machine.atom, machine.growth, table.radix
    places, keep = operation.places, operation.keep
    period, size = growth.period, growth.period * growth.length
    (down, above), (up, below) = machine.too_large, machine.too_small
    # While no term is larger than this, none of the sums below can wrap or look settled.
    safe = SETTLED // (sum(map(abs, growth.coefficients)) + radix * len(places) + 2)
    given = [above, below, atom.constant, atom.modulus, *sum(sum(machine.units, down + up), ())]
    if max(map(abs, given)) >= safe:
        return None

    def upright(phases: list[Terms]) -> Numbers:
        return np.array(phases).T.reshape(size, 1)

    def stays_above(terms: Numbers, bound: int) -> Numbers:
        rises = (terms[1:] >= terms[:-1]).all(0) if growth.must_rise else True
        return np.asarray((terms >= bound).all(0) & rises)

    units, read = np.hstack(list(map(upright, machine.units))), picked(radix, table.width, places)
    figures = np.arange(radix ** len(places)) // radix ** np.arange(len(places))[:, None] % radix
    columns, shape = (units @ figures).reshape(growth.length, period, -1), (-1, period, 1)
    falls, rises = upright(down).reshape(shape), upright(up).reshape(shape)
    letters, targets, most = (
        np.asarray(table.letters),
        np.asarray(table.targets),
        _batch_size(table),
    )

    row = np.dtype(f"V{8 * (size + 1)}")

    def expand(states: list[bytes]) -> Expansion:
        rows = np.frombuffer(b"".join(states[:most]), np.int64).reshape(-1, size + 1).T
        at, sums = rows[0], rows[1:]
        if ((abs(sums) >= safe) & (abs(sums) != SETTLED)).any():
            raise TooManyStates("a sum grows without bound")
        top = np.array(growth.coefficients[::-1]) @ sums[::period][-len(growth.coefficients) :]
        turned = np.vstack([sums[1:], np.where(abs(sums[0]) == SETTLED, sums[0], top)])
        sources, moves = _moves_from(table, at)
        before = turned.take(sources, 1).reshape(growth.length, period, -1)
        after = before + columns.take(np.asarray(read)[letters[moves]], 2)
        verdicts = np.where(abs(before[0]) == SETTLED, before[0], 0)
        if atom.modulus:
            after %= atom.modulus
        else:
            unsettled, small = verdicts == 0, -SETTLED if atom.op == "<=" else SETTLED
            verdicts[unsettled & stays_above(-after - rises, below)] = small
            verdicts[unsettled & stays_above(after - falls, above)] = SETTLED
        kept = (verdicts != (SETTLED if keep else -SETTLED)).any(0)
        after = np.where(verdicts != 0, verdicts, after).reshape(size, -1)
        ends = np.ascontiguousarray(np.vstack([targets[moves], after]).T[kept])
        if atom.modulus:
            holds = (sums[0] - atom.constant) % atom.modulus == 0
        else:
            holds = sums[0] <= atom.constant if atom.op == "<=" else sums[0] == atom.constant
        accepts = _finals(table)[at] & (holds == keep)
        keys = ends.view(row).ravel().tolist()
        return _expansion(accepts, sources[kept], letters[moves[kept]], keys)

    first = np.frombuffer(bytes(8 * (size + 1)) + operation.reached, row).tolist()
    return explore_in_batches(radix, table.width, first, expand)


def _subsets(
    reached: bytes, table: Automaton, read: Sequence[int], width: int, starts: Collection[int]
) -> Automaton:
    """A state is the bytes of its members, in order. A move is coded as set, letter and target."""
    size, shift, held = table.radix**width, table.states.bit_length(), 0
    codes = np.asarray(read, np.int64)[table.letters] << shift | table.targets
    most = _MOVES_AT_ONCE * table.states // (len(codes) + 1)

    def expand(states: list[bytes]) -> Expansion:
        nonlocal held
        sizes = np.array(list(map(len, states))) // 4
        sizes = sizes[: sizes.cumsum().searchsorted(most) + 1]
        members = np.frombuffer(b"".join(states[: len(sizes)]), np.int32)
        if (held := held + members.nbytes) > SUBSET_BYTES:
            raise TooManyStates(f"its sets of states take more than {SUBSET_BYTES:,} bytes")
        owners = np.arange(len(sizes)).repeat(sizes)
        which, moves = _moves_from(table, members)
        found = (owners * size << shift)[which] + codes[moves]
        found = np.sort(found if len(sizes) * size << shift >> 31 else found.astype(np.int32))
        found = found[_firsts(found)]
        begins, sets = _sets(found, shift)
        accepts = np.bincount(owners[_finals(table)[members]], minlength=len(sizes)) > 0
        sources, letters = np.divmod((found[begins] >> shift).astype(np.int64), size)
        return _expansion(accepts, sources, letters, sets)

    start = np.array(sorted(starts), np.int32).tobytes()
    _, listed = _sets(np.sort(np.frombuffer(reached, np.int64)), PAIR.bit_length() - 1)
    return explore_in_batches(table.radix, width, [start, *listed], expand)


def _sets(codes: Numbers, shift: int) -> tuple[Numbers, list[bytes]]:
    """Ordered codes have a member in their low bits. Where each set begins, and the sets."""
    begins = _firsts(codes >> shift).nonzero()[0]
    packed = (codes & (1 << shift) - 1).astype(np.int32).tobytes()
    return begins, [packed[a:b] for a, b in pairwise([*(4 * begins).tolist(), len(packed)])]


def _mirrored(
    table: Automaton, read: Sequence[int], width: int, starts: Collection[int]
) -> Automaton:
    """It reads words backwards. A state has a bit for each of the table's that accepts the rest."""
    size, first, targets = table.states, np.array([*starts]), np.asarray(table.targets, np.intp)
    codes = np.asarray(read, np.intp)[table.letters] * size + _sources(table)

    def members(state: bytes) -> Numbers:
        return np.unpackbits(np.frombuffer(state, np.uint8)).view(np.bool_)

    def moves(state: bytes) -> Iterator[tuple[int, bytes]]:
        before = np.zeros((table.radix**width, size), np.bool_)
        before.ravel()[codes[members(state).take(targets)]] = True
        return ((a, row.tobytes()) for a, row in enumerate(np.packbits(before, 1)) if row.any())

    start = np.packbits(_finals(table)).tobytes()
    limit = min(SUBSET_BYTES // len(start), EXPLORED_STATES)
    return explore(
        table.radix, width, start, moves, lambda at: bool(members(at)[first].any()), limit
    )


def _firsts(ordered: Numbers) -> Numbers:
    firsts = np.ones(len(ordered), np.bool_)
    firsts[1:] = ordered[1:] != ordered[:-1]
    return firsts
