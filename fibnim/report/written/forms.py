"""The Markdown file and the web page. In both, every value is escaped."""

from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from fibnim.report.written import markdown
from fibnim.report.written.blocks import Figure, Styled, anchor
from fibnim.report.written.document import KIND, Json
from fibnim.report.written.outline import outline, title

_INLINE = "data:image/svg+xml;base64,"
_SCRIPTS = {
    "page": {"board", "game"},
    "board": {"board"},
    **{name: {"game"} for name in ("trees", "moves", "strategy", "game")},
}


def markdown_page(document: Json) -> str:
    return _template("report.md.jinja").render(blocks=outline(document)).rstrip("\n") + "\n"


def html_page(document: Json, figures: Mapping[str, str]) -> str:
    """`figures` has the SVG text for each picture's path."""
    blocks = list(outline(document))
    paths = (each.path for block in blocks if isinstance(block, Figure) for each in block.pictures)
    sources = {path: _INLINE + b64encode(figures[path].encode()).decode() for path in paths}
    kinds = {block.kind for block in blocks}
    names = [name for name, needed_by in _SCRIPTS.items() if kinds & needed_by]
    folder = files("fibnim.report.written") / "templates"
    # The page's policy lets this one script run, by its hash, and no other.
    script = "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in names)
    return _template("report.html.jinja").render(
        blocks=blocks,
        sources=sources,
        title=title(document),
        generator=KIND,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


@cache
def _template(name: str) -> Template:
    is_html = ".html" in name
    environment = Environment(
        loader=PackageLoader("fibnim.report.written"),
        autoescape=is_html,
        finalize=None if is_html else markdown.inline,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"anchor": anchor, "cell": markdown.cell, "fenced": markdown.fenced}
    environment.tests["span"] = lambda value: isinstance(value, Styled)
    return environment.get_template(name)
