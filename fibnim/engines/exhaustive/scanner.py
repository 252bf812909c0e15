"""Going through cases in order: in compiled code where that is exact, and else interpreted."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from fibnim import limits
from fibnim.engines.compiler.boxes import (
    Box,
    case_at,
    cases_from,
    leading_box,
    number_of,
    size_of,
)
from fibnim.engines.estimate import MACHINE_RANGE
from fibnim.engines.plan import Reach
from fibnim.engines.specialise import specialised
from fibnim.engines.steps import Budget, OutOfSteps
from fibnim.engines.trial import Outcome, Trial
from fibnim.games.caps import Rule
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import TRUE, Endless, walk

if TYPE_CHECKING:
    from fibnim.engines.compiler.programs import Program
    from fibnim.engines.compiler.table_space import TableSpace

PLAIN_PRICE = 500
"""What one step of the interpreter costs, in steps of compiled code."""

# So much is interpreted before a compiler is loaded, since most false claims fail early.
HEAD_START = 1_000
# The steps that a case's `count()` loops may take. Each unsettled case leaves the next ones less.
_PLAIN_WINDOW, _LEAST_WINDOW = 30_000, 32
_LONGEST_DETOUR = 4_096
_GAVE_UP = (Outcome.UNSETTLED, Outcome.PAST_LIMIT)


@dataclass
class Scanned:
    """The first `cases` did not fail. If the next was past a `limit`, it is no suspect."""

    cases: int = 0
    met: int = 0
    example: dict[str, int] | None = None
    stopped_at: dict[str, int] | None = None
    limit: str = ""


class Scanner:
    """It counts the `unsettled` cases of all its scans. `heaps` gives its tables a first size."""

    def __init__(
        self,
        statement: Statement,
        model: Model,
        reach: Reach,
        budget: Budget,
        *,
        compiling: bool,
        heaps: Mapping[str, int] | None = None,
        head_start: int = HEAD_START,
    ) -> None:
        self._statement, self._reach, self._heaps, self.budget = statement, reach, heaps, budget
        self._rule: Rule = model.rule
        self._trial = Trial(statement, model)
        self._compiling = compiling
        self.head_start = head_start if compiling else 0
        # A search inside a recursion, such as a game's mex, is only part of the recursion's work.
        nodes = walk(statement.unfolded.given, statement.unfolded.holds)
        self._searches = any(isinstance(node, Endless) for node in nodes)
        self.unsettled = 0
        self.first_unsettled: dict[str, int] | None = None

    @property
    def used_theorems(self) -> bool:
        return self._trial.model.used_theorems

    def scan(self, box: Box, first: int, count: int) -> Scanned:
        """Try `count` cases from case `first`, up to one that fails or is past a limit."""
        scanned, detour = Scanned(), 1
        fits = all(abs(end) < MACHINE_RANGE for ends in box.values() for end in ends)
        try:
            if self.head_start > 0:
                self._start_plainly(box, first, count, scanned)
            while scanned.cases < count and scanned.stopped_at is None:
                plain = count
                if self._compiling and fits:
                    before = scanned.cases
                    if self._compiled(leading_box(box, first + before, count - before), scanned):
                        continue
                    soon = scanned.cases - before < detour
                    plain = detour = min(2 * detour, _LONGEST_DETOUR) if soon else 1
                self._plain(box, first, min(scanned.cases + plain, count), scanned)
        except OutOfSteps as error:
            scanned.stopped_at, scanned.limit = case_at(box, first + scanned.cases), str(error)
        return scanned

    def _start_plainly(self, box: Box, first: int, count: int, scanned: Scanned) -> None:
        trial = Trial(self._statement, Model(self._rule, reach=min(self._reach.heap, HEAD_START)))
        for case in islice(cases_from(box, first), count):
            outcome = trial.outcome(case, HEAD_START)
            if outcome in _GAVE_UP:
                self.head_start = 0
                return
            self._record(case, outcome, scanned)
            if scanned.stopped_at is not None or trial.steps >= self.head_start:
                break
        self.head_start -= trial.steps

    def _plain(self, box: Box, first: int, end: int, scanned: Scanned) -> None:
        trial, budget, taken = self._trial, self.budget, self._trial.steps
        try_case = self._searched if self._searches else trial.outcome
        for case in islice(cases_from(box, first + scanned.cases), end - scanned.cases):
            if (left := budget.left) <= 0:
                raise OutOfSteps(budget.shortage)
            outcome = try_case(case, min(left // PLAIN_PRICE, limits.CASE_STEPS))
            before, taken = taken, trial.steps
            budget.spend((taken - before) * PLAIN_PRICE)
            if outcome in _GAVE_UP:
                budget.require_some()
                outcome = outcome if self._searches else Outcome.PAST_LIMIT
            self._record(case, outcome, scanned)
            if scanned.stopped_at is not None:
                return

    def _searched(self, case: dict[str, int], steps: int) -> Outcome:
        window = max(_PLAIN_WINDOW // (1 + self.unsettled), _LEAST_WINDOW)
        outcome = self._trial.outcome(case, min(steps, window))
        if outcome is not Outcome.PAST_LIMIT:
            return outcome
        return Outcome.UNSETTLED if self.unsettled else self._trial.outcome(case, steps)

    def _record(self, case: dict[str, int], outcome: Outcome, scanned: Scanned) -> None:
        if outcome is Outcome.HOLDS:
            scanned.met += 1
            scanned.example = case if scanned.example is None else scanned.example
        elif outcome is Outcome.UNSETTLED:
            self.first_unsettled = self.first_unsettled if self.unsettled else case
            self.unsettled += 1
        elif outcome is not Outcome.NOT_MET:
            scanned.stopped_at = case
            scanned.limit = self._trial.limit if outcome is Outcome.PAST_LIMIT else ""
            return
        scanned.cases += 1

    def _compiled(self, box: Box, scanned: Scanned) -> bool:
        """Go some way through the box. False means that the next case is for the interpreter."""
        from fibnim.engines.compiler.assembler import Stop

        program, space = self._machinery
        wheels = [word for low, high in box.values() for word in (low, low, low, high)]
        stop, (met, self.unsettled, *wheels) = space.call(program, [0, self.unsettled, *wheels], {})
        case, example = (dict(zip(box, wheels[place::4], strict=True)) for place in (0, 1))
        done = size_of(box) if stop is Stop.FINISHED else number_of(box, case)
        if specialised(self._statement, self._rule)[0] == TRUE:
            met, example = done, case_at(box, 0)
        scanned.cases, scanned.met = scanned.cases + done, scanned.met + met
        if met and scanned.example is None:
            scanned.example = example
        if stop is Stop.FALSE:
            scanned.stopped_at = case
        elif stop is Stop.UNSETTLED:
            self._record(case, Outcome.UNSETTLED, scanned)
        elif stop is Stop.NO_FUEL and not done:
            if self._searches:
                return False
            scanned.stopped_at = case
            scanned.limit = f"one case is past the limit of {limits.CASE_STEPS:,} steps"
        return stop is not Stop.ESCAPED

    @cached_property
    def _machinery(self) -> tuple["Program", "TableSpace"]:
        from fibnim.engines.compiler.programs import compile_sweep
        from fibnim.engines.compiler.table_space import TableSpace

        lows = {variable.name: variable.low for variable in self._statement.variables}
        program = compile_sweep(*specialised(self._statement, self._rule), lows, self._rule)
        heap, price = self._reach.heap, self._reach.marking_price
        return program, TableSpace(self._rule, heap, self.budget, self._heaps, price)
