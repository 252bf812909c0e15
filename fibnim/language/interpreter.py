"""Evaluating a tree in plain integers. This is what a claim means; other engines must agree."""

import operator
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.language.definedness import requirement
from fibnim.language.functions import FUNCTIONS, Value
from fibnim.language.model import Model
from fibnim.language.printing import text_of
from fibnim.language.tree import TRUE, Apply, Name, Number, Over, Tree, Truth, all_of

Case: TypeAlias = Mapping[str, int]
Evaluator: TypeAlias = Callable[[Case], Any]


class OutsideDomain(Undefined):
    """`call` has no value in some case, because `needs` is false there."""

    def __init__(self, call: Apply, needs: Tree) -> None:
        super().__init__(call, needs)
        self.call, self.needs = call, needs

    def __str__(self) -> str:
        return f"{text_of(self.call)} is undefined unless {text_of(all_of(self.needs))}"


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


_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": multiply, "neg": operator.neg,
    "//": operator.floordiv, "%": operator.mod, "**": power, "not": operator.not_,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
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
        builder.steps_left = builder.steps
        return run(case)

    return with_fresh_budget


class _Builder:
    def __init__(self, model: Model | None, steps: int) -> None:
        self.model = model
        self.steps = steps
        self.loops = False
        self.steps_left = 0
        self.constants: set[Evaluator] = set()

    def build(self, tree: Tree) -> Evaluator:
        match tree:
            case Number(value) | Truth(value):
                return self._constant(lambda _: value)
            case Name(name):
                return operator.itemgetter(name)
            case Over():
                return self._loop(tree)
        args = [self.build(arg) for arg in tree.args]
        run = self._applied(tree, args)
        return self._constant(_once(run)) if self.constants.issuperset(args) else run

    def _constant(self, run: Evaluator) -> Evaluator:
        self.constants.add(run)
        return run

    def _applied(self, tree: Apply, args: list[Evaluator]) -> Evaluator:
        if tree.op in ("and", "or"):
            return _short_circuit(args, stop_at=tree.op == "or")
        if tree.op == "if":
            test, then, otherwise = args
            return lambda case: then(case) if test(case) else otherwise(case)
        act = self._guarded(tree)
        if self.loops and tree.op in ("*", "**", "fib"):
            act = self._charged(act)
        if len(args) == 1:
            only = args[0]
            return lambda case: act(only(case))
        if len(args) == 2:
            left, right = args
            return lambda case: act(left(case), right(case))
        return lambda case: act(*[arg(case) for arg in args])

    def _guarded(self, call: Apply) -> Callable[..., Any]:
        """The operation on values, behind the check of its domain."""
        act = _OPERATORS.get(call.op) or partial(FUNCTIONS[call.op].value, self.model)
        if requirement(call) == TRUE:
            return act
        names = [str(place) for place in range(len(call.args))]
        allowed = self.build(requirement(Apply(call.op, tuple(map(Name, names)))))

        def guarded(*values: int) -> Any:
            try:
                if allowed(dict(zip(names, values, strict=True))):
                    return act(*values)
            except OutsideDomain:
                pass
            raise OutsideDomain(call, requirement(call))

        return guarded

    def _charged(self, act: Callable[..., Any]) -> Callable[..., Any]:
        def charged(*values: int) -> Any:
            result = act(*values)
            self.steps_left -= extra_steps(result.numerator.bit_length())
            return result

        return charged

    def _loop(self, loop: Over) -> Evaluator:
        self.loops = True
        low, high, body = map(self.build, (loop.low, loop.high, loop.body))
        gather: Callable[[Any], Any] = {"all": all, "any": any, "sum": sum}[loop.op]  # type: ignore[assignment]

        def step(case: dict[str, int], value: int) -> Any:
            self.steps_left -= 1
            if self.steps_left < 0:
                raise LimitExceeded(f"one case is past the limit of {self.steps:,} steps")
            case[loop.name] = value
            return body(case)

        def run(case: Case) -> Any:
            inner = dict(case)
            return gather(step(inner, value) for value in range(low(case), high(case)))

        return run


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
