"""A table of constants, as in `(0, 1, 0, 2)[i]`, is a function with an ordinary body."""

from collections.abc import Sequence
from functools import lru_cache

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.language.tree import ConstantTable, Kind, Name, Number, Tree, all_of, apply

_INDEX = Name("i")


@lru_cache(maxsize=256)
def constant_table(entries: tuple[int, ...]) -> ConstantTable:
    if len(entries) > limits.CONSTANT_TABLE:
        raise LimitExceeded(f"a table has at most {limits.CONSTANT_TABLE:,} entries; split it")
    inside = all_of(apply("<=", 0, _INDEX), apply("<", _INDEX, len(entries)))
    body = apply("if", inside, _bisected(entries, 0), apply("//", 0, 0))
    return ConstantTable("table", ("i",), Kind.INTEGER, body, least=min(entries), entries=entries)


def _bisected(entries: Sequence[int], start: int) -> Tree:
    if len(set(entries)) == 1:
        return Number(entries[0])
    half = len(entries) // 2
    lower, upper = _bisected(entries[:half], start), _bisected(entries[half:], start + half)
    return apply("if", apply("<", _INDEX, start + half), lower, upper)
