"""The parts of a report that are not claims: the census, the recurrences and the figures' data."""

from collections.abc import Sequence
from fractions import Fraction

from fibnim.api.census import CENSUS_MAX_HEAP, census
from fibnim.api.cutoffs import cutoffs
from fibnim.api.grundy import heap_values
from fibnim.api.inputs import DEFAULT_FACTOR
from fibnim.engines.census import first_heap_with_a_gap
from fibnim.engines.induction.library import new_library
from fibnim.games.caps import Factor
from fibnim.games.grundy import grundy_reach
from fibnim.games.least_win import LeastWins
from fibnim.numerals.census import tally
from fibnim.numerals.recurrence import find_recurrence
from fibnim.numerals.system import Numerals
from fibnim.progress import Progress
from fibnim.report.written.document import Survey
from fibnim.running.certification import certify

_CUTOFFS_UP_TO = 10
_MAP_HEAP = 60
_GRUNDY_HEAP = 100_000


def take_survey(factors: Sequence[Fraction], max_heap: int, progress: Progress) -> Survey:
    """Raises `Refused` if the census or a certificate does."""
    factors = sorted(factors)
    rows = census(
        factor=factors,
        max_heap=max(CENSUS_MAX_HEAP, first_heap_with_a_gap(factors[-1])),
        progress=lambda doing, done, total: progress(f"the census of {doing}", done, total),
    )
    certifications, library = [], new_library()
    for done, factor in enumerate(factors):
        progress(f"certifying factor {factor}", done, len(factors))
        certifications.append(certify(find_recurrence(factor), library=library))
    listed = cutoffs(_CUTOFFS_UP_TO, jobs=1, progress=progress)
    pictured = DEFAULT_FACTOR if DEFAULT_FACTOR in factors else factors[0]
    rule = Factor(pictured)
    least_wins = LeastWins(rule)
    # A tenth of the reach keeps a large factor's picture quick.
    last = max(min(_GRUNDY_HEAP, max_heap, grundy_reach(rule) // 10), _MAP_HEAP)
    return Survey(
        census=rows,
        certifications=certifications,
        steps=[(interval, _least_gap(interval.low)) for interval in listed.intervals],
        steps_up_to=listed.up_to,
        pictured=pictured,
        least_wins=[least_wins.least(heap) for heap in range(1, _MAP_HEAP + 1)],
        grundy=heap_values(rule, last, last, progress),
    )


def _least_gap(factor: Fraction) -> int:
    gaps, _ = tally(Numerals(Factor(factor)).up_to(CENSUS_MAX_HEAP), CENSUS_MAX_HEAP)
    return min(gaps)
