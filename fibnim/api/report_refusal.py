"""Why a report is refused, and the lines of a claim file that would state what was found."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from fibnim.claims.claim import Claim
from fibnim.claims.verdicts import SUPPORT, Result, Run, Verdict
from fibnim.errors import Exit
from fibnim.reading import quoted
from fibnim.report.wording import headline

_NAMED = 10


def surprises(run: Run) -> list[str]:
    return [
        f"{headline(result)}: {result.decisive.summary}"
        for result in run.results
        if result.exit_code == Exit.UNEXPECTED
    ]


def refusal(run: Run, own: Sequence[Claim]) -> list[str]:
    """The surprises, and how to mend those among the `own` claims of the caller's files."""
    lines = [f"  {line}" for line in _first(surprises(run))]
    surprising = {r.claim for r in run.results if r.exit_code == Exit.UNEXPECTED}
    remedies = (
        _remedy(claim, [result for result in run.results if result.claim == claim.name])
        for claim in own
        if claim.name in surprising
    )
    return [*lines, *_first(list(filter(None, remedies)))]


def _first(lines: list[str]) -> list[str]:
    more = len(lines) - _NAMED
    return lines[:_NAMED] + [f"and {more:,} more"] * (more > 0)


def _remedy(claim: Claim, results: Sequence[Result]) -> str | None:
    held = [result for result in results if result.verdict in SUPPORT]
    refuted = [result for result in results if result.verdict is Verdict.REFUTED]
    lines = {}
    if not held:
        lines["expect"] = Verdict.REFUTED.value
    else:
        weakest = min((result.verdict for result in held), key=SUPPORT.index)
        if claim.expect not in SUPPORT[: SUPPORT.index(weakest) + 1]:
            lines["expect"] = weakest.value
        if refuted or claim.refuted_when is not None:
            fails = {r.factor: r.verdict is Verdict.REFUTED for r in (*held, *refuted) if r.factor}
            lines["refuted_when"] = _condition(fails)
    if not lines:
        return None
    return (
        f"If that is meant, give the claim {quoted(claim.name)} in {claim.origin} "
        + ("this line" if len(lines) == 1 else "these lines")
        + f", in place of any {' and '.join(lines)} that it has:"
        + "".join(f'\n  {key} = "{value}"' for key, value in lines.items())
    )


def _condition(fails: Mapping[Fraction, bool]) -> str:
    """A condition on the factor that holds at just the factors where the claim fails.

    >>> _condition({Fraction(2): False, Fraction(5, 2): True, Fraction(3): True})
    '2 * factor >= 5'
    """
    runs = list(_runs(fails))
    if len(runs) > 1:
        for sign, at_integers in (("!=", False), ("==", True)):
            if all((f.denominator == 1) == (at_integers == bad) for f, bad in fails.items()):
                return f"factor {sign} floor(factor)"
    return " or ".join(runs) or "False"


def _runs(fails: Mapping[Fraction, bool]) -> Iterator[str]:
    factors = sorted(fails)
    for failing, group in groupby(factors, fails.__getitem__):
        run = list(group)
        if failing and len(run) == 1:
            yield _compared("==", run[0])
        elif failing:
            ends = [_compared(">=", run[0])] * (run[0] != factors[0])
            ends += [_compared("<=", run[-1])] * (run[-1] != factors[-1])
            yield " and ".join(ends)


def _compared(sign: str, factor: Fraction) -> str:
    scale = f"{factor.denominator} * " * (factor.denominator > 1)
    return f"{scale}factor {sign} {factor.numerator}"
