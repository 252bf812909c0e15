"""From a claim's tree to its first-order form.

The form is right wherever the tree has a value, and may say anything elsewhere.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.kernel.automata import finite, functions, roots
from fibnim.kernel.automata.arithmetic import Arithmetic
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.calls import Calls, congruent_to, goes_by_levels, is_guessed
from fibnim.kernel.automata.extremes import without_an_extreme
from fibnim.kernel.automata.forms import (
    HELD_ENDS,
    SUBSTITUTED,
    Bindings,
    Case,
    Cases,
    Form,
    Irregular,
    OtherNumerals,
    gathered,
    measured,
    then,
    together,
)
from fibnim.kernel.automata.formula import (
    FALSE,
    TRUE,
    VALUES,
    Formula,
    both,
    either,
    iff,
    negation,
    whole,
)
from fibnim.kernel.automata.games import proves
from fibnim.kernel.automata.loops import Loops
from fibnim.kernel.automata.relations import named_relation
from fibnim.kernel.automata.rule_numerals import (
    always_replies,
    first_digits_and_lag,
    rule_numeration,
)
from fibnim.kernel.automata.unknowns import Unknown
from fibnim.kernel.theorem import Theorem
from fibnim.language.functions import FUNCTIONS
from fibnim.language.games import played_function
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.numeral_functions import Matches, NumeralFunction
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Call,
    ConstantTable,
    Endless,
    Extreme,
    Function,
    Kind,
    Name,
    Number,
    Over,
    Source,
    Tree,
    Truth,
    apply,
    ends_of,
    free_names,
    has_loop,
)
from fibnim.language.written_rule import reply_tree
from fibnim.numerals.numeration import Numeration

AUTOMATON_PARTS = 200_000

PAIR_RULE = "wins(heap, cap) == (smallest(heap) <= cap)"
MISERE_SHIFT = "misere_wins(heap, cap) == wins(heap - 1, cap)"

# Built-in functions in terms of others, with their arguments x and y.
_SPELT_OUT = {
    "abs": "-x if x < 0 else x",
    "min": "x if x < y else y",
    "max": "y if x < y else x",
    "opener_wins": "x >= 1 and wins(x, x - 1)",
    "least_win": "min(t for t in count(1) if wins(x, t))",
}
_FIB = "0 if x == 0 else 1 if x == 1 else digit(x - 2)"
_parsed, _stated = cache(parse), cache(read_statement)


class Lowering:
    def __init__(
        self,
        rule: Rule,
        numeration: Numeration,
        known: Mapping[Unknown, Automaton],
        strides: Mapping[str, int] | None = None,
        lemmas: Sequence[Theorem] = (),
    ) -> None:
        self.rule, self.numeration, self.known = rule, numeration, known
        self._spelt_out = dict(_SPELT_OUT)
        wins = played_function("wins") if lemmas else None
        if wins and proves(lemmas, _stated(PAIR_RULE)) and numeration == rule_numeration(rule):
            self.known = {Unknown(wins): named_relation(2, "smallest_within"), **known}
            self._spelt_out["least_win"] = "smallest(x)"
        if lemmas and proves(lemmas, _stated(MISERE_SHIFT)):
            self._spelt_out["misere_wins"] = "x == 0 or wins(x - 1, y)"
        self.arithmetic = Arithmetic(numeration, self.known, strides or {})
        self._calls = Calls(self.arithmetic, lambda tree, *at: self._cases(tree, _entering(*at)))
        self._loops = Loops(self.arithmetic, self._cases, self._truth)
        self._has_loop: dict[Function, bool] = {}
        self._parts = 0

    def formula(self, tree: Tree, lows: Mapping[str, int] | None = None) -> Formula:
        """Where `tree` is true. A name's track holds its value less its entry in `lows`, or 0."""
        lows = {**dict.fromkeys(free_names(tree), 0), **(lows or {})}
        held = {name: self.arithmetic.variable(name, name) for name in lows}
        scope = Bindings({name: case.value + lows[name] for name, case in held.items()})
        needs = (need for case in held.values() for need in case.needs)
        return both(*needs, self._truth(tree, True, scope))

    def _truth(self, tree: Tree, want: bool, scope: Bindings) -> Formula:
        match tree:
            case Apply("not", (inside,)):
                return self._truth(inside, not want, scope)
            case Apply("and" | "or" as op, args):
                parts = [self._truth(arg, want, scope) for arg in args]
                return both(*parts) if (op == "and") == want else either(parts)
            case Apply("<" | "<=" | ">" | ">=") if plainer := without_an_extreme(tree):
                return self._truth(plainer, want, scope)
            case Call(Function(body=body) as function, args) if body and not function.recursive:
                apart = whole if self._is_built_once(function) else both
                return either(
                    case.holds(apart(self._truth(body, want, _entering(function, case.value))))
                    for case in self._arguments(function, args, scope)
                )
        cases = self._cases(tree, scope)
        return either([case.holds(case.value if want else negation(case.value)) for case in cases])

    def _cases(self, tree: Tree, scope: Bindings) -> Cases[Any]:
        """A truth has formulas as its values, and a number has forms."""
        self._parts += 1
        if self._parts > AUTOMATON_PARTS:
            raise self.arithmetic.irregular("is in a claim that is too long when written out")
        if isinstance(tree, Name):
            return [Case(scope.values[tree.name])]
        if isinstance(tree, Number):
            return [Case(Form(tree.value))]
        outer = self.arithmetic.at
        if not scope.base:
            self.arithmetic.at = tree
        cases = self._cases_by_kind(tree, scope)
        self.arithmetic.at = outer
        return cases

    def _cases_by_kind(self, tree: Tree, scope: Bindings) -> Cases[Any]:
        match tree:
            case Truth(value):
                return [Case(TRUE if value else FALSE)]
            case Apply("not", (inside,)):
                return then(self._cases(inside, scope), lambda part: [Case(negation(part))])
            case Apply("and" | "or"):
                return [Case(self._truth(tree, True, scope))]
            case Apply("if", (test, one, other)):
                holds = self._truth(test, True, scope)
                branches = Case(one, (), (holds,)), Case(other, (), (negation(holds),))
                cases = then(branches, lambda branch: self._cases(branch, scope))
                return cases if kind_of(tree) is Kind.TRUTH else self.arithmetic.named(cases)
            case Apply(">=", (square, Number(0))) if parts := roots.as_square(square):
                # The domain of isqrt asks this.
                return self._cases(
                    apply("or", apply(">=", parts[0], 0), apply("==", parts[1], 0)), scope
                )
            case Apply("isqrt", (square,)) if parts := roots.as_square(square):
                factors = self._all_of(parts, scope)
                return then(factors, lambda at: roots.root_of_square(self.arithmetic, *at))
            case Apply(op, (one, Number()) | (Number(), one)) if (
                op in COMPARISONS and goes_by_levels(one)
            ):
                sides = together([self._by_levels(side, scope) for side in tree.args])
                return then(sides, lambda at: [self._compared(op, *at)])
            case Apply(op, args):
                if op == "%" and isinstance(args[1], Number) and args[1].value > 0:
                    args = congruent_to(args[0], args[1].value), args[1]
                cases = then(self._all_of(args, scope), lambda at: self._applied(op, at, scope))
                return (
                    gathered(cases) if len(cases) > 8 and kind_of(tree) is not Kind.TRUTH else cases
                )
            case Call(function, args):
                return then(self._arguments(function, args, scope), partial(self._called, function))
            case Over() | Extreme() | Endless():
                ends = self._all_of(ends_of(tree), scope)
                if HELD_ENDS in self.arithmetic.strides:
                    ends = then(ends, lambda at: together(map(self._held_if_a_sum, at)))
                return then(ends, lambda at: self._loops.cases(tree, scope, *at))
        raise self.arithmetic.irregular("is a recursive call outside its definition")

    def _all_of(self, trees: Iterable[Tree], scope: Bindings) -> Cases[list[Any]]:
        return together([self._cases(tree, scope) for tree in trees])

    def _held_if_a_sum(self, end: Form) -> Cases[Form]:
        is_a_sum = [*end.terms.values()] not in ([], [1], [-1])
        return self.arithmetic.held(end) if is_a_sum else [Case(end)]

    def _is_built_once(self, function: Function) -> bool:
        """Its loops are over its own parameters, and so are the same automata at every call."""
        if function not in self._has_loop:
            body = None if function.recursive else function.body
            self._has_loop[function] = body is not None and has_loop(body)
        return self._has_loop[function] and SUBSTITUTED not in self.arithmetic.strides

    def _arguments(
        self, function: Function, args: Iterable[Tree], scope: Bindings
    ) -> Cases[list[Any]]:
        if not self._is_built_once(function):
            return self._all_of(args, scope)
        return together([then(self._cases(tree, scope), self.arithmetic.held) for tree in args])

    def _applied(self, op: str, args: list[Any], scope: Bindings) -> Cases[Any]:
        arithmetic = self.arithmetic
        if op in COMPARISONS:
            return [self._compared(op, *args)]
        source = FUNCTIONS[op].source if op in FUNCTIONS else Source.ARITHMETIC
        if source is Source.RULES and not always_replies(self.rule):
            raise arithmetic.irregular(f"may have no value under {self.rule.title}")
        if source is Source.NUMERALS and not scope.base:
            arithmetic.require_numerals(rule_numeration(self.rule))
        if op == "factor" and self.rule.factor is not None:
            return [Case(Form(self.rule.factor))]
        if op in ("lag", "start") and self.rule.factor is not None:
            first, lag = first_digits_and_lag(self.rule)
            return [Case(Form(lag if op == "lag" else len(first)))]
        own = source is Source.NUMERALS and not scope.base
        if all(arg.is_whole_constant for arg in args) and (own or source is Source.ARITHMETIC):
            return self._evaluated(apply(op, *(int(arg.constant) for arg in args)))
        if op == "reply":
            spelling = reply_tree(self.rule, Name("x"))
        elif op == "fib":
            arithmetic.require_numerals(functions.ZECKENDORF)
            spelling = _parsed(_FIB)
        elif op in self._spelt_out:
            spelling = _parsed(self._spelt_out[op])
        elif played := played_function(op):
            return self._calls.of(played, args, by_levels=played.kind is Kind.INTEGER)
        else:
            try:
                return functions.applied(arithmetic, op, args)
            except (Irregular, OtherNumerals):
                lower = partial(self._applied, op, scope=scope)
                if (cases := finite.by_cases(arithmetic, args, lower)) is None:
                    raise
                return cases
        given = [Case(args)]
        if op in ("opener_wins", "least_win"):
            # The heap is read more than once, so it is built once, on a track.
            given = then(arithmetic.track(args[0]), lambda at: [Case([measured("value", at)])])
        return then(
            given,
            lambda at: self._cases(spelling, Bindings(dict(zip("xy", at, strict=False)), op, True)),
        )

    def _evaluated(self, tree: Tree) -> Cases[Any]:
        try:
            value = evaluate(tree, Model(self.rule), {})
        except Undefined:
            return []
        except LimitExceeded:
            raise self.arithmetic.irregular("is too large a constant") from None
        return [Case((TRUE if value else FALSE) if isinstance(value, bool) else Form(value))]

    def _compared(self, op: str, left: Any, right: Any) -> Case[Formula]:
        if op == "!=":
            equal = self._compared("==", left, right)
            return equal._replace(value=negation(equal.value))
        if not isinstance(left, Form):
            return Case(iff(left, right))
        if op in (">", ">="):
            return self.arithmetic.compare(right - left, op.replace(">", "<"))
        return self.arithmetic.compare(left - right, op)

    def _called(self, function: Function, args: list[Form]) -> Cases[Any]:
        arithmetic = self.arithmetic
        if is_guessed(function):
            return self._calls.of(function, args)
        if isinstance(function, NumeralFunction | Matches):
            arithmetic.require_numerals(function.numeration or rule_numeration(self.rule))
            if isinstance(function, Matches):
                return functions.matches(arithmetic, function.pattern, *args)
            if all(arg.is_whole_constant for arg in args):
                return self._evaluated(Call(function, tuple(Number(int(a.constant)) for a in args)))
            return functions.applied(arithmetic, function.name, args)
        if isinstance(function, ConstantTable) and args[0].terms and args[0].kinds <= VALUES:
            rows = list(enumerate(function.entries))
            return then(arithmetic.tracks(*args), lambda at: finite.looked_up(arithmetic, at, rows))
        if function.body is None:
            raise arithmetic.irregular("has no formula that automata can read")
        return self._cases(function.body, _entering(function, args))

    def _by_levels(self, tree: Tree, scope: Bindings) -> Cases[Form]:
        """Against a number, a game's Grundy function is needed only one value at a time."""
        if not isinstance(tree, Call):
            return self._cases(tree, scope)
        return then(
            self._all_of(tree.args, scope), lambda at: self._calls.of(tree.function, at, True)
        )


def _entering(function: Function, args: Sequence[Form]) -> Bindings:
    return Bindings(dict(zip(function.parameters, args, strict=True)), function.name)
