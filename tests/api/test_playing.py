from itertools import product

import pytest
from plain_games import built_in_solver

from fibnim.api.inputs import read_rule
from fibnim.api.playing import Match, play
from fibnim.api.solving import Move
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.reference import take_away_solver


def legal_moves(match):
    for number, heap in enumerate(match.heaps, 1):
        most = heap if match.cap is None else min(heap, match.cap)
        yield from ((take, number) for take in range(1, most + 1))
    if match.game == "wythoff":
        yield from ((take, "both") for take in range(1, min(match.heaps) + 1))


def opponent_beats_every_line(match, beaten):
    """The opponent is to move. Its move depends on the position alone, so `beaten` may skip."""
    if match.winner is None:
        before, allowed = match.heaps, set(legal_moves(match))
        move = match.reply()
        assert (move.take, move.heap) in allowed, before
    if match.winner is not None:
        return match.winner == "opponent"
    if (match.heaps, match.cap) not in beaten:
        for take, heap in list(legal_moves(match)):
            match.take(take, heap=heap)
            if not opponent_beats_every_line(match, beaten):
                return False
            match.undo()
        beaten.add((match.heaps, match.cap))
    return True


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("factor", ["1", "2", "5/2", "3", "43/11"])
def test_the_opponent_wins_every_won_take_away_position(factor, misere):
    solver, beaten = take_away_solver(read_rule(factor, None), misere=misere), set()
    for heap in range(41):
        for cap in range(heap + 1):
            match = play(heap, cap=cap, factor=factor, misere=misere, first="opponent")
            assert opponent_beats_every_line(match, beaten) == solver.wins((heap, cap))


@pytest.mark.parametrize("misere", [False, True])
def test_the_opponent_wins_every_won_nim_position(misere):
    solver, beaten = built_in_solver("misere_nim" if misere else "nim", 4), set()
    for heaps in product(range(2), range(4), range(6), range(8)):
        match = play(*heaps, game="nim", misere=misere, first="opponent")
        assert opponent_beats_every_line(match, beaten) == solver.wins((heaps,))


def test_the_opponent_wins_every_won_wythoff_position():
    solver, beaten = built_in_solver("wythoff"), set()
    for heaps in product(range(21), repeat=2):
        match = play(*heaps, game="wythoff", first="opponent")
        assert opponent_beats_every_line(match, beaten) == solver.wins((heaps,))


def test_the_search_of_every_line_catches_a_weak_opponent(monkeypatch):
    monkeypatch.setattr(Match, "reply", lambda match: match._make(Move(1)) or Move(1))
    assert not opponent_beats_every_line(play(15, first="opponent"), set())


def test_each_game_has_a_start_in_normal_play():
    matches = [play(game=game) for game in ("fibonacci", "nim", "wythoff")]
    assert [match.heaps for match in matches] == [(15,), (1, 3, 5, 7), (10, 15)]
    assert [(match.misere, match.mover) for match in matches] == [(False, "player")] * 3


def test_undo_goes_back_to_the_players_last_choice():
    match = play(20)
    match.let_opponent_start()
    match.reply()
    after_the_opening = match.heaps, match.cap
    match.take(1)
    match.reply()
    match.undo()
    assert (match.heaps, match.cap, match.mover) == (*after_the_opening, "player")
    match.undo()
    assert (match.heaps, match.cap, match.mover) == ((20,), 19, "player")
    with pytest.raises(InvalidInput, match="nothing to undo"):
        match.undo()


@pytest.mark.parametrize(
    ("match", "count", "heap", "words"),
    [
        (play(15), 15, None, "may not take the whole heap; take 1 to 14"),
        (play(15), 16, None, "the cap is 14"),
        (play(15), 0, None, "at least 1"),
        (play(15, after=1), 3, None, "the cap is 2"),
        (play(3, cap=9), 4, None, "the heap has only 3"),
        (play(15, first="opponent"), 1, None, "opponent's turn"),
        (play(1), 1, None, "game is over"),
        (play(game="nim"), 1, None, "say which"),
        (play(game="nim"), 1, 0, "no heap 0"),
        (play(game="nim"), 1, 5, "no heap 5"),
        (play(game="nim"), 1, "both", "one heap only"),
        (play(0, 2, game="nim"), 1, 1, "heap 1 is empty"),
        (play(game="wythoff"), 11, "both", "smaller heap has only 10"),
    ],
)
def test_an_illegal_move_is_explained_and_changes_nothing(match, count, heap, words):
    before = repr(match)
    with pytest.raises(InvalidInput, match=words):
        match.take(count, heap=heap)
    assert repr(match) == before


def test_only_the_first_move_can_be_passed():
    match = play(first="opponent")
    match.reply()
    with pytest.raises(InvalidInput, match="only the first move"):
        match.let_opponent_start()


def test_a_game_past_a_limit_is_refused_before_it_starts():
    with pytest.raises(LimitExceeded):
        play("10^1000", factor=100_000)
