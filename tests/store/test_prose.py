"""`proof.md` can be read by a referee, and what it shows is right."""

import re
from functools import cache
from itertools import product
from math import isqrt
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import fibnim
from fibnim.claims.files import read_theory
from fibnim.numerals.numeration import read_numeration

CORPUS = Path(__file__).parents[1] / "corpus" / "games.toml"
GAMES = ["sub_134", "between", "kayles", "wythoff_2"]


@cache
def proof_of(name):
    with TemporaryDirectory() as place:
        fibnim.check_file(CORPUS, claims=[name], out=Path(place, "p"), max_heap=20, jobs=1)
        (again,) = fibnim.recheck(Path(place, "p")).results
        assert again.verdict == "proved"
        return Path(place, "p", "proof.md").read_text(encoding="utf-8")


def rows(text):
    lines = (line.replace("*", "") for line in text.splitlines() if re.match(r"\| \**\d", line))
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


@pytest.mark.parametrize("name", GAMES)
def test_it_has_the_fields_shape_on_two_pages_with_nothing_internal(name):
    text, game = proof_of(name), read_theory(CORPUS).games[name]
    parts = [
        *(game.about, *game.entry.moves, "## Theorem 1", "**Play ends**"),
        "No move from a P-position reaches another",
        "Every other position has a move to a P-position",
    ]
    places = [" ".join(text.split()).index(part) for part in parts]
    assert places == sorted(places)
    assert len(text.splitlines()) < 90
    assert max(map(len, text.splitlines())) <= 110
    assert not re.search(r"Fibonacci|factor|has_value|_formula|or True| \.\d|\b_\w|Lemma", text)


def test_a_subtraction_games_table_can_be_checked_by_hand():
    table = rows(proof_of("sub_134"))
    values = [(0, 1, 0, 1, 2, 3, 2)[n % 7] for n in range(12)]
    assert [int(row[3]) for row in table] == values
    assert table[5] == ["5", "4, 2, 1", "2, 0, 1", "3", "to 2"]


def test_an_octal_game_shows_its_table_and_the_theorem_that_it_rests_on():
    text = proof_of("kayles")
    assert "".join(rows(text)[-1]) == "156" + "412814721827"
    assert "G(n + 12) = G(n) for 71 <= n < 156" in text
    assert "Guy and Smith" in " ".join(text.split())


def test_a_family_shows_its_winning_move():
    assert "`(n - min(b, n % (a + b)), a, b)`" in proof_of("between")


def test_the_automaton_that_is_shown_accepts_the_p_positions():
    text = proof_of("wythoff_2")
    assert "`a(k) = 2 a(k - 1) + a(k - 2)` from k = 2 on" in text
    numeration = read_numeration(re.search(r"place values (1, \d)", text)[1] + ":2,1")
    states = re.findall(r"^    ([A-Z])(\*?) +(\d.*)$", text, re.MULTILINE)
    moves = {state: dict(re.findall(r"(\d+):(\w+)", row)) for state, _, row in states}
    accepting = {state for state, star, _ in states if star}
    for x, y in product(range(40), repeat=2):
        state = "A"
        for column in zip(*(([0] * 6 + numeration.figures(n))[-6:] for n in (x, y)), strict=True):
            state = moves.get(state, {}).get("".join(map(str, column)))
        is_lost = (x - y) % 2 == 0 and min(x, y) == isqrt(2 * ((x - y) // 2) ** 2)
        assert (state in accepting) == is_lost


def test_the_take_away_game_is_explained_only_where_a_claim_has_it(tmp_path):
    for name, holds in {"with": "wins(4, 1)", "without": "2 < 3"}.items():
        fibnim.check(holds, out=tmp_path / name, jobs=1)
        assert ("factor" in (tmp_path / name / "proof.md").read_text()) == (name == "with")


def test_an_authors_words_stay_text(tmp_path):
    (tmp_path / "mine.toml").write_text(
        'format = 1\n[[claim]]\nname = "<b>|_a_"\nabout = "[x](y) # z"\nholds = "1 < 2"'
    )
    fibnim.check_file(tmp_path / "mine.toml", out=tmp_path / "p", jobs=1)
    text = (tmp_path / "p" / "proof.md").read_text()
    assert r"## Theorem 1: \<b\>\|\_a\_" in text
    assert r"\[x\](y) \# z" in text
