"""Heaps that come from a file or from standard input, since a command line holds only so many."""

import os.path
import re
import sys
from collections.abc import Sequence

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.reading import printable, quoted, read_text

_THOUSANDS = re.compile(r"[0-9]{1,3}(,[0-9]{3})+")
_FILE_NAME = re.compile(r"[\w./\\:~ -]*\.[A-Za-z]{2,4}")
_SHORT = 18


def heaps_in(words: Sequence[str]) -> Sequence[str | int]:
    """The words themselves, unless the only one is - or names a file."""
    if list(words) == ["-"]:
        return _listed(_standard_input(), "standard input")
    if len(words) == 1 and _is_file(words[0]):
        return _listed(read_text(words[0], limit=limits.HEAPS_BYTES), printable(words[0]))
    return words


def _is_file(word: str) -> bool:
    return not word.isdigit() and (os.path.exists(word) or bool(_FILE_NAME.fullmatch(word)))


def _standard_input() -> str:
    try:
        text = "" if sys.stdin is None else sys.stdin.read(limits.HEAPS_BYTES + 1)
    except UnicodeDecodeError:
        raise InvalidInput("standard input is not UTF-8 text; name the file instead") from None
    if len(text) > limits.HEAPS_BYTES:
        raise LimitExceeded(f"standard input is past the limit of {limits.HEAPS_BYTES:,} bytes")
    return text.lstrip("\ufeff")


def _listed(text: str, where: str) -> list[str | int]:
    heaps: list[str | int] = []
    for word in re.sub(r"#.*|[\[\];]", " ", text).split():
        if "," in word and _THOUSANDS.fullmatch(word.strip(",")):
            raise InvalidInput(
                f"{quoted(word)} in {where} may be one heap or several; put spaces between heaps, "
                "and no commas inside one"
            )
        for piece in word.split(","):
            if piece:
                plain = piece.isascii() and piece.isdigit() and len(piece) <= _SHORT
                heaps.append(int(piece) if plain else piece)
    if not heaps:
        raise InvalidInput(f"{where} lists no heap; write them with spaces or one on each line")
    return heaps
