"""The verdict on a claim: three formulas from its tree, and what their automata must be."""

from collections.abc import Sequence

from fibnim.kernel.automata.certificate import AutomataCertificate, Decision
from fibnim.kernel.automata.formula import FALSE, Formula, NotFirstOrder, bounded, exists
from fibnim.kernel.automata.lowering import Lowering
from fibnim.kernel.automata.session import Session
from fibnim.kernel.theorem import Accepted, Goal, NotProved, Scope, Theorem
from fibnim.language.bounds import unsettled
from fibnim.language.definedness import defined
from fibnim.language.statement import Statement
from fibnim.language.tree import TRUE, Name, Source, Tree, all_of, apply, implies


def lows_of(statement: Statement) -> dict[str, int]:
    """What each variable is when its track holds 0."""
    return {variable.name: min(variable.low, 0) for variable in statement.variables}


def _cases(statement: Statement, lowering: Lowering, tree: Tree) -> Formula:
    """The cases within the ranges at which `tree` holds."""
    ends = [apply(">=", Name(v.name), v.low) for v in statement.variables]
    ends += [apply("<=", Name(v.name), v.high) for v in statement.variables if v.high is not None]
    return lowering.formula(all_of(*ends, tree), lows=lows_of(statement))


def undefined(statement: Statement, lowering: Lowering, eager: bool) -> Formula:
    lows = {variable.name: variable.low for variable in statement.variables}
    given, holds = (
        unsettled(defined(tree, eager=eager), lows) for tree in (statement.given, statement.holds)
    )
    if given == holds == TRUE:
        return FALSE
    has_value = all_of(given, implies(statement.given, holds))
    return bounded(_cases(statement, lowering, apply("not", has_value)), above=True)


def failures(statement: Statement, lowering: Lowering) -> Formula:
    fails = all_of(statement.given, apply("not", statement.holds))
    return bounded(_cases(statement, lowering, fails), above=True)


def examples(statement: Statement, lowering: Lowering) -> Formula:
    return bounded(_cases(statement, lowering, statement.given), above=False)


def premise(statement: Statement, lowering: Lowering) -> Formula:
    return exists(statement.names, [examples(statement, lowering)])


def needs_rule(statement: Statement) -> bool:
    return bool(statement.sources & {Source.RULES, Source.NUMERALS, Source.FACTOR})


def verify(goal: Goal, certificate: AutomataCertificate, lemmas: Sequence[Theorem]) -> Accepted:
    statement = goal.statement
    if goal.every_factor and needs_rule(statement):
        raise NotProved("the goal", "automata decide a claim for one rule at a time")

    def may_have_a_case(formula: Formula, decision: Decision) -> bool:
        return not session.decide(formula, formula.tracks, decision.steps).is_empty

    try:
        session = Session(goal.rule, certificate.setting, lemmas)
        decision = certificate.undefined
        lowering = session.lowering(decision.strides)
        if may_have_a_case(undefined(statement, lowering, certificate.eager), decision):
            raise NotProved("definedness", "some case has no value")
        decision = certificate.failures
        if may_have_a_case(failures(statement, session.lowering(decision.strides)), decision):
            raise NotProved("the claim", "some case fails")
        decision = certificate.premise
        met = premise(statement, session.lowering(decision.strides))
        # An accepting state would not do: it might be out of reach.
        if not session.decide(met, (), decision.steps).accepts([]):
            raise NotProved("the premise", "no case meets it")
    except NotFirstOrder as error:
        raise NotProved("the first-order form", str(error)) from None
    sizes = [automaton.states for automaton in session.trace.values()]
    figures = {
        "operations": len(sizes),
        "largest_automaton": max(sizes, default=1),
        "guesses": len(session.known),
    }
    scope = Scope.THIS_RULE if needs_rule(statement) else Scope.ARITHMETIC
    return Accepted(scope, ("the automata checker",), figures)
