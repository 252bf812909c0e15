"""A claim: a named statement, and what is expected of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from fibnim.claims.commands import follows_no_rule
from fibnim.claims.verdicts import Verdict
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.language.functions import Source
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import Tree
from fibnim.reading import quoted


@dataclass(frozen=True)
class Claim:
    name: str
    statement: Statement
    about: str = ""
    # The weakest verdict in its favour: unless more is asked, a claim is expected to hold.
    expect: Verdict = Verdict.SAMPLED
    refuted_when: Tree | None = None
    factors: tuple[Fraction, ...] | None = None
    # Earlier claims of its file to cite, and a measure for an induction. Both are only hints.
    uses: tuple[str, ...] = ()
    induct: Tree | None = None
    # The file that it came from, if it is a user's.
    origin: str | None = field(default=None, compare=False)
    # What `check` takes to state it again, if it needs the user's games.
    stated: tuple[str, ...] = field(default=(), compare=False)
    # It is the catalogue's.
    built_in: bool = False
    proof: Mapping[str, Any] | None = field(default=None, compare=False)
    # The engine without which a claim of the catalogue is only expected to be checked.
    engine: str | None = None

    @property
    def needs_factor(self) -> bool:
        """It has no meaning under a written rule."""
        return (
            Source.FACTOR in self.statement.sources
            or self.refuted_when is not None
            or self.factors is not None
        )

    @property
    def follows_no_rule(self) -> bool:
        return follows_no_rule(self.statement) and not self.needs_factor

    @property
    def expected_of_all_factors(self) -> Verdict:
        """One exception refutes it."""
        return self.expect if self.refuted_when is None else Verdict.REFUTED

    def expected(self, rule: Rule) -> Verdict:
        if self.refuted_when is None:
            return self.expect
        try:
            return Verdict.REFUTED if evaluate(self.refuted_when, Model(rule), {}) else self.expect
        except InvalidInput as error:
            raise InvalidInput(
                f"claim {quoted(self.name)}: refuted_when has no value at {rule.title}: {error}"
            ) from None
