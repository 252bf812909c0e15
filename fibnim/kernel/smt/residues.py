"""Division by a term that is not constant, in linear arithmetic.

x // m becomes a new name q, and x % m becomes x - z, where the new name z stands for q * m. The
solvers are told only linear consequences of that. So whatever they prove holds of the real thing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations, product

from fibnim.language.kinds import kind_of
from fibnim.language.tree import (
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
    free_names,
    implies,
    unused_name,
    walk,
    with_children,
)

_NEAR = 2


@dataclass(frozen=True)
class _Multiple:
    """`value` is `quotient` times `modulus`, wherever that is positive."""

    value: Tree
    quotient: Tree
    modulus: Tree


def has_residues(tree: Tree) -> bool:
    return any(map(_is_division, walk(tree)))


def linearised(goal: Tree, together: int, quotients: Sequence[str]) -> Tree:
    """A goal that is true everywhere only if `goal` is.

    It says how up to `together` multiples of a modulus lie to one another. Each name in
    `quotients` gives one more multiple of each modulus.
    """
    residues = _Residues(goal)
    goal = residues.named(goal)
    for name, modulus in product(quotients, residues.moduli):
        residues.named(apply("*", Name(name), modulus))
    return implies(all_of(*residues.facts, *residues.spacing(together)), residues.near(goal, True))


def _is_division(tree: Tree) -> bool:
    return (
        isinstance(tree, Apply)
        and tree.op in ("//", "%")
        and not isinstance(tree.args[1], Number)
        and all(kind_of(arg) is Kind.INTEGER for arg in tree.args)
    )


class _Residues:
    def __init__(self, goal: Tree) -> None:
        divisions = (node for node in walk(goal) if isinstance(node, Apply) and _is_division(node))
        self.moduli = list(dict.fromkeys(division.args[1] for division in divisions))
        self.facts: list[Tree] = []
        self._multiples: dict[tuple[str, Tree, Tree], _Multiple] = {}
        self._bound = {node.name for node in walk(goal) if isinstance(node, Loop)}
        self._taken = [goal, *map(Name, self._bound)]

    def named(self, tree: Tree) -> Tree:
        """With new names for the divisions and multiples that no loop's name reaches."""
        result = with_children(tree, self.named)
        if not isinstance(result, Apply) or self._bound & set(free_names(tree)):
            return result
        if _is_division(result):
            dividend, modulus = result.args
            below = self._multiple("//", dividend, modulus)
            self.facts.append(implies(apply(">", modulus, 0), _is_just_below(below, dividend)))
            return below.quotient if result.op == "//" else apply("-", dividend, below.value)
        match tree:
            case Apply("*", (left, right)) if kind_of(tree) is Kind.INTEGER:
                if not isinstance(left, Number) and not isinstance(right, Number):
                    if right in self.moduli:
                        return self._multiple("*", *result.args).value
                    if left in self.moduli:
                        return self._multiple("*", *reversed(result.args)).value
        return result

    def _multiple(self, op: str, other: Tree, modulus: Tree) -> _Multiple:
        if (op, other, modulus) not in self._multiples:
            value, quotient = (
                Name(unused_name(f"_{role}_{len(self._multiples)}", *self._taken))
                for role in ("multiple", "quotient")
            )
            made = _Multiple(value, other if op == "*" else quotient, modulus)
            self._multiples[op, other, modulus] = made
        return self._multiples[op, other, modulus]

    def spacing(self, together: int) -> Iterator[Tree]:
        """A sum or difference of multiples is one too: it is a small one, or beyond those."""
        for size in range(1, together + 1):
            for first, *others in combinations(self._multiples.values(), size):
                modulus = first.modulus
                same = (apply("==", o.modulus, modulus) for o in others if o.modulus != modulus)
                applies = all_of(apply(">", modulus, 0), *same)
                for signs in product("+-", repeat=len(others)):
                    value, quotient = first.value, first.quotient
                    for sign, other in zip(signs, others, strict=True):
                        value = apply(sign, value, other.value)
                        quotient = apply(sign, quotient, other.quotient)
                    ways = (
                        all_of(apply(op, quotient, j), apply(op, value, apply("*", j, modulus)))
                        for j in range(-_NEAR - 1, _NEAR + 2)
                        for op in ["<=" if j < -_NEAR else ">=" if j > _NEAR else "=="]
                    )
                    yield implies(applies, any_of(*ways))

    def near(self, tree: Tree, wanted: bool) -> Tree:
        """Inside a loop, a condition has the `wanted` value only if each dividend in it lies next
        to a known multiple. There its quotient is known.
        """
        match tree:
            case Apply("and" | "or"):
                return with_children(tree, lambda part: self.near(part, wanted))
            case Apply("not", (inside,)):
                return apply("not", self.near(inside, not wanted))
            case Over("all" | "any") | Endless("all" | "any"):
                return replace(tree, body=self.near(tree.body, wanted))
        needs: list[Tree] = []
        condition = self._by_neighbours(tree, needs)
        return all_of(*needs, condition) if wanted else implies(all_of(*needs), condition)

    def _by_neighbours(self, tree: Tree, needs: list[Tree]) -> Tree:
        if isinstance(tree, Loop):
            return tree
        tree = with_children(tree, lambda part: self._by_neighbours(part, needs))
        if not isinstance(tree, Apply) or not _is_division(tree):
            return tree
        dividend, modulus = tree.args
        known = [each for each in self._multiples.values() if each.modulus == modulus]
        neighbours = [
            _Multiple(
                apply("+", each.value, apply("*", j, modulus)),
                apply("+", each.quotient, j),
                modulus,
            )
            for each in [*known, _Multiple(Number(0), Number(0), modulus)]
            for j in (-1, 0, 1)
        ]
        needs.append(any_of(*(_is_just_below(each, dividend) for each in neighbours)))

        def choose(otherwise: Tree, each: _Multiple) -> Tree:
            value = each.quotient if tree.op == "//" else apply("-", dividend, each.value)
            return apply("if", _is_just_below(each, dividend), value, otherwise)

        return reduce(choose, neighbours, Number(0))


def _is_just_below(multiple: _Multiple, dividend: Tree) -> Tree:
    following = apply("+", multiple.value, multiple.modulus)
    return all_of(apply("<=", multiple.value, dividend), apply("<", dividend, following))
