"""Guess from a table, put the most readable guess to the provers, and learn from what they say."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from fibnim import limits
from fibnim.claims.claim import Claim
from fibnim.claims.verdicts import Result, Verdict
from fibnim.engines.guessing.formulas import Candidate, flattened, plus, weight
from fibnim.engines.guessing.guessers import (
    beatty,
    bits,
    cases,
    endings,
    enumeration,
    levels,
    periods,
    residues,
    sums,
)
from fibnim.engines.guessing.positions import Positions
from fibnim.engines.guessing.tables import Tables
from fibnim.engines.periods.guessing import Repetition
from fibnim.engines.periods.proving import find_period
from fibnim.errors import InvalidInput
from fibnim.kernel.periods.certificate import PeriodicTable
from fibnim.language.expressions import read_expression
from fibnim.language.interpreter import evaluate
from fibnim.language.numeral_functions import numeration_of
from fibnim.language.printing import text_of
from fibnim.language.statement import statement_of
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import TRUE, Call, Name, Tree, all_of, apply
from fibnim.progress import Progress
from fibnim.running.proving import put_to_provers


class Guesser(Protocol):
    ABOUT: str

    def suits(self, table: Positions) -> bool: ...

    def guess(self, table: Positions) -> Iterator[Candidate]: ...


FITTERS: tuple[Guesser, ...] = (periods, sums, beatty, bits, residues, endings, cases, levels)
"""The quick and the plain come first. What they find reads better than what `enumeration` does."""

# A formula of this weight is put to the provers at once.
_LIGHT = 16
# So many formulas may fit and get no proof before the search settles for the best of them.
_UNPROVED = 2
# The positions that a formula must fit, for each unit of its weight.
_EVIDENCE = 5
_LONG_SWEEP = 10**6


@dataclass(frozen=True)
class FittedFormula:
    """It fits the table. `result` is None until the provers have spoken."""

    candidate: Candidate
    claim: Claim
    result: Result | None = None

    @property
    def formula(self) -> Tree:
        return flattened(self.candidate.formula)

    @property
    def is_proved(self) -> bool:
        return self.result is not None and self.result.verdict is Verdict.PROVED


@dataclass(frozen=True)
class EventualPeriod:
    """The least period and preperiod of one heap's Grundy values."""

    period: int
    preperiod: int
    claim: Claim
    result: Result


class FormulaSearch:
    """At any moment `best` is the best answer so far, and `table` the largest table."""

    def __init__(self, tables: Tables, progress: Progress, *, lean: bool = False) -> None:
        self.tables, self.progress, self._lean = tables, progress, lean
        self._game = tables.game
        self._waiting: list[FittedFormula] = []
        self._standing: list[FittedFormula] = []
        self._offered: set[Tree] = set()
        self._counterexamples: list[tuple[Mapping[str, int], Tree]] = []
        self.results: list[Result] = []
        self.tried: dict[str, None] = {}
        self.table: Positions | None = None
        self.period: EventualPeriod | None = None

    @property
    def best(self) -> FittedFormula | None:
        answers = [*self._standing, *self._waiting]
        return max(answers, key=lambda answer: answer.is_proved, default=None)

    def run(self) -> None:
        self._find_formula()
        if self.tables.grundy and len(self._game.position) == 1:
            self._find_period()

    def _find_period(self) -> None:
        """It may be too long to write as a formula, and even to show in the table."""
        assert self.table is not None
        self.progress("looking for a period", 0, 1)
        found: Repetition | PeriodicTable | None = periods.repetition(self.table.box)
        if not (self.best and self.best.is_proved) and (proved := find_period(self._game)):
            found = proved.table
        if found is None or found.rise:
            return
        heap = Name(self._game.position[0])
        later = Call(self._game.grundy, (plus(heap, found.period),))
        premise = apply(">=", heap, found.preperiod) if found.preperiod else TRUE
        claim = self._claim("period", apply("==", later, self.asked), premise)
        result = self._put(claim)
        enough = Verdict.PROVED if self.best and self.best.is_proved else Verdict.CHECKED
        if result.verdict in (Verdict.PROVED, enough):
            self.period = EventualPeriod(found.period, found.preperiod, claim, result)

    def _find_formula(self) -> None:
        self.progress("tabulating", 0, 1)
        for table in self.tables:
            # The enumeration sees only low positions, so it goes again only after a refutation.
            enumerates = self.table is None or bool(self._counterexamples)
            self.table = table
            # A formula with no proof must also fit a table that it was not made from.
            self._standing = [each for each in self._standing if table.fits(each.formula)]
            if self._standing:
                return
            self._guess(FITTERS, table)
            if not self._standing and enumerates:
                self._guess([enumeration], table)
            if self._is_over:
                return
            self.progress("tabulating further", 0, 1)

    def _guess(self, guessers: Sequence[Guesser], table: Positions) -> None:
        suited = [guesser for guesser in guessers if guesser.suits(table)]
        for done, guesser in enumerate(suited):
            self.progress(f"trying {guesser.ABOUT}", done, len(suited))
            for candidate in guesser.guess(table):
                # A long formula fits a short table by chance.
                if weight(candidate.formula) * _EVIDENCE <= len(table) and table.fits(
                    candidate.formula
                ):
                    self.offer(candidate)
                    is_light = weight(candidate.formula) <= _LIGHT
                    if is_light if candidate.plain is None else candidate.plain:
                        self.settle()
                if self._has_enough:
                    return
            self.tried[guesser.ABOUT] = None
        self.settle()

    @property
    def _is_over(self) -> bool:
        is_proved = any(each.is_proved for each in self._standing)
        return is_proved or len(self.results) >= limits.DISCOVERY_CLAIMS

    @property
    def _has_enough(self) -> bool:
        return self._is_over or len(self._standing) >= _UNPROVED

    def offer(self, candidate: Candidate) -> None:
        """What is proved is what is printed: the claim is read from the formula's text."""
        formula = flattened(candidate.formula)
        if formula in self._offered:
            return
        self._offered.add(formula)
        try:
            theory = PRELUDE.in_numeration(numeration_of(formula))
            read = read_expression(text_of(formula), None, theory)
        except InvalidInput:
            return
        self._waiting.append(
            FittedFormula(candidate, self._claim("solution", apply("==", self.asked, read)))
        )
        self._waiting.sort(key=lambda answer: weight(answer.formula))

    def settle(self) -> None:
        """Put the waiting guesses to the provers, the lightest first."""
        while self._waiting and not self._has_enough:
            answer = self._waiting[0]
            if all(self._mends(answer.formula, *each) for each in self._counterexamples):
                self._hear(replace(answer, result=self._put(answer.claim)))
            del self._waiting[0]
        self._waiting.clear()

    def _claim(self, name: str, holds: Tree, premise: Tree = TRUE) -> Claim:
        ranges = dict.fromkeys(self._game.position, (0, None))
        return Claim(name, statement_of(holds, all_of(self._game.given, premise), ranges))

    def _put(self, claim: Claim) -> Result:
        """What is not proved is swept much further."""
        self.progress(f"proving {claim.statement}"[:60], 0, 1)
        (result,) = put_to_provers([claim], self.tables.rule, lean=self._lean).results
        if result.verdict not in (Verdict.PROVED, Verdict.REFUTED):
            sweep = put_to_provers([claim], self.tables.rule, provers=(), max_heap=_LONG_SWEEP)
            others = (each for each in result.evidence if each.engine != "exhaustive")
            result = replace(result, evidence=(*sweep.results[0].evidence, *others))
        self.results.append(result)
        return result

    @property
    def asked(self) -> Tree:
        here = tuple(map(Name, self._game.position))
        if self.tables.grundy:
            return Call(self._game.grundy, here)
        return apply("not", Call(self._game.wins, here))

    def _hear(self, answer: FittedFormula) -> None:
        assert answer.result is not None
        if answer.result.verdict in (Verdict.PROVED, Verdict.CHECKED):
            self._standing.append(answer)
        elif (witness := answer.result.witness) is not None:
            position = {name: int(number) for name, number in witness.items()}
            self._counterexamples.append((position, answer.formula))

    @staticmethod
    def _mends(formula: Tree, position: Mapping[str, int], refuted: Tree) -> bool:
        """It does not repeat the mistake that a refuted formula made there."""
        try:
            return evaluate(formula, None, position) != evaluate(refuted, None, position)
        except InvalidInput:
            return False
