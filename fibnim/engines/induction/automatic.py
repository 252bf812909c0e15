"""Searching for a proof of a statement that has none written. Only the checker's word counts.

It tries the proved theorems first, and then strong induction: on an index, along a recursion, or on
the split of a numeral.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from fibnim.engines.induction.products import is_nonlinear
from fibnim.engines.induction.prover import Gap, InductionProver, ProofPlan
from fibnim.engines.induction.samples import fails, quick_model, value_of
from fibnim.engines.induction.sequences import member
from fibnim.engines.induction.steps import bound_sums, show_total, split_sums
from fibnim.engines.induction.terms import applications, plus
from fibnim.engines.landmarks import small_cases
from fibnim.games.caps import Factor, Rule
from fibnim.kernel.induction.goals import goal_of
from fibnim.kernel.induction.proof import Fact, Lemma, Proof
from fibnim.kernel.theorem import Scope
from fibnim.language.definedness import defined
from fibnim.language.game import GameFunction
from fibnim.language.kinds import sources
from fibnim.language.parser import parse
from fibnim.language.statement import Statement, Variable
from fibnim.language.tree import (
    Call,
    Function,
    Loop,
    Name,
    Source,
    Tree,
    apply,
    free_names,
    functions_of,
    implies,
    operations,
    substitute,
)
from fibnim.language.written_rule import WrittenRule

_SHALLOW, _DEEP, _BESIDE_WINDOWS = (30, 40), (30, 70, 100), (40, 30)
_INDUCTION_VARIABLES = 2
_TRIAL_CASES = 64

_SMALLER_HEAPS = ("x - largest(x)", "x - 1", "x - smallest(x)", "digit(source(top(x) - 1))")
_SMALLER_INDICES = ("x - 1", "x - 2", "source(x - 1)")
_OWN_RECURSION = frozenset(("&", "|", "xor", "gcd", "term"))
_TRIAL_FACTORS = tuple(Factor(Fraction(each)) for each in ("1", "2", "7/2"))
_TRIAL_RULES = ("t + 1", "3 * t - 2")


@dataclass(frozen=True)
class Problem:
    """Only proofs within `narrowest` will do. `lemmas` are earlier theorems, with their scopes."""

    statement: Statement
    rule: Rule
    example: tuple[tuple[str, int], ...]
    narrowest: Scope = Scope.THIS_RULE
    lemmas: tuple[tuple[Fact, Scope], ...] = ()
    induct: Tree | None = None
    # The claim is proved already, for fewer rules, so only the likeliest plans are worth a try.
    widening: bool = False


@dataclass(frozen=True)
class Found:
    proof: Proof
    steps: tuple[Lemma, ...] = ()
    eager: bool = True


@dataclass(frozen=True)
class NotFound:
    """`gaps` has each plan's. `partial` are the recursions that were not shown to have values."""

    gaps: tuple[Gap, ...] = ()
    partial: tuple[Function, ...] = ()


def search_proof(problem: Problem) -> Found | NotFound:
    outcome, gaps = NotFound(), list[Gap]()
    for scope in _scopes(problem):
        # A wider proof is the same search under every rule, so rows share it.
        general = scope is not Scope.THIS_RULE and problem.rule.factor is not None
        rule = _TRIAL_FACTORS[1] if general else problem.rule
        lemmas = tuple(lemma for lemma in problem.lemmas if lemma[1] <= scope)
        found = _search(replace(problem, rule=rule, narrowest=scope, lemmas=lemmas))
        if isinstance(found, Found):
            return found
        outcome = found
        gaps += found.gaps
    return NotFound(tuple(gaps), outcome.partial)


def _scopes(problem: Problem) -> Iterator[Scope]:
    """The widest first, so that a proof says as much as it can."""
    statement, rule = problem.statement, problem.rule
    about_rule = statement.sources - {Source.GAME}
    if not about_rule:
        widest = Scope.ARITHMETIC
    elif any(_fails_under(statement, factor) for factor in _TRIAL_FACTORS if factor != rule):
        widest = Scope.THIS_RULE
    elif rule.factor is not None and _needs_factor(statement):
        widest = Scope.FACTOR
    else:
        widest = Scope.REGULAR
    if widest <= problem.narrowest:
        yield widest
    # A lemma of a narrower scope may be what the proof needs.
    narrower = {scope for _, scope in problem.lemmas} | ({Scope.THIS_RULE} if about_rule else set())
    if last := [scope for scope in narrower if widest < scope <= problem.narrowest]:
        yield max(last)


def _needs_factor(statement: Statement) -> bool:
    if Source.FACTOR in statement.sources or "gap" in operations(statement.given, statement.holds):
        return True
    rules = (WrittenRule(parse(text), proved_regular=True) for text in _TRIAL_RULES)
    return any(_fails_under(statement, rule) for rule in rules)


def _fails_under(statement: Statement, rule: Rule) -> bool:
    """A small case shows that no proof covers this rule. That is far quicker than a vain search."""
    return any(map(fails(statement, quick_model(rule)), small_cases(statement, _TRIAL_CASES)))


@lru_cache(maxsize=64)
def _search(problem: Problem) -> Found | NotFound:
    """Within its narrowest scope."""
    statement, rule = problem.statement, problem.rule
    eager = _every_step_has_a_value(statement, rule)
    goal = goal_of("", statement, eager=eager)
    prover = InductionProver(
        statement, rule, problem.narrowest, [fact for fact, _ in problem.lemmas]
    )
    samples = prover.samples_for(statement, goal, dict(problem.example))
    recursions = [f for f in functions_of(statement.given, statement.holds) if f.recursive]
    partial = tuple(function for function in recursions if not show_total(prover, function))
    if prover.recurrence is not None and operations(goal.holds) & {"fib", "digit", "**"}:
        split_sums(prover, goal)
    if not problem.widening:
        bound_sums(prover, goal)
    gaps: list[Gap] = []
    for plan in dict.fromkeys(_plans(prover, goal, problem)):
        outcome = prover.attempt(goal, plan, samples)
        if isinstance(outcome, Proof):
            return Found(outcome, prover.steps_of(outcome), eager)
        gaps.append(outcome)
        if sum(bool(gap.gave_up) for gap in gaps) > 1 or prover.allowance.parts <= 0:
            break
    # The checker's budget is larger, and may be enough.
    if doubtful := next((gap.doubtful for gap in gaps if gap.doubtful is not None), None):
        return Found(doubtful, prover.steps_of(doubtful), eager)
    return NotFound(tuple(gaps), partial)


def _every_step_has_a_value(statement: Statement, rule: Rule) -> bool:
    """Usually so, and then the simpler goal will do."""
    given, holds = (defined(tree, eager=True) for tree in (statement.given, statement.holds))
    if (given, holds) == (defined(statement.given), defined(statement.holds)):
        return True
    value = value_of(apply("and", given, implies(statement.given, holds)), quick_model(rule))
    return False not in map(value, small_cases(statement, _TRIAL_CASES))


def _plans(prover: InductionProver, goal: Fact, problem: Problem) -> Iterator[ProofPlan]:
    statement, induct, parts = problem.statement, problem.induct, applications(goal.holds)
    hinted = free_names(induct) if induct is not None else []
    members = [found for part in parts if (found := member(part, prover.terms)) is not None]
    indices = free_names(*(each.stem for each in members))
    variables = sorted(statement.variables, key=lambda v: v.name not in hinted)
    yield ProofPlan(_SHALLOW)
    if induct is not None:
        earlier = (_with(goal, name, plus(Name(name), -1)) for name in hinted)
        yield ProofPlan(_DEEP, (induct,), tuple(earlier), matching=True)
    if prover.recurrence is not None or any(each.sequence != "digit" for each in members):
        for variable in [v for v in variables if v.name in indices][:_INDUCTION_VARIABLES]:
            yield from _along_an_index(prover, goal, variable)
    if is_nonlinear(goal.holds) and not parts:
        for variable in variables[:_INDUCTION_VARIABLES]:
            before = _with(goal, variable.name, plus(Name(variable.name), -1))
            yield ProofPlan((), _measure(variable), (before,), windows=True)
    if problem.widening and any(isinstance(part, Call | Loop) for part in parts):
        return
    # A witness takes a round or two to appear.
    has_loops = any(isinstance(part, Loop) and part.op != "sum" for part in parts)
    yield ProofPlan((20, *_DEEP) if has_loops else _DEEP)
    for part in parts:
        if isinstance(part, Call) and part.function.recursive and free_names(part):
            yield ProofPlan(_SHALLOW + _SHALLOW, _descending_part(part), matching=True)
    unfolds = any(isinstance(part, Call | Loop) for part in parts)
    generalises = len(goal.names) > len(variables) or operations(goal.holds) & _OWN_RECURSION
    for variable in variables[:_INDUCTION_VARIABLES]:
        # The split alone first: fewer terms leave room for the lemmas that matter.
        smaller, measure = _smaller(prover, goal, variable), _measure(variable)
        if not unfolds:
            yield from (ProofPlan(_DEEP, measure, some) for some in (smaller[:1], smaller))
        if (unfolds or generalises) and not problem.widening:
            yield ProofPlan(_DEEP, measure, smaller[:2], matching=True)


def _descending_part(call: Call) -> tuple[Tree, ...]:
    """What each step of its recursion lowers."""
    if not isinstance(function := call.function, GameFunction):
        return call.args
    at = dict(zip(function.parameters, call.args, strict=True))
    return tuple(substitute(part, at) for part in function.game.measure)


def _along_an_index(prover: InductionProver, goal: Fact, variable: Variable) -> Iterator[ProofPlan]:
    def plan(back: Iterable[int], *, opaque: bool) -> ProofPlan:
        smaller = (_with(goal, variable.name, plus(Name(variable.name), -n)) for n in sorted(back))
        return ProofPlan(
            _BESIDE_WINDOWS, _measure(variable), tuple(smaller), windows=True, opaque=opaque
        )

    if is_nonlinear(goal.holds):
        # Products of terms of a sequence follow a longer recurrence than the sequence does.
        yield from (plan(range(1, 1 + order), opaque=True) for order in (2, 5))
    yield plan({1, 2, prover.recurrence.lag if prover.recurrence else 2}, opaque=False)


def _smaller(
    prover: InductionProver, goal: Fact, variable: Variable
) -> tuple[tuple[Tree, ...], ...]:
    """Places for the hypothesis, the likeliest first."""
    texts = _SMALLER_INDICES if variable.is_index else _SMALLER_HEAPS
    values = (substitute(parse(text, helpers=True), {"x": Name(variable.name)}) for text in texts)
    kept = (value for value in values if not sources(value) or prover.scope > Scope.ARITHMETIC)
    return tuple(_with(goal, variable.name, value) for value in kept)


def _measure(variable: Variable) -> tuple[Tree]:
    return (plus(Name(variable.name), -min(variable.low, 0)),)


def _with(goal: Fact, name: str, value: Tree) -> tuple[Tree, ...]:
    return tuple(value if each == name else Name(each) for each in goal.names)
