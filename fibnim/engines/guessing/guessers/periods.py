"""Values that repeat in the end, perhaps with a constant rise, along a heap or a linear form."""

from collections.abc import Iterator

import numpy as np

from fibnim import limits
from fibnim.engines.guessing.formulas import (
    Candidate,
    among,
    both,
    chosen,
    divided,
    either,
    linear,
    negated,
    plus,
    table_entry,
    weight,
)
from fibnim.engines.guessing.positions import UNKNOWN, Array, Positions
from fibnim.engines.guessing.quantities import coefficients, form, ordered
from fibnim.engines.periods.guessing import Repetition, guess_period
from fibnim.language.printing import text_of
from fibnim.language.tree import FALSE, TRUE, Number, Tree, apply

ABOUT = "periods"

# A longer preperiod may have a period of its own.
_EARLY = 40
_REPEATS, _RUN = 16, 7


def suits(table: Positions) -> bool:
    return True


def guess(table: Positions) -> Iterator[Candidate]:
    # After a long preperiod, or along a form, it may be another pattern in disguise.
    found = repetition(table.box) if len(table.columns) == 1 else None
    plain = found is not None and (found.preperiod + found.period) * _REPEATS < len(table)
    for formula in formulas(table):
        yield Candidate(formula, plain=plain)


def formulas(table: Positions) -> Iterator[Tree]:
    terms = [*table.names]
    for heaps in dict.fromkeys([tuple(table.heaps), tuple(ordered(table))]):
        if 1 < len(heaps) <= 4:
            terms += [form(each, heaps) for each in coefficients(len(heaps), 4 // len(heaps))]
    sample = table.where(table.sample(500))
    for term in dict.fromkeys(terms):
        values = None if sample.along(term) is None else table.along(term)
        if values is not None and (formula := _formula(term, values, table.of_truths)):
            yield formula


def repetition(values: Array) -> Repetition | None:
    """One that is seen three times, and fills at least half of the values."""
    found = guess_period(values)
    if found is None or len(values) < found.preperiod + max(found.preperiod, 3 * found.period):
        return None
    return found


def _formula(term: Tree, values: Array, of_truths: bool) -> Tree | None:
    found = repetition(values)
    if found is None or (found.period > limits.CONSTANT_TABLE and not of_truths):
        return None
    early = values[: found.preperiod]
    if len(early) > max(_EARLY, found.period) and (before := _formula(term, early, of_truths)):
        usual = _usual(term, _cycle(values, found), found, of_truths)
        return chosen(apply("<", term, len(early)), before, usual)
    # Each change of value would take at least half a number to write.
    changes = np.count_nonzero(np.diff(values[: len(early) + found.period]))
    if changes > 2 * limits.CONSTANT_TABLE:
        return None
    return (_set if of_truths else _function)(term, values, found)


def _usual(term: Tree, cycle: Array, found: Repetition, of_truths: bool) -> Tree:
    return _residues(term, cycle) if of_truths else min(_spellings(term, cycle, found), key=weight)


def _cycle(values: Array, found: Repetition) -> Array:
    """What the values below one period would be, had they always repeated."""
    laps = -(-found.preperiod // found.period)
    at = np.arange(found.period) + laps * found.period
    at -= found.period * (at >= len(values))
    return values[at] - found.rise * (at // found.period)


def _shortest(*spellings: Tree) -> Tree:
    return min(spellings, key=lambda tree: len(text_of(tree)))


def _set(term: Tree, values: Array, found: Repetition) -> Tree:
    cycle, early = _cycle(values, found), values[: found.preperiod]
    usual = np.resize(cycle, len(early))
    inside = _residues(term, cycle)
    extra = np.flatnonzero((early == 1) & (usual != 1))
    missing = np.flatnonzero((early == 0) & (usual == 1))
    by_exceptions = either(_listed(term, extra), both(inside, negated(_listed(term, missing))))
    start = 1 + max([*missing, -1])
    late = both(apply(">=", term, int(start)), inside) if start else inside
    members = np.union1d(extra, np.flatnonzero(early[:start] == 1))
    return _shortest(by_exceptions, either(_listed(term, members), late))


def _listed(term: Tree, numbers: Array) -> Tree:
    """A long run of numbers is given by its ends."""
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    if len(numbers) > 1 and not runs[1:] and numbers[0] == 0:
        return apply("<=", term, int(numbers[-1]))
    spans = [
        both(*[apply("<=", int(run[0]), term)] * int(run[0] > 0), apply("<=", term, int(run[-1])))
        for run in runs
        if len(run) >= _RUN
    ]
    return either(*spans, among(term, (n for run in runs if len(run) < _RUN for n in run)))


def _residues(term: Tree, cycle: Array) -> Tree:
    inside, outside = np.flatnonzero(cycle == 1), np.flatnonzero(cycle == 0)
    if not len(inside) or not len(outside):
        return TRUE if len(inside) else FALSE
    residue = apply("%", term, len(cycle))
    if len(inside) > 3 and len(inside) > 2 * len(outside):
        return negated(_listed(residue, outside))
    return among(residue, inside) if len(inside) < 4 else _listed(residue, inside)


def _function(term: Tree, values: Array, found: Repetition) -> Tree | None:
    cycle = _cycle(values, found)
    usual = min(_spellings(term, cycle, found), key=weight)
    early = values[: found.preperiod]
    laps, residues = np.divmod(np.arange(len(early)), found.period)
    odd = np.flatnonzero((early != cycle[residues] + found.rise * laps) & (early != UNKNOWN))
    if not len(odd):
        return usual
    if odd[-1] >= limits.CONSTANT_TABLE:
        return None
    listed = table_entry(np.maximum(early[: odd[-1] + 1], 0), term)
    by_table = chosen(apply("<=", term, int(odd[-1])), listed, usual)
    if len(np.unique(early[odd])) > 12:
        return by_table
    for value in np.unique(early[odd])[::-1]:
        usual = chosen(_listed(term, odd[early[odd] == value]), Number(int(value)), usual)
    return _shortest(usual, by_table)


def _spellings(term: Tree, cycle: Array, found: Repetition) -> Iterator[Tree]:
    period, _, rise = found
    residue, steps = apply("%", term, period), np.arange(period)
    if period == 1:
        yield linear([(rise, term)], int(cycle[0]))
    if rise == 0:
        yield table_entry(cycle, residue)
        for size in range(1, period):
            if np.array_equal(cycle, steps // size):
                yield divided(residue, size)
            if np.array_equal(cycle, steps % size):
                yield apply("%", residue, size)
        return
    yield linear([(rise, divided(term, period)), (1, table_entry(cycle, residue))])
    if rise % period == 0:
        offsets = table_entry(cycle - rise // period * steps, residue)
        yield linear([(rise // period, term), (1, offsets)])
    for offset in range(-period, period):
        if np.array_equal(cycle, (rise * steps + offset) // period):
            yield divided(plus(linear([(rise, term)]), offset), period)
    for size in range(1, min(period, 50)):
        if np.array_equal(cycle, steps % size):
            low = apply("%", term if period % size == 0 else residue, size)
            yield linear([(rise, divided(term, period)), (1, low)])
