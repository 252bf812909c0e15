import json
import os
import runpy
import shutil
from collections import defaultdict
from pathlib import Path

import pytest

from fibnim.api.reporting import write_report
from fibnim.report.written.figures import draw_figures
from fibnim.report.written.forms import html_page

AWKWARD = {
    "<script>alert(1)</script> | `a` $x$ *b* [c](d)": (
        "1. <img src=x onerror=alert(1)> a|b ``c`` $y$ **d** _e_ ![f](g) &amp; \\| ~~h~~ {{ 7*7 }}"
    ),
    "# " + "unbroken" * 20 + "\\": "- www.example.org and <https://example.org>, é 雪",
}

_NAMES = list(AWKWARD)
_CLAIM_FILE = f"""
format = 1

[[claim]]
name = {json.dumps(_NAMES[0])}
about = {json.dumps(AWKWARD[_NAMES[0]])}
holds = "grundy(n, n) <= n"
range = {{ n = "1..40" }}

[[claim]]
name = {json.dumps(_NAMES[1])}
about = {json.dumps(AWKWARD[_NAMES[1]])}
holds = "2 * n * 3 < 60"
expect = "refuted"
"""


@pytest.fixture(scope="session")
def awkward():
    """The names and descriptions of the claims in the written report's own file."""
    return AWKWARD


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """A small report by every engine. Tests that change it take a `copy`."""
    home = tmp_path_factory.mktemp("written")
    (home / "mine.toml").write_text(_CLAIM_FILE, encoding="utf-8")
    return write_report(
        home / "mine.toml",
        out=home / "report",
        factor=[2, 3],
        claims=["pair-rule", "gap-equals-lag"],
        max_heap=60,
        samples=5,
        jobs=1,
    ).folder


@pytest.fixture
def copy(written, tmp_path):
    return shutil.copytree(written, tmp_path / "report")


@pytest.fixture
def document(written):
    return json.loads((written / "report.json").read_text())


def _committed():
    return json.loads((Path(__file__).parents[2] / "reports" / "report.json").read_text())


@pytest.fixture
def committed():
    """The project's own document: the whole catalogue at twelve factors."""
    return _committed()


@pytest.fixture(scope="session")
def full_page(tmp_path_factory):
    """The web page that the project's own document gives."""
    page, document = tmp_path_factory.mktemp("full") / "index.html", _committed()
    page.write_text(html_page(document, draw_figures(document)), encoding="utf-8")
    return page


@pytest.fixture
def page_of(tmp_path):
    """The web page of a document, with its figures left blank."""

    def write(document):
        page = html_page(document, defaultdict(str))
        (tmp_path / "index.html").write_text(page, encoding="utf-8")
        return tmp_path / "index.html"

    return write


@pytest.fixture(scope="session")
def tab(tmp_path_factory):
    program = shutil.which("chromium")
    if program is None or os.name != "posix":
        pytest.skip("needs `chromium` on the PATH")
    chromium = runpy.run_path(str(Path(__file__).with_name("browser.py")))["chromium"]
    with chromium(program, tmp_path_factory.mktemp("profile")) as opened:
        yield opened
