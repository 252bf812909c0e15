"""From someone's text to Python's syntax tree, within limits. Nothing is ever run."""

import ast
import re
import warnings

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.integers import from_decimal
from fibnim.language import pasted

# Python refuses to read a long decimal number, at a length that its user can lower to 640.
_LONG_NUMBER = re.compile(r"(?<![\w.])[1-9](?:_?[0-9]){600,}+(?![\w.])")
_FACTORS = ast.Constant | ast.BinOp | ast.UnaryOp | ast.Call
_REMEDIES_SHOWN = 3


def read_syntax(text: str) -> tuple[str, ast.expr]:
    """The text on one line, without comments, and its syntax."""
    if len(text) > limits.EXPRESSION_LENGTH:
        raise LimitExceeded(
            f"an expression has at most {limits.EXPRESSION_LENGTH:,} characters, "
            f"and this has {len(text):,}; shorten it"
        )
    line = pasted.typed_plainly(re.sub(r"#.*", "", text.replace("\r", "\n")))
    if not line:
        raise InvalidInput("the expression is empty; write one, such as smallest(n) <= n")
    _require_shallow(line)
    line = pasted.without_arrows(line)
    if foreign := re.search("[^ -~]", line):
        problem = f"{foreign[0]!r} is not in the claim language; {pasted.sign_remedy(foreign[0])}"
        raise InvalidInput(pointing(line, foreign.start(), problem))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            syntax = ast.parse(_LONG_NUMBER.sub(_in_hexadecimal, line), mode="eval").body
        if "floor" in line and "/" in line:
            syntax = pasted.FloorsOfQuotients().visit(syntax)
    except (RecursionError, MemoryError):
        raise too_deep(line, 0) from None
    except SyntaxError as error:
        raise _unreadable(line, error) from None
    for node in ast.walk(syntax):
        if isinstance(node, ast.Call) and isinstance(node.func, _FACTORS):
            raise InvalidInput(pointing(line, node.func.end_col_offset or 0, pasted.MULTIPLY))
    return line, syntax


def _require_shallow(line: str) -> None:
    depth = 0
    for column, letter in enumerate(line):
        depth += (letter in "([{") - (letter in ")]}")
        if depth > limits.EXPRESSION_DEPTH:
            raise too_deep(line, column)


def _in_hexadecimal(match: re.Match[str]) -> str:
    """The same number at the same width, so that later columns stay true."""
    return f"{from_decimal(match[0].replace('_', '')):#0{len(match[0])}x}"


def _unreadable(line: str, error: SyntaxError) -> InvalidInput:
    if slips := pasted.slips(line)[:_REMEDIES_SHOWN]:
        remedies = "; ".join(dict.fromkeys(remedy for _, remedy in slips))
        return InvalidInput(pointing(line, slips[0][0], f"invalid syntax; {remedies}"))
    cause = re.split(r"[;.]( |$)", error.msg)[0]
    problem = f"{cause}; write one expression, such as smallest(n) <= n"
    return InvalidInput(pointing(line, (error.offset or len(line) + 1) - 1, problem))


def too_deep(line: str, column: int) -> LimitExceeded:
    problem = f"an expression nests at most {limits.EXPRESSION_DEPTH} deep; flatten it"
    return LimitExceeded(pointing(line, column, problem))


def pointing(line: str, column: int, problem: str) -> str:
    """`problem`, then the text near `column` with a caret under it."""
    first = max(0, column - 40)
    shown = "".join(c if c.isprintable() else "?" for c in line[first : first + 80])
    return f"column {column + 1}: {problem}\n    {shown}\n    {' ' * (column - first)}^"
