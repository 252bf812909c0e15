"""`fibnim grundy`"""

from typing import Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Json, OneFactor, RuleText
from fibnim.cli.output import complain
from fibnim.cli.position_options import After, Cap
from fibnim.errors import Exit, InvalidInput


def grundy(
    *heap: Annotated[str, Parameter(help="The heap: 1000, 1e6 or 'fib(20) - 1'.")],
    factor: OneFactor = None,
    rule: RuleText = None,
    cap: Cap = None,
    after: After = None,
    csv: Annotated[bool, Parameter(help="Print a CSV table of the heaps from 0 to HEAP.")] = False,
    all_caps: Annotated[
        bool,
        Parameter(help="Print that table with every cap from 0 to each heap."),
    ] = False,
    json: Json = False,
) -> int:
    """Compute a position's Grundy value, or a table of them, from the rules alone.

    With neither --cap nor --after, a position is the opening.

    For example:
      fibnim grundy 1000 --cap 1000
      fibnim grundy 10^6 --cap 10^6 --csv > whole-heap.csv
      fibnim grundy 20 --factor 3 --all-caps
    """
    from fibnim.api.grundy import fixed_cap
    from fibnim.api.inputs import irregularity_note, read_rule
    from fibnim.api.position_inputs import read_amount, read_cap
    from fibnim.cli.grundy_output import say_column, say_every_cap, say_position
    from fibnim.cli.tabular import require_one_format

    if len(heap) != 1:
        raise InvalidInput("give one heap, such as 100; with --csv the table runs up to it")
    require_one_format(**{"csv" if csv else "all-caps": csv or all_caps}, json=json)
    game = read_rule(factor, rule)
    size = read_amount(heap[0], "the heap", game)
    if all_caps:
        if cap is not None or after is not None:
            raise InvalidInput("--all-caps lists every cap; leave out --cap and --after")
        say_every_cap(game, size)
    elif csv:
        say_column(game, size, fixed_cap(game, cap, after))
    else:
        say_position(game, size, read_cap(game, size, cap, after), json=json)
    if not json and (note := irregularity_note(game)):
        complain(note)
    return Exit.OK
