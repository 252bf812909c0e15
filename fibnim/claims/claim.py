"""A claim: a named statement, and what is expected of it."""

from dataclasses import dataclass
from fractions import Fraction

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

    @property
    def needs_factor(self) -> bool:
        """It has no meaning under a written rule."""
        return (
            Source.FACTOR in self.statement.sources
            or self.refuted_when is not None
            or self.factors is not None
        )

    @property
    def is_about_another_game(self) -> bool:
        """No cap rule comes into it."""
        return self.statement.sources == {Source.OTHER_GAME} and not self.needs_factor

    def expected(self, rule: Rule | None) -> Verdict:
        """`rule` is None for all factors together, where one exception refutes the claim."""
        if self.refuted_when is None:
            return self.expect
        if rule is None:
            return Verdict.REFUTED
        try:
            return Verdict.REFUTED if evaluate(self.refuted_when, Model(rule), {}) else self.expect
        except InvalidInput as error:
            raise InvalidInput(
                f"claim {quoted(self.name)}: refuted_when has no value at {rule.title}: {error}"
            ) from None
