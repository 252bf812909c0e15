"""The game that a user names: a built-in name, `FILE`, `FILE:NAME` or `octal:CODE`."""

from os import PathLike, fspath
from os.path import isfile

from fibnim.claims.files import read_theory
from fibnim.errors import InvalidInput
from fibnim.language.game import Game, GameEntry
from fibnim.language.games import BUILT_IN_GAMES, built_in_game, read_game
from fibnim.language.theory import PRELUDE, Theory
from fibnim.reading import did_you_mean, printable, quoted

UNNAMED = "game"
"""The name of a game that is given as a code or as moves, so that claims call `game_wins`."""


def read_named_game(written: str | PathLike[str]) -> tuple[Game, Theory]:
    """The game, and a theory that has its functions."""
    if not isinstance(written, str | PathLike):
        raise InvalidInput(f"a game is a name, a file or octal:CODE, not {quoted(written)}")
    text = fspath(written)
    if isinstance(written, str) and (name := text.strip().lower()) in BUILT_IN_GAMES:
        return built_in_game(name), PRELUDE
    path, _, name = (text, "", "") if isfile(text) else text.rpartition(":")
    if path.strip().lower() == "octal":
        return unnamed_game(GameEntry(UNNAMED, f"The octal game {name.strip()}.", octal=name))
    if not name.isidentifier() or not path:
        path, name = text, ""
    if path.replace("-", "_").isidentifier() and not isfile(path):
        hint = did_you_mean(path, BUILT_IN_GAMES) or (
            f"; name one of {', '.join(BUILT_IN_GAMES)}, a file, FILE:NAME or octal:CODE"
        )
        raise InvalidInput(f"there is no game or file {quoted(path)}{hint}")
    theory = read_theory(path)
    return _chosen(theory, printable(path), name), theory


def unnamed_game(entry: GameEntry, theory: Theory = PRELUDE) -> tuple[Game, Theory]:
    game = read_game(entry, theory)
    return game, theory.with_game(game)


def _chosen(theory: Theory, path: str, name: str) -> Game:
    games = theory.games
    if name in games or (not name and len(games) == 1):
        return games[name or next(iter(games))]
    if not games:
        raise InvalidInput(f"{path} defines no game; start one with the line [[game]]")
    problem = f"has no game {quoted(name)}" if name else "has several games"
    hint = did_you_mean(name, games) or f"; write {path}:NAME, with one of {', '.join(games)}"
    raise InvalidInput(f"{path} {problem}{hint}")
