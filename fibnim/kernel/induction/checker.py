"""The proof checker. Nothing else can make a `Theorem`.

A proof is a list of instances of definitions, of lemmas and of the induction hypothesis. From it
the checker builds quantifier-free obligations, and z3 and cvc5 must both refute each negation:

- descent: wherever the hypothesis is used, the measure there is smaller and not negative;
- step: the premise and the instances give the conclusion.

The premise and the instances must also have a model, so that nothing follows from nonsense.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import InitVar, dataclass

from fibnim.errors import InvalidInput, Undecided
from fibnim.games.caps import Rule
from fibnim.kernel.induction.goals import goal_of
from fibnim.kernel.induction.proof import (
    HYPOTHESIS,
    THIS_RULE,
    Definition,
    Fact,
    Lemma,
    Proof,
    Scope,
    Use,
)
from fibnim.kernel.smt.encoding import script
from fibnim.kernel.smt.solvers import SOLVERS, Answer, Query, ask
from fibnim.language.functions import Kind, Source
from fibnim.language.interpreter import Case, evaluate
from fibnim.language.kinds import kind_of, sources
from fibnim.language.model import Model
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    Apply,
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

COMPUTED_REACH = 100_000
# The lag and the start are about all indices, and large Grundy values come from compiled code.
NOT_COMPUTED = {"lag", "start", "grundy"}
_SEAL = object()

Assertion = tuple[str, Tree]


class NotProved(Undecided):
    """A proof was not accepted. That says nothing about whether its statement is true."""

    def __init__(self, step: str, reason: str, query: str = "") -> None:
        super().__init__(step, reason, query)
        self.step, self.reason, self.query = step, reason, query

    def __str__(self) -> str:
        return f"step `{self.step}`: {self.reason}"


@dataclass(frozen=True, eq=False)
class Theorem:
    """`obligations` has each query that both solvers refuted, by name."""

    fact: Fact
    proof: Proof
    scope: Scope
    obligations: Mapping[str, str]
    lemmas: tuple["Theorem", ...]
    checkers: tuple[str, ...]
    # The seal is not kept, so `dataclasses.replace` cannot carry it to another statement.
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only the checker makes a theorem")

    def with_lemmas(self) -> list["Theorem"]:
        """Everything that it rests on, each after its own lemmas, and then itself."""
        seen: dict[Theorem, None] = {}

        def visit(theorem: Theorem) -> None:
            if theorem not in seen:
                for lemma in theorem.lemmas:
                    visit(lemma)
                seen[theorem] = None

        visit(self)
        return list(seen)


class Checker:
    def __init__(
        self,
        definitions: Mapping[str, Definition],
        lemmas: Mapping[str, Lemma],
        solve: Callable[[Query, Sequence[str]], list[Answer]] = ask,
    ) -> None:
        self._definitions, self._lemmas, self._solve = definitions, lemmas, solve
        self._proved: dict[str, Theorem] = {}
        self._open: list[str] = []
        self._answers: dict[str, list[Answer]] = {}

    def lemma(self, name: str) -> Theorem:
        """A lemma is never about one rule, so it is checked once and kept."""
        if name in self._open:
            raise NotProved(name, f"it is circular: {' -> '.join([*self._open, name])}")
        if name not in self._lemmas:
            raise NotProved(name, "there is no such definition or lemma")
        if name not in self._proved:
            self._open.append(name)
            try:
                lemma = self._lemmas[name]
                self._proved[name] = self._check(lemma.fact, lemma.proof, None)
            finally:
                self._open.pop()
        return self._proved[name]

    def claim(
        self,
        name: str,
        statement: Statement,
        proof: Proof,
        *,
        written_for: Statement,
        rule: Rule,
        example: Case,
    ) -> Theorem:
        """The theorem that `statement` holds under `rule`, and perhaps more widely.

        `example` is a case that meets the premise.
        """
        if written_for.key != statement.key:
            raise NotProved(name, f"the proof is of `{written_for}`, which is another statement")
        in_range = all(v.name in example and v.admits(example[v.name]) for v in statement.variables)
        if not in_range or not _is_true(statement.given, Model(rule, theorems=True), example):
            raise NotProved(name, "the example does not meet the premise")
        theorem = self._check(goal_of(name, statement), proof, rule)
        if theorem.scope >= Scope.REGULAR and not rule.regular:
            raise NotProved(name, f"{rule.title} is not proved regular")
        return theorem

    def _check(self, goal: Fact, proof: Proof, rule: Rule | None) -> Theorem:
        scopes, lemmas = {_scope_of(goal.given, goal.holds)}, []
        known: list[Assertion] = [("the premise", goal.given)]
        for use in proof.uses:
            if use.name != HYPOTHESIS:
                fact, scope, needed = self._cite(goal, use.name, rule)
                scopes.add(scope)
                lemmas += needed
                known.append(_instance(goal, fact, use))
        for tree in proof.computed:
            scopes.add(Scope.THIS_RULE)
            known.append(("computed in plain integers", _computed(goal, tree, rule)))
        if rule is not None and rule.factor is None and Scope.FACTOR in scopes:
            raise NotProved(goal.name, f"the proof is for factors, and {rule.title} is not one")
        if rule is not None and rule.factor is not None and max(scopes) >= Scope.REGULAR:
            lemmas.append(self.lemma("factor_is_regular"))
        obligations = dict(_obligations(goal, proof, known))
        checkers = [self._refute(name, text) for name, text in obligations.items()]
        assumed = [_instance(goal, goal, use) for use in proof.uses if use.name == HYPOTHESIS]
        self._require_model(goal.name, script(goal.name, [*known, *assumed]))
        lemmas = list(dict.fromkeys(lemmas))
        return Theorem(goal, proof, max(scopes), obligations, tuple(lemmas), checkers[-1], _SEAL)

    def _cite(self, goal: Fact, name: str, rule: Rule | None) -> tuple[Fact, Scope, list[Theorem]]:
        if name == THIS_RULE:
            if rule is None:
                raise NotProved(goal.name, "a lemma cannot depend on one rule")
            return rule_definition(rule), Scope.THIS_RULE, []
        if name in self._definitions:
            definition = self._definitions[name]
            needed = [] if definition.needs is None else [self.lemma(definition.needs)]
            return definition.fact, max([definition.scope, *(t.scope for t in needed)]), needed
        theorem = self.lemma(name)
        return theorem.fact, theorem.scope, [theorem]

    def _ask(self, text: str, solvers: Sequence[str]) -> list[Answer]:
        answers = self._answers.get(text) or self._solve(Query(text), solvers)
        if all(answer.status in ("sat", "unsat") for answer in answers):
            self._answers[text] = answers
        return answers

    def _refute(self, step: str, text: str) -> tuple[str, ...]:
        answers = self._ask(text, SOLVERS)
        if [(a.solver, a.status) for a in answers] != [(solver, "unsat") for solver in SOLVERS]:
            raise NotProved(step, " and ".join(map(str, answers)), text)
        return tuple(f"{answer.solver} {answer.version}" for answer in answers)

    def _require_model(self, step: str, text: str) -> None:
        (answer,) = self._ask(text, ["z3"])
        if answer.status != "sat":
            raise NotProved(step, f"its hypotheses may be contradictory: {answer}", text)


def rule_definition(rule: Rule) -> Fact:
    take = Name("take")
    holds = implies(apply(">=", take, 1), apply("==", apply("reply", take), reply_tree(rule, take)))
    if rule.factor is not None:
        scaled = apply("*", rule.factor.denominator, Apply("factor"))
        holds = all_of(holds, apply("==", scaled, rule.factor.numerator))
    return Fact(THIS_RULE, ("take",), all_of(), holds, f"The definition of {rule.title}.")


def _obligations(goal: Fact, proof: Proof, known: list[Assertion]) -> Iterator[tuple[str, str]]:
    uses = [use for use in proof.uses if use.name == HYPOTHESIS]
    assumed = [_instance(goal, goal, use) for use in uses]
    if uses:
        if proof.measure is None or kind_of(proof.measure) is not Kind.INTEGER:
            raise NotProved(goal.name, "it uses an induction hypothesis with no integer measure")
        smaller = []
        for use in uses:
            there = substitute(proof.measure, dict(zip(goal.names, use.args, strict=True)))
            below = all_of(apply("<=", 0, there), apply("<", there, proof.measure))
            smaller.append(implies(use.when, below))
        denial = ("deny that each use of the hypothesis descends", apply("not", all_of(*smaller)))
        title = f"{goal.name}: the induction on {text_of(proof.measure)} is well founded"
        yield f"{goal.name}.descent", script(title, [*known, denial])
    denial = ("deny the conclusion", apply("not", goal.holds))
    yield goal.name, script(f"{goal.name}: {text_of(goal.holds)}", [*known, *assumed, denial])


def _instance(goal: Fact, fact: Fact, use: Use) -> Assertion:
    if len(use.args) != len(fact.names) or any(kind_of(a) is not Kind.INTEGER for a in use.args):
        raise NotProved(goal.name, f"`{use.name}` takes {len(fact.names)} integer argument(s)")
    if set(free_names(fact.given, fact.holds)) - set(fact.names):
        raise NotProved(goal.name, f"`{fact.name}` has a name that it does not quantify")
    return f"{use.name}({', '.join(map(text_of, use.args))})", instance_of(fact, use)


def instance_of(fact: Fact, use: Use) -> Tree:
    values = dict(zip(fact.names, use.args, strict=True))
    return implies(use.when, substitute(implies(fact.given, fact.holds), values))


def _computed(goal: Fact, tree: Tree, rule: Rule | None) -> Tree:
    closed = not free_names(tree) and not operations(tree) & NOT_COMPUTED
    if rule is None or not closed or not _is_true(tree, Model(rule, reach=COMPUTED_REACH), {}):
        raise NotProved(goal.name, f"`{text_of(tree)}` does not evaluate to true")
    return tree


def _is_true(tree: Tree, model: Model, case: Case) -> bool:
    try:
        return evaluate(tree, model, case) is True
    except InvalidInput:
        return False


def _scope_of(*trees: Tree) -> Scope:
    """The widest scope in which every function in `trees` has a meaning."""
    used = sources(*trees)
    if Source.FACTOR in used:
        return Scope.FACTOR
    return Scope.REGULAR if used - {Source.OTHER_GAME} else Scope.ARITHMETIC
