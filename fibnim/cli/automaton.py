"""`fibnim automaton`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Define, From, Json, NumerationSpec, OneFactor, RuleText
from fibnim.cli.output import say, say_json, say_wrapped
from fibnim.errors import Exit, InvalidInput, Undecided

if TYPE_CHECKING:
    from fibnim.report.automaton_text import Diagram

_SUFFIXES = {".dot": "dot", ".gv": "dot", ".svg": "svg", ".txt": "walnut"}
_LISTED_STATES = 60


def automaton(
    *expr: Annotated[str, Parameter(help="A predicate, such as 'not wins(n, q)'.")],
    factor: OneFactor = None,
    rule: RuleText = None,
    define: Define = None,
    from_file: From = None,
    numeration: NumerationSpec = None,
    format: Annotated[
        Literal["dot", "svg", "walnut"] | None,
        Parameter(help="A drawing, Graphviz's DOT, or Walnut's text. --out's suffix can say it."),
    ] = None,
    out: Annotated[Path | None, Parameter(metavar="FILE", help="Write it to this file.")] = None,
    max_states: Annotated[
        str | None, Parameter(metavar="N", help="The most states that one automaton may have.")
    ] = None,
    json: Json = False,
) -> int:
    """Find the minimal automaton of a predicate, and have the kernel check it.

    For example:
      fibnim automaton 'not wins(n, q)'
      fibnim automaton 'x + y == z' --out adder.svg
      fibnim automaton 'smallest(n) == 1' --factor 3 --format walnut
    """
    from fibnim.api.automaton import automaton as found
    from fibnim.writing import AUTOMATON_FILES, require_writable_file, write_file

    if len(expr) != 1:
        raise InvalidInput("give one predicate, in quotes, such as 'is_digit(n + 1)'")
    chosen = format or (out and _SUFFIXES.get(out.suffix.lower(), "svg"))
    if out is not None and chosen:
        require_writable_file(out, AUTOMATON_FILES[chosen], inputs=[from_file])
    try:
        diagram = found(
            expr[0],
            factor=factor,
            rule=rule,
            define=define,
            from_file=from_file,
            numeration=numeration,
            max_states=max_states,
        )
    except Undecided as error:
        if json:
            say_json({"verdict": "unknown", "reason": str(error)})
        raise Undecided(f"no automaton was found: {error}") from None
    text = getattr(diagram, chosen)() if chosen else None
    if out is not None and chosen:
        write_file(out, str(text), AUTOMATON_FILES[chosen], inputs=[from_file])
    if json:
        say_json(diagram_document(diagram) | ({"text": text} if text and out is None else {}))
    elif text is not None and out is None:
        say(text, end="")
    else:
        say_wrapped([*_summary(diagram), *([f"Wrote {out}."] if out else _table(diagram))])
    return Exit.OK


def diagram_document(diagram: "Diagram") -> dict[str, object]:
    fields = "expression variables tracks numerals numeration states accepting transitions notes"
    return {"verdict": "proved", **{name: getattr(diagram, name) for name in fields.split()}}


def _summary(diagram: "Diagram") -> list[str]:
    from fibnim.integers import counted

    size = counted(diagram.states, "state")
    return [
        f"proved: the automaton of {diagram.expression} has {size}.",
        diagram.reading,
        *diagram.notes,
    ]


def diagram_lines(diagram: "Diagram") -> list[str]:
    return [diagram.reading, *_table(diagram)]


def _table(diagram: "Diagram") -> list[str]:
    if diagram.states > _LISTED_STATES:
        return ["To see its moves, give --format, --out or --json."]
    lines = ["It starts in state 0. A column that is not listed rejects.", ""]
    for state, row in enumerate(diagram.rows()):
        moves = "  ".join(f"{column} -> {target}" for column, target in row)
        lines.append(f"{state:>3}  {'accepts' * (state in diagram.accepting):7}  {moves}".rstrip())
    return lines
