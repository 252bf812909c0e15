"""Saying where a proof stopped, in the claim's own terms."""

from collections.abc import Iterator

from fibnim.claims.evidence import Stuck, case_text
from fibnim.engines.induction.automatic import NotFound
from fibnim.engines.induction.prover import Gap
from fibnim.engines.induction.samples import is_modest, quick_model, value_of
from fibnim.games.caps import Rule
from fibnim.integers import brief, decimal
from fibnim.kernel.smt.agreement import BrokeDown
from fibnim.kernel.theorem import Goal, NoAnswer, NotProved
from fibnim.language.game import GameFunction
from fibnim.language.kinds import kind_of
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    Call,
    HasValue,
    Kind,
    Loop,
    Name,
    Tree,
    ends_of,
    free_names,
    inside_of,
    substitute,
    walk,
    walk_definitions,
    with_children,
)

_TERMS_SHOWN, _LONGEST_TERM = 4, 80
_HINTS = (
    "prove a lemma as an earlier claim, name a measure with `induct`, or claim something stronger"
)


def refused(failure: NotProved) -> Stuck:
    """The checker did not accept a proof."""
    advice = "a step that fails refutes nothing; a larger bound may find a counterexample"
    if isinstance(failure, BrokeDown):
        advice = "a solver failed; try again, and reinstall it if that happens again"
    elif isinstance(failure, NoAnswer):
        advice = (
            "a solver's budget is a count of steps, so another run will end the same way; "
            "state a simpler fact as an earlier claim"
        )
    scope = {"stuck_at": failure.step, "query": failure.query}
    return Stuck(f"not proved: stuck at {failure}; {advice}", scope)


def formula_refused(failure: NotProved, goal: Goal) -> Stuck:
    """The step is a part of a game's solution, or else the claim with that solution put in."""
    if isinstance(failure, BrokeDown):
        return refused(failure)
    reason = f"a formula fits the first positions, but the solvers did not show that {failure.step}"
    if failure.step == goal.name:
        reason = "the game is solved, but the solvers did not derive the claim from its formula"
    return Stuck(f"not proved: {reason}", {"stuck_at": failure.step, "query": failure.query})


def not_found(statement: Statement, rule: Rule, outcome: NotFound) -> Stuck:
    """The search ended with no proof to offer."""
    if outcome.partial:
        function = outcome.partial[0]
        step = f"showing that {function.name} has a value"
        reason = f"stuck at {step}: the solvers did not show that each recursive call descends"
        if isinstance(function, GameFunction):
            reason = f"stuck at {step}: the solvers did not show that play ends after every move"
        return Stuck(f"not proved: no proof was found; {reason}", {"stuck_at": step})
    with_case = [gap for gap in outcome.gaps if gap.values and not gap.plan.opaque]
    open_cases = with_case or [gap for gap in outcome.gaps if gap.gave_up] or list(outcome.gaps)
    if not open_cases:
        return Stuck("not proved: it fails at some factor, so no proof covers them all")
    inductions = [gap for gap in open_cases if gap.plan.measure]
    measure = inductions[0].plan.measure if inductions else ()
    # The last try on that measure is the one that knew most.
    gap = [each for each in open_cases if each.plan.measure == measure][-1]
    step = "the conclusion"
    if measure:
        step = f"the step of an induction on {', '.join(map(text_of, measure))}"
    case = {t.name: value for t, value in gap.values.items() if isinstance(t, Name)}
    spoken = {*statement.names, *_quantified(statement)}
    shown = {
        _users_name(name): value for name, value in case.items() if _users_name(name) in spoken
    }
    more = {"stuck_at": step, "case": {name: decimal(value) for name, value in shown.items()}}
    if not gap.gave_up:
        terms = _terms(statement, rule, gap, case)[:_TERMS_SHOWN]
        where = " with ".join(filter(None, [case_text(shown), ", ".join(terms)]))
        why = f"nothing proved so far rules out {where or 'its failure'}"
    else:
        why = f"{gap.gave_up}, and its budget is a count of steps"
    return Stuck(f"not proved: no proof was found; stuck at {step}: {why}; {_HINTS}", more)


def _quantified(statement: Statement) -> Iterator[str]:
    """The names of loops that are like the claim's own variables."""
    for tree, op in ((statement.holds, "all"), (statement.given, "any")):
        yield from (n.name for n in walk_definitions(tree) if isinstance(n, Loop) and n.op == op)


def _users_name(name: str) -> str:
    """A loop's name t joins the goal's as _t_1."""
    return name.rpartition("_")[0].strip("_") if name.startswith("_") else name


def plainly_named(tree: Tree) -> Tree:
    """Substitution lengthens a loop's name to be safe. This undoes that where it can."""
    tree = with_children(tree, plainly_named)
    if not isinstance(tree, Loop) or (name := tree.name.rstrip("_")) in free_names(tree):
        return tree
    inside = (substitute(part, {tree.name: Name(name)}) for part in inside_of(tree))
    return type(tree)(tree.op, name, *ends_of(tree), *inside)


def _terms(statement: Statement, rule: Rule, gap: Gap, case: dict[str, int]) -> list[str]:
    """The solver's values, and first those that are not the true ones."""
    model, wrong, right = quick_model(rule), list[str](), list[str]()
    names: dict[str, Tree] = {name: Name(_users_name(name)) for name in case}
    spoken = {*statement.names, *_quantified(statement)}
    for term, number in gap.values.items():
        theirs = substitute(term, names)
        calls = (node.function for node in walk(term) if isinstance(node, Call))
        if isinstance(term, Name) or any(isinstance(each, HasValue) for each in calls):
            continue
        text = text_of(plainly_named(theirs))
        if len(text) > _LONGEST_TERM or not set(free_names(theirs)) <= spoken:
            continue
        truth = value_of(term, model)(case) if is_modest(case) else None
        line = f"{text} = {_value_text(term, number)}"
        if truth is None or truth == number:
            right.append(line)
        else:
            wrong.append(f"{line} (really {_value_text(term, truth)})")
    return wrong + right


def _value_text(term: Tree, value: int) -> str:
    return str(bool(value)) if kind_of(term) is Kind.TRUTH else brief(value)
