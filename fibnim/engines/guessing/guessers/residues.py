"""Linear conditions and residues, of heaps and of parameters, with case splits."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from fibnim.engines.guessing.conditions import condition
from fibnim.engines.guessing.formulas import Candidate, fold, linear, plus
from fibnim.engines.guessing.positions import Positions
from fibnim.engines.guessing.quantities import coefficients, form, heap_names, ordered, remainders
from fibnim.language.tree import Name, Number, Tree, apply

ABOUT = "residues and linear conditions"

# By the number of terms in a form: the largest coefficient, constant and modulus.
_REACH = {1: (1, 12, 12), 2: (3, 4, 7), 3: (2, 2, 4), 4: (1, 2, 4)}


def suits(table: Positions) -> bool:
    return table.of_truths


def guess(table: Positions) -> Iterator[Candidate]:
    if formula := condition(table, atoms(table), splits(table)):
        yield Candidate(formula, heap_names(table) if table.heaps[2:] else {})


def atoms(table: Positions) -> list[Tree]:
    heaps, parameters = table.heaps, [Name(name) for name in table.parameters]
    groups = [table.names, ordered(table), *([*each, *parameters] for each in remainders(table))]
    if not table.symmetric:
        groups += [[apply("min", *pair), apply("max", *pair)] for pair in table.swaps]
    found = [atom for terms in dict.fromkeys(map(tuple, groups)) for atom in _linear(terms)]
    if heaps[1:]:
        least, most = fold("min", heaps), fold("max", heaps)
        for extreme in (least, most):
            found += [apply("==", heap, extreme) for heap in heaps]
            found += _counted([apply("if", apply("==", heap, extreme), 1, 0) for heap in heaps])
            found += [apply("==", apply("%", extreme, 2), 0)]
        found += _counted([apply("%", heap, 2) for heap in heaps])
        found += _linear([fold("+", heaps)])
        found += [apply("<=", apply("-", most, least), gap) for gap in range(4)]
    return found


def splits(table: Positions) -> list[Tree]:
    found: list[Tree] = []
    for name in table.columns:
        for modulus in (2, 3, 4) if name in table.parameters else (2,):
            residue = apply("%", Name(name), modulus)
            found += [apply("==", residue, r) for r in range(modulus)]
        found += [apply("==", Name(name), c) for c in (0, 1)]
    for one, other in combinations(table.names[:3], 2):
        found += [apply("<=", one, other), apply("==", one, other)]
    if table.heaps[2:]:
        # The largest heap outweighs the others together.
        twice = apply("*", 2, fold("max", table.heaps))
        found += [apply(op, twice, fold("+", table.heaps)) for op in (">", ">=")]
    return found


def _counted(marks: Sequence[Tree]) -> list[Tree]:
    """Conditions on how many heaps have a property."""
    count = fold("+", marks)
    counts = [apply(op, count, c) for c in range(1, len(marks)) for op in ("==", "<=")]
    return [*counts, apply("==", apply("%", count, 2), 0)] if marks[2:] else []


def _linear(terms: Sequence[Tree]) -> Iterator[Tree]:
    for size in range(1, len(terms) + 1):
        largest, constant, modulus = _REACH.get(
            max(size, len(terms) - 1) if size > 1 else 1, (1, 1, 2)
        )
        for some in combinations(terms, size):
            for factors in filter(all, coefficients(size, largest)):
                yield from _comparisons(factors, some, constant)
                whole = form(factors, some)
                for m in range(2, modulus + 1):
                    if max(map(abs, factors)) * 2 <= m:
                        residue = apply("%", whole, m)
                        yield from (apply("==", residue, r) for r in range(m))
                        yield from (apply("<", residue, r) for r in range(2, m - 1) if size == 1)


def _comparisons(factors: Sequence[int], terms: Sequence[Tree], reach: int) -> Iterator[Tree]:
    """The form against small constants, with what it subtracts moved to the other side."""
    sign, whole = (1 if factors[0] > 0 else -1), form(factors, terms)
    left = linear((sign * c, term) for c, term in zip(factors, terms, strict=True) if sign * c > 0)
    right = [(-sign * c, term) for c, term in zip(factors, terms, strict=True) if sign * c < 0]
    if not right or getattr(whole, "op", None) == "abs":
        return (apply(op, whole, Number(c)) for c in range(reach + 1) for op in ("==", "<="))
    others = [plus(other, c) for other in [linear(right)] for c in range(-reach, reach + 1)]
    return (apply(op, left, other) for other in others for op in ("==", "<", "<="))
