"""The Lean engine: a theorem of the library's, or else a proof by automata, through every gate."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count, islice, product

from fibnim.claims.evidence import Proved
from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Attempt, Declined, Question, Task, example_in, failed
from fibnim.engines.lean.certificate import check_certificate
from fibnim.engines.lean.hints import Hints, TooLargeForLean
from fibnim.engines.lean.proving import lean_proof
from fibnim.engines.lean.script import written
from fibnim.engines.lean.theorems import THEOREMS, library_proof, theorem_name
from fibnim.errors import InvalidInput, LimitExceeded, ToolMissing, Undecided
from fibnim.kernel.check import check
from fibnim.kernel.lean.checker import PROOFS, STATEMENTS, LeanProof, modules_of
from fibnim.kernel.lean.gates import Audit, LeanRefused, audit, cause_in, run_gates
from fibnim.kernel.lean.toolchain import require_lean
from fibnim.kernel.lean.workspace import bundled_project
from fibnim.kernel.theorem import Goal, Scope
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.model import Model
from fibnim.language.tree import TRUE
from fibnim.numerals.recurrence import Recurrence

_NO_THEOREM = "Lean has no theorem for"
_TOO_LARGE = "Too large for Lean, which leaves the other evidence as it is"
_REFUSED = "Lean did not accept the proof of"
_EXAMPLES_TRIED = 100_000
_RECURRENCE = """\
theorem Fibnim.claim_recurrence : Statement.claim_recurrence :=
  ⟨Certified.printed certificate, fun _ _ => by omega⟩
"""
_COMPLAINT = re.compile(r"^(?:error|warning): Fibnim.Claims.(\w+)\.lean:(\d+):\d+: ", re.M)


class LeanEngine:
    """Starting Lean costs more than a small claim does, so a run's claims share one build."""

    def __init__(self) -> None:
        require_lean()
        self._audited: Audit | None = None
        self._names: set[str] = set()
        self._waiting: list[LeanProof] = []
        self._outcomes: dict[str, LeanProof | Declined] = {}

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task] | Declined:
        goal = question.goal
        if failed(earlier):
            return Declined("", _NO_THEOREM)
        if found := _in_library(goal, example_in(earlier)):
            return [Attempt(partial(self._from_library, goal, *found), here=True, last=True)]
        theorems = [each.grounds.theorem for each in earlier if isinstance(each.grounds, Proved)]
        try:
            proof = named_apart(lean_proof(goal, theorems, question.effort.max_states), self._names)
        except (TooLargeForLean, LimitExceeded, RecursionError) as error:
            size = "it is nested too deeply" if isinstance(error, RecursionError) else error
            return Declined(f"for Lean, {size}", _TOO_LARGE)
        except Undecided as error:
            return Declined(str(error), _NO_THEOREM)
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
        """The proofs that Lean complains of are taken out, and the others tried again."""
        proofs, self._waiting = tuple(self._waiting), []
        while proofs:
            try:
                self._audited = run_gates(bundled_project(), *modules_of(proofs))
            except LeanRefused as refusal:
                if not (blamed := _blamed(proofs, refusal)):
                    raise
                self._outcomes |= blamed
            except ToolMissing:
                raise
            except Undecided as error:
                self._outcomes |= {each.name: Declined(str(error), _REFUSED) for each in proofs}
            else:
                passed = (replace(each, audit=self._audited, together=proofs) for each in proofs)
                self._outcomes |= {each.name: each for each in passed}
            proofs = tuple(each for each in proofs if each.name not in self._outcomes)


def named_apart(proof: LeanProof, taken: set[str]) -> LeanProof:
    """Claims whose names clash are numbered. The name is added to `taken`."""
    names = (f"{proof.name}_{copy}" if copy > 1 else proof.name for copy in count(1))
    taken.add(name := next(each for each in names if each not in taken))
    if name == proof.name:
        return proof
    assert isinstance(proof.hints, Hints)
    return written(replace(proof, name=name), proof.hints)


def _blamed(proofs: Sequence[LeanProof], refusal: LeanRefused) -> dict[str, Declined]:
    """The first complaint about each proof. A line is that of the next proof to end."""
    (generated,) = modules_of(proofs)
    blamed: dict[str, Declined] = {}
    for found in _COMPLAINT.finditer(refusal.output):
        module = STATEMENTS if STATEMENTS.endswith(found[1]) else PROOFS
        lines = generated.files[f"{module.replace('.', '/')}.lean"].splitlines()
        ends = [at for at, line in enumerate(lines, 1) if line.startswith("end Fibnim.")]
        name = proofs[min(bisect_right(ends, int(found[2])), len(proofs) - 1)].name
        cause = cause_in("error: " + refusal.output[found.end() :]).removeprefix("error: ")
        kind, _, detail = cause.partition(": ")
        known = {
            "too large": (f"for Lean, {detail}", _TOO_LARGE),
            "no automaton": (detail, _NO_THEOREM),
        }
        blamed.setdefault(
            name, Declined(*known.get(kind, (str(LeanRefused("build", cause)), _REFUSED)))
        )
    return blamed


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
