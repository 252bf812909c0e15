"""The Lean engine: a theorem of the library's, or else a proof by automata, through every gate."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product

from fibnim.claims.evidence import Proved
from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Attempt, Declined, Question, Task, example_in, failed
from fibnim.engines.lean.batch import NO_THEOREM, TOO_LARGE, audited_together, named_apart
from fibnim.engines.lean.certificate import check_certificate
from fibnim.engines.lean.hints import TooLargeForLean
from fibnim.engines.lean.proving import lean_proof
from fibnim.engines.lean.theorems import THEOREMS, library_proof, theorem_name
from fibnim.errors import InvalidInput, LimitExceeded, Undecided
from fibnim.kernel.check import check
from fibnim.kernel.lean.checker import LeanProof, modules_of
from fibnim.kernel.lean.gates import Audit, audit
from fibnim.kernel.lean.toolchain import require_lean
from fibnim.kernel.theorem import Goal, Scope
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.model import Model
from fibnim.language.tree import TRUE
from fibnim.numerals.recurrence import Recurrence

_EXAMPLES_TRIED = 100_000
_RECURRENCE = """\
theorem Fibnim.claim_recurrence : Statement.claim_recurrence :=
  ⟨Certified.printed certificate, fun _ _ => by omega⟩
"""


class LeanEngine:
    """Its tasks wait for the run's other claims, and the first to start has Lean check them all."""

    def __init__(self) -> None:
        require_lean()
        self._audited: Audit | None = None
        self._names: set[str] = set()
        self._waiting: list[LeanProof] = []
        self._outcomes: dict[str, LeanProof | Declined] = {}

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task] | Declined:
        goal = question.goal
        if failed(earlier):
            return Declined("", NO_THEOREM)
        if found := _in_library(goal, example_in(earlier)):
            return [Attempt(partial(self._from_library, goal, *found), here=True, last=True)]
        theorems = [each.basis.theorem for each in earlier if isinstance(each.basis, Proved)]
        try:
            proof = named_apart(lean_proof(goal, theorems, question.effort.max_states), self._names)
        except (TooLargeForLean, LimitExceeded, RecursionError) as error:
            size = "it is nested too deeply" if isinstance(error, RecursionError) else error
            return Declined(f"for Lean, {size}", TOO_LARGE)
        except Undecided as error:
            return Declined(str(error), NO_THEOREM)
        self._waiting.append(proof)
        return [Attempt(partial(self._from_script, goal, proof.name), here=True, last=True)]

    def _from_library(self, goal: Goal, proof: LeanProof, name: str) -> Evidence:
        self._check_waiting()
        # A refusal of the library ends the run, so it is not left to the kernel to report.
        self._audited = self._audited or audit()
        return _evidence(goal, replace(proof, audit=self._audited), name)

    def _from_script(self, goal: Goal, name: str) -> Evidence | Declined:
        self._check_waiting()
        outcome = self._outcomes.pop(name)
        return outcome if isinstance(outcome, Declined) else _evidence(goal, outcome, name)

    def _check_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._outcomes |= audited_together(waiting)
        audits = (each.audit for each in self._outcomes.values() if isinstance(each, LeanProof))
        self._audited = next(audits, self._audited)


def _in_library(goal: Goal, example: Case | None = None) -> tuple[LeanProof, str] | None:
    claim = next((each for each in THEOREMS if _states(each, goal)), None)
    if claim is None or (example := _example(goal, example)) is None:
        return None
    return replace(library_proof(claim), example=example), theorem_name(claim)


def _evidence(goal: Goal, proof: LeanProof, name: str) -> Evidence:
    theorem = check(goal, proof)
    assert isinstance(theorem.details, Audit)
    more: dict[str, object] = {
        "theorem": name,
        "axioms": sorted(theorem.details.axioms[proof.name]),
    }
    if theorem.scope is Scope.FACTOR:
        more["holds_for"] = "every rational factor"
    elif theorem.scope is Scope.ARITHMETIC and goal.statement.sources:
        more["holds_for"] = "every position"
    how = f"{theorem.checkers[0]} checked {name}"
    return Evidence.of("lean", Proved(theorem, how=how, more=more))


def certified(found: Recurrence, goals: Sequence[Goal]) -> list[list[Evidence]]:
    """Lean's evidence for each goal of a factor's certificate, of which the recurrence is last."""
    *claims, last = goals
    imports = "Fibnim.Catalogue", "Fibnim.Generated"
    example = dict.fromkeys(last.statement.names, found.start)
    proof = LeanProof(
        "claim_recurrence", last.statement, found.factor, (_RECURRENCE,), True, example, imports
    )
    figures = found.factor, found.lag, found.start, found.low, found.high
    audited = check_certificate(*figures, *modules_of([proof]))
    proofs = zip(goals, [*map(_in_library, claims), (proof, "certificate")], strict=True)
    return [
        [_evidence(goal, replace(each[0], audit=audited), each[1])] if each else []
        for goal, each in proofs
    ]


def _states(claim: str, goal: Goal) -> bool:
    """A theorem belongs to a statement's meaning, whatever the claim is called."""
    rules, rule = THEOREMS[claim], goal.rule
    covers = {"regular": rule.regular, "factor": rule.factor is not None}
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
