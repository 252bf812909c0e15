"""Finding automata and their steps: the untrusted twin of the kernel's `Session`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from fibnim.engines.automata.budget import TooLarge
from fibnim.engines.automata.operations import FastOperations
from fibnim.engines.automata.solving import Solutions, Solver
from fibnim.engines.automata.witnesses import least
from fibnim.games.caps import Rule
from fibnim.kernel.automata import recursion
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Decision, Guess, Setting, Step, Steps
from fibnim.kernel.automata.costs import has_adder, orders
from fibnim.kernel.automata.forms import Irregular
from fibnim.kernel.automata.formula import Formula, Linear, Missing, Tracks, Unknown
from fibnim.kernel.automata.lowering import Lowering
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.automata.rules import GRUNDY_OPTION
from fibnim.kernel.theorem import Theorem
from fibnim.language.definedness import HAS_VALUE
from fibnim.language.tree import Tree
from fibnim.numerals.numeration import Numeration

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
        names = (str(unknown) for unknown in self.known)
        return [name for name in names if HAS_VALUE not in name and GRUNDY_OPTION not in name]

    def automaton(self, tree: Tree, names: Sequence[str]) -> tuple[Automaton, Decision]:
        lows = dict.fromkeys(names, 0)
        found = self.find(lambda lowering: lowering.formula(tree, lows=lows), tuple(names))
        return found.solution.relation.in_order(names), found.decision

    def decide(self, formula: Formula, tracks: Sequence[str]) -> tuple[Automaton, Steps]:
        solution = self.solve(formula, tuple(tracks))
        return solution.relation.in_order(tracks), solution.steps

    def find(self, lower: Callable[[Lowering], Formula], tracks: Tracks | None = None) -> Solved:
        """Learn what the formula needs, and hold its variables in a way that makes it regular."""
        ways: list[dict[str, int]] = [{}]
        refusal: Exception | None = None
        inexact: list[tuple[Lowering, Formula]] = []
        for _ in range(_WAYS_TO_HOLD_VARIABLES):
            if not ways:
                break
            strides = ways[-1]
            lowering = Lowering(self.rule, self.numeration, self.known, strides, self.lemmas)
            try:
                formula = lower(lowering)
                if not lowering.arithmetic.approximations:
                    return self._found(lowering, formula, tracks)
                inexact.insert(0, (lowering, formula))
                ways.pop()
            except Missing as missing:
                self.learn(missing.unknown)
            except (Irregular, TooLarge) as error:
                choices = error.choices if isinstance(error, Irregular) else []
                ways[-1:] = [strides | choice for choice in reversed(choices)]
                # A variable that may become an index is no obstacle yet.
                if not any(stride > 0 for choice in choices for stride in choice.values()):
                    refusal = refusal or error
                if (not ways and not inexact) or (isinstance(error, TooLarge) and error.may_fit):
                    raise refusal or error from None
        if inexact:
            return self._found(
                *min(inexact, key=lambda way: way[0].arithmetic.approximations), tracks
            )
        raise refusal or Irregular("no way was found to hold its variables")

    def _found(self, lowering: Lowering, formula: Formula, tracks: Tracks | None) -> Solved:
        arithmetic = lowering.arithmetic
        return Solved(self.solve(formula, tracks, arithmetic.origins), arithmetic.strides)

    def solve(
        self, formula: Formula, tracks: Tracks | None, origins: Mapping[str | Linear, Tree] = {}
    ) -> Solutions:
        """With no `tracks`, it only looks for a witness."""
        first, *others = orders(self.system)
        if tracks is None and self.hurry:
            with suppress(TooLarge), self.operations.budget.cut_to(_STATES_IN_A_HURRY):
                return Solver(self.operations, first, origins).solutions(formula, tracks)
        *ways, last = first, *(each for each in others if each.needs_context(formula, set()))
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
        from fibnim.engines.learning.guessing import learn

        learn(unknown, self)

    def try_guess(
        self, unknown: Unknown, automaton: Automaton
    ) -> tuple[str, dict[str, int]] | None:
        """None if the guess is proved. Otherwise an obligation that fails, and where."""
        lowering = Lowering(self.rule, self.numeration, {**self.known, unknown: automaton})
        steps: list[Step] = []
        for name, formula in recursion.obligations(unknown, automaton, lowering):
            solution = self.solve(formula, None, lowering.arithmetic.origins)
            if not solution.is_empty:
                return name, self.least(solution, formula.tracks)
            steps += solution.steps
        self.known[unknown] = automaton
        self._guesses.append(Guess(unknown, automaton, tuple(dict.fromkeys(steps))))
        return None


Found = Solved
