"""Cases on one number of the position, in each of which the values are periodic in the rest."""

from collections.abc import Iterator

import numpy as np

from fibnim.engines.guessing.conditions import condition
from fibnim.engines.guessing.formulas import Candidate, chosen, weight
from fibnim.engines.guessing.guessers import periods, residues
from fibnim.engines.guessing.positions import Positions
from fibnim.engines.guessing.quantities import ordered
from fibnim.language.tree import Tree, substitute

ABOUT = "cases that are each periodic"

_CASES, _KEYS = 12, 48


def suits(table: Positions) -> bool:
    return len(table.columns) == 2


def guess(table: Positions) -> Iterator[Candidate]:
    for key in dict.fromkeys([*table.names, ordered(table)[0]]):
        if formula := _by_cases(table.where(table.of(key) < _KEYS), key):
            yield Candidate(formula)


def _by_cases(table: Positions, key: Tree) -> Tree | None:
    keys = table.of(key)
    left, cases = np.unique(keys), []
    while len(left):
        # A case that is met late is no pattern.
        if len(cases) == _CASES or (cases and left[0] * 2 > keys.max() > _CASES):
            return None
        spellings = sorted(periods.formulas(table.where(keys == left[0])), key=weight)
        if not spellings:
            return None
        fitted = [np.isin(left, keys[table.misfits(each)], invert=True) for each in spellings]
        best = int(np.argmax(np.sum(fitted, axis=1)))
        cases.append((spellings[best], Positions({"key": left}, fitted[best])))
        left = left[~fitted[best]]
    formula = cases.pop()[0]
    for then, which in reversed(cases):
        if (test := _test(which)) is None:
            return None
        formula = chosen(substitute(test, {"key": key}), then, formula)
    return formula


def _test(which: Positions) -> Tree | None:
    atoms = residues.atoms(which)
    found = [*periods.formulas(which), *filter(None, [condition(which, atoms)])]
    return min(found, key=weight, default=None)
