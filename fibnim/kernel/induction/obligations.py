"""From a goal and its proof to the queries that the solvers must refute.

- descent: wherever the hypothesis is used, the measure there is smaller and not negative;
- step: the premise and the instances give the conclusion.
"""

from collections.abc import Iterator
from typing import TypeAlias

from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.kernel.induction.proof import (
    EACH,
    HYPOTHESIS,
    THIS_RULE,
    UNFOLD,
    Fact,
    Proof,
    Use,
)
from fibnim.kernel.induction.unfolding import at_each, unfolding
from fibnim.kernel.smt.encoding import script
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.definitions import descends
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.printing import text_of
from fibnim.language.tree import (
    Apply,
    Kind,
    Name,
    Tree,
    all_of,
    apply,
    free_names,
    implies,
    operations,
    substitute,
)
from fibnim.language.written_rule import reply_tree

COMPUTED_REACH, COMPUTED_STEPS = 100_000, 20_000
# The lag and the start are about all indices, and `grundy` may come from compiled code.
NOT_COMPUTED = frozenset({"lag", "start", "grundy"})

Assertion: TypeAlias = tuple[str, Tree]


def obligations(goal: Fact, proof: Proof, known: list[Assertion]) -> Iterator[tuple[str, str]]:
    """Each query, by name."""
    if assumed := hypotheses(goal, proof):
        if {kind_of(part) for part in proof.measure} != {Kind.INTEGER}:
            raise NotProved(goal.name, "it uses an induction hypothesis with no integer measure")
        smaller = []
        for use in proof.uses:
            if use.name == HYPOTHESIS:
                values = dict(zip(goal.names, use.args, strict=True))
                there = [substitute(part, values) for part in proof.measure]
                smaller.append(implies(use.when, descends(there, proof.measure)))
        denial = ("deny that each use of the hypothesis descends", apply("not", all_of(*smaller)))
        measure = ", ".join(map(text_of, proof.measure))
        title = f"{goal.name}: the induction on {measure} is well founded"
        yield f"{goal.name}.descent", script(title, [*known, denial])
    denial = ("deny the conclusion", apply("not", goal.holds))
    yield goal.name, script(f"{goal.name}: {text_of(goal.holds)}", [*known, *assumed, denial])


def hypotheses(goal: Fact, proof: Proof) -> list[Assertion]:
    return [instance(goal, goal, use) for use in proof.uses if use.name == HYPOTHESIS]


def instance(goal: Fact, fact: Fact, use: Use) -> Assertion:
    if len(use.args) != len(fact.names) or any(kind_of(a) is not Kind.INTEGER for a in use.args):
        raise NotProved(goal.name, f"`{use.name}` takes {len(fact.names)} integer argument(s)")
    if set(free_names(fact.given, fact.holds)) - set(fact.names):
        raise NotProved(goal.name, f"`{fact.name}` has a name that it does not quantify")
    return use_text(use), instance_of(fact, use)


def instance_of(fact: Fact, use: Use) -> Tree:
    values = dict(zip(fact.names, use.args, strict=True))
    return implies(use.when, substitute(implies(fact.given, fact.holds), values))


def meaning(goal: Fact, use: Use) -> Assertion:
    """For a use of `unfold` or `each`."""
    tree = None
    if use.name == UNFOLD and len(use.args) == 1:
        tree = unfolding(*use.args)
    elif use.name == EACH and len(use.args) == 2 and kind_of(use.args[1]) is Kind.INTEGER:
        tree = at_each(*use.args)
    if tree is None:
        raise NotProved(goal.name, f"`{use.name}` does not apply to its arguments")
    return use_text(use), implies(use.when, tree)


def use_text(use: Use) -> str:
    return f"{use.name}({', '.join(map(text_of, use.args))})"


def rule_definition(rule: Rule) -> Fact:
    take = Name("take")
    holds = implies(apply(">=", take, 1), apply("==", apply("reply", take), reply_tree(rule, take)))
    if rule.factor is not None:
        scaled = apply("*", rule.factor.denominator, Apply("factor"))
        holds = all_of(holds, apply("==", scaled, rule.factor.numerator))
    return Fact(THIS_RULE, ("take",), all_of(), holds, f"The definition of {rule.title}.")


def computed(goal: Fact, tree: Tree, case: Case, rule: Rule | None) -> Assertion:
    """That `tree` is true wherever the names have these values, once the interpreter finds so."""
    closed = set(free_names(tree)) <= set(case) and not operations(tree) & NOT_COMPUTED
    if rule is None or not closed or not is_true(tree, Model(rule, reach=COMPUTED_REACH), case):
        raise NotProved(goal.name, f"`{text_of(tree)}` does not evaluate to true")
    return "computed in plain integers", implies(is_case(case), tree)


def require_example(goal: Goal, example: Case) -> None:
    """Nothing passes by being empty."""
    statement, model = goal.statement, Model(goal.rule, theorems=True)
    in_range = all(v.name in example and v.admits(example[v.name]) for v in statement.variables)
    if not in_range or not is_true(statement.given, model, example, None):
        raise NotProved(goal.name, "the example does not meet the premise")


def is_case(case: Case) -> Tree:
    return all_of(*(apply("==", Name(name), value) for name, value in case.items()))


def is_true(tree: Tree, model: Model, case: Case, steps: int | None = COMPUTED_STEPS) -> bool:
    try:
        return evaluator(tree, model, steps=steps)(case) is True
    except InvalidInput:
        return False
