"""The definitions of the reader's files."""

from collections.abc import Iterator, Sequence

from fibnim.integers import counted
from fibnim.report.written.blocks import (
    Block,
    Figure,
    Heading,
    Line,
    Listing,
    Paragraph,
    code,
)
from fibnim.report.written.document import Json
from fibnim.report.written.pictures import DrawnAutomaton

TITLE = "Your definitions"
MOST_DRAWN, MOST_STATES = 24, 16


def theories(document: Json, drawn: Sequence[Sequence[DrawnAutomaton]]) -> Iterator[Block]:
    """A game's automaton is shown with the game."""
    if not any(theory["definitions"] for theory in document["theories"]):
        return
    yield Heading(2, TITLE)
    of_games = {game["automaton"] for game in document["games"]}
    for theory, automata in zip(document["theories"], drawn, strict=True):
        if theory["definitions"]:
            yield Paragraph(["From ", code(theory["file"]), ":"], "label")
            yield Listing("\n".join(theory["definitions"]))
        for each in automata:
            if each[1].expression not in of_games:
                yield automaton_figure(each, theory["factor"])
    yield Paragraph(
        f"An automaton is drawn where one of at most {MOST_STATES} states was found and checked, "
        f"for up to {MOST_DRAWN} games and definitions of each file. Having no drawing does not "
        "show that there is no automaton.",
        "aside",
    )


def automaton_figure(automaton: DrawnAutomaton, factor: str | None) -> Figure:
    picture, diagram = automaton
    size = f" at factor {factor}" * bool(factor) + f", with {counted(diagram.states, 'state')}."
    rest = " ".join([size, *diagram.notes])
    caption: Line = ["The minimal automaton of ", code(diagram.expression), rest]
    return Figure([picture], caption, "diagram")
