"""The checker of claims that need no induction: z3 and cvc5 must both refute the negation.

`all` and `any` are quantifiers here. Every function that is not arithmetic is uninterpreted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from fibnim.kernel.induction.goals import goal_of
from fibnim.kernel.induction.obligations import require_example
from fibnim.kernel.smt.agreement import require_valid
from fibnim.kernel.smt.residues import MOST_TOGETHER, linearised
from fibnim.kernel.theorem import Accepted, Goal, NotProved, Scope, Theorem
from fibnim.language.interpreter import Case
from fibnim.language.tree import implies


@dataclass(frozen=True)
class ByArithmetic:
    """`example` meets the premise. The rest is for `linearised`, unless `together` is 0."""

    method: ClassVar[str] = "arithmetic"

    example: Case
    together: int = 2
    quotients: tuple[str, ...] = ()


def verify(goal: Goal, certificate: ByArithmetic, lemmas: Sequence[Theorem]) -> Accepted:
    require_example(goal, certificate.example)
    if not 0 <= certificate.together <= MOST_TOGETHER:
        raise NotProved(goal.name, f"at most {MOST_TOGETHER} multiples are compared at once")
    fact = goal_of(goal.name, goal.statement)
    whole = implies(fact.given, fact.holds)
    if certificate.together:
        whole = linearised(whole, certificate.together, certificate.quotients)
    return Accepted(Scope.ARITHMETIC, require_valid(goal.name, whole), {"obligations": 1})
