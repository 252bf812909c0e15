"""The steps for indices. An index `k` rides on the track of digit `k`, as `index` of that track."""

from collections.abc import Iterator, Mapping

from fibnim.engines.lean.formulas import (
    CONSTANT,
    HOLE,
    body_at,
    opaque_parts,
    renamed,
    summands,
)
from fibnim.engines.lean.script import KERNEL
from fibnim.engines.lean.steps import (
    ARITHMETIC,
    NoAutomaton,
    Rewrite,
    as_function,
    conjunction,
    disjunction,
    function_of,
    over_hole,
)
from fibnim.engines.lean.tables import Numeration, TooLargeForLean
from fibnim.games.caps import Factor
from fibnim.kernel.lean.printing import Definition
from fibnim.kernel.lean.terms import COMPARISONS, Term, term
from fibnim.numerals.system import numerals_of

_FARTHEST_DIGIT = 60
# Past the depth of any binder that a claim can have.
_DEEP = 1000


def indices_in(*wholes: Term) -> list[Term]:
    return [part for part in opaque_parts(*wholes) if function_of(part) == "index"]


class Indices:
    """Each `index` that it is given has a variable as its argument."""

    def __init__(self, numeration: Numeration, definitions: Mapping[str, Definition]) -> None:
        self._numeration, self._definitions = numeration, definitions

    def binds_index(self, formula: Term) -> bool:
        """Its variable is an index, and so must ride on the track of its digit."""
        sums = list(self._sums(body_at(formula, HOLE)))
        indices: set[Term] = set()
        for _ in sums:
            for parts, is_index in sums:
                if is_index or indices & parts:
                    indices |= parts
        return HOLE in indices

    def _sums(self, whole: Term) -> Iterator[tuple[set[Term], bool]]:
        """The names that are added or compared, and whether they are certainly indices."""
        if whole.head in self._definitions:
            values = zip(self._definitions[whole.head].parameters, whole.args, strict=True)
            yield from self._sums(renamed(self._definitions[whole.head].body, dict(values), _DEEP))
            return
        if (takes_index := function_of(whole) in ("digit", "fib")) or whole.head in COMPARISONS:
            names = {part for arg in whole.args for part in summands(arg) if part.head == "name"}
            yield names, takes_index or bool(indices_in(*whole.args))
        for arg in whole.args:
            yield from self._sums(arg)

    def on_its_digit(self, formula: Term) -> Rewrite:
        body = conjunction(
            self._numeration.call("is_digit", HOLE),
            body_at(formula, self._numeration.call("index", HOLE)),
        )
        operand = as_function(body_at(formula, HOLE))
        return Rewrite(over_hole("natural", body), "exists_index {}", (operand,))

    def comparison(self, formula: Term) -> Rewrite:
        """Of an index with a constant, or with another index plus a constant."""
        left, right = formula.args
        if formula.head == "=":
            return Rewrite(conjunction(term("≤", left, right), term("≤", right, left)), ARITHMETIC)
        if formula.head in (">", "≥"):
            left, right = right, left
        parts = {part: n for part, n in summands(term("-", left, right)).items() if n}
        bound = -parts.pop(CONSTANT, 0) - (formula.head in ("<", ">"))
        if any(function_of(part) != "index" for part in parts):
            raise NoAutomaton("Lean's checker cannot compare an index with a number that varies")
        match sorted(parts.items(), key=lambda each: each[1]):
            case []:
                plain = term("≤", 0, bound)
            case [(index, n)]:
                plain = term("≤", index, bound // n if n > 0 else -(bound // -n) - 1)
                plain = plain if n > 0 else term("¬", plain)
            case [(lower, m), (index, n)] if m == -n:
                plain = term("≤", index, term("+", lower, bound // n))
            case _:
                raise NoAutomaton("Lean's checker has no automaton for a sum of indices")
        if plain != formula:
            return Rewrite(plain, ARITHMETIC)
        within = term("<", *left.args, self._numeration.call("digit", term("+", right, 1)))
        return Rewrite(conjunction(term("≤", 0, right), within), "index_le")

    def digit(self, value: Term, place: Term) -> Rewrite:
        """One place at a time, towards the digit whose index is known."""
        parts = {part: n for part, n in summands(place).items() if n}
        offset = parts.pop(CONSTANT, 0)
        if abs(offset) > _FARTHEST_DIGIT:
            raise TooLargeForLean(f"it has a digit more than {_FARTHEST_DIGIT} places away")
        if not parts:
            digit = numerals_of(Factor(self._numeration.factor)).digit(max(0, offset))
            return Rewrite(term("=", value, digit), f"eq_digit_value {KERNEL}")
        if list(parts.values()) != [1] or function_of(index := next(iter(parts))) != "index":
            raise NoAutomaton("Lean's checker takes only a variable plus a constant as an index")
        if offset == 0:
            largest = term("max", 1, self._numeration.call("largest", *index.args))
            return Rewrite(term("=", value, largest), "eq_digit_index (by omega)")
        nearer = self._numeration.call(
            "digit", term("+", index, offset - 1 if offset > 0 else offset + 1)
        )
        first = term("=", value, 1)
        if offset > 0:
            above = conjunction(
                term("<", 0, place), term("=", value, self._numeration.call("shift", nearer))
            )
            return Rewrite(
                disjunction(conjunction(term("≤", place, 0), first), above),
                "eq_digit_above (by omega)",
            )
        shifted = term("=", self._numeration.call("shift", value), nearer)
        below = conjunction(term("≤", 0, place), self._numeration.call("is_digit", value), shifted)
        return Rewrite(
            disjunction(conjunction(term("<", place, 0), first), below), "eq_digit_below (by omega)"
        )
