"""An automaton as plain data, and as text: a table, DOT, and Walnut's format."""

import json
from dataclasses import dataclass
from itertools import groupby

from fibnim.answers import NotYesOrNo
from fibnim.report.automaton_drawing import svg

# Walnut's names for the numerations that come with it, other than bases.
_IN_WALNUT = {
    "binary": "msd_2",
    "zeckendorf": "msd_fib",
    "pell": "msd_pell",
    "tribonacci": "msd_trib",
    "1,2,3:1,0,1": "msd_nara",
    "1,3:2,2": "msd_kim",
    "1,2,4:2,-1,1": "msd_pisot4",
    "1,2:3,1": "msd_tib",
    "1,4,5:2,1": "msd_ns",
}
_COLUMNS_LISTED = 8


@dataclass(frozen=True)
class Diagram(NotYesOrNo):
    """The minimal automaton of a predicate, which the kernel has checked.

    It reads one numeral for each of the `variables`, side by side, most significant digit first,
    after any number of zeros. It starts in state 0, and rejects where it has no move. A transition
    is a state, a column such as "01" with a figure for each variable, and the next state. The
    figures from 10 on are a to f.

    `tracks` says what each numeral stands for: a variable, or a digit such as `digit(k)`.
    `numerals` names the system, `digits` has its first place values, `numeration` is its SPEC, and
    `radix` is its number of figures.
    """

    expression: str
    variables: tuple[str, ...]
    tracks: tuple[str, ...]
    numerals: str
    digits: tuple[int, ...]
    states: int
    accepting: tuple[int, ...]
    transitions: tuple[tuple[int, str, int], ...]
    notes: tuple[str, ...] = ()
    numeration: str = ""
    radix: int = 2

    @property
    def reading(self) -> str:
        """How to read it, in a sentence."""
        if not self.tracks:
            return "It has no variables, so it reads nothing."
        digits = ", ".join(map(str, self.digits))
        return (
            f"It reads {', '.join(self.tracks)} in {self.numerals} numerals ({digits}, ...), "
            "most significant digit first."
        )

    def arrows(self) -> dict[tuple[int, int], list[str]]:
        """The columns that lead from one state to another. Many are gathered, as in 0[1-9]."""
        columns: dict[tuple[int, int], list[str]] = {}
        for state, column, target in self.transitions:
            columns.setdefault((state, target), []).append(column)
        return {arrow: _gathered(listed) for arrow, listed in columns.items()}

    def rows(self) -> list[list[tuple[str, int]]]:
        rows: list[list[tuple[str, int]]] = [[] for _ in range(self.states)]
        for state, column, target in self.transitions:
            rows[state].append((column, target))
        return rows

    def dot(self) -> str:
        """For Graphviz."""
        accepting = set(self.accepting)
        shapes = ("circle", "doublecircle")
        lines = [
            "digraph automaton {",
            f"  label = {_quoted(self.expression + chr(10) + self.reading)};",
            "  rankdir = LR;",
            "  start [shape = point];",
            *(f"  {n} [shape = {shapes[n in accepting]}];" for n in range(self.states)),
            "  start -> 0;",
            *(
                f"  {state} -> {target} [label = {_quoted(', '.join(columns))}];"
                for (state, target), columns in self.arrows().items()
            ),
            "}",
        ]
        return "\n".join(lines) + "\n"

    def walnut(self) -> str:
        """For Walnut's `Automata Library` folder."""
        if not self.variables:
            return "true\n" if self.accepting else "false\n"
        alphabet = _IN_WALNUT.get(self.numeration, f"{{{', '.join(map(str, range(self.radix)))}}}")
        alphabet = f"msd_{self.radix}" if self.numeration.startswith("base:") else alphabet
        accepting, lines = set(self.accepting), [" ".join([alphabet] * len(self.variables)), ""]
        for state, row in enumerate(self.rows()):
            lines.append(f"{state} {int(state in accepting)}")
            for column, target in row:
                lines.append(f"{' '.join(str(int(figure, 16)) for figure in column)} -> {target}")
            lines.append("")
        return "\n".join(lines)

    def svg(self) -> str:
        """A drawing. Raises `LimitExceeded` if there are too many states to draw."""
        return svg(self.expression, self.reading, self.states, self.accepting, self.arrows())


def _gathered(columns: list[str]) -> list[str]:
    """Columns that differ on just one track become one, from the last track to the first.

    >>> _gathered([f"{a}{b}" for a in "012" for b in "01235"] + ["44"])
    ['[0-2][0-35]', '44']
    """
    if len(columns) <= _COLUMNS_LISTED:
        return columns
    boxes = list(map(tuple, columns))
    for track in reversed(range(len(columns[0]))):
        figures: dict[tuple[str, ...], str] = {}
        for box in boxes:
            rest = box[:track] + box[track + 1 :]
            figures[rest] = figures.get(rest, "") + box[track]
        boxes = [(*rest[:track], _one_of(each), *rest[track:]) for rest, each in figures.items()]
    return list(map("".join, boxes))


def _one_of(figures: str) -> str:
    runs = groupby(enumerate(sorted(figures)), lambda at: int(at[1], 16) - at[0])
    spans = ("".join(figure for _, figure in run) for _, run in runs)
    text = "".join(span if len(span) < 3 else f"{span[0]}-{span[-1]}" for span in spans)
    return text if len(figures) == 1 else f"[{text}]"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
