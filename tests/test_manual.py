"""The manual's examples run, its links lead somewhere, and its tables match the code."""

import re
import shlex
from pathlib import Path

import pytest

import fibnim
from fibnim import limits
from fibnim.claims.files import catalogue, read_claims
from fibnim.language.functions import FUNCTIONS
from fibnim.reading import read_size

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
SHOWN = {
    command: output
    for text in PAGES.values()
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL)
    for command, output in re.findall(r"^\$ fibnim (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
}


def rows(page):
    """The table rows that start with code, by that code."""
    found = re.findall(r"^\| `([^`]+)` \|(.*)\|$", PAGES[ROOT / "docs" / page], re.MULTILINE)
    return {
        first: [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", rest)]
        for first, rest in found
    }


def test_the_manual_shows_commands():
    assert len(SHOWN) > 15


@pytest.mark.parametrize("command", sorted(SHOWN))
def test_the_manual_shows_what_is_printed(cli, monkeypatch, command):
    """`...` stands for any text, and an example may stop before the output does."""
    monkeypatch.chdir(ROOT)
    pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", SHOWN[command])))
    printed = cli(*shlex.split(command)).out
    assert re.match(pattern, printed, re.DOTALL), printed


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_table_of_limits_is_true():
    stated = {name: read_size(cells[0], name) for name, cells in rows("limits.md").items()}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}


def test_every_function_is_listed_with_its_domain():
    listed = rows("claims.md")
    for function in FUNCTIONS.values():
        arguments = f"({', '.join(function.parameters)})" if function.parameters else ""
        if not function.helper:
            assert (listed[function.name + arguments][1].strip("`") or "True") == function.domain


def test_every_claim_is_listed():
    listed = list(rows("claims.md"))
    assert listed[listed.index("pair-rule") :] == [claim.name for claim in catalogue()]


def test_the_tutorials_claim_file_is_proved(tmp_path):
    (example,) = re.findall(r"```toml\n(.*?)```", PAGES[ROOT / "docs/tutorial.md"], re.DOTALL)
    (tmp_path / "mine.toml").write_text(example)
    run = fibnim.check_file(tmp_path / "mine.toml", max_heap=100, jobs=1)
    assert [result.verdict for result in run.results] == ["proved"]


def test_the_example_claim_file_is_valid():
    (example,) = re.findall(r"```toml\n(.*?)```", PAGES[ROOT / "docs/claims.md"], re.DOTALL)
    assert [claim.name for claim in read_claims(example)] == ["odd-heaps-win-by-one"]
