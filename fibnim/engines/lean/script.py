"""The text of a generated proof: one definition for each automaton, and the walk that checks it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from fibnim.engines.lean import tables
from fibnim.engines.lean.tables import Machine, Numeration, Table, TooLargeForLean, Walk

# The kernel frees its memory between blocks, and shifts a whole leaf to read one row of it.
_BLOCK_EFFORT = 12_000
_LEAF_BITS = 8192
# What elaborating a definition costs, and each character of its statement, in the same moves.
_STEP_EFFORT = 300
KERNEL = "(by decide +kernel)"


@dataclass(frozen=True)
class Known:
    """A Lean term of type `Automaton`, and the table that it evaluates to."""

    text: str
    table: Table

    def negated(self) -> "Known":
        return Known(f"{self.text}.not", self.table.negated())

    def view(self, width: int, tracks: Sequence[int]) -> "Known":
        if list(tracks) == list(range(width)):
            return self
        return Known(f"({self.text}.view {width} {list(tracks)})", self.table.view(width, tracks))


class Script:
    def __init__(self, numeration: Numeration, budget: int) -> None:
        self.numeration = numeration
        self.lines: list[str] = []
        self.effort = 0
        self.automata = 0
        self._budget = budget
        self._numbers = count()
        self._checked: dict[str, Known] = {}

    def checked(self, construction: str, machine: Machine) -> Known:
        """The least table of a construction, with the walk that shows them to agree."""
        if construction not in self._checked:
            walk = tables.walk(machine, self.numeration, self._budget - self.effort)
            self._spend(sum(walk.efforts))
            self.automata += 1
            built, data = self._define("c", construction), self._define("w : Walk", _data(walk))
            blocks = "".join(f"\n  |>.block {end} {KERNEL}" for end in _block_ends(walk.efforts))
            own = self._define("s", f"{built}.begin {data}{blocks}\n  |>.automaton {KERNEL}")
            self._checked[construction] = Known(own, walk.table)
        return self._checked[construction]

    def restated(self, known: Known, predicate: str, proof: str) -> Known:
        """The same automaton, for a predicate that `proof` shows to be equivalent."""
        self._spend(_STEP_EFFORT + len(predicate) + len(proof))
        kind = f"Automaton {self.numeration.name} {known.table.width} fun e => {predicate}"
        return Known(
            self._define(f"s : {kind}", f"{known.text}.congr fun e => {proof}"), known.table
        )

    def _define(self, head: str, body: str) -> str:
        own = f"{head[0]}{next(self._numbers)}"
        self.lines.append(f"noncomputable def {own}{head[1:]} :=\n  {body}")
        return own

    def _spend(self, effort: int) -> None:
        self.effort += effort
        if self.effort > self._budget:
            raise TooLargeForLean("its certificate is too large")


def _block_ends(efforts: Sequence[int]) -> Iterable[int]:
    spent = 0
    for done, effort in enumerate(efforts, 1):
        spent += effort
        if spent >= _BLOCK_EFFORT or done == len(efforts):
            yield done
            spent = 0


def _data(walk: Walk) -> str:
    table, nodes = walk.table, len(walk.guards)
    rows = [
        accepts + 2 * _in_base(table.size, enumerate(row))
        for row, accepts in zip(table.moves, table.accepting, strict=True)
    ]
    successors = [_in_base(nodes, row.items()) for row in walk.successors]
    fields = ",\n  ".join(map(_rows, (walk.guards, walk.claimed, walk.built, successors)))
    return f"⟨⟨{table.size}, {_rows(rows)}⟩, {nodes},\n  {fields}⟩"


def _in_base(base: int, places: Iterable[tuple[int, int]]) -> int:
    return sum(value * base**place for place, value in places if value)


def _rows(rows: Sequence[int]) -> str:
    width, half = max(rows).bit_length(), len(rows) // 2
    if half and width * len(rows) > _LEAF_BITS:
        return f"(.node {half} {_rows(rows[:half])}\n  {_rows(rows[half:])})"
    return f"(.leaf {width} {sum(row << width * i for i, row in enumerate(rows)):#x})"
