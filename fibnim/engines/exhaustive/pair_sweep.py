"""The pair rule, swept in flat memory: each heap's least winning take against its smallest term.

The two sides share nothing. One block of heaps at a time, `_least_takes` fills in an answer for
each from the factor alone, and `_first_not_smallest` holds each answer against the digits alone.

Heap m is a winning target from heap n while the cap after taking n - m is below L(m), the least
winning take at m. At factor p/q that is while p n < p m + q L(m), which is m's expiry. The live
targets form a stack, and L(n) is n less its top. Heap 0 lies under every stack and never expires.
"""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from typing import TypeAlias

import numpy as np

from fibnim.games.caps import Factor, Rule
from fibnim.games.replies import narrowed
from fibnim.jit import INT64_MAX, Int32s, Int64s, Jitted
from fibnim.numerals.system import Numerals

Stack: TypeAlias = tuple[tuple[int, int], ...]
"""Pairs of a target heap and its least winning take, by rising heap, without heap 0."""

_BLOCK = 1 << 15
_TABLE = 1 << 13


@dataclass(frozen=True)
class PairShard:
    """`mismatch` is the least heap where the sides differ, if `started_from` is right.

    `started_from` holds the targets taken to be live at heap `first`, and `ended_with` those that
    are then live at `last + 1`. A shard is confirmed when it starts at heap 1, or from what a
    confirmed shard ended with.
    """

    first: int
    last: int
    started_from: Stack
    ended_with: Stack
    mismatch: int | None


def can_sweep(rule: Rule, last: int) -> bool:
    """Whether `rule` is a factor, and every expiry up to heap `last` fits in 64 bits."""
    # A subclass may reply otherwise than its factor says.
    if type(rule) is not Factor or rule.value < 1:
        return False
    p, q = narrowed(rule.value, last + 1)
    return (p + q) * (last + 1) < INT64_MAX


def sweep_pair_rule(
    rule: Rule, numerals: Numerals, first: int, last: int, stack: Stack | None = None
) -> PairShard:
    """Compare the two sides on every heap from `first` to `last`.

    `stack` is a claim about the heaps below `first`. It is guessed from the digits if not given.

    >>> from fractions import Fraction
    >>> rule = Factor(Fraction(2))
    >>> shard = sweep_pair_rule(rule, Numerals(rule), 1, 29)
    >>> shard.mismatch, shard.ended_with
    (None, ((21, 21), (29, 8)))
    """
    if rule.factor is None or not can_sweep(rule, last) or not 1 <= first <= last:
        raise ValueError(f"cannot sweep heaps {first} to {last} of {rule.title}")
    p, q = narrowed(rule.factor, last + 1)
    digits = np.unique(np.array([d for d in numerals.up_to(last) if 1 <= d <= last], np.int64))
    claimed = _guess_stack(digits, first) if stack is None else stack
    started_from = _live(claimed, first, p, q)

    # Each target pushed has a smaller take than the one pushed under it, and those takes sum to
    # at most `last`. That bounds the depth whatever was claimed.
    room = len(started_from) + min(isqrt(2 * last), last - first) + 2
    targets, expiries = np.empty(room, np.int64), np.empty(room, np.int64)
    targets[0], expiries[0] = 0, INT64_MAX
    for depth, (target, take) in enumerate(started_from, 1):
        targets[depth], expiries[depth] = target, p * target + q * take
    depth = len(started_from)

    table = _smallest_terms(digits, min(_TABLE, last + 1))
    block, mismatch = np.empty(_BLOCK, np.int64), None
    for start in range(first, last + 1, _BLOCK):
        least = block[: last + 1 - start]
        depth = _least_takes(p, q, targets, expiries, depth, start, least)
        if mismatch is None:
            mismatch = _first_not_smallest(digits, table, start, least) or None

    held = zip(targets[1 : depth + 1].tolist(), expiries[1 : depth + 1].tolist(), strict=True)
    ended = tuple((target, (expiry - p * target) // q) for target, expiry in held)
    return PairShard(first, last, started_from, _live(ended, last + 1, p, q), mismatch)


def _live(stack: Stack, heap: int, p: int, q: int) -> Stack:
    """The canonical form: the entries that are possible, and that still serve `heap`."""
    return tuple(
        (int(target), int(take))
        for target, take in sorted(dict(stack).items())
        if 1 <= take <= target < heap and p * (heap - target) < q * take
    )


def _guess_stack(digits: Int64s, first: int) -> Stack:
    """If the pair rule holds, the targets are the leading parts of the previous heap's numeral."""
    stack, rest = [], first - 1
    while place := bisect_right(digits, rest):
        term = int(digits[place - 1])
        rest %= term
        stack.append((first - 1 - rest, term))
    return tuple(stack)


def _smallest_terms(digits: Int64s, size: int) -> Int32s:
    """Entry n is the smallest greedy term of heap n, or 0 if the digits cannot make n."""
    table = np.zeros(size, np.int32)
    for digit, end in pairwise([*digits[digits < size].tolist(), size]):
        table[digit:end] = table[np.arange(digit, end) % digit]
        table[digit:end:digit] = digit
    return table


@Jitted
def _least_takes(
    p: int, q: int, targets: Int64s, expiries: Int64s, depth: int, first: int, least: Int64s
) -> int:
    """Fill `least` from the rules, and return the new depth of the stack."""
    # Unsigned indices spare numba's test for negative ones.
    at = np.uint64
    target, expiry = targets[depth], expiries[depth]
    first_cap, clock, place = p // q, p * first, 0
    while place < len(least):
        while clock >= expiry:
            depth -= 1
            target, expiry = targets[at(depth)], expiries[at(depth)]
        take = first + place - target
        least[at(place)] = take
        # Any other heap is won even after a take of 1, so it is nobody's target.
        if take > first_cap:
            depth += 1
            target, expiry = first + place, clock + q * take
            targets[at(depth)], expiries[at(depth)] = target, expiry
            # That test has also decided the next heap: it wins by taking 1.
            if place + 1 < len(least):
                place, clock = place + 1, clock + p
                least[at(place)] = 1
        place, clock = place + 1, clock + p
    return depth


@Jitted
def _first_not_smallest(digits: Int64s, table: Int32s, first: int, answers: Int64s) -> int:
    """The first heap whose answer is not its smallest term, or 0 if there is none.

    Greedy terms are taken off until the rest is a heap in `table`. The next heaps shed the same
    terms until one of their rests reaches a new digit, so they are compared as one run.
    """
    place = 0
    while place < len(answers):
        rest, run, term = first + place, len(answers) - place, 0
        while rest >= len(table):
            above = np.searchsorted(digits, rest, side="right")
            if above == 0:
                return first + place
            if above < len(digits):
                run = min(run, int(digits[above]) - rest)
            term = int(digits[above - 1])
            rest %= term
            run = min(run, term - rest)
        if rest == 0:
            if answers[place] != term:
                return first + place
            place, rest, run = place + 1, 1, run - 1
        run = min(run, len(table) - rest)
        smallest, given = table[rest : rest + run], answers[place : place + run]
        # With no early exit, this loop compares several heaps an instruction.
        differences = 0
        for offset in range(run):
            differences |= smallest[offset] ^ given[offset]
        if differences:
            for offset in range(run):
                if smallest[offset] != given[offset]:
                    return first + place + offset
        place += run
    return 0
