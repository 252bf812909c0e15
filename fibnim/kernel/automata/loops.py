"""The first-order form of a loop: a quantifier, a sum, or a least or greatest value."""

from collections.abc import Callable, Iterator
from functools import cache
from math import floor
from typing import Any

from fibnim.kernel.automata import functions
from fibnim.kernel.automata.arithmetic import Arithmetic
from fibnim.kernel.automata.calls import Levels
from fibnim.kernel.automata.forms import (
    UNROLLED,
    Bindings,
    Case,
    Cases,
    Form,
    gathered,
    measured,
    then,
    together,
)
from fibnim.kernel.automata.formula import (
    FALSE,
    TRUE,
    Formula,
    both,
    either,
    negation,
    whole,
)
from fibnim.language.tree import (
    Endless,
    Extreme,
    Loop,
    Name,
    Over,
    Tree,
)

UNROLLED_STEPS, COUNTED_STEPS = 64, 8


class Loops:
    """`cases` and `truth` lower what is inside a loop."""

    def __init__(
        self,
        arithmetic: Arithmetic,
        cases: Callable[[Tree, Bindings], Cases[Any]],
        truth: Callable[[Tree, bool, Bindings], Formula],
    ) -> None:
        self.arithmetic, self._cases, self._truth = arithmetic, cases, truth

    def cases(self, loop: Loop, scope: Bindings, *ends: Form) -> Cases[Any]:
        match loop:
            case Over("sum"):
                return self._sum(loop, scope, *ends)
            case Over() | Endless("all" | "any"):
                return self._quantified(loop, scope, *ends)
        return self._extreme(loop, scope, *ends)

    def _steps(self, loop: Loop, scope: Bindings, low: Form, high: Form | None) -> Cases[Bindings]:
        """The scope of each step of the loop."""
        arithmetic, key = self.arithmetic, scope.key(loop.name)
        if arithmetic.strides.get(key) == UNROLLED:
            return [Case(scope.binding(loop.name, at)) for at in self._unrolled(low, high)]
        heap = high and high.constant <= 1 and Form(0, high.terms).only("terms")
        if heap and low.never_negative:
            size = functions.places_in(arithmetic, heap)
        else:
            size = arithmetic.variable(key, arithmetic.fresh())
        if Form(0, low.terms).never_negative:
            values = [size.value + min(floor(low.constant), 0)]
        else:
            values = [size.value, size.value * -1 - 1]
        return then(
            [size._replace(value=value) for value in values],
            lambda value: [
                Case(
                    scope.binding(loop.name, value),
                    (),
                    (
                        arithmetic.test(low - value, "<="),
                        TRUE if high is None else arithmetic.test(value - high, "<"),
                    ),
                )
            ],
        )

    def _unrolled(self, low: Form, high: Form | None) -> list[Form]:
        if high is None or (high - low).terms or (high - low).constant > UNROLLED_STEPS:
            raise self.arithmetic.irregular(f"is no loop of at most {UNROLLED_STEPS} steps")
        return [low + step for step in range(int((high - low).constant))]

    def _quantified(
        self, loop: Over | Endless, scope: Bindings, low: Form, high: Form | None = None
    ) -> Cases[Formula]:
        some = either(
            step.holds(self._truth(loop.body, loop.op == "any", step.value))
            for step in self._steps(loop, scope, low, high)
        )
        return [Case(some if loop.op == "any" else negation(some))]

    def _sum(self, loop: Over, scope: Bindings, low: Form, high: Form) -> Cases[Form]:
        if (high - low).terms or (high - low).constant > UNROLLED_STEPS:
            return [Case(measured("level", self._count(loop, scope, low, high)))]
        total = [Case(Form())]
        for at in self._unrolled(low, high):
            summand = self._cases(loop.body, scope.binding(loop.name, at))
            total = gathered(then(together([total, summand]), lambda two: [Case(two[0] + two[1])]))
        return total

    def _count(self, loop: Over, scope: Bindings, low: Form, high: Form) -> Levels:
        """A long sum of natural numbers reaches a small total just if a few of its steps do."""
        arithmetic = self.arithmetic

        def summands(inner: Bindings) -> Cases[Form]:
            cases = self._cases(loop.body, inner)
            if not all(c.value.never_negative and c.value.denominator == 1 for c in cases):
                raise arithmetic.irregular("is a long sum whose terms may be negative")
            return cases

        # No measure is negative, and that alone may settle a comparison before any level is read.
        for step in self._steps(loop, scope, low, high):
            summands(step.value)

        def reaches(total: int, start: Form) -> Formula:
            if total > COUNTED_STEPS:
                raise arithmetic.irregular(f"is a long sum that may pass {COUNTED_STEPS - 1}")
            return whole(either(ways(total, start))) if total else TRUE

        def ways(total: int, start: Form) -> Iterator[Formula]:
            for step in self._steps(loop, scope, start, high):
                later = step.value.values[loop.name] + 1
                cases = summands(step.value)
                for part in range(1, total + 1):
                    gives = either(
                        c.holds(arithmetic.test(Form(part) - c.value, "<=")) for c in cases
                    )
                    yield (
                        FALSE if gives is FALSE else step.holds(gives, reaches(total - part, later))
                    )

        below = cache(lambda total: negation(reaches(total, low)))
        return Levels(object(), lambda total: both(negation(below(total)), below(total + 1)), below)

    def _extreme(
        self, loop: Extreme | Endless, scope: Bindings, low: Form, high: Form | None = None
    ) -> Cases[Form]:
        """A value of the body, such that no step has a better one."""
        test, body = (
            (loop.test, loop.body) if isinstance(loop, Extreme) else (loop.body, Name(loop.name))
        )
        sign = 1 if loop.op == "min" else -1

        def passed(inner: Bindings) -> Cases[Form]:
            passes = Case(None, (), (self._truth(test, True, inner),))
            return then([passes], lambda _: self._cases(body, inner))

        def best(value: Form) -> Cases[Form]:
            rivals = then(self._steps(loop, scope, low, high), passed)
            beaten = either(
                r.holds(self.arithmetic.test((r.value - value) * sign, "<")) for r in rivals
            )
            return [Case(value, (), (negation(beaten),))]

        return then(then(self._steps(loop, scope, low, high), passed), best)
