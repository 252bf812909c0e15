"""An automaton as plain data, and as text: a table, DOT, and Walnut's format."""

import json
from dataclasses import dataclass

from fibnim.answers import NotYesOrNo

MARK = "fibnim automaton"
# Walnut's format has no comments, so its mark is a line of white space.
WALNUT_MARK = " \t \t "

_WALNUT_BASES = {"binary": "msd_2", "Zeckendorf": "msd_fib"}


@dataclass(frozen=True)
class Diagram(NotYesOrNo):
    """The minimal automaton of a predicate, which the kernel has checked.

    It reads one numeral for each of the `variables`, side by side, most significant digit first,
    after any number of zeros. It starts in state 0, and rejects where it has no move. A transition
    is a state, a column such as "01" with a digit for each variable, and the next state.

    `tracks` says what each numeral stands for: a variable, or a digit such as `digit(k)`.
    `numerals` names the system, and `digits` has its first few.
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
        """The columns that lead from one state to another."""
        columns: dict[tuple[int, int], list[str]] = {}
        for state, column, target in self.transitions:
            columns.setdefault((state, target), []).append(column)
        return columns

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
            f"digraph automaton {{ // {MARK}",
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
            return f"{'true' if self.accepting else 'false'}\n{WALNUT_MARK}\n"
        accepting, base = set(self.accepting), _WALNUT_BASES.get(self.numerals, "{0, 1}")
        lines = [" ".join([base] * len(self.variables)), WALNUT_MARK]
        for state, row in enumerate(self.rows()):
            lines.append(f"{state} {int(state in accepting)}")
            lines += [*(f"{' '.join(column)} -> {target}" for column, target in row), ""]
        return "\n".join(lines)

    def svg(self) -> str:
        """A drawing. Raises `LimitExceeded` if there are too many states to draw."""
        from fibnim.report.automaton_drawing import svg

        return svg(self)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
