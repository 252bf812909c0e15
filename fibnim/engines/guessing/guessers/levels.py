"""Grundy values that are few, with a condition for each."""

from collections.abc import Iterator

import numpy as np

from fibnim.engines.guessing.formulas import Candidate, chosen, weight
from fibnim.engines.guessing.guessers import endings, periods, residues
from fibnim.engines.guessing.positions import Positions
from fibnim.language.tree import Number, Tree

ABOUT = "a condition for each value"

_LEVELS = 5


def suits(table: Positions) -> bool:
    return not table.of_truths and len(np.unique(table.values)) <= _LEVELS


def guess(table: Positions) -> Iterator[Candidate]:
    levels = np.unique(table.values)
    tests: dict[int, Tree] = {}
    for index, level in enumerate(levels):
        if test := _test(table.with_values(table.values == level)):
            tests[int(level)] = test
        elif len(tests) < index:
            return
    # The value that is hardest to say is left to the last `else`.
    unsaid = [int(level) for level in levels if level not in tests]
    last = unsaid[0] if unsaid else max(tests, key=lambda level: weight(tests[level]))
    formula: Tree = Number(last)
    for level in sorted(tests.keys() - {last}, reverse=True):
        formula = chosen(tests[level], Number(level), formula)
    yield Candidate(formula)


def _test(level: Positions) -> Tree | None:
    offers = (each.guess(level) for each in (periods, residues, endings) if each.suits(level))
    return next((candidate.formula for offer in offers for candidate in offer), None)
