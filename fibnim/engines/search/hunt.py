"""Hunting for a counterexample under one rule, or over drawn factors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.landmarks import cases_among, landmarks, small_cases
from fibnim.engines.plan import Means, Plan, make_plan, may_use_theorems, rules_reach
from fibnim.engines.replay import BY_THEOREM, judge, replay
from fibnim.engines.search.drawing import CEILING, Shape, drawn, shrunk
from fibnim.engines.search.field import Field
from fibnim.engines.task import Finding, Task
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Factor, Rule
from fibnim.integers import brief, counted, decimal, from_decimal
from fibnim.language.functions import Source
from fibnim.language.model import Model
from fibnim.language.statement import Statement

ENGINE = "search"

_DIGITS = 100_000
_CASE_STEPS = 500
_REACH_WITH_THEOREMS = 1_000
_REACH_WITHOUT = 5_000
_SMALL_CASES = 1_600
_SIMPLE_FACTORS = sorted(
    {Fraction(top, bottom) for top in range(1, 9) for bottom in (1, 2, 3) if top >= bottom},
    key=lambda factor: (factor.numerator + factor.denominator, factor),
)

Suspect = tuple[Rule, dict[str, int]]


def search_tasks(statement: Statement, rule: Rule | None, samples: int, seed: int) -> list[Task]:
    """Nothing for Nim and Wythoff, whose solvers go no further than the sweep does."""
    return [] if Source.OTHER_GAME in statement.sources else [Hunt(statement, rule, samples, seed)]


def _means(statement: Statement, rule: Rule) -> Means:
    theorems = may_use_theorems(statement, rule)
    reach = _REACH_WITH_THEOREMS if theorems else _REACH_WITHOUT
    if Source.RULES in statement.sources:
        reach = rules_reach(rule, reach)
    return Means(reach, _DIGITS, theorems)


def _model(statement: Statement, rule: Rule) -> Model:
    means = _means(statement, rule)
    return Model(rule, reach=means.reach, theorems=means.theorems)


@dataclass(frozen=True)
class Hunt(Task):
    """With no `rule`, the factor is drawn too."""

    statement: Statement
    rule: Rule | None
    samples: int
    seed: int

    def label(self, unit: int) -> str:
        return f"search of {self.samples} shapes, seed {self.seed}"

    def run(self, unit: int) -> Finding:
        tally = _Tally(self.statement)
        try:
            suspect = self._find(tally)
        except LimitExceeded as error:
            return Finding(details={"limit": str(error)})
        if suspect is not None:
            return Finding(stopped_at=suspect[1], details={"factor": str(suspect[0].factor)})
        details = {"largest": decimal(tally.largest), "rules": str(len(tally.grounds))}
        details["beyond"] = str(tally.beyond)
        if any(ground.model.used_theorems for ground in tally.grounds.values()):
            details["theorems"] = "1"
        cases = sum(len(ground.seen) for ground in tally.grounds.values())
        return Finding(cases, tally.met, tally.example, details=details)

    def _find(self, tally: "_Tally") -> Suspect | None:
        suspect = None
        if self.rule is not None:
            marks = landmarks(self.statement, tally.ground(self.rule).model)
            suspect = tally.first_failure(self.rule, cases_among(self.statement, marks, 200))
        if suspect is not None:
            return self._small(tally) or suspect

        def failure(shape: Shape) -> Suspect | None:
            rule = self.rule or Factor(shape.factor)
            return tally.first_failure(rule, tally.ground(rule).field.cases(shape))

        suspect = next(filter(None, map(failure, drawn(self.samples, self.seed))), None)
        if suspect is None:
            return None
        if small := self._small(tally):
            return small
        simplest = shrunk(lambda shape: failure(shape) is not None, self.samples, self.seed)
        return suspect if simplest is None else failure(simplest)

    def _small(self, tally: "_Tally") -> Suspect | None:
        """Counting up finds a small witness faster than shrinking does, and repeatably."""
        for rule in [self.rule] if self.rule is not None else map(Factor, _SIMPLE_FACTORS):
            if small := tally.first_failure(rule, small_cases(self.statement, _SMALL_CASES)):
                return small
        return None

    def evidence(self, findings: Sequence[Finding]) -> Evidence:
        (found,) = findings
        scope: dict[str, object] = {"seed": decimal(self.seed)}
        if "limit" in found.details:
            return Evidence(ENGINE, Verdict.UNKNOWN, f"not run: {found.details['limit']}", scope)
        if found.stopped_at is not None:
            rule = self.rule or Factor(Fraction(found.details["factor"]))
            model, drew_factor = _model(self.statement, rule), self.rule is None
            return replay(
                ENGINE, self.statement, model, found.stopped_at, scope, name_factor=drew_factor
            )
        largest = found.details["largest"]
        scope |= {"samples": str(found.cases), "met_premise": str(found.met), "largest": largest}
        summary = f"{counted(found.cases, 'sample')}, seed {self.seed}"
        if self.rule is None:
            summary += f", at {found.details['rules']} drawn factors"
        if found.met < found.cases:
            summary += f", of which {brief(found.met) if found.met else 'none'} met the premise"
        if found.met and self.statement.variables:
            size = brief(from_decimal(largest))
            size = f"about {largest[0]}e{len(largest) - 1}" if len(largest) > 12 else size
            summary += f"; the largest value was {size}"
        if found.details["beyond"] != "0":
            summary += f"; {found.details['beyond']} more were too large to evaluate"
        if "theorems" in found.details:
            summary, scope["by_theorem"] = f"{summary}; {BY_THEOREM}", True
        empty = Verdict.VACUOUS if found.cases else Verdict.UNKNOWN
        return Evidence(ENGINE, Verdict.SAMPLED if found.met else empty, summary, scope)


@dataclass(frozen=True)
class _Ground:
    model: Model
    field: Field
    holds_at: Callable[[dict[str, int]], bool | None]
    seen: set[tuple[int, ...]]


@dataclass
class _Tally:
    """Counts the distinct cases that were evaluated."""

    statement: Statement
    grounds: dict[Rule, _Ground] = field(default_factory=dict)
    met: int = 0
    beyond: int = 0
    largest: int = 0
    example: dict[str, int] | None = None

    def ground(self, rule: Rule) -> _Ground:
        if rule not in self.grounds:
            means, model = _means(self.statement, rule), _model(self.statement, rule)
            plan = make_plan(self.statement, rule, CEILING, means, _require_quick, listing=True)
            cases = Field(self.statement, plan, model.numerals, _DIGITS)
            self.grounds[rule] = _Ground(model, cases, judge(self.statement, model), set())
        return self.grounds[rule]

    def first_failure(self, rule: Rule, cases: Iterable[dict[str, int]]) -> Suspect | None:
        ground = self.ground(rule)
        for case in cases:
            if (key := tuple(case.values())) in ground.seen:
                continue
            try:
                holds = ground.holds_at(case)
            except Undefined:
                holds = False
            except LimitExceeded:
                self.beyond += 1
                continue
            if holds is False:
                return rule, case
            ground.seen.add(key)
            if holds:
                self.met += 1
                self.largest = max([self.largest, *case.values()])
                self.example = case if self.example is None else self.example
        return None


def _require_quick(plan: Plan) -> None:
    if plan.demand.steps > _CASE_STEPS:
        raise LimitExceeded("its cases take too many steps to sample")
