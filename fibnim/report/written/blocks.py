"""The parts of a page. The report is worded once, in these, and each template lays them out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias


@dataclass(frozen=True)
class Styled:
    """Text that is set apart. It is still plain text: no template reads it as markup."""

    style: Literal["code", "strong", "link", "verdict"]
    text: str
    target: str = ""


Line: TypeAlias = str | Styled | Sequence["Line"]


def code(text: str) -> Styled:
    return Styled("code", text)


def strong(text: str) -> Styled:
    return Styled("strong", text)


def badge(verdict: str) -> Styled:
    return Styled("verdict", verdict)


def link(title: str, text: str | None = None) -> Styled:
    """A link to the heading `title`."""
    return Styled("link", text or title, "#" + anchor(title))


def anchor(title: str) -> str:
    """The name that git hosts give a heading.

    >>> anchor("3. <b>Pair</b> rule")
    '3-bpairb-rule'
    """
    return re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")


def listed(items: Sequence[Line]) -> list[Line]:
    """A list in a sentence.

    >>> listed(["a", "b", "c"])
    ['a', ', ', 'b', ' and ', 'c']
    """
    parts: list[Line] = []
    for at, item in enumerate(items):
        parts += [" and " if at == len(items) - 1 else ", ", item] if at else [item]
    return parts


@dataclass(frozen=True)
class Heading:
    kind: ClassVar[str] = "heading"
    level: int
    text: str


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    line: Line
    role: Literal["body", "answer", "warning", "aside", "label", "rules"] = "body"


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar[str] = "bullets"
    items: Sequence[Line]


@dataclass(frozen=True)
class Listing:
    kind: ClassVar[str] = "listing"
    text: str


@dataclass(frozen=True)
class TextTable:
    """With `folded`, it is detail that the web page keeps under that title and Markdown omits."""

    kind: ClassVar[str] = "table"
    headings: Sequence[str]
    rows: Sequence[Sequence[Line]]
    layout: Literal["records", "evidence", "numbers"] = "records"
    folded: str = ""


@dataclass(frozen=True)
class Cell:
    """One verdict and its bound, in the `columns` that it covers. No verdict means not tried."""

    verdict: str
    bound: str
    columns: tuple[str, ...]
    label: str = ""

    @property
    def word(self) -> str:
        return "false at some factors" if self.verdict == "mixed" else self.verdict


@dataclass(frozen=True)
class Matrix:
    """`widths` has the least room, in ems, that keeps words whole: the names', then by column."""

    kind: ClassVar[str] = "matrix"
    corner: str
    columns: Sequence[str]
    rows: Sequence[tuple[Styled, Sequence[Cell]]]
    widths: Sequence[float]


@dataclass(frozen=True)
class Picture:
    path: str
    alt: str


@dataclass(frozen=True)
class Figure:
    kind: ClassVar[str] = "figure"
    pictures: Sequence[Picture]
    caption: Line
    layout: Literal["single", "panels", "diagram", "pair"] = "single"


@dataclass(frozen=True)
class Board:
    """Fibonacci Nim, which the web page lets its reader play. Markdown has the line `instead`."""

    kind: ClassVar[str] = "board"
    recurrences: Sequence[Mapping[str, object]]
    factor: str
    heaps: Sequence[int]
    most_places: int
    instead: Line


@dataclass(frozen=True)
class GameBoard:
    """A board for one of the reader's games, whose `rules` the page's script evaluates."""

    kind: ClassVar[str] = "game"
    number: int
    rules: Mapping[str, object]
    label: str
    start: str
    instead: Line


Block: TypeAlias = (
    Heading | Paragraph | Bullets | Listing | TextTable | Matrix | Figure | Board | GameBoard
)
