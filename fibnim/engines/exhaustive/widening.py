"""Widening a swept box for as long as a budget of measured steps lasts.

An estimate must allow for the worst: every case meets the premise, and no loop ends early. So the
estimated box is only where a sweep starts.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

from fibnim.engines.compiler.boxes import Box, boxes_between, size_of
from fibnim.engines.exhaustive.scanner import Scanned, Scanner
from fibnim.errors import LimitExceeded

# A search that fails after this many cases of this many steps each was only too long for us.
_MANY_CASES, _LONG_SEARCH = 50, 30_000


@dataclass
class Widened:
    """`scanned` has the cases that `bound` adds. Its `limit` says why it went no further."""

    bound: int
    scanned: Scanned = field(default_factory=Scanned)


def widen(scanner: Scanner, box_to: Callable[[int], Box], bound: int, target: int) -> Widened:
    """From `box_to(bound)`, which has been swept, towards `box_to(target)`."""
    result, budget, last_cost = Widened(bound), scanner.budget, 0
    total = result.scanned
    for rung in _rungs(bound, target):
        before, inner = budget.spent, box_to(result.bound)
        long_searches = (
            not scanner.unsettled and _MANY_CASES <= total.cases <= before // _LONG_SEARCH
        )
        try:
            added = _scan_between(scanner, inner, box_to(rung))
        except LimitExceeded as error:
            total.limit = str(error)
            break
        if added.limit:
            total.limit = added.limit
            rung, added = _short_of(scanner, box_to, result.bound, rung, added)
        elif long_searches and scanner.unsettled and added.stopped_at is None:
            scanner.unsettled, total.limit = 0, "its searches grow too long"
            break
        result.bound, total.stopped_at = rung, added.stopped_at
        total.cases, total.met = total.cases + added.cases, total.met + added.met
        total.example = total.example or added.example
        if total.stopped_at is not None:
            total.limit = ""
        if total.stopped_at is not None or total.limit:
            break
        cost = budget.spent - before
        # A box that cannot be finished would count for nothing, unless it is a single range.
        if len(inner) > 1 and rung < target and last_cost and cost > budget.left:
            total.limit = budget.shortage
            break
        last_cost = cost
    return result


def _rungs(bound: int, target: int) -> Iterator[int]:
    """Round numbers past `bound`, and lastly `target`."""
    for scale in count():
        for tenths in (10, 15, 20, 30, 50, 70):
            if (rung := min(tenths * 10**scale // 10, target)) > bound:
                yield (bound := rung)
            if bound >= target:
                return


def _scan_between(scanner: Scanner, inner: Box, outer: Box) -> Scanned:
    """Of several failures, the first in the outer box's order."""
    total, failures = Scanned(), []
    for box in boxes_between(inner, outer):
        found = scanner.scan(box, 0, size_of(box))
        total.cases, total.met = total.cases + found.cases, total.met + found.met
        total.example = total.example or found.example
        if found.limit:
            total.stopped_at, total.limit = found.stopped_at, found.limit
            break
        if found.stopped_at is not None:
            failures.append(found.stopped_at)
    if failures:
        total.stopped_at, total.limit = min(failures, key=lambda case: tuple(case.values())), ""
    return total


def _short_of(
    scanner: Scanner, box_to: Callable[[int], Box], bound: int, rung: int, stopped: Scanned
) -> tuple[int, Scanned]:
    """The largest bound that leaves out the case that was past a limit, and what it adds."""
    inner = box_to(bound)
    while stopped.limit:
        case, fits = stopped.stopped_at or {}, bound
        while rung - fits > 1:
            middle = (fits + rung) // 2
            if all(case[name] <= high for name, (_, high) in box_to(middle).items()):
                rung = middle
            else:
                fits = middle
        rung = fits
        if len(inner) == 1:
            return rung, Scanned(stopped.cases, stopped.met, stopped.example)
        if scanner.budget.left <= 0:
            return bound, Scanned()
        stopped = _scan_between(scanner, inner, box_to(rung))
    return rung, stopped
