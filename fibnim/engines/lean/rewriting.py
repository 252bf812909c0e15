"""One step from a formula to a simpler one, with the lemma of `Rewrites.lean` that justifies it."""

from collections.abc import Mapping
from itertools import starmap

from fibnim.engines.lean.arithmetic import arithmetic, extreme, golden_parts, residues, root_of
from fibnim.engines.lean.formulas import (
    HOLE,
    body_at,
    is_natural,
    opaque_parts,
    renamed,
    replaced,
    variables,
)
from fibnim.engines.lean.indices import Indices, indices_in
from fibnim.engines.lean.script import KERNEL
from fibnim.engines.lean.steps import (
    ARITHMETIC,
    SAME,
    NoAutomaton,
    Rewrite,
    as_function,
    conjunction,
    disjunction,
    function_of,
    no_machine,
    over_hole,
)
from fibnim.engines.lean.tables import Numeration
from fibnim.kernel.lean.printing import Definition
from fibnim.kernel.lean.terms import COMPARISONS, Term, bind, name, term

_NATURAL = ("smallest", "largest", "shift", "reply", "index", "digit", "fib")
_NEGATIVE = term("-", term("neg", HOLE), 1)


class Rewriter:
    """Formulas come in canonical form, and their free names stand for natural numbers."""

    def __init__(self, numeration: Numeration, definitions: Mapping[str, Definition]) -> None:
        self._numeration, self._definitions = numeration, definitions
        self._call = numeration.call
        self.indices = Indices(numeration, definitions)

    def step(self, formula: Term) -> Rewrite:
        match formula:
            case Term("∀", (Term("→", (inside, body)),), own):
                denial = bind("∃", own, term("∧", inside, term("¬", body)))
                return Rewrite(term("¬", denial), "forall_iff")
            case Term("natural"):
                return self.indices.on_its_digit(formula)
            case Term("≥", (square, Term(name="0"))) if root := root_of(square):
                return Rewrite(term("True"), "square_nonneg {} {} (by grind)", root)
            case Term("∃"):
                return self._exists(formula)
            case Term("if-prop", (test, then, otherwise)):
                return Rewrite(
                    disjunction(conjunction(test, then), conjunction(term("¬", test), otherwise)),
                    "if_iff",
                )
            case Term("≠", sides):
                return Rewrite(term("¬", Term("=", sides)), SAME)
            case Term(head) if head in COMPARISONS:
                return self._comparison(formula)
        return self._with_plain_arguments(formula, formula) or self._predicate(formula)

    def _exists(self, formula: Term) -> Rewrite:
        body = body_at(formula, HOLE)
        if body.head == "∧" and _keeps_natural(body.args[0]):
            return Rewrite(over_hole("natural", body), "exists_natural (by omega)")
        cases = (over_hole("natural", each) for each in (body, body_at(formula, _NEGATIVE)))
        return Rewrite(disjunction(*cases), "exists_split {}", (as_function(body),))

    def _named(self, formula: Term, part: Term) -> Rewrite:
        """A new variable for every occurrence of `part`."""
        if function_of(part) == "index":
            raise no_machine(part)
        rest = replaced(formula, part, HOLE)
        body, operands = conjunction(term("=", HOLE, part), rest), (as_function(rest), part)
        if is_natural(part):
            return Rewrite(over_hole("natural", body), "name_natural {} {} (by omega)", operands)
        if function_of(part) in _NATURAL:
            proof = "name_natural {} {} (Int.natCast_nonneg _)"
            return Rewrite(over_hole("natural", body), proof, operands)
        return Rewrite(over_hole("∃", body), "name_integer {} {}", operands)

    def _with_plain_arguments(self, formula: Term, call: Term) -> Rewrite | None:
        """The step towards arguments that are variables, unless they all are."""
        if indices_in(*call.args):
            if call.head in self._definitions:
                return None
            raise NoAutomaton("Lean's checker cannot take an index as a heap")
        for place, arg in enumerate(call.args):
            if arg.head == "name" or (call.head in self._definitions and _is_negative(arg)):
                continue
            inner = Term(call.head, (*call.args[:place], HOLE, *call.args[place + 1 :]))
            rest = replaced(formula, call, inner)
            operands = as_function(rest), arg
            if is_natural(arg) or function_of(arg) in _NATURAL:
                why = "by omega" if is_natural(arg) else "Int.natCast_nonneg _"
                body = conjunction(term("=", HOLE, arg), rest)
                return Rewrite(
                    over_hole("natural", body), f"name_natural {{}} {{}} ({why})", operands
                )
            if call.head in self._definitions or (function_of(call), place) == ("is_tail", 0):
                if call.head not in self._definitions and _is_negative(arg):
                    return Rewrite(
                        conjunction(term("≤", 0, arg), term("False")), "is_tail_sign (by omega)"
                    )
                body = conjunction(term("=", HOLE, arg), rest)
                return Rewrite(over_hole("∃", body), "name_integer {} {}", operands)
            clamped = disjunction(
                term("=", HOLE, arg), conjunction(term("=", HOLE, 0), term("<", arg, 0))
            )
            proof = "name_argument {} {} fun _ => Iff.rfl"
            return Rewrite(over_hole("natural", conjunction(clamped, rest)), proof, operands)
        return None

    def _with_plain_indices(self, formula: Term, *sums: Term) -> Rewrite | None:
        steps = (self._with_plain_arguments(formula, index) for index in indices_in(*sums))
        return next(filter(None, steps), None)

    def _unfolded(self, call: Term) -> Term:
        definition = self._definitions[call.head]
        return renamed(definition.body, dict(zip(definition.parameters, call.args, strict=True)))

    def _predicate(self, call: Term) -> Rewrite:
        if call.head in self._definitions:
            return Rewrite(self._unfolded(call), SAME)
        match function_of(call), call.args:
            case "is_digit", (heap,):
                alone = term("=", heap, self._call("smallest", heap))
                return Rewrite(conjunction(term("≤", 1, heap), alone), "is_digit_iff")
            case "wins", (heap, cap):
                within = term("≤", self._call("smallest", heap), cap)
                return Rewrite(
                    conjunction(term("≤", 1, heap), within), f"wins_iff {self._numeration.name}"
                )
            case "opener_wins", (heap,):
                return Rewrite(self._call("wins", heap, term("-", heap, 1)), "opener_wins_iff")
            case "misere_wins", (heap, cap):
                lower = self._call("wins", term("-", heap, 1), cap)
                return Rewrite(disjunction(term("=", heap, 0), lower), "misere_wins_iff")
            case "wythoff_wins", heaps if self._numeration.factor == 2:
                low, high = term("min", *heaps), term("max", *heaps)
                parity = term("%", self._call("index", self._call("smallest", low)), 2)
                even = disjunction(term("=", low, 0), term("=", parity, 0))
                lost = conjunction(term("=", high, self._call("shift", low)), even)
                return Rewrite(term("¬", lost), "wythoff_wins_iff")
        raise no_machine(call)

    def _comparison(self, formula: Term) -> Rewrite:
        left, right = formula.args
        if indices_in(left, right):
            plainer = self._with_plain_indices(formula, left, right)
            return plainer or self.indices.comparison(formula)
        if formula.head == "=":
            if opaque_parts(right) == [right] and not opaque_parts(left):
                return self._equation(formula, left, right)
            if opaque_parts(left) == [left] and not opaque_parts(right):
                return Rewrite(term("=", right, left), "eq_comm")
        return self._named(formula, opaque_parts(left, right)[0])

    def _equation(self, formula: Term, value: Term, part: Term) -> Rewrite:
        """`value` is linear, and `part` is not."""
        match part:
            case Term("if", (test, then, otherwise)):
                cases = conjunction(test, term("=", value, then))
                others = conjunction(term("¬", test), term("=", value, otherwise))
                return Rewrite(disjunction(cases, others), "eq_if")
            case Term("minimum" | "maximum"):
                return Rewrite(extreme(value, part), f"eq_{part.head}")
            case Term("%", (inner, modulus)) if function_of(inner) == "index":
                return self._with_plain_arguments(formula, inner) or residues(value, part, modulus)
            case Term("%", (inner, modulus)) if indices := indices_in(inner):
                reduced = replaced(inner, indices[0], term("%", indices[0], modulus))
                return Rewrite(term("=", value, term("%", reduced, modulus)), ARITHMETIC)
            case Term(args=(place,)) if function_of(part) == "digit":
                return self._with_plain_indices(formula, place) or self.indices.digit(value, place)
            case Term("fib", (place,)) if self._numeration.factor == 2:
                digit = self._call("digit", term("-", place, 2))
                ways = ("≤", place, 0), ("=", place, 1), ("≤", 2, place)
                values = (term("=", value, each) for each in (0, 1, digit))
                return Rewrite(
                    disjunction(*map(conjunction, starmap(term, ways), values)), "eq_fib"
                )
            case Term("/", (total, Term(name="2"))) if root := golden_parts(total):
                return self._golden(formula, value, *root)
            case Term("floor_phi", (inner,)):
                return self._golden(formula, value, inner, None)
            case Term("/" | "%" | "min" | "max" | "abs", args):
                if inner_parts := opaque_parts(*args):
                    return self._named(formula, inner_parts[0])
                return arithmetic(value, part)
        if found := self._with_plain_arguments(formula, part) if self._is_call(part) else None:
            return found
        if part.head in self._definitions:
            return Rewrite(term("=", value, self._unfolded(part)), SAME)
        match function_of(part):
            case "least_win":
                same = term("=", value, self._call("smallest", *part.args))
                return Rewrite(same, f"eq_least_win {self._numeration.name}")
            case "reply":
                p, q = self._numeration.factor.as_integer_ratio()
                scaled = term("/", term("*", p, *part.args), q)
                return Rewrite(term("=", value, scaled), f"eq_reply {p} {q} {KERNEL}")
            case "smallest" | "largest" | "shift":
                return self._named(formula, part)
        raise no_machine(part)

    def _is_call(self, part: Term) -> bool:
        known = ("smallest", "largest", "shift", "reply", "least_win")
        return part.head in self._definitions or function_of(part) in known

    def _golden(self, formula: Term, value: Term, inner: Term, square: Term | None) -> Rewrite:
        """Of `floor_phi(inner)`, or of its spelling with the root of `square`."""
        if self._numeration.factor != 2:
            raise no_machine(formula.args[1])
        if inner_parts := opaque_parts(inner):
            return self._named(formula, inner_parts[0])
        above = term("+", self._call("shift", term("-", inner, 1)), 1)
        mirror = self._call("shift", term("-", term("neg", inner), 1))
        below = (
            term("+", term("+", mirror, 1), inner) if square else term("-", term("neg", mirror), 2)
        )
        cases = disjunction(
            conjunction(term("=", inner, 0), term("=", value, 0)),
            conjunction(term("<", 0, inner), term("=", value, above)),
            conjunction(term("<", inner, 0), term("=", value, below)),
        )
        if square is None:
            return Rewrite(cases, "eq_floor_phi")
        return Rewrite(cases, "eq_golden {} {} ⟨by grind, by omega⟩", (inner, square))


def _keeps_natural(inside: Term) -> bool:
    """The range starts at something that is not negative."""
    match inside:
        case Term("∧", (first, _)):
            return _keeps_natural(first)
        case Term("≤", (low, high)):
            return high == HOLE and HOLE.name not in variables(low) and is_natural(low)
    return False


def _is_negative(arg: Term) -> bool:
    return len(names := variables(arg)) == 1 and arg == replaced(_NEGATIVE, HOLE, name(names[0]))
