"""What the engine hands the checker: one claimed automaton for each operation."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple, TypeAlias

from fibnim.games.caps import Rule
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.formula import Tracks, Unknown


class Step(NamedTuple):
    """`first` and `second` number a block's items: its parts, and then each step's result."""

    op: str
    first: int = -1
    second: int = -1
    tracks: Tracks = ()
    result: Automaton | None = None


Steps: TypeAlias = tuple[Step, ...]
# How variables are held: see `forms.PLAIN`. Every choice is sound, and few are regular.
Strides: TypeAlias = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Decision:
    """How the automaton of one tree is built."""

    strides: Strides
    steps: Steps


@dataclass(frozen=True)
class Guess:
    """An automaton for an unknown, and the steps that show each of its obligations."""

    unknown: Unknown
    automaton: Automaton
    proofs: tuple[Steps, ...]


@dataclass(frozen=True)
class Setting:
    """Whose numerals are used (None is the claim's rule), and guesses in the order of need."""

    base: Rule | None
    guesses: tuple[Guess, ...] = ()


@dataclass(frozen=True)
class Certificate:
    """No case is undefined, no case fails, and some case meets the premise.

    With `eager`, every step of each loop is shown to have a value, which is more than is needed.
    """

    method: ClassVar[str] = "automata"

    setting: Setting
    eager: bool
    undefined: Decision
    failures: Decision
    premise: Decision
