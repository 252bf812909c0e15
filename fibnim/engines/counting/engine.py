"""The counting engine: claims about `terms` and sums, and values too long to run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from fibnim.claims.evidence import NoValue, Proved, Refuted, Stuck
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.engine import Attempt, Declined, Question, Task, example_in
from fibnim.engines.replay import replay
from fibnim.errors import InvalidInput, Undecided, Undefined
from fibnim.kernel.check import check
from fibnim.kernel.replay import STEPS_BESIDE_A_PROOF, denial
from fibnim.kernel.theorem import Goal
from fibnim.language.interpreter import Case
from fibnim.language.model import Model
from fibnim.language.tree import Source, has_loop, operations

if TYPE_CHECKING:
    from fibnim.engines.counting.sources import Unchecked

_SETTLED = (Verdict.PROVED, Verdict.REFUTED)
_LEAST = "the smallest such case"


@dataclass(frozen=True)
class CountingEngine:
    name = "automata"

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
        settled = any(e.engine == self.name and e.verdict in _SETTLED for e in earlier)
        if settled or question.every_factor or not _is_for_counting(question):
            return []
        return [Attempt(partial(self._decided, question, example_in(earlier)))]

    def _decided(self, question: Question, example: Case | None) -> Evidence | Declined:
        from fibnim.engines.counting.calculator import OutOfReach
        from fibnim.engines.counting.sources import Unchecked, with_automata

        statement, work = question.statement, partial(self._evidence, question, example)
        trees = statement.given, statement.holds
        try:
            return with_automata(work, Unchecked, question.rule, question.effort.max_states, *trees)
        except OutOfReach as error:
            return Evidence.of(self.name, Stuck(str(error)))
        except (Undecided, InvalidInput) as error:
            return Declined(getattr(error, "reason", str(error)))

    def _evidence(
        self, question: Question, example: Case | None, automata: "Unchecked"
    ) -> Evidence:
        from fibnim.engines.counting.proving import Failure, ProofSearch
        from fibnim.kernel.counting.values import Uncounted, Way

        statement, rule = question.statement, question.rule
        search = ProofSearch(statement, automata)
        outcome = search.decide(example)
        if not isinstance(outcome, Failure):
            theorem = check(
                replace(question.goal, rule=automata.prover.rule), outcome, automata.prover.lemmas
            )
            return Evidence.of(self.name, Proved(theorem))
        denied, proof = denial(statement, outcome.case), None
        try:
            certificate = search.certificate(denied, None)
        except Undefined as error:
            if isinstance(error, Uncounted):
                return Evidence.of(self.name, NoValue(outcome.case, str(error)))
        else:
            if Way.BY_AUTOMATA in certificate.ways:
                goal = Goal(question.claim.name, denied, automata.prover.rule)
                proof = check(goal, certificate, automata.prover.lemmas)
        model = Model(rule, reach=STEPS_BESIDE_A_PROOF) if proof else Model(rule)
        evidence = replay(
            self.name,
            statement,
            model,
            outcome.case,
            {},
            smallest=outcome.least,
            least=_LEAST,
            proof=proof,
        )
        if proof is None or not isinstance(basis := evidence.basis, Refuted):
            return evidence
        shown = replace(basis.counterexample, sides=search.sides(statement.holds, outcome.case))
        return Evidence.of(self.name, replace(basis, counterexample=shown))


def _is_for_counting(question: Question) -> bool:
    """Where no count is compared, only an equation between plain numerals is worth a second try."""
    from fibnim.engines.counting.proving import approaches

    statement = question.statement
    trees = statement.given, statement.holds
    if "sum" in operations(*trees):
        return True
    first = next(approaches(statement), None) if statement.variables else None
    if first is None:
        return False
    plain = not has_loop(*trees) and statement.sources <= {Source.NUMERALS}
    return plain or first.equations is None
