"""Which claims are tried under which rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from fibnim import limits
from fibnim.claims.claim import Claim
from fibnim.claims.commands import command_for
from fibnim.claims.evidence import Refuted
from fibnim.claims.verdicts import Evidence, Result, Verdict
from fibnim.engines.engine import EveryFactor, NoRule, OneRule, Subject
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Factor, Rule
from fibnim.language.printing import text_of
from fibnim.language.tree import TRUE


@dataclass(frozen=True)
class Row:
    """A row that is not `shown` gives no result. It is proved only if a later one wants lemmas."""

    claim: Claim
    subject: Subject
    shown: bool = True

    @property
    def over_factors(self) -> bool:
        return isinstance(self.subject, EveryFactor)

    @property
    def where(self) -> str:
        return self.subject.title

    @property
    def expected(self) -> Verdict:
        if self.over_factors:
            return self.claim.expected_of_all_factors
        return self.claim.expected(self.subject.rule)

    def result(self, expected: Verdict, evidence: Sequence[Evidence]) -> Result:
        claim, rule = self.claim, self.subject.rule if isinstance(self.subject, OneRule) else None
        numeration = claim.statement.numeration
        return Result(
            claim=claim.name,
            about=claim.about,
            statement=str(claim.statement),
            domain=claim.statement.domain,
            factor=None if rule is None else rule.factor,
            rule=None if rule is None or rule.factor is not None else str(rule),
            where=self.where,
            expected=expected,
            evidence=tuple(map(self._with_own_command, evidence)),
            definitions=tuple(claim.statement.definitions),
            given=None if claim.statement.given == TRUE else text_of(claim.statement.given),
            numeration=None if numeration is None else numeration.spec,
            games=tuple(map(msgspec.to_builtins, claim.statement.entries)),
        )

    def _with_own_command(self, evidence: Evidence) -> Evidence:
        """An engine sees only the statement, and not where its games were written."""
        basis = evidence.basis
        if not (self.claim.stated and isinstance(basis, Refuted)):
            return evidence
        found = basis.refutation
        command = command_for(found.statement, found.rule, found.case, self.claim.stated)
        shown = replace(basis.counterexample, command=command)
        return Evidence.of(evidence.engine, replace(basis, counterexample=shown))


def select_rows(
    claims: Sequence[Claim], rules: Sequence[Rule], *, chosen: bool, over_factors: bool = False
) -> tuple[list[Row], list[str]]:
    """The rows, and notes on what was left out. `chosen` says that the caller named the rules."""
    rows, left_out = [], []
    for claim in claims:
        subjects = _subjects(claim, rules, chosen, over_factors)
        rows += [Row(claim, subject) for subject in subjects]
        if not subjects:
            left_out.append(claim.name)
        if len(rows) > limits.RESULTS:
            raise LimitExceeded(
                f"one run gives at most {limits.RESULTS:,} results, one for each claim at each "
                "factor; use fewer claims or factors"
            )
    if rules[0].factor is None:
        why = f"about the factor or the lag, which {rules[0].title} does not have"
    else:
        why = "only for other factors"
    if not rows:
        raise InvalidInput(
            f"nothing to check: {', '.join(left_out)} is {why}; choose another factor or claim"
        )
    return rows, [f"Left out, as {why}: {', '.join(left_out)}."] if left_out else []


def _subjects(claim: Claim, rules: Sequence[Rule], chosen: bool, together: bool) -> list[Subject]:
    if claim.follows_no_rule:
        return [NoRule()]
    if claim.factors is not None:
        own = dict.fromkeys(map(Factor, claim.factors))
        return [OneRule(rule) for rule in (rules if chosen else own) if rule in own]
    needs_factor = claim.needs_factor
    each: list[Subject] = [OneRule(r) for r in rules if r.factor is not None or not needs_factor]
    return [*each, EveryFactor()] if together else each
