"""Finding automata and their steps: the untrusted twin of the kernel's `Session`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from fibnim.engines.automata.budget import TooLarge
from fibnim.engines.automata.operations import FastOperations
from fibnim.engines.automata.roots import numerations_for_root
from fibnim.engines.automata.solving import Solutions, Solver
from fibnim.engines.automata.witnesses import least
from fibnim.errors import Undecided
from fibnim.games.caps import Rule
from fibnim.kernel.automata import recursion
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Decision, Guess, Setting, Steps
from fibnim.kernel.automata.costs import Order, has_adder, orders
from fibnim.kernel.automata.forms import HELD_ENDS, SUBSTITUTED, UNROLLED, Irregular, OtherNumerals
from fibnim.kernel.automata.formula import (
    INDEX_AGAINST_HEAP,
    Formula,
    Linear,
    NotFirstOrder,
    Tracks,
    bounded,
    bounds,
)
from fibnim.kernel.automata.lowering import Lowering
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.automata.roots import OtherRoot
from fibnim.kernel.automata.unknowns import Missing, Unknown, View
from fibnim.kernel.theorem import Theorem
from fibnim.language.tree import HasValue, Tree
from fibnim.numerals.numeration import Numeration

Lowered = TypeVar("Lowered")
Result = TypeVar("Result")

_WAYS_TO_HOLD_VARIABLES = 40
_STATES_IN_A_HURRY = 30_000
# Without an adder, a finite automaton is a small one, so there is no use in waiting long.
_SHARE_WITHOUT_ADDER = 10


@dataclass(frozen=True)
class Solved:
    """A formula's solutions, with the way that its variables were held."""

    solution: Solutions
    strides: Mapping[str, int]

    @property
    def is_empty(self) -> bool:
        return self.solution.is_empty

    @property
    def decision(self) -> Decision:
        return Decision(tuple(self.strides.items()), self.solution.steps)


class Prover:
    """It raises `NotFirstOrder`, `TooLarge`, or another `Undecided` if nothing could be learnt."""

    def __init__(
        self,
        rule: Rule,
        numeration: Numeration,
        max_states: int | None = None,
        lemmas: Sequence[Theorem] = (),
    ) -> None:
        self.rule, self.max_states, self.lemmas = rule, max_states, tuple(lemmas)
        self.numeration = numeration
        self.system = numeral_system(numeration)
        self.operations = FastOperations(self.system, max_states)
        if max_states is None and not has_adder(self.numeration):
            self.operations.budget.states //= _SHARE_WITHOUT_ADDER
        self.known: dict[Unknown, Automaton] = {}
        # In a hurry, the first part of a large automaton is searched for a witness before the rest.
        self.hurry = True
        self._guesses: list[Guess] = []

    @property
    def setting(self) -> Setting:
        return Setting(self.numeration, tuple(self._guesses))

    @property
    def guessed(self) -> list[str]:
        """What was guessed and proved, leaving out what only served on the way."""
        own = (each for each in self.known if not isinstance(each.function, HasValue))
        return [str(each) for each in own if each.view is not View.OPTION]

    def automaton(self, tree: Tree, names: Sequence[str]) -> tuple[Automaton, Decision]:
        def lower(lowering: Lowering) -> list[Formula]:
            return bounds(lowering.formula(tree, lows=dict.fromkeys(names, 0)))

        def solve(lowering: Lowering, formulas: list[Formula]) -> tuple[Automaton, Decision]:
            found = [self._solved(lowering, formula, tuple(names)) for formula in formulas]
            automata = {each.solution.relation.in_order(names) for each in found}
            if len(automata) > 1:
                raise NotFirstOrder(INDEX_AGAINST_HEAP)
            return automata.pop(), _joined(lowering, found)

        return self._in_some_way(lower, solve)

    def decide(self, formula: Formula, tracks: Sequence[str]) -> tuple[Automaton, Steps]:
        solution = self.solve(formula, tuple(tracks))
        return solution.relation.in_order(tracks), solution.steps

    def find(self, lower: Callable[[Lowering], Formula], tracks: Tracks | None = None) -> Solved:
        """Learn what the formula needs, and hold its variables in a way that makes it regular."""
        return self._in_some_way(lower, partial(self._solved, tracks=tracks))

    def _in_some_way(
        self,
        lower: Callable[[Lowering], Lowered],
        solve: Callable[[Lowering, Lowered], Result],
        guess: Mapping[Unknown, Automaton] | None = None,
    ) -> Result:
        """Definitions are first built over their own parameters, and then over their arguments.

        In between, loops are built over their own ends, so that two sums need not be read at once.
        """
        tried: list[Lowering] = []

        def lowered(strides: dict[str, int]) -> tuple[Lowering, Lowered]:
            while True:
                known = {**self.known, **(guess or {})}
                tried.append(Lowering(self.rule, self.numeration, known, strides, self.lemmas))
                try:
                    return tried[-1], lower(tried[-1])
                except Missing as missing:
                    self.learn(missing.unknown)
                except OtherRoot as error:
                    raise OtherNumerals(str(error), numerations_for_root(error.square)) from None

        try:
            return _searched(lowered, solve, {})
        except (Irregular, TooLarge) as error:
            named = max((each.arithmetic.named_arguments for each in tried), default=0)
            if isinstance(error, TooLarge) and error.may_fit:
                with suppress(Undecided):
                    if lowered({HELD_ENDS: UNROLLED})[0].arithmetic.named_arguments > named:
                        return _searched(lowered, solve, {HELD_ENDS: UNROLLED})
            if not named:
                raise
        return _searched(lowered, solve, {SUBSTITUTED: UNROLLED})

    def _solved(self, lowering: Lowering, formula: Formula, tracks: Tracks | None) -> Solved:
        arithmetic = lowering.arithmetic
        return Solved(self.solve(formula, tracks, arithmetic.origins), arithmetic.strides)

    def solve(
        self, formula: Formula, tracks: Tracks | None, origins: Mapping[str | Linear, Tree] = {}
    ) -> Solutions:
        """With no `tracks`, it only looks for a witness."""
        *ways, last = first, *_ = orders(self.system, formula)
        if tracks is None and self.hurry and first.order is not Order.IN_CASES:
            with suppress(TooLarge), self.operations.budget.cut_to(_STATES_IN_A_HURRY):
                return Solver(self.operations, first, origins).solutions(formula, tracks)
        for costs in ways:
            with suppress(TooLarge):
                return Solver(self.operations, costs, origins).solutions(formula, tracks)
        try:
            return Solver(self.operations, last, origins).solutions(formula, tracks)
        except TooLarge as error:
            if has_adder(self.numeration):
                raise
            what = f"{error.what}: no adder was found in {self.numeration.title}"
            raise TooLarge(what, error.part, False) from None

    def least(self, solution: Solutions, names: Sequence[str]) -> dict[str, int]:
        return least(solution.relation, names, self.operations)

    def learn(self, unknown: Unknown) -> None:
        """A `Learner` guesses it."""
        raise Missing(unknown)

    def try_guess(
        self, unknown: Unknown, automaton: Automaton, argument: str
    ) -> tuple[str, dict[str, int]] | None:
        """None if the guess is proved. Otherwise an obligation that fails, and where."""

        def solve(
            lowering: Lowering, obligations: Sequence[tuple[str, Formula]]
        ) -> tuple[str, dict[str, int]] | None:
            proofs = []
            for name, formula in obligations:
                proofs.append(self._solved(lowering, bounded(formula, above=True), None))
                if not proofs[-1].is_empty:
                    return name, self.least(proofs[-1].solution, unknown.names)
            self.known[unknown] = automaton
            self._guesses.append(Guess(unknown, automaton, argument, _joined(lowering, proofs)))
            return None

        def lower(lowering: Lowering) -> list[tuple[str, Formula]]:
            return [(name, lowering.formula(tree)) for name, tree in trees]

        trees = recursion.arguments(unknown, self.lemmas)[argument]
        return self._in_some_way(lower, solve, {unknown: automaton})


def _joined(lowering: Lowering, found: Sequence[Solved]) -> Decision:
    steps = dict.fromkeys(step for each in found for step in each.solution.steps)
    return Decision(tuple(lowering.arithmetic.strides.items()), tuple(steps))


def _searched(
    lowered: Callable[[dict[str, int]], tuple[Lowering, Lowered]],
    solve: Callable[[Lowering, Lowered], Result],
    start: dict[str, int],
) -> Result:
    """Depth first through the ways to hold the variables. One that is exact is preferred."""
    ways, inexact = [start], list[tuple[Lowering, Lowered]]()
    refusal: Exception | None = None
    for _ in range(_WAYS_TO_HOLD_VARIABLES):
        if not ways:
            break
        strides = ways.pop()
        try:
            way = lowered(strides)
            if not way[0].arithmetic.approximations:
                return solve(*way)
            inexact.insert(0, way)
        except (Irregular, TooLarge) as error:
            choices = error.choices if isinstance(error, Irregular) else []
            ways += [strides | choice for choice in reversed(choices)]
            # A variable that may become an index is no obstacle yet.
            if not any(stride > 0 for choice in choices for stride in choice.values()):
                refusal = refusal or error
            if (not ways and not inexact) or (isinstance(error, TooLarge) and error.may_fit):
                raise refusal or error from None
    if inexact:
        return solve(*min(inexact, key=lambda way: way[0].arithmetic.approximations))
    raise refusal or Irregular("no way was found to hold its variables")
