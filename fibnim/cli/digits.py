"""`fibnim digits`"""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Json, NumerationSpec, OneFactor, RuleText
from fibnim.cli.output import joined, say, say_json, say_pieces
from fibnim.cli.tabular import game_json, require_one_format
from fibnim.errors import Exit
from fibnim.integers import decimal

if TYPE_CHECKING:
    from fibnim.games.caps import Rule

_BATCH = 10_000


def digits(
    *,
    factor: OneFactor = None,
    rule: RuleText = None,
    numeration: NumerationSpec = None,
    count: Annotated[str | None, Parameter(metavar="K", help="List the first K digits.")] = None,
    up_to: Annotated[
        str | None, Parameter(metavar="N", help="List the digits up to N: 1000, 1e6 or 10^30.")
    ] = None,
    bfile: Annotated[
        bool,
        Parameter(help="Print an OEIS b-file, with indices from 0."),
    ] = False,
    json: Json = False,
) -> int:
    """List the digits: the heaps that the opener loses, or a numeration's place values.

    For example:
      fibnim digits --count 20
      fibnim digits --factor 7/2 --up-to 10^6 --bfile
      fibnim digits --rule 't + 1' --count 8
      fibnim digits --numeration tribonacci --count 8
    """
    from fibnim.api.digits import digits_of, read_source
    from fibnim.numerals.numeration import Numeration

    require_one_format(bfile=bfile, json=json)
    source = read_source(factor, rule, numeration)
    found = digits_of(source, count, up_to)
    if isinstance(source, Numeration):
        about = {"factor": None, "rule": None, "note": None, "numeration": source.spec}
        listed: Iterator[str] = map(decimal, found)
    else:
        about, listed = game_json(source), _as_text(source, found)
    if json:
        say_json({**about, "digits": list(listed)})
        return Exit.OK
    if bfile:
        say_pieces(f"{index} {digit}\n" for index, digit in enumerate(listed))
    else:
        say_pieces(joined(" ", listed))
        say("")
    if note := about["note"]:
        print(note, file=sys.stderr)
    return Exit.OK


def _as_text(rule: "Rule", listed: list[int]) -> Iterator[str]:
    from fibnim.numerals.decimals import DecimalNumeral

    if not rule.regular:
        yield from map(str, listed)
        return
    for first in range(0, len(listed), _BATCH):
        falling = listed[first : first + _BATCH][::-1]
        yield from reversed(list(DecimalNumeral(rule, falling).terms()))
