"""Searching for a proof of a statement that has none written. Only the checker's word counts.

It tries the proved theorems first, and then strong induction on the split of a numeral. z3 is
offered many instances and says which it needed; those few become the proof.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from fibnim.engines.induction.instances import instances
from fibnim.engines.induction.library import definitions, facts_within, lemmas, with_certificate
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.integers import from_decimal
from fibnim.kernel.induction.checker import (
    COMPUTED_REACH,
    NOT_COMPUTED,
    instance_of,
    rule_definition,
)
from fibnim.kernel.induction.goals import goal_of
from fibnim.kernel.induction.proof import HYPOTHESIS, Fact, Proof, Scope, Use
from fibnim.kernel.smt.encoding import declarations, term
from fibnim.kernel.smt.solvers import Answer, Query, ask
from fibnim.language.functions import FUNCTIONS, Kind, Source
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import kind_of, sources
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    Apply,
    Name,
    Tree,
    all_of,
    apply,
    free_names,
    operations,
    substitute,
    walk,
)

_SHALLOW, _DEEP = (30, 40), (30, 70, 100)
_SHARE_OF_EFFORT = 0.08
_INDUCTION_VARIABLES = 2
_FIRST_DIGITS = 10
_CERTIFIED_UNASKED = 1_000

_SMALLER_HEAPS = ("x - largest(x)", "x - 1", "x - smallest(x)", "digit(source(top(x) - 1))")
_SMALLER_INDICES = ("x - 1", "x - 2", "source(x - 1)")


@dataclass(frozen=True)
class Attempt:
    """A proof to offer the checker, or else cases that z3 could not rule out."""

    proof: Proof | None
    suspects: tuple[dict[str, int], ...] = ()
    gave_up: str = ""


@lru_cache(maxsize=64)
def search_proof(statement: Statement, scope: Scope, rule: Rule | None) -> Attempt:
    """Use only what is true within `scope`. `rule` is given when that is one rule."""
    goal = goal_of("", statement)
    facts = facts_within(scope if rule is None or rule.factor is not None else Scope.REGULAR)
    base = Proof(())
    if rule is not None:
        facts = [fact for fact in facts if fact.name != "reply_of_factor"]
        on = (parse("reply(take)"),)
        facts.append(replace(rule_definition(rule), on=(on,)))
        base = _known_of(rule, statement)
    by_name = {fact.name: fact for fact in facts}
    by_name |= {name: entry.fact for name, entry in (definitions() | lemmas()).items()}
    suspects, gave_up = [], ""
    for measure, hypotheses, quotas in _plans(statement, goal, scope):
        offered: dict[Use, Tree] = {use: instance_of(goal, use) for use in hypotheses}
        seeds = [goal.holds, *offered.values()]
        offered |= {use: instance_of(by_name[use.name], use) for use in base.uses}
        offered |= instances(seeds, facts, quotas)
        answer = _ask(goal, [*offered.values(), *base.computed], statement.names)
        if answer.status == "unsat":
            needed = {int(label[1:]) for label in answer.core}
            uses = tuple(use for place, use in enumerate(offered) if place in needed)
            computed = (t for place, t in enumerate(base.computed, len(offered)) if place in needed)
            return Attempt(Proof(uses, measure, tuple(computed)))
        if answer.status == "sat":
            suspects.append(
                dict(zip(statement.names, map(from_decimal, answer.values), strict=True))
            )
        elif gave_up:
            break
        else:
            gave_up = str(answer)
    return Attempt(None, tuple(suspects), gave_up)


def premise_model(statement: Statement) -> dict[str, int] | None:
    """A case that might meet the premise, going by arithmetic alone."""
    goal = goal_of("", replace(statement, holds=parse("False")))
    highs: list[Tree] = [
        apply("<=", Name(v.name), v.high) for v in statement.variables if v.high is not None
    ]
    answer = _ask(goal, highs, statement.names)
    values = map(from_decimal, answer.values)
    return dict(zip(statement.names, values, strict=True)) if answer.status == "sat" else None


def _plans(
    statement: Statement, goal: Fact, scope: Scope
) -> Iterator[tuple[Tree | None, list[Use], tuple[int, ...]]]:
    yield None, [], _SHALLOW
    yield None, [], _DEEP
    for variable in statement.variables[:_INDUCTION_VARIABLES]:
        name = Name(variable.name)
        measure = apply("-", name, variable.low) if variable.low < 0 else name
        hypotheses = []
        for text in _SMALLER_INDICES if variable.is_index else _SMALLER_HEAPS:
            smaller = substitute(parse(text, helpers=True), {"x": name})
            if Source.NUMERALS in sources(smaller) and (
                scope is Scope.ARITHMETIC or not statement.sources
            ):
                continue
            args = tuple(smaller if each == variable.name else Name(each) for each in goal.names)
            when = all_of(apply("<=", variable.low, smaller), apply("<", smaller, name))
            hypotheses.append(Use(HYPOTHESIS, args, when))
        # The split alone first: fewer terms leave room for the lemmas that matter.
        yield measure, hypotheses[:1], _DEEP
        if len(hypotheses) > 1:
            yield measure, hypotheses, _DEEP


def _known_of(rule: Rule, statement: Statement) -> Proof:
    """What the checker can compute of this rule: constants, first digits and the recurrence."""
    model = Model(rule, reach=COMPUTED_REACH)
    calls = [
        node
        for node in walk(statement.given, statement.holds)
        if isinstance(node, Apply)
        and node.op in FUNCTIONS
        and kind_of(node) is not Kind.RATIO
        and not free_names(node)
        and not operations(node) & NOT_COMPUTED
    ]
    if statement.sources - {Source.OTHER_GAME}:
        calls += [apply("digit", index) for index in range(1, _FIRST_DIGITS)]
    computed = []
    for call in dict.fromkeys(calls):
        with suppress(InvalidInput):
            value = evaluate(call, model, {})
            if isinstance(value, bool):
                computed.append(call if value else apply("not", call))
            else:
                computed.append(apply("==", call, int(value)))
    known = Proof((), computed=tuple(computed))
    asked = operations(statement.given, statement.holds) & {"lag", "start"}
    if rule.factor is not None and (asked or rule.factor <= _CERTIFIED_UNASKED):
        return with_certificate(known, model.recurrence().lag, model.recurrence().start)
    return replace(known, uses=(Use("this_rule", (parse("1"),)),))


def _ask(goal: Fact, offered: list[Tree], names: list[str]) -> Answer:
    fixed = [goal.given, apply("not", goal.holds)]
    labels = tuple(f"u{place}" for place in range(len(offered)))
    lines = declarations([*fixed, *offered]) + [f"(assert {term(tree)})" for tree in fixed]
    for label, tree in zip(labels, offered, strict=True):
        lines += [f"(declare-const {label} Bool)", f"(assert (=> {label} {term(tree)}))"]
    values = tuple(term(Name(name)) for name in names)
    return ask(Query("\n".join(lines), values, labels, _SHARE_OF_EFFORT), ["z3"])[0]
