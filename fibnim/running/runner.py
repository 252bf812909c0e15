"""Putting rows through the engines: the bounded ones in parallel, and then the provers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from fibnim.claims.verdicts import SUPPORT, Evidence, Result, Run, Verdict
from fibnim.digests import digest
from fibnim.engines.bounded_step import bounded_step_tasks
from fibnim.engines.exhaustive.tasks import exhaustive_tasks
from fibnim.engines.induction.engine import induction_evidence
from fibnim.engines.induction.library import written_proof
from fibnim.engines.search.hunt import search_tasks
from fibnim.engines.task import Finding, Task
from fibnim.errors import LimitExceeded
from fibnim.progress import Progress, silent
from fibnim.running.checkpoint import Checkpoint, fingerprint
from fibnim.running.executors import Pool, Workers
from fibnim.running.rows import Row

ENGINES = ("exhaustive", "search", "bounded-step", "induction")
_BEST = dict(zip(ENGINES, map(Verdict, ("checked", "sampled", "checked", "proved")), strict=True))


@dataclass(frozen=True)
class Settings:
    max_heap: int
    samples: int
    seed: int = 0
    engines: tuple[str, ...] = ENGINES
    lean: bool = False
    require: Verdict | None = None
    workers: Workers = field(default_factory=Workers)
    checkpoint: Path | None = None


@dataclass
class _Work:
    """A task, and its findings so far. Units past one that stopped are not needed."""

    row: Row
    task: Task
    end: int
    findings: dict[int, Finding] = field(default_factory=dict)

    def add(self, unit: int, finding: Finding) -> None:
        self.findings[unit] = finding
        if finding.stopped_at is not None:
            self.end = min(self.end, unit + 1)

    @property
    def in_order(self) -> list[Finding]:
        return [self.findings[unit] for unit in range(self.end)]

    def key(self, unit: int) -> str:
        about = fingerprint(self.row.claim.statement)
        return f"{about}, {self.row.where}, {self.task.label(unit)}"


def run_rows(
    rows: Sequence[Row], settings: Settings, progress: Progress = silent, notes: Sequence[str] = ()
) -> Run:
    if settings.lean:
        from fibnim.engines.lean import require_lean

        require_lean()
    progress("planning", 0, 1)
    # A faulty `refuted_when` is bad input, so it is met before any work.
    for row in rows:
        row.claim.expected(row.rule)
    plans = [[_Work(row, task, task.units) for task in _tasks(row, settings)] for row in rows]
    # Rows of one rule share tables, so they run together.
    order = {rule: place for place, rule in enumerate(dict.fromkeys(row.rule for row in rows))}
    work = sorted((each for plan in plans for each in plan), key=lambda each: order[each.row.rule])
    checkpoint = _open_checkpoint(rows, settings)
    resumed = _resume(work, checkpoint) if checkpoint else 0
    with Pool(settings.workers) as pool:
        _run_units(work, pool, checkpoint, progress)
        evidence = [[each.task.evidence(each.in_order) for each in plan] for plan in plans]
        if "induction" in settings.engines:
            examples = [_example(plan) for plan in plans]
            for place, found in _run_induction(rows, evidence, examples, pool, progress):
                evidence[place].append(found)
    if settings.lean:
        notes = [*notes, *_add_lean(rows, evidence, progress)]
    if resumed:
        notes = [*notes, f"{resumed:,} finished units were read from {settings.checkpoint}."]
    results = (_result(*pair, settings) for pair in zip(rows, evidence, strict=True))
    return Run(tuple(results), tuple(notes))


def _tasks(row: Row, settings: Settings) -> list[Task]:
    statement, tasks = row.claim.statement, []
    if "exhaustive" in settings.engines and not row.over_factors:
        try:
            tasks += exhaustive_tasks(statement, row.some_rule, settings.max_heap)
        except LimitExceeded as error:
            where = "" if row.rule is None else f" at {row.where}"
            ended = any(variable.high is not None for variable in statement.variables)
            remedy = "narrow or lower its ranges" if ended else "use smaller numbers"
            cause = str(error) if "; " in str(error) else f"{error}; {remedy}"
            raise LimitExceeded(f"{row.claim.name} cannot be swept{where}: {cause}") from None
    if "search" in settings.engines:
        tasks += search_tasks(statement, row.rule, settings.samples, settings.seed)
    if "bounded-step" in settings.engines and row.rule is not None:
        tasks += bounded_step_tasks(statement, row.rule)
    return tasks


def _open_checkpoint(rows: Sequence[Row], settings: Settings) -> Checkpoint | None:
    if settings.checkpoint is None:
        return None
    statements = dict.fromkeys(row.claim.statement for row in rows)
    run = {
        "claims": digest(" ".join(map(fingerprint, statements))),
        "factors": digest(", ".join(dict.fromkeys(row.where for row in rows))),
        "bounds": f"heaps to {settings.max_heap}, {settings.samples} samples, seed {settings.seed}",
    }
    return Checkpoint(settings.checkpoint, run)


def _resume(work: Sequence[_Work], checkpoint: Checkpoint) -> int:
    for each in work:
        for unit in range(each.end):
            if (finding := checkpoint.finished.get(each.key(unit))) is not None:
                each.add(unit, finding)
    return sum(len(each.findings) for each in work)


def _run_units(
    work: Sequence[_Work], pool: Pool, checkpoint: Checkpoint | None, progress: Progress
) -> None:
    def units() -> Iterator[tuple[tuple[_Work, int], Callable[[], Finding]]]:
        for each in work:
            unit = 0
            while unit < each.end:
                if unit not in each.findings:
                    yield (each, unit), partial(each.task.run, unit)
                unit += 1

    total = sum(each.end for each in work)
    done = sum(len(each.findings) for each in work)
    progress("checking", done, total)
    for (each, unit), finding in pool.run(units(), count=total - done):
        total -= each.end
        each.add(unit, finding)
        total, done = total + each.end, done + 1
        if checkpoint is not None:
            checkpoint.record(each.key(unit), finding)
        progress(f"checking {each.row.where}", min(done, total), total)


def _example(plan: Sequence[_Work]) -> dict[str, int] | None:
    """A case that met the premise. One drawn at another factor would prove nothing."""
    found = (f.example for each in plan if each.row.rule is not None for f in each.in_order)
    return next((example for example in found if example is not None), None)


def _run_induction(
    rows: Sequence[Row],
    evidence: Sequence[Sequence[Evidence]],
    examples: Sequence[dict[str, int] | None],
    pool: Pool,
    progress: Progress,
) -> Iterator[tuple[int, Evidence]]:
    written: list[tuple[int, Callable[[], Evidence]]] = []
    searched: list[tuple[int, Callable[[], Evidence]]] = []
    for place, row in enumerate(rows):
        claim = row.claim
        is_written = written_proof(claim.statement) is not None
        failed = any(e.verdict is Verdict.REFUTED or e.found_undefined for e in evidence[place])
        # A written proof is still tried against a surprise: if both stand, fibnim is at fault.
        if failed and (not is_written or claim.expected(row.rule) is Verdict.REFUTED):
            continue
        unit = partial(
            induction_evidence,
            claim.name,
            claim.statement,
            row.some_rule,
            any_factor=row.over_factors,
            example=examples[place],
        )
        (written if is_written else searched).append((place, unit))
    # Written proofs share their lemmas, which one process checks just once.
    here = ((place, unit()) for place, unit in written)
    total, done = len(written) + len(searched), 0
    progress("proving", done, total)
    for source in (here, pool.run(searched, count=len(searched))):
        for outcome in source:
            done += 1
            progress("proving", done, total)
            yield outcome


def _add_lean(rows: Sequence[Row], evidence: list[list[Evidence]], progress: Progress) -> list[str]:
    """Returns a note if some claim has no theorem in Lean."""
    from fibnim.engines.lean import audit
    from fibnim.engines.lean.evidence import lean_evidence, theorem_for

    covered = {row.claim.name for row in rows if theorem_for(row) is not None}
    if covered:
        progress("building and auditing the Lean proofs", 0, 1)
        for gathered, theorem in zip(evidence, lean_evidence(rows, audit()), strict=True):
            gathered.extend(theorem)
    others = dict.fromkeys(row.claim.name for row in rows if row.claim.name not in covered)
    return [f"Lean has no theorem for: {', '.join(others)}."] if others else []


def _result(row: Row, evidence: Sequence[Evidence], settings: Settings) -> Result:
    expected = row.claim.expected(row.rule)
    if expected is not Verdict.REFUTED:
        # Ask no more than the chosen engines can give, or than the theorems say of this rule.
        best = max((_BEST[engine] for engine in settings.engines), key=SUPPORT.index)
        regular = Verdict.PROVED if row.some_rule.regular else Verdict.CHECKED
        expected = min(expected, best, regular, key=SUPPORT.index)
        if settings.require is not None:
            expected = max(expected, settings.require, key=SUPPORT.index)
    if not evidence:
        summary = "none of the chosen engines can take this claim; choose another"
        evidence = [Evidence(settings.engines[0], Verdict.UNKNOWN, summary)]
    return row.result(expected, evidence)
