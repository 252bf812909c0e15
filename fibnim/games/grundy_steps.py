"""The compiled loops behind `games.grundy`, which describes the table that they work on.

A filling loop works from heap `first` towards `last`, and returns the first heap not done.
It stops early when `caps` might not hold another heap's steps, or when `effort` is used up.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fibnim.jit import Int32s, Int64s, Jitted

Values: TypeAlias = NDArray[np.uint16]

MAX_VALUE = 2**16 - 1
NOBODY = -1
# The columns of an offer: a heap, the first later heap that it no longer serves, the next offer.
HEAP, UNTIL, NEXT = range(3)
# What `by_nearest_heaps` keeps between calls.
HIGHEST_VALUE, FREE_OFFER, UNUSED_OFFER = range(3)


@Jitted
def by_nearest_heaps(
    starts: Int32s,
    caps: Int32s,
    values: Values,
    first: int,
    last: int,
    effort: int,
    least_take: Int32s,
    calendar: Int32s,
    offers: Int32s,
    nearest: Int32s,
    kept: Int64s,
) -> int:
    """For a cap that never falls. `least_take[q]` is the least take whose cap is at least q.

    As n grows, the move from n to heap m passes through m's steps in order, so each step offers
    its value to an interval of heaps. `nearest[v]` lists the live offers of value v, nearest heap
    first. An offer that a nearer one outlasts is dropped, so the first also expires first.

    `calendar[n]` lists the heaps whose next step comes into use at n. Once n is done, the same
    entry links n into a later heap's list.
    """
    never = last + 1
    highest, free, unused = kept[HIGHEST_VALUE], kept[FREE_OFFER], kept[UNUSED_OFFER]
    heap, size = first, int(starts[first])
    while heap <= last and effort > 0 and size + highest + 2 <= len(caps) and highest < MAX_VALUE:
        waking = int(calendar[heap])
        while waking != NOBODY:
            source, waking = waking, int(calendar[waking])
            step, end, until = int(starts[source]), starts[source + 1], never
            while step + 1 < end:
                begins = source + int(least_take[caps[step + 1]])
                if begins > heap:
                    until = min(begins, never)
                    break
                step += 1
            if until < never:
                calendar[source], calendar[until] = calendar[until], source

            value = values[step]
            nearer, farther = NOBODY, int(nearest[value])
            while farther != NOBODY and offers[farther, HEAP] > source:
                nearer, farther = farther, int(offers[farther, NEXT])
                effort -= 1
            if nearer != NOBODY and offers[nearer, UNTIL] >= until:
                continue
            while farther != NOBODY and offers[farther, UNTIL] <= until:
                outlasted, farther = farther, int(offers[farther, NEXT])
                offers[outlasted, NEXT], free = free, outlasted
            if free == NOBODY:
                offer, unused = unused, unused + 1
            else:
                offer, free = free, int(offers[free, NEXT])
            offers[offer, HEAP], offers[offer, UNTIL], offers[offer, NEXT] = source, until, farther
            if nearer == NOBODY:
                nearest[value] = offer
            else:
                offers[nearer, NEXT] = offer

        # The value passes v at the least cap that reaches every value up to v.
        caps[size], values[size] = 0, 0
        cap, gapless = 0, True
        for wanted in range(highest + 1):
            offer = int(nearest[wanted])
            while offer != NOBODY and offers[offer, UNTIL] <= heap:
                nearest[wanted] = offers[offer, NEXT]
                offers[offer, NEXT], free = free, offer
                offer = int(nearest[wanted])
            if offer == NOBODY:
                gapless = False
            elif gapless:
                take = heap - int(offers[offer, HEAP])
                size += take > cap
                cap = max(cap, take)
                caps[size], values[size] = cap, wanted + 1
        highest = max(highest, int(values[size]))
        size += 1
        starts[heap + 1] = size
        calendar[heap], calendar[heap + 1] = calendar[heap + 1], heap
        effort -= highest + 16
        heap += 1
    kept[HIGHEST_VALUE], kept[FREE_OFFER], kept[UNUSED_OFFER] = highest, free, unused
    return heap


@Jitted
def by_each_take(
    starts: Int32s,
    caps: Int32s,
    values: Values,
    first: int,
    last: int,
    effort: int,
    replies: Int32s,
) -> int:
    """For any rule, in quadratic time: raise the cap by one, and find the least value unseen."""
    seen_from = np.full(last + 2, NOBODY, np.int32)
    heap, size = first, int(starts[first])
    while heap <= last and effort > 0 and size + heap + 1 <= len(caps):
        caps[size], values[size] = 0, 0
        size += 1
        unseen = 0
        for take in range(1, heap + 1):
            low, high = int(starts[heap - take]), int(starts[heap - take + 1])
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if caps[middle] <= replies[take] else (low, middle)
            seen_from[values[low]] = heap
            if seen_from[unseen] == heap:
                while seen_from[unseen] == heap:
                    unseen += 1
                caps[size], values[size] = take, unseen
                size += 1
        starts[heap + 1] = size
        effort -= 8 * heap
        heap += 1
    return heap


@Jitted
def forget_idle_steps(
    starts: Int32s, caps: Int32s, values: Values, first: int, last: int, least_take: Int32s
) -> None:
    """Squeeze out the steps of heaps below `first` that serve no heap from `first` to `last`."""
    size = 0
    for source in range(first):
        begin, end = starts[source], starts[source + 1]
        starts[source] = size
        for step in range(begin, end):
            if source + least_take[caps[step]] > last:
                break
            if step + 1 == end or source + least_take[caps[step + 1]] >= first:
                caps[size], values[size] = caps[step], values[step]
                size += 1
    starts[first] = size


@Jitted
def read_column(
    starts: Int32s, caps: Int32s, values: Values, first: int, asked: Int64s, column: Values
) -> None:
    """Entry i of `column` becomes the value of heap `first` + i at the cap `asked[i]`."""
    for place in range(len(column)):
        step = starts[first + place + 1] - 1
        while caps[step] > asked[place]:
            step -= 1
        column[place] = values[step]
