"""What a guesser sees: positions with their values, and any formula evaluated at all of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial, reduce
from itertools import combinations, pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fibnim.language.definedness import defined
from fibnim.language.tree import (
    Apply,
    Call,
    ConstantTable,
    Function,
    Name,
    Number,
    Over,
    Tree,
    Truth,
)
from fibnim.numerals.numeration import Numeration

Array: TypeAlias = NDArray[Any]

UNKNOWN = -1
"""In a box of values, a position that is not meant or not tabulated."""

_BITS = 40


def _isqrt(numbers: Array) -> Array:
    return np.sqrt(np.maximum(numbers, 0)).astype(np.int64)


# Each is total, and is right wherever the language gives a value of moderate size.
OPERATIONS: Mapping[str, Callable[..., Array]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "neg": np.negative, "abs": np.abs,
    "//": lambda a, b: a // np.where(b == 0, 1, b), "%": lambda a, b: a % np.where(b == 0, 1, b),
    "**": lambda a, b: a ** np.clip(b, 0, _BITS), "isqrt": _isqrt,
    "floor_phi": lambda n: (n + np.where(n < 0, -1 - _isqrt(5 * n * n), _isqrt(5 * n * n))) // 2,
    "&": np.bitwise_and, "|": np.bitwise_or, "xor": np.bitwise_xor,
    "min": np.minimum, "max": np.maximum, "gcd": np.gcd,
    "==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal,
    ">": np.greater, ">=": np.greater_equal, "not": np.logical_not, "if": np.where,
    "and": lambda *parts: reduce(np.logical_and, parts),
    "or": lambda *parts: reduce(np.logical_or, parts),
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Positions:
    """`values` are truths, true at the P-positions, or else numbers.

    No move changes a parameter. `numeration` is the one that the user chose. `alone` gives one
    heap's Grundy values in normal play, with every other heap at its least.
    """

    columns: Mapping[str, Array]
    values: Array
    parameters: tuple[str, ...] = ()
    numeration: Numeration | None = None
    alone: "Callable[[str], Positions | None]" = lambda heap: None

    def __len__(self) -> int:
        return len(self.values)

    @property
    def of_truths(self) -> bool:
        return bool(self.values.dtype == bool)

    @property
    def heaps(self) -> list[Tree]:
        return [Name(name) for name in self.columns if name not in self.parameters]

    @property
    def names(self) -> list[Tree]:
        return [Name(name) for name in self.columns]

    @cached_property
    def box(self) -> Array:
        box = np.full([column.max() + 1 for column in self.columns.values()], UNKNOWN)
        box[tuple(self.columns.values())] = self.values
        return box

    @property
    def reach(self) -> str:
        return ", ".join(f"{name} <= {column.max():,}" for name, column in self.columns.items())

    @cached_property
    def symmetric(self) -> bool:
        """There are several heaps, and their order does not matter."""
        return len(self.heaps) > 1 and set(pairwise(self.heaps)) <= set(self.swaps)

    @cached_property
    def swaps(self) -> list[tuple[Tree, Tree]]:
        """The pairs of heaps that may change places."""
        axis = self.names.index
        return [
            (one, other)
            for one, other in combinations(self.heaps, 2)
            if np.array_equal(self.box, self.box.swapaxes(axis(one), axis(other)))
        ]

    @cached_property
    def heights(self) -> Array:
        """The largest heap of each position."""
        return np.max([self.of(heap) for heap in self.heaps], axis=0)  # type: ignore[no-any-return]

    def where(self, kept: Array) -> "Positions":
        columns = {name: column[kept] for name, column in self.columns.items()}
        return replace(self, columns=columns, values=self.values[kept])

    def with_values(self, values: Array) -> "Positions":
        return replace(self, values=values)

    def sample(self, size: int) -> Array:
        """The indices of about `size` positions: low ones, rare values, their neighbours, any."""
        if len(self) <= size:
            return np.arange(len(self))
        order, share = np.random.default_rng(0).permutation(len(self)), size // 4
        lowest = np.argsort(sum(self.columns.values()), kind="stable")[:share]
        rare = order[(self.values == (self.of_truths and self.values.mean() < 0.5))[order]][:share]
        beside = np.clip([*(rare[::2] + 1), *(rare[1::2] - 1)], 0, len(self) - 1)
        return np.unique(np.concatenate([lowest, rare, beside, order[:share]]).astype(int))

    def of(self, tree: Tree, seen: dict[int, Array] | None = None) -> Array:
        """Its value at each position, or any value where it has none.

        Trees that share parts, and that outlive it, may share `seen`.
        """
        found = _evaluated(tree, self.columns, {} if seen is None else seen)
        return found if np.ndim(found) else np.full(len(self), found)

    def misfits(self, formula: Tree) -> Array:
        return (self.of(formula) != self.values) | ~self.of(defined(formula, eager=True))  # type: ignore[no-any-return]

    def fits(self, formula: Tree) -> bool:
        return not self.misfits(formula).any()

    def along(self, term: Tree) -> Array | None:
        """The value for each value of a natural `term`, if that is all that it depends on."""
        at = self.of(term)
        if at.min() < 0:
            return None
        sequence = np.full(at.max() + 1, UNKNOWN)
        sequence[at] = self.values
        return sequence if np.array_equal(sequence[at], self.values) else None


def _evaluated(tree: Tree, columns: Mapping[str, Array], seen: dict[int, Array]) -> Any:
    match tree:
        case Name(name):
            return columns[name]
        case Number(value) | Truth(value):
            return value
        case Over("all", name, Number(low), high, body):
            # The guessers loop only over the bits of a number.
            top = _evaluated(high, columns, seen)
            steps = (
                (k >= top) | _evaluated(body, {**columns, name: np.array(k)}, {})
                for k in range(low, _BITS)
            )
            return reduce(np.logical_and, steps)
    assert isinstance(tree, Apply | Call)
    if id(tree) not in seen:
        args = [_evaluated(arg, columns, seen) for arg in tree.args]
        operation = (
            OPERATIONS[tree.op] if isinstance(tree, Apply) else partial(called, tree.function)
        )
        seen[id(tree)] = operation(*args)
    return seen[id(tree)]


def called(function: Function, numbers: Array) -> Array:
    """A table of constants, or a function of one numeral, at each of `numbers`."""
    if isinstance(function, ConstantTable):
        return np.take(function.entries, numbers, mode="clip")
    listed = _listed(function, 1 << int(np.max(numbers)).bit_length())
    return np.take(listed, numbers, mode="clip")


@lru_cache(maxsize=64)
def _listed(function: Function, size: int) -> Array:
    assert function.value is not None
    # Those that have no value at 0 are given the one at 1.
    least = int(function.domain not in ("True", "heap >= 0"))
    return np.array([function.value(None, max(n, least)) for n in range(size)])
