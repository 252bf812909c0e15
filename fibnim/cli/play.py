"""`fibnim play`"""

from typing import Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Misere, OneFactor, RuleText
from fibnim.cli.position_options import After, Cap, GameName
from fibnim.errors import Exit


def play(
    *heap: Annotated[
        str,
        Parameter(help="The position to start from, as in `solve`. A built-in game has its own."),
    ],
    game: GameName = "fibonacci",
    factor: OneFactor = None,
    rule: RuleText = None,
    cap: Cap = None,
    after: After = None,
    misere: Misere = False,
    first: Annotated[
        str, Parameter(metavar="WHO", help="Who starts: player (you) or opponent.")
    ] = "player",
) -> int:
    """Play against a perfect opponent. At the prompt: a move, hint, undo, help or quit.

    For example:
      fibnim play
      fibnim play 20 --first opponent
      fibnim play --game nim --misere
      fibnim play --game octal:0.77 10 7
    """
    from fibnim.api import playing
    from fibnim.cli.dialogue import converse

    match = playing.play(
        *heap, game=game, factor=factor, rule=rule, cap=cap, after=after, misere=misere, first=first
    )
    converse(match, suggest_heaps=not heap)
    return Exit.OK
