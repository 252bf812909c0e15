"""The definitions and games of the reader's files."""

from collections.abc import Iterator

from fibnim.report.written.blocks import Block, Heading, Listing, Paragraph, code, listed, strong
from fibnim.report.written.document import Json


def theories(document: Json) -> Iterator[Block]:
    if not document.get("theories"):
        return
    yield Heading(2, "Your definitions")
    for theory in document["theories"]:
        if theory["definitions"]:
            yield Paragraph(["From ", code(theory["file"]), ":"], "label")
            yield Listing("\n".join(theory["definitions"]))
        for game in theory["games"]:
            yield from _game(theory["file"], game)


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
