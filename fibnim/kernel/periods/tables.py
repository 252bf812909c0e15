"""Checking a table of Grundy values against the moves, far enough to prove its period.

Let a move take at most t and leave at most k heaps, and let G(n + p) = G(n) for every n with
1 <= e <= n < k e + (k - 1) p + t. Past that, each option of n + p has a part of at least e + p, and
each option of n has one of at least e. Changing that part by p matches the options of the two
heaps, so G(n + p) = G(n) for ever. That is Guy and Smith's theorem; k = 1 is the window argument.
"""

import numpy as np

from fibnim import limits
from fibnim.kernel.periods.certificate import Array, PeriodicTable, TakeAndBreak
from fibnim.kernel.theorem import NotProved

_BLOCK_HEAPS, _BLOCK_CELLS = 4096, 32768
_WORD = 64
# An option that does not exist gets this value, which has no bit in any word.
_ABSENT = 1 << 40


class WrongTable(NotProved):
    def __init__(self, reason: str) -> None:
        super().__init__("the table of Grundy values", reason)

    def __reduce__(self) -> tuple[object, ...]:
        return WrongTable, (self.reason,)


def check_table(table: PeriodicTable) -> None:
    """Raises `WrongTable` unless `table.value` is the Grundy value under `table.rules`."""
    rules, first = table.rules, table.values
    splits, endless = rules.most_parts > 1, rules.any_take_from is not None
    if (
        first.dtype.kind != "u"
        or not 0 <= table.period <= len(first)
        or not 0 < table.heaps_checked <= limits.PERIOD_HEAPS
        or not 0 <= table.mask < limits.PERIOD_HEAPS
        or not 0 <= table.rise <= table.period * endless
        or first.max() >= limits.PERIOD_HEAPS
    ):
        raise WrongTable("its size, period or values are out of range")
    if (
        not all(take >= (parts < 2) and 0 <= parts <= 3 for take, parts in rules.takes)
        or (rules.any_take_from is not None and rules.any_take_from < 1)
        or (splits and (endless or table.game.misere))
        or (rules.unequal and (table.period or rules.most_parts != 2))
    ):
        raise WrongTable("no theorem covers such moves")
    if not splits:
        values = [table.value(heap) for heap in range(table.heaps_checked)]
        _check_each_heap(values, rules, table.game.misere)
        if endless and table.period:
            _check_rise(values, table)
        return
    cycle = np.resize(first[table.preperiod :], table.heaps_checked - table.preperiod)
    grundy = np.concatenate([first[: table.preperiod], cycle])
    others = _other_parts(grundy, table)
    _check_no_option_is_equal(grundy, table, others)
    for base in range(0, int(grundy.max()), _WORD):
        _check_lesser_values(grundy, rules, others, base)


def _check_each_heap(values: list[int], rules: TakeAndBreak, misere: bool) -> None:
    # `distant` has the values that the takes from `any_take_from` on reach: all below `least`.
    distant, least = set[int](), 0
    for heap, value in enumerate(values):
        if rules.any_take_from is not None and heap >= rules.any_take_from:
            distant.add(values[heap - rules.any_take_from])
        while least in distant:
            least += 1
        near = {
            values[heap - take]
            for take, parts in rules.takes
            if (heap > take if parts else heap == take)
        }
        mex = least
        while mex in near or mex in distant:
            mex += 1
        if value != (mex if near or distant else misere):
            raise WrongTable(f"it is wrong at heap {heap}")


def _check_rise(values: list[int], table: PeriodicTable) -> None:
    """Then the options of n + p have the values of n's, raised, and every value below the rise."""
    later = len(values) - table.rules.largest_take
    raised = {value + table.rise for value in values[: later - table.period]}
    if set(values[:later]) != raised | set(range(table.rise)):
        raise WrongTable("its values do not keep rising in that way")


def _rare_heaps(grundy: Array, table: PeriodicTable, take: int) -> Array:
    """If a + b + take = n and G(a) xor G(b) = G(n), then the three heaps' parities sum to an even
    number, so one of them is rare.
    """
    parity = np.bitwise_count(grundy & np.uint32(table.mask))
    parity[1 - take % 2 :: 2] += table.alternating
    return 1 + np.flatnonzero(parity[1:] % 2 == 0)


def _other_parts(grundy: Array, table: PeriodicTable) -> dict[int, tuple[Array, Array]]:
    """For each number of parts, the total size and the value that all parts but one can have."""
    heaps = len(grundy)
    found = {1: (np.zeros(1, np.int64), np.zeros(1, np.uint8))}
    # The rare heaps come first, since they give most values. Any order would be sound.
    take = next((take for take, parts in table.rules.takes if parts == 2), 0)
    sizes = np.concatenate([_rare_heaps(grundy, table, take), np.arange(1, heaps)])
    found[2] = sizes, grundy[sizes]
    if table.rules.most_parts == 3:
        _require_affordable(heaps * heaps * (int(grundy.max()) + 1))
        sums = [np.unique(grundy[1:size] ^ grundy[1:size][::-1]) for size in range(heaps)]
        found[3] = np.repeat(np.arange(heaps), list(map(len, sums))), np.concatenate(sums)
    return found


def _check_no_option_is_equal(
    grundy: Array, table: PeriodicTable, others: dict[int, tuple[Array, Array]]
) -> None:
    heaps, unequal = len(grundy), table.rules.unequal
    clashes = [grundy[0] != 0]
    for take, parts in table.rules.takes:
        if parts == 0:
            clashes.append(take < heaps and grundy[take] == 0)
            continue
        sizes, values = others[parts]
        if parts == 2:
            sizes = _rare_heaps(grundy, table, take)
            values = grundy[sizes]
            _require_affordable(heaps * len(sizes))
            for heap in sizes[sizes > take].tolist():
                left = grundy[1 : heap - take]
                equal = (left ^ left[::-1]) == grundy[heap]
                clashes.append(equal[: len(left) // 2 if unequal else None].any())
        for size, value in zip(sizes.tolist(), values, strict=True):
            # Entry i is for the option in which the remaining part is i + 1.
            whole = grundy[take + size + 1 :]
            equal = (grundy[1 : 1 + len(whole)] ^ value) == whole
            if unequal and parts == 2:
                equal[size - 1 : size] = False
            clashes.append(equal.any())
    if any(clashes):
        raise WrongTable("some heap has an option of its own value")


def _check_lesser_values(
    grundy: Array, rules: TakeAndBreak, others: dict[int, tuple[Array, Array]], base: int
) -> None:
    """Each heap has options of all lesser values among the 64 from `base`. Each value is a bit."""
    one, wide = np.uint64(1), grundy.astype(np.uint64)
    wide[0] = _ABSENT
    emptied = [take for take, parts in rules.takes if parts == 0 and base == 0]
    for first in range(0, len(grundy), _BLOCK_HEAPS):
        heaps = first + np.flatnonzero(grundy[first : first + _BLOCK_HEAPS] > base)
        # In numpy a shift by 64 or more gives 0.
        missing = (one << (wide[heaps] - np.uint64(base))) - one
        missing[np.isin(heaps, emptied)] &= ~one
        tried = 0
        while len(heaps):
            if all(tried >= len(sizes) for sizes, _ in others.values()):
                raise WrongTable(f"heap {heaps[0]} lacks an option of some lesser value")
            batch = slice(tried, tried + _BLOCK_CELLS // len(heaps))
            for take, parts in rules.takes:
                if parts and tried < len(others[parts][0]):
                    sizes, values = (column[batch, None] for column in others[parts])
                    remaining = heaps - (take + sizes)
                    if rules.unequal and parts == 2:
                        remaining[remaining == sizes] = 0
                    options = wide.take(remaining, mode="clip")
                    options ^= values ^ np.uint64(base)
                    missing &= ~np.bitwise_or.reduce(np.left_shift(one, options, out=options))
            heaps, missing, tried = heaps[missing != 0], missing[missing != 0], batch.stop


def _require_affordable(steps: int) -> None:
    if steps > limits.PERIOD_CHECK_STEPS:
        raise WrongTable(f"checking it is past the limit of {limits.PERIOD_CHECK_STEPS:,} steps")
