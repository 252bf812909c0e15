"""A claim's tree as a Lean statement. Lean proves what this prints, so it is trusted."""
# ruff: noqa: RUF001

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Literal, TypeAlias

from fibnim.errors import Undecided
from fibnim.kernel.lean.terms import Term, bind, name, number, show, term
from fibnim.kernel.lean.words import PROOF_LOCALS, identifier
from fibnim.language.definedness import defined
from fibnim.language.functions import FUNCTIONS
from fibnim.language.kinds import kind_of
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    TRUE,
    Apply,
    Call,
    Endless,
    Extreme,
    Kind,
    Name,
    Number,
    Over,
    Source,
    Tree,
    Truth,
    all_of,
    free_names,
    functions_of,
    implies,
    substitute,
    unused_name,
)

Rules: TypeAlias = Fraction | Literal["regular", "factor"] | None
"""One factor, every regular rule, every rational factor, or no rule at all."""

_OPERATORS = {
    "+": "+", "-": "-", "*": "*", "neg": "neg", "not": "¬", "min": "min", "max": "max",
    "==": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥",
}  # fmt: skip
_VOCABULARY = """abs isqrt fib floor_phi xor wythoff_wins reply wins misere_wins opener_wins
    least_win digit is_digit index smallest largest terms gap shift has_term is_tail lag start"""
_FUNCTIONS = frozenset(_VOCABULARY.split())


class Unprintable(Undecided):
    """The claim has something that the Lean statements have no word for."""


@dataclass(frozen=True)
class Definition:
    parameters: tuple[str, ...]
    kind: Kind
    body: Term


@dataclass(frozen=True)
class Printed:
    """The statement is that all `parts` hold, each for all of `rules`."""

    rules: Rules
    definitions: dict[str, Definition]
    parts: dict[str, Term]

    def text(self, theorem: str) -> str:
        every = {
            "regular": "∀ rule, Regular rule → ",
            "factor": "∀ factor : Rat, 1 ≤ factor → ",
        }.get(str(self.rules), "")
        lines = [f"namespace Fibnim.Claim.{theorem}"]
        for own, each in self.definitions.items():
            parameters = f" ({' '.join(each.parameters)} : Int)" if each.parameters else ""
            head = "def {}{} : Prop" if each.kind is Kind.TRUTH else "noncomputable def {}{} : Int"
            lines.append(_wrapped(f"{head.format(own, parameters)} := {show(each.body)}"))
        for part, body in self.parts.items():
            lines.append(_wrapped(f"def {part} : Prop := {every}{show(body)}"))
        lines.append(f"def statement : Prop := {' ∧ '.join(self.parts)}")
        lines.append(f"end Fibnim.Claim.{theorem}")
        lines.append(
            _wrapped(f"def Fibnim.Statement.{theorem} : Prop := Claim.{theorem}.statement")
        )
        return "\n\n".join(lines) + "\n"


def _wrapped(line: str) -> str:
    return textwrap.fill(
        line, 100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def printed(statement: Statement, rules: Rules, *, eager: bool, with_case: bool) -> Printed:
    """`holds` is the claim. `defined` says that it meets no undefined value, and `has_case` that
    its premise can be met. `eager` is as in `defined`: either way that part is enough."""
    given, holds = statement.given, statement.holds
    translation = Translation(rules, given, holds)

    def throughout(binder: str, body: Term) -> Term:
        for variable in reversed(statement.variables):
            own = translation.variable(variable.name)
            inside = term("≤", variable.low, name(own))
            if variable.high is not None:
                inside = term("∧", inside, term("≤", name(own), variable.high))
            body = _quantified(binder, own, inside, body)
        return body

    premise, claim = translation.of(given), translation.of(holds)
    parts = {"holds": throughout("∀", claim if given == TRUE else term("→", premise, claim))}
    needs = all_of(defined(given, eager=eager), implies(given, defined(holds, eager=eager)))
    if needs != TRUE:
        parts["defined"] = throughout("∀", translation.of(needs))
    if with_case:
        parts["has_case"] = throughout("∃", premise)
    return Printed(rules, translation.definitions, parts)


def _quantified(binder: str, variable: str, inside: Term, body: Term) -> Term:
    return bind(binder, variable, term("→" if binder == "∀" else "∧", inside, body))


def rule_text(rules: Rules) -> str:
    if isinstance(rules, Fraction):
        return f"(times {rules})" if rules.denominator == 1 else f"(times ({rules}))"
    if rules is None:
        raise Unprintable("it speaks of a rule, and none is given")
    return "rule" if rules == "regular" else "(times factor)"


class Translation:
    """Trees as terms. A function of the rule has the rule in its head."""

    def __init__(self, rules: Rules, *trees: Tree) -> None:
        self._rules = rules
        self.definitions: dict[str, Definition] = {}
        functions = functions_of(*trees)
        self._own = {each: _function_name(each.name) for each in functions}
        if len(set(self._own.values())) < len(functions):
            raise Unprintable("two of its definitions have one name")
        for function, own in self._own.items():
            if function.body is None or function.recursive or isinstance(rules, str):
                raise Unprintable(f"Lean has no definition of `{function.name}`")
            parameters = tuple(map(self.variable, function.parameters))
            self.definitions[own] = Definition(parameters, function.kind, self.of(function.body))

    def variable(self, text: str) -> str:
        own = identifier(text)
        return f"{own}''" if own in self._own.values() else own

    def of(self, tree: Tree) -> Term:
        if kind_of(tree) is Kind.RATIO:
            raise Unprintable(f"`{text_of(tree)}` is a fraction")
        match tree:
            case Number(value):
                return number(value)
            case Truth(value):
                return term(str(value))
            case Name(text):
                return name(self.variable(text))
            case Call(function, args):
                return term(self._own[function], *map(self.of, args))
            case Over("all" | "any") | Endless() | Extreme():
                return self._loop(tree)
            case Apply() if (found := self._applied(tree)) is not None:
                return found
        raise Unprintable(f"Lean's statements have no form for `{text_of(tree)}`")

    def _applied(self, tree: Apply) -> Term | None:
        if tree == Apply("floor", (Apply("factor"),)) and self._rules == "factor":
            return name("factor.floor")
        op, args = tree.op, [self.of(arg) for arg in tree.args]
        match tree:
            case Apply("and" | "or"):
                return _joined(lambda p, q: term("∧" if op == "and" else "∨", p, q), args)
            case Apply("==" | "!=", (left, _)) if kind_of(left) is Kind.TRUTH:
                return term("↔", *args) if op == "==" else term("¬", term("↔", *args))
            case Apply("if"):
                return term("if-prop" if kind_of(tree) is Kind.TRUTH else "if", *args)
            case Apply("//" | "%", (_, Number(divisor))) if divisor > 0:
                return term(op[0], *args)
            case Apply("**", (_, Number(exponent))) if exponent >= 0:
                return term("^", *args)
            case Apply("floor"):
                return args[0]
            case Apply("nim_wins" | "misere_nim_wins"):
                return term(op, term("list", *args))
            case Apply() if op in _OPERATORS:
                return term(_OPERATORS[op], *args)
            case Apply() if op in _FUNCTIONS:
                ruled = FUNCTIONS[op].source not in (Source.ARITHMETIC, Source.OTHER_GAME)
                return term(f"{op} {rule_text(self._rules)}" if ruled else op, *args)
        return None

    def _loop(self, loop: Over | Endless | Extreme) -> Term:
        # The ends are read outside the loop, but in Lean they stand inside its binder.
        ends = (loop.low,) if isinstance(loop, Endless) else (loop.low, loop.high)
        step = unused_name(loop.name, loop) if loop.name in free_names(*ends) else loop.name
        own, moved = self.variable(step), {loop.name: Name(step)}

        def inner(tree: Tree) -> Term:
            return self.of(tree if step == loop.name else substitute(tree, moved))

        inside = term("≤", self.of(loop.low), name(own))
        if not isinstance(loop, Endless):
            inside = term("∧", inside, term("<", name(own), self.of(loop.high)))
        if loop.op in ("all", "any"):
            return _quantified("∀" if loop.op == "all" else "∃", own, inside, inner(loop.body))
        extreme = "minimum" if loop.op == "min" else "maximum"
        if not isinstance(loop, Extreme):
            return bind(extreme, own, term("∧", inside, inner(loop.body)))
        if loop.body == Name(loop.name):
            return bind(extreme, own, term("∧", inside, inner(loop.test)))
        # No variable has four primes, and an inner loop that binds this name does not need ours.
        value = "v''''"
        attains = term("∧", inner(loop.test), term("=", name(value), inner(loop.body)))
        return bind(extreme, value, _quantified("∃", own, inside, attains))


def _function_name(text: str) -> str:
    return f"{text}'" if PROOF_LOCALS.fullmatch(text) else identifier(text)


def _joined(join: Callable[[Term, Term], Term], parts: list[Term]) -> Term:
    return reduce(lambda later, part: join(part, later), reversed(parts))
