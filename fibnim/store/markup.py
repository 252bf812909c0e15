"""The little Markdown that a proof needs."""

import re
from collections.abc import Iterable, Sequence
from textwrap import wrap

from fibnim.language.printing import text_of
from fibnim.language.tree import Tree

WIDTH = 96


def plain(text: str) -> str:
    """Someone's words, which Markdown must not read as its own."""
    words = re.sub(
        r"([\\`*\[\]<>|&#!~$@]|:(?=\S)|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(text.split())
    )
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", words)


def code(*trees: Tree | str) -> str:
    """In a sentence. Several are a position."""
    texts = [each if isinstance(each, str) else text_of(each) for each in trees]
    text = " ".join((texts[0] if len(texts) == 1 else f"({', '.join(texts)})").split())
    return f"`{text}`" if "`" not in text else plain(text)


def listing(lines: Iterable[str]) -> str:
    broken = (
        part
        for line in lines
        for part in wrap(line, WIDTH, subsequent_indent=" " * 8, break_on_hyphens=False)
    )
    return "\n".join(f"    {line}" for line in broken)


def table(headings: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = (headings, ["--:"] * len(headings), *rows)
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def listed(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def page(blocks: Iterable[str]) -> str:
    """Paragraphs are filled, so that the file reads well as plain text too."""

    def filled(block: str) -> str:
        if "\n" in block or block.startswith(("#", " ")):
            return block
        # No line may start inside a formula, or with a sign that would make it a list.
        words = re.findall(r"(?:`[^`]*`|\S| (?=[-+=>*]|\d+[.)](?: |$)))+", block)
        lines = [""]
        for word in words:
            if lines[-1] and len(lines[-1]) + len(word) > WIDTH:
                lines.append("")
            lines[-1] += " " * bool(lines[-1]) + word.strip()
        return "\n".join(lines)

    return "\n\n".join(map(filled, blocks)) + "\n"
