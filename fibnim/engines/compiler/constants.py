"""Taking a tree's numbers out into a table, so that one routine serves many factors."""

from collections.abc import Iterable
from functools import cache

from fibnim.engines.compiler.arithmetic import LARGEST_SCALE, scaled
from fibnim.engines.compiler.assembler import Assembler, Code
from fibnim.engines.compiler.writer import TAKE
from fibnim.games.caps import Rule
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Name,
    Number,
    Tree,
    apply,
    operations,
    with_children,
)
from fibnim.language.written_rule import reply_tree

CONSTANTS = "constants"


class Constants:
    """Each number that is lifted from a tree leaves a name, which stands for one of `values`."""

    def __init__(self) -> None:
        self.values: tuple[int, ...] = ()
        self._name_of = cache(lambda value, beside=None: self._added(value))

    def lifted(self, tree: Tree) -> Tree:
        match tree:
            case Number(value) if value not in (0, 1) and abs(value) < 2**63:
                return self._name_of(value)
            case Apply(op, (left, Number(value))) if op in COMPARISONS and 0 < value < 2**63:
                # Such a bound often follows the factor, and may equal any other number at one.
                return Apply(op, (self.lifted(left), self._name_of(value, left)))
            case Apply("//" | "%" | "**" as op, (left, Number() as fixed)):
                # Dividing by a known number is several times faster.
                return Apply(op, (self.lifted(left), fixed))
            case Apply("**", (Number() as base, exponent)):
                return Apply("**", (base, self.lifted(exponent)))
        return with_children(tree, self.lifted)

    def each(self, trees: Iterable[Tree]) -> tuple[Tree, ...]:
        return tuple(map(self.lifted, trees))

    def reply_for(self, rule: Rule, *trees: Tree) -> Tree:
        return self.reply(rule) if "reply" in operations(*trees) else Number(0)

    def reply(self, rule: Rule) -> Tree:
        """As a tree of `TAKE`. It has the same form at every factor that is not huge."""
        tree = reply_tree(rule, Name(TAKE))
        match tree if isinstance(tree, Apply) and tree.op == "//" else apply("//", tree, 1):
            case Apply(_, (Apply("*", (Number(top), Name())), Number(bottom))):
                if bottom <= top <= LARGEST_SCALE:
                    return scaled(Name(TAKE), top, bottom, self._added)
        return self.lifted(tree)

    def _added(self, value: int) -> Name:
        self.values += (value,)
        return _name(len(self.values) - 1)


def read_constants(m: Assembler, count: int) -> dict[Tree, Code]:
    return {_name(place): m.read(CONSTANTS, 64, place) for place in range(count)}


def _name(place: int) -> Name:
    return Name(f"#{place}")
