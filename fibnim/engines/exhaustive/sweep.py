"""The generic sweep: every case of a statement's ranges in order.

It has a unit for each share of the planned box, and perhaps one more that widens the box.
"""

import json
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

from fibnim.claims.evidence import Stuck, at_case
from fibnim.claims.sweeps import Covered, LeftOpen, Swept, ranges_text
from fibnim.claims.verdicts import Evidence
from fibnim.engines.compiler.boxes import Box
from fibnim.engines.exhaustive.scanner import HEAD_START, Scanned, Scanner
from fibnim.engines.exhaustive.widening import widen
from fibnim.engines.plan import Plan, Reach, may_use_theorems, ranges_to
from fibnim.engines.replay import replay, witnesses
from fibnim.engines.specialise import specialised
from fibnim.engines.steps import Budget
from fibnim.engines.task import Finding, Task
from fibnim.games.caps import Rule
from fibnim.integers import decimal, from_decimal
from fibnim.language.model import Model, ReferenceModel
from fibnim.language.statement import Statement
from fibnim.numerals.system import numerals_of

ENGINE = "exhaustive"

# Steps of work: in one unit, and worth compiling.
UNIT_STEPS = 50_000_000
_PLAIN_UNIT_STEPS = 250_000
COMPILE_FROM = 20_000
# Only a unit whose work could not be estimated comes near this.
_MOST_UNIT_STEPS = 4_000_000_000


@dataclass(frozen=True)
class Widening:
    """From bound `start` towards `target`. With `indices`, a bound is an index and not a heap."""

    start: int
    target: int
    steps: int
    reach: Reach
    indices: bool
    compiling: bool
    order: tuple[str, ...]
    # Why the target is short of the bound that was asked for, if it is.
    held_back: str = ""


@dataclass(frozen=True)
class Sweep(Task):
    statement: Statement
    rule: Rule
    plan: Plan
    reach: Reach
    widening: Widening | None = None
    by_reference: bool = False
    supersedes: int | None = None
    head_start: int = field(default=HEAD_START, compare=False)

    @property
    def compiled(self) -> bool:
        work = self.plan.work
        tables = (work.heap("normal") + work.heap("misere")) // 10
        worthwhile = self.plan.cases * work.steps + tables >= COMPILE_FROM or not work.foreseen
        return (work.compiles or work.loops) and worthwhile and not self.by_reference

    @property
    def units(self) -> int:
        return self._planned_units + (self.widening is not None)

    @property
    def _planned_units(self) -> int:
        return -(-self.plan.cases // self._unit_cases)

    @property
    def _unit_cases(self) -> int:
        work = self.plan.work
        return max(
            (UNIT_STEPS if self.compiled and work.compiles else _PLAIN_UNIT_STEPS) // work.steps, 1
        )

    def _model(self, reach: Reach) -> Model:
        kind = ReferenceModel if self.by_reference else Model
        return kind(self.rule, reach=reach.heap, theorems=reach.theorems)

    def _span(self, unit: int) -> tuple[int, int]:
        first = unit * self._unit_cases
        return first, min(self._unit_cases, self.plan.cases - first)

    def _widened_box(self, bound: int) -> Box:
        assert self.widening is not None
        digits = None if self.widening.indices else self.reach.digits
        box = ranges_to(self.statement, numerals_of(self.rule), bound, digits)
        return {name: max(ends, self.plan.ranges[name]) for name, ends in box.items()}

    def label(self, unit: int) -> str:
        domain = ranges_text(self.plan.ranges)
        if self.widening is not None and unit == self._planned_units:
            return f"widening of {domain}: to {self.widening.target} in {self.widening.steps} steps"
        method = "reference" if self.by_reference else "sweep"
        return "{} of {}: from case {}, {} cases".format(method, domain, *self._span(unit))

    def sharing_key(self, unit: int) -> Hashable:
        """Claims that differ only in constants may be one claim under one rule."""
        asked = specialised(self.statement, self.rule), self.statement.variables, self.rule
        return *asked, self.reach, self.widening, self.label(unit)

    def run(self, unit: int) -> Finding:
        if (wider := self.widening) is not None and unit == self._planned_units:
            variables = sorted(self.statement.variables, key=lambda v: wider.order.index(v.name))
            sweep = replace(self, statement=replace(self.statement, variables=tuple(variables)))
            scanner = sweep.scanner(wider.reach, wider.steps, compiling=wider.compiling)
            widened = widen(scanner, sweep._widened_box, wider.start, wider.target)
            return _finding(widened.scanned, scanner, bound=decimal(widened.bound))
        scanner = self.scanner(self.reach, _MOST_UNIT_STEPS, compiling=self.compiled)
        return _finding(scanner.scan(self.plan.ranges, *self._span(unit)), scanner)

    def scanner(self, reach: Reach, steps: int, *, compiling: bool) -> Scanner:
        heaps = self.plan.work.heaps if self.compiled and self.plan.work.compiles else None
        model, budget = self._model(reach), Budget(steps)
        return Scanner(
            self.statement,
            model,
            reach,
            budget,
            compiling=compiling,
            heaps=heaps,
            head_start=self.head_start,
        )

    def evidence(self, findings: Sequence[Finding]) -> Evidence:
        last, reach, held_back = findings[-1], self.reach, self.plan.held_back
        box: Box = self.plan.ranges
        in_order = True
        if self.widening is not None and "bound" in last.details:
            in_order = self.widening.order == tuple(self.statement.names)
            box, reach = self._widened_box(from_decimal(last.details["bound"])), self.widening.reach
            held_back = last.details.get("limit", self.widening.held_back)
        covered = Covered(box, self._bound(box), self.by_reference)
        left_open = [each.details for each in findings if "unsettled" in each.details]
        if (case := last.stopped_at) is not None:
            if "limit" in last.details:
                reason = f"stopped {at_case(case)}: {last.details['limit']}; narrow the ranges"
                return Evidence.of(ENGINE, Stuck(reason, covered.scope()))
            # A smaller case that was left open may be false too.
            model, least = self._model(reach), in_order and not left_open
            return replay(ENGINE, self.statement, model, case, covered.scope(), smallest=least)
        example = next((each.example for each in findings if each.example is not None), None)
        if left_open:
            count = sum(int(details["unsettled"]) for details in left_open)
            first = {n: from_decimal(v) for n, v in json.loads(left_open[0]["first"]).items()}
            return Evidence.of(ENGINE, LeftOpen(covered, count, first, example))
        by_theorem = any("theorems" in each.details for each in findings)
        if by_theorem and not may_use_theorems(self.statement, self.rule):
            reason = "the rules alone do not reach so far, and a theorem cannot check itself"
            return Evidence.of(ENGINE, Stuck(reason, covered.scope()))
        cases, met = (sum(getattr(each, key) for each in findings) for key in ("cases", "met"))
        shown = example is not None and not self.by_reference
        witness = (
            witnesses(self.statement.holds, self._model(reach), example or {}) if shown else {}
        )
        basis = Swept(covered, cases, met, example, held_back, by_theorem, witness)
        return Evidence.of(ENGINE, basis)

    def _bound(self, box: Box) -> int | None:
        """The end of the open heaps' ranges, or else of the indices'."""
        open_ended = [v for v in self.statement.variables if v.high is None]
        # For a range that starts late, the bound is a length and not a heap.
        if any(variable.low > 1 for variable in open_ended):
            return None
        heaps = [variable for variable in open_ended if not variable.is_index]
        return min((box[variable.name][1] for variable in heaps or open_ended), default=None)


def _finding(scanned: Scanned, scanner: Scanner, **details: str) -> Finding:
    if scanned.limit:
        details["limit"] = scanned.limit
    if scanner.used_theorems:
        details["theorems"] = "1"
    if scanner.unsettled:
        first = {name: decimal(value) for name, value in (scanner.first_unsettled or {}).items()}
        details |= {"unsettled": str(scanner.unsettled), "first": json.dumps(first)}
    return Finding(scanned.cases, scanned.met, scanned.example, scanned.stopped_at, details)
