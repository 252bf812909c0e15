"""Regular expressions over the figures of a numeral, read to Glushkov's automaton.

>>> pattern = read_pattern("(0|1)*1(00)*")
>>> pattern.fits([1, 1, 0, 0]), pattern.fits([1, 0]), pattern.fits([])
(True, False, False)
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import ClassVar, NamedTuple, TypeAlias

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.reading import quoted

States = frozenset[int]
Shape: TypeAlias = "frozenset[int] | tuple[str, *tuple[Shape, ...]]"
"""A pattern's syntax: a set of figures, or `empty`, `either`, `next`, `*`, `+` or `?` and parts."""

_FIGURES = frozenset(range(limits.FIGURES))
_CLASS = re.compile(r"\[(\^?)((?:[0-9a-f](?:-[0-9a-f])?)+)\]")
_SYNTAX = "a pattern has the figures 0 to 9 and a to f, and . [...] | * + ? and round brackets"


@dataclass(frozen=True)
class Pattern:
    """A state is the start, 0, or a place in the text, which is entered by one of its `reads`.

    `named` is the largest figure that the text spells.
    """

    start: ClassVar[States] = frozenset({0})

    text: str
    reads: tuple[frozenset[int], ...]
    follows: tuple[States, ...]
    final: States
    named: int
    shape: Shape

    def step(self, states: States, figure: int) -> States:
        return frozenset(
            after
            for state in states
            for after in self.follows[state]
            if figure in self.reads[after]
        )

    def accepts(self, states: States) -> bool:
        return not self.final.isdisjoint(states)

    def fits(self, figures: Iterable[int]) -> bool:
        """The whole numeral fits, most significant figure first."""
        return self.accepts(reduce(self.step, figures, self.start))


def read_pattern(text: str) -> Pattern:
    if len(text) > limits.PATTERN_LENGTH:
        raise LimitExceeded(f"a pattern has at most {limits.PATTERN_LENGTH} characters; shorten it")
    plain = text.lower().replace(" ", "")
    reader = _PatternReader(plain)
    whole = reader.either()
    if reader.rest:
        raise reader.refusal("a bracket closes that was not opened")
    reader.follows[0] = whole.first
    final = whole.last | Pattern.start if whole.may_be_empty else whole.last
    named = max((int(figure, 16) for figure in re.findall("[0-9a-f]", plain)), default=0)
    return Pattern(plain, tuple(reader.reads), tuple(reader.follows), final, named, whole.shape)


class _Piece(NamedTuple):
    """The states in which a part of the pattern can begin and end."""

    first: States = frozenset()
    last: States = frozenset()
    may_be_empty: bool = True
    shape: Shape = ("empty",)


class _PatternReader:
    def __init__(self, text: str) -> None:
        self.text = self.rest = text
        self.reads: list[frozenset[int]] = [frozenset()]
        self.follows: list[States] = [frozenset()]

    def either(self) -> _Piece:
        piece = self._sequence()
        while self._take("|"):
            other = self._sequence()
            empty = piece.may_be_empty or other.may_be_empty
            shape = ("either", piece.shape, other.shape)
            piece = _Piece(piece.first | other.first, piece.last | other.last, empty, shape)
        return piece

    def refusal(self, problem: str) -> InvalidInput:
        return InvalidInput(f"cannot read the pattern {quoted(self.text)}: {problem}; {_SYNTAX}")

    def _sequence(self) -> _Piece:
        piece = _Piece()
        while self.rest and self.rest[0] not in "|)":
            other = self._repeated(self._single())
            self._join(piece.last, other.first)
            piece = _Piece(
                piece.first | other.first if piece.may_be_empty else piece.first,
                piece.last | other.last if other.may_be_empty else other.last,
                piece.may_be_empty and other.may_be_empty,
                other.shape if piece == _Piece() else ("next", piece.shape, other.shape),
            )
        return piece

    def _repeated(self, piece: _Piece) -> _Piece:
        sign = self._take("*+?")
        if sign in ("*", "+"):
            self._join(piece.last, piece.first)
        empty = piece.may_be_empty or sign != "+"
        return piece._replace(may_be_empty=empty, shape=(sign, piece.shape)) if sign else piece

    def _single(self) -> _Piece:
        if self._take("("):
            piece = self.either()
            if not self._take(")"):
                raise self.refusal("a bracket is not closed")
            return piece
        if figure := self._take("0123456789abcdef."):
            figures = _FIGURES if figure == "." else frozenset({int(figure, 16)})
        elif listed := _CLASS.match(self.rest):
            spans = re.findall(r"(\w)(?:-(\w))?", listed[2])
            ranges = [range(int(low, 16), int(high or low, 16) + 1) for low, high in spans]
            if not all(ranges):
                raise self.refusal(f"a range in {listed[0]} runs backwards")
            figures = frozenset[int]().union(*ranges)
            figures = _FIGURES - figures if listed[1] else figures
            self.rest = self.rest[listed.end() :]
        else:
            raise self.refusal(f"{quoted(self.rest[0])} cannot stand there")
        state = frozenset({len(self.reads)})
        self.reads.append(figures)
        self.follows.append(frozenset())
        return _Piece(state, state, False, figures)

    def _join(self, last: States, first: States) -> None:
        for state in last:
            self.follows[state] |= first

    def _take(self, letters: str) -> str:
        taken = self.rest[0] if self.rest and self.rest[0] in letters else ""
        self.rest = self.rest[len(taken) :]
        return taken
