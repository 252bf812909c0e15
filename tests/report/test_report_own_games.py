"""The reader's own games on the web page, played in a real browser against their rules."""

import json
import re
import shutil
import subprocess
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from itertools import product
from operator import xor
from pathlib import Path

import pytest

from fibnim import write_report
from fibnim.claims.files import read_theory
from fibnim.errors import Undefined
from fibnim.games.caps import Factor
from fibnim.language.functions import floor_phi
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.statement import read_expression
from fibnim.numerals.numeration import read_numeration
from fibnim.report.written.board_rules import BoardRules

FILE = Path(__file__).with_name("games.toml")
GAMES = read_theory(FILE).games
HUGE = 10**30

# Each turn gives the sum, the buttons and the hint, and then types or presses one of the moves.
PLAY = """((place, starts, turns) => starts.flatMap(start => ['you', 'page'].map(opener => {
    const board = document.querySelectorAll('.game')[place], find = board.querySelector.bind(board);
    find('details').open = true;
    [find('.setup input').value, find('select').value] = [start, opener];
    find('.setup').requestSubmit();
    const seen = [];
    for (let turn = 0; turn < turns; turn++) {
        const buttons = [...find('.options').children], pick = buttons[turn * 7 % buttons.length];
        seen.push({sum: JSON.parse(board.dataset.sum), options: buttons.map(b => b.textContent),
            pick: pick?.textContent, hint: find('.hint').textContent,
            status: find('.status').textContent,
            problem: [...board.querySelectorAll('.problem')].map(p => p.textContent).join('')});
        if (!pick) break;
        if (turn % 2) pick.click();
        else { find('.row input').value = pick.textContent; find('.play').click(); }
    }
    return {start, opener, seen};
})))"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("games") / "site"
    return write_report(FILE, out=out, catalogue=False, max_heap=50, jobs=1).folder


@pytest.fixture(scope="module")
def described(site):
    return {game["name"]: game for game in json.loads((site / "report.json").read_text())["games"]}


def played(tab, site, name, starts, turns):
    tab.open(site / "index.html", width=800)
    return tab.value(f"{PLAY}({list(GAMES).index(name)}, {json.dumps(starts)}, {turns})")


def read(text):
    parts = (re.findall(r"\d+", part) for part in text.split("+"))
    return tuple(sorted(tuple(map(int, part)) for part in parts if part))


@cache
def options_of(name, position):
    return GAMES[name].options(Model(Factor(Fraction(2)))).of(position)


def moves_from(name, heaps):
    after = (
        (*heaps[:place], *option, *heaps[place + 1 :])
        for place, position in enumerate(heaps)
        for option in options_of(name, position)
    )
    return {tuple(sorted(p for p in each if any(p) or not GAMES[name].splits)) for each in after}


@cache
def mover_wins(name, heaps):
    """By searching whole sums, with no use of Grundy values."""
    after = moves_from(name, heaps)
    return any(not mover_wins(name, each) for each in after) if after else GAMES[name].misere


@pytest.mark.parametrize(
    ("name", "starts"),
    [
        ("few", ["0", "7", "20", "31"]),
        ("last", ["0", "1", "10", "11"]),
        ("kayles", ["9", "3 + 4 + 6", "5 + 5"]),
        ("all_but", ["5", "20"]),
        ("mark", ["27", "40"]),
        ("queens", ["3, 5", "(9, 12)"]),
        ("between", ["20, 2, 5", "21, 2, 5"]),
        ("odd", ["17", "23", "14 + 15"]),
        ("pins", ["4", "9", "2 + 2 + 7"]),
    ],
)
def test_whole_games_follow_the_rules_and_the_page_plays_perfectly(tab, site, name, starts):
    for game in played(tab, site, name, starts, 60):
        before, pages_turn = read(game["start"]), game["opener"] == "page"
        for turn in game["seen"]:
            now = tuple(sorted(tuple(map(int, position)) for position in turn["sum"]))
            page_moved = pages_turn and bool(moves_from(name, before))
            assert now in (moves_from(name, before) if page_moved else {before})
            if page_moved and mover_wins(name, before):
                assert not mover_wins(name, now)
            assert (set(map(read, turn["options"])), turn["problem"]) == (moves_from(name, now), "")
            if turn["options"]:
                assert turn["hint"].startswith("Moving to") == mover_wins(name, now)
                before, pages_turn = read(turn["pick"]), True
        is_readers = page_moved or not pages_turn
        assert turn["status"].endswith("You win." if is_readers == GAMES[name].misere else "wins.")


def kayles_value(heap):
    early = [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4, 1, 2, 7]
    assert not len(early) <= heap < 71
    return early[heap] if heap < 71 else (4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7)[heap % 12]


def trailing_zeros(n):
    return 0 if n % 3 else 1 + trailing_zeros(n // 3)


@pytest.mark.parametrize(
    ("name", "start", "is_lost", "is_move"),
    [
        ("few", HUGE, lambda p: p[0] % 7 in (0, 2), lambda p: HUGE - p[0] in (1, 3, 4)),
        ("last", HUGE + 1, lambda p: p[0] % 3 == 1, lambda p: p[0] in (HUGE, HUGE - 1)),
        ("all_but", HUGE, lambda p: p[0] == 0, lambda p: p[0] < HUGE - 7),
        ("mark", 3**60, lambda p: trailing_zeros(p[0]) % 2, lambda p: p[0] == 3**59),
        (
            "kayles",
            f"{HUGE} + 5",
            lambda *heaps: not reduce(xor, (kayles_value(heap) for (heap,) in heaps)),
            lambda *heaps: HUGE + 5 - sum(heap for (heap,) in heaps) in (1, 2),
        ),
        (
            "queens",
            f"{HUGE}, {HUGE + 10**20}",
            lambda p: min(p) == floor_phi(abs(p[0] - p[1])),
            lambda p: p[0] == HUGE or p[1] == HUGE + 10**20 or p[1] - p[0] == 10**20,
        ),
        (
            "between",
            f"{HUGE}, 5, {7**20}",
            lambda p: p[0] % (5 + 7**20) < 5,
            lambda p: 5 <= HUGE - p[0] <= 7**20 and p[1:] == (5, 7**20),
        ),
    ],
)
def test_a_proved_game_is_won_at_any_size(tab, site, name, start, is_lost, is_move):
    by_reader, by_page = played(tab, site, name, [str(start)], 2)
    reached = [tuple(map(int, position)) for position in by_page["seen"][0]["sum"]]
    assert is_lost(*reached)
    assert is_move(*reached)
    first, second = by_reader["seen"]
    assert first["hint"].startswith("Moving to")
    assert (second["problem"], second["status"].startswith("You moved to")) == ("", True)


@pytest.mark.parametrize(
    ("name", "start", "move", "complaint"),
    [
        ("few", "20", "18", "No move goes from 20 to 18."),
        ("few", "20", "1 9", "as a whole number"),
        ("few", "10^1001", "", "within 1,000 places"),
        ("queens", "5", "", "2 numbers with commas"),
        ("queens", f"{HUGE}, 7", f"{HUGE - 10**9}, 6", "no move from"),
        ("between", "9, 5, 2", "", "(9, 5, 2) is not a position"),
        ("kayles", "9", "4 + 5", "No move goes from 9 to 4 + 5."),
        ("odd", "10^9", "", "only up to"),
        ("pins", "15 + 15", "", "only up to 20"),
    ],
)
def test_what_cannot_be_played_is_explained(tab, site, name, start, move, complaint):
    tab.open(site / "index.html", width=375)
    said = tab.value(
        f"""{{ const board = document.querySelectorAll('.game')[{list(GAMES).index(name)}];
        const [start, move] = board.querySelectorAll('input');
        [start.value, move.value] = ['{start}', '{move}'];
        move.form.requestSubmit();
        [...board.querySelectorAll('.problem')].map(each => each.textContent) }}"""
    )
    assert complaint in said[bool(move)]
    assert said[not move] == ""


def test_each_game_has_the_solution_that_suits_it(described):
    kinds = {
        name: game["solution"] and game["solution"]["kind"] for name, game in described.items()
    }
    assert kinds == {
        **dict.fromkeys(("few", "last", "kayles", "all_but"), "period"),
        **dict.fromkeys(("mark", "queens"), "automaton"),
        "between": "formula",
        "odd": None,
        "pins": None,
    }


@pytest.mark.parametrize("name", GAMES)
def test_the_pictures_show_the_true_p_positions(described, name):
    table, width = described[name]["table"], len(GAMES[name].position)
    cells = [
        (x, y, cell)
        for y, row in enumerate(table["outcomes"][:13])
        for x, cell in enumerate(row[:13])
    ]
    is_position = GAMES[name].options().is_position
    for x, y, cell in cells:
        position = (x, y, *table["fixed"])[:width]
        assert cell == ("PN"[mover_wins(name, (position,))] if is_position(position) else ".")


def test_a_game_leads_with_its_authors_words_and_marks_its_period(site):
    lines = (site / "README.md").read_text(encoding="utf-8").splitlines()
    at = lines.index("## The game few")
    assert lines[at + 2] == r"Take 1, 3 or 4 \<b\>counters\</b\>."
    assert any("`constructor % 7 in (0, 2)`" in line for line in lines)
    assert any("from heap 71 on, the Grundy values have period 12" in line for line in lines)
    filled = r'fill: #1f5fa8"/>\n<text[^>]*>(\d+)<'
    figures = site / "figures"
    assert re.findall(filled, (figures / "game-1.svg").read_text())[:4] == ["0", "2", "7", "9"]
    assert (
        "".join(re.findall(filled, (figures / "game-3-grundy.svg").read_text())) == "741281472182"
    )


def test_the_page_fits_a_phone_and_its_drawings_keep_their_size(tab, site):
    tab.open(site / "index.html", width=360)
    assert tab.value("document.documentElement.scrollWidth") <= 360
    scales = tab.value("[...document.images].map(each => each.width / each.naturalWidth)")
    assert tab.value("document.querySelectorAll('.diagram img').length") >= 2
    assert min(scales) > 0.9


@pytest.mark.skipif(shutil.which("pdftoppm") is None, reason="needs `pdftoppm` on the PATH")
def test_it_prints_in_the_dark_as_in_the_light(tab, site):
    def printed(scheme):
        tab.open(site / "index.html", width=800, scheme=scheme)
        command = ["pdftoppm", "-gray", "-r", "20", "-l", "2", "-"]
        return subprocess.run(command, input=tab.pdf(), capture_output=True, check=True).stdout

    assert printed("dark") == printed("light")


@pytest.mark.parametrize(("least", "is_solved"), [(1, True), (0, False)])
def test_a_game_with_a_move_that_leaves_its_positions_has_no_solution(tmp_path, least, is_solved):
    (tmp_path / "game.toml").write_text(
        'format = 1\n[[game]]\nname = "halve"\nposition = ["n"]\ngiven = "n >= 1"\n'
        f'moves = ["n // 2 if n > {least}", "n - 1 if n > 1"]'
    )
    write_report(tmp_path / "game.toml", out=tmp_path / "site", catalogue=False, jobs=1)
    (game,) = json.loads((tmp_path / "site" / "report.json").read_text())["games"]
    assert (game["solution"] is not None, game["board"] is not None) == (is_solved, is_solved)
    assert is_solved or "halve" in game["unplayable"]


@pytest.mark.parametrize("numeration", [None, "pell"])
def test_the_pages_script_reads_the_language_as_the_interpreter_does(tab, site, numeration):
    texts = [
        *("a // b", "a % b", "a ** b", "(a << b) - (a >> b)", "(a & b) + (a | 5) - xor(a, b)"),
        *(
            "gcd(a, b) + abs(-a)",
            "isqrt(a) + floor_phi(b)",
            "fib(a)",
            "(3, 1, 4)[a]",
            "ones(abs(a))",
        ),
        *("min(a, b) - max(a, 2)", "a < b <= 4 or not a != 3", "a if a >= b > 1 else reply(b)"),
        *("sum(k for k in range(b, a))", "max(k % 4 for k in range(b, a) if k != 3)"),
        *("all(k < 5 for k in range(b, a))", "min(k for k in count(b) if k > a)"),
        *("digit(a)", "is_digit(a)", "index(a)", "smallest(a) + largest(a)", "terms(a) + shift(a)"),
        *("term(a, b)", "has_term(a, b)", "is_tail(b, a)", "matches(a, '(1[^1])+0?')"),
    ]
    theory = read_theory(FILE).in_numeration(numeration and read_numeration(numeration))
    rule, cases = Factor(Fraction(5, 2)), list(product(range(-3, 24), range(-2, 7)))
    trees, rules = [read_expression(text, None, theory) for text in texts], BoardRules(rule)
    stored = json.dumps(list(map(rules.tree, trees)))
    definitions = json.dumps(rules.game(GAMES["few"])["definitions"])
    tab.open(site / "index.html", width=800)
    found = tab.value(
        f"""{stored}.map(interpreter({definitions}))
        .map(run => {json.dumps(cases)}.map(([a, b]) => {{
            stepsLeft = 1e6;
            try {{ return String(run({{$a: BigInt(a), $b: BigInt(b)}})); }}
            catch (error) {{ if (error instanceof NoValue) return null; throw error; }}
        }}))"""
    )

    def meant(value, a, b):
        with suppress(Undefined):
            return str(int(value({"a": a, "b": b})))

    for text, tree, values in zip(texts, trees, found, strict=True):
        value = evaluator(tree, Model(rule))
        wanted = [meant(value, *case) for case in cases]
        assert values == wanted, text
