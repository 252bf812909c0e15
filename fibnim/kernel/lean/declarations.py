"""The definitions of a printed statement, and their text."""

import textwrap
from dataclasses import dataclass
from typing import TypeAlias

from fibnim.kernel.lean.terms import Term, show, term
from fibnim.language.game import Game
from fibnim.language.tree import Function, Kind


def wrapped(line: str, indent: str = "  ") -> str:
    return textwrap.fill(
        line, 100, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _binders(names: tuple[str, ...]) -> str:
    return f" ({' '.join(names)} : Int)" if names else ""


@dataclass(frozen=True)
class Abbreviation:
    parameters: tuple[str, ...]
    kind: Kind
    body: Term

    def text(self, own: str) -> str:
        head = "def {}{} : Prop" if self.kind is Kind.TRUTH else "noncomputable def {}{} : Int"
        return wrapped(f"{head.format(own, _binders(self.parameters))} := {show(self.body)}")


@dataclass(frozen=True)
class Recursion:
    """`function` with constants for the parameters in `fixed`. It takes a list of the others."""

    function: Function
    fixed: tuple[tuple[str, int], ...]
    parameters: tuple[str, ...]
    body: Term

    def text(self, own: str) -> str:
        kind, nothing = ("Prop", "False") if self.function.kind is Kind.TRUTH else ("Int", "0")
        return wrapped(
            f"noncomputable def {own} : Position → {kind} := recursion {len(self.parameters)} "
            f"{nothing} fun {own}{_binders(self.parameters)} => {show(self.body)}"
        )


@dataclass(frozen=True)
class GameRules:
    """Each of the `moves` is a term of Lean's type `Move`."""

    game: Game
    parameters: tuple[str, ...]
    given: Term
    moves: tuple[Term, ...]
    measure: tuple[Term, ...]

    def text(self, own: str) -> str:
        def function(body: str) -> str:
            return f"fun{_binders(self.parameters)} => {body}"

        moves = ",\n".join(wrapped(f"    {show(move)}", " " * 6) for move in self.moves)
        measure = ", ".join(function(show(part)) for part in self.measure)
        lines = [
            f"noncomputable def {own} : Game where",
            f"  size := {len(self.parameters)}",
            wrapped(f"  given := {function(show(self.given))}", " " * 4),
            f"  moves := {function('[')}\n{moves}]",
            wrapped(f"  measure := [{measure}]", " " * 4),
            *["  misere := true"] * self.game.misere,
        ]
        return "\n".join(lines)


Declaration: TypeAlias = Abbreviation | Recursion | GameRules


def position(*numbers: Term) -> Term:
    return term("list", *numbers)
