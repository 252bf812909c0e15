"""Reading an integer sequence: a pasted list, an OEIS entry or b-file, or columns of a sheet."""

import re
from itertools import pairwise
from typing import NamedTuple

from fibnim.errors import InvalidInput
from fibnim.reading import quoted, read_size

# Brackets, quotes and invisible marks come along when a list is pasted.
_WRAPPING = re.compile(r"""[\[\](){}`"'\u2018-\u201d\u200b\ufeff]""")
_GROUPED = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+")
_QUOTED_GROUPS = re.compile(rf'"({_GROUPED.pattern})"')
_TYPESET_GROUPS = re.compile(r"(?<=[0-9])[\u2009\u202f](?=[0-9]{3}(?![0-9]))")
_INDEX = re.compile("-?[0-9]{1,9}")
# Spreadsheets cut numbers of twelve places or more down to this form.
_ROUNDED = re.compile(r"[0-9](?:\.[0-9]*)?E\+(?:1[1-9]|[2-9][0-9]|[0-9]{3})")
_POWER_SIGN = re.compile(r" ?(\^|\*\*) ?")
# Three numbers in a row are data, however the line begins.
_LIST = re.compile(r"[0-9][,;\s]+[0-9]+[,;\s]+[0-9]")
_SHEET_ERROR = r"(?:N/A|DIV/0!|REF!|VALUE!|NUM!|NULL!|NAME\?)"
_COMMENT = re.compile(rf"#(?!{_SHEET_ERROR})")
_MISSING = re.compile(rf"(?i)#{_SHEET_ERROR}|n/a|na|nan|null|none|nil|missing|\?+")
_ENTRY_LINE = re.compile(r"^[ \t]*%([A-Za-z])[ \t]+(A[0-9]{6,7})\b(.*)", re.MULTILINE)
_NAMED_LIST = re.compile(r"^[ \t]*(A[0-9]{6,7})[ \t:=,]+(?=-?[0-9]+[ ,]+-?[0-9])", re.MULTILINE)
_AFTER_THE_TERMS = re.compile(r"\(\s*list\s*[;)]")


class _Line(NamedTuple):
    line: int
    fields: list[str]


def read_terms(text: str, source: str | None = None) -> list[int]:
    """The terms in `text`, which came from the file `source` if that is given.

    >>> read_terms("[1, 2, 3, 5, ...]"), read_terms("# A000045\\n2 1\\n3 2\\n4 3\\n")
    ([1, 2, 3, 5], [1, 2, 3])
    """
    rows = _rows(_without_oeis_markup(text))
    if not rows:
        raise InvalidInput(
            f"{source} holds no terms; give a b-file, or a list such as 1, 2, 3, 5"
            if source
            else "no terms were given; give some, such as 1 2 3 5, or name a b-file"
        )
    if _is_indexed(rows, from_file=source is not None):
        rows = _without_indices(rows, source)
    lined = source is not None or len(rows) > 1
    return [
        _number(field, f"the term {_place(row, source)}" if lined else "a term")
        for row in rows
        for field in row.fields
    ]


def _without_oeis_markup(text: str) -> str:
    """The terms of an entry's file, of its web page, or of a line of the OEIS's whole list.

    Every line keeps its number.
    """
    entry_lines = _ENTRY_LINE.findall(text)
    names = sorted({name for _, name, _ in entry_lines} or set(_NAMED_LIST.findall(text)))
    if len(names) > 1:
        raise InvalidInput(f"this holds several sequences, {names[0]} and {names[1]}; give one")
    if entry_lines:
        matches = map(_ENTRY_LINE.match, text.splitlines())
        # Lines S, T and U hold the terms. A shell's echo may have run the lines together.
        kept = (re.sub("%[TU] A[0-9]+", "", m[3]) if m and m[1] in "STU" else "" for m in matches)
        return "\n".join(line.split("%")[0].replace(",", ", ") for line in kept)
    if end := _AFTER_THE_TERMS.search(text):
        lines = text[: end.start()].rstrip().splitlines() or [""]
        first = len(lines) - 1 if "," in lines[-1] else 0
        while first and re.fullmatch(r"[-0-9,\s]+,\s*", lines[first - 1]):
            first -= 1
        text = "\n" * first + "\n".join(lines[first:])
    return _NAMED_LIST.sub("", text)


def _rows(text: str) -> list[_Line]:
    lines: list[tuple[int, list[str]]] = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line or line.isspace():
            continue
        line = _QUOTED_GROUPS.sub(lambda match: match[1].replace(",", ""), _COMMENT.split(line)[0])
        line = " ".join(_WRAPPING.sub(" ", _TYPESET_GROUPS.sub("", line)).split())
        line = _POWER_SIGN.sub(r"\1", line.rstrip(" ,.\u2026"))
        words = [word for piece in re.split(r"[\s;|]+", line) if (word := piece.strip(","))]
        if words:
            lines.append((number, words))
    # Titles and column headings stand above the data.
    data = next((place for place, (_, words) in enumerate(lines) if not _is_heading(words)), 0)
    lines = lines[_first_row([words for _, words in lines[: data + 1]]) :]
    # Digits start small, so a list parted by commas alone has one that cannot mark thousands.
    commas_part = any(
        "," in word and not _GROUPED.fullmatch(word) for _, words in lines for word in words
    )
    if commas_part:
        return [_Line(number, re.split(",+", ",".join(words))) for number, words in lines]
    return [_Line(number, words) for number, words in lines]


def _first_row(lines: list[list[str]]) -> int:
    """Where the table starts, given its first sound row last. A damaged row is no heading."""
    *above, sound = [re.split(",+", ",".join(words)) for words in lines] or [[]]
    under_headings = False
    for place, fields in enumerate(above):
        # A cell may hold a space, as in "about 0,1".
        if len(sound) > 1 and len(cells := " ".join(lines[place]).split(",")) == len(sound):
            fields = cells
        if len(fields) != len(sound) or fields[0].startswith("sep="):
            continue
        numbers = [field for field in fields if field.isdigit()]
        in_cells = "," in "".join(lines[place])
        is_first_term = fields[-1] == "1" != sound[-1]
        if any(map(_MISSING.fullmatch, fields)) or (
            numbers and (under_headings or in_cells or is_first_term)
        ):
            return place
        under_headings = not numbers
    return len(above)


def _is_heading(words: list[str]) -> bool:
    line = " ".join(words)
    if line.startswith("sep=") or not re.search("[0-9]", line):
        return True
    return line[0].isalpha() and not _LIST.search(line)


def _is_indexed(rows: list[_Line], *, from_file: bool) -> bool:
    if len(rows) == 1:
        return from_file and rows[0].fields in (["0", "1"], ["1", "1"])
    if all(len(row.fields) == 2 for row in rows):
        return True
    # A damaged b-file still counts its lines, as a wrapped list of rising terms never does.
    starts = [int(row.fields[0]) for row in rows if _INDEX.fullmatch(row.fields[0])]
    counted = sum(second == first + 1 for first, second in pairwise(starts))
    return 2 * counted >= len(rows) and 2 * sum(len(row.fields) > 1 for row in rows) >= len(rows)


def _without_indices(rows: list[_Line], source: str | None) -> list[_Line]:
    for row in rows:
        if len(row.fields) != 2:
            raise InvalidInput(
                f"cannot read {quoted(' '.join(row.fields))} {_place(row, source)}; "
                "each line of a b-file is an index and a term"
            )
    indexed = [(_index(row, source), row) for row in rows]
    for (before, _), (index, row) in pairwise(indexed):
        if index != before + 1:
            raise InvalidInput(
                f"the index {_place(row, source)} is {quoted(row.fields[0])}, but a b-file's "
                "indices come first and rise by 1; mend it, or put a plain list on one line"
            )
    return [_Line(row.line, row.fields[1:]) for row in rows]


def _index(row: _Line, source: str | None) -> int:
    field = row.fields[0]
    size = _number(field.removeprefix("-"), f"the index {_place(row, source)}")
    return -size if field.startswith("-") else size


def _number(field: str, what: str) -> int:
    if len(field) < 100 and field.isascii() and field.isdigit():
        return int(field)
    if _ROUNDED.fullmatch(field):
        raise InvalidInput(
            f"{what} is {quoted(field)}, which a spreadsheet may have rounded; write it out in full"
        )
    return read_size(field, what)


def _place(row: _Line, source: str | None) -> str:
    return f"on line {row.line}" + (f" of {source}" if source else "")
