"""The definitions and games of the reader's files."""

from collections.abc import Iterator

from fibnim.integers import counted
from fibnim.report.written.blocks import (
    Block,
    Figure,
    Heading,
    Line,
    Listing,
    Paragraph,
    code,
    listed,
    strong,
)
from fibnim.report.written.document import Json
from fibnim.report.written.pictures import Automaton, Pictures

TITLE = "Your definitions"
MOST_DRAWN, MOST_STATES = 24, 16


def theories(document: Json, figures: Pictures) -> Iterator[Block]:
    if not document.get("theories"):
        return
    yield Heading(2, TITLE)
    for theory, automata in zip(document["theories"], figures.automata, strict=True):
        if theory["definitions"]:
            yield Paragraph(["From ", code(theory["file"]), ":"], "label")
            yield Listing("\n".join(theory["definitions"]))
        for game in theory["games"]:
            yield from _game(theory["file"], game)
        yield from (_figure(automaton, theory["factor"]) for automaton in automata)
    yield Paragraph(
        f"An automaton is drawn where one of at most {MOST_STATES} states was found and checked, "
        f"for up to {MOST_DRAWN} games and definitions of each file. Having no drawing does not "
        "show that there is no automaton.",
        "aside",
    )


def _figure(automaton: Automaton, factor: str) -> Figure:
    picture, diagram = automaton
    size = f" at factor {factor}, with {counted(diagram.states, 'state')}."
    rest = " ".join([size, *diagram.notes])
    caption: Line = ["The minimal automaton of ", code(diagram.expression), rest]
    return Figure([picture], caption, "diagram")


def _game(file: str, game: Json) -> Iterator[Block]:
    yield Paragraph(
        [
            ["The game ", strong(game["name"]), ", from ", code(file), ", gives "],
            listed([code(name) for name in game["functions"]]),
            f". A player with no move {'wins' if game['misere'] else 'loses'}. From ",
            code(f"({', '.join(game['position'])})"),
            " the moves go to:",
        ],
        "label",
    )
    yield Listing("\n".join(game["moves"]))
