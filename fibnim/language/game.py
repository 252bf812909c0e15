"""The one type of game: the numbers of a position, its moves, and why play ends.

Its winners and Grundy values are ordinary recursive functions, so every engine reads one meaning.
A position that can reach a bad move has no value, even where another move wins.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial, reduce

import msgspec

from fibnim.language.definedness import defined
from fibnim.language.kinds import sources
from fibnim.language.model import Model
from fibnim.language.moves import For, MoveKind, Part
from fibnim.language.options import MisereSearch, Options
from fibnim.language.tree import (
    FALSE,
    TRUE,
    Call,
    Descent,
    Endless,
    Function,
    Kind,
    Name,
    Number,
    Recur,
    Source,
    Tree,
    all_of,
    any_of,
    apply,
    free_names,
    functions_of,
    substitute,
)


class GameEntry(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A `[[game]]` table, as its author wrote it."""

    name: str
    about: str = ""
    position: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()
    octal: str | None = None
    given: str | None = None
    measure: tuple[str, ...] = ()
    misere: bool = False


@dataclass(frozen=True)
class Game:
    """A player with no move loses, or in `misere` play wins.

    A position has natural numbers that meet `given`. Each part of an option is a position with a
    lower `measure`, as in a dictionary. With `many`, the last number stands for any number of
    heaps, and a move acts on one of them; `with_heaps` gives the game that is played.

    Reading `entry` again gives the same game: it names the measure that was found.
    """

    name: str
    position: tuple[str, ...]
    moves: tuple[MoveKind, ...]
    misere: bool
    given: Tree
    measure: tuple[Tree, ...]
    entry: GameEntry = field(compare=False)
    many: bool = False

    @property
    def about(self) -> str:
        return self.entry.about

    @property
    def octal(self) -> str | None:
        return self.entry.octal

    @property
    def written_moves(self) -> tuple[str, ...]:
        """As its author wrote them, or as its octal code spells out."""
        return self.entry.moves or tuple(map(str, self.moves))

    @property
    def functions(self) -> tuple["GameFunction", "GameFunction"]:
        return self.wins, self.grundy

    @property
    def splits(self) -> bool:
        return any(len(move.parts) > 1 for move in self.moves)

    @property
    def trees(self) -> list[Tree]:
        return [self.given, *self.measure, *(tree for move in self.moves for tree in move.trees)]

    @property
    def needs_rule(self) -> bool:
        """Its moves follow the factor or the cap rule."""
        return bool(sources(*self.trees) - {Source.GAME})

    def with_heaps(self, count: int) -> "Game":
        """Of a game with `many` heaps."""
        *shared, heap = self.position
        stem = heap
        while any(f"{stem}{number + 1}" in shared for number in range(count)):
            stem += "_"
        heaps = [Name(f"{stem}{number + 1}") for number in range(count)]
        position = (*shared, *(each.name for each in heaps))

        def for_each_heap(tree: Tree) -> list[Tree]:
            copies = (substitute(tree, {heap: each}) for each in heaps)
            return list(copies) if heap in free_names(tree) else [tree]

        def on(acted: Name, move: MoveKind) -> MoveKind:
            move = move.substituted({heap: acted}, position)
            parts = ((*p[:-1], *(p[-1] if h == acted else h for h in heaps)) for p in move.parts)
            return replace(move, parts=tuple(parts))

        return replace(
            self,
            position=position,
            moves=tuple(on(each, move) for each in heaps for move in self.moves),
            given=all_of(*for_each_heap(self.given)),
            measure=tuple(copy for part in self.measure for copy in for_each_heap(part)),
            many=False,
        )

    @cached_property
    def descent(self) -> Descent:
        natural = [apply(">=", Name(name), 0) for name in self.position]
        sizes = [part for part in self.measure if not isinstance(part, Name)]
        measured = [all_of(defined(part), apply(">=", part, 0)) for part in sizes]
        within = all_of(*natural, defined(self.given), self.given, *measured)
        return Descent(self.position, within, self.measure, self.name, self.given)

    def options(self, model: Model | None = None) -> Options:
        return Options(self.moves, self.descent, model)

    @cached_property
    def wins(self) -> "GameFunction":
        """The mover wins."""
        name = f"{self.name}_wins"
        if self.splits and self.misere:
            return self._function(name, Kind.TRUTH, value=MisereSearch(self.moves, self.descent))
        if self.splits:
            return self._function(name, Kind.TRUTH, apply("!=", Call(self.grundy, self._here), 0))

        def lost(move: MoveKind) -> Tree:
            if not move.parts:
                return FALSE if self.misere else TRUE
            return apply("not", self._recur(name, Kind.TRUTH, move.parts[0]))

        # Every move is followed, even after one that wins, so a bad move always leaves no value.
        followed = (
            move.over(
                "all", apply("or", *(self._recur(name, Kind.TRUTH, p) for p in move.parts), TRUE)
            )
            if move.parts
            else move.over("all", TRUE)
            for move in self.moves
        )
        can_win = any_of(*(move.over("any", lost(move)) for move in self.moves))
        body = all_of(*followed, apply("or", self.has_no_move, can_win) if self.misere else can_win)
        return self._recursion(name, Kind.TRUTH, body)

    @cached_property
    def grundy(self) -> "GameFunction":
        """The least value that no option has. By Sprague and Grundy, a sum's is an exclusive or.

        In misère play a position with no move has the value 1, and a sum has no such rule.
        """
        name = f"{self.name}_grundy"
        if self.splits and self.misere:
            search = MisereSearch(self.moves, self.descent, grundy=True)
            return self._function(name, Kind.INTEGER, value=search)
        loops = [c.name for move in self.moves for c in move.clauses if isinstance(c, For)]
        value = "value"
        while value in (*self.position, *loops):
            value += "_"

        def unseen(move: MoveKind) -> Tree:
            values: list[Tree] = [self._recur(name, Kind.INTEGER, part) for part in move.parts]
            total = reduce(partial(apply, "xor"), values) if values else Number(int(self.misere))
            return move.over("all", apply("!=", total, Name(value)))

        least = Endless("min", value, Number(0), all_of(*map(unseen, self.moves)))
        body = apply("if", self.has_no_move, 1, least) if self.misere else least
        return self._recursion(name, Kind.INTEGER, body)

    @property
    def _here(self) -> Part:
        return tuple(map(Name, self.position))

    @property
    def has_no_move(self) -> Tree:
        return all_of(*(move.over("all", FALSE) for move in self.moves))

    def _recur(self, name: str, kind: Kind, part: Part) -> Recur:
        return Recur(kind, part, self._here, name, self.descent)

    def _recursion(self, name: str, kind: Kind, body: Tree) -> "GameFunction":
        # Off the board a function calls itself, and so it has no value there.
        nowhere = self._recur(name, kind, self._here)
        return self._function(name, kind, apply("if", self.descent.within, body, nowhere))

    def _function(
        self,
        name: str,
        kind: Kind,
        body: Tree | None = None,
        value: Callable[..., int] | None = None,
    ) -> "GameFunction":
        source = Source.RULES if body is None and self.needs_rule else Source.GAME
        return GameFunction(name, self.position, kind, body, value, source=source, game=self)

    def __getstate__(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self)}


@dataclass(frozen=True, eq=False, kw_only=True)
class GameFunction(Function):
    """`game.wins` if it is true or false, and otherwise `game.grundy`."""

    game: Game

    @cached_property
    def defined_like(self) -> Function:
        """A search of misère sums lists the same moves as normal play does."""
        return replace(self.game, misere=False).grundy if self.body is None else self


def functions_within(*trees: Tree) -> Iterator[Function]:
    """`functions_of`, and with each game the functions that its rules call."""
    for function in functions_of(*trees):
        if isinstance(function, GameFunction):
            yield from functions_within(*function.game.trees)
        yield function


def games_of(*trees: Tree) -> list[Game]:
    """Every game that the trees ask about, each after those that its moves ask about."""
    used = (each for each in functions_within(*trees) if isinstance(each, GameFunction))
    return list(dict.fromkeys(function.game for function in used))
