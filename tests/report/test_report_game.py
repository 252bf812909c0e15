"""The game on the web page, played in a real browser and compared with the solver."""

import json
import re
from fractions import Fraction
from functools import cache
from math import floor

import pytest

from fibnim import solve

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


def test_whole_games_follow_the_solver_at_every_factor(tab, full_page, committed):
    tab.open(full_page, width=1280)
    factors = [each["factor"] for each in committed["recurrences"]]
    for game, seen in played(tab, factors, [2, 3, 10, 15, 20, 34, 60], turns=60):
        assert seen[-1]["heap"] == "0"
        compare(game, seen)


@pytest.mark.parametrize("listed", ["digits", "first_digits"])
def test_huge_heaps_follow_the_solver(tab, committed, page_of, listed):
    """At a very large factor the listed digits stop short of the start, as ten do here."""
    for each in committed["recurrences"]:
        each["digits"] = each[listed]
    tab.open(page_of(committed), width=800)
    factors = [each["factor"] for each in committed["recurrences"]]
    for game, seen in played(tab, factors, [2**53 + 1, 3**150], turns=3):
        compare(game, seen)


def test_the_digits_are_the_documents(tab, document, page_of):
    assert document["recurrences"][1]["digits"][:7] == ["1", "2", "3", "4", "6", "8", "11"]
    document["recurrences"][0]["digits"][5] = "14"
    tab.open(page_of(document), width=800)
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
        *(("take", typed) for typed in ("", "0", "20", "two", "1 2", "1_2", "1e-1")),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(tab, written, field, typed):
    tab.open(written / "index.html", width=375)
    tab.value(f"{{ const f = part('{field}'); f.value = '{typed}'; f.form.requestSubmit() }}")
    assert state(tab) == ["20", "19"]
    box = f"part('{field}')"
    problem = f"part({box}.getAttribute('aria-describedby'))"
    assert len(tab.value(f"{problem}.textContent")) > 10
    gap = f"{problem}.getBoundingClientRect().top - {box}.getBoundingClientRect().bottom"
    assert 0 <= tab.value(gap) < 30


@pytest.mark.parametrize(
    ("typed", "heap"),
    [
        *((typed, 10**30) for typed in ("10^30", "1e30", "10³⁰")),
        (" 1,000 ", 1000),
        ("1 000", 1000),
        ("2**7", 128),
        ("2.5E3", 2500),
    ],
)
def test_a_heap_is_read_as_people_write_it(tab, written, typed, heap):
    tab.open(written / "index.html", width=800)
    tab.value(f"part('heap').value = '{typed}'; part('setup').requestSubmit()")
    assert state(tab) == [str(heap), str(heap - 1)]


def test_the_board_opens_with_its_rule_and_no_hint(tab, written):
    tab.open(written / "index.html", width=800)
    assert not tab.value("part('hints').open")
    assert "at most 2 times what was just taken" in text(tab, "rule")


def test_a_box_for_a_number_asks_for_a_keyboard_that_has_a_caret(written):
    boxes = re.findall("<input[^>]*>", (written / "index.html").read_text(encoding="utf-8"))
    assert len(boxes) == 2
    assert all('type="text"' in box and "inputmode" not in box for box in boxes)


def test_a_typed_heap_is_played_with_no_new_game(tab, written):
    tab.open(written / "index.html", width=800)
    tab.value("part('heap').select()")
    tab.press(*"17")
    assert state(tab) == ["17", "16"]
    tab.tap("#takes button:nth-child(2)")
    assert state(tab) == ["13", "4"]


CHOOSE = """for (const [id, value] of [['factor', '3'], ['ending', 'misere']]) {
    part(id).value = value;
    part(id).dispatchEvent(new Event('change'));
}"""


def test_the_menus_take_effect_with_the_heap_box_empty(tab, written):
    tab.open(written / "index.html", width=800)
    tab.value(f"part('heap').value = ''; {CHOOSE}")
    assert text(tab, "status").startswith("Misère play at factor 3. The heap is 20,")


def test_the_board_plays_what_the_menus_show_after_going_back(tab, written):
    tab.open(written / "index.html", width=800)
    tab.value(CHOOSE)
    tab.open(written / "figures" / "lengths.svg", width=800)
    tab.back()
    assert tab.value("[part('factor').value, part('ending').value]") == ["3", "misere"]
    assert text(tab, "status").startswith("Misère play at factor 3.")


def test_a_double_tap_is_one_move(tab, written):
    tab.open(written / "index.html", width=800)
    tab.tap("#takes button", times=2)
    assert state(tab) == ["18", "2"]
