"""Which claims are tried under which rules, and what is expected of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from fibnim.claims.claim import Claim
from fibnim.claims.verdicts import Evidence, Result, Verdict
from fibnim.errors import InvalidInput
from fibnim.games.caps import Factor, Rule

_STAND_IN = Factor(Fraction(2))


@dataclass(frozen=True)
class Row:
    """`rule` is None for all factors together, and for a claim about another game."""

    claim: Claim
    rule: Rule | None

    @property
    def over_factors(self) -> bool:
        return self.rule is None and not self.claim.is_about_another_game

    @property
    def some_rule(self) -> Rule:
        """A rule to evaluate under, where any will do."""
        return self.rule or _STAND_IN

    @property
    def where(self) -> str:
        if self.rule is not None:
            return self.rule.title
        return "all factors" if self.over_factors else "no factor"

    def result(self, expected: Verdict, evidence: Sequence[Evidence]) -> Result:
        claim, rule = self.claim, self.rule
        return Result(
            claim=claim.name,
            about=claim.about,
            statement=str(claim.statement),
            domain=claim.statement.domain,
            factor=None if rule is None else rule.factor,
            rule=None if rule is None or rule.factor is not None else str(rule),
            where=self.where,
            expected=expected,
            evidence=tuple(evidence),
        )


def select_rows(
    claims: Sequence[Claim], rules: Sequence[Rule], *, chosen: bool, over_factors: bool = False
) -> tuple[list[Row], list[str]]:
    """The rows, and notes on what was left out. `chosen` says that the caller named the rules."""
    rows, left_out = [], []
    for claim in claims:
        applicable: Sequence[Rule | None]
        if claim.is_about_another_game:
            applicable = [None]
        elif claim.factors is not None:
            own = [Factor(factor) for factor in claim.factors]
            applicable = [rule for rule in rules if rule in own] if chosen else own
        else:
            applicable = [r for r in rules if r.factor is not None or not claim.needs_factor]
            applicable = [*applicable, None] if over_factors else applicable
        rows += [Row(claim, rule) for rule in applicable]
        if not applicable:
            left_out.append(claim.name)
    if rules[0].factor is None:
        why = f"about the factor or the lag, which {rules[0].title} does not have"
    else:
        why = "only for other factors"
    if not rows:
        raise InvalidInput(
            f"nothing to check: {', '.join(left_out)} is {why}; choose another factor or claim"
        )
    return rows, [f"Left out, as {why}: {', '.join(left_out)}."] if left_out else []
