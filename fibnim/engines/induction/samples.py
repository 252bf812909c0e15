"""What small computations suggest. A wrong guess here only makes a proof fail."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, product
from random import Random
from typing import Any

from fibnim.engines.induction.terms import applications, outside_loops, written
from fibnim.engines.landmarks import small_cases
from fibnim.errors import InvalidInput, LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.kernel.induction.unfolding import decides
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    Apply,
    Endless,
    Extreme,
    Kind,
    Loop,
    Name,
    Over,
    Source,
    Tree,
    apply,
    free_names,
    implies,
    operations,
)

_STEPS, _LOOP_STEPS, _GUESS_STEPS, _REACH = 400, 100, 12_000, 2_000
_STEPS_A_TRY = 5
_NEAR_CASES, _GUESS_CASES, _FAR_CASES, _FAR_DRAWS = 40, 20, 5, 200
_FAR_INDICES, _LOOPS_GUESSED = range(40, 70), 6
# Compiled code would take longer to load than the whole search.
_SLOW = frozenset(("grundy",))
_SMALL, _ATOMS, _REPLAYED_BITS = 20, 14, 400


def value_of(tree: Tree, model: Model, steps: int = _STEPS) -> Callable[[Case], Any]:
    """A function that gives None where there is no value, or none that is quick to find."""
    run, slow = evaluator(tree, model, steps=steps), bool(operations(tree) & _SLOW)

    def value(case: Case) -> Any:
        with suppress(InvalidInput):
            if not (slow and _is_large(case)):
                return run(case)
        return None

    return value


def fails(statement: Statement, model: Model) -> Callable[[Case], bool]:
    """A function that says if the claim is soon found false or undefined in a case."""
    claim = implies(statement.given, statement.holds)
    holds, slow = evaluator(claim, model, steps=_STEPS), bool(operations(claim) & _SLOW)

    def fails_at(case: Case) -> bool:
        try:
            return not (slow and _is_large(case)) and not holds(case)
        except LimitExceeded:
            return False
        except Undefined:
            return True

    return fails_at


def is_modest(case: Case) -> bool:
    return all(value.bit_length() <= _REPLAYED_BITS for value in case.values())


def _is_large(case: Case) -> bool:
    return any(abs(each) > _SMALL for each in case.values())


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
        self.statement = statement
        self._lows = dict.fromkeys(names, 0) | {v.name: v.low for v in statement.variables}
        self._example = {**self._lows, **example}
        self._tries = 0
        self._guessed: dict[Tree, list[Tree]] = {}

    @cached_property
    def near(self) -> list[Case]:
        cases = small_cases(self.statement, _NEAR_CASES * len(self.statement.names) ** 2 or 1)
        return list(filter(value_of(self.statement.given, self.model), cases))

    @cached_property
    def _spread(self) -> list[Case]:
        """Some of the near cases, the largest first, since those soonest show a guess wrong."""
        cases = self.near[:: -max(1, len(self.near) // _GUESS_CASES)]
        further = [name for name in self._lows if name not in self.statement.names]
        return [{**dict.fromkeys(further, 1 + n % 5), **case} for n, case in enumerate(cases)]

    def first(self, count: int) -> list[Case]:
        """With one variable: that many values, from the least that meets the premise."""
        if len(self.statement.names) != 1:
            return []
        (name,) = self.statement.names
        least = (self.near or [self._example])[0][name]
        return [{name: value} for value in range(least, least + count)]

    @cached_property
    def far(self) -> list[Case]:
        """With every index past the irregular start of the digits."""
        draw, indices = Random(0), {v.name for v in self.statement.variables if v.is_index}

        def drawn(name: str) -> int:
            if name in indices:
                return self._past + draw.choice(_FAR_INDICES)
            return draw.randrange(2 ** draw.randrange(1, 6)) + draw.choice((0, _FAR_INDICES[0]))

        starts = (self._lows if self.near else self._example).items()
        cases = ({name: low + drawn(name) for name, low in starts} for _ in range(_FAR_DRAWS))
        return list(islice(filter(value_of(self.statement.given, self.model), cases), _FAR_CASES))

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
            guesses = (
                self._deciding(_as_search(loop)) if len(self._guessed) < _LOOPS_GUESSED else ()
            )
            self._guessed[loop] = list(islice(guesses, 2))
        return self._guessed[loop]

    @property
    def _is_spent(self) -> bool:
        return self.model.steps_taken + _STEPS_A_TRY * self._tries > _GUESS_STEPS

    def _deciding(self, loop: Over | Endless) -> Iterator[Tree]:
        if not set(free_names(loop)) <= set(self._lows) or self._is_spent:
            return
        name = "_witness"
        works = value_of(decides(loop, Name(name)), self.model)
        found = value_of(loop, self.model, _LOOP_STEPS)
        # A search that found nothing is no reason to leave a case out.
        vain = (loop.op == "all",) if loop.op != "min" else ()
        cases = [case for case in self._spread if found(case) not in vain]
        if not cases:
            return
        atoms = self._atoms(loop)
        values = {atom: list(map(value_of(atom, self.model), cases)) for atom in atoms}
        shapes = [{}, *({atom: times} for times in (1, 2) for atom in atoms)]
        shapes += [{a: 1, b: sign} for sign in (1, -1) for a, b in product(atoms, atoms) if a != b]
        for multiples, constant in product(shapes, (0, 1, -1, 2, -2, 3)):
            self._tries += 1
            if self._is_spent:
                return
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
        for node in outside_loops(self.statement.given, self.statement.holds):
            atoms += [node] * (isinstance(node, Apply) and node.op in ("%", "//"))
        if self.statement.sources & {Source.NUMERALS, Source.RULES}:
            ops = ("smallest", "largest", "top")
            atoms += [apply(op, name) for op in ops for name in names]
            indices = [written(dict.fromkeys(names, 1), 0), *(apply("top", n) for n in names)]
            atoms += [apply("digit", index) for index in indices]
        for each in applications(self.statement.given, self.statement.holds):
            atoms += [each] * (not isinstance(each, Loop))
        whole = (atom for atom in dict.fromkeys(atoms) if kind_of(atom) is Kind.INTEGER)
        return list(islice(whole, _ATOMS))


def _as_search(loop: Loop) -> Over | Endless:
    """What decides a `min` or a `max` is a step that reaches it."""
    if not isinstance(loop, Extreme):
        return loop
    reaches = apply("and", loop.test, apply("==", loop.body, loop))
    return Over("any", loop.name, loop.low, loop.high, reaches)
