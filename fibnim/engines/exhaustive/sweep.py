"""The generic sweep: every case of a statement's ranges in order, compiled where that is exact."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import prod

from fibnim import limits
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.exhaustive.cases import case_at, cases_from
from fibnim.engines.exhaustive.positions import REFERENCE_HEAP
from fibnim.engines.plan import Means, Plan, make_plan, may_use_theorems, rules_reach
from fibnim.engines.replay import BY_THEOREM, judge, replay
from fibnim.engines.task import Finding, Task
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.integers import brief, counted, decimal
from fibnim.language.model import Model, ReferenceModel
from fibnim.language.statement import Statement
from fibnim.language.tree import Name, operations
from fibnim.language.written_rule import reply_tree

ENGINE = "exhaustive"

# Steps of work: in one unit, and worth compiling.
UNIT_STEPS = 50_000_000
_PLAIN_UNIT_STEPS = 250_000
COMPILE_FROM = 20_000

_LEAST_BUDGET = 1_000_000
_REFERENCE_STEPS = 4_000
_SWEPT_DIGITS = 1_000_000
_UNPROVED_SPARE = 20_000
_WINNERS = {"wins", "opener_wins", "least_win", "misere_wins", "grundy"}


@dataclass(frozen=True)
class Sweep(Task):
    statement: Statement
    rule: Rule
    plan: Plan
    means: Means
    by_reference: bool = False

    @property
    def compiled(self) -> bool:
        worthwhile = self.plan.cases * self.plan.demand.steps >= COMPILE_FROM
        return self.plan.demand.compiles and worthwhile and not self.by_reference

    @property
    def units(self) -> int:
        return -(-self.plan.cases // self._unit_cases)

    @property
    def _unit_cases(self) -> int:
        return max(
            (UNIT_STEPS if self.compiled else _PLAIN_UNIT_STEPS) // self.plan.demand.steps, 1
        )

    def model(self) -> Model:
        kind = ReferenceModel if self.by_reference else Model
        return kind(self.rule, reach=self.means.reach, theorems=self.means.theorems)

    def _span(self, unit: int) -> tuple[int, int]:
        first = unit * self._unit_cases
        return first, min(self._unit_cases, self.plan.cases - first)

    def label(self, unit: int) -> str:
        method = "reference" if self.by_reference else "sweep"
        return "{} of {}: from case {}, {} cases".format(
            method, self.plan.domain, *self._span(unit)
        )

    def run(self, unit: int) -> Finding:
        first, count = self._span(unit)
        return self._run_compiled(first, count) if self.compiled else self._run_plain(first, count)

    def _run_plain(self, first: int, count: int) -> Finding:
        model = self.model()
        holds_at = judge(self.statement, model)
        met, example = 0, None
        for tried, case in enumerate(islice(cases_from(self.plan.ranges, first), count)):
            try:
                holds = holds_at(case)
            except (Undefined, LimitExceeded):
                holds = False
            if holds is False:
                return Finding(tried, met, example, case)
            if holds:
                met, example = met + 1, case if example is None else example
        return Finding(
            count, met, example, details={"theorems": "1"} if model.used_theorems else {}
        )

    def _run_compiled(self, first: int, count: int) -> Finding:
        import numpy as np

        from fibnim.engines.exhaustive.compiler import CALL_STEPS, CONSTANTS, Stop, compile_sweep
        from fibnim.engines.exhaustive.tables import table

        plan, ranges = self.plan, self.plan.ranges
        replies = "reply" in operations(plan.given, plan.holds)
        reply = reply_tree(self.rule, Name("take")) if replies else None
        kernel, constants = compile_sweep(plan.given, plan.holds, tuple(ranges), reply)
        arrays = [
            np.array(constants, np.int64)
            if name == CONSTANTS
            else np.ascontiguousarray(table(name, self.rule, plan.demand))
            for name in kernel.tables
        ]
        tables = np.array([(array.ctypes.data, len(array)) for array in arrays], np.int64)
        done, met, example = 0, 0, None
        while done < count:
            case = case_at(ranges, first + done)
            batch = min(count - done, max(CALL_STEPS // plan.demand.steps, 1))
            wheels = [end for name in ranges for end in (case[name], *ranges[name])]
            state = np.array([batch, 0, -1, *wheels], np.int64)
            stop = kernel.run(state.ctypes.data, tables.ctypes.data)
            left, met_now, left_at_example = map(int, state[:3])
            if example is None and met_now:
                example = case_at(ranges, first + done + batch - left_at_example)
            done, met = done + batch - left, met + met_now
            if stop == Stop.FALSE:
                return Finding(done, met, example, case_at(ranges, first + done))
            if stop == Stop.ESCAPED:
                plain = self._run_plain(first + done, min(count - done, 1000))
                done, met, example = done + plain.cases, met + plain.met, example or plain.example
                if plain.stopped_at is not None:
                    return Finding(done, met, example, plain.stopped_at)
        return Finding(done, met, example)

    def evidence(self, findings: Sequence[Finding]) -> Evidence:
        plan = self.plan
        cases, met = (sum(getattr(each, key) for each in findings) for key in ("cases", "met"))
        scope: dict[str, object] = {
            "method": "reference solver" if self.by_reference else "sweep",
            "ranges": {name: list(map(decimal, ends)) for name, ends in plan.ranges.items()},
        }
        if (case := findings[-1].stopped_at) is not None:
            return replay(ENGINE, self.statement, self.model(), case, scope, smallest=True)
        scope |= {"cases": decimal(cases), "met_premise": decimal(met)}
        open_ended = [v for v in self.statement.variables if v.high is None]
        # For a range that starts late, the bound is a length and not a heap.
        if open_ended and all(variable.low <= 1 for variable in open_ended):
            scope["max_heap"] = decimal(plan.bound)
        summary = f"{plan.domain}: {counted(cases, 'case')}"
        if met < cases:
            summary += f", of which {brief(met) if met else 'none'} met the premise"
        if self.by_reference:
            summary += ", with winners from the reference solver"
        elif plan.held_back:
            summary += f"; the bound is lowered to {brief(plan.bound)} because {plan.held_back}"
        if any(each.details for each in findings):
            summary, scope["by_theorem"] = f"{summary}; {BY_THEOREM}", True
        return Evidence(ENGINE, Verdict.CHECKED if met else Verdict.VACUOUS, summary, scope)


def plan_sweep(statement: Statement, rule: Rule, max_heap: int) -> Sweep:
    """As far as `max_heap`, or as the work allows. Raises `LimitExceeded` if that is nowhere."""
    fixed = [v for v in statement.variables if v.high is not None]
    fixed_cases = prod(v.high - v.low + 1 for v in fixed if v.high is not None)
    open_ended = len(statement.variables) - len(fixed)

    def require_affordable(plan: Plan) -> None:
        compiles, steps = plan.demand.compiles, plan.demand.steps
        most = limits.SWEEP_HEAP if compiles else limits.PLAIN_SWEEP
        if plan.cases * steps > most + 1:
            raise LimitExceeded(f"such a sweep takes at most {brief(most)} steps")
        budget = min(max_heap, limits.SWEEP_CASES) if compiles else 0
        budget = max(budget, _LEAST_BUDGET, 100 * fixed_cases)
        if plan.bound > 1 and len(statement.variables) > 1 and plan.cases > budget:
            raise LimitExceeded(f"its variables share a budget of {brief(budget)} cases")
        work = budget * (50 if compiles else 2)
        if plan.bound > 1 and open_ended and steps > 1 and plan.cases * steps > work:
            raise LimitExceeded(f"its loops and long numbers have a budget of {brief(work)} steps")

    named = max((v.low if v.high is None else v.high for v in statement.variables), default=0)
    # A rule that is not proved regular is tried take by take, so it gets less to spare.
    wanted = max(4 * (max_heap + named), 4 * _LEAST_BUDGET if rule.regular else _UNPROVED_SPARE)
    uses_tables = operations(statement.given, statement.holds) & _WINNERS
    reach = rules_reach(rule, wanted) if uses_tables else wanted
    means = Means(reach, _SWEPT_DIGITS)
    try:
        plan = make_plan(statement, rule, max_heap, means, require_affordable)
    except LimitExceeded:
        if not (uses_tables and may_use_theorems(statement, rule)):
            raise
        means = Means(REFERENCE_HEAP, _SWEPT_DIGITS, theorems=True)
        plan = make_plan(statement, rule, max_heap, means, require_affordable)
    return Sweep(statement, rule, plan, means)


def plan_reference_sweep(statement: Statement, rule: Rule, max_heap: int) -> Sweep | None:
    """The same statement on small heaps, with no fast solver involved."""

    def require_affordable(plan: Plan) -> None:
        if plan.cases * plan.demand.steps > _REFERENCE_STEPS:
            raise LimitExceeded("the reference solver is slow")

    if not operations(statement.given, statement.holds) & (_WINNERS - {"grundy"}):
        return None
    means = Means(REFERENCE_HEAP, _SWEPT_DIGITS)
    try:
        plan = make_plan(statement, rule, min(max_heap, REFERENCE_HEAP), means, require_affordable)
    except LimitExceeded:
        return None
    return Sweep(statement, rule, plan, means, by_reference=True)
