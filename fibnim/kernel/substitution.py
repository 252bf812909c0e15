"""The checker of proofs that put a formula for a function, by a proved equation.

The formula stands in only where the equation was proved, and elsewhere has no value. A proved claim
reaches no undefined value, so it is evaluated in just the same way with the function itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from fibnim.kernel.check import check
from fibnim.kernel.theorem import Accepted, Certificate, Goal, NotProved, Theorem
from fibnim.language.kinds import kind_of
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    Apply,
    Call,
    Function,
    Kind,
    Name,
    Tree,
    all_of,
    apply,
    with_definitions,
)


@dataclass(frozen=True)
class Equation:
    """Wherever `domain` holds of `names`, `function` of those is `formula`."""

    function: Function
    names: tuple[str, ...]
    domain: Tree
    formula: Tree


@dataclass(frozen=True)
class Substitution:
    """The lemmas are equations. `inner` proves the claim with their formulas put in."""

    method: ClassVar[str] = "substitution"

    inner: Certificate


def equation_of(statement: Statement) -> Equation | None:
    """If it says `f(x, y) == formula`, and those are its variables."""
    match statement.holds:
        case Apply("==", (Call(function, args), formula)) if kind_of(formula) is function.kind:
            names = tuple(arg.name for arg in args if isinstance(arg, Name))
            if len(names) == len(args) and sorted(names) == sorted(statement.names):
                return Equation(
                    function, names, all_of(ranges(statement), statement.given), formula
                )
    return None


def ranges(statement: Statement) -> Tree:
    ends = [apply(">=", Name(v.name), v.low) for v in statement.variables]
    ends += [apply("<=", Name(v.name), v.high) for v in statement.variables if v.high is not None]
    return all_of(*ends)


def substituted(statement: Statement, equations: Sequence[Equation]) -> Statement:
    stand_ins = {each.function: _stand_in(each) for each in equations}

    def changed(node: Tree) -> Tree:
        if isinstance(node, Call) and node.function in stand_ins:
            return Call(stand_ins[node.function], node.args)
        return node

    given, holds = (with_definitions(tree, changed) for tree in (statement.given, statement.holds))
    return Statement(given, holds, statement.variables)


def _stand_in(equation: Equation) -> Function:
    function, nothing = equation.function, apply("//", 0, 0)
    nothing = apply("==", nothing, 0) if function.kind is Kind.TRUTH else nothing
    body = apply("if", equation.domain, equation.formula, nothing)
    return Function(function.name, equation.names, function.kind, body)


def verify(goal: Goal, certificate: Substitution, lemmas: Sequence[Theorem]) -> Accepted:
    equations = [found for lemma in lemmas if (found := equation_of(lemma.goal.statement))]
    if len(equations) < len(lemmas):
        raise NotProved(goal.name, "one of its lemmas is no equation")
    inner = check(
        replace(goal, statement=substituted(goal.statement, equations)), certificate.inner
    )
    return Accepted(inner.scope, inner.checkers, inner.figures, inner)
