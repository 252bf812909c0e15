"""One row on its way through the engines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fibnim.claims.evidence import PastLimit, Proved, Refuted
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.engine import Declined, Effort, Question, Task, settled
from fibnim.engines.task import Finding
from fibnim.errors import InternalError, LimitExceeded
from fibnim.kernel.theorem import Theorem
from fibnim.running.lineup import Stage
from fibnim.running.rows import Row


@dataclass(eq=False)
class TaskRun:
    """A task, and its findings so far. Units past one that stopped are not needed."""

    job: "Job"
    task: Task
    end: int
    started: int = 0
    finished: int = 0
    findings: dict[int, Any] = field(default_factory=dict)

    def add(self, unit: int, finding: object) -> None:
        self.findings[unit] = finding
        if isinstance(finding, Finding) and finding.stopped_at is not None:
            self.end = min(self.end, unit + 1)
        while self.finished in self.findings:
            self.finished += 1


@dataclass(eq=False)
class Job:
    """`before` has the jobs whose theorems it may use, and `stages` are those still to come."""

    row: Row
    effort: Effort
    stages: list[Stage]
    before: Sequence["Job"] = ()
    wanted: bool = True
    waited: bool = False
    seconds: float = 0.0
    work: list[TaskRun] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    declined: list[tuple[Stage, Declined]] = field(default_factory=list)

    @property
    def done(self) -> bool:
        return not self.stages

    @property
    def theorem(self) -> Theorem | None:
        """Its widest. Lean's serves only if there is no other, since a later claim may not wait."""
        found = (
            (each.engine == "lean", each.basis.theorem)
            for each in self.evidence
            if isinstance(each.basis, Proved)
        )
        return min(found, key=lambda each: (each[0], each[1].scope), default=(False, None))[1]

    @property
    def has_given_its_lemma(self) -> bool:
        return self.done or (self.stages[0].name == "lean" and self.theorem is not None)

    def advance(self) -> Iterator[TaskRun]:
        """Sum up the engine that has finished, and plan until there is work. Yields what is new."""
        while self.stages and all(each.finished >= each.end for each in self.work):
            stage = self.stages[0]
            if self.work:
                for each in self.work:
                    findings = [each.findings[unit] for unit in range(each.end)]
                    self._note(each.task.evidence(findings), each.task.supersedes)
                self.work = []
            elif not stage.applies(self._question(), self.evidence):
                pass
            elif (lemmas := self._lemmas(stage)) is None:
                return
            elif tasks := self._planned(stage, lemmas):
                self.work = [TaskRun(self, task, task.units) for task in tasks]
                yield from self.work
                continue
            del self.stages[0]

    def _lemmas(self, stage: Stage) -> tuple[Theorem, ...] | None:
        """None while it must wait for them, so that a verdict never depends on who ends first."""
        if not stage.takes_lemmas or settled(self.evidence):
            return ()
        if not self.waited:
            self.waited = True
            for job in self.before:
                job.wanted = True
        if not all(job.has_given_its_lemma for job in reversed(self.before)):
            return None
        cited_first = sorted(self.before, key=lambda j: j.row.claim.name not in self.row.claim.uses)
        return tuple(filter(None, (job.theorem for job in cited_first)))

    def _question(self, lemmas: tuple[Theorem, ...] = ()) -> Question:
        built_in = self.row.claim.built_in
        effort = replace(self.effort, thorough=True, widen=False) if built_in else self.effort
        return Question(self.row.claim, self.row.subject, effort, lemmas)

    def _planned(self, stage: Stage, lemmas: tuple[Theorem, ...]) -> Sequence[Task]:
        try:
            plan = stage.plan(self._question(lemmas), tuple(self.evidence))
        except LimitExceeded as error:
            self._note(Evidence.of(stage.name, PastLimit(str(error))))
            return []
        if isinstance(plan, Declined):
            self._note(plan)
            return []
        return plan

    def _note(self, outcome: Evidence | Declined, supersedes: int | None = None) -> None:
        if isinstance(outcome, Declined):
            self.declined.append((self.stages[0], outcome))
            return
        goal, basis = self._question().goal, outcome.basis
        if outcome.verdict is Verdict.PROVED:
            vouched = (
                isinstance(basis, Proved)
                and replace(basis.theorem.goal, rule=goal.rule) == goal
                and basis.theorem.holds_under(goal.rule)
            )
        elif outcome.verdict is Verdict.REFUTED:
            vouched = (
                isinstance(basis, Refuted)
                and basis.refutation.statement == goal.statement
                and (goal.every_factor or basis.refutation.rule == goal.rule)
            )
        else:
            vouched = True
        if not vouched:
            raise InternalError(
                f"{outcome.engine} says that {goal.name} is {outcome.verdict}, "
                "and the kernel has not said so"
            )
        if supersedes is None:
            self.evidence.append(outcome)
        else:
            self.evidence[supersedes] = outcome
