"""The census of numerals."""

from collections.abc import Iterable
from fractions import Fraction

from fibnim import limits
from fibnim.api.inputs import FactorLike, SizeLike
from fibnim.engines.census import take_census
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Factor
from fibnim.integers import brief
from fibnim.numerals.census import CensusRow
from fibnim.numerals.recurrence import require_provable
from fibnim.numerals.system import Numerals
from fibnim.progress import Progress, silent
from fibnim.reading import read_factors, read_progress, read_size

CENSUS_FACTORS = (*range(1, 9), Fraction(7, 2))
CENSUS_MAX_HEAP = 4_000


def census(
    *,
    factor: FactorLike | Iterable[FactorLike] | None = None,
    max_heap: SizeLike = CENSUS_MAX_HEAP,
    progress: Progress = silent,
) -> list[CensusRow]:
    """Count the gaps and lengths of the numerals of heaps 1 to `max_heap`, a row for each factor.

    The factors are 1 to 8 and 7/2 unless given. It raises `Refused` if a least gap is not the
    factor's floor, if the reference solver and the move rule disagree on a position to heap 220,
    if the digits do not follow their recurrence, or if factor 2 is not Zeckendorf's system.

    >>> (row,) = census(factor=3)
    >>> row.least_gap, row.least_gap_count, row.commonest_gap, row.lag
    (3, 379, 4, 4)
    """
    progress = read_progress(progress)
    factors = read_factors(CENSUS_FACTORS if factor is None else factor)
    if not factors:
        raise InvalidInput("the list of factors is empty; give one, or leave the option out")
    bound = read_size(max_heap, "the largest heap", least=1)
    if bound > limits.CENSUS_HEAP:
        raise LimitExceeded(
            f"a census goes up to heap {brief(limits.CENSUS_HEAP)}, not {brief(bound)}; "
            "use a smaller bound"
        )
    require_provable(max(factors))
    return [take_census(c, Factor(c), Numerals(Factor(c)), bound, progress) for c in factors]
