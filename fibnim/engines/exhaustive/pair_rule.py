"""The pair rule's own two checks, which go much further than the generic sweep of (heap, cap)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from fibnim.claims.files import catalogue_claim
from fibnim.claims.sweeps import SweptEveryCap
from fibnim.claims.verdicts import Evidence
from fibnim.engines.estimate import listed_top
from fibnim.engines.exhaustive.planning import Width, plan_sweep
from fibnim.engines.exhaustive.positions import REFERENCE_HEAP, compare_positions
from fibnim.engines.exhaustive.sweep import ENGINE, Sweep
from fibnim.engines.replay import replay
from fibnim.engines.task import Finding, Task
from fibnim.errors import InternalError, LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.integers import brief, decimal
from fibnim.language.model import Model, ReferenceModel
from fibnim.language.statement import Statement, read_statement
from fibnim.limits import RULE_DIGITS
from fibnim.numerals.system import numerals_of

SHARD_HEAPS = 250_000_000
# Up to here the generic sweep ends before numba has loaded and compiled.
NUMBA_FROM = 12_000_000

# The mover wins exactly when least_win(heap) <= cap, so this settles every cap at once.
_EVERY_CAP = "least_win(heap) == smallest(heap)"


def is_pair_rule(statement: Statement) -> bool:
    unbounded = all(variable.high is None for variable in statement.variables)
    pair_rule = catalogue_claim("pair-rule").statement
    return unbounded and len(statement.variables) == 2 and statement.key == pair_rule.key


def plan_pair_rule(statement: Statement, rule: Rule, max_heap: int) -> list[Task]:
    positions = _Positions(statement, rule, min(max_heap, REFERENCE_HEAP))
    if max_heap > NUMBA_FROM and _flat_sweep_fits(rule, max_heap):
        return [_EveryCap(statement, rule, max_heap, None), positions]
    generic = plan_sweep(read_statement(_EVERY_CAP), rule, max_heap, Width.ESTIMATED)
    return [_EveryCap(statement, rule, generic.plan.bound, generic), positions]


def _flat_sweep_fits(rule: Rule, max_heap: int) -> bool:
    from fibnim.engines.exhaustive.pair_sweep import can_sweep

    if not can_sweep(rule, max_heap):
        return False
    try:
        listed_top(numerals_of(rule), max_heap, 4 * RULE_DIGITS)
    except LimitExceeded:
        return False
    return True


def _position(statement: Statement, heap: int, cap: int) -> dict[str, int]:
    names = statement.names_from(catalogue_claim("pair-rule").statement)
    return {names["heap"]: heap, names["cap"]: cap}


@dataclass(frozen=True)
class _Positions(Task):
    statement: Statement
    rule: Rule
    max_heap: int

    def label(self, unit: int) -> str:
        return f"positions to heap {self.max_heap}"

    def run(self, unit: int) -> Finding:
        numerals = numerals_of(self.rule)
        try:
            compared = compare_positions(self.rule, numerals, self.max_heap)
        except Undefined:
            # The digits end, so first look at the heaps that do have numerals.
            compared = compare_positions(self.rule, numerals, numerals.last_listed)
            position = compared.disagreement or (numerals.last_listed + 1, 1)
            return Finding(stopped_at=_position(self.statement, *position))
        if compared.disagreement is not None:
            return Finding(stopped_at=_position(self.statement, *compared.disagreement))
        return Finding(compared.positions, compared.positions, _position(self.statement, 1, 1))

    def evidence(self, findings: Sequence[Finding]) -> Evidence:
        (finding,) = findings
        scope = {"method": "reference solver", "max_heap": decimal(self.max_heap)}
        if (case := finding.stopped_at) is not None:
            model = ReferenceModel(self.rule)
            return replay(ENGINE, self.statement, model, case, scope, smallest=True)
        first = _position(self.statement, 1, 1)
        basis = SweptEveryCap(self.max_heap, finding.cases, first, by_reference=True)
        return Evidence.of(ENGINE, basis)


@dataclass(frozen=True)
class _EveryCap(Task):
    """By the flat-memory sweep, or by a `generic` one where that does not apply."""

    statement: Statement
    rule: Rule
    max_heap: int
    generic: Sweep | None

    @property
    def units(self) -> int:
        return -(-self.max_heap // SHARD_HEAPS) if self.generic is None else self.generic.units

    def _span(self, unit: int) -> tuple[int, int]:
        return unit * SHARD_HEAPS + 1, min((unit + 1) * SHARD_HEAPS, self.max_heap)

    def label(self, unit: int) -> str:
        if self.generic is not None:
            return f"every cap, {self.generic.label(unit)}"
        return "every cap, heaps {}..{}".format(*self._span(unit))

    def run(self, unit: int) -> Finding:
        if self.generic is not None:
            found = self.generic.run(unit)
            return replace(found, example=None)
        from fibnim.engines.exhaustive.pair_sweep import sweep_pair_rule

        first, last = self._span(unit)
        shard = sweep_pair_rule(self.rule, numerals_of(self.rule), first, last)
        stacks = {"from": repr(shard.started_from), "to": repr(shard.ended_with)}
        if shard.mismatch is not None:
            return Finding(stopped_at={"heap": shard.mismatch}, details=stacks)
        return Finding(last - first + 1, last - first + 1, details=stacks)

    def evidence(self, findings: Sequence[Finding]) -> Evidence:
        if self.generic is None:
            # A shard starts from a guessed state, which only the shard before can confirm.
            for before, after in pairwise(findings):
                if before.details["to"] != after.details["from"]:
                    raise InternalError("a shard of the pair rule started from the wrong state")
        scope = {"method": "rules-only sweep", "max_heap": decimal(self.max_heap)}
        if (case := findings[-1].stopped_at) is not None:
            return self._replayed(case["heap"], scope)
        heaps = sum(finding.cases for finding in findings)
        first = _position(self.statement, 1, 1)
        held_back = "" if self.generic is None else self.generic.plan.held_back
        return Evidence.of(ENGINE, SweptEveryCap(heaps, heaps, first, held_back=held_back))

    def _replayed(self, heap: int, scope: dict[str, str]) -> Evidence:
        model = Model(self.rule)
        try:
            cap = min(model.least_win(heap), model.numerals.smallest(heap))
        except Undefined:
            cap = 1
        except LimitExceeded as error:
            raise InternalError(
                f"the pair rule's sweep stopped at heap {brief(heap)}, which cannot be replayed"
            ) from error
        case = _position(self.statement, heap, cap)
        return replay(ENGINE, self.statement, model, case, scope, smallest=True)
