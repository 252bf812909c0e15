"""Verified automata under one rule: first the guesses, and then any tree."""

from collections.abc import Sequence

from fibnim.games.caps import Rule
from fibnim.kernel.automata import recursion
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Decision, Guess, Setting, Steps, Strides
from fibnim.kernel.automata.formula import Formula, Unknown
from fibnim.kernel.automata.lowering import Lowering
from fibnim.kernel.automata.numeration import Numeration
from fibnim.kernel.automata.steps import StepChecker
from fibnim.kernel.theorem import NotProved, Theorem
from fibnim.language.tree import Tree


class Session:
    """The lemmas must hold under the rule. `NotProved` or `NotFirstOrder` is a refusal."""

    def __init__(self, rule: Rule, setting: Setting, lemmas: Sequence[Theorem] = ()) -> None:
        self.rule, self.lemmas = rule, lemmas
        self.numeration = Numeration(setting.base or rule)
        self.known: dict[Unknown, Automaton] = {}
        self._checker = StepChecker(self.numeration)
        self.trace = self._checker.trace
        for guess in setting.guesses:
            self._admit(guess)

    def lowering(self, strides: Strides = ()) -> Lowering:
        return Lowering(self.rule, self.numeration, self.known, dict(strides), self.lemmas)

    def decide(self, formula: Formula, tracks: Sequence[str], steps: Steps) -> Automaton:
        return self._checker.decide(formula, tuple(tracks), steps)

    def automaton(self, tree: Tree, names: Sequence[str], decision: Decision) -> Automaton:
        """Right wherever the tree has a value. A name with stride s is held as digit(s * name)."""
        formula = self.lowering(decision.strides).formula(tree, lows=dict.fromkeys(names, 0))
        return self.decide(formula, names, decision.steps)

    def _admit(self, guess: Guess) -> None:
        step, automaton = f"the guess for {guess.unknown}", guess.automaton
        if guess.unknown in self.known or not automaton.is_well_formed(automaton.width):
            raise NotProved(step, "it is given twice, or is no automaton")
        known = {**self.known, guess.unknown: automaton}
        lowering = Lowering(self.rule, self.numeration, known)
        obligations = recursion.obligations(guess.unknown, automaton, lowering)
        if len(obligations) != len(guess.proofs):
            raise NotProved(step, "it needs one proof for each obligation")
        for (name, formula), steps in zip(obligations, guess.proofs, strict=True):
            if self.decide(formula, formula.tracks, steps).accepting:
                raise NotProved(step, f"{name} fails")
        self.known[guess.unknown] = automaton
