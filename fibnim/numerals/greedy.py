"""Greedy numerals over any rising place values, which the claim language calls digits."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from itertools import accumulate, pairwise
from threading import Lock


class GreedyNumerals(ABC):
    """The digits are listed as far as they are asked for. One may be a term several times."""

    def __init__(self) -> None:
        self._digits = [1]
        self._last_numeral: tuple[int, list[int]] = 0, []
        # Threads may share a system. Digits are only ever appended, so reading needs no lock.
        self._listing = Lock()

    @abstractmethod
    def _extend(self, *, count: int = 0, heap: int = 0) -> None:
        """List at least `count` digits, the last of them at least `heap`."""

    @property
    def last_listed(self) -> int:
        return self._digits[-1]

    def digit(self, index: int) -> int:
        if index >= len(self._digits):
            with self._listing:
                self._extend(count=index + 1)
        return self._digits[index]

    def first(self, count: int) -> list[int]:
        self.digit(max(count - 1, 0))
        return self._digits[:count]

    def up_to(self, heap: int) -> list[int]:
        return self._digits[: self.top(heap) + 1]

    def top(self, heap: int) -> int:
        """The index of the largest digit within `heap`, or -1 at heap 0."""
        if heap > self._digits[-1]:
            with self._listing:
                self._extend(heap=heap)
        return bisect_right(self._digits, heap) - 1

    def indices(self, heap: int) -> list[int]:
        """The indices of the numeral's terms, largest first."""
        # A claim asks about one heap several times running.
        last_heap, found = self._last_numeral
        if heap != last_heap:
            digits, found, rest, index = self._digits, [], heap, self.top(heap)
            while rest:
                found.append(index)
                rest -= digits[index]
                index = bisect_right(digits, rest, 0, index + 1) - 1
            self._last_numeral = heap, found
        return found.copy()

    def numeral(self, heap: int) -> list[int]:
        """The greedy sum of digits that makes `heap`, largest term first."""
        return [self._digits[index] for index in self.indices(heap)]

    def figures(self, heap: int) -> list[int]:
        """How often each digit is a term, largest first. The numeral of 0 is empty."""
        counts = [0] * (self.top(heap) + 1)
        for index in self.indices(heap):
            counts[-1 - index] += 1
        return counts

    def shift(self, heap: int) -> int:
        return sum(self.digit(index + 1) for index in self.indices(heap))

    def is_tail(self, take: int, heap: int) -> bool:
        """`take` is the sum of the numeral's smallest few terms: none, some or all."""
        return take in accumulate(reversed(self.numeral(heap)), initial=0)

    def is_digit(self, heap: int) -> bool:
        return heap >= 1 and self.largest(heap) == heap

    def largest(self, heap: int) -> int:
        return self._digits[self.top(heap)]

    def smallest(self, heap: int) -> int:
        return self._digits[self.indices(heap)[-1]]

    def gaps(self, heap: int) -> list[int]:
        """The index gaps between neighbouring terms."""
        return [upper - lower for upper, lower in pairwise(self.indices(heap))]
