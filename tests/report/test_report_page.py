"""The web page in a real browser."""

import shutil
import subprocess

import pytest

OVERFLOWING = """[document.documentElement, ...document.querySelectorAll('.scroll, .fit, pre, td')]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.tagName)"""
# A word is broken if its letters lie on two lines.
BROKEN_WORDS = """[...document.querySelectorAll('th, td')].flatMap(cell => {
    const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/[\\w=,.^]+/g)) {
        const range = document.createRange();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
    }
    return broken;
})"""
# A cell must lie exactly under its own headings, or else name its factors itself.
MISPLACED = """[...document.querySelectorAll('.matrix tbody td:not(.untried)')].filter(cell => {
    const label = cell.dataset.label;
    if (!label || getComputedStyle(cell, '::before').content === JSON.stringify(label)) return;
    const before = [...cell.parentNode.cells].slice(0, cell.cellIndex);
    const at = before.reduce((sum, each) => sum + each.colSpan, 0);
    const [box, first, last] = [cell, ...[at, at + cell.colSpan - 1]
        .map(place => cell.closest('table').rows[0].cells[place])]
        .map(each => each.getBoundingClientRect());
    return Math.abs(box.left - first.left) + Math.abs(box.right - last.right) > 1
        || !parseFloat(getComputedStyle(cell).borderLeftWidth);
}).map(cell => cell.textContent)"""
PRINTED_WIDTH = 715


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [375, 1280])
def test_the_page_fits_and_asks_for_nothing(tab, written, width, scheme):
    page = written / "index.html"
    tab.open(page, width=width, scheme=scheme)
    tab.value("document.querySelectorAll('details').forEach(each => each.open = true), 0")
    assert [url for url in tab.requests if not url.startswith("data:")] == [page.as_uri()]
    assert tab.value(OVERFLOWING) == []
    assert tab.value("[...document.images].map(each => each.naturalWidth > 0)") == [True] * 6
    assert tab.value("document.querySelector('main li').getBoundingClientRect().top") < 500
    paper = tab.value("getComputedStyle(document.body).backgroundColor")
    assert (paper == "rgb(255, 255, 255)") == (scheme == "light")


def test_overflow_and_requests_would_be_seen(tab, tmp_path):
    page = tmp_path / "wide.html"
    page.write_text('<!DOCTYPE html><div style="width: 900px">wide</div><img src="other.png">')
    tab.open(page, width=375, scheme="light")
    assert tab.value(OVERFLOWING) == ["HTML"]
    assert (tmp_path / "other.png").as_uri() in tab.requests


@pytest.mark.parametrize(
    ("width", "media"),
    [*((width, "screen") for width in (320, 801, 920, 1190, 1400)), (PRINTED_WIDTH, "print")],
)
def test_twelve_factors_fit_with_whole_words_under_their_headings(tab, full_page, width, media):
    tab.open(full_page, width=width, media=media)
    assert [tab.value(fault) for fault in (OVERFLOWING, BROKEN_WORDS, MISPLACED)] == [[], [], []]
    if width >= 1190 or media == "print":
        assert tab.value("getComputedStyle(document.querySelector('.matrix')).display") == "table"


def test_a_broken_word_and_a_lost_border_would_be_seen(tab, full_page):
    tab.open(full_page, width=1400)
    tab.value("document.querySelector('.matrix td').style.border = 'hidden'")
    tab.value("document.querySelector('.matrix').style.width = '300px'")
    assert "refuted" in tab.value(BROKEN_WORDS)
    assert tab.value(MISPLACED) != []


def test_a_hundred_factors_are_not_cut_off(tab, committed, page_of):
    lag = next(r for r in committed["results"] if r["verdict"] == "refuted" and r["factor"])
    committed["results"] = [
        {**lag, "factor": str(factor), "witness": {"heap": str(7**factor)}}
        for factor in range(1, 101)
    ]
    tab.open(page_of(committed), width=1000)
    assert [tab.value(fault) for fault in (OVERFLOWING, BROKEN_WORDS, MISPLACED)] == [[], [], []]


def test_the_gap_charts_take_about_one_screen_of_a_phone(tab, full_page):
    tab.open(full_page, width=375)
    assert tab.value("document.querySelectorAll('.panels img').length") == 12
    assert tab.value("document.querySelector('.panels').offsetHeight") < 1000


@pytest.mark.skipif(shutil.which("pdftotext") is None, reason="needs `pdftotext` on the PATH")
def test_the_printed_matrix_keeps_its_columns(tab, full_page):
    tab.open(full_page, width=1280)
    text = subprocess.run(
        ["pdftotext", "-layout", "-", "-"], input=tab.pdf(), capture_output=True, check=True
    ).stdout.decode()
    heading = next(line for line in text.splitlines() if "Claim, by factor" in line)
    assert " ".join(heading.split()[3:15]) == "1 3/2 2 5/2 3 7/2 43/11 4 5 6 7 8"
    assert "New game" not in text
