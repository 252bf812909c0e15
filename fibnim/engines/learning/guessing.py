"""Guess an automaton from larger and larger tables, until one is proved or the budget is spent."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from fibnim import limits
from fibnim.engines.learning.failure import NoGuess
from fibnim.engines.learning.merging import merged
from fibnim.engines.learning.sample import Integers, slices_of
from fibnim.engines.learning.tables import Holds, Table, table_for
from fibnim.errors import LimitExceeded
from fibnim.integers import brief
from fibnim.kernel.automata import rules
from fibnim.kernel.automata.automaton import Automaton, everything
from fibnim.kernel.automata.formula import (
    Fixed,
    Formula,
    Missing,
    Unknown,
    either,
    exists,
    negation,
)
from fibnim.kernel.automata.lowering import Lowering
from fibnim.language.definedness import HAS_VALUE
from fibnim.language.parser import parse

if TYPE_CHECKING:
    from fibnim.engines.automata.prover import Prover


_STEPS_PER_CELL = 400
_FIRST_CELLS = 100
_FIRST_LENGTH = 4
_GROWTH = 4
_SMALL_GUESS = 100


def learn(unknown: Unknown, prover: "Prover") -> None:
    """Leave a proved automaton for `unknown` in `prover.known`, after any that it rests on."""
    if unknown.function == "grundy":
        _assemble_level(unknown, prover)
        return
    if unknown.function == rules.GRUNDY_OPTION:
        for value in range(unknown.value or 0):
            _require(Unknown("grundy", 2, value), prover)
    elif str(unknown).endswith(HAS_VALUE) and not _objection(unknown, _all(unknown), prover):
        return
    _Search(unknown, prover).run()


def _require(unknown: Unknown, prover: "Prover") -> None:
    if unknown not in prover.known:
        learn(unknown, prover)


def _all(unknown: Unknown) -> Automaton:
    return everything(2, unknown.arity)


def _objection(unknown: Unknown, automaton: Automaton, prover: "Prover") -> str | None:
    """Why the guess is not proved, or None once it is."""
    while True:
        try:
            failure = prover.try_guess(unknown, automaton)
        except Missing as missing:
            learn(missing.unknown, prover)
            continue
        if failure is None:
            return None
        name, case = failure
        shown = (f"{track} = {brief(at)}" for track, at in case.items() if track[0] != "_")
        return f"{name} at {', '.join(shown)}"


def _assemble_level(unknown: Unknown, prover: "Prover") -> None:
    value = unknown.value or 0
    _require(Unknown(rules.GRUNDY_OPTION, 2, value), prover)
    level = rules.grundy_level(value, "heap", "cap", _lowering(prover))
    if objection := _objection(unknown, prover.decide(level, ("heap", "cap"))[0], prover):
        raise NoGuess(f"for {unknown}: {objection}")


def _lowering(prover: "Prover") -> Lowering:
    return Lowering(prover.rule, prover.numeration, prover.known)


class _Search:
    def __init__(self, unknown: Unknown, prover: "Prover") -> None:
        self._unknown, self._prover = unknown, prover
        self._cells = min(prover.operations.budget.states, limits.LEARNING_CELLS)
        self._table = table_for(unknown, prover.rule, _STEPS_PER_CELL * self._cells)

    def run(self) -> None:
        refused: list[tuple[object, ...]] = []
        side, outcome = 0, "no table of it is within the budget"
        lengths = list(self._lengths())
        for length in lengths:
            digits = [self._prover.numeration.place(place) for place in range(length + 1)]
            try:
                entries = self._table.to(digits[-1])
            except LimitExceeded:
                break
            side, mostly = digits[-1], 2 * int(np.count_nonzero(entries)) > entries.size
            if entries.min() < 0:
                outcome = "it has negative values, which no track holds"
                break
            guess = self._guess(entries, digits, mostly)
            # A wrong guess can be far harder to refute than the right one is to prove.
            if guess is None or not (
                (length == lengths[-1] and self._worth_a_try(guess))
                or _parts(guess) == _parts(self._guess(entries, digits[:-1], mostly))
            ):
                outcome = "its states did not settle"
            elif _parts(guess) not in refused:
                objection = _objection(self._unknown, self._relation(guess, mostly), self._prover)
                if objection is None:
                    return
                refused.append(_parts(guess))
                outcome = f"a guess of {len(guess.moves):,} states fits the table, but {objection}"
        tabled = f", tabulated for arguments below {brief(side)}" if side else ""
        named = str(self._unknown).replace(rules.GRUNDY_OPTION, "grundy")
        raise NoGuess(f"for {named} in {self._prover.numeration.title}{tabled}: {outcome}")

    def _worth_a_try(self, guess: Automaton) -> bool:
        """Of a last guess, which no shorter table confirms."""
        return len(guess.moves) <= _SMALL_GUESS or self._prover.max_states is not None

    def _lengths(self) -> Iterator[int]:
        """Each table is a few times the last, and the largest within the budget comes last."""
        digit, count = self._prover.numeration.place, self._table.arguments
        length, wanted = _FIRST_LENGTH, _FIRST_CELLS
        while (cells := digit(length) ** count) <= self._cells:
            if cells >= wanted or digit(length + 1) ** count > self._cells:
                yield length
                wanted = _GROWTH * cells
            length += 1

    def _guess(self, entries: Integers, digits: Sequence[int], mostly: bool) -> Automaton | None:
        sample = slices_of(_points(self._table, entries, digits[-1], mostly), digits)
        return merged(sample, self._prover.operations.budget.states)

    def _relation(self, guess: Automaton, mostly: bool) -> Automaton:
        """The automaton that the kernel wants, from that of the table's points."""
        names, lowering = rules.heap_names(self._table.arguments), _lowering(self._prover)
        formula: Formula
        if self._table.holds is Holds.TRUTHS:
            formula = negation(Fixed(guess, names)) if mostly else Fixed(guess, names)
        elif self._table.holds is Holds.VALUES:
            names = (*names, "value")
            formula = Fixed(guess, names)
        else:
            within = lowering.formula(parse("take <= cap"))
            formula = exists(("take",), (Fixed(guess, (*names, "take")), within))
            if self._unknown.function == "misere_wins":
                formula = either([formula, lowering.formula(parse(f"{names[0]} == 0"))])
            names = ("cap", *names) if self._unknown.function == "shared_wins" else (*names, "cap")
        return self._prover.decide(formula, names)[0]


def _points(table: Table, entries: Integers, side: int, mostly: bool) -> list[Integers]:
    """The tuples below `side` that are learnt. Of truths, those are the rarer kind."""
    entries = entries[(slice(side),) * table.arguments]
    if table.holds is Holds.TRUTHS:
        return list(np.nonzero(entries == 0 if mostly else entries))
    kept = (entries < side) & (entries >= (table.holds is Holds.LEAST_TAKES))
    return [*(axis.astype(np.int32) for axis in np.nonzero(kept)), entries[kept]]


def _parts(guess: Automaton | None) -> tuple[object, ...]:
    return () if guess is None else (guess.moves, guess.accepting)
