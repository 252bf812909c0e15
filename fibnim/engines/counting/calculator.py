"""Choosing how to find each value: plainly, part by part, or by automata."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, TypeGuard

from fibnim import limits
from fibnim.engines.counting.reach import model_for, out_of_reach, workable_range
from fibnim.engines.counting.shortcuts import Shortcuts
from fibnim.errors import LimitExceeded, Undecided, Undefined
from fibnim.games.caps import Rule
from fibnim.integers import brief
from fibnim.kernel.counting.graphs import Automata
from fibnim.kernel.counting.values import Evaluating, Uncounted, Way
from fibnim.language.definedness import defined
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.model import Model
from fibnim.language.tree import (
    Apply,
    Call,
    Extreme,
    Loop,
    Name,
    Over,
    Tree,
    apply,
    ends_of,
    free_names,
    has_loop,
)

_QUICK_STEPS = 50_000
_SHORT_NUMBER = 2**32
_GLANCE_STEPS = 1_000
_FEW_STEPS = 200
_PARTS = 5_000
_FAR, _BOTTOMLESS_STEPS = 2**62, 150_000


class OutOfReach(Undecided):
    """No way gives this value."""


class Calculator(Evaluating):
    """`ways` lists the choices that were made, for the kernel to follow.

    `with_automata` does some work with automata over numerals that suit a tree. With
    `shortcuts` it also uses those and the pair rule, which the kernel does not follow.
    """

    def __init__(
        self,
        rule: Rule,
        with_automata: Callable[[Tree, Callable[[Automata], Any]], Any],
        shortcuts: Shortcuts | None = None,
    ) -> None:
        theorems, self._shortcuts = shortcuts is not None, shortcuts
        self.quick = Model(rule, reach=_QUICK_STEPS, theorems=theorems)
        self.model, self._theorems = model_for(rule, theorems), theorems
        self.ways: list[Way] = []
        self._with_automata, self._in_use = with_automata, list[Automata]()
        self._evaluator = lru_cache(maxsize=256)(partial(evaluator, model=self.quick))
        self._counted: set[Tree] = set()
        self._parts_left, self._in_loop = _PARTS, False

    @property
    def automata(self) -> Automata:
        return self._in_use[-1]

    def start_afresh(self) -> None:
        self.ways, self._parts_left = [], _PARTS

    def value(self, tree: Tree, case: Case) -> Any:
        self._parts_left -= 1
        if self._parts_left < 0:
            raise OutOfReach(f"it has over {_PARTS:,} parts that are too long to run")
        if has_loop(tree) and _has_parts(tree):
            with suppress(LimitExceeded):
                return self._quickly(tree, case, _GLANCE_STEPS)
            return self._taking(Way.BY_PARTS, tree, case)
        low, high = self._ends(tree, case)
        length = high - low
        try:
            slow = length > _QUICK_STEPS or abs(low) > _SHORT_NUMBER
            glance = slow or tree in self._counted or self._in_loop
            return self._quickly(tree, case, _GLANCE_STEPS if glance else _QUICK_STEPS)
        except LimitExceeded:
            if _has_parts(tree):
                return self._taking(Way.BY_PARTS, tree, case)
        value = self._shortcuts and self._shortcuts.briefly(tree, case)
        try:
            if value is None:
                counted = tree.body if _is_sum(tree) else tree
                value = self._with_automata(counted, partial(self.by_automata, tree, case))
        except (Undecided, LimitExceeded) as error:
            if (value := self._shortcuts and self._shortcuts.at_length(tree, case)) is None:
                return self._without_automata(tree, case, length, error)
        self._counted.add(tree)
        return value

    def by_automata(self, tree: Tree, case: Case, automata: Automata) -> Any:
        self._in_use.append(automata)
        try:
            return self._taking(Way.BY_AUTOMATA, tree, case)
        except Uncounted:
            self._explain(tree, case)
            raise
        finally:
            self._in_use.pop()

    def _quickly(self, tree: Tree, case: Case, steps: int) -> Any:
        value = self._evaluator(tree, steps=steps)(case)
        self.ways.append(Way.PLAINLY)
        return value

    def _taking(self, way: Way, tree: Tree, case: Case) -> Any:
        before = len(self.ways)
        self.ways.append(way)
        try:
            return self.by(way, tree, case)
        except BaseException:
            del self.ways[before:]
            raise

    def _ends(self, tree: Tree, case: Case) -> tuple[int, int]:
        """A range's. They are equal for anything else, and for a `count()` they are its start."""
        before = len(self.ways)
        ends = [self.value(end, case) for end in ends_of(tree)] if isinstance(tree, Loop) else [0]
        del self.ways[before:]
        return ends[0], ends[-1]

    def _without_automata(self, tree: Tree, case: Case, length: int, why: Exception) -> Any:
        in_loop = self._in_loop
        if 0 < length <= _FEW_STEPS:
            self._in_loop = True
            try:
                with suppress(OutOfReach):
                    return self._taking(Way.BY_PARTS, tree, case)
            finally:
                self._in_loop = in_loop
        if in_loop:
            raise OutOfReach(str(why))
        if self._falls_for_ever(tree, case):
            rest = f"its first {_BOTTOMLESS_STEPS:,} calls reach no case that has a value"
            raise OutOfReach(out_of_reach(tree, why, rest))
        runs_through = _is_sum(tree) or isinstance(tree, Extreme)
        if length <= limits.CASE_STEPS or not runs_through:
            try:
                return self._taking(Way.PLAINLY, tree, case)
            except LimitExceeded as error:
                rest = str(error)
        if isinstance(tree, Over | Extreme):
            low = self._ends(tree, case)[0]
            rest = workable_range(tree, case, low, self.model.rule, self._theorems)
        raise OutOfReach(out_of_reach(tree, why, rest))

    def _falls_for_ever(self, tree: Tree, case: Case) -> bool:
        """A recursion that is to finish from so large a number must get down from it quickly."""
        if not isinstance(tree, Call) or not tree.function.recursive:
            return False
        if all(abs(case[name]) < _FAR for name in free_names(tree)):
            return False
        model = model_for(self.model.rule, self._theorems)
        with suppress(LimitExceeded):
            evaluator(tree, model, steps=_BOTTOMLESS_STEPS)(case)
        return not model.remembered.get(tree.function)

    def _explain(self, tree: Tree, case: Case) -> None:
        """Raise the interpreter's own reason, at the first step of a sum that has no value."""
        if not _is_sum(tree):
            return
        missing = apply("if", defined(tree.body), 0, 1)
        low, high = self._ends(tree, case)
        while high - low > 1:
            middle = (low + high) // 2
            in_first_half = self.summed(missing, case, {tree.name: (low, middle - 1)})
            low, high = (low, middle) if in_first_half else (middle, high)
            self.automata.steps_left = limits.COUNTING_STEPS
        try:
            self.value(tree.body, {**case, tree.name: low})
        except Undefined as error:
            raise Uncounted(f"at {tree.name} = {brief(low)}, {error}") from None


def _is_sum(tree: Tree) -> TypeGuard[Over]:
    return isinstance(tree, Over) and tree.op == "sum"


def _has_parts(tree: Tree) -> bool:
    """Its arguments, or its definition, may be easier than the whole."""
    if isinstance(tree, Call) and tree.function.body and not tree.function.recursive:
        return True
    return isinstance(tree, Apply | Call) and not all(isinstance(arg, Name) for arg in tree.args)
