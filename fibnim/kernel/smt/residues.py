"""Division by a term that is not constant, in linear arithmetic.

x // m becomes a new name q, and x % m becomes x - z, where the new name z stands for q * m. The
solvers are told only linear consequences of that. So whatever they prove holds of the real thing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count, product

from fibnim.language.kinds import kind_of
from fibnim.language.normal_form import normal
from fibnim.language.tree import (
    TRUE,
    Apply,
    Endless,
    Kind,
    Loop,
    Name,
    Number,
    Over,
    Tree,
    all_of,
    any_of,
    apply,
    children,
    free_names,
    implies,
    substitute,
    walk,
    with_children,
)

MOST_TOGETHER = 3
_NEAR, _MOST_IN_A_CONDITION = 2, 3


@dataclass(frozen=True)
class _Multiple:
    """Wherever it `applies`, `modulus` is positive and `value` is `quotient` times that."""

    value: Tree
    quotient: Tree
    modulus: Tree
    applies: Tree

    def times(self, number: int) -> Tree:
        return apply("*", number, self.modulus)


def has_residues(tree: Tree) -> bool:
    return any(map(_is_division, walk(tree)))


def linearised(goal: Tree, together: int, quotients: Sequence[str]) -> Tree:
    """A goal that is true everywhere only if `goal` is.

    It says how up to `together` multiples of a modulus lie to one another. Each name in
    `quotients` gives one more multiple of each divisor of a `//`.
    """
    residues = _Residues(goal, together)
    named = residues.named(goal)
    for division in filter(_is_division, walk(goal)):
        dividend, modulus = children(division)
        if not residues.multiples[normal(modulus)]:
            # A loop's name is in every dividend. Its values may still be near the rest of one.
            rest = substitute(dividend, dict.fromkeys(residues.bound, Number(0)))
            residues.named(apply("%", rest, modulus))
        for name in quotients if division == apply("//", dividend, modulus) else ():
            residues.named(apply("*", Name(name), modulus))
    return implies(all_of(*residues.facts, *residues.spacing()), residues.near(named, True))


def _is_division(tree: Tree) -> bool:
    return (
        isinstance(tree, Apply)
        and tree.op in ("//", "%")
        and not isinstance(tree.args[1], Number)
        and all(kind_of(arg) is Kind.INTEGER for arg in tree.args)
    )


class _Residues:
    """Multiples are grouped by the normal form of their modulus, which is only a guide."""

    def __init__(self, goal: Tree, together: int) -> None:
        moduli = (normal(children(node)[1]) for node in walk(goal) if _is_division(node))
        self.multiples: dict[Tree, dict[Tree, _Multiple]] = {modulus: {} for modulus in moduli}
        self.facts: list[Tree] = []
        self.bound = {node.name for node in walk(goal) if isinstance(node, Loop)}
        self._together, self._numbers = together, count()
        remainders = (n.args[1] for n in walk(goal) if isinstance(n, Apply) and n.op == "%")
        constants = (each for each in remainders if isinstance(each, Number) and each.value > 1)
        self._divisors = list(dict.fromkeys(constants)) if together == MOST_TOGETHER else []
        self._taken = {*self.bound, *free_names(goal)}

    def named(self, tree: Tree) -> Tree:
        """With new names for the divisions and multiples that no loop's name reaches."""
        result = with_children(tree, self.named)
        if (operands := self._operands(result)) is None or self.bound & set(free_names(tree)):
            return result
        other, modulus = operands
        if not _is_division(result):
            return self._multiple(apply("*", other, modulus), modulus, other).value
        below = self._multiple(apply("//", other, modulus), modulus, self._new_name())
        self.facts.append(implies(apply(">", modulus, 0), _is_just_below(below, other)))
        return _divided(result, below)

    def spacing(self) -> Iterator[Tree]:
        """A multiple is a small one, or else lies beyond those. It has its modulus's divisors."""
        for group in self.multiples.values():
            for each in _combined(list(group.values()), self._together):
                ways = (
                    all_of(apply(op, each.quotient, j), apply(op, each.value, each.times(j)))
                    for j in range(-_NEAR - 1, _NEAR + 2)
                    for op in ["<=" if j < -_NEAR else ">=" if j > _NEAR else "=="]
                )
                yield implies(each.applies, any_of(*ways))
            for each, divisor in product(group.values(), self._divisors):
                of_modulus, of_value = (apply("%", x, divisor) for x in (each.modulus, each.value))
                divides = all_of(each.applies, apply("==", of_modulus, 0))
                yield implies(divides, apply("==", of_value, 0))

    def near(self, tree: Tree, wanted: bool) -> Tree:
        """Inside a loop, a condition has the `wanted` value only if each of its divisions and
        multiples is next to a known multiple, which then gives its value.
        """
        match tree:
            case Apply("and" | "or"):
                return with_children(tree, lambda part: self.near(part, wanted))
            case Apply("not", (inside,)):
                return apply("not", self.near(inside, not wanted))
            case Over("all" | "any") | Endless("all" | "any"):
                return replace(tree, body=self.near(tree.body, wanted))
        if wanted:
            return self._by_neighbours(tree, _MOST_IN_A_CONDITION)
        return apply("not", self._by_neighbours(apply("not", tree), _MOST_IN_A_CONDITION))

    def _by_neighbours(self, condition: Tree, depth: int) -> Tree:
        found = [
            (node, pair) for node in _outside_loops(condition) if (pair := self._operands(node))
        ]
        if not found or not depth:
            return condition
        term, (other, modulus) = found[0]
        known = [_Multiple(Number(0), Number(0), modulus, apply(">", modulus, 0))]
        known += _combined(list(self.multiples[normal(modulus)].values()), self._together - 1)
        ways = []
        for each, j in product(known, (-1, 0, 1)):
            value: Tree = apply("+", each.value, each.times(j))
            quotient = apply("+", each.quotient, j)
            neighbour = replace(each, value=value, quotient=quotient)
            fits: Tree = apply("==", other, quotient)
            if _is_division(term):
                fits, value = _is_just_below(neighbour, other), _divided(term, neighbour)
            rest = self._by_neighbours(_replaced(condition, term, value), depth - 1)
            ways.append(all_of(each.applies, _same(each.modulus, modulus), fits, rest))
        return any_of(*ways)

    def _operands(self, tree: Tree) -> tuple[Tree, Tree] | None:
        """Of a division by a modulus or a product with one, which comes last."""
        match tree:
            case Apply("*", (Number(), _) | (_, Number())):
                return None
            case Apply(op, (left, right)) if op == "*" or _is_division(tree):
                if kind_of(tree) is Kind.INTEGER and normal(right) in self.multiples:
                    return left, right
                if kind_of(tree) is Kind.INTEGER and op == "*" and normal(left) in self.multiples:
                    return right, left
        return None

    def _multiple(self, key: Tree, modulus: Tree, quotient: Tree) -> _Multiple:
        made = _Multiple(self._new_name(), quotient, modulus, apply(">", modulus, 0))
        return self.multiples[normal(modulus)].setdefault(key, made)

    def _new_name(self) -> Name:
        names = (f"_multiple_{number}" for number in self._numbers)
        return Name(next(name for name in names if name not in self._taken))


def _combined(multiples: Sequence[_Multiple], most: int) -> Iterator[_Multiple]:
    """Their sums and differences, up to `most` at a time."""
    for size in range(1, most + 1):
        for first, *others in combinations(multiples, size):
            applies = all_of(first.applies, *(_same(o.modulus, first.modulus) for o in others))
            for signs in product("+-", repeat=len(others)):
                value, quotient = first.value, first.quotient
                for sign, other in zip(signs, others, strict=True):
                    value = apply(sign, value, other.value)
                    quotient = apply(sign, quotient, other.quotient)
                yield _Multiple(value, quotient, first.modulus, applies)


def _outside_loops(tree: Tree) -> Iterator[Tree]:
    """Children before their parents."""
    if not isinstance(tree, Loop):
        yield from (node for child in children(tree) for node in _outside_loops(child))
        yield tree


def _replaced(tree: Tree, old: Tree, new: Tree) -> Tree:
    if tree == old or isinstance(tree, Loop):
        return new if tree == old else tree
    return with_children(tree, lambda part: _replaced(part, old, new))


def _same(one: Tree, other: Tree) -> Tree:
    return TRUE if one == other else apply("==", one, other)


def _divided(division: Tree, below: _Multiple) -> Tree:
    assert isinstance(division, Apply)
    return below.quotient if division.op == "//" else apply("-", division.args[0], below.value)


def _is_just_below(multiple: _Multiple, dividend: Tree) -> Tree:
    following = apply("+", multiple.value, multiple.modulus)
    return all_of(apply("<=", multiple.value, dividend), apply("<", dividend, following))
