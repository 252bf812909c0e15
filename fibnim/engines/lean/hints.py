"""What a Lean proof is written from: numbers, taken from certificates that the kernel checked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from fibnim.errors import Undecided
from fibnim.kernel.automata.automaton import Automaton, reordered
from fibnim.kernel.automata.unknowns import Unknown
from fibnim.language.tree import Tree
from fibnim.numerals.numeration import Numeration

_MOST_STATES_OF_A_NUMERAL = 64


class NoLeanProof(Undecided):
    """Lean's checker has no machine for a part of the claim."""


class TooLargeForLean(Undecided):
    """Its message gives the size."""


@dataclass(frozen=True)
class PackedAutomaton:
    """The rows of Lean's `Table`. State 0 rejects for ever, 1 is unused, and 2 is the start.

    With a `modulus` it gives only the function's residues.
    """

    rows: tuple[int, ...]
    modulus: int = 0

    @property
    def width(self) -> int:
        return (len(self.rows) - 1).bit_length()


def packed(automaton: Automaton, unknown: Unknown) -> PackedAutomaton:
    """The kernel has a function's value on the last track, and Lean on the first."""
    if not unknown.is_truth:
        automaton = reordered(automaton, (automaton.width - 1, *range(automaton.width - 1)))
    width = (automaton.states + 1).bit_length()
    rows = (
        accepts + 2 * sum(target + 2 << width * letter for letter, target in moves.items())
        for moves, accepts in zip(automaton.moves, automaton.finals, strict=True)
    )
    return PackedAutomaton((0, 0, *rows), unknown.number)


@dataclass(frozen=True)
class OctalPeriod:
    """Each rule is a take and how many heaps it leaves. The last `period` of the values repeat."""

    rules: tuple[tuple[int, int], ...]
    values: tuple[int, ...]
    period: int

    @property
    def heaps(self) -> int:
        """How many Guy and Smith's theorem asks for."""
        start = max(len(self.values) - self.period, 1)
        return 2 * (start + self.period) + max((take for take, _ in self.rules), default=0)

    def efforts(self) -> Iterator[int]:
        """The kernel's work on each heap, in moves of an automaton."""
        splits = any(parts > 1 for _, parts in self.rules)
        return (splits * heap // 2 + 4 * len(self.rules) for heap in range(self.heaps))


@dataclass(frozen=True)
class ResidueFormula:
    """A solution over the position's names, with one residue by a modulus that is no constant."""

    formula: Tree


Hint = PackedAutomaton | OctalPeriod | ResidueFormula


@dataclass(frozen=True)
class Hints:
    """`guesses` has one for each recursion, and for each game's `wins` or `grundy`, by its name in
    the statement."""

    numeration: Numeration
    guesses: Mapping[str, Hint]


def numeral_states(
    numeration: Numeration, first: Sequence[int]
) -> tuple[list[list[int]], list[list[int]]]:
    """The `rooms` and `moves` of Lean's `Places`.

    >>> numeral_states(Numeration((1, 2), (1, 1)), [1, 2])
    ([[1, 2], [1, 1]], [[0, 1], [0]])
    """
    rooms, moves = [list(first)], list[list[int]]()
    for room in rooms:
        longer = [*room, sum(map(int.__mul__, numeration.recurrence, reversed(room)))]
        moves.append([])
        for figure in range(numeration.largest_figure + 1):
            left = [longer[m + 1] - figure * place for m, place in enumerate(first)]
            if max(left) <= 0:
                break
            if all(map(int.__le__, first, left)):
                left = rooms[0]
            within = all(0 <= ways <= place for ways, place in zip(left, first, strict=True))
            if not within or len(rooms) > _MOST_STATES_OF_A_NUMERAL:
                raise NoLeanProof(f"Lean's checker has no automaton for {numeration.title}")
            if left not in rooms:
                rooms.append(left)
            moves[-1].append(rooms.index(left))
    return rooms, moves
