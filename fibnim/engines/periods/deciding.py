"""The verdict on a claim about take-and-break games, with its words."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from fibnim.claims.evidence import Proved, Refuted, Stuck
from fibnim.claims.grounds_automata import NeverMet
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.engine import Declined
from fibnim.engines.periods.proving import NoPeriod, decided, prove_by_periods, searches_for
from fibnim.engines.replay import replay
from fibnim.errors import InvalidInput
from fibnim.integers import brief, decimal
from fibnim.kernel.check import check
from fibnim.kernel.periods.certificate import Periodicity, PeriodicTable
from fibnim.kernel.periods.progressions import Unsteady
from fibnim.kernel.replay import denial
from fibnim.kernel.theorem import Goal, Theorem
from fibnim.language.interpreter import Case
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import TRUE, Value, apply

ENGINE = "periods"
_LEAST_BOUND = 16


@dataclass(frozen=True)
class Tabulated:
    """No period was found, and the claim holds in the ranges of `statement`."""

    statement: Statement
    reason: str
    verdict: ClassVar[Verdict] = Verdict.CHECKED

    def summary(self) -> str:
        return f"{self.statement.domain}, by the table of Grundy values; {self.reason}"

    def scope(self) -> Mapping[str, object]:
        ends = {v.name: [v.low, v.high or 0] for v in self.statement.variables}
        ranges = {name: list(map(decimal, pair)) for name, pair in ends.items()}
        return {"method": "table", "ranges": ranges, "max_heap": next(iter(ranges.values()))[1]}


def evidence_for(goal: Goal, max_heap: int) -> Evidence | Declined:
    if not searches_for(goal.statement):
        return Declined("")
    try:
        try:
            certificate, decision = decided(goal.statement, goal.rule, max_heap)
        except NoPeriod as missing:
            return _within_the_table(goal, missing.table, max_heap)
        if decision.failure is not None:
            return _refuted(goal, decision.failure, max_heap)
        if decision.met:
            return _proved(check(goal, certificate), certificate)
        never = Statement(TRUE, apply("not", goal.statement.given), goal.statement.variables)
        return Evidence.of(ENGINE, NeverMet(check(replace(goal, statement=never), certificate)))
    except (Unsteady, InvalidInput):
        return Declined("")


def _proved(theorem: Theorem, certificate: Periodicity) -> Evidence:
    tables = certificate.tables
    periods = {
        table.game.name: {"period": table.period, "preperiod": table.preperiod, "rise": table.rise}
        for table in tables
        if table.period
    }
    how = "; ".join(map(_in_words, tables))
    return Evidence.of(ENGINE, Proved(theorem, how=how, more={"periods": periods}))


def _in_words(table: PeriodicTable) -> str:
    name, heaps = table.game.name, brief(table.heaps_checked)
    if not table.period:
        return f"the Grundy values of {name}'s first {heaps} heaps were checked against its moves"
    theorem = "Guy and Smith's theorem" if table.rules.most_parts > 1 else "the window argument"
    rise = f", rising by {table.rise}," if table.rise else ""
    return (
        f"the Grundy values of {name} have period {brief(table.period)}{rise} from heap "
        f"{brief(table.preperiod)}, by {theorem} and a checked table of {heaps} heaps"
    )


def _within_the_table(goal: Goal, table: PeriodicTable, max_heap: int) -> Evidence:
    heaps, statement = len(table.values), goal.statement
    reason = f"no period of {table.game.name} was found in its first {brief(heaps)} heaps"
    if not table.rules.unequal:
        reason += f"; --max-heap {10 ** len(str(max(heaps, max_heap)))} looks further"
    variable, *others = statement.variables or [None]
    high = heaps - 1
    while variable is not None and not others and high >= max(variable.low, _LEAST_BOUND):
        part = statement.with_ranges({variable.name: (variable.low, high)})
        try:
            decision = decided(part, goal.rule, max_heap)[1]
        except NoPeriod:
            high -= max(heaps - high, heaps // _LEAST_BOUND)
            continue
        if decision.failure is not None and variable.admits(decision.failure[variable.name]):
            return _refuted(goal, decision.failure, max_heap)
        if decision.met and decision.failure is None:
            return Evidence.of(ENGINE, Tabulated(part, reason))
        break
    return Evidence.of(ENGINE, Stuck(f"not proved: {reason}"))


def _refuted(goal: Goal, case: Case, max_heap: int) -> Evidence:
    statement = goal.statement
    proof = prove_by_periods(replace(goal, statement=denial(statement, case)), max_heap)
    assert isinstance(proof.certificate, Periodicity)
    replayed = partial(replay, ENGINE, statement, case=case, scope={}, smallest=True, proof=proof)
    found = replayed(Model(goal.rule), least="the smallest such case")
    if not isinstance(found.grounds, Refuted) or found.grounds.refutation.proof is None:
        return found
    # The working is shown with the values that the proof used.
    model = Model(goal.rule)
    for table in proof.certificate.tables:
        model.remembered[table.game.grundy] = _Known(table, int)
        model.remembered[table.game.wins] = _Known(table, bool)
    shown = replayed(model).counterexample or found.grounds.counterexample
    return Evidence.of(ENGINE, replace(found.grounds, counterexample=shown))


class _Known(dict[tuple[int, ...], Value]):
    def __init__(self, table: PeriodicTable, kind: type[int]) -> None:
        self._table, self._kind = table, kind

    def get(self, position: tuple[int, ...], default: None = None) -> Value | None:  # type: ignore[override]
        (heap,), table = position, self._table
        is_known = heap > 0 and (table.period or heap < len(table.values))
        return self._kind(table.value(heap)) if is_known else None
