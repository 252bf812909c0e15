"""Evaluating a tree in plain integers. This is what a claim means; other engines must agree."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeAlias

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.language.bounds import always_defined, lows_inside
from fibnim.language.definedness import requirement
from fibnim.language.functions import FUNCTIONS
from fibnim.language.model import Model
from fibnim.language.parser import depth_of
from fibnim.language.printing import text_of
from fibnim.language.recursion import Judge, Memoised, Stack
from fibnim.language.tree import (
    TRUE,
    Apply,
    Call,
    ConstantTable,
    Endless,
    Extreme,
    Function,
    Loop,
    Name,
    Number,
    Over,
    Recur,
    Tree,
    Truth,
    Value,
    all_of,
    apply,
    conjuncts,
    has_loop,
)

Case: TypeAlias = Mapping[str, int]
Evaluator: TypeAlias = Callable[[Case], Any]


_FIRST_WINDOW = 16


class OutsideDomain(Undefined):
    """`call` has no value in some case, because `needs` is false there."""

    def __init__(self, call: Tree, needs: Tree) -> None:
        super().__init__(call, needs)
        self.call, self.needs = call, needs

    def __str__(self) -> str:
        return f"{text_of(self.call)} is undefined unless {text_of(all_of(self.needs))}"


class Unsettled(LimitExceeded):
    """A `count()` was searched in vain. That says nothing of its value."""


def _too_large() -> LimitExceeded:
    return LimitExceeded(f"a value is past the limit of {limits.VALUE_BITS:,} bits")


def extra_steps(bits: int) -> int:
    """What arithmetic on a number of this length costs, beyond one step."""
    return (bits // 2048) ** 2


def multiply(left: Any, right: Any) -> Any:
    product = left * right
    if product.numerator.bit_length() > limits.VALUE_BITS:
        raise _too_large()
    return product


def power(base: int, exponent: int) -> int:
    if abs(base) <= 1:
        exponent = min(exponent, 2 + exponent % 2)
    elif (abs(base).bit_length() - 1) * exponent > limits.VALUE_BITS:
        raise _too_large()
    return int(multiply(base**exponent, 1))


def shifted_left(value: int, places: int) -> int:
    return value and int(multiply(value, power(2, places)))


_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": multiply, "neg": operator.neg,
    "//": operator.floordiv, "%": operator.mod, "**": power, "not": operator.not_,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge, "&": operator.and_, "|": operator.or_,
    "<<": shifted_left, ">>": operator.rshift,
}  # fmt: skip


def evaluate(tree: Tree, model: Model | None, case: Case) -> Value:
    """The value of `tree`. Arithmetic alone needs no model."""
    value: Value = evaluator(tree, model)(case)
    return value


def evaluator(tree: Tree, model: Model | None, *, steps: int | None = None) -> Evaluator:
    """A function from a case to the value, for a tree that is evaluated many times."""
    builder = _Builder(model, steps or limits.CASE_STEPS)
    run = builder.build(tree)
    if not builder.loops:
        return run

    def with_fresh_budget(case: Case) -> Any:
        builder.steps_left, builder.window, builder.searched = builder.steps, _FIRST_WINDOW, None
        try:
            while True:
                try:
                    return run(case)
                except Unsettled:
                    # Every count() widens together, so an endless inner one starves no outer one.
                    if builder.steps_left < 0:
                        raise
                    builder.window *= 4
        finally:
            if model is not None:
                model.steps_taken += builder.steps - builder.steps_left

    return with_fresh_budget


class _Builder:
    def __init__(self, model: Model | None, steps: int) -> None:
        self.model = model
        self.steps = steps
        self.loops = False
        self.steps_left = 0
        self.window = _FIRST_WINDOW
        self.searched: Endless | None = None
        self.constants: set[Evaluator] = set()
        self._remembered = {} if model is None else model.remembered
        self._functions: dict[Function, Callable[..., Any]] = {}
        self._defining: list[Memoised] = []
        self._stack = Stack()
        self._judge = cache(partial(Judge, build=self.build))

    def build(self, tree: Tree) -> Evaluator:
        match tree:
            case Number(value) | Truth(value):
                return self._constant(lambda _: value)
            case Name(name):
                return operator.itemgetter(name)
            case Over() | Extreme() | Endless():
                return self._loop(tree)
            case Recur():
                new, old = list(map(self.build, tree.args)), list(map(self.build, tree.caller))
                recur = self._defining[-1].recur
                judge = None if tree.descent is None else self._judge(tree.descent)
                return lambda case: recur(
                    tuple([arg(case) for arg in new]), tuple([arg(case) for arg in old]), judge
                )
        args = [self.build(arg) for arg in tree.args]
        run = self._applied(tree, args)
        return self._constant(_once(run)) if self.constants.issuperset(args) else run

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left >= 0:
            return
        if self.searched is not None:
            loop = f"{self.searched.op}(... for {self.searched.name} in count(...))"
            raise Unsettled(f"{self.steps:,} steps of search did not settle {loop}")
        raise LimitExceeded(f"one case is past the limit of {self.steps:,} steps")

    def _constant(self, run: Evaluator) -> Evaluator:
        self.constants.add(run)
        return run

    def _applied(self, tree: Apply | Call, args: list[Evaluator]) -> Evaluator:
        op = tree.op if isinstance(tree, Apply) else None
        if op in ("and", "or"):
            return _short_circuit(args, stop_at=op == "or")
        if op == "if":
            test, then, otherwise = args
            return lambda case: then(case) if test(case) else otherwise(case)
        act = self._guarded(tree)
        if self.loops and op in ("*", "**", "<<", "fib", "gcd", "floor_phi"):
            act = self._charged(act)
        if len(args) == 1:
            only = args[0]
            return lambda case: act(only(case))
        if len(args) == 2 and isinstance(fixed := tree.args[1], Number):
            first, number = args[0], fixed.value
            return lambda case: act(first(case), number)
        if len(args) == 2:
            left, right = args
            return lambda case: act(left(case), right(case))
        return lambda case: act(*[arg(case) for arg in args])

    def _operation(self, call: Apply | Call) -> Callable[..., Any]:
        if isinstance(call, Apply) and call.op in _OPERATORS:
            return _OPERATORS[call.op]
        function = FUNCTIONS[call.op] if isinstance(call, Apply) else call.function
        if isinstance(function, ConstantTable):
            return function.entries.__getitem__
        if function.value is not None:
            return partial(function.value, self.model)
        if function not in self._functions:
            self._functions[function] = self._defined(function)
        return self._functions[function]

    def _defined(self, function: Function) -> Callable[..., Any]:
        assert function.body is not None
        if not has_loop(function.body):
            body, names = self.build(function.body), function.parameters
            return lambda *values: body(dict(zip(names, values, strict=True)))
        self.loops = True
        known = self._remembered.setdefault(function, {})
        recursion = Memoised(function, known, depth_of(function.body), self._stack, self.spend)
        self._defining.append(recursion)
        recursion.body = self.build(function.body)
        self._defining.pop()
        return recursion.value

    def _guarded(self, call: Apply | Call) -> Callable[..., Any]:
        """The operation on values, behind the check of its domain."""
        act = self._operation(call)
        if requirement(call) == TRUE:
            return act
        names = [str(place) for place in range(len(call.args))]
        needs = requirement(replace(call, args=tuple(map(Name, names))))
        allowed = self.build(needs)

        def guarded(*values: int) -> Any:
            try:
                if allowed(dict(zip(names, values, strict=True))):
                    return act(*values)
            except OutsideDomain:
                pass
            raise OutsideDomain(call, requirement(call))

        # Most domains only bound the arguments below, and calls are the interpreter's hot path.
        match _floors(needs, names):
            case [int(floor)]:
                return lambda x: act(x) if x >= floor else guarded(x)
            case [None, int(floor)]:
                return lambda x, y: act(x, y) if y >= floor else guarded(x, y)
            case [int(first), int(second)]:
                return lambda x, y: act(x, y) if x >= first and y >= second else guarded(x, y)
        return guarded

    def _charged(self, act: Callable[..., Any]) -> Callable[..., Any]:
        def charged(*values: int) -> Any:
            result = act(*values)
            self.steps_left -= extra_steps(result.numerator.bit_length())
            return result

        return charged

    def _loop(self, loop: Loop) -> Evaluator:
        self.loops = True
        low, body, name = self.build(loop.low), self.build(loop.body), loop.name
        high = None if isinstance(loop, Endless) else self.build(loop.high)

        def steps(case: Case) -> Iterator[Case]:
            inner, first = dict(case), low(case)
            for inner[name] in range(first, first + self.window if high is None else high(case)):
                self.steps_left -= 1
                if self.steps_left < 0:
                    self.spend(0)
                yield inner

        if isinstance(loop, Extreme):
            return self._extreme(loop, steps, body)
        if loop.op == "sum":
            return lambda case: sum(map(body, steps(case)))
        deciding = loop.op != "all"

        def run(case: Case) -> Any:
            passed_over = False
            for inner in steps(case):
                try:
                    if body(inner) == deciding:
                        return inner[name] if loop.op == "min" else deciding
                except Unsettled:
                    # A later step may decide the loop, whichever value this one turns out to have.
                    if self.steps_left < 0 or not (passed_over or self._may_pass_over(loop, case)):
                        raise
                    passed_over = True
            if isinstance(loop, Endless):
                self.searched = loop
            elif not passed_over:
                return not deciding
            raise Unsettled

        return run

    def _may_pass_over(self, loop: Loop, case: Case) -> bool:
        rule = None if self.model is None else self.model.rule
        return loop.op != "min" and always_defined(loop.body, lows_inside(loop, case), rule)

    def _extreme(
        self, loop: Extreme, steps: Callable[[Case], Iterator[Case]], body: Evaluator
    ) -> Evaluator:
        test, best = self.build(loop.test), min if loop.op == "min" else max
        some: Tree = Over("any", loop.name, loop.low, loop.high, loop.test)
        needs = apply("<", loop.low, loop.high) if loop.test == TRUE else some

        def run(case: Case) -> Any:
            value = best(map(body, filter(test, steps(case))), default=None)
            if value is None:
                raise OutsideDomain(loop, needs)
            return value

        return run


def _floors(needs: Tree, names: list[str]) -> list[int | None] | None:
    """The least value of each name that has one, if `needs` says just that."""
    floors = {}
    for part in conjuncts(needs):
        match part:
            case Apply(">=", (Name(name), Number(floor))) if name not in floors:
                floors[name] = floor
            case _:
                return None
    return list(map(floors.get, names))


def _once(run: Evaluator) -> Evaluator:
    """Work estimates take a constant to be free. It waits until it is reached, as it may fail."""
    value = None

    def remembered(case: Case) -> Any:
        nonlocal value
        if value is None:
            value = run(case)
        return value

    return remembered


def _short_circuit(parts: list[Evaluator], *, stop_at: bool) -> Evaluator:
    def run(case: Case) -> bool:
        for part in parts:
            if part(case) == stop_at:
                return stop_at
        return not stop_at

    return run
