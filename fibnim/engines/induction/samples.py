"""What small computations suggest. A wrong guess here only makes a proof fail."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, product
from random import Random
from typing import Any

from fibnim.engines.induction.terms import applications, written
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.kernel.induction.unfolding import decides
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    Endless,
    Kind,
    Loop,
    Name,
    Over,
    Source,
    Tree,
    apply,
    free_names,
    operations,
)

_STEPS, _REACH = 400, 2_000
_NEAR_CASES, _FAR_CASES, _FAR_DRAWS = 60, 5, 200
_FAR_INDICES, _LOOPS_GUESSED = range(40, 70), 6
# Compiled code would take longer to load than the whole search.
_SLOW = frozenset(("grundy", "shared_wins"))
_SMALL = 30


def value_of(tree: Tree, model: Model, steps: int = _STEPS) -> Callable[[Case], Any]:
    """A function that gives None where there is no value, or none that is quick to find."""
    run, slow = evaluator(tree, model, steps=steps), bool(operations(tree) & _SLOW)

    def value(case: Case) -> Any:
        with suppress(InvalidInput):
            if not slow or all(abs(each) <= _SMALL for each in case.values()):
                return run(case)
        return None

    return value


def quick_model(rule: Rule) -> Model:
    return Model(rule, reach=_REACH, theorems=True)


class Samples:
    """Cases of a statement's premise under one rule. `names` has its goal's further names too.

    From index `past` on, the digits follow their recurrence.
    """

    def __init__(
        self, statement: Statement, names: Sequence[str], rule: Rule, past: int, example: Case
    ) -> None:
        self.model, self._past = quick_model(rule), past
        self._statement = statement
        self._lows = dict.fromkeys(names, 0) | {v.name: v.low for v in statement.variables}
        self._example = {**self._lows, **example}
        self._guessed: dict[Tree, list[Tree]] = {}

    @cached_property
    def near(self) -> list[Case]:
        side = max(2, round((4 * _NEAR_CASES) ** (1 / max(len(self._lows), 1))))
        spans = (range(low, low + min(side, _NEAR_CASES)) for low in self._lows.values())
        cases = (dict(zip(self._lows, each, strict=True)) for each in product(*spans))
        return list(filter(value_of(self._statement.given, self.model), islice(cases, 400)))

    def first(self, count: int) -> list[Case]:
        """For a goal with one name: that many values, from the least that meets the premise."""
        (name,) = self._lows
        least = (self.near or [self._example])[0][name]
        return [{name: value} for value in range(least, least + count)]

    @cached_property
    def far(self) -> list[Case]:
        """With every index past the irregular start of the digits."""
        draw, indices = Random(0), {v.name for v in self._statement.variables if v.is_index}

        def drawn(name: str) -> int:
            if name in indices:
                return self._past + draw.choice(_FAR_INDICES)
            return draw.randrange(2 ** draw.randrange(1, 6)) + draw.choice((0, _FAR_INDICES[0]))

        starts = (self._lows if self.near else self._example).items()
        cases = ({name: low + drawn(name) for name, low in starts} for _ in range(_FAR_DRAWS))
        return list(islice(filter(value_of(self._statement.given, self.model), cases), _FAR_CASES))

    def far_values(self, tree: Tree) -> tuple[int, ...] | None:
        values = tuple(map(value_of(tree, self.model), self.far))
        return None if len(values) < _FAR_CASES or None in values else values

    def as_index(self, tree: Tree, indices: Sequence[Tree]) -> Tree | None:
        """One of `indices` plus a constant, if that is the value of `tree` in every far case."""
        if (wanted := self.far_values(tree)) is None:
            return None
        for index in indices:
            values = self.far_values(index) or ()
            if len(offsets := {w - v for w, v in zip(wanted, values, strict=False)}) == 1:
                return written({index: 1}, *offsets)
        return None

    def witnesses(self, loop: Loop) -> list[Tree]:
        """Simple terms that decide an `all` or an `any` in every near case where something does."""
        if loop not in self._guessed:
            wanted = isinstance(loop, Over | Endless) and len(self._guessed) < _LOOPS_GUESSED
            self._guessed[loop] = list(islice(self._deciding(loop), 2)) if wanted else []
        return self._guessed[loop]

    def _deciding(self, loop: Any) -> Iterator[Tree]:
        if not set(free_names(loop)) <= set(self._lows):
            return
        name = "_witness"
        works = value_of(decides(loop, Name(name)), self.model)
        found = value_of(loop, self.model)
        # A search that found nothing is no reason to leave a case out.
        vain = (loop.op == "all",) if loop.op != "min" else ()
        cases = [case for case in self.near[::-1][:_NEAR_CASES] if found(case) not in vain]
        if not cases:
            return
        atoms = self._atoms(loop)
        values = {atom: list(map(value_of(atom, self.model), cases)) for atom in atoms}
        shapes = [{}, *({atom: times} for times in (1, 2) for atom in atoms)]
        shapes += [{a: 1, b: sign} for sign in (1, -1) for a, b in product(atoms, atoms) if a != b]
        for multiples, constant in product(shapes, (0, 1, -1, 2, -2, 3)):
            if all(None not in values[atom] for atom in multiples) and all(
                works(
                    {**case, name: constant + sum(n * values[a][i] for a, n in multiples.items())}
                )
                for i, case in enumerate(cases)
            ):
                yield written(multiples, constant)

    def _atoms(self, loop: Loop) -> list[Tree]:
        names: list[Tree] = [Name(name) for name in free_names(loop)]
        atoms = [*names, *(apply("//", name, 2) for name in names)]
        if self._statement.sources & {Source.NUMERALS, Source.RULES}:
            ops = ("smallest", "largest", "top")
            atoms += [apply(op, name) for op in ops for name in names]
            atoms += [apply("digit", each) for each in (*names, *(apply("top", n) for n in names))]
        for each in applications(self._statement.given, self._statement.holds):
            if kind_of(each) is Kind.INTEGER and not isinstance(each, Loop):
                atoms.append(each)
        return list(dict.fromkeys(atoms))[:14]
