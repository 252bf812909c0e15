"""Where a tree has a value."""

from dataclasses import dataclass, replace
from functools import lru_cache

from fibnim.language.definitions import descends, with_calls
from fibnim.language.functions import FUNCTIONS
from fibnim.language.numeral_functions import NumeralFunction, in_numeration
from fibnim.language.parser import parse
from fibnim.language.tree import (
    TRUE,
    Apply,
    Call,
    ConstantTable,
    Endless,
    Extreme,
    Function,
    HasValue,
    Kind,
    Name,
    Number,
    Over,
    Recur,
    Tree,
    all_of,
    apply,
    implies,
    substitute,
    unused_name,
)


def requirement(call: Apply | Call | Recur) -> Tree:
    """What this one operation needs of its arguments."""
    match call:
        case Apply("//" | "%", (_, divisor)):
            nonzero = isinstance(divisor, Number) and divisor.value != 0
            return TRUE if nonzero else apply("!=", divisor, 0)
        case Apply("**" | "<<" | ">>", (_, exponent)):
            natural = isinstance(exponent, Number) and exponent.value >= 0
            return TRUE if natural else apply(">=", exponent, 0)
        case Apply(op, args) if op in FUNCTIONS:
            return _domain_at(FUNCTIONS[op], args)
        case Call(ConstantTable(entries=entries), (index,)):
            return all_of(apply("<=", 0, index), apply("<", index, len(entries)))
        case Call(function, args):
            return _domain_at(function, args)
        case Recur(_, args, caller, _, descent):
            return descends(args, caller, descent)
    return TRUE


def _domain_at(function: Function, args: tuple[Tree, ...]) -> Tree:
    domain, names = parse(function.domain), function.parameters
    if isinstance(function, NumeralFunction):
        domain = in_numeration(domain, function.numeration)
    return substitute(domain, dict(zip(names, args, strict=True)))


@lru_cache(maxsize=256)
def defined(tree: Tree, *, eager: bool = False) -> Tree:
    """True exactly where evaluating `tree` meets no undefined value. It has a value everywhere.

    `and`, `or`, `if`, `all` and `any` look only at the parts that they need, as in Python. With
    `eager`, every step of a loop must have a value: that is simpler, and enough.

    Under a rule that is not regular the digits may end, which no tree can say. The kernel keeps
    theorems about numerals from such rules, and the interpreter raises `Undefined` there.

    A `Recur` that descends is taken to have a value, as in the step of an induction.
    """
    return _Definedness(eager).of(tree)


@lru_cache(maxsize=64)
def has_value(function: Function) -> HasValue:
    assert function.body is not None
    body = _Definedness(False, function).of(function.body)
    return HasValue(function.name, function.parameters, Kind.TRUTH, body, of=function)


@dataclass(frozen=True)
class _Definedness:
    """With `deriving`, it writes the body of that function's `has_value`."""

    eager: bool
    deriving: Function | None = None

    def of(self, tree: Tree) -> Tree:
        match tree:
            case Over() | Extreme() | Endless():
                return self._of_loop(tree)
            case Apply("and" | "or" as op, args):
                reached = [self._value(arg if op == "and" else apply("not", arg)) for arg in args]
                return all_of(
                    *(
                        implies(all_of(*reached[:place]), needs)
                        for place, needs in enumerate(map(self.of, args))
                        if needs != TRUE
                    )
                )
            case Apply("if", (test, then, otherwise)):
                return all_of(
                    self.of(test),
                    implies(self._value(test), self.of(then)),
                    implies(apply("not", self._value(test)), self.of(otherwise)),
                )
            case Apply() | Call() | Recur():
                given = tree
                if self.deriving is not None:
                    given = replace(tree, args=tuple(map(self._value, tree.args)))
                return all_of(*map(self.of, tree.args), self._of_operation(given))
        return TRUE

    def _value(self, tree: Tree) -> Tree:
        return tree if self.deriving is None else with_calls(tree, self.deriving)

    def _of_operation(self, call: Apply | Call | Recur) -> Tree:
        """Given that its arguments have values."""
        match call:
            case Recur() if self.deriving is not None:
                deeper = replace(call, kind=Kind.TRUTH)
                return all_of(requirement(call), deeper)
            case Call(ConstantTable()):
                return requirement(call)
            case Call(function, args) if function.defined_like.recursive:
                return Call(has_value(function.defined_like), args)
            case Call(function, args) if function.body is not None:
                needs = defined(function.body, eager=self.eager)
                return substitute(needs, dict(zip(function.parameters, args, strict=True)))
        if isinstance(call, Recur) or (isinstance(call, Apply) and call.op not in FUNCTIONS):
            return requirement(call)
        # A domain may use a function with a domain of its own: `gap` asks about `terms`.
        stand_ins = {f"_{place}": arg for place, arg in enumerate(call.args)}
        needs = requirement(replace(call, args=tuple(map(Name, stand_ins))))
        return substitute(all_of(defined(needs), needs), stand_ins)

    def _of_loop(self, loop: Over | Extreme | Endless) -> Tree:
        low = self._value(loop.low)
        high = None if isinstance(loop, Endless) else self._value(loop.high)
        ends = all_of(self.of(loop.low), TRUE if isinstance(loop, Endless) else self.of(loop.high))

        def over(op: str, body: Tree) -> Tree:
            if (op, body) == ("all", TRUE):
                return TRUE
            if high is None:
                return Endless(op, loop.name, low, body)
            return Over(op, loop.name, low, high, body)

        step = self.of(loop.body)
        if isinstance(loop, Extreme):
            test = self._value(loop.test)
            step = all_of(self.of(loop.test), implies(test, step))
            return all_of(ends, over("all", step), over("any", test))
        body, throughout = self._value(loop.body), over("all", step)
        if self.eager or step == TRUE or loop.op == "sum":
            return all_of(ends, throughout, over("any", body) if loop.op == "min" else TRUE)
        # The loop stops at the step that decides it, so only those before that one need a value.
        here = Name(unused_name(loop.name, loop))
        earlier = Over("all", loop.name, low, here, step)
        decides = all_of(step, apply("not", body) if loop.op == "all" else body)
        stop = all_of(substitute(decides, {loop.name: here}), earlier)
        if high is not None:
            return all_of(ends, apply("or", throughout, Over("any", here.name, low, high, stop)))
        stops = Endless("any", here.name, low, stop)
        return all_of(ends, stops if loop.op == "min" else apply("or", stops, throughout))
