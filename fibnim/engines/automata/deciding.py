"""From a claim to its evidence: a theorem, or the least case that fails or has no value."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from fibnim.claims.evidence import NoValue, Proved, Stuck, at_case, case_text
from fibnim.claims.vacuity import NeverMet
from fibnim.claims.verdicts import Evidence
from fibnim.engines.automata.budget import TooLarge
from fibnim.engines.automata.prover import Prover
from fibnim.engines.automata.settings import in_some_numerals
from fibnim.engines.learning.examining import Suspect, examine, least_case
from fibnim.engines.learning.stated import try_stated_solution
from fibnim.engines.plan import may_use_theorems
from fibnim.engines.replay import replay
from fibnim.engines.task import Declined
from fibnim.errors import InternalError, LimitExceeded, Undecided, Undefined
from fibnim.integers import decimal
from fibnim.kernel.automata import checker
from fibnim.kernel.automata.certificate import AutomataCertificate
from fibnim.kernel.automata.formula import NotFirstOrder
from fibnim.kernel.automata.lowering import PAIR_RULE
from fibnim.kernel.automata.session import TooLargeToCheck
from fibnim.kernel.check import check
from fibnim.kernel.replay import STEPS_BESIDE_A_PROOF, denial, judge
from fibnim.kernel.theorem import Goal, NotProved, Theorem
from fibnim.language.definedness import defined
from fibnim.language.model import Model
from fibnim.language.statement import Statement, Variable, read_statement
from fibnim.language.tree import (
    TRUE,
    Endless,
    Name,
    Number,
    Over,
    Tree,
    all_of,
    apply,
    functions_of,
    substitute,
    walk_definitions,
)

NAME = "automata"

_REPLAY_REACH, _REPLAY_STEPS = 1_000_000, 200_000
_SHARE_FOR_SMALL_CASES = 10


def decide(goal: Goal, max_states: int | None) -> Evidence | Declined:
    statement = goal.statement
    try:
        work = partial(_evidence, goal)
        return in_some_numerals(work, goal.rule, max_states, statement.given, statement.holds)
    except TooLarge as error:
        if not error.may_fit:
            return Declined(str(error))
        more = {"outgrown_at": error.part}
        return Evidence.of(NAME, Stuck(f"{error}; raise --max-states, or simplify it", more))
    except Undecided as error:
        return Declined(str(error))
    except RecursionError:
        return Declined("written out, the claim is nested too deeply")


def _evidence(goal: Goal, prover: Prover) -> Evidence:
    statement = goal.statement
    if prover.lemmas and statement.key_at(goal.rule) == read_statement(PAIR_RULE).key_at(goal.rule):
        raise NotFirstOrder(
            f"the numerals of {goal.rule.title} have no adder, so automata cannot check the pair "
            "rule against the rules"
        )
    try_stated_solution(statement, prover)
    try:
        outcome = examine(statement, prover)
    except TooLarge as error:
        if not (error.may_fit and (outcome := _among_small_cases(statement, prover))):
            raise
    if isinstance(outcome, Suspect):
        return _against(goal, _made_least(statement, outcome, prover), prover)
    if outcome is None:
        never = replace(statement, given=TRUE, holds=apply("not", statement.given))
        return Evidence.of(NAME, NeverMet(_theorem(replace(goal, statement=never), prover)))
    theorem, found = _checked(goal, outcome, prover), _witness(statement, prover)
    notes = [f"true at {case_text(found)}"] if found else []
    if guessed := ", ".join(prover.guessed):
        notes.append(f"what was guessed for {guessed} is proved too")
    more: dict[str, object] = {"numerals": prover.numeration.title}
    if found:
        more["found"] = {name: decimal(value) for name, value in found.items()}
    how = "the kernel checked {operations:,} automata, the largest of {largest_automaton:,} states"
    return Evidence.of(
        NAME, Proved(theorem, "; ".join(notes), how.format_map(theorem.figures), more)
    )


def _among_small_cases(statement: Statement, prover: Prover) -> Suspect | None:
    """The automaton of all cases outgrew the budget. That of a few may hold one that fails."""
    functions, budget = functions_of(statement.given, statement.holds), prover.operations.budget
    if not statement.variables or any(each.recursive for each in functions):
        return None
    states, count = budget.states // _SHARE_FOR_SMALL_CASES, max(len(statement.variables), 2)
    with suppress(Undecided), budget.cut_to(2 * states):
        # The first size leaves room for a bound variable.
        for size in (int(states ** (1 / tracks)) for tracks in (count + 1, count)):
            wide = (v for v in statement.variables if v.high is None or v.high > v.low + size)
            few = statement.with_ranges({v.name: (v.low, v.low + size) for v in wide})
            if isinstance(found := examine(few, prover), Suspect):
                return replace(found, least=False)
    return None


def _made_least(statement: Statement, suspect: Suspect, prover: Prover) -> Suspect:
    """The budget cut the search short. With the first variable bounded, it may finish."""
    if suspect.least or not statement.variables:
        return suspect
    first, prover.hurry = statement.variables[0], False
    narrowed = statement.with_ranges({first.name: (first.low, suspect.case[first.name])})
    with suppress(Undecided):
        if isinstance(better := examine(narrowed, prover), Suspect) and better.least:
            return better
    return suspect


def _checked(goal: Goal, certificate: AutomataCertificate, prover: Prover) -> Theorem:
    try:
        return check(replace(goal, rule=prover.rule), certificate, prover.lemmas)
    except TooLargeToCheck:
        raise
    except NotProved as error:
        raise InternalError(f"the kernel refused the automata of {goal.name}: {error}") from None


def _theorem(goal: Goal, prover: Prover) -> Theorem:
    outcome = examine(goal.statement, prover)
    if not isinstance(outcome, AutomataCertificate):
        raise NotFirstOrder("it compares an index with a heap, which is not a regular relation")
    return _checked(goal, outcome, prover)


def _against(goal: Goal, suspect: Suspect, prover: Prover) -> Evidence:
    statement, case, proof = goal.statement, suspect.case, None
    theorems = may_use_theorems(statement, goal.rule)
    model = Model(goal.rule, reach=_REPLAY_REACH, theorems=theorems)
    searches = any(
        isinstance(n, Endless) for n in walk_definitions(statement.given, statement.holds)
    )
    # Past these steps, a proof that the case fails is quicker.
    steps = STEPS_BESIDE_A_PROOF if searches else _REPLAY_STEPS if suspect.has_value else None
    try:
        if judge(statement, model, steps)(case) is not False:
            raise NotFirstOrder(
                f"it compares an index with a heap, and automata cannot settle it {at_case(case)}"
            )
    except Undefined:
        pass
    except LimitExceeded:
        if not suspect.has_value:
            return _without_value(goal, case, prover)
        closed = Goal(goal.name, denial(statement, case), goal.rule)
        with suppress(Undecided):
            proof = _theorem(closed, prover)
    least = "the least counterexample"
    return replay(
        NAME, statement, model, case, {}, smallest=suspect.least, least=least, proof=proof
    )


def _without_value(goal: Goal, case: dict[str, int], prover: Prover) -> Evidence:
    """The interpreter would search for ever, so the kernel shows that there is nothing to find."""
    statement = goal.statement
    if any(each.recursive for each in functions_of(statement.given, statement.holds)):
        raise NotFirstOrder(f"automata cannot show that it has a value {at_case(case)}")
    reached = defined(apply("and", statement.given, statement.holds))
    values = {name: Number(value) for name, value in case.items()}
    lacking = Statement(TRUE, apply("not", substitute(reached, values)), ())
    _theorem(Goal(goal.name, lacking, goal.rule), prover)
    reason = "it has no value: a `min` or `max` is over nothing, or a call is outside its domain"
    return Evidence.of(NAME, NoValue(case, reason))


def _witness(statement: Statement, prover: Prover) -> dict[str, int]:
    """For a true claim that starts with `any`: the least values that make it true."""
    tree, ends, variables = statement.holds, list[Tree](), list[Variable]()
    while isinstance(tree, Over | Endless) and tree.op == "any" and not statement.variables:
        name = Name(tree.name)
        if any(variable.name == tree.name for variable in variables):
            break
        low = tree.low.value if isinstance(tree.low, Number) else 0
        variables.append(Variable(tree.name, low, None, False))
        ends.append(apply(">=", name, tree.low))
        ends += [apply("<", name, tree.high)] if isinstance(tree, Over) else []
        tree = tree.body
    if not variables:
        return {}
    sought = Statement(all_of(*ends, defined(tree), tree), TRUE, tuple(variables))
    with suppress(Undecided):
        found = prover.find(partial(checker.examples, sought))
        if not found.is_empty:
            return least_case(sought, found, prover)
    return {}
