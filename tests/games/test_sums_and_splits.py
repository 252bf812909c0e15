"""`solve` and `play` of any game: every method against the plain recursion, and huge positions."""

from itertools import product
from math import isqrt
from pathlib import Path

import pytest
from plain_games import plain_answer, sum_solver

from fibnim import play, solve, solve_game
from fibnim.api.inputs import read_rule
from fibnim.claims.named_games import read_named_game
from fibnim.engines.games import methods, solver
from fibnim.errors import InvalidInput, LimitExceeded, Undefined
from fibnim.language import games
from fibnim.language.options import Options
from fibnim.numerals.numeration import read_numeration
from fibnim.numerals.system import numerals_of

CORPUS = f"{Path(__file__).parent.parent / 'corpus' / 'games.toml'}:"
HUGE = 10**30
TRIBONACCI = read_numeration("tribonacci")


def require_agreement(name, positions, words):
    game, _ = read_named_game(name)
    plain, size = sum_solver(game), len(game.position)
    match = play(*positions[0], game=name)
    for position in positions:
        parts = [position[at : at + size] for at in range(0, len(position), size)]
        found = match._playable.solve(position)
        assert (found.mover_wins, list(found.winning_moves)) == plain_answer(plain, *parts), (
            position
        )
        assert found.complete
        assert words in found.reason


@pytest.fixture
def _only_proofs(monkeypatch):
    """No search, no table and no short list of options."""
    monkeypatch.setattr(methods, "_FEW_OPTIONS", 0)
    for method in (methods.BySearch, methods.ByTable):
        monkeypatch.setattr(method, "value", refuse)


def refuse(*_):
    raise LimitExceeded("not by this method")


SUMS = [*product(range(7, 0, -1), (1, 4)), (10,), (2, 2, 3)]


@pytest.mark.parametrize("name", ["octal:0.77", "octal:4.07", "octal:0.F3", CORPUS + "lasker"])
def test_a_sum_is_searched(name):
    require_agreement(name, SUMS, "a search")


@pytest.mark.parametrize(
    ("name", "positions"),
    [
        ("octal:0.137", SUMS),
        (CORPUS + "mock_turtles", [*product(range(5), range(4))]),
        (CORPUS + "wythoff_2", [*product(range(9), repeat=2)]),
        (CORPUS + "misere_3", [*product(range(4), repeat=3)]),
        (CORPUS + "triple", [*product(range(20), (1, 3, 50))]),
        (CORPUS + "empty_and_divide", [*product(range(1, 7), repeat=2)]),
    ],
)
def test_a_table_is_the_plain_recursion(monkeypatch, name, positions):
    monkeypatch.setattr(methods, "_FEW_OPTIONS", 0)
    monkeypatch.setattr(methods.BySearch, "value", refuse)
    require_agreement(name, positions[1:], "")
    assert "a table" in solve_game(name, *positions[-1]).reason


@pytest.mark.usefixtures("_only_proofs")
@pytest.mark.parametrize(
    ("name", "positions", "words"),
    [
        ("octal:0.77", SUMS, "period 12 from heap 71"),
        ("octal:0.53", [(n,) for n in range(1, 20)], "period 9"),
        ("octal:0.F", [(n, 1) for n in range(1, 14)], "period 2"),
        (CORPUS + "all_but", [*product(range(1, 16), (1, 9))], "with a rise of 2"),
        (CORPUS + "between", [*product(range(30), (2,), (2, 5))], "period"),
        (CORPUS + "double", [*product(range(22), (1, 4, 40))], "an automaton"),
        (CORPUS + "lasker", SUMS, "an automaton"),
    ],
)
def test_what_is_proved_is_the_plain_recursion(name, positions, words):
    require_agreement(name, positions, words)


@pytest.mark.usefixtures("_only_proofs")
def test_a_formula_is_the_plain_recursion(monkeypatch):
    monkeypatch.setattr(solver._ByMember, "value", refuse)
    positions = [*product(range(0, 90, 7), (2, 11), (11, 30))]
    require_agreement(CORPUS + "between", positions, "loses where n % (a + b) < a")


@pytest.mark.usefixtures("_only_proofs")
def test_a_formula_that_is_not_proved_is_not_used(monkeypatch):
    monkeypatch.setattr("fibnim.engines.games.formulas.prove_by_formula", lambda goal: None)
    monkeypatch.setattr(solver, "_by_automaton", refuse)
    with pytest.raises(LimitExceeded, match="use a smaller position"):
        solve_game(CORPUS + "between", HUGE, 10**20, 10**21)


def test_kayles_at_any_size(cli):
    document = cli("solve", "--game", "octal:0.77", 10, 17, "10^30", "--json").json
    assert (document["mover_wins"], document["grundy"]) == (True, ["2", "4", "1"])
    assert (len(document["winning_moves"]), document["complete"]) == (10_000, False)
    assert document["winning_moves"][0] == ["4", "5", "17", str(HUGE)]
    for move in document["winning_moves"][::4999]:
        assert not solve_game("octal:0.77", *move).mover_wins
    text = cli("solve", "--game", "octal:0.77", 10, 17, "10^30").out
    assert "Grundy values: 2 4 1\nWhy: By the proved period 12 from heap 71," in text
    assert len(text.splitlines()) < 40


def test_a_short_list_from_a_huge_heap_is_complete():
    found = solve_game("octal:0.33", HUGE, 5)
    assert (found.winning_moves, found.complete) == (((HUGE - 2, 5), (HUGE, 4)), True)


def test_a_family_at_any_size():
    found = solve_game(CORPUS + "bachet", HUGE, 10**20)
    assert found.winning_moves == ((HUGE - HUGE % (10**20 + 1), 10**20),)


@pytest.mark.parametrize(
    ("name", "lost"),
    [
        ("wythoff_2", (isqrt(2 * HUGE**2), isqrt(2 * HUGE**2) + 2 * HUGE)),
        ("mark_3", (3**63,)),
        pytest.param(
            "triple", (numerals_of(read_rule(3, None)).digit(215), 7), marks=pytest.mark.slow
        ),
        pytest.param("moore", (HUGE, HUGE + 2**101, HUGE + 2**101, 2**101), marks=pytest.mark.slow),
        pytest.param(
            "tribonacci", (*map(TRIBONACCI.place, (114, 115, 116)),), marks=pytest.mark.slow
        ),
    ],
)
def test_a_proved_automaton_answers_at_any_size(name, lost):
    match = play(*lost, game=CORPUS + name)
    assert not match.hint().mover_wins
    assert "an automaton" in match.hint().reason
    won = match._playable.solve((lost[0] + 1, *lost[1:]))
    assert won.mover_wins
    assert lost[0] in [move[0] for move in won.winning_moves] or not won.complete
    assert not any(match._playable.solve(move).mover_wins for move in won.winning_moves[:9])


def test_with_no_adder_the_least_winning_take_is_still_found(tmp_path):
    (path := tmp_path / "quad.toml").write_text(
        'format = 1\n[[game]]\nname = "quad"\nposition = ["n", "q"]\n'
        'moves = ["(n - t, 4*t) for t in range(1, min(n, q) + 1)"]'
    )
    take = solve(HUGE, factor=4).winning_takes[0]
    found = solve_game(path, HUGE, HUGE)
    assert (found.winning_moves, found.complete) == (((HUGE - take, 4 * take),), False)


def test_a_move_of_a_power_is_found_in_a_huge_range():
    found = solve_game(CORPUS + "powers", HUGE)
    assert found.winning_moves == tuple((HUGE - 4**k,) for k in reversed(range(50)))


@pytest.mark.parametrize("code", ["0.77", "0.07", "4.3"])
def test_a_misere_sum_is_searched(code):
    game = games.read_game({"name": "g", "octal": code, "misere": True}, None)
    plain = sum_solver(game)
    for heaps in product(range(7), (1, 2, 5)):
        found = solve_game(f"octal:{code}", *heaps, misere=True)
        assert (found.mover_wins, list(found.winning_moves)) == plain_answer(plain, *zip(heaps))
        assert found.grundy is None


@pytest.mark.parametrize("heaps", [(HUGE,), (HUGE, 3), (90, 90)])
def test_a_large_misere_sum_is_refused_with_the_reason(monkeypatch, heaps):
    monkeypatch.setattr("fibnim.limits.CASE_STEPS", 20_000)
    with pytest.raises(LimitExceeded, match="not an exclusive or"):
        solve_game("octal:0.77", *heaps, misere=True)


def test_listing_the_options_of_parts_counts_towards_a_misere_search(monkeypatch):
    listed, list_options = [], Options.of
    monkeypatch.setattr("fibnim.limits.CASE_STEPS", 20_000)
    monkeypatch.setattr(Options, "of", lambda *args: listed.append(args) or list_options(*args))
    with pytest.raises(LimitExceeded, match="not an exclusive or"):
        solve_game("octal:0.77", 300, 400, misere=True)
    assert len(listed) < 100


@pytest.mark.parametrize(
    ("name", "numbers", "error", "words"),
    [
        ("octal:0.9x", (3,), InvalidInput, "cannot read the octal code"),
        ("octal:0.77", (), InvalidInput, "give heap, and so on for each heap"),
        (CORPUS + "between", (5, 3, 2), Undefined, r"\(5, 3, 2\) is no position.*1 <= a"),
        (CORPUS + "wythoff_2", (1, 2, 3, 4), InvalidInput, "has 2 number"),
        ("misere_nim", [1] * 40, LimitExceeded, "fewer heaps"),
    ],
)
def test_bad_positions_are_refused(name, numbers, error, words):
    with pytest.raises(error, match=words):
        solve_game(name, *numbers)


def test_a_built_in_game_needs_only_its_entry(monkeypatch):
    entry = {"name": "toy", "position": ["*n"], "moves": ["n - t for t in (1, 2) if t <= n"]}
    monkeypatch.setitem(games.BUILT_IN_GAMES, "toy", games.read_entry(entry))
    assert solve_game("toy", 4, 5).winning_moves == ((2, 5), (4, 4))
    assert play(4, game="toy", first="opponent").reply() == (3,)


def test_a_split_is_played_by_naming_the_heaps_left():
    match = play(10, 7, game="octal:0.77")
    with pytest.raises(InvalidInput, match=r"no move leads to \(4 4 6\); you can reach \("):
        match.move_to(4, 4, 6)
    match.move_to(7, 5, 3, 0)
    assert match.heaps == (3, 5, 7)
    match.reply()
    assert not match.hint().mover_wins


def test_a_huge_position_is_played():
    match = play(HUGE, game="octal:0.77")
    with pytest.raises(InvalidInput, match="no move leads"):
        match.move_to(HUGE // 2, HUGE // 2)
    match.move_to(HUGE // 2 - 1, HUGE // 2 - 1)
    assert not match.hint().mover_wins
    assert match.reply() == (HUGE // 2 - 1, HUGE // 2 - 2)


def test_a_game_that_splits_is_played_to_its_end(cli):
    played = cli("play", "--game", "octal:0.77", 3, stdin="hint\n5\n1 1\n0\n")
    assert "  to 1 1\n" in played.out
    assert "no move leads to (5); you can reach (1), (1 1), (2)." in played.out
    assert played.out.endswith("Position (no heaps)\nNo move is left. You win!\n")
