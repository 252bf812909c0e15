"""The game on the web page, played in a real browser and compared with the solver."""

import json
from fractions import Fraction
from functools import cache
from math import floor

import pytest

from fibnim import solve
from fibnim.report.written.forms import html_page
from fibnim.report.written.pictures import pictures

# Plays through the page's own forms, and lists each position that the reader is left with.
PLAY = """(games => games.map(({heap, factor, ending, opener, turns}) => {
    const seen = [];
    Object.entries({heap, factor, ending, opener}).forEach(([id, text]) => part(id).value = text);
    part('setup').requestSubmit();
    for (let turn = 0n; turn < turns; turn++) {
        const {heap, cap} = part('board').dataset;
        const take = heap === '0' ? 0n : 1n + (BigInt(heap) * 7n + turn) / 9n % BigInt(cap);
        seen.push({heap, cap, take: String(take), hint: part('hint').textContent,
            status: part('status').textContent, problem: part('problem').textContent});
        if (heap === '0') break;
        part('take').value = take;
        part('move').requestSubmit();
    }
    return seen;
}))"""


def played(tab, factors, heaps, turns):
    games = [
        {"heap": str(heap), "factor": factor, "ending": ending, "opener": opener, "turns": turns}
        for factor in factors
        for heap in heaps
        for ending in ("normal", "misere")
        for opener in ("you", "page")
    ]
    return zip(games, tab.value(f"{PLAY}({json.dumps(games)})"), strict=True)


@cache
def wins_by_the_rules(heap, cap, factor, misere):
    takes = range(1, min(heap, cap) + 1)
    return (misere and heap == 0) or any(
        not wins_by_the_rules(heap - take, floor(factor * take), factor, misere) for take in takes
    )


def compare(game, seen):
    factor, misere = Fraction(game["factor"]), game["ending"] == "misere"
    heap = int(game["heap"])
    cap, pages_turn = heap - 1, game["opener"] == "page"
    for turn in seen:
        page_moved = pages_turn and heap > 0
        if page_moved:
            takes = solve(heap, factor=factor, cap=cap, misere=misere).winning_takes
            take = max(takes, default=1)
            if heap <= 60 and wins_by_the_rules(heap, cap, factor, misere):
                assert not wins_by_the_rules(heap - take, floor(factor * take), factor, misere)
            heap, cap = heap - take, floor(factor * take)
        assert (turn["heap"], turn["cap"], turn["problem"]) == (str(heap), str(min(cap, heap)), "")
        if heap == 0:
            assert turn["status"].endswith("You win." if page_moved == misere else "page wins.")
            return
        solution = solve(heap, factor=factor, cap=cap, misere=misere)
        assert (", wins." in turn["hint"]) == solution.mover_wins
        if heap < 1000:
            terms = solution.misere_numeral if misere else solution.numeral
            assert " + ".join(map(str, terms)) in turn["hint"]
        take, pages_turn = int(turn["take"]), True
        heap, cap = heap - take, floor(factor * take)


def state(tab):
    return tab.value("['heap', 'cap'].map(key => document.getElementById('board').dataset[key])")


def text(tab, name):
    return tab.value(f"document.getElementById('{name}').textContent")


def opened(tab, document, folder):
    figures = {picture.path: "" for picture in pictures(document).every}
    (folder / "index.html").write_text(html_page(document, figures), encoding="utf-8")
    tab.open(folder / "index.html", width=800)


def test_whole_games_follow_the_solver_at_every_factor(tab, full_page, committed):
    tab.open(full_page, width=1280)
    factors = [each["factor"] for each in committed["recurrences"]]
    for game, seen in played(tab, factors, [2, 3, 10, 15, 20, 34, 60], turns=60):
        assert seen[-1]["heap"] == "0"
        compare(game, seen)


@pytest.mark.parametrize("listed", ["digits", "first_digits"])
def test_huge_heaps_follow_the_solver(tab, committed, tmp_path, listed):
    """A report of the earlier kind lists ten digits, which stop short of most starts."""
    for each in committed["recurrences"]:
        each["digits"] = each.get(listed, each["first_digits"])
    opened(tab, committed, tmp_path)
    factors = [each["factor"] for each in committed["recurrences"]]
    for game, seen in played(tab, factors, [2**53 + 1, 3**150], turns=3):
        compare(game, seen)


def test_the_digits_are_the_documents(tab, document, tmp_path):
    assert document["recurrences"][1]["digits"][:7] == ["1", "2", "3", "4", "6", "8", "11"]
    document["recurrences"][0]["digits"][5] = "14"
    opened(tab, document, tmp_path)
    assert "14 + 5 + 1" in text(tab, "hint")


def test_a_game_by_keyboard_alone(tab, full_page):
    tab.open(full_page, width=1280)
    tab.value("document.querySelector('button[data-heap]').focus()")
    tab.press("Tab", "Tab", "Tab", *"17", "Enter")
    assert state(tab) == ["17", "16"]
    tab.press(*["Tab"] * 5, "Enter")
    assert state(tab) == ["15", "2"]
    tab.press("Tab", "Enter")
    assert state(tab) == ["12", "2"]
    for take in "11111":
        if state(tab)[0] != "0":
            tab.value("document.getElementById('take').focus()")
            tab.press(take, "Enter")
    assert state(tab)[0] == "0"
    tab.press("Enter")
    assert state(tab) == ["17", "16"]


def test_a_game_on_a_phone_with_no_network(tab, full_page):
    tab.open(full_page, width=320, height=600)
    for heap in (10, 20, 15):
        tab.tap(f'button[data-heap="{heap}"]')
        assert state(tab) == [str(heap), str(heap - 1)]
    tab.tap("#takes button:nth-child(2)")
    assert state(tab) == ["12", "2"]
    tab.tap("#undo")
    assert state(tab) == ["15", "14"]
    controls = "[...document.querySelectorAll('#board :is(button, input, select)')]"
    assert min(tab.value(f"{controls}.flatMap(c => [c.offsetWidth, c.offsetHeight])")) >= 44
    assert [url for url in tab.requests if not url.startswith("data:")] == [full_page.as_uri()]


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        *(("heap", typed) for typed in ("", "1", "-5", "2.5", "1,5", "<b>", "10^20001", "9^9^9")),
        ("heap", "2^" + "9" * 400),
        *(("take", typed) for typed in ("", "0", "20", "two")),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(tab, written, field, typed):
    tab.open(written / "index.html", width=800)
    tab.value(f"{{ const f = part('{field}'); f.value = '{typed}'; f.form.requestSubmit() }}")
    assert (state(tab), len(text(tab, "problem")) > 10) == (["20", "19"], True)


@pytest.mark.parametrize(("typed", "heap"), [("10^30", 10**30), (" 1,000 ", 1000), ("2**7", 128)])
def test_a_heap_is_read_as_people_write_it(tab, written, typed, heap):
    tab.open(written / "index.html", width=800)
    tab.value(f"part('heap').value = '{typed}'; part('setup').requestSubmit()")
    assert state(tab) == [str(heap), str(heap - 1)]
