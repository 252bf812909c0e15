"""A statement: a premise, a conclusion, and the range of each free name."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded, Undefined
from fibnim.integers import brief
from fibnim.language.functions import FUNCTIONS, Kind, Source
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import sources
from fibnim.language.parser import parse
from fibnim.language.printing import text_of
from fibnim.language.tree import (
    TRUE,
    Apply,
    Name,
    Over,
    Tree,
    children,
    free_names,
    has_loop,
    substitute,
    with_children,
)
from fibnim.reading import did_you_mean, quoted, read_integer

Span: TypeAlias = tuple[int, int | None]


@dataclass(frozen=True)
class Variable:
    """`high` is None unless it was given; then the sweep's bound decides it."""

    name: str
    low: int
    high: int | None
    is_index: bool

    def admits(self, value: int) -> bool:
        return self.low <= value and (self.high is None or value <= self.high)

    def __str__(self) -> str:
        if self.high is None:
            return f"{self.name} >= {brief(self.low)}"
        return f"{self.name} in {brief(self.low)}..{brief(self.high)}"


@dataclass(frozen=True)
class Statement:
    """For all `variables` in their ranges: if `given`, then `holds`. Heaps come first."""

    given: Tree
    holds: Tree
    variables: tuple[Variable, ...]

    @cached_property
    def key(self) -> tuple[Tree, Tree, tuple[int, ...]]:
        """Equal for statements that differ only in their names and upper bounds."""
        names = free_names(self.holds, self.given)
        renamed = {name: Name(f"_{place}") for place, name in enumerate(names)}
        lows = {variable.name: variable.low for variable in self.variables}
        return (
            _rename_loops(substitute(self.given, renamed), 0),
            _rename_loops(substitute(self.holds, renamed), 0),
            tuple(lows[name] for name in names),
        )

    @cached_property
    def sources(self) -> set[Source]:
        return sources(self.given, self.holds)

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    @property
    def domain(self) -> str:
        return ", ".join(map(str, self.variables)) or "no variables"

    def with_ranges(self, ranges: Mapping[str, Span]) -> "Statement":
        """The same, with these ranges for any of the names that it has."""
        variables = tuple(
            replace(v, low=ranges[v.name][0], high=ranges[v.name][1]) if v.name in ranges else v
            for v in self.variables
        )
        return Statement(self.given, self.holds, variables)

    def names_from(self, other: "Statement") -> dict[str, str]:
        """Our name for each name of a statement with the same key."""
        theirs, ours = (free_names(each.holds, each.given) for each in (other, self))
        return dict(zip(theirs, ours, strict=True))

    def __str__(self) -> str:
        premise = "" if self.given == TRUE else f"given {text_of(self.given)}: "
        return premise + text_of(self.holds)


def read_statement(
    holds: str, given: str | None = None, ranges: Mapping[str, Span] | None = None
) -> Statement:
    """>>> statement = read_statement("digit(k) <= q + largest(n)")
    >>> statement.domain
    'n >= 1, k >= 0, q >= 1'
    """
    premise = TRUE if given is None else read_expression(given, Kind.TRUTH)
    statement = statement_of(read_expression(holds, Kind.TRUTH), premise)
    require_names(ranges or {}, statement.names)
    return statement.with_ranges(ranges or {})


def statement_of(holds: Tree, given: Tree = TRUE) -> Statement:
    """The statement whose names have their default ranges."""
    names = free_names(holds, given)
    if len(names) > limits.CLAIM_VARIABLES:
        raise LimitExceeded(
            f"a claim has at most {limits.CLAIM_VARIABLES} variables, and this has "
            f"{len(names)}; split it"
        )
    indices = _used_as("k", holds, given)
    heaps = _used_as("heap", holds, given)
    names.sort(key=lambda name: (name != "heap", name not in heaps or name in indices))
    variables = (
        Variable(name, 0 if name in indices else 1, None, name in indices) for name in names
    )
    return Statement(given, holds, tuple(variables))


def read_expression(text: str, kind: Kind) -> Tree:
    """Parse `text`, and refuse at once a constant that is too large to compute."""
    if not isinstance(text, str):
        raise InvalidInput(f"an expression is text, not {quoted(text)}; put it in quotes")
    tree = parse(text, kind)
    _require_small_constants(tree)
    return tree


def read_spans(ranges: object) -> dict[str, Span]:
    if not isinstance(ranges, Mapping):
        raise InvalidInput(f'ranges map names to ranges, as in n = "1..100", not {quoted(ranges)}')
    return {str(name): read_span(span, name) for name, span in ranges.items()}


def read_span(value: object, name: str) -> Span:
    """`A..B` with both ends included, `A..` for no upper end, or a pair."""
    ends = value.split("..") if isinstance(value, str) else value
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise InvalidInput(
            f"cannot read the range {quoted(value)} of {quoted(name)}; write 1..100, or 0.. "
            "to set only its start"
        )
    low = read_integer(ends[0], f"the start of the range of {quoted(name)}")
    if ends[1] is None or (isinstance(ends[1], str) and not ends[1].strip()):
        return low, None
    high = read_integer(ends[1], f"the end of the range of {quoted(name)}")
    if high < low:
        raise InvalidInput(f"the range {quoted(value)} is empty; put the smaller end first")
    return low, high


def require_names(ranges: Mapping[str, Span], names: list[str]) -> None:
    for name in ranges:
        if name not in names:
            hint = did_you_mean(name, names) or f"; the variables are {', '.join(names) or 'none'}"
            raise InvalidInput(f"a range is given for {quoted(name)}, which is no variable{hint}")


def _require_small_constants(tree: Tree) -> None:
    if free_names(tree) or sources(tree) or has_loop(tree):
        for child in children(tree):
            _require_small_constants(child)
        return
    try:
        with suppress(Undefined):
            evaluate(tree, None, {})
    except LimitExceeded as error:
        raise LimitExceeded(f"in {quoted(text_of(tree))}: {error}; use smaller numbers") from None


def _used_as(parameter: str, *trees: Tree) -> set[str]:
    """The free names that reach such a parameter through arithmetic alone."""
    found: set[str] = set()
    for tree in trees:
        if isinstance(tree, Apply) and tree.op in FUNCTIONS:
            for name, arg in zip(FUNCTIONS[tree.op].parameters, tree.args, strict=False):
                if name == parameter:
                    found |= _bare_names(arg)
        inside = _used_as(parameter, *children(tree))
        if isinstance(tree, Over) and tree.name in inside:
            # In sum(digit(i) for i in range(k)), k is an index too.
            inside = (inside - {tree.name}) | (_bare_names(tree.high) & set(free_names(tree)))
        found |= inside
    return found


def _bare_names(tree: Tree) -> set[str]:
    if isinstance(tree, Name):
        return {tree.name}
    if isinstance(tree, Apply) and (tree.op not in FUNCTIONS or tree.op in ("min", "max", "abs")):
        return {name for arg in tree.args for name in _bare_names(arg)}
    return set()


def _rename_loops(tree: Tree, depth: int) -> Tree:
    if isinstance(tree, Over):
        name = f"_loop{depth}"
        body = substitute(tree.body, {tree.name: Name(name)})
        tree, depth = Over(tree.op, name, tree.low, tree.high, body), depth + 1
    return with_children(tree, lambda child: _rename_loops(child, depth))
