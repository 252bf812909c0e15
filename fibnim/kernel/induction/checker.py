"""The checker of proofs by induction.

A proof is a list of instances of definitions, of lemmas and of the induction hypothesis. From it
the checker builds quantifier-free obligations, and z3 and cvc5 must both refute each negation. The
premise and the instances must also have a model, so that nothing follows from nonsense.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import ClassVar

from fibnim.games.caps import Rule
from fibnim.kernel.axioms import definitions, prerequisites
from fibnim.kernel.induction.goals import descent_goal, goal_of
from fibnim.kernel.induction.obligations import (
    Assertion,
    computed,
    hypotheses,
    instance,
    meaning,
    obligations,
    require_example,
    rule_definition,
)
from fibnim.kernel.induction.proof import (
    EACH,
    HYPOTHESIS,
    THIS_RULE,
    UNFOLD,
    Fact,
    Lemma,
    Proof,
)
from fibnim.kernel.smt.agreement import require_agreement
from fibnim.kernel.smt.encoding import script
from fibnim.kernel.smt.solvers import SOLVERS, Answer, Query, ask
from fibnim.kernel.theorem import Accepted, Goal, NotProved, Scope, Theorem, widest_scope
from fibnim.language.interpreter import Case
from fibnim.language.tree import Tree


@dataclass(frozen=True, eq=False)
class CheckedProof:
    """`obligations` has each query that both solvers refuted, by name."""

    fact: Fact
    proof: Proof
    scope: Scope
    obligations: Mapping[str, str] = field(default_factory=dict)
    lemmas: tuple["CheckedProof", ...] = ()
    checkers: tuple[str, ...] = ()

    def with_lemmas(self) -> list["CheckedProof"]:
        """Everything that it rests on, each after its own lemmas, and then itself."""
        seen: dict[CheckedProof, None] = {}

        def visit(checked: CheckedProof) -> None:
            if checked not in seen:
                for lemma in checked.lemmas:
                    visit(lemma)
                seen[checked] = None

        visit(self)
        return list(seen)


class Library:
    """Lemmas with their proofs, none of them trusted. Each is checked when it is first cited.

    A query that was settled for the library `beside` it is not asked again.
    """

    def __init__(self, lemmas: Mapping[str, Lemma], beside: "Library | None" = None) -> None:
        self.lemmas = MappingProxyType(dict(lemmas))
        self._checked: dict[str, CheckedProof] = {}
        self._answers: dict[str, list[Answer]] = {} if beside is None else beside._answers

    def __reduce__(self) -> tuple[object, ...]:
        # What one process has checked, another checks again.
        return Library, (dict(self.lemmas),)

    def lemma(self, name: str, cited_by: tuple[str, ...] = ()) -> CheckedProof:
        if name in cited_by:
            raise NotProved(name, f"it is circular: {' -> '.join([*cited_by, name])}")
        if name not in self.lemmas:
            raise NotProved(name, "there is no such definition or lemma")
        if name not in self._checked:
            lemma = self.lemmas[name]
            fact, wanted = lemma.fact, prerequisites().get(name, lemma.fact)
            if (fact.names, fact.given, fact.holds) != (wanted.names, wanted.given, wanted.holds):
                raise NotProved(name, "it does not say what the definitions need")
            checked = _Checker(self, None, {}, (*cited_by, name)).check(fact, lemma.proof)
            self._checked.setdefault(name, checked)
        return self._checked[name]

    def ask(self, text: str, solvers: Sequence[str]) -> list[Answer]:
        answers = self._answers.get(text) or ask(Query(text), solvers)
        if all(answer.status in ("sat", "unsat") for answer in answers):
            self._answers[text] = answers
        return answers


@dataclass(frozen=True)
class Induction:
    """`example` meets the premise. `steps` are this proof's own lemmas, each after those it cites.

    `eager` chooses between the goals of `goal_of`, either of which gives the statement.
    """

    method: ClassVar[str] = "induction"

    proof: Proof
    library: Library
    example: Case
    steps: tuple[Lemma, ...] = ()
    eager: bool = True


def verify(goal: Goal, certificate: Induction, lemmas: Sequence[Theorem]) -> Accepted:
    statement, rule = goal.statement, goal.rule
    require_example(goal, certificate.example)
    own = {}
    for place, theorem in enumerate(lemmas, 1):
        earlier = fact_of(theorem, place)
        own[earlier.name] = CheckedProof(earlier, Proof(()), theorem.scope)
    checker = _Checker(certificate.library, rule, own)
    for step in certificate.steps:
        own[step.fact.name] = checker.check(step.fact, step.proof)
    fact = goal_of(goal.name, statement, eager=certificate.eager)
    checked = checker.check(fact, certificate.proof)
    # An argument that a definition never reads is not in the goal, and still needs a meaning.
    scope = max(checked.scope, widest_scope(statement.given, statement.holds))
    if scope >= Scope.REGULAR and not rule.regular:
        raise NotProved(goal.name, f"{rule.title} is not proved regular")
    count = sum(len(each.obligations) for each in checked.with_lemmas())
    return Accepted(scope, checked.checkers, {"obligations": count}, checked)


def fact_of(theorem: Theorem, place: int) -> Fact:
    """An earlier theorem as a lemma. It says just what was proved, within the same ranges."""
    return goal_of(f"earlier_{place}", theorem.goal.statement, eager=False)


@dataclass(frozen=True)
class _Checker:
    """For a lemma of the library there is no `rule`, and `cited_by` has the way to it."""

    library: Library
    rule: Rule | None
    own: Mapping[str, CheckedProof]
    cited_by: tuple[str, ...] = ()

    def check(self, goal: Fact, proof: Proof) -> CheckedProof:
        if proof.of_descent:
            return replace(
                self.check(descent_goal(goal), replace(proof, of_descent=False)), fact=goal
            )
        rule, scopes, lemmas = self.rule, {widest_scope(goal.given, goal.holds)}, []
        known: list[Assertion] = [("the premise", goal.given)]
        for use in proof.uses:
            if use.name in (UNFOLD, EACH):
                known.append(meaning(goal, use))
            elif use.name != HYPOTHESIS:
                fact, scope, needed = self._cite(goal, use.name)
                scopes.add(scope)
                lemmas += needed
                known.append(instance(goal, fact, use))
        evaluated: list[tuple[Tree, Case]] = [(tree, {}) for tree in proof.computed]
        for tree, case in [*evaluated, *((proof.in_each_case, case) for case in proof.cases)]:
            scopes.add(
                Scope.ARITHMETIC if widest_scope(tree) is Scope.ARITHMETIC else Scope.THIS_RULE
            )
            known.append(computed(goal, tree, case, rule))
        if rule is not None and rule.factor is None and Scope.FACTOR in scopes:
            raise NotProved(goal.name, f"the proof is for factors, and {rule.title} is not one")
        if rule is not None and rule.factor is not None and max(scopes) >= Scope.REGULAR:
            lemmas.append(self.library.lemma("factor_is_regular"))
        queries = dict(obligations(goal, proof, known))
        answers = [self._require("unsat", name, text, SOLVERS) for name, text in queries.items()]
        self._require("sat", goal.name, script(goal.name, known + hypotheses(goal, proof)), ["z3"])
        rests_on = tuple(dict.fromkeys(lemmas))
        return CheckedProof(goal, proof, max(scopes), queries, rests_on, answers[-1])

    def _cite(self, goal: Fact, name: str) -> tuple[Fact, Scope, list[CheckedProof]]:
        if name == THIS_RULE:
            if self.rule is None:
                raise NotProved(goal.name, "a lemma cannot depend on one rule")
            return rule_definition(self.rule), Scope.THIS_RULE, []
        if (known := definitions().get(name)) is not None:
            needed = [self.library.lemma(known.needs, self.cited_by)] if known.needs else []
            return known.fact, max([known.scope, *(each.scope for each in needed)]), needed
        lemma = self.own.get(name) or self.library.lemma(name, self.cited_by)
        return lemma.fact, lemma.scope, [lemma]

    def _require(
        self, status: str, step: str, text: str, solvers: Sequence[str]
    ) -> tuple[str, ...]:
        return require_agreement(status, solvers, self.library.ask(text, solvers), step, text)
