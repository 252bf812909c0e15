"""Comparing, dividing and naming linear forms."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import floor

from fibnim.kernel.automata import relations
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.forms import (
    PLAIN,
    UNROLLED,
    Case,
    Cases,
    Form,
    Irregular,
    OtherNumerals,
    Rational,
    measured,
    then,
)
from fibnim.kernel.automata.formula import (
    COUNTS,
    FALSE,
    TRUE,
    VALUES,
    Between,
    Fixed,
    Formula,
    Linear,
    NotFirstOrder,
    both,
    either,
    exists,
    negation,
    whole,
)
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.automata.unknowns import Accepts, Unknown, spoken_name
from fibnim.language.printing import text_of
from fibnim.language.tree import Call, HasValue, Number, Tree, walk
from fibnim.numerals.numeration import Numeration

AUTOMATON_CONSTANT_BITS = 4_000
AUTOMATON_LEVELS = 64
AUTOMATON_NAMES = 20_000
FEW_VALUES = 256

# Past these sizes, a constant or a remainder gets a track of its own.
_SMALL_CONSTANT, _SMALL_MODULUS = 16, 3


def is_digit(track: str) -> Formula:
    return Linear((("terms", track, 1),), "==", 1)


def as_written(tree: Tree) -> str:
    """Its text; or, for a tree that was made about a recursion, that function's name."""
    for node in walk(tree):
        if isinstance(node, Call) and isinstance(made := node.function, Accepts | HasValue):
            written = made.of if isinstance(made, HasValue) else made.unknown.subject
            return f"the definition of {spoken_name(written)}"
    return text_of(tree)


class Arithmetic:
    """`origins` has the part of the claim that each track and atom comes from, for messages."""

    def __init__(
        self, numeration: Numeration, known: Mapping[Unknown, Automaton], strides: Mapping[str, int]
    ) -> None:
        self.numeration, self.known, self.strides = numeration, known, strides
        self.system = numeral_system(numeration)
        self.radix = self.system.radix
        self.at: Tree = Number(0)
        self.origins: dict[str | Linear, Tree] = {}
        # For each track, the variables behind it that might be held otherwise.
        self.undecided: dict[str, list[str]] = {}
        # For a track that holds one term of a numeral: that numeral's track.
        self.term_of: dict[str, str] = {}
        # For a track that holds a numeral's tail: the tracks of that numeral, and of the rest.
        self.tail_of: dict[str, tuple[str, str]] = {}
        # For a track whose values may be few: how to list them. The list is empty if they are not.
        self.few: dict[str, Callable[[], Sequence[int]]] = {}
        self.approximations = self.named_arguments = self._names = 0

    def values_of(self, *forms: Form) -> list[Rational]:
        """All that these forms can be, if each has few values, and otherwise nothing."""
        found: set[Rational] = set()
        for form in forms:
            sums = {form.constant}
            for (kind, track), times in form.terms.items():
                values = self.few[track]() if kind == "value" and track in self.few else ()
                sums = {total + times * value for total in sums for value in values}
                if not 0 < len(sums) <= FEW_VALUES:
                    return []
            found |= sums
        return sorted(found)

    def fresh(self, *sources: Form) -> str:
        self._names += 1
        if self._names > AUTOMATON_NAMES:
            raise NotFirstOrder(f"written out, it has more than {AUTOMATON_NAMES:,} terms")
        self.origins[f".{self._names}"] = self.at
        self.undecided[f".{self._names}"] = list(self._undecided_in(sources))
        return f".{self._names}"

    def variable(self, key: str, track: str) -> Case[Form]:
        """Every natural number, as it is held on the track."""
        stride = self.strides.get(key)
        if stride is None:
            self.undecided[track] = [key]
        if stride is None or stride <= PLAIN:
            return Case(measured("value", track), (track,))
        index = measured("index", track)
        needs = is_digit(track), self.congruent(index, stride)
        return Case(index * Fraction(1, stride), (track,), needs)

    def _undecided_in(self, forms: Iterable[Form]) -> dict[str, Rational]:
        terms = (term for form in forms for term in form.terms.items())
        return {key: times for (_, track), times in terms for key in self.undecided.get(track, ())}

    def irregular(self, why: str, *forms: Form, ride: bool = False) -> Irregular:
        """With `ride`, the forms' variables might be held as indices."""
        keys = self._undecided_in(forms)
        riding = (
            [{key: abs(times.numerator) for key, times in keys.items()}] if ride and keys else []
        )
        return Irregular(f"{as_written(self.at)} {why}", riding + [{key: UNROLLED} for key in keys])

    def require_numerals(self, *wanted: Numeration) -> None:
        if self.numeration not in wanted:
            raise OtherNumerals(
                f"{as_written(self.at)} is regular only in {wanted[0].title}", wanted
            )

    def related(self, name: str, *tracks: str) -> Formula:
        return Fixed(relations.named_relation(self.radix, name), tracks, name)

    def compare(self, form: Form, op: str) -> Case[Formula]:
        """`form` is `==` 0, `<=` 0 or `<` 0."""
        if op == "<":
            return self.compare(form * form.denominator + 1, "<=")
        for tail, (heap, head) in self.tail_of.items():
            if ("terms", tail) in form.terms and (times := form.terms.get(("terms", heap))):
                parts = measured("terms", tail) + measured("terms", head)
                form += (parts - measured("terms", heap)) * times
        if not form.terms:
            return Case(TRUE if form.constant == 0 or (op == "<=" and form.constant < 0) else FALSE)
        if (unit := form.unit) != 1:
            form *= Fraction(1, unit)
        limit, rest = floor(-form.constant), Form(0, form.terms)
        rises, falls = min(form.terms.values()) > 0, max(form.terms.values()) < 0
        if op == "==" and (limit != -form.constant or (falls and limit > 0)):
            return Case(FALSE)
        if rises and limit < 0:
            return Case(FALSE)
        if op == "<=" and falls and limit >= 0:
            return Case(TRUE)
        kinds = form.kinds
        if kinds <= VALUES and abs(limit) > _SMALL_CONSTANT:
            size, sign = self.track(Form(abs(limit)))[0], 1 if limit > 0 else -1
            atom = self._atom(rest - measured("value", size.value) * sign, op, 0)
            return Case(atom, size.bound, size.needs)
        if kinds <= VALUES or kinds <= COUNTS:
            return Case(self._atom(rest, op, limit))
        if len(form.terms) == 1 or (kinds == {"level"} and (rises or falls)):
            return Case(self._against_constant(rest, op, limit))
        return Case(self._index_against_value(rest - limit, op))

    def test(self, form: Form, op: str) -> Formula:
        case = self.compare(form, op)
        return case.holds(case.value)

    def congruent(self, form: Form, modulus: int) -> Formula:
        """`form` is a multiple of `modulus`."""
        form, modulus = form * form.denominator, modulus * form.denominator
        rest = Form(0, {key: n % modulus for key, n in form.terms.items() if n % modulus})
        if not rest.terms:
            return FALSE if form.constant % modulus else TRUE
        if not (rest.kinds <= VALUES or rest.kinds <= COUNTS):
            raise self.irregular("is a remainder that automata cannot follow", form, ride=True)
        return self._atom(rest, "%", int(-form.constant % modulus), modulus)

    def _atom(self, form: Form, op: str, constant: int, modulus: int = 0) -> Formula:
        opposite = (op, constant) == ("==", 0) and sorted(form.terms.values()) == [-1, 1]
        if opposite and form.kinds == {"value"}:
            return self.related("equal", *(track for _, track in form.terms))
        terms = tuple((kind, track, int(n)) for (kind, track), n in form.terms.items())
        atom = Linear(terms, op, constant, modulus)
        self.origins[atom] = self.at
        return atom

    def _against_constant(self, form: Form, op: str, limit: int) -> Formula:
        """`form` is plus or minus a gap, or a sum of numbers that are known a level at a time."""
        ((kind, subject), times), *others = form.terms.items()
        if times < 0:
            mirrored = self.test(form * -1 + (limit if op == "==" else limit + 1), op)
            return mirrored if op == "==" else negation(mirrored)
        if kind == "gap":
            above, reached = (self._atom(form * -1, "<=", -n) for n in (limit + 1, limit))
            return both(negation(above), reached) if op == "==" else negation(above)
        if limit > AUTOMATON_LEVELS:
            raise self.irregular(f"compares with a value past {AUTOMATON_LEVELS}")

        def first(value: int) -> Formula:
            return whole(subject.level(value) if op == "==" else subject.below(value + 1))

        rest, values = Form(-limit, dict(others)), range(limit // times + 1)
        return either(
            both(first(value), self.test(rest + Form(value * times), op))
            for value in (values if others else [limit])
        )

    def _index_against_value(self, form: Form, op: str) -> Formula:
        """An index k against a number. It is exact below 8; past that, k <= digit(k - 4) + 3."""
        values = Form(form.constant, {k: n for k, n in form.terms.items() if k[0] in VALUES})
        counted = form - values
        error = self.irregular("is not a regular relation", values, ride=counted.kinds <= COUNTS)
        if op != "<=" or counted.kinds != {"index"} or len(counted.terms) != 1:
            raise error
        if error.choices:
            error.choices.append(dict.fromkeys(error.choices[0], PLAIN))
            raise error
        ((key, times),) = counted.terms.items()
        if times < 0:
            return negation(self._index_against_value(form * -1 + 1, op))
        index, lower = measured(*key), self.fresh()
        self.approximations += 1
        small = [
            both(self.test(index - k, "=="), self.test(values + int(k * times), op))
            for k in range(8)
        ]
        large = self.test(Form(8) - index, op)
        four_below = is_digit(lower), self.test(measured("index", lower) + 4 - index, "==")
        roomy = self.test(values + (measured("value", lower) + 3) * times, op)
        return Between(
            either([*small, exists([lower], [*four_below, roomy])]),
            either([*small, both(large, self.test(values + int(8 * times), op))]),
        )

    def track(self, form: Form) -> Cases[str]:
        """A track that holds the form. There is no case where the form is negative."""
        if (name := form.only("value")) is not None:
            return [Case(name)]
        if not form.kinds <= VALUES:
            raise self.irregular("uses an index, a count or a Grundy value as a heap")
        name = self.fresh()
        for term, heap in self.term_of.items():
            if form == measured("value", heap) - measured("value", term):
                return [Case(name, (name,), (self.related("without", heap, term, name),))]
        if form.terms or form.constant < 0:
            return [Case(name, (name,), (self.test(form - measured("value", name), "=="),))]
        if int(form.constant).bit_length() > AUTOMATON_CONSTANT_BITS:
            raise self.irregular(f"has a constant of over {AUTOMATON_CONSTANT_BITS:,} bits")
        word = relations.constant(self.radix, tuple(self.numeration.figures(int(form.constant))))
        return [Case(name, (name,), (Fixed(word, (name,), "constant"),))]

    def tracks(self, *forms: Form) -> Cases[tuple[str, ...]]:
        cases: Cases[tuple[str, ...]] = [Case(())]
        for form in forms:
            (last,), (case,) = self.track(form), cases
            cases = [
                Case((*case.value, last.value), case.bound + last.bound, case.needs + last.needs)
            ]
        return cases

    def named(self, cases: Cases[Form]) -> Cases[Form]:
        """Several cases as one, on a track of its own, if none can be negative."""
        values = [case.value for case in cases]
        fits = all(v.never_negative and v.denominator == 1 and v.kinds <= VALUES for v in values)
        if len(cases) < 2 or not fits or not any(value.terms for value in values):
            return cases
        value = measured("value", name := self.fresh(*values))
        self.few[name] = lambda: list(map(int, self.values_of(*values)))
        options = either(case.holds(self.test(case.value - value, "==")) for case in cases)
        return [Case(value, (name,), (options,))]

    def held(self, form: Form) -> Cases[Form]:
        """The same value on a track of its own, so that what reads it need not add."""
        if not form.terms or form.only("value") or form.denominator > 1 or form.kinds - VALUES:
            return [Case(form)]
        self.named_arguments += 1

        def by_sign(negative: bool) -> Cases[Form]:
            (case,) = self.track(form * -1 - 1 if negative else form)
            value = measured("value", case.value)
            return [Case(value * -1 - 1 if negative else value, case.bound, case.needs)]

        return then(self.signed(form), by_sign)

    def signed(self, form: Form) -> Cases[bool]:
        """Whether the form is negative."""
        negative = self.test(form, "<")
        return [Case(False, (), (negation(negative),)), Case(True, (), (negative,))]

    def floor(self, form: Form) -> Cases[Form]:
        if form.denominator == 1 or not form.terms:
            return [Case(Form(floor(form.constant), form.terms))]
        if Form(0, form.terms).never_negative:
            whole = floor(form.constant)
            return then(self._natural_floor(form - whole), lambda part: [Case(part + whole)])

        def by_sign(negative: bool) -> Cases[Form]:
            if not negative:
                return self._natural_floor(form)
            ceiling = form * -1 + Form(1 - Fraction(1, form.denominator))
            return then(self._natural_floor(ceiling), lambda size: [Case(size * -1)])

        return then(self.signed(form), by_sign)

    def _natural_floor(self, form: Form) -> Cases[Form]:
        name, scale = self.fresh(form), form.denominator
        needs: tuple[Formula, ...] = ()
        quotient = measured("value", name)
        if form.kinds <= COUNTS:
            stride = form.unit.denominator
            quotient = measured("index", name) * Fraction(1, stride)
            needs = is_digit(name), self.congruent(measured("index", name), stride)
        rest = (form - quotient) * scale
        needs += self.test(rest * -1, "<="), self.test(rest - (scale - 1), "<=")
        return [Case(quotient, (name,), needs)]

    def remainder(self, form: Form, modulus: int) -> Cases[Form]:
        """Of a form whose value is whole, by a positive modulus."""
        if modulus <= _SMALL_MODULUS or not form.kinds <= VALUES:
            if modulus > AUTOMATON_LEVELS:
                raise self.irregular(f"divides an index or a count by more than {AUTOMATON_LEVELS}")
            return [Case(Form(r), (), (self.congruent(form - r, modulus),)) for r in range(modulus)]
        rest = measured("value", name := self.fresh(form))
        self.few[name] = lambda: range(modulus if modulus <= FEW_VALUES else 0)
        needs = self.test(rest - modulus, "<"), self.congruent(form - rest, modulus)
        return [Case(rest, (name,), needs)]
