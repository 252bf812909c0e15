"""The only maker of counterexamples: a suspect case is replayed in plain integers."""

from collections.abc import Callable
from dataclasses import InitVar, dataclass

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.kernel.theorem import SEAL, Theorem
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import TRUE, Number, all_of, apply, substitute

# With a proof in hand, the interpreter is only a cross-check.
STEPS_BESIDE_A_PROOF = 20_000
# Compiled code gets further in a case's steps than the interpreter does.
REPLAY_STEPS = 5 * limits.CASE_STEPS


class NotRefuted(Exception):
    """The case is no counterexample."""


@dataclass(frozen=True, eq=False)
class Refutation:
    """Under `rule`, `case` meets the premise and not the conclusion.

    `proof` shows that, if the interpreter could not. `by_theorem` says that winners past the
    model's reach were read from the numerals.
    """

    statement: Statement
    rule: Rule
    case: Case
    proof: Theorem | None
    by_theorem: bool
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not SEAL:
            raise TypeError("only the kernel makes a refutation")


def judge(
    statement: Statement, model: Model, steps: int | None = None
) -> Callable[[Case], bool | None]:
    """A function that gives None where the premise fails, and otherwise whether the claim holds."""
    given, holds = (evaluator(t, model, steps=steps) for t in (statement.given, statement.holds))
    return lambda case: holds(case) if given(case) else None


def denial(statement: Statement, case: Case) -> Statement:
    """The statement, with no variables, that `case` is a counterexample."""
    values = {name: Number(case[name]) for name in statement.names}
    fails = all_of(statement.given, apply("not", statement.holds))
    return Statement(TRUE, substitute(fails, values), ())


def refute(
    statement: Statement, model: Model, case: Case, proof: Theorem | None = None
) -> Refutation:
    """Raises `NotRefuted`; or `Undefined` or `LimitExceeded`, if the case cannot be evaluated.

    `proof` is a theorem of the `denial`, for a case that the interpreter may not finish.
    """
    if not all(v.name in case and v.admits(case[v.name]) for v in statement.variables):
        raise NotRefuted("the case is outside the claim's ranges")
    case = {name: case[name] for name in statement.names}
    if proof is not None and not (
        isinstance(proof, Theorem)
        and proof.goal.statement == denial(statement, case)
        and proof.holds_under(model.rule)
    ):
        raise NotRefuted("the proof is of something else")
    try:
        holds = judge(statement, model, STEPS_BESIDE_A_PROOF if proof else REPLAY_STEPS)(case)
    except LimitExceeded:
        if proof is None:
            raise
        return Refutation(statement, model.rule, case, proof, False, SEAL)
    if holds is not False:
        raise NotRefuted("the premise fails there" if holds is None else "the claim holds there")
    return Refutation(statement, model.rule, case, None, model.used_theorems, SEAL)
