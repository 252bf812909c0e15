"""The checker of claims that need no induction: z3 and cvc5 must both refute the negation.

`all` and `any` are quantifiers here. Every function that is not arithmetic is uninterpreted.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from fibnim.kernel.induction.goals import goal_of
from fibnim.kernel.induction.obligations import require_example
from fibnim.kernel.smt.agreement import require_agreement
from fibnim.kernel.smt.encoding import script
from fibnim.kernel.smt.residues import linearised
from fibnim.kernel.smt.solvers import SOLVERS, Query, ask
from fibnim.kernel.theorem import Accepted, Goal, NotProved, Scope, Theorem
from fibnim.language.interpreter import Case
from fibnim.language.tree import Tree, apply, implies

_MOST_TOGETHER = 3
# Linear arithmetic is decidable, and worth the wait. The rest is proved soon or never.
_SHARE_FOR_PRODUCTS = 0.05


@dataclass(frozen=True)
class Arithmetic:
    """`example` meets the premise. The rest is for `linearised`, unless `together` is 0."""

    method: ClassVar[str] = "arithmetic"

    example: Case
    together: int = 2
    quotients: tuple[str, ...] = ()


def verify(goal: Goal, certificate: Arithmetic, lemmas: Sequence[Theorem]) -> Accepted:
    require_example(goal, certificate.example)
    if not 0 <= certificate.together <= _MOST_TOGETHER:
        raise NotProved(goal.name, f"at most {_MOST_TOGETHER} multiples are compared at once")
    fact = goal_of(goal.name, goal.statement)
    whole = implies(fact.given, fact.holds)
    if certificate.together:
        whole = linearised(whole, certificate.together, certificate.quotients)
    return Accepted(Scope.ARITHMETIC, require_valid(goal.name, whole), {"obligations": 1})


@lru_cache(maxsize=256)
def require_valid(step: str, tree: Tree) -> tuple[str, ...]:
    """It is true for all values of its names. The solvers that say so are returned."""
    text = script(step, [("deny the conclusion", apply("not", tree))], quantifiers=True)
    is_linear = re.search(r"^\(set-logic (UF)?LIA\)$", text, re.MULTILINE)
    query = Query(text, share_of_effort=1 if is_linear else _SHARE_FOR_PRODUCTS)
    # The second solver is not started for a query that the first does not refute.
    answers = ask(query, SOLVERS[:1])
    if answers[0].status == "unsat":
        answers = [*answers, *ask(query, SOLVERS[1:])]
    return require_agreement("unsat", SOLVERS, answers, step, text)
