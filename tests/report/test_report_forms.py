"""What the three forms say."""

import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from fibnim.report.written import markdown
from fibnim.report.written.blocks import code, link
from fibnim.report.written.claim_results import bound, reach
from fibnim.report.written.figures import draw_figures
from fibnim.report.written.forms import html_page, markdown_page
from fibnim.running.lineup import ENGINES

GIT_HOST = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.rows = [], "", []
        self._in_cell = False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self._in_cell:
            self.rows[-1][-1] += data

    def values(self, attribute):
        return [found[attribute] for _, found in self.tags if attribute in found]


@pytest.fixture(params=["README.md", "index.html"])
def page(request, written):
    text = (written / request.param).read_text(encoding="utf-8")
    return Page(GIT_HOST.render(text) if request.param == "README.md" else text)


def test_the_document_holds_the_known_values(document):
    assert (document["format"], document["ok"]) == (2, True)
    row, recurrence = document["census"]["rows"][1], document["recurrences"][1]
    assert (row["least_gap"], row["least_gap_count"], row["commonest_gap"]) == (3, 379, 4)
    assert (recurrence["lag"], recurrence["start"], recurrence["interval"]) == (4, 5, ["3", "7/2"])
    assert document["recurrences"][0]["growth_root"][0].startswith("1.6180339887")
    steps = document["cutoffs"]["steps"]
    assert (len(steps), steps[2]) == (74, {"cutoff": "5/2", "lag": 3, "least_gap": 2})
    assert document["positions"]["least_wins"][:8] == [1, 2, 3, 1, 5, 1, 2, 8]
    assert document["grundy"]["records"][:6] == [[0, 0], [1, 1], [2, 2], [3, 3], [5, 4], [8, 5]]


def test_the_matrix_has_each_verdict_and_bound(page):
    headings, pair_rule, lag = page.rows[3:6]
    assert headings == ["Claim, by factor", "2", "3", "all factors"]
    assert re.fullmatch("proved;? swept to 60", pair_rule[1])
    assert lag[2] == "refuted at heap=5"
    assert re.fullmatch(r"proved;? swept for n\s≤ 40", page.rows[1][1])
    assert "Of 4 claims, 2 are proved, 1 is false at some factors" in page.text


def test_a_counterexample_is_worked_through(page):
    assert "numeral of 5 = 4 + 1" in page.text
    assert "So it fails: gap(heap) is 3 and lag is 4." in page.text
    assert "--factor 3 --range heap=5..5" in page.text


def test_awkward_names_and_descriptions_stay_text(page, document, awkward):
    stored = {result["claim"]: result["about"] for result in document["results"]}
    assert awkward.items() <= stored.items()
    assert [row[0] for row in page.rows[1:3]] == list(awkward)
    assert all(about in page.text for about in awkward.values())
    tags = [tag for tag, _ in page.tags]
    assert not {"em", "s"} & set(tags)
    assert tags.count("script") == tags.count("html")
    assert all(
        re.match(r"#|data:|report\.json$|index\.html$", target) for target in page.values("href")
    )
    assert all(re.match("figures/|data:", source) for source in page.values("src"))


@given(st.text("a1.)-+=#>!\\`*_[]()<|&$~:/@; ", min_size=1).map(lambda t: " ".join(t.split())))
def test_any_text_survives_markdown(text):
    text = text or "a"
    assert Page(GIT_HOST.render(markdown.inline(text))).text.strip() == text
    cells = " | ".join(markdown.cell(line) for line in (text, code(text), [text, link("a", text)]))
    table = Page(GIT_HOST.render(f"| a | b | c |\n|---|---|---|\n| {cells} |"))
    assert table.rows[1] == [text, text, text + text]
    assert Page(GIT_HOST.render(markdown.fenced(text))).text.strip() == text


def test_every_link_within_the_page_has_its_heading(written):
    page = Page((written / "index.html").read_text(encoding="utf-8"))
    targets = {target[1:] for target in page.values("href") if target.startswith("#")}
    assert len(targets) > 4
    assert targets <= set(page.values("id"))


def test_figures_have_alt_text_and_labelled_axes(page, written):
    assert [len(alt) > 40 for alt in page.values("alt")] == [True] * 6
    axes = {"positions": "heap", "gaps-3": "gap", "lengths": "factor", "staircases": "factor"}
    for name, label in axes.items():
        assert label in ElementTree.parse(written / "figures" / f"{name}.svg").getroot().itertext()


def test_the_forms_come_from_the_document_alone_and_repeat(written, document):
    figures = draw_figures(document)
    forms = {"README.md": markdown_page(document), "index.html": html_page(document, figures)}
    for name, text in (forms | figures).items():
        assert (written / name).read_bytes() == text.encode()
    assert str(written.parent) not in json.dumps(document)


def unestablished(document):
    text = Page(GIT_HOST.render(markdown_page(document))).text
    return text[text.index("What is not established") : text.index("Reproducing this report")]


def test_what_is_not_established_follows_the_results(document):
    for result in document["results"][4:6]:
        result["verdict"] = "checked"
        result["evidence"] = [each for each in result["evidence"] if each["verdict"] != "proved"]
    section = unestablished(document)
    assert "is not proved, only checked for n ≤ 40 at factors 2, 3." in section
    assert " and gap-equals-lag at a factor that the matrix does not show" in section
    assert "Lean was not run" in section
    for absent in ("Lowered bounds", "Winners read", "Engines not run", "Smallest counter"):
        assert absent not in section
    sweep = document["results"][0]["evidence"][0]["scope"]
    sweep |= {"max_heap": "50", "by_theorem": True}
    document["results"][3]["counterexample"]["smallest"] = False
    document["settings"] |= {"lean": True, "engines": [e for e in ENGINES if e != "bounded-step"]}
    section = unestablished(document)
    assert "stopped short of 60: pair-rule (to 50 at the least)" in section
    assert "by the proved theorems for pair-rule (factor 2)" in section
    assert "is the smallest for gap-equals-lag (factor 3)" in section
    assert "Engines not run: bounded-step." in section
    assert "encoding of the game: pair-rule, gap-equals-lag (factor 2) and" in section


def test_an_uncertified_recurrence_is_flagged_on_the_first_screen(document):
    document["recurrences"][1]["verdict"] = "unknown"
    assert "Not decided: the recurrence at factor 3." in markdown_page(document)[:300]


@pytest.mark.parametrize(
    ("scope", "words"),
    [
        ({"max_heap": "10000000"}, "to 10^7"),
        ({"max_heap": "9", "ranges": {"a": ["0", "9"], "b": ["1", "9"]}}, "to 9"),
        (
            {"max_heap": "1000", "ranges": {"n": ["1", "5"], "q": ["1", "1000"]}},
            "for n ≤ 5, q ≤ 1,000",
        ),
        ({"max_heap": "10", "ranges": {"n": ["500", "509"]}}, "for n in 500..509"),
        ({"ranges": {"n": ["-5", "5"]}}, "for n in -5..5"),
        ({"max_heap": "54", "ranges": {"k": ["0", "54"]}}, "for index k ≤ 54"),
        ({"ranges": {}}, "in its one case"),
    ],
)
def test_a_bound_says_no_more_than_was_swept(scope, words):
    assert reach(scope, ["k"]) == words


def test_a_sampled_cell_shows_no_bound():
    evidence = [{"engine": "search", "verdict": "sampled", "scope": {"samples": "1200"}}]
    assert bound({"verdict": "sampled", "evidence": evidence}) == "in 1,200 cases"
