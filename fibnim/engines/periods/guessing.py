"""Guessing a period from a table. Only the kernel's check makes it true."""

from typing import NamedTuple

import numpy as np

from fibnim.kernel.periods.certificate import Array


class Repetition(NamedTuple):
    period: int
    preperiod: int
    rise: int


def guess_period(values: Array) -> Repetition | None:
    """The least period with which the last quarter repeats, and the first entry that keeps to it.

    >>> guess_period(np.array([7, 7] + [n // 3 for n in range(30)]))
    Repetition(period=3, preperiod=2, rise=1)
    """
    # Differences hide a rise. Only a byte of each is compared at first.
    backwards = np.diff(values[::-1].astype(np.uint8)).tobytes()
    tail = len(backwards) // 4
    period = backwards.find(backwards[:tail], 1)
    if not tail or period < 0:
        return None
    gains = np.subtract(values[period:], values[:-period], dtype=np.int64, casting="unsafe")
    kept = gains[::-1] == gains[-1]
    repeated = len(kept) if kept.all() else int(kept.argmin())
    return Repetition(period, len(kept) - repeated, int(gains[-1])) if repeated >= tail else None
