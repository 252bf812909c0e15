"""What the engine hands the checker: operations on automata, each with its claimed result."""

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Protocol, TypeAlias

from fibnim.kernel.automata.automaton import Automaton, Places
from fibnim.kernel.automata.formula import Linear
from fibnim.kernel.automata.unknowns import Unknown
from fibnim.numerals.numeration import Numeration

# A pair of states is left * PAIR + right, and the right's last state has rejected the word.
PAIR = 1 << 31
# A phase of a sum that is settled holds this if the atom is false, and its negative if true.
SETTLED = 3**38


@dataclass(frozen=True)
class _Walk:
    """`reached` may list the states that building it meets, as 64-bit numbers. It only saves time.

    They are pairs of states; or of a set's number and a member; or, for a sum, each a state of the
    automaton and then the terms.
    """

    reached: bytes = field(default=b"", compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Meet(_Walk):
    """What two automata both accept.

    `places` has, for each track of the second, the same track of the first, or None. The result
    reads the tracks that only the second has, and then those of the first.
    """

    places: tuple[int | None, ...]


@dataclass(frozen=True)
class Within(_Walk):
    """The words of one automaton at whose `places` the answer of another is `keep`."""

    places: Places
    keep: bool


@dataclass(frozen=True)
class Satisfying(_Walk):
    """The words of an automaton, all valid numerals, at whose `places` the atom is `keep`."""

    atom: Linear
    places: Places
    keep: bool


@dataclass(frozen=True)
class Project(_Walk):
    """The words that an automaton accepts at its `places` with some other tracks, however long.

    It is the same operation `backwards`, but is built by reading the words from their other end.
    Some of the automaton's words may be `enough` to give the same result, and far more quickly.
    """

    places: Places
    backwards: bool = field(default=False, compare=False)
    enough: Automaton | None = field(default=None, compare=False)


Operation: TypeAlias = Meet | Within | Satisfying | Project


class Operations(Protocol):
    """The engine finds a result quickly, and the checker makes sure of it."""

    def apply(self, operation: Operation, *operands: Automaton) -> Automaton: ...


class Step(NamedTuple):
    """It names no track and no part of a formula, so it is true or false by itself."""

    operation: Operation
    operands: tuple[Automaton, ...]
    claimed: Automaton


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
    """An automaton for an unknown, an argument for it, and how that one's obligations are shown."""

    unknown: Unknown
    automaton: Automaton
    argument: str
    decision: Decision


@dataclass(frozen=True)
class Setting:
    """The numerals that automata read, and guesses in the order of need."""

    numeration: Numeration
    guesses: tuple[Guess, ...] = ()


@dataclass(frozen=True)
class AutomataCertificate:
    """No case is undefined, no case fails, and some case meets the premise.

    With `eager`, every step of each loop is shown to have a value, which is more than is needed.
    """

    method: ClassVar[str] = "automata"

    setting: Setting
    eager: bool
    undefined: Decision
    failures: Decision
    premise: Decision
