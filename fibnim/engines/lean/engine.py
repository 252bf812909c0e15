"""The Lean engine: a theorem of the library's, or else a proof by automata, through every gate."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, product

from fibnim.claims.evidence import Proved
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.engine import Attempt, Declined, Question, Task, example_in, failed
from fibnim.engines.lean.certificate import check_certificate
from fibnim.engines.lean.proving import find_proof
from fibnim.engines.lean.steps import NoAutomaton
from fibnim.engines.lean.tables import NUMERATIONS, Numeration, TooLargeForLean
from fibnim.engines.lean.theorems import THEOREMS, library_proof, theorem_name
from fibnim.errors import InvalidInput, LimitExceeded, ToolMissing, Undecided
from fibnim.kernel.check import check
from fibnim.kernel.lean.checker import LeanProof
from fibnim.kernel.lean.gates import Audit, audit
from fibnim.kernel.lean.printing import Unprintable
from fibnim.kernel.lean.toolchain import require_lean
from fibnim.kernel.theorem import Goal, Scope
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.model import Model
from fibnim.language.tree import TRUE, Source
from fibnim.numerals.recurrence import Recurrence

BUDGET = 200_000
"""The moves that one claim's certificate may cost Lean's kernel."""

_NO_THEOREM = "Lean has no theorem for"
_TOO_LARGE = "Too large for Lean, which leaves the other evidence as it is"
_REFUSED = "Lean did not accept the proof of"
_EXAMPLES_TRIED = 100_000
_RECURRENCE = (
    "theorem proof : statement :=\n  ⟨Certified.printed certificate, fun _ _ => by omega⟩\n"
)


class LeanEngine:
    """The library is audited once a run, when a claim first needs it."""

    name = "lean"
    best = Verdict.PROVED
    takes_lemmas = False

    def __init__(self, audited: Audit | None = None) -> None:
        require_lean()
        self._audited = audited

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task] | Declined:
        if failed(earlier):
            return Declined("", _NO_THEOREM)
        return [Attempt(partial(self.evidence, question.goal, example_in(earlier)), here=True)]

    def evidence(self, goal: Goal, example: Case | None = None) -> Evidence | Declined:
        claim = next((each for each in THEOREMS if _states(each, goal)), None)
        if claim is not None and (example := _example(goal, example)) is not None:
            # A refusal of the library ends the run, so it is not left to the kernel to report.
            self._audited = self._audited or audit()
            proof = replace(library_proof(claim), example=example)
            return self.proved(goal, proof, theorem_name(claim))
        try:
            proof = automata_proof(goal)
        except (TooLargeForLean, LimitExceeded) as error:
            return Declined(f"for Lean, {error}", _TOO_LARGE)
        except (NoAutomaton, Unprintable) as error:
            return Declined(str(error), _NO_THEOREM)
        try:
            return self.proved(goal, proof, proof.name)
        except ToolMissing:
            raise
        except Undecided as error:
            return Declined(str(error), _REFUSED)

    def proved(self, goal: Goal, proof: LeanProof, name: str) -> Evidence:
        theorem = check(goal, replace(proof, audit=self._audited))
        assert isinstance(theorem.details, Audit)
        self._audited = theorem.details
        axioms = sorted(self._audited.axioms[proof.name])
        more: dict[str, object] = {"theorem": name, "axioms": axioms}
        if theorem.scope is Scope.FACTOR:
            more["holds_for"] = "every rational factor"
        elif theorem.scope is Scope.ARITHMETIC and goal.statement.sources:
            more["holds_for"] = "every position"
        how = f"{theorem.checkers[0]} checked {name}"
        return Evidence.of(self.name, Proved(theorem, how=how, more=more))


def certified(found: Recurrence, goals: Sequence[Goal]) -> list[list[Evidence]]:
    """Lean's evidence for each goal of a factor's certificate, of which the recurrence is last."""
    *claims, last = goals
    imports = "Fibnim.Catalogue", "Fibnim.Generated"
    example = dict.fromkeys(last.statement.names, found.start)
    proof = LeanProof(
        "claim_recurrence", last.statement, found.factor, _RECURRENCE, True, example, None, imports
    )
    figures = found.factor, found.lag, found.start, found.low, found.high
    engine = LeanEngine(check_certificate(*figures, *proof.generated))
    answers = map(engine.evidence, claims)
    general = [[each] if isinstance(each, Evidence) else [] for each in answers]
    return [*general, [engine.proved(last, proof, "certificate")]]


def automata_proof(goal: Goal, budget: int = BUDGET) -> LeanProof:
    """A proof that Lean has yet to check. Raises `Undecided` if none is found."""
    statement = goal.statement
    try:
        return _in_some_numerals(goal, budget)
    except TooLargeForLean:
        # An upper bound costs a state for each number below it, and the claim may not need it.
        unbounded = statement.with_ranges({v.name: (v.low, None) for v in statement.variables})
        if unbounded != statement and statement.given == TRUE:
            with suppress(NoAutomaton):
                return _in_some_numerals(replace(goal, statement=unbounded), budget)
        raise


def _in_some_numerals(goal: Goal, budget: int) -> LeanProof:
    if goal.statement.sources - {Source.OTHER_GAME}:
        for numeration in NUMERATIONS:
            if numeration.factor == goal.rule.factor and not goal.every_factor:
                return _in_numerals(goal, numeration, budget, ruled=True)
        raise NoAutomaton("Lean's checker has the numerals of the factors 1, 2 and 5/2 only")
    binary, fibonacci = NUMERATIONS[:2]
    try:
        return _in_numerals(goal, binary, budget, ruled=False)
    except NoAutomaton:
        return _in_numerals(goal, fibonacci, budget, ruled=False)


def _in_numerals(goal: Goal, numeration: Numeration, budget: int, *, ruled: bool) -> LeanProof:
    words = [goal.name.lower()[:60], f"at {numeration.factor}" if ruled else ""]
    name = "_".join(["claim", *re.findall("[a-z0-9]+", " ".join(words))])
    rules = numeration.factor if ruled else None
    for eager in (True, False):
        proof = LeanProof(name if name != "claim" else "claim_0", goal.statement, rules, "", eager)
        try:
            found = find_proof(proof.printed, numeration, budget)
        except RecursionError:
            raise TooLargeForLean("it is nested too deeply") from None
        if not found.failing:
            return replace(proof, script=found.text)
        if found.failing != ("defined",):
            break
    raise NoAutomaton("the automata for Lean do not bear it out")


def _states(claim: str, goal: Goal) -> bool:
    """A theorem belongs to a statement's meaning, whatever the claim is called."""
    rules, rule = THEOREMS[claim], goal.rule
    covers = {"regular": rule.regular, "factor": rule.factor is not None, "None": True}
    if not covers.get(str(rules), rules == rule.factor and not goal.every_factor):
        return False
    ours, theirs = goal.statement, library_proof(claim).statement
    if len(ours.variables) != len(theirs.variables):
        return False
    return ours.key == theirs.key or (
        not goal.every_factor and ours.key_at(rule) == theirs.key_at(rule)
    )


def _example(goal: Goal, known: Case | None) -> Case | None:
    """A case that meets the premise: one that another engine saw, or a small one."""
    statement = goal.statement
    if statement.given == TRUE:
        return {}
    meets = evaluator(statement.given, Model(goal.rule, theorems=True))
    reach = round(_EXAMPLES_TRIED ** (1 / max(1, len(statement.variables))))
    spans = [filter(v.admits, range(v.low, v.low + reach)) for v in statement.variables]
    cases = (dict(zip(statement.names, values, strict=True)) for values in product(*spans))
    try:
        if known is not None and meets(known):
            return known
        return next(filter(meets, islice(cases, _EXAMPLES_TRIED)), None)
    except InvalidInput:
        return None
