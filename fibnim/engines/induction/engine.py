"""The induction engine: find a proof, have the kernel check it, and say what was established."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from fibnim.claims.evidence import Proved, Stuck
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.circularity import may_use_theorems
from fibnim.engines.engine import Attempt, Declined, Question, Task, example_in, failed
from fibnim.engines.induction.automatic import Found, NotFound, Problem, search_proof
from fibnim.engines.induction.library import WrittenProof, new_library, own_proof, written_proof
from fibnim.engines.induction.products import is_nonlinear
from fibnim.engines.induction.proving import REACH, example_of, theorem_from
from fibnim.engines.induction.samples import fails, is_modest, quick_model
from fibnim.engines.induction.stuck import not_found, refused
from fibnim.engines.induction.terms import is_application
from fibnim.engines.replay import replay
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.kernel.induction.checker import Library, fact_of
from fibnim.kernel.theorem import NotProved, Scope, Theorem, widest_scope
from fibnim.language.interpreter import Case
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    Call,
    Function,
    Name,
    Source,
    walk_definitions,
)

ENGINE = "induction"
_LEMMAS_OFFERED = 8
_NO_EXAMPLE = Stuck("not proved: no case is known that meets the premise")


@dataclass(frozen=True)
class _Searched:
    """What a worker sends back. `suspect` is a case where the claim seems false or undefined."""

    outcome: Found | Stuck
    example: Case | None = None
    suspect: Case | None = None


class InductionEngine:
    """Searches may run in workers. Every proof is checked here, with the run's one library."""

    @cached_property
    def library(self) -> Library:
        return new_library()

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> Sequence[Task] | Declined:
        statement, rule = question.statement, question.rule
        written = own_proof(question.claim)
        written = written or written_proof(statement, None if question.every_factor else rule)
        # A written proof is still tried against a surprise: if both stand, fibnim is at fault.
        if failed(earlier) and (written is None or _is_expected_to_fail(question)):
            return []
        lemmas = _relevant(question)
        if reason := _why_not(question, lemmas):
            return Declined(reason)
        narrowest = _narrowest_wanted(question, earlier)
        if narrowest is None:
            return []
        facts = tuple((fact_of(each, place), each.scope) for place, each in enumerate(lemmas, 1))
        is_proved = any(each.verdict is Verdict.PROVED for each in earlier)
        widening = is_proved and not question.effort.thorough
        problem = Problem(statement, rule, (), narrowest, facts, question.claim.induct, widening)
        known = None if question.every_factor else example_in(earlier)
        conclude = partial(self._concluded, question, lemmas, widening)
        if written is None:
            return [Attempt(partial(_search, problem, known), then=conclude)]
        return [Attempt(partial(_cited, written, problem, known), here=True, then=conclude)]

    def _concluded(
        self, question: Question, lemmas: Sequence[Theorem], quiet: bool, searched: _Searched
    ) -> Evidence | Declined:
        """If it is `quiet`, the claim is proved already, and a failure is not worth a word."""
        statement, outcome = question.statement, searched.outcome
        if searched.suspect is not None:
            model = _model_for(statement, question.rule)
            over_factors = question.every_factor
            return replay(ENGINE, statement, model, searched.suspect, {}, name_factor=over_factors)
        if isinstance(outcome, Found):
            assert searched.example is not None
            try:
                found = theorem_from(question.goal, outcome, searched.example, self.library, lemmas)
                return Evidence.of(ENGINE, Proved(found))
            except NotProved as failure:
                outcome = refused(failure)
            except LimitExceeded as error:
                outcome = Stuck(f"not proved: {error}")
        return Declined("") if quiet else Evidence.of(ENGINE, outcome)


def _is_expected_to_fail(question: Question) -> bool:
    claim = question.claim
    expected = (
        claim.expected_of_all_factors if question.every_factor else claim.expected(question.rule)
    )
    return expected is Verdict.REFUTED


def _narrowest_wanted(question: Question, earlier: Sequence[Evidence]) -> Scope | None:
    """None if no proof by induction could say more than is known."""
    wanted = Scope.FACTOR if question.every_factor else Scope.THIS_RULE
    known = [each.basis.theorem.scope for each in earlier if isinstance(each.basis, Proved)]
    if question.effort.thorough or not known:
        return wanted
    widest = widest_scope(question.statement.given, question.statement.holds)
    return min(wanted, Scope(min(known) - 1)) if widest < min(known) else None


def _why_not(question: Question, lemmas: Sequence[Theorem]) -> str:
    statement, rule = question.statement, question.rule
    if statement.sources - {Source.GAME} and not rule.regular:
        return f"{rule.title} is not proved regular, so the theorems do not apply"
    if question.claim.built_in and statement.games:
        return "it has no written proof, and automata solve such games"
    spoken_of = {each for lemma in lemmas for each in _functions(lemma.goal.statement)}
    unknown = sorted(
        each.name
        for each in _functions(statement) - spoken_of
        if isinstance(each, Function) and each.body is None
    )
    if unknown and statement.variables:
        return f"induction has no definition of {' or '.join(unknown)}, and no lemma about it"
    return ""


def _functions(statement: Statement) -> set[Hashable]:
    nodes = filter(is_application, walk_definitions(statement.given, statement.holds))
    return {node.function if isinstance(node, Call) else getattr(node, "op", "") for node in nodes}


def _relevant(question: Question) -> list[Theorem]:
    """Those that the claim names, and then the latest that speak of little but what it does."""
    statement, own = question.statement, _functions(question.statement)
    nonlinear = is_nonlinear(statement.given, statement.holds)
    named, others = [], []
    for lemma in reversed(question.lemmas):
        said = lemma.goal.statement
        theirs = _functions(said)
        if lemma.goal.name in question.claim.uses:
            named.append(lemma)
        elif (theirs & own or not theirs) and (
            nonlinear or not is_nonlinear(said.given, said.holds)
        ):
            others.append((not theirs, len(theirs - own), lemma))
    others.sort(key=lambda each: each[:2])
    return named + [lemma for *_, lemma in others[:_LEMMAS_OFFERED]]


def _cited(written: WrittenProof, problem: Problem, known: Case | None) -> _Searched:
    if (example := known or example_of(problem.statement, problem.rule)) is None:
        return _Searched(_NO_EXAMPLE)
    try:
        return _Searched(Found(written.for_spelling(problem.statement, problem.rule)), example)
    except LimitExceeded as error:
        return _Searched(Stuck(f"not proved: {error}"))


def _search(problem: Problem, known: Case | None) -> _Searched:
    statement, rule = problem.statement, problem.rule
    try:
        if (example := example_of(statement, rule, known)) is None:
            return _Searched(_NO_EXAMPLE)
        outcome = search_proof(replace(problem, example=tuple(example.items())))
    except LimitExceeded as error:
        return _Searched(Stuck(f"not proved: {error}"))
    if isinstance(outcome, Found):
        return _Searched(outcome, example)
    if problem.widening:
        return _Searched(Stuck("no wider proof was found"))
    return _Searched(
        not_found(statement, rule, outcome), suspect=_suspect(statement, rule, outcome)
    )


def _suspect(statement: Statement, rule: Rule, outcome: NotFound) -> Case | None:
    """A failed step refutes nothing, but its model may happen to be a real counterexample."""
    cases = (
        {name: gap.values[Name(name)] for name in statement.names}
        for gap in outcome.gaps
        if gap.values
    )
    for case in filter(fails(statement, quick_model(rule)), filter(is_modest, cases)):
        # A theorem may not be used against itself.
        if fails(statement, _model_for(statement, rule))(case):
            return case
    return None


def _model_for(statement: Statement, rule: Rule) -> Model:
    return Model(rule, reach=REACH, theorems=may_use_theorems(statement, rule))
