"""A sum of games, one on each heap: the exclusive or of the values that the heaps have alone."""

from collections.abc import Iterator

import numpy as np

from fibnim.engines.guessing.conditions import condition, piecewise
from fibnim.engines.guessing.formulas import Candidate, chosen, fold, weight
from fibnim.engines.guessing.guessers import enumeration, levels, periods
from fibnim.engines.guessing.positions import Positions
from fibnim.language.tree import Number, Tree, apply

ABOUT = "sums of games"


def suits(table: Positions) -> bool:
    return len(table.heaps) > 1


def guess(table: Positions) -> Iterator[Candidate]:
    heaps = [name for name in table.columns if name not in table.parameters]
    alone = [each for heap in heaps if (each := table.alone(heap))]
    if len(alone) < len(heaps) or not _is_a_sum(table, alone):
        return
    parts = [part for each in alone if (part := _formula(each))]
    if len(parts) < len(alone):
        return
    total, tame = fold("xor", parts), apply("<=", fold("max", parts), 1)
    # In misère play the values 0 and 1 often change places, where no part has a larger one.
    if table.of_truths:
        atoms = [apply("==", total, 0), *(apply("==", *parts) for _ in parts[1:2] if not parts[2:])]
        atoms.append(apply("==", total, chosen(tame, *map(Number, (1, 0)))))
        formula = condition(table, atoms)
    else:
        formula = piecewise(table, [total, apply("xor", total, 1)], [tame])
    if formula:
        yield Candidate(formula, plain=True)


def _is_a_sum(table: Positions, alone: list[Positions]) -> bool:
    """It is, at least where some part has a value above 1."""
    values = []
    for each in alone:
        columns = [table.columns[name] for name in each.columns]
        if any(column.max() >= side for column, side in zip(columns, each.box.shape, strict=True)):
            return False
        values.append(each.box[tuple(columns)])
    total, wild = np.bitwise_xor.reduce(values), np.max(values, axis=0) > 1
    right = table.values == (total == 0 if table.of_truths else total)
    return bool(right[wild].all() if wild.any() else right.all() or not right.any())


def _formula(alone: Positions) -> Tree | None:
    if found := list(periods.formulas(alone)):
        return min(found, key=weight)
    others = (
        each
        for guesser in (levels, enumeration)
        if guesser.suits(alone)
        for each in guesser.guess(alone)
    )
    return next((candidate.formula for candidate in others), None)
