"""The certified list of cutoffs."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import floor

from fibnim.api.inputs import FactorLike, SizeLike
from fibnim.engines.cutoffs import check_chain, check_windows
from fibnim.numerals.cutoffs import find_intervals, require_listable
from fibnim.numerals.recurrence import Recurrence
from fibnim.progress import Progress, silent
from fibnim.reading import read_factor, read_progress, read_size
from fibnim.running.executors import Workers, run_units

_FACTORS_A_UNIT = 10
# Below this bound, starting other processes takes longer than it saves.
_SHARED_FROM = 250


@dataclass(frozen=True)
class Cutoffs:
    """Certified intervals that run end to end from factor 1. The last one holds `up_to`.

    `solvers` proved the lemma that carries each interval's window on to every index.
    """

    up_to: Fraction
    intervals: tuple[Recurrence, ...]
    solvers: tuple[str, ...]

    @property
    def cutoffs(self) -> list[Fraction]:
        return [interval.low for interval in self.intervals]

    def __repr__(self) -> str:
        return f"<{len(self.intervals):,} certified cutoffs up to {self.up_to}>"


def cutoffs(
    up_to: FactorLike,
    *,
    jobs: SizeLike | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Cutoffs:
    """Every factor up to `up_to` at which the digits change, with its recurrence certified.

    It raises `Refused` if a certificate fails, and `Undecided` if the lemma is not proved.

    >>> found = cutoffs(3)
    >>> [(str(interval.low), str(interval.high), interval.lag) for interval in found.intervals]
    [('1', '2', 1), ('2', '5/2', 2), ('5/2', '3', 3), ('3', '7/2', 4)]
    """
    # Workers import this module too, and have no use for the proofs.
    from fibnim.engines.induction.library import require_window_lemma

    bound, progress = read_factor(up_to, "the bound"), read_progress(progress)
    require_listable(bound)
    if jobs is not None:
        workers = Workers(read_size(jobs, "the number of jobs", least=1), scheduler)
    else:
        workers = Workers(1 if bound < _SHARED_FROM else None, scheduler)
    progress("proving the window lemma", 0, 1)
    solvers = require_window_lemma()
    firsts = range(1, floor(bound) + 1, _FACTORS_A_UNIT)
    units = [partial(_certified_from, first, bound) for first in firsts]
    spans = run_units(units, workers, progress, "certifying intervals")
    intervals = tuple(interval for span in spans for interval in span)
    check_chain(intervals, bound)
    return Cutoffs(bound, intervals, solvers)


def _certified_from(first: int, bound: Fraction) -> list[Recurrence]:
    """The intervals that start from `first`, and before the next unit's first factor."""
    end = first + _FACTORS_A_UNIT
    found = list(find_intervals(Fraction(first), min(Fraction(end), bound)))
    if found[-1].low == end:
        del found[-1]
    if found[0].low < first:
        del found[0]
    check_windows(found)
    return found
