"""Writing text into Markdown so that it stays text."""

import re

from fibnim.report.written.blocks import Line, Styled

_MARKUP = re.compile(
    r"""[\\`*_\[\]<>|&$~#@]       # markup wherever it stands
    | !$                          # an image, if a link follows
    | :(?=\S) | (?<=www)\.        # addresses and emoji, which git hosts rewrite
    | ^[-+=]                      # a list or a rule
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Written(str):
    """Markdown that is already escaped."""


def inline(line: Line, *, in_table: bool = False) -> Written:
    r"""One line of text.

    >>> print(inline(["1. *a* <b> ", Styled("code", "`x`")]))
    1\. \*a\* \<b\> `` `x` ``
    """
    if isinstance(line, Written):
        return line
    if isinstance(line, str):
        escaped = _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", line))
        return Written(re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped))
    if not isinstance(line, Styled):
        return Written("".join(inline(part, in_table=in_table) for part in line))
    if line.style == "code":
        text = " ".join(line.text.split())
        text, fence = text.replace("|", r"\|") if in_table else text, _fence(text, 1)
        return Written(f"{fence} {text} {fence}" if "`" in text else f"`{text}`")
    if line.style == "link":
        return Written(f"[{inline(line.text)}]({line.target})")
    return Written(f"**{inline(line.text)}**")


def cell(line: Line) -> Written:
    return inline(line, in_table=True)


def fenced(text: str) -> Written:
    fence = _fence(text, 3)
    return Written(f"{fence}text\n{text}\n{fence}")


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
