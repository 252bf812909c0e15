"""Cases on one number of the position, in each of which another guesser explains the rest."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from fibnim.engines.guessing.conditions import condition
from fibnim.engines.guessing.formulas import Candidate, chosen, weight
from fibnim.engines.guessing.guessers import beatty, bits, endings, periods, residues
from fibnim.engines.guessing.positions import Positions
from fibnim.engines.guessing.quantities import ordered
from fibnim.language.tree import Name, Tree, substitute

ABOUT = "cases on one number"

_CASES, _KEYS, _FEW_KEYS = 12, 48, 8


def suits(table: Positions) -> bool:
    return len(table.columns) > 1


def guess(table: Positions) -> Iterator[Candidate]:
    for key in dict.fromkeys([*table.names, ordered(table)[0]]):
        is_open = len(table.columns) == 2 or (
            key in table.heaps and table.of(key).max() < _FEW_KEYS
        )
        if is_open and (formula := _by_cases(table.where(table.of(key) < _KEYS), key)):
            yield Candidate(formula)


def _spellings(case: Positions, key: Tree, *, has_few: bool) -> list[Tree]:
    """Only where the cases are few is there time for more than periods."""
    if (periodic := sorted(periods.formulas(case), key=weight)) or not has_few:
        return periodic
    columns = {name: column for name, column in case.columns.items() if Name(name) != key}
    rest = replace(case, columns=columns)
    guessers = [
        each for each in (beatty, bits, residues, endings) if rest.heaps and each.suits(rest)
    ]
    found = (candidate.formula for each in guessers for candidate in each.guess(rest))
    deeper = (candidate.formula for candidate in (guess(rest) if suits(rest) else ()))
    return list(islice(chain(found, deeper), 1))


def _by_cases(table: Positions, key: Tree) -> Tree | None:
    keys = table.of(key)
    left = np.unique(keys)
    cases: list[tuple[Tree, Positions]] = []
    while len(left):
        # A case that is met late is no pattern.
        if len(cases) == _CASES or (cases and left[0] * 2 > keys.max() > _CASES):
            return None
        spellings = _spellings(
            table.where(keys == left[0]), key, has_few=key in table.heaps and keys.max() < _FEW_KEYS
        )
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
