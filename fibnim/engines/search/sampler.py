"""The cases that a search tries under one rule, and what came of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from random import Random

from fibnim.engines.estimate import WorkEstimate, can_estimate, listed_top
from fibnim.engines.landmarks import cases_among, landmarks, small_cases
from fibnim.engines.plan import Plan, Reach, make_plan, ranges_to, rules_reach
from fibnim.engines.search.aiming import Aim, aims_at_heaps, aims_at_sides
from fibnim.engines.search.related import RelatedCases, Values, related_cases, values_of
from fibnim.engines.search.shapes import CEILING, Shape, simplest
from fibnim.engines.search.shrinking import lowered
from fibnim.engines.specialise import specialised
from fibnim.engines.trial import Outcome, Trial
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Rule
from fibnim.language.statement import Statement
from fibnim.language.tree import Source
from fibnim.numerals.system import numerals_of

FAILURES = (Outcome.FALSE, Outcome.UNDEFINED)

_DIGITS = 100_000
_REACH_WITH_THEOREMS, _REACH_WITHOUT = 1_000, 5_000
_WALKED = 5_000
_MOST_UNSETTLED = 10
_SMALL_CASES, _LANDMARK_CASES = 1_600, 200
# Steps of the interpreter: estimated and allowed for one case, and allowed for shrinking.
_CASE_STEPS, _MOST_CASE_STEPS, _SHRINKING_STEPS = 500, 2_000, 300_000
# Bisection is dear, so it is for the first digits only.
_BISECTED_DIGITS = 160


def reach_of(statement: Statement, rule: Rule, theorems: bool) -> Reach:
    heap = _REACH_WITH_THEOREMS if theorems else _REACH_WITHOUT
    if Source.RULES in statement.sources:
        heap = rules_reach(rule, heap)
    return Reach(heap, _DIGITS, theorems)


class Sampler:
    """`outcomes` counts distinct cases. `example` and `largest` are of those that held."""

    def __init__(self, statement: Statement, rule: Rule, *, theorems: bool) -> None:
        self._statement, self.rule = statement, rule
        self._reach = reach_of(statement, rule, theorems)
        self.trial = Trial(statement, self._reach.model(rule))
        self._numerals = (
            statement.numeration.numerals if statement.numeration else numerals_of(rule)
        )
        self._names = statement.names
        self._seen: dict[Values, Outcome] = {}
        self.outcomes: Counter[Outcome] = Counter()
        self.example: dict[str, int] | None = None
        self.largest = 0

    def outcome(self, case: dict[str, int]) -> Outcome:
        return self._seen.get(values := self._values(case)) or self._tried(values)

    def _values(self, case: dict[str, int]) -> Values:
        return tuple(map(case.__getitem__, self._names))

    def _case(self, values: Values) -> dict[str, int]:
        return dict(zip(self._names, values, strict=True))

    def _tried(self, values: Values) -> Outcome:
        case = self._case(values)
        self._seen[values] = outcome = self.trial.outcome(case, _MOST_CASE_STEPS)
        self.outcomes[outcome] += 1
        if outcome is Outcome.HOLDS:
            self.largest = max((self.largest, *values))
            self.example = case if self.example is None else self.example
        return outcome

    @property
    def discouraged(self) -> bool:
        """Each unsettled case takes all the steps that it may, and gives nothing."""
        return self.outcomes.get(Outcome.UNSETTLED, 0) > _MOST_UNSETTLED

    def first_failure(self, cases: Iterable[dict[str, int]], steps: int) -> dict[str, int] | None:
        return self._first_failure(map(self._values, cases), steps)

    def failure_shaped(self, shape: Shape, steps: int) -> dict[str, int] | None:
        return self._first_failure(values_of(shape, self._related), steps)

    def _first_failure(self, cases: Iterable[Values], steps: int) -> dict[str, int] | None:
        end, seen = self.trial.steps + steps, self._seen
        for values in cases:
            known = seen.get(values)
            if (known or self._tried(values)) in FAILURES:
                return self._case(values)
            if not known and (self.trial.steps > end or self.discouraged):
                break
        return None

    def small_failure(self) -> dict[str, int] | None:
        """Counting up finds a small witness faster than shrinking does."""
        return self.first_failure(small_cases(self._statement, _SMALL_CASES), _SHRINKING_STEPS)

    def shrunk(
        self, case: dict[str, int], drawn_from: tuple[int, int] | None = None
    ) -> dict[str, int]:
        """`drawn_from` has the count and the seed of the shapes that gave the case, if any did."""
        kind, end, met = self.outcome(case), self.trial.steps + _SHRINKING_STEPS, [case]

        def fails(candidate: dict[str, int]) -> bool:
            affordable = self.trial.steps <= end or candidate in met
            if is_like := affordable and self.outcome(candidate) is kind:
                met.append(candidate)
            return is_like

        if drawn_from is not None:
            related, named = self._related, self._case
            simplest(lambda shape: any(fails(named(v)) for v in related.of(shape)), *drawn_from)
        return lowered(self._statement, min(met, key=lambda each: sum(each.values())), fails)

    @cached_property
    def _plan(self) -> Plan:
        """The largest box whose cases are quick."""

        def require_quick(plan: Plan) -> None:
            if plan.work.steps > _CASE_STEPS:
                raise LimitExceeded("its cases take too many steps to sample")

        statement, rule, numerals = self._statement, self.rule, numerals_of(self.rule)
        reach = self._reach
        if can_estimate(*specialised(statement, rule)):
            with suppress(LimitExceeded):
                return make_plan(
                    statement, rule, CEILING, reach, require_quick, likely=reach.heap, listing=True
                )
        plan = Plan(1, ranges_to(statement, numerals, 1, _DIGITS), WorkEstimate())
        with suppress(LimitExceeded):
            for bound in (10**places for places in (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)):
                listed_top(numerals, bound, _DIGITS)
                ranges = ranges_to(statement, numerals, bound, _DIGITS)
                corner = {name: high for name, (_, high) in ranges.items()}
                if self.trial.outcome(corner, _CASE_STEPS) in (
                    Outcome.PAST_LIMIT,
                    Outcome.UNSETTLED,
                ):
                    break
                plan = Plan(bound, ranges, WorkEstimate())
        return plan

    @cached_property
    def _related(self) -> RelatedCases:
        return related_cases(self._statement, self._plan, self._numerals, _DIGITS)

    @cached_property
    def _heap_aims(self) -> list[Aim]:
        trees = specialised(self._statement, self.rule)
        return aims_at_heaps(self._statement, trees, self._reach.model(self.rule))

    def at_landmarks(self) -> Iterator[dict[str, int]]:
        """Each variable, and then each argument and side, at the claim's own constants."""
        statement, model = self._statement, self._reach.model(self.rule)
        marks = landmarks(statement, model)
        yield from cases_among(statement, marks, _LANDMARK_CASES)
        sides = aims_at_sides(statement, specialised(statement, self.rule), model)
        start = {variable.name: variable.low for variable in statement.variables}
        for aim in (*self._heap_aims, *sides):
            for mark in marks:
                if aim.slope or mark <= CEILING:
                    yield from aim.cases(start, mark, self._end(aim, 64 * mark), exactly=False)

    def along_indices(self, seed: int) -> Iterator[dict[str, int]]:
        """Each index in turn goes far, while the other variables stay small."""
        random, variables = Random(seed), self._statement.variables
        for offset in range(_WALKED + 1):
            for index in (v for v in variables if v.is_index and v.admits(v.low + offset)):
                for spread in (1, 30, offset + 1):
                    yield {**self._small(random, spread), index.name: index.low + offset}

    def at_digits(self, seed: int) -> Iterator[dict[str, int]]:
        """Each argument that is a heap, at each digit in turn, and beside the smaller ones."""
        random, bound = Random(seed), self._plan.bound
        with suppress(InvalidInput):
            for index in range(_WALKED + 1 if self._heap_aims else 0):
                digit = self._numerals.digit(index)
                far = digit > bound
                for aim in self._heap_aims:
                    if aim.slope is None and index > _BISECTED_DIGITS:
                        continue
                    # Only loops and tables hold a plan back, and without those a digit is quick.
                    high = self._end(aim, 64 * digit if bound == CEILING else bound)
                    near = (digit,) if far or aim.slope is None else (digit, digit - 1, digit + 1)
                    spreads = (1,) if far or len(self._statement.variables) == 1 else (1, 30, digit)
                    for start in (self._small(random, spread) for spread in spreads):
                        for target in near:
                            yield from aim.cases(start, target, high, exactly=far)

    def _end(self, aim: Aim, wanted: int) -> int:
        high = aim.variable.high
        return aim.variable.low + wanted if high is None else high

    def _small(self, random: Random, spread: int) -> dict[str, int]:
        """A case within `spread` of the start of every range."""
        case = {}
        for variable in self._statement.variables:
            low, high = self._plan.ranges[variable.name]
            case[variable.name] = random.randint(low, min(low + spread - 1, high))
        return case
