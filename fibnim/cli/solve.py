"""`fibnim solve`"""

from typing import Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Json, Misere, OneFactor, RuleText
from fibnim.cli.output import say_pieces
from fibnim.cli.position_options import After, Cap, GameName
from fibnim.errors import Exit


def solve(
    *heap: Annotated[
        str,
        Parameter(
            help="The heap: 100, 10^1000 or 'fib(100) - 1'. Other games take several, or a file "
            "that lists them, or - for standard input."
        ),
    ],
    game: GameName = "fibonacci",
    factor: OneFactor = None,
    rule: RuleText = None,
    cap: Cap = None,
    after: After = None,
    misere: Misere = False,
    full: Annotated[bool, Parameter(help="Print long numerals and lists in full.")] = False,
    json: Json = False,
) -> int:
    """Say who wins a position, every move that wins, and why.

    For example:
      fibnim solve 100
      fibnim solve 12 --after 3 --factor 5/2 --misere
      fibnim solve --game nim 3 4 5
      fibnim solve --game shared 10 20 --cap 3
      fibnim solve --game sum 10:3 20:19
      fibnim solve --game octal:0.77 10 17 10^30
    """
    from fibnim.api.games.choosing import choose_game
    from fibnim.cli.heap_lists import heaps_in
    from fibnim.cli.solution_json import json_pieces
    from fibnim.cli.solution_text import text_pieces

    chosen = choose_game(game, factor=factor, rule=rule, cap=cap, after=after, misere=misere)
    position = chosen.position(heaps_in(heap), cap, after)
    solved = chosen, position, chosen.solve(position)
    say_pieces(json_pieces(*solved) if json else text_pieces(*solved, full=full))
    return Exit.OK
