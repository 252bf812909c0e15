"""Heaps that come from a file or from standard input, since a command line holds only so many."""

import os.path
import re
from collections.abc import Sequence
from itertools import takewhile

from fibnim import limits
from fibnim.errors import InvalidInput
from fibnim.reading import STANDARD_INPUT, quoted, read_text, source_name

_THOUSANDS = re.compile(r"(?<![\w.])[0-9]{1,3}(,[0-9]{3})+(?![\w.])")
_SPACED_THOUSANDS = re.compile(r"(?<![\w.^:*])[0-9]{1,3}(?:[^\S\t][0-9]{3})+(?![\w.^:*])")
_QUOTED_THOUSANDS = re.compile(r'"[0-9]{1,3}(,[0-9]{3})+"')
_LINE_NUMBER = re.compile(r"(?<!\S)\(?[0-9]+[.):]\s+(?=\S)")
_WRAPPING = re.compile(r"""#(?![A-Z][A-Z/0]+[!?]|N/A).*|[\[\]{}"'\u2018-\u201d]""")
_IN_BRACKETS = re.compile(r"\s*\(((?:[^()]|\([^()]*\))*)\)\s*")
_HEADINGS = re.compile(r"(?i)(?!(?:nan?|null|none|inf)\b)(?!.*\b\d)[\w\s.,;:=-]+")
_OF_HEAPS = re.compile(r"(?i)(?:heap|pile)s?(?:[ _]size)?")
_CELL_END = re.compile(r"[,;\t]")
_FILE_NAME = re.compile(r"[\w./\\:~ -]*\.[A-Za-z]{2,4}")
_SHORT = 18


def heaps_in(words: Sequence[str]) -> Sequence[str | int]:
    """The words themselves, unless the only one is - or names a file."""
    if len(words) == 1 and _is_file(words[0]):
        return _listed(read_text(words[0], limit=limits.HEAPS_BYTES), source_name(words[0]))
    return words


def _is_file(word: str) -> bool:
    is_named = word == STANDARD_INPUT or bool(_FILE_NAME.fullmatch(word))
    return not word.isdigit() and (is_named or os.path.exists(word))


def _listed(text: str, where: str) -> list[str | int]:
    text = _WRAPPING.sub(" ", _QUOTED_THOUSANDS.sub(lambda cell: cell[0].replace(",", ""), text))
    if whole := _IN_BRACKETS.fullmatch(text):
        text = whole[1]
    lines = [line.strip(" ") for line in text.split("\n") if line.strip()]
    lines = _without_numbering(_without_headings(lines, where), where)
    _require_one_reading(lines, where)
    words = re.findall(r"[^\s,;]+", "\n".join(lines))
    if not words:
        raise InvalidInput(f"{where} lists no heap; write them with spaces or one on each line")
    return [
        int(word) if word.isascii() and word.isdigit() and len(word) <= _SHORT else word
        for word in words
    ]


def _without_headings(lines: list[str], where: str) -> list[str]:
    """Of a table with several rows and columns, only the column that is headed as the heaps."""
    above = list(takewhile(_HEADINGS.fullmatch, lines[:-1]))
    if not above:
        return lines
    rows, headings = lines[len(above) :], [cell.strip() for cell in _CELL_END.split(above[-1])]
    columns = [place for place, cell in enumerate(headings) if _OF_HEAPS.fullmatch(cell)]
    if len(headings) > 1 and len(columns) == 1 and "cap" not in above[-1].lower():
        table = [_CELL_END.split(row) for row in rows]
        if all(len(row) == len(headings) for row in table):
            return [row[columns[0]].strip() for row in table]
    if len(rows) > 1 and re.search(r"[0-9][\s,;]+[0-9]", rows[0]):
        raise InvalidInput(
            f"{where} is a table under the headings {quoted(above[-1])}, and any column may hold "
            "the heaps; keep only that column"
        )
    return rows


def _without_numbering(lines: list[str], where: str) -> list[str]:
    if all(_LINE_NUMBER.match(line) for line in lines):
        lines = [_LINE_NUMBER.sub("", line, count=1) for line in lines]
    if doubtful := next(filter(_LINE_NUMBER.search, lines), None):
        raise InvalidInput(
            f"{quoted(doubtful)} in {where} may hold the number of a line, or one more heap; "
            "number every line or none"
        )
    return lines


def _require_one_reading(lines: Sequence[str], where: str) -> None:
    """100 200 is two heaps, unless the list parts other heaps another way; 2 500 may be one."""
    text = "\n".join(lines)
    doubtful = [word for word in text.split() if _THOUSANDS.fullmatch(word.strip(",;"))]
    one_a_line = len(lines) > 1 and all(
        " " not in line or _SPACED_THOUSANDS.fullmatch(line) for line in lines
    )
    parted_otherwise = one_a_line or "," in text or ";" in text
    for line in lines:
        is_one_number = _SPACED_THOUSANDS.fullmatch(line) and len(line.split()[0]) < 3
        doubtful += [
            groups
            for groups in _SPACED_THOUSANDS.findall(line)
            if parted_otherwise or is_one_number or " 0" in groups or not groups.isascii()
        ]
    if doubtful:
        raise InvalidInput(
            f"{quoted(doubtful[0])} in {where} may be one heap or several; put each heap on its "
            "own line, with no comma or space inside it"
        )
