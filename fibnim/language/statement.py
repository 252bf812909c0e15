"""A statement: a premise, a conclusion, and the range of each free name."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import permutations
from typing import TypeAlias

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Rule
from fibnim.integers import brief
from fibnim.language.definitions import unfolded
from fibnim.language.expressions import read_expression as read_expression
from fibnim.language.game import Game, GameEntry, functions_within, games_of
from fibnim.language.games import is_built_in
from fibnim.language.kinds import sources
from fibnim.language.normal_form import normal
from fibnim.language.numeral_functions import numeration_of
from fibnim.language.printing import definition_text, text_of
from fibnim.language.roles import places_in_lists, roles_of
from fibnim.language.starts import premise_in, starts_in
from fibnim.language.theory import Theory
from fibnim.language.tree import (
    TRUE,
    Function,
    Kind,
    Loop,
    Name,
    Source,
    Tree,
    all_of,
    apply,
    ends_of,
    free_names,
    inside_of,
    substitute,
    walk,
    with_children,
)
from fibnim.language.written_rule import WrittenRule
from fibnim.numerals.numeration import Numeration
from fibnim.reading import did_you_mean, quoted, read_integer

Key: TypeAlias = tuple[Tree, Tree, tuple[int, ...]]
Span: TypeAlias = tuple[int, int | None]

# Past these, the order of first appearance must do.
_PERMUTED_NAMES, _PERMUTED_PARTS = 4, 300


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

    @property
    def key(self) -> Key:
        """Equal for statements that differ only in their names, spelling and upper bounds."""
        return _canonical(self, None)[0]

    def key_at(self, rule: Rule) -> Key:
        """The same under one rule, where `reply(t)` is a formula like any other."""
        return _canonical(self, rule)[0]

    @cached_property
    def unfolded(self) -> "Statement":
        """The same, with only recursive definitions left."""
        return Statement(unfolded(self.given), unfolded(self.holds), self.variables)

    @property
    def definitions(self) -> list[str]:
        """Each that it uses, as `NAME(ARGS) = EXPR`, after those that it rests on."""
        used = functions_within(self.given, self.holds)
        own = (function for function in used if type(function) is Function and function.body)
        return list(dict.fromkeys(map(definition_text, own)))

    @cached_property
    def games(self) -> list[Game]:
        """Each that it asks about, built-in ones too."""
        return games_of(self.given, self.holds)

    @property
    def entries(self) -> list[GameEntry]:
        """The user's own games. With `definitions` and `numeration` they give it its meaning."""
        return list(dict.fromkeys(game.entry for game in self.games if not is_built_in(game)))

    @cached_property
    def numeration(self) -> Numeration | None:
        return numeration_of(self.given, self.holds)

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

    def names_from(self, other: "Statement", rule: Rule | None = None) -> dict[str, str]:
        """Our name for each name of a statement with the same key, or the same key at `rule`."""
        under = None if self.key == other.key else rule
        return dict(zip(_canonical(other, under)[1], _canonical(self, under)[1], strict=True))

    def __str__(self) -> str:
        premise = "" if self.given == TRUE else f"given {text_of(self.given)}: "
        return premise + text_of(self.holds)


def read_statement(
    holds: str,
    given: str | None = None,
    ranges: Mapping[str, Span] | None = None,
    theory: Theory | None = None,
) -> Statement:
    """>>> statement = read_statement("digit(k) <= q + largest(n)")
    >>> statement.domain
    'n >= 1, k >= 0, q >= 1'
    """
    premise = TRUE if given is None else read_expression(given, Kind.TRUTH, theory)
    statement = statement_of(read_expression(holds, Kind.TRUTH, theory), premise, ranges)
    require_names(ranges or {}, statement.names)
    return statement


def statement_of(
    holds: Tree, given: Tree = TRUE, ranges: Mapping[str, Span] | None = None
) -> Statement:
    """A name with no range starts at 1, at 0 if it is an index, or lower if the premise says so."""
    names = free_names(holds, given)
    if len(names) > limits.CLAIM_VARIABLES:
        raise LimitExceeded(
            f"a claim has at most {limits.CLAIM_VARIABLES} variables, and this has "
            f"{len(names)}; split it"
        )
    ranges, plain = ranges or {}, (unfolded(holds), unfolded(given))
    roles = roles_of(*plain)
    indices = roles.from_zero | places_in_lists(holds, given, *plain)
    defaults = {name: ranges.get(name, (int(name not in indices),))[0] for name in names}
    starts = starts_in(all_of(plain[1], premise_in(plain[0])), defaults, ranges)
    names.sort(key=lambda name: (name != "heap", name not in roles.heaps or name in roles.indices))
    variables = (Variable(name, starts[name], None, name in roles.indices) for name in names)
    return Statement(given, holds, tuple(variables)).with_ranges(ranges)


def regularity(rule: WrittenRule) -> Statement:
    """That the rule never falls, and allows the last take again. It is about arithmetic alone."""
    take = Name("t")
    following = substitute(rule.tree, {"t": apply("+", take, 1)})
    regular = statement_of(all_of(apply("<=", take, rule.tree), apply("<=", rule.tree, following)))
    return regular.with_ranges({"t": (1, None)})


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


@lru_cache(maxsize=512)
def _canonical(statement: Statement, rule: Rule | None) -> tuple[Key, tuple[str, ...]]:
    """The key, and the statement's names in the order in which the key numbers them."""
    trees = [_rename_loops(t, 0) for t in (statement.unfolded.given, statement.unfolded.holds)]
    lows = {variable.name: variable.low for variable in statement.variables}

    def numbered(names: tuple[str, ...]) -> tuple[Key, tuple[str, ...]]:
        places = {f"_{place}": name for place, name in enumerate(names)}
        renamed = {name: Name(place) for place, name in places.items()}
        least = {place: lows[name] for place, name in places.items()}
        given, holds = (normal(substitute(tree, renamed), rule, least) for tree in trees)
        return (given, holds, tuple(least.values())), names

    names = tuple(dict.fromkeys([*free_names(statement.holds, statement.given), *lows]))
    if len(names) > _PERMUTED_NAMES or len(list(walk(*trees))) > _PERMUTED_PARTS:
        return numbered(names)
    return min(
        map(numbered, permutations(names)),
        key=lambda found: (text_of(found[0][1]), text_of(found[0][0]), found[0][2]),
    )


def _rename_loops(tree: Tree, depth: int) -> Tree:
    if not isinstance(tree, Loop):
        return with_children(tree, lambda child: _rename_loops(child, depth))
    name = f"_loop{depth}"
    inside = (substitute(part, {tree.name: Name(name)}) for part in inside_of(tree))
    parts = (_rename_loops(part, depth + 1) for part in (*ends_of(tree), *inside))
    return type(tree)(tree.op, name, *parts)
