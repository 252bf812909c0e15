"""Choosing a game by its name or its file. A game with a strategy of its own is listed here."""

import os.path
from os import PathLike

from fibnim.api.games.nim import NimGame
from fibnim.api.games.playable import Playable
from fibnim.api.games.shared import SharedGame
from fibnim.api.games.sums import SumGame
from fibnim.api.games.take_away import TakeAwayGame
from fibnim.api.games.wythoff import WythoffGame
from fibnim.api.inputs import FactorLike, SizeLike, read_rule
from fibnim.errors import InvalidInput
from fibnim.reading import did_you_mean, quoted, read_flag, read_path

GAMES: dict[str, type[Playable]] = {
    "fibonacci": TakeAwayGame,
    "nim": NimGame,
    "wythoff": WythoffGame,
    "shared": SharedGame,
    "sum": SumGame,
}
_SYNONYMS = {"fibonacci-nim": "fibonacci", "take-away": "fibonacci"}


def choose_game(
    game: str | PathLike[str],
    *,
    factor: FactorLike | None = None,
    rule: str | None = None,
    cap: SizeLike | None = None,
    after: SizeLike | None = None,
    misere: bool = False,
) -> Playable:
    """The game that a caller named, once the options given with it are seen to belong to it."""
    misere = read_flag(misere, "misere")
    name = game.strip().lower() if isinstance(game, str) else ""
    chosen: Playable
    if known := GAMES.get(_SYNONYMS.get(name, name)):
        chosen = known(read_rule(factor, rule), misere)
    else:
        path, named = _file_and_name(game)
        from fibnim.api.games.written import FileGame, read_written_game

        written = read_written_game(path, named)
        chosen = FileGame(read_rule(factor, rule), written.misere, written)
        misere = misere and not written.misere
    given = {"factor": factor, "rule": rule, "cap": cap, "after": after, "misere": misere or None}
    for option, value in given.items():
        if value is not None and option not in chosen.options:
            raise InvalidInput(chosen.refusal(option))
    return chosen


def _file_and_name(game: str | PathLike[str]) -> tuple[str, str | None]:
    text = game if isinstance(game, str) else str(read_path(game, "the game"))
    path, colon, name = text.rpartition(":")
    if os.path.isfile(text):
        return text, None
    if colon and (name.isidentifier() or os.path.isfile(path)):
        return path, name
    if "." in text or os.path.dirname(text):
        return text, None
    hint = did_you_mean(text, GAMES) or f"; choose {', '.join(GAMES)}, or a file with a [[game]]"
    raise InvalidInput(f"there is no game {quoted(text)}{hint}")
