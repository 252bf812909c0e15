"""Options that several commands share.

Numbers arrive as text and are read by `fibnim.reading`.
"""

from pathlib import Path
from typing import Annotated

from fibnim.cli.arguments import Parameter

Json = Annotated[bool, Parameter(help="Print one JSON document.")]
OneFactor = Annotated[
    str | None, Parameter(metavar="F", help="The factor: 3, 5/2 or 2.5. It is 2 unless given.")
]
Factors = Annotated[
    list[str] | None,
    Parameter(
        metavar="F", help="A factor (3, 5/2, 2.5) or a range of integers (1..8). Repeatable."
    ),
]
RuleText = Annotated[
    str | None,
    Parameter(metavar="EXPR", help="A cap function of t, such as '2*t + 1', in place of a factor."),
]
Misere = Annotated[bool, Parameter(help="The last counter loses.")]
Define = Annotated[
    list[str] | None,
    Parameter(metavar="'NAME(ARGS) = EXPR'", help="Define a function. Repeatable."),
]
From = Annotated[
    Path | None,
    Parameter(
        name="--from",
        metavar="FILE",
        help="Load a claim file's definitions and games. octal:CODE gives game_wins and "
        "game_grundy.",
    ),
]
NumerationSpec = Annotated[
    str | None,
    Parameter(
        metavar="SPEC",
        help="The numerals that smallest, terms, matches and their kin read: binary, base:K, "
        "zeckendorf, pell, tribonacci, or first values and a recurrence, as in 1,3:2,1.",
    ),
]
