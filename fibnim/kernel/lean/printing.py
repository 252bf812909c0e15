"""A claim's tree as a Lean statement. Lean proves what this prints, so it is trusted."""
# ruff: noqa: RUF001

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Literal, TypeAlias

from fibnim.errors import Undecided
from fibnim.kernel.lean.declarations import (
    Abbreviation,
    Declaration,
    GameRules,
    Recursion,
    position,
    wrapped,
)
from fibnim.kernel.lean.terms import Term, bind, constant, joined, name, number, show, term
from fibnim.kernel.lean.words import identifier, numbered
from fibnim.language.definedness import defined
from fibnim.language.definitions import with_calls
from fibnim.language.game import Game, GameFunction, functions_within
from fibnim.language.kinds import kind_of
from fibnim.language.moves import For, MoveKind
from fibnim.language.numeral_functions import Matches, NumeralFunction
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    TRUE,
    Apply,
    Call,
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
    Truth,
    all_of,
    apply,
    conjuncts,
    free_names,
    implies,
    substitute,
    unused_name,
    walk,
)
from fibnim.numerals.numeration import Numeration
from fibnim.numerals.patterns import Shape

Rules: TypeAlias = Fraction | Literal["regular", "factor"] | None
"""One factor, every regular rule, every rational factor, or no rule at all."""

_OPERATORS = {
    "+": "+", "-": "-", "*": "*", "neg": "neg", "not": "¬", "min": "min", "max": "max",
    "==": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥",
    "//": "Int.fdiv", "%": "Int.fmod", "**": "power", "&": "bit_and", "|": "bit_or",
    **{op: op for op in ("abs", "isqrt", "fib", "floor_phi", "xor", "gcd")},
}  # fmt: skip
_OF_RULES = ("reply", "wins", "misere_wins", "opener_wins", "least_win", "gap", "lag", "start")
_OF_PLACES = (
    "digit", "is_digit", "index", "smallest", "largest", "terms", "shift", "has_term", "is_tail",
)  # fmt: skip
_LONGEST_PATTERN = 20_000


class Unprintable(Undecided):
    """The claim has something that the Lean statements have no word for."""


@dataclass(frozen=True)
class Printed:
    """The statement is that all `parts` hold, each for all of `rules`."""

    rules: Rules
    declarations: Mapping[str, Declaration]
    parts: Mapping[str, Term]

    def text(self, theorem: str) -> str:
        every = {
            "regular": "∀ rule, Regular rule → ",
            "factor": "∀ factor : Rat, 1 ≤ factor → ",
        }.get(str(self.rules), "")
        lines = [f"namespace Fibnim.Claim.{theorem}"]
        lines += [each.text(own) for own, each in self.declarations.items()]
        for part, body in self.parts.items():
            lines.append(wrapped(f"def {part} : Prop := {every}{show(body)}"))
        ends = [f"{own}.Ends" for own in self.games]
        lines.append(wrapped(f"def statement : Prop := {' ∧ '.join([*ends, *self.parts])}"))
        lines.append(f"end Fibnim.Claim.{theorem}")
        lines.append(wrapped(f"def Fibnim.Statement.{theorem} : Prop := Claim.{theorem}.statement"))
        return "\n\n".join(lines) + "\n"

    @property
    def games(self) -> list[str]:
        return [own for own, each in self.declarations.items() if isinstance(each, GameRules)]


def printed(statement: Statement, rules: Rules, *, eager: bool, with_case: bool) -> Printed:
    """`holds` is the claim. `defined` says that it meets no undefined value, and `has_case` that
    its premise can be met. `eager` is as in `defined`: either way that part is enough."""
    given, holds = statement.given, statement.holds
    translation = Translation(rules, given, holds)

    def throughout(binder: str, body: Term) -> Term:
        for variable in reversed(statement.variables):
            own = translation.variable(variable.name)
            high = [] if variable.high is None else [term("≤", name(own), variable.high)]
            body = quantified(binder, own, term("≤", variable.low, name(own)), *high, body)
        return body

    premise, claim = translation.of(given), translation.of(holds)
    parts = {"holds": throughout("∀", claim if given == TRUE else term("→", premise, claim))}
    needs = all_of(defined(given, eager=eager), implies(given, defined(holds, eager=eager)))
    needed = [] if needs == TRUE else [throughout("∀", translation.of(needs))]
    if needed := needed + translation.needs:
        parts["defined"] = joined("∧", *needed)
    if with_case:
        parts["has_case"] = throughout("∃", premise)
    return Printed(rules, translation.declarations, parts)


def quantified(binder: str, variable: str, *parts: Term) -> Term:
    """The last part is the body, and the others bound the variable."""
    return bind(binder, variable, joined("→" if binder == "∀" else "∧", *parts))


def for_naturals(names: Sequence[str], body: Term) -> Term:
    for own in reversed(names):
        body = quantified("∀", own, term("≤", 0, name(own)), body)
    return body


def rule_term(rules: Rules) -> Term:
    if isinstance(rules, Fraction):
        return constant(f"(times {rules})" if rules.denominator == 1 else f"(times ({rules}))")
    if rules is None:
        raise Unprintable("it speaks of a rule, and none is given")
    return constant("rule" if rules == "regular" else "(times factor)")


def places_term(rules: Rules, numeration: Numeration | None) -> Term:
    if numeration is None:
        return constant(f"(places {rule_term(rules).name})")
    if min(numeration.recurrence) < 0:
        raise Unprintable(f"the recurrence of {numeration.title} has a negative coefficient")
    return constant(f"(recurrent {list(numeration.first)} {list(numeration.recurrence)})")


class Translation:
    """Trees as terms, with a declaration for each definition and game that they use.

    A recursion or a game is taken to have a value at every position. `needs` and the games' `Ends`
    say so: by induction, it is enough that each step has a value and descends.
    """

    def __init__(self, rules: Rules, *trees: Tree) -> None:
        self._rules = rules
        self.declarations: dict[str, Declaration] = {}
        self.needs: list[Term] = []
        self._names: dict[Hashable, str] = {}
        self._stems = {_stem(each) for each in functions_within(*trees)}

    def variable(self, text: str) -> str:
        own = identifier(text)
        return f"{own}''" if own in self._stems else own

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
            case Over("all" | "any") | Endless() | Extreme():
                return self._loop(tree)
            case Call(function, args) if (found := self._called(function, args)) is not None:
                return found
            case Apply() if (found := self._applied(tree)) is not None:
                return found
        raise Unprintable(f"Lean's statements have no form for `{text_of(tree)}`")

    def _applied(self, tree: Apply) -> Term | None:
        if tree == Apply("floor", (Apply("factor"),)) and self._rules == "factor":
            return name("factor.floor")
        op, args = tree.op, [self.of(arg) for arg in tree.args]
        match tree:
            case Apply("and" | "or"):
                return joined("∧" if op == "and" else "∨", *args)
            case Apply("==" | "!=", (left, _)) if kind_of(left) is Kind.TRUTH:
                return term("↔", *args) if op == "==" else term("¬", term("↔", *args))
            case Apply("if"):
                return term("if-prop" if kind_of(tree) is Kind.TRUTH else "if", *args)
            case Apply("//" | "%", (_, Number(divisor))) if divisor > 0:
                return term(op[0], *args)
            case Apply("**", (_, Number(exponent))) if exponent >= 0:
                return term("^", *args)
            case Apply("<<" | ">>"):
                return term("*" if op == "<<" else "/", args[0], term("power", 2, args[1]))
            case Apply("floor"):
                return args[0]
            case Apply() if op in _OPERATORS:
                return term(_OPERATORS[op], *args)
            case Apply() if op in _OF_RULES:
                return term(op, rule_term(self._rules), *args)
            case Apply() if op in _OF_PLACES:
                return term(op, places_term(self._rules, None), *args)
        return None

    def _called(self, function: Function, args: tuple[Tree, ...]) -> Term | None:
        match function:
            case NumeralFunction(name=op, numeration=numeration) if op in _OF_PLACES:
                return term(op, places_term(self._rules, numeration), *map(self.of, args))
            case Matches(pattern=pattern, numeration=numeration):
                shape = constant(_pattern_text(pattern.shape))
                return term("fits", places_term(self._rules, numeration), shape, self.of(*args))
            case Function(body=None):
                return None
            case _ if isinstance(self._rules, str):
                return None
            case HasValue(of=GameFunction(game=game)):
                at = dict(zip(game.position, args, strict=True))
                return self.of(substitute(game.descent.within, at))
            case HasValue():
                return self.of(all_of(*(apply(">=", arg, 0) for arg in args)))
            case GameFunction(game=game) if function.kind is Kind.TRUTH or not game.misere:
                own = self._declared(game, _stem(function), lambda: self._game(game))
                field = "wins" if function.kind is Kind.TRUTH else "grundy"
                return term(f"{own}.{field}", position(*map(self.of, args)))
            case GameFunction():
                return None
            case Function(recursive=True):
                return self._recursive_call(function, args)
        own = self._declared(function, _stem(function), lambda: self._abbreviation(function))
        return term(own, *map(self.of, args))

    def _declared(self, key: Hashable, stem: str, declare: Callable[[], Declaration]) -> str:
        if key not in self._names:
            names = (numbered(stem, copy) if copy > 1 else stem for copy in count(1))
            self._names[key] = next(own for own in names if own not in self._names.values())
            self.declarations[self._names[key]] = declare()
        return self._names[key]

    def _abbreviation(self, function: Function) -> Abbreviation:
        assert function.body is not None
        parameters = tuple(map(self.variable, function.parameters))
        return Abbreviation(parameters, function.kind, self.of(function.body))

    def _recursive_call(self, function: Function, args: tuple[Tree, ...]) -> Term:
        """A constant that no recursive call changes is put into a copy of the definition."""
        assert function.body is not None
        body, at = function.body, dict(zip(function.parameters, args, strict=True))
        calls = [node for node in walk(body) if isinstance(node, Recur)]
        constants = {
            own: arg
            for place, (own, arg) in enumerate(at.items())
            if isinstance(arg, Number) and all(c.args[place] == c.caller[place] for c in calls)
        }
        fixed = tuple((own, arg.value) for own, arg in constants.items())

        def declare() -> Recursion:
            parameters = tuple(self.variable(own) for own in at if own not in constants)

            def inside(tree: Tree) -> Term:
                return self.of(substitute(with_calls(tree, function), constants))

            if (needs := defined(body)) != TRUE:
                self.needs.append(for_naturals(parameters, inside(needs)))
            return Recursion(function, fixed, parameters, inside(body))

        own = self._declared((function, fixed), _stem(function), declare)
        return term(own, position(*(self.of(arg) for p, arg in at.items() if p not in constants)))

    def _game(self, game: Game) -> GameRules:
        parameters, within = tuple(map(self.variable, game.position)), game.descent.within
        natural = [apply(">=", Name(own), 0) for own in game.position]
        given = self.of(all_of(*(part for part in conjuncts(within) if part not in natural)))
        # A comparison has a value just where its sides do, and holds, so that each move is met.
        every = (
            m.over("all", all_of(*(apply("==", n, n) for p in m.parts for n in p)))
            for m in game.moves
        )
        if (needs := all_of(*(defined(each, eager=True) for each in every))) != TRUE:
            self.needs.append(for_naturals(parameters, term("→", given, self.of(needs))))
        moves, measure = tuple(map(self._move, game.moves)), tuple(map(self.of, game.measure))
        return GameRules(game, parameters, given, moves, measure)

    def _move(self, move: MoveKind) -> Term:
        whole = term(".to", term("list", *(position(*map(self.of, part)) for part in move.parts)))
        for clause in reversed(move.clauses):
            if isinstance(clause, For):
                ends = self.of(clause.low), self.of(clause.high)
                whole = bind(".each", self.variable(clause.name), *ends, whole)
            else:
                whole = term(".when", self.of(clause.holds), whole)
        return whole

    def _loop(self, loop: Over | Endless | Extreme) -> Term:
        # The ends are read outside the loop, but in Lean they stand inside its binder.
        ends = (loop.low,) if isinstance(loop, Endless) else (loop.low, loop.high)
        step = unused_name(loop.name, loop) if loop.name in free_names(*ends) else loop.name
        own, moved = self.variable(step), {loop.name: Name(step)}

        def inner(tree: Tree) -> Term:
            return self.of(tree if step == loop.name else substitute(tree, moved))

        inside = [term("≤", self.of(loop.low), name(own))]
        if not isinstance(loop, Endless):
            inside.append(term("<", name(own), self.of(loop.high)))
        if loop.op in ("all", "any"):
            return quantified("∀" if loop.op == "all" else "∃", own, *inside, inner(loop.body))
        extreme = "minimum" if loop.op == "min" else "maximum"
        if not isinstance(loop, Extreme):
            return quantified(extreme, own, *inside, inner(loop.body))
        if loop.body == Name(loop.name):
            return quantified(extreme, own, *inside, inner(loop.test))
        # No variable has four primes, and an inner loop that binds this name does not need ours.
        value = "v''''"
        attains = inner(loop.test), term("=", name(value), inner(loop.body))
        return bind(extreme, value, quantified("∃", own, *inside, *attains))


def _stem(function: Function) -> str:
    return identifier(function.game.name if isinstance(function, GameFunction) else function.name)


def _pattern_text(shape: Shape) -> str:
    if isinstance(shape, frozenset):
        return f"(.oneOf {sorted(shape)})"
    forms = {"*": "star {}", "+": "next {0} (.star {0})", "?": "either {} .empty"}
    op, *parts = shape
    text = forms.get(op, op + " {}" * len(parts)).format(*map(_pattern_text, parts))
    if len(text) > _LONGEST_PATTERN:
        raise Unprintable("a pattern of it is too long when written out")
    return f"(.{text})"
