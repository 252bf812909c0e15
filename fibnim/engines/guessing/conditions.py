"""Joining atoms, by `and`, `or` and `if`, into a short formula that fits a table."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from fibnim.engines.guessing.formulas import both, chosen, either, fold, negated, weight
from fibnim.engines.guessing.positions import Array, Positions
from fibnim.language.tree import FALSE, TRUE, Apply, Name, Number, Tree, apply, walk, with_children

_SAMPLE, _RESAMPLINGS = 2_000, 4
_STARTS, _ATOMS, _CLAUSES, _CASES = 4, 6, 6, 3
# Once so many atoms have been weighed, no more cases are tried.
_STEPS = 8_000_000
# A formula as light as the first is not worth bettering. One past the second explains nothing.
_LIGHT, _HEAVY = 16, 130


def condition(table: Positions, atoms: Iterable[Tree], splits: Sequence[Tree] = ()) -> Tree | None:
    """True exactly where the table is. It may also set the lowest positions apart.

    Every atom has a value everywhere. `splits` are the tests that an `if` may make.
    """
    lowest = fold("max", table.heaps)
    splits = [*splits, *(apply("<=", lowest, bound) for bound in (1, 2, 3, 4, 6))]
    atoms = [TRUE, *atoms, *_edges(table)]
    kept = table.sample(_SAMPLE)
    for _ in range(_RESAMPLINGS):
        sample = table.where(kept)
        formula = _Joiner(sample, atoms, splits).best(
            _packed(sample.values), _packed(~sample.values)
        )
        if formula is None:
            return None
        if not len(wrong := np.flatnonzero(table.misfits(formula))):
            return _pruned(table, formula)
        kept = np.union1d(kept, wrong[:: 1 + len(wrong) // 100])
    return None


def piecewise(table: Positions, terms: Sequence[Tree], atoms: Sequence[Tree] = ()) -> Tree | None:
    """A table of numbers, as a few of `terms` with the conditions under which each is right."""
    right = np.array([~table.misfits(term) for term in terms])
    pieces: list[int] = []
    left = np.ones(len(table), bool)
    while left.any():
        best = int(np.argmax((right & left).sum(1)))
        if len(pieces) > _CASES or not (right[best] & left).any():
            return None
        pieces.append(best)
        left &= ~right[best]
    formula, covered = terms[pieces[0]], right[pieces[0]]
    for piece in pieces[1:]:
        test = condition(table.with_values(right[piece]).where(right[piece] ^ covered), atoms)
        if test is None:
            return None
        formula, covered = chosen(test, terms[piece], formula), covered | right[piece]
    return formula


def _pruned(table: Positions, formula: Tree) -> Tree:
    """With no bound that the rest of the formula makes needless."""
    for part in walk(formula):
        match part:
            case Apply("and", (Apply(">=" | ">", (Name(), Number())), *rest)):
                shorter = _replaced(formula, part, both(*rest))
                if table.fits(shorter):
                    return _pruned(table, shorter)
    return formula


def _replaced(tree: Tree, old: Tree, new: Tree) -> Tree:
    return new if tree == old else with_children(tree, lambda child: _replaced(child, old, new))


def _edges(table: Positions) -> list[Tree]:
    heaps = table.heaps
    terms = table.names + [fold(op, heaps) for op in ("max", "min", "+") if heaps[1:]]
    bounds = range(16 if len(terms) == 1 else 7)
    return [apply(op, term, c) for term in terms for c in bounds for op in ("==", "<=")]


def _packed(truths: Array) -> Array:
    """A set of positions, 64 to a word."""
    padding = [(0, 0)] * (truths.ndim - 1) + [(0, -truths.shape[-1] % 64)]
    return np.packbits(np.pad(truths, padding), axis=-1).view(np.uint64)


def _count(sets: Array) -> Array:
    return np.bitwise_count(sets).sum(-1, dtype=np.int64)  # type: ignore[no-any-return]


def _lightest(formulas: Iterable[Tree | None]) -> Tree | None:
    found = [formula for formula in formulas if formula and weight(formula) <= _HEAVY]
    return min(found, key=weight, default=None)


class _Joiner:
    """Its formulas are true on the set `yes` and false on the set `no`.

    The rows are the atoms, and then their negations.
    """

    def __init__(self, sample: Positions, atoms: Sequence[Tree], splits: Sequence[Tree]) -> None:
        seen: dict[int, Array] = {}
        rows = _packed(np.array([sample.of(atom, seen) for atom in atoms]))
        distinct: dict[bytes, list[Tree]] = {}
        for atom, row in zip(atoms, rows, strict=True):
            distinct.setdefault(row.tobytes(), []).append(atom)
        self._atoms = [min(alike, key=weight) for alike in distinct.values()]
        rows = np.frombuffer(b"".join(distinct), np.uint64).reshape(len(distinct), -1)
        self._rows = np.concatenate([rows, ~rows])
        weights = np.array([weight(atom) for atom in self._atoms])
        self._weights = np.concatenate([weights, weights + 0.5])
        self._steps = 0
        self._splits = [(split, _packed(sample.of(split, seen))) for split in splits]

    def best(self, yes: Array, no: Array, cases: int = _CASES) -> Tree | None:
        formulas = [self._without_cases(yes, no)]
        if formulas[0] and weight(formulas[0]) <= _LIGHT:
            return formulas[0]
        partial = []
        for test, inside in self._splits:
            if self._steps > _STEPS or _count((yes | no) & inside) in (0, _count(yes | no)):
                continue
            if then := self._without_cases(yes & inside, no & inside):
                otherwise = self._without_cases(yes & ~inside, no & ~inside)
                formulas.append(otherwise and chosen(test, then, otherwise))
                partial.append((_count((yes | no) & inside) / weight(then), test, then, inside))
        if partial and cases > 1 and not any(formulas):
            _, test, then, inside = max(partial, key=lambda each: each[0])
            otherwise = self.best(yes & ~inside, no & ~inside, cases - 1)
            formulas.append(otherwise and chosen(test, then, otherwise))
        return _lightest(formulas)

    def _without_cases(self, yes: Array, no: Array) -> Tree | None:
        if not yes.any() or not no.any():
            return TRUE if yes.any() else FALSE
        for join in (self._conjunction, self._disjunction):
            dual = join(no, yes)
            if formula := _lightest([join(yes, no), dual and negated(dual)]):
                return formula
        return None

    def _conjunction(self, yes: Array, no: Array) -> Tree | None:
        """Atoms that all hold throughout `yes`, and between them rule out all of `no`."""
        holding = np.flatnonzero((self._rows & yes == yes).all(1))
        out, weights = no & ~self._rows[holding], self._weights[holding]
        if (np.bitwise_or.reduce(out) != no).any():
            return None
        counts = _count(out)
        starts = {
            *np.argsort(weights / 1e3 - counts)[:_STARTS],
            *np.argsort(-counts / weights)[:_STARTS],
        }
        covers = [cover for start in sorted(starts) if (cover := _cover(out, weights, no, start))]
        if not covers:
            return None
        cover = min(covers, key=lambda cover: weights[cover].sum())
        rows = sorted(
            holding[cover], key=lambda row: (int(self._weights[row]), row % len(self._atoms))
        )
        return both(*map(self._atom, rows))

    def _disjunction(self, yes: Array, no: Array) -> Tree | None:
        """Conjunctions that between them cover `yes`, each grown by Quinlan's rule of gain."""
        covered: list[Array] = []
        left = yes
        while left.any():
            inside, wrong, rows, weights = left, no, self._rows, self._weights
            # A conjunction that covers less than this leaves too much to the others.
            enough = _count(left) / (_CLAUSES - len(covered) + 1)
            for _ in range(_ATOMS):
                good, self._steps = _count(rows & inside), self._steps + len(rows)
                rows, weights, good = (each[good >= enough] for each in (rows, weights, good))
                bad = _count(rows & wrong)
                before = _count(inside) / _count(inside | wrong)
                gain = good * np.log((good + 1e-9) / (good + bad + 1e-3) / before)
                row = rows[np.argmax(gain - weights / 1e3)]
                inside, wrong = inside & row, wrong & row
                if not wrong.any() or gain.max() <= 0:
                    break
            if wrong.any() or len(covered) == _CLAUSES:
                return None
            covered.append(inside)
            left = left & ~inside
        clauses = [self._conjunction(inside, no) for inside in covered]
        found = [clause for clause in clauses if clause]
        return either(*sorted(found, key=weight)) if len(found) == len(clauses) else None

    def _atom(self, row: int) -> Tree:
        is_negated, index = divmod(row, len(self._atoms))
        return negated(self._atoms[index]) if is_negated else self._atoms[index]


def _cover(sets: Array, weights: Array, whole: Array, start: int) -> list[int] | None:
    """Greedily, a few of `sets` whose union is `whole`, with none to spare."""
    cover, left = [start], whole & ~sets[start]
    while left.any():
        if len(cover) == _ATOMS:
            return None
        cover.append(int(np.argmax(_count(sets & left) - weights / 1e3)))
        left = left & ~sets[cover[-1]]
    for spare in sorted(cover, key=weights.item, reverse=True):
        rest = [each for each in cover if each != spare]
        if rest and (reduce(np.bitwise_or, sets[rest]) == whole).all():
            cover = rest
    return cover
