"""A failure too large to replay is confirmed by a proof that the case fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from fibnim.claims.claim import Claim
from fibnim.claims.evidence import Proved, Unconfirmed
from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Declined, Engine, Question, Task
from fibnim.engines.replay import replay
from fibnim.engines.task import Finding
from fibnim.kernel.replay import STEPS_BESIDE_A_PROOF, denial
from fibnim.language.model import Model


def unconfirmed(earlier: Sequence[Evidence]) -> int | None:
    """The place of the first failure that could not be replayed."""
    return next((place for place, each in enumerate(earlier) if each.found_failure), None)


def confirmation(prover: Engine, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
    place = unconfirmed(earlier)
    assert place is not None
    suspect = earlier[place].basis
    assert isinstance(suspect, Unconfirmed)
    closed = Claim(question.claim.name, denial(question.statement, suspect.case))
    tasks = prover.plan(replace(question, claim=closed), ())
    if isinstance(tasks, Declined):
        return []
    return [_Confirmation(task, question, earlier[place].engine, suspect, place) for task in tasks]


@dataclass(frozen=True)
class _Confirmation(Task):
    """`attempt` tries to prove that the case fails. The evidence stays that of `finder`."""

    attempt: Task
    question: Question
    finder: str
    suspect: Unconfirmed
    supersedes: int | None
    checkpointed = False

    def label(self, unit: int) -> str:
        return self.attempt.label(unit)

    def unit(self, unit: int) -> Callable[[], object]:
        return self.attempt.unit(unit)

    def run(self, unit: int) -> Finding:
        return self.attempt.run(unit)

    def evidence(self, findings: Sequence[Finding]) -> Evidence | Declined:
        outcome, suspect = self.attempt.evidence(findings), self.suspect
        if isinstance(outcome, Declined) or not isinstance(outcome.basis, Proved):
            return Declined("")
        return replay(
            self.finder,
            self.question.statement,
            Model(self.question.rule, reach=STEPS_BESIDE_A_PROOF),
            suspect.case,
            suspect.more,
            smallest=suspect.smallest,
            proof=outcome.basis.theorem,
        )
