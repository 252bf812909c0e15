"""The value of an expression whose loops may be far too long to run."""

from abc import ABC, abstractmethod
from dataclasses import replace
from enum import Enum
from typing import Any, TypeAlias

from fibnim.errors import Undefined
from fibnim.kernel.counting.graphs import Automata, refusal
from fibnim.kernel.counting.products import Product, inlined, times, without_roots
from fibnim.kernel.counting.totals import total
from fibnim.language.definedness import defined
from fibnim.language.functions import FUNCTIONS
from fibnim.language.interpreter import Case, OutsideDomain, evaluate
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.printing import text_of
from fibnim.language.tree import (
    TRUE,
    Apply,
    Call,
    Extreme,
    Kind,
    Name,
    Number,
    Over,
    Tree,
    Value,
    all_of,
    apply,
    children,
    free_names,
    operations,
    substitute,
    unused_name,
)

# Smaller values are written in, where they may multiply. Larger ones are read like the bounds.
_WRITTEN_IN = 1_000

Spans: TypeAlias = dict[str, tuple[int, int]]


class Way(Enum):
    PLAINLY = "plainly"
    BY_PARTS = "by parts"
    BY_AUTOMATA = "by automata"


class Uncounted(Undefined):
    """The automata show that a tree has no value, but not why."""


class Evaluating(ABC):
    """Every way gives the interpreter's value or raises, so the choice of way needs no trust."""

    model: Model

    @property
    @abstractmethod
    def automata(self) -> Automata:
        """Those for the tree in hand, under the model's rule."""

    @abstractmethod
    def value(self, tree: Tree, case: Case) -> Any:
        """`self.by` some way."""

    def by(self, way: Way, tree: Tree, case: Case) -> Value:
        if way is Way.PLAINLY:
            return evaluate(tree, self.model, case)
        return self._by_parts(tree, case) if way is Way.BY_PARTS else self._by_automata(tree, case)

    def _by_parts(self, tree: Tree, case: Case) -> Any:
        match tree:
            case Apply("and" | "or" as op, parts):
                return (all if op == "and" else any)(self.value(part, case) for part in parts)
            case Apply("if", (test, then, otherwise)):
                return self.value(then if self.value(test, case) else otherwise, case)
            case Apply() | Call():
                values = [self.value(arg, case) for arg in tree.args]
                if isinstance(tree, Call) and tree.function.body and not tree.function.recursive:
                    given = zip(tree.function.parameters, values, strict=True)
                    return self.value(tree.function.body, dict(given))
                named = dict(zip(_names_for(tree), values, strict=True))
                return self.value(replace(tree, args=tuple(map(Name, named))), named)
            case Over(op, name, low, high, body):
                steps = range(self.value(low, case), self.value(high, case))
                gather: Any = {"all": all, "any": any, "sum": sum}[op]
                return gather(self.value(body, {**case, name: step}) for step in steps)
            case Extreme(op, name, low, high, test, body):
                steps = range(self.value(low, case), self.value(high, case))
                cases = ({**case, name: step} for step in steps)
                if values := [self.value(body, each) for each in cases if self.value(test, each)]:
                    return min(values) if op == "min" else max(values)
                raise OutsideDomain(tree, Over("any", name, low, high, test))
        raise refusal("this has no parts to evaluate one by one")

    def _by_automata(self, tree: Tree, case: Case) -> Value:
        if isinstance(tree, Over) and tree.op == "sum":
            span = self.value(tree.low, case), self.value(tree.high, case) - 1
            return self._checked_sum(tree, tree.body, case, {tree.name: span})
        if isinstance(tree, Extreme) and operations(inlined(tree.body)) & {"terms", "index"}:
            return self._by_halving(tree, case)
        if kind_of(tree) is Kind.TRUTH:
            return self._checked_sum(tree, apply("if", tree, 1, 0), case, {}) == 1
        return self._checked_sum(tree, tree, case, {})

    def _by_halving(self, loop: Extreme, case: Case) -> int:
        """A small value, which no track can hold: count the steps that reach each trial value."""
        spans = {loop.name: (self.value(loop.low, case), self.value(loop.high, case) - 1)}
        self._require_value(loop, apply("if", loop.test, loop.body, 0), case, spans)
        if not self.summed(apply("if", loop.test, 1, 0), case, spans):
            raise Uncounted(f"{text_of(loop)} has no value")
        sign = 1 if loop.op == "max" else -1

        def reaches(value: int) -> bool:
            far = all_of(loop.test, apply(">=", apply("*", sign, loop.body), value))
            return self.summed(apply("if", far, 1, 0), case, spans) > 0

        reached, beyond = -1, 1
        while not reaches(reached):
            reached, beyond = 2 * reached, reached
        while reaches(beyond):
            reached, beyond = beyond, 2 * beyond
        while beyond - reached > 1:
            middle = (reached + beyond) // 2
            reached, beyond = (middle, beyond) if reaches(middle) else (reached, middle)
        return sign * reached

    def _checked_sum(self, whole: Tree, body: Tree, case: Case, spans: Spans) -> int:
        self._require_value(whole, body, case, spans)
        return self.summed(body, case, spans)

    def _require_value(self, whole: Tree, body: Tree, case: Case, spans: Spans) -> None:
        body = without_roots(body, {name: low for name, (low, _) in spans.items()})
        tests = (defined(body, eager=eager) for eager in (True, False))
        if all(
            test != TRUE and self.summed(apply("if", test, 0, 1), case, spans) for test in tests
        ):
            raise Uncounted(f"{text_of(whole)} has no value")

    def summed(self, body: Tree, case: Case, spans: Spans) -> int:
        """The sum of `body`, if it has a value throughout `spans`. Both ends are included."""
        for name, (low, high) in spans.items():
            if low > high:
                return 0
            if low < 0:
                mirrored = substitute(body, {name: apply("neg", Name(name))})
                below = self.summed(mirrored, case, {**spans, name: (max(-high, 1), -low)})
                return below + self.summed(body, case, {**spans, name: (0, high)})
        fixed = {name: case[name] for name in free_names(body) if name not in spans}
        if kind_of(body) is not Kind.INTEGER or any(type(v) is not int for v in fixed.values()):
            raise refusal("it counts whole numbers, not fractions")
        written = {name: Number(value) for name, value in fixed.items() if value < _WRITTEN_IN}
        spans = {**spans, **{n: (value, value) for n, value in fixed.items() if n not in written}}
        automata = self.automata
        automata.require_numerals_of(body)
        body = without_roots(substitute(body, written), dict.fromkeys(spans, 0))
        products = times(Product(tuple(spans), ()), inlined(body), automata)
        return int(sum(total(product, spans, automata) for product in products))


def _names_for(tree: Apply | Call) -> list[str]:
    """A different one for each argument, which in a message reads as it was written."""
    is_operator = isinstance(tree, Apply) and tree.op not in FUNCTIONS
    names: list[str] = []
    for arg in tree.args:
        name = f"({text_of(arg)})" if is_operator and children(arg) else text_of(arg)
        names.append(unused_name(name, *map(Name, names)))
    return names
