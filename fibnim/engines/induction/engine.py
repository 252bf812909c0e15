"""The induction engine: find a proof, have the checker check it, and say what was established."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.induction.automatic import premise_model, search_proof
from fibnim.engines.induction.library import checker, with_certificate, written_proof
from fibnim.engines.landmarks import cases_among, landmarks, small_cases
from fibnim.engines.plan import may_use_theorems
from fibnim.engines.replay import judge, replay
from fibnim.errors import InvalidInput, LimitExceeded, Undecided, Undefined
from fibnim.games.caps import Rule
from fibnim.integers import counted
from fibnim.kernel.induction.checker import NotProved, Theorem
from fibnim.kernel.induction.proof import Scope
from fibnim.language.functions import Source
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import operations

ENGINE = "induction"
_REACH = 10_000
_REPLAYED_BITS = 400


class _Suspects(NotProved):
    """No proof was found, and z3 could not rule out these cases."""

    cases: tuple[dict[str, int], ...] = ()


def induction_evidence(
    name: str, statement: Statement, rule: Rule, *, any_factor: bool, example: Case | None
) -> Evidence:
    """With `any_factor`, only a proof for every factor will do; `rule` supplies the example."""
    try:
        theorem = prove(name, statement, rule, any_factor=any_factor, example=example)
    except _Suspects as failure:
        return _refutation(statement, rule, failure.cases, any_factor) or not_proved(failure)
    except (Undecided, LimitExceeded) as failure:
        return not_proved(failure)
    return proved(theorem, rule)


def prove(
    name: str,
    statement: Statement,
    rule: Rule,
    *,
    any_factor: bool = False,
    example: Case | None = None,
) -> Theorem:
    """Raises `Undecided` unless the checker accepts a proof."""
    if Source.OTHER_GAME in statement.sources and statement.variables:
        raise Undecided("the checker has no definition of Nim or Wythoff's game")
    if statement.sources - {Source.OTHER_GAME} and not rule.regular:
        raise Undecided(f"{rule.title} is not proved regular, so the theorems do not apply")
    if example is None:
        example = _example(statement, rule)
    if written := written_proof(statement):
        proof, written_for = written.renamed_for(statement), written.statement
        if written.needs_certificate:
            recurrence = Model(rule).recurrence()
            proof = with_certificate(proof, recurrence.lag, recurrence.start)
    else:
        suspects: list[dict[str, int]] = []
        for scope in _scopes(statement, rule, any_factor):
            attempt = search_proof(statement, scope, rule if scope is Scope.THIS_RULE else None)
            suspects += attempt.suspects
            if attempt.proof is not None:
                break
        else:
            failure = _Suspects(name, _why_not(statement, attempt.gave_up))
            failure.cases = tuple(suspects)
            raise failure
        proof, written_for = attempt.proof, statement
    theorem = checker().claim(
        name, statement, proof, written_for=written_for, rule=rule, example=example
    )
    if any_factor and theorem.scope is Scope.THIS_RULE:
        raise Undecided("its proof holds for one factor at a time")
    return theorem


def proved(theorem: Theorem, rule: Rule) -> Evidence:
    holds_for = {
        Scope.ARITHMETIC: "every rule",
        Scope.REGULAR: "every regular rule",
        Scope.FACTOR: "every factor",
        Scope.THIS_RULE: rule.title,
    }[theorem.scope]
    count = sum(len(each.obligations) for each in theorem.with_lemmas())
    summary = (
        f"with no bound, for {holds_for}: {' and '.join(theorem.checkers)} agree on "
        f"{counted(count, 'obligation')}"
    )
    scope = {"holds_for": holds_for, "checkers": list(theorem.checkers), "obligations": count}
    return Evidence(ENGINE, Verdict.PROVED, summary, scope)


def not_proved(failure: Exception) -> Evidence:
    if isinstance(failure, _Suspects):
        return Evidence(ENGINE, Verdict.UNKNOWN, f"not proved: {failure.reason}")
    if isinstance(failure, NotProved):
        advice = "a step that fails refutes nothing; a larger bound may find a counterexample"
        if "unknown" in failure.reason or "unsat" in failure.reason:
            advice = "try again on a quieter machine, and reinstall the solver if it fails again"
        scope = {"stuck_at": failure.step, "query": failure.query}
        return Evidence(ENGINE, Verdict.UNKNOWN, f"not proved: stuck at {failure}; {advice}", scope)
    return Evidence(ENGINE, Verdict.UNKNOWN, f"not proved: {failure}")


def _scopes(statement: Statement, rule: Rule, any_factor: bool) -> Iterator[Scope]:
    """The widest first, so that a proof says as much as it can."""
    used = operations(statement.given, statement.holds)
    if not statement.sources:
        yield Scope.ARITHMETIC
    elif rule.factor is not None and (Source.FACTOR in statement.sources or "gap" in used):
        yield Scope.FACTOR
    else:
        yield Scope.REGULAR
    if not any_factor and rule.regular and statement.sources:
        yield Scope.THIS_RULE


def _why_not(statement: Statement, gave_up: str) -> str:
    if unknown := sorted(operations(statement.given, statement.holds) & {"grundy", "xor"}):
        return f"the proved theorems say nothing of {' or '.join(unknown)}"
    reason = "no proof was found from the proved theorems, or by induction on the numeral's split"
    if gave_up:
        reason += f", within the solver's budget: {gave_up}"
    if ended := [v.name for v in statement.variables if v.high is not None]:
        return (
            f"{reason}; a proof ignores the upper end of the range of {' and '.join(ended)}, so "
            "put it in the premise if the claim needs it"
        )
    return f"{reason}; a stronger statement sometimes carries an induction"


def _example(statement: Statement, rule: Rule) -> Case:
    model = Model(rule, reach=_REACH, theorems=True)
    meets = evaluator(statement.given, model)

    def from_solver() -> Iterator[Case]:
        if (case := premise_model(statement)) is not None and _is_modest(case):
            yield case

    marks = [near for mark in landmarks(statement, model) for near in (mark, mark + 1)]
    for case in chain(
        small_cases(statement, 400), cases_among(statement, marks, 400), from_solver()
    ):
        with suppress(InvalidInput):
            if meets(case):
                return case
    raise Undecided("no case is known that meets the premise")


def _is_modest(case: Case) -> bool:
    return all(value.bit_length() <= _REPLAYED_BITS for value in case.values())


def _refutation(
    statement: Statement, rule: Rule, cases: tuple[dict[str, int], ...], any_factor: bool
) -> Evidence | None:
    """A failed step refutes nothing, but its model may happen to be a real counterexample."""
    model = Model(rule, reach=_REACH, theorems=may_use_theorems(statement, rule))
    for case in filter(_is_modest, cases):
        if not all(variable.admits(case[variable.name]) for variable in statement.variables):
            continue
        try:
            if judge(statement, model)(case) is not False:
                continue
        except LimitExceeded:
            continue
        except Undefined:
            pass
        return replay(ENGINE, statement, model, case, {}, name_factor=any_factor)
    return None
