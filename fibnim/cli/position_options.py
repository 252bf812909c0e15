"""The options that `solve` and `play` share."""

from typing import Annotated

from fibnim.cli.arguments import Parameter

GameName = Annotated[
    str,
    Parameter(
        metavar="G",
        help="fibonacci, nim, wythoff, shared (heaps with one cap), sum (each HEAP:CAP), "
        "octal:CODE, or FILE[:NAME] for a [[game]] in a claim file.",
    ),
]
Cap = Annotated[
    str | None,
    Parameter(
        metavar="Q",
        help="The most that may be taken now. One heap opens with the heap less 1.",
    ),
]
After = Annotated[
    str | None,
    Parameter(
        metavar="TAKE",
        help="The take just made, which sets the cap. HEAP is what it left.",
    ),
]
