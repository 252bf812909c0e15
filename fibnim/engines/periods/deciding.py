"""The verdict on a claim about take-and-break games, with its words."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from fibnim import limits
from fibnim.claims.claim import Claim
from fibnim.claims.evidence import Proved, Refuted, Stuck
from fibnim.claims.vacuity import NeverMet
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.automata.engine import AutomataEngine
from fibnim.engines.counting.engine import CountingEngine
from fibnim.engines.engine import Declined, Question
from fibnim.engines.periods.proving import (
    FIRST_HEAPS,
    NoPeriod,
    decided,
    period_equations,
    prove_by_periods,
    searches_for,
)
from fibnim.engines.periods.tables import PLAIN_HEAPS
from fibnim.engines.replay import replay
from fibnim.errors import InvalidInput, LimitExceeded, Undefined
from fibnim.integers import brief, decimal
from fibnim.kernel.check import check
from fibnim.kernel.periods.cases import CasesTried
from fibnim.kernel.periods.certificate import Periodicity, PeriodicTable
from fibnim.kernel.periods.progressions import Unsteady
from fibnim.kernel.replay import denial, judge
from fibnim.kernel.substitution import Substitution, equation_of, substituted
from fibnim.kernel.theorem import Goal, NotProved, Theorem
from fibnim.language.game import games_of
from fibnim.language.interpreter import Case
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import FALSE, TRUE, Function, Value, functions_of, implies

ENGINE = "periods"
_PLAIN_STEPS = 100_000
_FIRST_CASES, _MOST_CASES, _TRIES = 20_000, 4_000_000, 12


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
        bound = decimal(min(high for _, high in ends.values()))
        return {"method": "table", "ranges": ranges, "max_heap": bound}


def evidence_for(question: Question) -> Evidence | Declined:
    try:
        return _evidence(question)
    except NotProved as failure:
        return Evidence.of(ENGINE, Stuck(f"not proved: {failure.step}: {failure.reason}"))


def _evidence(question: Question) -> Evidence | Declined:
    goal, max_heap, statement = question.goal, question.effort.max_heap, question.statement
    if not (searches := searches_for(statement)):
        return Declined("it asks about no take-and-break game" * question.effort.named)
    if statement.variables and not all(search.table(FIRST_HEAPS).period for search in searches):
        # The search for a period may be long, and a claim that is false is seldom kept waiting.
        with suppress(Unsteady, InvalidInput):
            if (case := _bounded(goal, _FIRST_CASES, FIRST_HEAPS // 4, 0)[1].failure) is not None:
                return _refuted(goal, case, max_heap, swept=True)
    try:
        certificate, decision = decided(statement, goal.rule, max_heap)
        if decision.failure is not None:
            return _refuted(goal, decision.failure, max_heap)
    except NoPeriod as missing:
        return _within_the_table(goal, missing.table, max_heap)
    except Undefined:
        return Declined("")
    except (Unsteady, LimitExceeded):
        return _by_formulas(question)
    if decision.met:
        return _proved(check(goal, certificate), certificate.tables)
    never = Statement(TRUE, implies(statement.given, FALSE), statement.variables)
    return Evidence.of(ENGINE, NeverMet(prove_by_periods(replace(goal, statement=never), max_heap)))


def _by_formulas(question: Question) -> Evidence | Declined:
    """The claim is not periodic, so automata decide it, with each game's table as a formula."""
    goal, max_heap = question.goal, question.effort.max_heap
    used = functions_of(goal.statement.given, goal.statement.holds)
    # A stored proof knows a recursion by its name, so none may change.
    own = (each.body or TRUE for each in used if each.recursive and type(each) is Function)
    if games_of(*own) or not (lemmas := period_equations(goal, max_heap)):
        return Declined("it is not periodic in each of its variables")
    equations = [found for lemma in lemmas if (found := equation_of(lemma.goal.statement))]
    claim = Claim(goal.name, substituted(goal.statement, equations))
    for engine in (AutomataEngine(), CountingEngine()):
        tasks = engine.plan(replace(question, claim=claim), ())
        for task in () if isinstance(tasks, Declined) else tasks:
            match getattr(task.evidence([task.run(0)]), "basis", None):
                case Proved(theorem) if not theorem.lemmas:
                    whole = check(goal, Substitution(theorem.certificate), lemmas)
                    proofs = (each.certificate for each in lemmas)
                    tables = {
                        t.game: t for c in proofs if isinstance(c, Periodicity) for t in c.tables
                    }
                    return _proved(whole, list(tables.values()), "automata decided the rest")
                case Refuted(refutation, case):
                    with suppress(Unsteady, InvalidInput):
                        return _refuted(goal, refutation.case, max_heap, swept=not case.smallest)
    return Declined("it is not periodic in each of its variables, and automata did not decide it")


def _proved(theorem: Theorem, tables: Sequence[PeriodicTable], note: str = "") -> Evidence:
    periods = {
        table.game.name: {"period": table.period, "preperiod": table.preperiod, "rise": table.rise}
        for table in tables
        if table.period
    }
    how = "; ".join(map(_in_words, tables))
    return Evidence.of(ENGINE, Proved(theorem, note, how, {"periods": periods}))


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
    heaps = len(table.values)
    reason = f"no period of {table.game.name} was found in its first {brief(heaps)} heaps"
    if not table.rules.unequal and heaps < limits.PERIOD_HEAPS:
        reason += f"; --max-heap {2 * max(heaps, max_heap, PLAIN_HEAPS)} looks further"
    high = heaps - 1
    for tried in range(_TRIES if goal.statement.variables else 0):
        try:
            part, decision = _bounded(goal, _MOST_CASES, high, max_heap)
        except NoPeriod:
            # It asks about larger heaps than its variables: a little larger, or many times.
            high = high // 2 if tried else high - high // 16
            continue
        except (Unsteady, InvalidInput):
            break
        if decision.failure is not None:
            return _refuted(goal, decision.failure, max_heap, swept=True)
        if decision.met:
            return Evidence.of(ENGINE, Tabulated(part, reason))
        break
    return Evidence.of(ENGINE, Stuck(f"not proved: {reason}"))


def _bounded(goal: Goal, cases: int, high: int, max_heap: int) -> tuple[Statement, CasesTried]:
    """With no variable past `high`, and about that many cases if there are several."""
    variables = goal.statement.variables
    side = round(cases ** (1 / len(variables))) if variables[1:] else high + 1
    ends = {
        v.name: (v.low, min(high, v.low + side, high if v.high is None else v.high))
        for v in variables
    }
    if any(end < low for low, end in ends.values()):
        raise LimitExceeded("its ranges start past the table")
    part = goal.statement.with_ranges(ends)
    return part, decided(part, goal.rule, max_heap)[1]


def _refuted(goal: Goal, case: Case, max_heap: int, *, swept: bool = False) -> Evidence:
    """If it was `swept`, the case is the smallest only within some bounds."""
    statement, least = goal.statement, Refuted.least if swept else "the smallest such case"
    with suppress(LimitExceeded):
        judge(statement, model := Model(goal.rule), _PLAIN_STEPS)(case)
        return replay(ENGINE, statement, model, case, {}, smallest=True, least=least)
    proof = prove_by_periods(replace(goal, statement=denial(statement, case)), max_heap)
    assert isinstance(proof.certificate, Periodicity)
    replayed = partial(replay, ENGINE, statement, case=case, scope={}, smallest=True, proof=proof)
    found = replayed(Model(goal.rule), least=least)
    if not isinstance(found.basis, Refuted) or found.basis.refutation.proof is None:
        return found
    # The working is shown with the values that the proof used.
    model = Model(goal.rule)
    for table in proof.certificate.tables:
        model.remembered[table.game.grundy] = _Known(table, int)
        model.remembered[table.game.wins] = _Known(table, bool)
    shown = replayed(model).counterexample or found.basis.counterexample
    return Evidence.of(ENGINE, replace(found.basis, counterexample=shown))


class _Known(dict[tuple[int, ...], Value]):
    def __init__(self, table: PeriodicTable, kind: type[int]) -> None:
        self._table, self._kind = table, kind

    def get(self, position: tuple[int, ...], default: None = None) -> Value | None:  # type: ignore[override]
        (heap,), table = position, self._table
        is_known = heap > 0 and (table.period or heap < len(table.values))
        return self._kind(table.value(heap)) if is_known else None
