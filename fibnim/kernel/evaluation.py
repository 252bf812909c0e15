"""The checker of a claim with no variables: it evaluates it, with winners from the rules alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from fibnim import limits
from fibnim.errors import InvalidInput
from fibnim.kernel.theorem import Accepted, Goal, NotProved, Scope, Theorem
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.tree import Source, apply


@dataclass(frozen=True)
class Evaluation:
    """How many steps to spend. No more heaps than that are solved."""

    method: ClassVar[str] = "evaluation"
    steps: int = limits.CASE_STEPS


def verify(goal: Goal, certificate: Evaluation, lemmas: Sequence[Theorem]) -> Accepted:
    statement, steps = goal.statement, min(certificate.steps, limits.CASE_STEPS)
    if statement.variables:
        raise NotProved(goal.name, "it has variables")
    whole = apply("and", statement.given, statement.holds)
    try:
        value = evaluator(whole, Model(goal.rule, reach=steps), steps=steps)({})
    except InvalidInput as error:
        raise NotProved(goal.name, str(error)) from error
    if value is not True:
        raise NotProved(goal.name, "it does not evaluate to true")
    scope = Scope.THIS_RULE if statement.sources - {Source.GAME} else Scope.ARITHMETIC
    return Accepted(scope, ("the interpreter",))
