"""What the properties of `Fibnim/Games/` unfold to."""
# ruff: noqa: RUF001

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from typing import TypeAlias

from fibnim.kernel.lean.declarations import GameRules
from fibnim.kernel.lean.printing import for_naturals, quantified
from fibnim.kernel.lean.terms import Term, bind, joined, name, number, term

Numbers: TypeAlias = Sequence[Term]
AtPosition: TypeAlias = Callable[..., Term]
Property: TypeAlias = Callable[[Sequence[Numbers]], Term]

YES, NO, ZERO = term("True"), term("False"), number(0)
# No name of a user's starts so.
_V, _W, RESIDUE = "#v", "#w", "#r"


def natural(numbers: Numbers) -> Term:
    return joined("∧", *(term("≤", 0, each) for each in numbers), YES)


def before(earlier: Numbers, later: Numbers) -> Term:
    if not earlier:
        return NO
    first, second = earlier[0], later[0]
    tied = term("∧", term("=", first, second), before(earlier[1:], later[1:]))
    return term("∧", term("≤", 0, first), term("∨", term("<", first, second), tied))


def is_function(relation: str, parameters: Sequence[str]) -> Term:
    def has(value: str) -> Term:
        return term(relation, name(value), *map(name, parameters))

    other = term("→", term("<", name(_W), name(_V)), term("¬", term("∧", has(_V), has(_W))))
    some = quantified("∃", _V, term("≤", 0, name(_V)), has(_V))
    return for_naturals(parameters, term("∧", some, for_naturals([_V, _W], other)))


@dataclass(frozen=True)
class GameObligations:
    """`given` and each of `measure` are heads, for those parts of the rules at any position."""

    rules: GameRules
    given: str
    measure: Sequence[str]

    @property
    def here(self) -> list[Term]:
        return [name(each) for each in self.rules.parameters]

    def legal(self, numbers: Numbers) -> Term:
        return term("∧", natural(numbers), term(self.given, *numbers))

    def descends(self) -> Term:
        def lower(part: Numbers) -> Term:
            there, here = ([term(m, *at) for m in self.measure] for at in (part, self.here))
            return term("∧", self.legal(part), before(there, here))

        return self.always(self._each_part(lower))

    def never_splits(self) -> Term:
        return self.always(self._never(lambda parts: YES if len(parts) > 1 else NO))

    def won_at(self, here: Term, won: AtPosition) -> Term:
        misere = self.rules.game.misere

        def lost(parts: Sequence[Numbers]) -> Term:
            return term("¬", won(*parts[0])) if parts else NO if misere else YES

        stuck = self._never(lambda _: YES) if misere else NO
        return term("↔", here, term("∨", self._can_leave(lost), stuck))

    def value_at(self, here: Term, value: AtPosition) -> Term:
        def worth(total: str, parts: Sequence[Numbers]) -> Term:
            return term("=", joined("xor", *starmap(value, parts)) if parts else ZERO, name(total))

        lesser = term("→", term("<", name(_W), name(_V)), self._can_leave(partial(worth, _W)))
        halves = term("∧", self._never(partial(worth, _V)), for_naturals([_W], lesser))
        return bind("let", _V, here, halves)

    def by_residue(self, top: str, modulus: str, formula: str, *, truth: bool) -> Term:
        """The heads are of the residue's number and modulus, and of the solution in its terms."""
        n, m, r = term(top, *self.here), term(modulus, *self.here), name(RESIDUE)

        def near(part: Numbers) -> Term:
            left = term(top, *part)
            within = term("≤", left, n), term("≤", n, term("+", left, m))
            return joined("∧", term("=", term(modulus, *part), m), *within)

        def after(*part: Term) -> Term:
            low = term("-", term("+", r, term(top, *part)), n)
            return term(formula, term("if", term("<", low, 0), term("+", low, m), low), *part)

        here = term(formula, r, *self.here)
        valued = term("∧", term("≤", 0, here), self.value_at(here, after))
        possible = term("<", r, m), term("∨", term("=", n, r), term("≤", term("+", r, m), n))
        holds = joined("→", *possible, self.won_at(here, after) if truth else valued)
        parts = term("≤", 0, n), term("<", 0, m), self._each_part(near)
        return self.always(joined("∧", *parts, for_naturals([RESIDUE], holds)))

    def is_octal(self, rules: Sequence[tuple[int, int]]) -> Term:
        def allows(a: Term, b: Term) -> Term:
            empty = term("=", a, 0), term("=", b, 0)
            both = term("∧", term("<", 0, a), term("<", 0, b))
            shapes = term("∧", *empty), term("¬", term("↔", *empty)), both
            ways = (
                term("∧", term("=", term("+", term("+", a, b), take), self.here[0]), shapes[parts])
                for take, parts in rules
            )
            return joined("∧", term("≤", 0, a), term("≤", 0, b), joined("∨", *ways, NO))

        def heaps(parts: Sequence[Numbers]) -> list[Term]:
            return [*(part[0] for part in parts), ZERO, ZERO][:2]

        def stray(parts: Sequence[Numbers]) -> Term:
            return term("¬", term("∧", NO if len(parts) > 2 else YES, allows(*heaps(parts))))

        def leaves_them(parts: Sequence[Numbers]) -> Term:
            one, other = heaps(parts)
            orders = (name(_V), name(_W)), (name(_W), name(_V))
            return term(
                "∨", *(term("∧", term("=", one, a), term("=", other, b)) for a, b in orders)
            )

        made = term("→", allows(name(_V), name(_W)), self._can_leave(leaves_them))
        return self.always(term("∧", self._never(stray), for_naturals([_V, _W], made)))

    def always(self, body: Term) -> Term:
        return for_naturals(self.rules.parameters, term("→", self.rules.given, body))

    def _each_part(self, holds: Callable[[Numbers], Term]) -> Term:
        return self._never(lambda parts: term("¬", joined("∧", *map(holds, parts), YES)))

    def _never(self, holds: Property) -> Term:
        return term("¬", self._can_leave(holds))

    def _can_leave(self, holds: Property) -> Term:
        def leaves(move: Term) -> Term:
            if move.head == ".each":
                (low, high, rest), step = move.args, name(move.name)
                ends = term("≤", low, step), term("<", step, high)
                return quantified("∃", move.name, *ends, leaves(rest))
            if move.head == ".when":
                return term("∧", move.args[0], leaves(move.args[1]))
            return holds([part.args for part in move.args[0].args])

        return joined("∨", *map(leaves, self.rules.moves), NO)
