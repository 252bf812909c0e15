"""Putting rows through a list of engines, on whatever workers there are."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, TypeAlias

from fibnim.claims.claim import Claim
from fibnim.claims.verdicts import Result, Run, Verdict
from fibnim.engines.engine import Effort, NoRule, Subject
from fibnim.progress import Progress, silent
from fibnim.running.checkpoint import Checkpoint, unit_key
from fibnim.running.executors import Pool, Workers
from fibnim.running.jobs import Job, TaskRun
from fibnim.running.lineup import ENGINES, Stage, lineup
from fibnim.running.outcomes import notes_on, result_of
from fibnim.running.rows import Row

_Timed: TypeAlias = tuple[Any, float]


@dataclass(frozen=True)
class Settings:
    """`named` says that the user chose the `engines`; `Effort` explains the other flags.

    `on_claim` hears each claim's results as it is settled, and how many claims there are.
    """

    max_heap: int
    samples: int
    seed: int = 0
    engines: tuple[str, ...] = tuple(ENGINES)
    lean: bool = False
    require: Verdict | None = None
    workers: Workers = field(default_factory=Workers)
    checkpoint: Path | None = None
    max_states: int | None = None
    named: bool = False
    widen: bool = True
    generalise: bool = True
    on_claim: Callable[[Sequence[Result], int], object] | None = None

    @property
    def effort(self) -> Effort:
        sizes = self.max_heap, self.samples, self.seed, self.max_states
        return Effort(
            *sizes,
            thorough=self.named,
            widen=self.widen,
            named=self.named,
            generalise=self.generalise,
        )


def run_rows(
    rows: Sequence[Row],
    settings: Settings,
    progress: Progress = silent,
    notes: Sequence[str] = (),
    engines: Sequence[Stage] | None = None,
) -> Run:
    """`engines` replaces the usual line-up."""
    if engines is None:
        engines = lineup(settings.engines, lean=settings.lean)
    progress("planning", 0, 1)
    # A faulty `refuted_when` is bad input, so it is met before any work.
    for row in rows:
        _ = row.expected
    schedule = _Schedule(rows, settings, engines, progress)
    with Pool(settings.workers) as pool:
        schedule.run(pool)
    notes = [*notes, *notes_on(schedule.shown, schedule.results)]
    if schedule.resumed:
        notes.append(f"{schedule.resumed:,} finished units were read from {settings.checkpoint}.")
    return Run(tuple(schedule.results), tuple(notes))


def _jobs(rows: Sequence[Row], effort: Effort, engines: Sequence[Stage]) -> list[Job]:
    """A claim may use the earlier ones of its file, under the same rule or under none."""
    jobs: list[Job] = []
    earlier: dict[tuple[str, Subject], list[Job]] = defaultdict(list)
    provers = [engine for engine in engines if engine.best is Verdict.PROVED]
    for row in rows:
        job = Job(row, effort, list(engines if row.shown else provers), wanted=row.shown)
        if (origin := row.claim.origin) is not None:
            subjects = dict.fromkeys([row.subject, NoRule()])
            candidates = (each for subject in subjects for each in earlier[origin, subject])
            job.before = [each for each in candidates if _may_serve(each.row.claim, row.claim)]
            if row.expected is not Verdict.REFUTED:
                earlier[origin, row.subject].append(job)
        jobs.append(job)
    return jobs


def _may_serve(lemma: Claim, claim: Claim) -> bool:
    """A claim never waits for one about other games, unless it cites that."""
    games = lemma.statement.games
    return not games or lemma.name in claim.uses or any(g in claim.statement.games for g in games)


def _timed(call: Callable[[], object]) -> _Timed:
    started = perf_counter()
    return call(), perf_counter() - started


class _Schedule:
    def __init__(
        self, rows: Sequence[Row], settings: Settings, engines: Sequence[Stage], progress: Progress
    ) -> None:
        self._settings, self._progress = settings, progress
        self._chosen = [each for each in engines if each.name in settings.engines] or engines
        self._open = _jobs(rows, settings.effort, engines)
        self.shown = [job for job in self._open if job.row.shown]
        self.results: list[Result] = []
        self.resumed = 0
        self._rows_of = Counter(job.row.claim.name for job in self.shown)
        self._heard: dict[str, list[Result]] = defaultdict(list)
        if len(self.shown) > 2 * len(self._rows_of):
            # Rows of one rule share tables, so they run together.
            order = {each: n for n, each in enumerate(dict.fromkeys(row.subject for row in rows))}
            self._open.sort(key=lambda job: order[job.row.subject])
        self._checkpoint = None
        if settings.checkpoint is not None:
            shown = [job.row for job in self.shown]
            self._checkpoint = Checkpoint.of_run(settings.checkpoint, shown, settings.effort)
        self._units_done = self._units_planned = 0
        self._begun: set[Job] = set()
        self._findings: dict[Hashable, Any] = {}

    def run(self, pool: Pool) -> None:
        # One claim starts workers only for a task that they can share.
        count = len(self.shown)
        while len(self.results) < len(self.shown):
            for (work, unit), outcome in pool.run(self._units(count), count=count):
                self._add(work, unit, *outcome)
            count = 2

    def _units(
        self, count: int
    ) -> Iterator[tuple[tuple[TaskRun, int], Callable[[], _Timed]] | None]:
        while len(self.results) < len(self.shown):
            work = self._next_work()
            if work is None:
                yield None
            elif count == 1 and work.end > 1:
                return
            else:
                unit, work.started = work.started, work.started + 1
                if (same := self._findings.get(work.task.sharing_key(unit))) is not None:
                    self._add(work, unit, same, 0)
                elif work.task.here:
                    self._add(work, unit, *_timed(partial(work.task.run, unit)))
                else:
                    yield (work, unit), partial(_timed, work.task.unit(unit))

    def _next_work(self) -> TaskRun | None:
        """The earliest job's next unit, or None if all that is left waits on running units."""
        place, held, running = 0, None, False
        while place < len(self._open):
            job = self._open[place]
            waited = job.waited
            if job.wanted:
                planned, seconds = _timed(partial(list, job.advance()))
                job.seconds += seconds
                for work in planned:
                    self._resume(work)
            if job.done:
                del self._open[place]
                self._hand_over()
                place = 0
                continue
            for work in job.work:
                while work.started in work.findings:
                    work.started += 1
                if work.started >= work.end:
                    running |= work.finished < work.end
                elif not work.task.last:
                    return work
                else:
                    held = held or work
            # A job that starts to wait may have woken earlier ones.
            place = place + 1 if job.waited == waited else 0
        return None if running else held

    def _resume(self, work: TaskRun) -> None:
        self._begun.add(work.job)
        self._units_planned += work.end
        if self._checkpoint is not None and work.task.checkpointed:
            for unit in range(work.end):
                key = unit_key(work.job.row, work.task.label(unit))
                if (finding := self._checkpoint.finished.get(key)) is not None:
                    work.add(unit, finding)
                    self.resumed, self._units_done = self.resumed + 1, self._units_done + 1

    def _add(self, work: TaskRun, unit: int, finding: Any, seconds: float) -> None:
        work.add(unit, finding)
        if (key := work.task.sharing_key(unit)) is not None:
            self._findings[key] = finding
        work.job.seconds += seconds
        self._units_done += 1
        if self._checkpoint is not None and work.task.checkpointed:
            self._checkpoint.record(unit_key(work.job.row, work.task.label(unit)), finding)
        # Jobs are planned as they are reached, so the rest are taken to be like those so far.
        total = self._units_planned * max(len(self.shown), len(self._begun)) // len(self._begun)
        self._progress(f"checking {work.job.row.where}", self._units_done, total)

    def _hand_over(self) -> None:
        while len(self.results) < len(self.shown) and self.shown[len(self.results)].done:
            following = self.shown[len(self.results)]
            self.results.append(result_of(following, self._chosen, self._settings.require))
            heard = self._heard[following.row.claim.name]
            heard.append(self.results[-1])
            if self._settings.on_claim and len(heard) == self._rows_of[following.row.claim.name]:
                self._settings.on_claim(heard, len(self._rows_of))
