"""Heaps that share a cap, and sums, against the plain recursion over their rules."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from fibnim import Move, play, solve, solve_game, solve_nim
from fibnim.api.games.choosing import choose_game
from fibnim.api.games.taking import TAKING_GAMES
from fibnim.api.inputs import read_rule
from fibnim.engines.games import solver
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.least_win import LeastWins
from fibnim.games.reference import ReferenceSolver

TWO = read_rule(2, None)


def agrees_with_its_rules(game, positions):
    def options(position):
        for source, most in game.most(position).items():
            yield from (game.after(position, source, take) for take in range(1, most + 1))

    reference = ReferenceSolver(options, game.has_won)
    for position in positions:
        solution = game.solve(position)
        lost = sorted(map(game.heaps, reference.winning_moves(position)))
        assert solution.mover_wins == reference.wins(position), position
        assert sorted(solution.winning_moves) == lost, position


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("rule", [{"factor": 1}, {"factor": "5/2"}, {"rule": "(3 * t) % 5"}])
def test_shared_heaps_follow_their_rules(rule, misere):
    game = choose_game("shared", misere=misere, **rule)
    agrees_with_its_rules(game, reversed(list(product((0, 1, 3, 9), range(7), range(9)))))
    agrees_with_its_rules(game, product((2, 5), range(3), range(4), range(5)))


@pytest.mark.parametrize("rule", [{"factor": 2}, {"rule": "(3 * t) % 5"}])
def test_sums_follow_their_rules(rule):
    game = choose_game("sum", **rule)
    agrees_with_its_rules(game, product(range(8), (0, 2, 9), range(7), (1, 3)))
    agrees_with_its_rules(game, [(82, 9, 1, 1), (81, 3, 2, 2)])


def test_the_known_positions(cli):
    def lost(*arguments):
        document = cli("solve", "--game", *arguments, "--json").json
        assert document["mover_wins"] == bool(document["winning_moves"])
        return [tuple(map(int, move)) for move in document["winning_moves"]]

    assert lost("shared", 10, 20, "--cap", 3) == [(7, 20), (10, 18)]
    assert lost("shared", 5, 8, "--cap", 2) == []
    assert lost("shared", 3, 5, 8, "--cap", 2) == [(2, 5, 8), (3, 3, 8)]
    assert lost("shared", 0, 7) == [(0, 5), (0, 0)]
    assert lost("sum", "10:3", "20:19") == [(10, 15), (10, 2)]


def test_three_heaps_of_two_hundred_are_solved_from_the_rules():
    assert Move(200, 1) in solve_game("shared", 200, 200, 200).moves
    assert not solve_game("shared", 200, 0, 200, cap=200).mover_wins


def test_the_automaton_of_two_heaps_is_the_table(monkeypatch):
    positions = list(product((1, 4, 60), range(1, 60, 7), range(1, 60, 5)))
    tabled = choose_game("shared")
    expected = [tabled.solve(position).moves for position in positions]
    monkeypatch.setattr(solver, "_QUICK_TABLE", 1)
    proved = choose_game("shared")
    assert [proved.solve(position).moves for position in positions] == expected
    assert "automaton" in proved.solve(positions[-1]).reason


def test_two_heaps_are_solved_at_a_googol():
    assert not solve_game("shared", "10^100", "10^100").mover_wins
    match = play("10^100", "10^100 + 12345", game="shared", first="opponent")
    match.reply()
    assert not match.hint().mover_wins


def test_heaps_past_the_table_with_no_automaton_are_refused(monkeypatch):
    monkeypatch.setattr("fibnim.limits.LEARNING_CELLS", 10_000)
    monkeypatch.setattr("fibnim.engines.games.formulas._TRIED", 0)
    with pytest.raises(LimitExceeded, match="33,554,432 positions"):
        solve_game("shared", 400, 400, 400, 400)


@pytest.mark.parametrize("name", TAKING_GAMES)
def test_the_opponent_wins_each_game_from_a_won_position(name):
    match = play(game=name)
    if match.hint().mover_wins:
        match.let_opponent_start()
    while match.winner is None:
        if match.mover == "opponent":
            match.reply()
        else:
            match.take(1, heap=match._open_sources()[0][0] + 1)
    assert match.winner == "opponent"


def test_each_heap_of_a_sum_keeps_its_cap():
    match = play((10, 3), (20, 19), game="sum")
    match.take(5, heap=2)
    assert (match.heaps, match.caps, match.cap) == ((10, 15), (3, 10), None)
    match.undo()
    with pytest.raises(InvalidInput, match="the cap is 3"):
        match.take(4, heap=1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: solve(3, misere="no"),
        lambda: solve_nim(3, misere="no"),
        lambda: play(3, misere="no"),
        lambda: solve_game("shared", 3, 4, misere="no"),
        lambda: solve_game(None, 3),
        lambda: solve_game("sum", "3:1", misere=True),
        lambda: solve_game("sum", "3:1", cap=1),
        lambda: solve_game("sum", "3:"),
        lambda: solve_game("sum", (1, 2, 3)),
        lambda: solve_game("shared"),
        lambda: solve("n + 1"),
        lambda: solve("1 - 2"),
        lambda: solve("1 < 2"),
        lambda: solve("smallest(0)"),
        lambda: solve("2**2**99"),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(InvalidInput):
        call()


def test_a_heap_may_be_a_closed_expression(cli):
    assert solve("fib(100) - 1", cap="min(2, 3)").winning_takes == (2,)
    assert solve("digit(10)", factor=3).heap == 40
    assert cli("grundy", "fib(7)", "--cap", "10^1 + 3", "--json").json["grundy"] == 6


def test_many_heaps_come_from_a_file_or_standard_input(cli, tmp_path):
    (path := tmp_path / "heaps.txt").write_text("\ufeff# three\r\n3, 4\r\n5\r\n", "utf-8")
    assert cli("solve", "--game", "nim", path, "--json").json["winning_moves"] == [["1", "4", "5"]]
    document = cli("solve", "--game", "nim", "-", "--json", stdin="1\n" * 10_001).json
    assert (document["mover_wins"], document["winning_moves"]) == (True, None)
    assert document["moves"][-1] == {"take": "1", "heap": 10_001}
    for text in ("", "1,000", "1 x", "-1"):
        assert cli("solve", "--game", "nim", "-", stdin=text).code == 2


def test_threads_can_share_a_table_of_least_wins():
    alone, together = LeastWins(TWO), LeastWins(TWO)
    heaps = [60_000 + step for step in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(together.least, heaps)) == list(map(alone.least, heaps))
    assert together.table == alone.table
