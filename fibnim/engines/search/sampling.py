"""Searching for a counterexample under one rule, or over drawn factors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from fibnim.claims.evidence import Stuck
from fibnim.claims.verdicts import Evidence
from fibnim.engines.plan import may_use_theorems
from fibnim.engines.replay import replay
from fibnim.engines.search.sampled import Sampled
from fibnim.engines.search.sampler import FAILURES, Sampler, reach_of
from fibnim.engines.search.shapes import drawn
from fibnim.engines.task import Finding, Task
from fibnim.engines.trial import Outcome
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Factor, Rule
from fibnim.integers import decimal, from_decimal
from fibnim.language.model import Model
from fibnim.language.statement import Statement

ENGINE = "search"

# Steps of the interpreter: for each way of aiming, and for each shape on average.
_AIMING_STEPS, _SHAPE_STEPS = 160_000, 1_500
_SIMPLE_FACTORS = sorted(
    {Fraction(top, bottom) for top in range(1, 9) for bottom in (1, 2, 3) if top >= bottom},
    key=lambda factor: (factor.numerator + factor.denominator, factor),
)


@dataclass(frozen=True)
class SearchTask(Task):
    """With no `rule`, the factor is drawn too. If `doubted`, a sweep has left a case open."""

    statement: Statement
    rule: Rule | None
    samples: int
    seed: int
    aiming: bool = True
    doubted: bool = False

    def label(self, unit: int) -> str:
        return f"search of {self.samples} shapes, seed {self.seed}"

    def run(self, unit: int) -> Finding:
        counted: dict[Rule, Sampler] = {}
        try:
            suspect = self._find(counted, theorems=False)
            rule = self.rule
            if self.aiming and rule and rule.regular and not may_use_theorems(self.statement, rule):
                # The theorems cannot speak for such a claim, but they can speak against it.
                suspect = suspect or self._find({}, theorems=True)
        except LimitExceeded as error:
            return Finding(details={"limit": str(error)})
        if suspect is not None:
            return Finding(stopped_at=suspect[1], details={"factor": str(suspect[0].factor)})
        samplers = counted.values()
        outcomes = sum((sampler.outcomes for sampler in samplers), Counter[Outcome]())
        details = {
            "largest": decimal(max(sampler.largest for sampler in samplers)),
            "rules": str(len(counted)),
            "beyond": str(outcomes[Outcome.PAST_LIMIT]),
            "unsettled": str(outcomes[Outcome.UNSETTLED]),
        }
        if any(sampler.trial.model.used_theorems for sampler in samplers):
            details["theorems"] = "1"
        met, example = outcomes[Outcome.HOLDS], next(iter(samplers)).example
        return Finding(met + outcomes[Outcome.NOT_MET], met, example, details=details)

    def _find(
        self, samplers: dict[Rule, Sampler], *, theorems: bool
    ) -> tuple[Rule, dict[str, int]] | None:
        def under(rule: Rule) -> Sampler:
            if rule not in samplers:
                allowed = theorems or may_use_theorems(self.statement, rule)
                samplers[rule] = Sampler(self.statement, rule, theorems=allowed)
            return samplers[rule]

        if self.rule is not None:
            sampler = under(self.rule)
            aimed = [sampler.at_landmarks()]
            aimed += [sampler.along_indices(self.seed), sampler.at_digits(self.seed)] * self.aiming
            for cases in aimed:
                if (case := sampler.first_failure(cases, _AIMING_STEPS)) is not None:
                    return self.rule, sampler.small_failure() or sampler.shrunk(case)
        steps_left = _SHAPE_STEPS * self.samples
        for shape in drawn(self.samples, self.seed):
            sampler = under(self.rule or Factor(shape.factor))
            before = sampler.trial.steps
            if (case := sampler.failure_shaped(shape, steps_left)) is not None:
                simple = [sampler] if self.rule else map(under, map(Factor, _SIMPLE_FACTORS))
                return _simplest(list(simple), sampler, case, (self.samples, self.seed))
            steps_left -= sampler.trial.steps - before
            if steps_left <= 0 or sampler.discouraged:
                break
        return None

    def evidence(self, findings: Sequence[Finding]) -> Evidence:
        (found,) = findings
        details, scope = found.details, {"seed": decimal(self.seed)}
        if "limit" in details:
            return Evidence.of(ENGINE, Stuck(f"not run: {details['limit']}", scope))
        drew_factor = self.rule is None
        if (case := found.stopped_at) is not None:
            rule = self.rule or Factor(Fraction(details["factor"]))
            model = self._replaying(rule, case)
            return replay(ENGINE, self.statement, model, case, scope, name_factor=drew_factor)
        basis = Sampled(
            self.seed,
            found.cases,
            found.met,
            # One that was drawn at another factor would show nothing.
            example=None if drew_factor else found.example,
            largest=from_decimal(details["largest"]) if self.statement.variables else None,
            factors=int(details["rules"]) if drew_factor else None,
            too_large=int(details["beyond"]),
            unsettled=int(details.get("unsettled", 0)),
            doubted=self.doubted,
            by_theorem="theorems" in details,
        )
        return Evidence.of(ENGINE, basis)

    def _replaying(self, rule: Rule, case: dict[str, int]) -> Model:
        """The rules alone, if they reach the case."""
        alone = Sampler(self.statement, rule, theorems=False).outcome(case) in FAILURES
        return reach_of(self.statement, rule, theorems=not alone).model(rule)


def _simplest(
    simple: list[Sampler], found_by: Sampler, case: dict[str, int], drawn_from: tuple[int, int]
) -> tuple[Rule, dict[str, int]]:
    """A failure under the simplest rule that has a small one, or this one, or else as found."""
    for sampler in simple:
        if (small := sampler.small_failure()) is not None:
            return sampler.rule, small
    sampler = next((each for each in simple if each.outcome(case) in FAILURES), found_by)
    return sampler.rule, sampler.shrunk(case, drawn_from)
