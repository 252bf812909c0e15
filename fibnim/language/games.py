"""Reading a `[[game]]` table: a user's, or one of the built-in ones in `games.toml`.

>>> from fibnim.language.theory import PRELUDE
>>> entry = {"name": "few", "position": ["n"], "moves": ["n - t for t in (1, 2) if t <= n"]}
>>> read_game(entry, PRELUDE).options().of((5,))
[((4,),), ((3,),)]
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded, located
from fibnim.language.game import Game, GameEntry, GameFunction
from fibnim.language.kinds import sources
from fibnim.language.measures import find_measure
from fibnim.language.moves import MoveKind
from fibnim.language.numeral_functions import in_numeration
from fibnim.language.parser import Reader, Vocabulary, is_name, visible
from fibnim.language.printing import text_of
from fibnim.language.sizes import require_modest
from fibnim.language.syntax import read_syntax
from fibnim.language.tree import TRUE, Function, Kind, Source, Tree, free_names, functions_of
from fibnim.language.written_moves import EXAMPLE, HEAP, octal_moves, read_moves, require_few
from fibnim.reading import did_you_mean, quoted

_LISTS = ("position", "moves", "measure")
_EXAMPLES = {
    "name": '"near"',
    "about": '"Take at most half."',
    "position": '["heap", "last"]',
    "moves": f"[{EXAMPLE}]",
    "octal": '"0.77", in quotes',
    "given": '"k >= 1"',
    "measure": '"x + y"',
    "misere": "true, with no quotes",
}


def read_game(table: Mapping[str, object] | GameEntry, theory: Vocabulary | None) -> Game:
    entry = table if isinstance(table, GameEntry) else read_entry(table)
    if not is_name(entry.name):
        raise _needs("name", "of letters, digits and underscores")
    if entry.octal is None:
        position, many = _read_position(entry.position)
        moves = _read_all_moves(entry.moves, position, theory)
    elif entry.position or entry.moves:
        raise InvalidInput("an octal code stands in place of position and moves; give only one")
    else:
        position, many, moves = (HEAP,), False, octal_moves(entry.octal.strip())
    if many and any(len(move.parts) != 1 for move in moves):
        raise InvalidInput("a game with *heaps cannot split; a sum of heaps needs only one name")
    given = _read("given", entry.given, Kind.TRUTH, position, theory) if entry.given else TRUE
    measure = tuple(_read("measure", m, Kind.INTEGER, position, theory) for m in entry.measure)
    if not measure:
        measure = find_measure(position, moves, given)
        if len(position) > 1:
            entry = msgspec.structs.replace(entry, measure=tuple(map(text_of, measure)))
    game = Game(entry.name, position, tuple(moves), entry.misere, given, measure, entry, many)
    for tree in game.trees:
        require_modest(in_numeration(tree, None))
    return game


def read_entry(table: Mapping[str, object]) -> GameEntry:
    for key in table:
        if key not in _EXAMPLES:
            hint = did_you_mean(key, _EXAMPLES) or f"; the keys here are {', '.join(_EXAMPLES)}"
            raise InvalidInput(f"there is no key {quoted(key)}{hint}")
    listed = {key: [table[key]] for key in _LISTS if isinstance(table.get(key), str)}
    try:
        return msgspec.convert({"name": "", **table, **listed}, GameEntry)
    except msgspec.ValidationError as error:
        raise _needs(re.findall(r"\$\.(\w+)", str(error))[-1], "of the right type") from None


def _needs(key: str, what: str) -> InvalidInput:
    return InvalidInput(f"it needs a value for {key} {what}, such as {key} = {_EXAMPLES[key]}")


def _read_position(written: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
    if not written:
        raise _needs("position", "that names its numbers")
    if len(written) > limits.CLAIM_VARIABLES:
        raise LimitExceeded(f"a position has at most {limits.CLAIM_VARIABLES} numbers")
    names = (*written[:-1], written[-1].removeprefix("*"))
    for place, name in enumerate(names):
        if not is_name(name) or name in names[:place]:
            raise InvalidInput(
                f"the position cannot have the name {quoted(name)}; list each name on its own and "
                f"once, as in {_EXAMPLES['position']}"
            )
    return names, names != written


def _read_all_moves(
    texts: tuple[str, ...], position: tuple[str, ...], theory: Vocabulary | None
) -> list[MoveKind]:
    moves: list[MoveKind] = []
    for text in texts:
        line = " ".join(re.sub("#.*", "", text).split())
        with located(f"the move {quoted(line)}"):
            moves += read_moves(line, position, theory)
        require_few(moves)
    if not moves:
        raise _needs("moves", "that lists some")
    return moves


def _read(
    key: str, text: str, kind: Kind, position: tuple[str, ...], theory: Vocabulary | None
) -> Tree:
    with located(f"its {key}"):
        line, syntax = read_syntax(text)
        tree = Reader(line, visible(theory), position).read(syntax, kind)
        if unknown := [name for name in free_names(tree) if name not in position]:
            raise InvalidInput(f"{unknown[0]} is not in the position ({', '.join(position)})")
        if sources(tree) - {Source.GAME}:
            raise InvalidInput("only a move may follow the cap rule; use plain arithmetic here")
    return tree


@dataclass(frozen=True, eq=False, kw_only=True)
class _Awaited(Function):
    """A game's function that is made only once it is called, and its heaps can be counted."""

    game: Game | str

    def called_with(self, count: int) -> GameFunction:
        game = built_in_game(self.game) if isinstance(self.game, str) else self.game
        played = _with_heaps(game, count - len(game.position) + 1) if game.many else game
        return played.wins if self.kind is Kind.TRUTH else played.grundy


_with_heaps = lru_cache(maxsize=64)(Game.with_heaps)


def _awaited(entry: GameEntry, game: Game | str) -> list[_Awaited]:
    kinds = {"wins": Kind.TRUTH, "grundy": Kind.INTEGER}
    position = entry.position or (HEAP,)
    return [_Awaited(f"{entry.name}_{n}", position, kind, game=game) for n, kind in kinds.items()]


def functions_of_game(game: Game) -> list[Function]:
    """What a theory names `NAME_wins` and `NAME_grundy`."""
    return [*_awaited(game.entry, game)] if game.many else [game.wins, game.grundy]


_FILE = tomllib.loads(Path(__file__).with_name("games.toml").read_text("utf-8"))
_FASTER_FORMS: dict[str, str] = _FILE["faster_forms"]
BUILT_IN_GAMES = {entry.name: entry for entry in map(read_entry, _FILE["game"])}
BUILT_IN_FUNCTIONS = {
    function.name: function
    for name, entry in BUILT_IN_GAMES.items()
    for function in _awaited(entry, name)
}


@cache
def built_in_game(name: str) -> Game:
    return read_game(BUILT_IN_GAMES[name], None)


def is_built_in(game: Game) -> bool:
    return BUILT_IN_GAMES.get(game.name) == game.entry and not functions_of(*game.trees)


def played_function(op: str) -> GameFunction | None:
    """The built-in game's function of which this built-in operator is a faster form."""
    name = _FASTER_FORMS.get(op)
    return None if name is None else BUILT_IN_FUNCTIONS[name].called_with(2)
