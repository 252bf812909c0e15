"""Numbering the cases of a box of ranges in ascending order, the last variable fastest."""

from collections.abc import Iterator, Mapping
from math import prod
from typing import TypeAlias

Box: TypeAlias = Mapping[str, tuple[int, int]]
"""Each variable's range, with both ends included."""


def size_of(box: Box) -> int:
    return prod(high - low + 1 for low, high in box.values())


def case_at(box: Box, number: int) -> dict[str, int]:
    values = []
    for low, high in reversed(list(box.values())):
        number, offset = divmod(number, high - low + 1)
        values.append(low + offset)
    return dict(zip(box, reversed(values), strict=True))


def number_of(box: Box, case: Mapping[str, int]) -> int:
    number = 0
    for name, (low, high) in box.items():
        number = number * (high - low + 1) + case[name] - low
    return number


def cases_from(box: Box, number: int) -> Iterator[dict[str, int]]:
    """Case `number` and all after it.

    >>> list(cases_from({"n": (1, 2), "q": (5, 6)}, 1))
    [{'n': 1, 'q': 6}, {'n': 2, 'q': 5}, {'n': 2, 'q': 6}]
    """
    case = case_at(box, number)
    wheels = list(reversed(list(box.items())))
    while True:
        yield dict(case)
        for name, (low, high) in wheels:
            if case[name] < high:
                case[name] += 1
                break
            case[name] = low
        else:
            return


def leading_box(box: Box, first: int, count: int) -> Box:
    """The longest run from case `first`, of at most `count` cases, that is itself a box.

    >>> leading_box({"n": (1, 9), "q": (1, 5)}, 5, 12)
    {'n': (2, 3), 'q': (1, 5)}
    """
    case = case_at(box, first)
    leading, size = {name: (value, value) for name, value in case.items()}, 1
    for name, (low, high) in reversed(list(box.items())):
        leading[name] = case[name], min(high, case[name] + count // size - 1)
        if leading[name] != (low, high):
            break
        size *= high - low + 1
    return leading


def boxes_between(inner: Box, outer: Box) -> Iterator[Box]:
    """The cases of `outer` that are not in `inner`, which has the same lows."""
    before: dict[str, tuple[int, int]] = {}
    for name, (_, high) in inner.items():
        if high < outer[name][1]:
            yield {**outer, **before, name: (high + 1, outer[name][1])}
        before[name] = inner[name]
