"""The game that a caller names: a built-in name, `FILE`, `FILE:NAME` or `octal:CODE`."""

from os import PathLike

from fibnim.api.games.nim import Nim
from fibnim.api.games.playable import Playable
from fibnim.api.games.sums import TakeAwaySum
from fibnim.api.games.take_away import SharedCap, TakeAway
from fibnim.api.games.taking import TAKING_GAMES, Taking
from fibnim.api.games.wythoff import Wythoff
from fibnim.api.inputs import FactorLike, SizeLike, read_rule
from fibnim.errors import InvalidInput
from fibnim.reading import read_flag

_CLOSED_FORMS = {
    "fibonacci": TakeAway,
    "nim": Nim,
    "wythoff": Wythoff,
    "shared": SharedCap,
    "sum": TakeAwaySum,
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
    """The game, once the options given with it are seen to belong to it."""
    misere, cap_rule = read_flag(misere, "misere"), read_rule(factor, rule)
    name = game.strip().lower() if isinstance(game, str) else ""
    chosen: Playable
    if (name := _SYNONYMS.get(name, name)) in TAKING_GAMES:
        chosen = _CLOSED_FORMS.get(name, Taking)(name, cap_rule, misere)
    else:
        from fibnim.api.games.general import AnyGame

        chosen = AnyGame(game, cap_rule, misere)
    given = {"factor": factor, "rule": rule, "cap": cap, "after": after, "misere": misere or None}
    for option, value in given.items():
        if value is not None and option not in chosen.options:
            raise InvalidInput(chosen.refusal(option))
    return chosen
