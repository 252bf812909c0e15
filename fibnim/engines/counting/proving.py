"""The search for a proof of a claim about counts, or for its least counterexample."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from fibnim import limits
from fibnim.engines.counting import openings
from fibnim.engines.counting.calculator import Calculator
from fibnim.engines.counting.reasons import Followed, Outcome, examine
from fibnim.engines.counting.sources import Unchecked
from fibnim.errors import Undecided, Undefined
from fibnim.integers import decimal
from fibnim.kernel.counting.certificate import ByPaths, CountingProof
from fibnim.kernel.counting.checker import check_argument, every_case
from fibnim.kernel.counting.graphs import Spent, refusal
from fibnim.kernel.counting.paths import Path, failing_paths, over_naturals
from fibnim.kernel.counting.products import inlined, without_roots
from fibnim.language.definedness import defined
from fibnim.language.interpreter import Case
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement
from fibnim.language.tree import FALSE, Name, Tree, all_of, apply, children, conjuncts

_LESSER_ROUNDS = 12
# Every path is tried briefly before any is tried at length.
_BRIEFLY, _AT_LENGTH = limits.COUNTING_STEPS // 200, limits.COUNTING_STEPS // 8

T = TypeVar("T")


@dataclass(frozen=True)
class Failure:
    """A case that is false or has no value."""

    case: Case
    least: bool = False


@dataclass(frozen=True)
class Approach:
    """How the indices are carried, and which comparisons are read as counts.

    With `equations`, those are too, and `terms` against a constant is left to the automata.
    """

    scales: Mapping[str, int]
    equations: frozenset[Tree] | None = None
    eager: bool = True

    def opens(self, comparison: Tree) -> bool:
        if self.equations is not None and comparison in self.equations:
            return True
        kept = self.equations is not None and openings.fixes_terms(comparison)
        return openings.is_about_counts(comparison) and not kept


def approaches(statement: Statement) -> Iterator[Approach]:
    """Worth trying, best first. The last ones also read plain equations as counts."""
    lows = {variable.name: variable.low for variable in statement.variables}
    trees = [without_roots(tree, lows) for tree in (statement.given, statement.holds)]
    later = []
    for scales in openings.scales_for(statement):
        given, holds = (
            set(openings.comparisons(over_naturals(inlined(tree), lows, scales))) for tree in trees
        )
        counts = frozenset(filter(openings.is_about_counts, given | holds))
        if counts:
            yield Approach(scales)
        loose = Approach(scales, frozenset(openings.equations(holds)))
        if set(filter(loose.opens, given | holds)) not in (set(), counts):
            later.append(loose)
    yield from later


class ProofSearch:
    """Its methods raise `Undecided` where they cannot tell."""

    def __init__(self, statement: Statement, automata: Unchecked) -> None:
        self.statement, self.automata = statement, automata
        self.calculator = Calculator(automata.prover.rule, lambda _, work: work(automata))

    def decide(self, example: Case | None) -> CountingProof | Failure:
        failures: list[Undecided] = []
        for approach in approaches(self.statement) if self.statement.variables else ():
            try:
                outcome = self._along_paths(self.statement, approach)
                if isinstance(outcome, Failure):
                    return outcome if outcome.least else self._least(outcome.case, approach)
                example = self._example(approach) if example is None else example
                return self.certificate(self.statement, replace(outcome, example=example))
            except Undecided as error:
                failures.append(error)
        try:
            cases = every_case(self.statement)
        except Undecided as error:
            raise [*failures, error][0] from None
        failing = next((case for case in cases if self._fails(self.statement, case)), None)
        return self.certificate(self.statement, None) if failing is None else Failure(failing, True)

    def certificate(self, statement: Statement, argument: ByPaths | None) -> CountingProof:
        """Go through the argument as the kernel will, to see which automata and ways it needs."""
        self.automata.forget_use()
        self._afresh()
        check_argument(statement, argument, self.calculator, self.automata)
        steps, ways = tuple(self.automata.steps), tuple(self.calculator.ways)
        return CountingProof(self.automata.prover.setting, steps, ways, argument)

    def sides(self, tree: Tree, case: Case) -> tuple[tuple[str, str], ...]:
        """The values that make `tree` false, where the interpreter cannot reach them."""
        self._afresh()
        value = self.calculator.value
        tree = next(part for part in conjuncts(tree) if not value(part, case))
        if not openings.is_comparison(tree):
            return ((text_of(tree), "False"),)
        return tuple((text_of(side), decimal(value(side, case))) for side in children(tree))

    def _afresh(self) -> None:
        self.calculator.start_afresh()
        self.automata.steps_left = limits.COUNTING_STEPS

    def _fails(self, statement: Statement, case: Case) -> bool:
        if not all(variable.admits(case[variable.name]) for variable in statement.variables):
            return False
        self.calculator.start_afresh()
        try:
            value = self.calculator.value
            return bool(value(statement.given, case) and not value(statement.holds, case))
        except Undefined:
            return True

    def _along_paths(self, statement: Statement, approach: Approach) -> ByPaths | Failure:
        answers: list[bool] = []

        def opens(tree: Tree) -> bool:
            answers.append(any(map(approach.opens, openings.comparisons(tree))))
            return answers[-1]

        self._afresh()
        paths = failing_paths(
            statement, approach.scales, opens, self.automata, eager=approach.eager
        )

        def case_of(values: list[int]) -> Case:
            return self._case(statement, approach.scales, values)

        def fails(values: list[int]) -> bool:
            steps_left = self.automata.steps_left
            self._afresh()
            with suppress(Undecided):
                if self._fails(statement, case_of(values)):
                    return True
            self.automata.steps_left = steps_left
            return False

        outcomes = [self._examined(path, fails, _BRIEFLY) for path in paths]
        for place, path in enumerate(paths):
            if isinstance(outcomes[place], Spent) and not _only(Followed, outcomes):
                outcomes[place] = self._examined(path, fails, _AT_LENGTH)
                if isinstance(outcomes[place], Undecided):
                    break
        followed, stuck = _only(Followed, outcomes), _only(Undecided, outcomes)
        reasons = [each for each in outcomes if not isinstance(each, Followed | Undecided)]
        if followed:
            least = min(each.values for each in followed)
            return Failure(case_of(least), not stuck and all(each.least for each in followed))
        if stuck and approach.eager and _has_early_stop(statement) and not _only(Spent, stuck):
            return self._along_paths(statement, replace(approach, eager=False))
        if stuck:
            raise stuck[0]
        return ByPaths(approach.scales, approach.eager, tuple(answers), tuple(reasons), {})

    def _examined(
        self, path: Path, fails: Callable[[list[int]], bool], steps: int
    ) -> Outcome | Undecided:
        try:
            return examine(path, self.automata, fails, steps)
        except Undecided as error:
            return error

    def _case(self, statement: Statement, scales: Mapping[str, int], values: list[int]) -> Case:
        """What the values on the tracks stand for."""
        case = {}
        for variable, value in zip(statement.variables, values, strict=False):
            if variable.name in scales:
                index = len(self.automata.system.word([value])) - 1
                value = index // scales[variable.name]
            case[variable.name] = value + min(variable.low, 0)
        return case

    def _least(self, case: Case, approach: Approach) -> Failure:
        """Ask for an earlier failure until it is shown that there is none."""
        statement = self.statement
        for _ in range(_LESSER_ROUNDS):
            if all(case[variable.name] == variable.low for variable in statement.variables):
                return Failure(case, least=True)
            earlier: Tree = FALSE
            for name in reversed(statement.names):
                tied = apply("and", apply("==", Name(name), case[name]), earlier)
                less = apply("<", Name(name), case[name])
                earlier = less if earlier == FALSE else apply("or", less, tied)
            before = replace(statement, given=all_of(earlier, statement.given))
            try:
                outcome = self._along_paths(before, approach)
            except Undecided:
                break
            if isinstance(outcome, ByPaths):
                return Failure(case, least=True)
            if outcome.least:
                return outcome
            case = outcome.case
        return Failure(case)

    def _example(self, approach: Approach) -> Case:
        statement = self.statement
        never = Statement(statement.given, FALSE, statement.variables)
        lowest = {variable.name: variable.low for variable in statement.variables}
        if self._fails(never, lowest):
            return lowest
        outcome = self._along_paths(never, approach)
        if isinstance(outcome, ByPaths):
            raise refusal("no case meets the premise")
        return outcome.case


def _only(kind: type[T], outcomes: Sequence[object]) -> list[T]:
    return [each for each in outcomes if isinstance(each, kind)]


def _has_early_stop(statement: Statement) -> bool:
    trees = statement.given, statement.holds
    return any(defined(tree) != defined(tree, eager=True) for tree in trees)
