"""The Markdown file and the web page. In both, every value is escaped."""

import re
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from fibnim.report.written import markdown
from fibnim.report.written.blocks import Styled, anchor
from fibnim.report.written.document import KIND, Json
from fibnim.report.written.outline import TITLE, outline

_INLINE = "data:image/svg+xml;base64,"


def markdown_page(document: Json) -> str:
    return _template("report.md.jinja").render(blocks=outline(document)).rstrip("\n") + "\n"


def html_page(document: Json, figures: Mapping[str, str]) -> str:
    """`figures` has the SVG text for each picture's path."""
    sources = {path: _INLINE + b64encode(svg.encode()).decode() for path, svg in figures.items()}
    # The page's policy lets this one script run, by its hash, and no other.
    script = (files("fibnim.report.written") / "templates/board.js").read_text(encoding="utf-8")
    return _template("report.html.jinja").render(
        blocks=list(outline(document)),
        sources=sources,
        title=TITLE,
        generator=KIND,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def without_figures(page: str) -> str:
    """The page as it would be with every figure empty."""
    return re.sub(rf'(<img src="{re.escape(_INLINE)})[A-Za-z0-9+/=]*"', r'\1"', page)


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
