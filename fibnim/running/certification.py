"""Checking everything that a factor's certificate says.

The recurrence comes in as a claim to be checked, and nothing here searches for one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fibnim.claims.claim import Claim
from fibnim.claims.evidence import Proved
from fibnim.claims.files import catalogue_claim
from fibnim.claims.verdicts import Evidence, Result, Verdict
from fibnim.engines.engine import OneRule
from fibnim.engines.induction.library import new_library, with_certificate
from fibnim.engines.induction.proving import catalogue_theorem
from fibnim.engines.induction.stuck import refused
from fibnim.games.caps import Factor
from fibnim.kernel.check import check
from fibnim.kernel.induction.checker import Induction, Library
from fibnim.kernel.induction.proof import Proof, Use
from fibnim.kernel.theorem import Goal, NotProved, Theorem
from fibnim.kernel.window import WindowRejected, check_window
from fibnim.language.statement import read_statement
from fibnim.language.tree import Name
from fibnim.numerals.recurrence import Recurrence
from fibnim.progress import Progress, silent
from fibnim.running.rows import Row

_CLAIMS = ("pair-rule", "opener-loses-on-digits", "least-gap-is-floor-of-factor")
RECURRENCE_CLAIM = "certified-recurrence"


@dataclass(frozen=True)
class Certification:
    """The last row is the recurrence's. `theorems` has those that were proved."""

    recurrence: Recurrence
    rows: tuple[Row, ...]
    results: tuple[Result, ...]
    theorems: tuple[Theorem, ...]

    @property
    def complete(self) -> bool:
        return len(self.theorems) == len(self.rows)

    def with_lean(self) -> "Certification":
        """The same, once Lean's kernel has checked the theorems and this certificate."""
        from fibnim.engines.lean.engine import certified

        more = certified(self.recurrence, [theorem.goal for theorem in self.theorems])
        results = (
            replace(result, evidence=(*result.evidence, *evidence))
            for result, evidence in zip(self.results, more, strict=True)
        )
        return replace(self, results=tuple(results))


def certify(
    claimed: Recurrence, progress: Progress = silent, library: Library | None = None
) -> Certification:
    """Raises `WindowRejected` if the recurrence or its interval is false.

    Share one `library` among factors, and its lemmas are checked only once.
    """
    rule, library = Factor(claimed.factor), library or new_library()
    claims = _claims(claimed)
    progress("checking the window", 0, len(claims) + 1)
    check_window(claimed)
    rows, results, theorems = tuple(Row(claim, OneRule(rule)) for claim in claims), [], []
    for done, row in enumerate(rows, 1):
        progress(f"proving {row.claim.name}", done, len(claims) + 1)
        try:
            theorems.append(_theorem(row.claim, claimed, library))
            evidence = Evidence.of("induction", Proved(theorems[-1]))
        except NotProved as failure:
            evidence = Evidence.of("induction", refused(failure))
        results.append(row.result(Verdict.PROVED, [evidence]))
    return Certification(claimed, rows, tuple(results), tuple(theorems))


def require_its_theorems(claimed: Recurrence, theorems: Sequence[Theorem]) -> None:
    """Raises `WindowRejected` unless `theorems` are the ones that `certify` would prove."""
    goals = [(each.goal.statement, each.goal.rule) for each in theorems]
    if goals != [(claim.statement, Factor(claimed.factor)) for claim in _claims(claimed)]:
        raise WindowRejected(f"its theorems are not those of factor {claimed.factor}")


def _claims(claimed: Recurrence) -> list[Claim]:
    lag, start = claimed.lag, claimed.start
    holds = f"digit(k) == digit(k - 1) + digit(k - {lag}) and lag == {lag} and start == {start}"
    about = f"The digits follow the recurrence with lag {lag} from index {start}, and no sooner."
    recurrence = Claim(RECURRENCE_CLAIM, read_statement(holds, f"k >= {start}"), about)
    return [*map(catalogue_claim, _CLAIMS), recurrence]


def _theorem(claim: Claim, claimed: Recurrence, library: Library) -> Theorem:
    rule, statement = Factor(claimed.factor), claim.statement
    if claim.name != RECURRENCE_CLAIM:
        return catalogue_theorem(claim.name, rule, library)
    proof = with_certificate(Proof((Use("recurrence", (Name("k"),)),)), claimed.lag, claimed.start)
    return check(Goal(claim.name, statement, rule), Induction(proof, library, {"k": claimed.start}))
