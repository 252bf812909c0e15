"""A printed term again, in the combinators of `Fibnim.Automata`, which know how to decide it.

Nothing here is trusted: Lean's kernel unfolds the result, and must find the printed term.
"""
# ruff: noqa: RUF001

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod

from fibnim.engines.lean.hints import NoLeanProof
from fibnim.kernel.lean.terms import Term, name, number, show, term

Scope = tuple[str, ...]
"""The variables, innermost first."""

_CONNECTIVES = {
    "∧": "and", "∨": "or", "→": "implies", "↔": "iff", "¬": "not", "True": "yes", "False": "no",
    "if": "cond", "if-prop": "cond",
}  # fmt: skip
_OPERATIONS = {
    "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", "=": "eq", "≤": "le", "<": "lt",
    "Int.fdiv": "fdiv", "Int.fmod": "fmod",
    **{op: op for op in "neg min max abs gcd power xor bit_and bit_or fib floor_phi".split()},  # noqa: SIM905
}  # fmt: skip
_OF_PLACES = "digit", "is_digit", "index", "smallest", "largest", "shift", "has_term", "is_tail"
_OF_WINNERS = "wins", "misere_wins", "opener_wins", "least_win"
_X = name("x")


@dataclass
class Combinators:
    """`places` and `ruled` are what the numeration can read: its place values, and the proof that
    they are the rule's. `defined` has the combinator of each head that a script has added."""

    places: Term
    ruled: str | None
    defined: dict[str, str] = field(default_factory=dict)
    # The heads whose bodies have a quantifier, and so are worth building only once.
    costly: set[str] = field(default_factory=set)

    def of(self, whole: Term, scope: Scope = ()) -> str:
        head, args = whole.head, whole.args
        match whole:
            case Term("name"):
                return f"(.var {scope.index(whole.name)})"
            case Term("number"):
                return f"(.num {whole.name})"
            case Term("∀" | "∃", (Term(_, (Term("≤", (low, _)), body)),), own):
                return self._quantified("all" if head == "∀" else "some", own, low, body, scope)
            case Term("minimum" | "maximum", (body,), own):
                return f"(.{head} {self.of(body, (own, *scope))})"
            case Term("let", (value, body), own):
                return f"(.given {self.of(value, scope)} {self.of(body, (own, *scope))})"
            case Term("≠"):
                return self.of(term("¬", term("=", *args)), scope)
            case Term("≥", (square, Term("number", name="0"))) if found := _square(square):
                times, root, spelt = found
                return self._call(f"(Op.isSquare {times} {spelt})", [root], scope)
            case Term(">" | "≥"):
                return self.of(term("<" if head == ">" else "≤", *reversed(args)), scope)
            case Term("∧", (Term("<", (k, high)), Term("∧", (Term("≤", (power, most)), rest)))) if (
                power.head == "power" and power.args[1] == k
            ):
                parts = self._all([*power.args, high, most, rest], scope)
                return f"(Op.boundedPower {' '.join(parts)})"
            case Term() if head in _CONNECTIVES:
                return f"({' '.join([f'.{_CONNECTIVES[head]}', *self._all(args, scope)])})"
            case Term("%", (call, modulus)) if f"{call.head} % {modulus.name}" in self.defined:
                return self.of(Term(f"{call.head} % {modulus.name}", call.args), scope)
            case Term() if head in self.defined:
                args = args[0].args if args and args[0].head == "list" else args
                args = tuple(term("named", arg) if head in self.costly else arg for arg in args)
                return self._call(self.defined[head], args, scope)
        return self._call(*self._operation(whole), scope)

    def _all(self, terms: Sequence[Term], scope: Scope) -> list[str]:
        return [self.of(each, scope) for each in terms]

    def _call(self, function: str, args: Sequence[Term], scope: Scope) -> str:
        return f"(.call {function} [{', '.join(self._all(args, scope))}])"

    def _quantified(self, which: str, own: str, low: Term, body: Term, scope: Scope) -> str:
        inner, start = (own, *scope), self.of(low, scope)
        match body:
            case Term("∧" | "→", (Term("<", (step, Term("+", (heap, one)) as high)), rest)) if (
                (step, one, body.head == "∧") == (name(own), number(1), which == "some")
                and term("-", heap, step) in subterms(rest)
                and step not in subterms(high)
            ):
                return f"(.{which}Left {start} {self.of(high, scope)} {self.of(rest, inner)})"
        return f"(.{which}From {start} {self.of(body, inner)})"

    def _operation(self, whole: Term) -> tuple[str, Sequence[Term]]:
        head, args = whole.head, whole.args
        match whole:
            case Term("/", (Term("+", summands), Term(name="2"))) if found := _half_root(summands):
                return found
            case Term("isqrt", (square,)) if (parts := _square(square)) and parts[0] == 5:
                return f"(Op.root {parts[2]})", [parts[1]]
            case Term("^", (base, exponent)):
                return f"(Op.raise {exponent.name})", [base]
            case Term("named"):
                return "Op.named", args
            case Term() if head in _OPERATIONS:
                return f"Op.{_OPERATIONS[head]}", args
            case Term("fits", (self.places, pattern, heap)):
                return f"(Op.fits {pattern.name})", [heap]
            case Term(args=(self.places, *numbers)) if head in _OF_PLACES:
                return f"Op.{head}", numbers
            case Term("reply", (rule, take)):
                return f"(Op.reply {rule.name.removeprefix('(times ')}", [take]
            case Term(args=(_, *numbers)) if head in _OF_WINNERS and self.ruled:
                return f"(Op.{head} {self.ruled})", numbers
        raise NoLeanProof(f"Lean's checker has no automaton for `{head}` here")


def subterms(whole: Term) -> Iterator[Term]:
    yield whole
    for arg in whole.args:
        yield from subterms(arg)


def replaced(whole: Term, values: Mapping[Term, Term]) -> Term:
    """It takes no care of binders."""
    if whole in values:
        return values[whole]
    return Term(whole.head, tuple(replaced(arg, values) for arg in whole.args), whole.name)


def _factors(whole: Term) -> list[Term]:
    match whole:
        case Term("*", (one, other)):
            return _factors(one) + _factors(other)
        case Term("^", (base, Term(name="2"))):
            return _factors(base) * 2
    return [whole]


def _square(whole: Term) -> tuple[int, Term, str] | None:
    """Of `c * a * a`, however it is spelt: `c`, `a`, and that spelling as a function of `a`."""
    factors = _factors(whole)
    constants = [each for each in factors if each.head == "number"]
    others = Counter(each for each in factors if each.head != "number")
    for root in (each for each in subterms(whole) if others and each.head != "number"):
        own = _factors(root)
        if Counter(each for each in own * 2 if each.head != "number") == others:
            inside = prod(int(each.name) for each in own if each.head == "number")
            spelt = replaced(whole, {root: _X})
            if inside and all(each == _X or each.head == "number" for each in _factors(spelt)):
                times = prod(int(each.name) for each in constants) // inside**2
                return times, root, f"(fun x => {show(spelt)})"
    return None


def _half_root(summands: Sequence[Term]) -> tuple[str, Sequence[Term]] | None:
    """`(a + isqrt(5 * a * a)) / 2` needs less than its parts do."""
    for (heap, root), spelt in (summands, "x + y"), (summands[::-1], "y + x"):
        if root.head == "isqrt" and (found := _square(*root.args)) and found[0] == 5:
            _, inside, square = found
            if op := {inside: "halfRoot", term("abs", inside): "halfRootOfAbs"}.get(heap):
                return f"(Op.{op} {square} fun x y => {spelt})", [inside]
    return None
