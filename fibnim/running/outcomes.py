"""From a finished job to its result, and the notes that go with a run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, takewhile

from fibnim.claims.evidence import PastLimit, Stuck
from fibnim.claims.verdicts import SUPPORT, Evidence, Result, Verdict
from fibnim.engines.engine import OneRule, failed, settled
from fibnim.engines.landmarks import cases_among, landmarks, small_cases
from fibnim.engines.trial import Outcome, Trial
from fibnim.errors import LimitExceeded
from fibnim.language.model import Model
from fibnim.running.jobs import Job
from fibnim.running.lineup import ENGINES, Stage
from fibnim.running.rows import Row

_ZERO_CASES, _ZERO_STEPS, _ZERO_REACH = 400, 5_000, 1_000


def result_of(job: Job, engines: Sequence[Stage], require: Verdict | None) -> Result:
    row, evidence = job.row, list(job.evidence)
    if not settled(evidence):
        # Why a claim was not proved is worth knowing. Why a search passed it by is not.
        reasons = [
            Evidence.of(engine.name, Stuck(f"declined: {declined.reason}", {"declined": True}))
            for engine, declined in job.declined
            if declined.reason and (engine.best is Verdict.PROVED or not evidence)
        ]
        evidence += reasons
        _refuse_if_too_large(row, evidence)
    elif failed(evidence):
        evidence = [each for each in evidence if not each.found_failure]
    if not evidence:
        summary = "none of the chosen engines can take this claim; choose another"
        evidence = [Evidence.of(engines[0].name, Stuck(summary))]
    places = {name: place for place, name in enumerate(ENGINES)}
    evidence.sort(key=lambda each: places.get(each.engine, len(places)))
    result = row.result(_expected(row, engines, require), evidence)
    at_zero = _false_at_zero(row) if result.verdict in SUPPORT else None
    return replace(result, false_at_zero=at_zero, seconds=job.seconds)


def _false_at_zero(row: Row) -> dict[str, int] | None:
    """Ranges start at 1 unless given, and a reader may take the verdict to cover 0 as well."""
    statement = row.claim.statement
    from_one = [v for v in statement.variables if v.low == 1]
    if row.claim.built_in or not from_one:
        return None
    model = Model(row.subject.rule, reach=_ZERO_REACH)
    trial, marks = Trial(statement, model), landmarks(statement, model)
    lowered = statement.with_ranges({v.name: (0, v.high) for v in from_one})
    for variable in from_one:
        edge = lowered.with_ranges({variable.name: (0, 0)})
        cases = chain(small_cases(edge, _ZERO_CASES), cases_among(edge, marks, _ZERO_CASES))
        end = trial.steps + _ZERO_STEPS
        for case in takewhile(lambda _: trial.steps < end, cases):  # noqa: B023
            if trial.outcome(case, _ZERO_STEPS) is Outcome.FALSE:
                return case
    return None


def _refuse_if_too_large(row: Row, evidence: Sequence[Evidence]) -> None:
    causes = [each.basis.reason for each in evidence if isinstance(each.basis, PastLimit)]
    if causes and not any(e.verdict is Verdict.CHECKED or e.found_failure for e in evidence):
        where = f" at {row.where}" if isinstance(row.subject, OneRule) else ""
        others = (e for e in evidence if not isinstance(e.basis, PastLimit))
        tried = "".join(f"\n  {each.engine}: {each.summary}" for each in others)
        raise LimitExceeded(f"{row.claim.name} cannot be swept{where}: {causes[0]}{tried}")


def _expected(row: Row, engines: Sequence[Stage], require: Verdict | None) -> Verdict:
    expected = row.expected
    if expected is Verdict.REFUTED:
        return expected
    # Ask no more than the chosen engines can give, or than the theorems say of this rule.
    most = [max((each.best for each in engines), key=SUPPORT.index)]
    if row.claim.built_in and not row.subject.rule.regular:
        most.append(Verdict.CHECKED)
    expected = min(expected, *most, key=SUPPORT.index)
    return expected if require is None else max(expected, require, key=SUPPORT.index)


def notes_on(jobs: Sequence[Job], results: Sequence[Result]) -> Iterator[str]:
    claims: dict[str, dict[str, None]] = defaultdict(dict)
    for job, result in zip(jobs, results, strict=True):
        claim = job.row.claim
        notes = [declined.note for _, declined in job.declined if declined.note]
        asked = job.row.expected
        lowered = asked in SUPPORT and SUPPORT.index(result.expected) < SUPPORT.index(asked)
        if lowered and not claim.built_in:
            notes.append(
                f"The chosen engines give `{result.expected}` at best, so the expectation "
                f"`{asked}` was lowered to that for"
            )
        if not settled(result.evidence):
            proved = {each.row.claim.name for each in job.before if each.theorem is not None}
            notes += [
                f"Only a theorem is a lemma, and {name} is not proved at {job.row.where}; "
                "it was not used for"
                for name in claim.uses
                if name not in proved
            ]
        for note in notes:
            claims[note][claim.name] = None
    return (f"{note}: {', '.join(names)}." for note, names in claims.items())
