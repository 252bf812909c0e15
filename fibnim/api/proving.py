"""Proving one factor's theorems."""

from dataclasses import dataclass
from fractions import Fraction
from os import PathLike

from fibnim.answers import NotYesOrNo
from fibnim.api.inputs import FactorLike
from fibnim.claims.verdicts import Result, Verdict
from fibnim.errors import InternalError
from fibnim.games.caps import Factor
from fibnim.kernel.window import WindowRejected
from fibnim.numerals.growth import ALGEBRA_LAG, Algebra, algebra, growth_root
from fibnim.numerals.recurrence import find_recurrence, require_provable
from fibnim.numerals.system import numerals_of
from fibnim.progress import Progress, silent
from fibnim.reading import read_factor, read_flag, read_path, read_progress
from fibnim.running.certification import certify
from fibnim.store.factors import factor_files
from fibnim.store.folder import require_room_for_factor
from fibnim.writing import PROOF_FOLDER, write_folder


@dataclass(frozen=True)
class FactorProof(NotYesOrNo):
    """The lag, start and interval are certified for all n only if `verdict` is proved.

    `interval` and `growth_root` each include their low end and exclude their high end. `algebra` is
    None where the lag is too large for it.
    """

    verdict: Verdict
    factor: Fraction
    lag: int
    start: int
    interval: tuple[Fraction, Fraction]
    growth_root: tuple[Fraction, Fraction]
    algebra: Algebra | None
    results: tuple[Result, ...]


def prove(
    factor: FactorLike,
    *,
    out: str | PathLike[str] | None = None,
    lean: bool = False,
    progress: Progress = silent,
) -> FactorProof:
    """Prove the pair rule, the opener and the least gap at `factor`, and certify its recurrence.

    The folder `out` is written only if everything is proved.

    >>> proof = prove(3)
    >>> print(proof.verdict, proof.lag, proof.start, *proof.interval)
    proved 4 5 3 7/2
    """
    value, lean, progress = read_factor(factor), read_flag(lean, "lean"), read_progress(progress)
    folder = None if out is None else read_path(out, "out")
    require_provable(value)
    if lean:
        from fibnim.engines.lean import require_factor_in_reach, require_lean

        require_factor_in_reach(value)
        require_lean()
    if folder is not None:
        require_room_for_factor(folder, value)
    progress("finding the recurrence", 0, 1)
    found = find_recurrence(value)
    try:
        certification = certify(found, progress)
    except WindowRejected as error:
        raise InternalError(f"the recurrence that was found does not check: {error}") from error
    if lean and certification.complete:
        progress("checking in Lean", 0, 1)
        certification = certification.with_lean()
    small = found.lag <= ALGEBRA_LAG
    proof = FactorProof(
        verdict=Verdict.PROVED if certification.complete else Verdict.UNKNOWN,
        factor=value,
        lag=found.lag,
        start=found.start,
        interval=(found.low, found.high),
        growth_root=growth_root(found.lag),
        algebra=algebra(found, numerals_of(Factor(value)).first(found.start)) if small else None,
        results=certification.results,
    )
    if folder is not None and certification.complete:
        require_room_for_factor(folder, value)
        write_folder(folder, factor_files(certification, lean=lean), PROOF_FOLDER)
    return proof
