"""From someone's text to Python's syntax tree, within limits. Nothing is ever run."""

import ast
import re
import warnings

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded

_TYPESET = str.maketrans(
    {"\u2264": "<=", "\u2265": ">=", "\u2260": "!=", "\u2212": "-", "\u00d7": "*"}
)
_SLIPS = (
    (r"=>|->", "write `not p or q` for an implication, or give p as the premise"),
    (r"(?<![=!<>])=(?!=)", "write == to compare"),
    (r"&&|\|\||!(?!=)", "write `and`, `or` and `not`"),
    (r"\b[0-9]+[a-z(]", "write * to multiply, as in 2*t"),
)


def read_syntax(text: str) -> tuple[str, ast.expr]:
    """The text on one line, without comments, and its syntax."""
    if len(text) > limits.EXPRESSION_LENGTH:
        raise LimitExceeded(
            f"an expression has at most {limits.EXPRESSION_LENGTH:,} characters, "
            f"and this has {len(text):,}; shorten it"
        )
    line = " ".join(re.sub(r"#.*", "", text.replace("\r", "\n")).translate(_TYPESET).split())
    if not line:
        raise InvalidInput("the expression is empty; write one, such as smallest(n) <= n")
    depth = 0
    for column, letter in enumerate(line):
        depth += (letter in "([{") - (letter in ")]}")
        if depth > limits.EXPRESSION_DEPTH:
            raise too_deep(line, column)
        if not " " <= letter <= "~":
            raise InvalidInput(pointing(line, column, f"{letter!a} is not in the claim language"))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return line, ast.parse(line, mode="eval").body
    except (RecursionError, MemoryError):
        raise too_deep(line, 0) from None
    except SyntaxError as error:
        hint = next((hint for slip, hint in _SLIPS if re.search(slip, line)), None)
        cause = error.msg.split(";")[0]
        problem = f"{cause}; {hint or 'write one expression, such as smallest(n) <= n'}"
        raise InvalidInput(pointing(line, (error.offset or len(line) + 1) - 1, problem)) from None


def too_deep(line: str, column: int) -> LimitExceeded:
    problem = f"an expression nests at most {limits.EXPRESSION_DEPTH} deep; flatten it"
    return LimitExceeded(pointing(line, column, problem))


def pointing(line: str, column: int, problem: str) -> str:
    """`problem`, then the text near `column` with a caret under it."""
    first = max(0, column - 40)
    shown = "".join(c if " " <= c <= "~" else "?" for c in line[first : first + 80])
    return f"column {column + 1}: {problem}\n    {shown}\n    {' ' * (column - first)}^"
