"""Verified automata under one rule: first the guesses, and then any tree."""

from collections.abc import Sequence
from contextlib import suppress

from fibnim.games.caps import Rule
from fibnim.kernel.automata import recursion
from fibnim.kernel.automata.automaton import Automaton, TooManyStates
from fibnim.kernel.automata.certificate import Decision, Guess, Setting, Steps, Strides
from fibnim.kernel.automata.costs import orders
from fibnim.kernel.automata.formula import (
    INDEX_AGAINST_HEAP,
    Formula,
    NotFirstOrder,
    bounded,
    bounds,
)
from fibnim.kernel.automata.lowering import Lowering
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.automata.operations import CheckedOperations, NoStep, small_checked_steps
from fibnim.kernel.automata.planning import Planner
from fibnim.kernel.automata.unknowns import Unknown
from fibnim.kernel.theorem import NotProved, Theorem
from fibnim.language.tree import Tree


class TooLargeToCheck(NotProved):
    pass


class Session:
    """The lemmas must hold under the rule. `NotProved` or `NotFirstOrder` is a refusal."""

    def __init__(self, rule: Rule, setting: Setting, lemmas: Sequence[Theorem] = ()) -> None:
        self.rule, self.lemmas, self.numeration = rule, lemmas, setting.numeration
        self.system = numeral_system(self.numeration)
        self.known: dict[Unknown, Automaton] = {}
        self.operations = CheckedOperations(self.system, small_checked_steps(self.system))
        self.trace = self.operations.results
        for guess in setting.guesses:
            self._admit(guess)

    def lowering(self, strides: Strides = ()) -> Lowering:
        return Lowering(self.rule, self.numeration, self.known, dict(strides), self.lemmas)

    def decide(self, formula: Formula, tracks: Sequence[str], steps: Steps = ()) -> Automaton:
        """The automaton of `formula`, with its tracks in this order.

        The steps only save work. If they suit no order of it, what they lack is built here.
        """
        operations, ways = self.operations, orders(self.system, formula)
        try:
            operations.admit(steps)
            for costs in ways:
                with suppress(NoStep):
                    return Planner(operations, costs).solve(formula, tracks).in_order(tracks)
            return Planner(operations.unaided, ways[0]).solve(formula, tracks).in_order(tracks)
        except TooManyStates as error:
            raise TooLargeToCheck("the check of an automaton", str(error)) from None

    def automaton(self, tree: Tree, names: Sequence[str], decision: Decision) -> Automaton:
        """Right wherever the tree has a value. A name with stride s is held as digit(s * name)."""
        formula = self.lowering(decision.strides).formula(tree, lows=dict.fromkeys(names, 0))
        found = {self.decide(each, names, decision.steps) for each in bounds(formula)}
        if len(found) > 1:
            raise NotFirstOrder(INDEX_AGAINST_HEAP)
        return found.pop()

    def _admit(self, guess: Guess) -> None:
        step, automaton = f"the guess for {guess.unknown}", self.operations.own(guess.automaton)
        sound = automaton.is_well_formed(self.system.radix, automaton.width)
        if guess.unknown in self.known or not sound:
            raise NotProved(step, "it is given twice, or is no automaton")
        obligations = recursion.arguments(guess.unknown, self.lemmas).get(guess.argument)
        if obligations is None:
            raise NotProved(step, "it has no such argument")
        known, decision = {**self.known, guess.unknown: automaton}, guess.decision
        lowering = Lowering(self.rule, self.numeration, known, dict(decision.strides), self.lemmas)
        for name, tree in obligations:
            formula = bounded(lowering.formula(tree), above=True)
            if not self.decide(formula, formula.tracks, decision.steps).is_empty:
                raise NotProved(step, name)
        self.known[guess.unknown] = automaton
