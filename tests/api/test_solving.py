from itertools import product
from math import isqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_games import built_in_solver, plain_answer

from fibnim import limits
from fibnim.api.inputs import read_rule
from fibnim.api.solving import Move, solve, solve_nim, solve_wythoff
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.reference import take_away_solver

FACTORS = ["1", "3/2", "2", "5/2", "3", "7/2", "43/11", "8"]


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("factor", FACTORS)
def test_take_away_agrees_with_the_reference_solver(factor, misere):
    solver = take_away_solver(read_rule(factor, None), misere=misere)
    for heap in range(71):
        for cap in range(heap + 3):
            answer = solve(heap, factor=factor, cap=cap, misere=misere)
            takes = tuple(heap - left for left, _ in solver.winning_moves((heap, cap)))
            assert (answer.mover_wins, answer.winning_takes) == (solver.wins((heap, cap)), takes)
            assert sum(answer.numeral) == heap


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize(("count", "below"), [(1, 9), (2, 17), (3, 9), (4, 6), (6, 3)])
def test_nim_agrees_with_the_reference_solver(count, below, misere):
    solver = built_in_solver("misere_nim" if misere else "nim", count)
    for heaps in product(range(below), repeat=count):
        answer = solve_nim(*heaps, misere=misere)
        assert (answer.mover_wins, list(answer.winning_moves)) == plain_answer(solver, heaps)


def test_wythoff_agrees_with_the_reference_solver():
    solver = built_in_solver("wythoff")
    for heaps in product(range(40), repeat=2):
        answer = solve_wythoff(*heaps)
        assert (answer.mover_wins, list(answer.winning_moves)) == plain_answer(solver, heaps)


def test_positions_that_published_answers_get_wrong():
    assert solve(7, factor=3).winning_takes == (1,)
    assert solve(12).winning_takes == (1,)
    assert solve(100).winning_takes == (3, 11)
    assert solve(1000).winning_takes == (13,)
    assert not solve_wythoff(165580140, 267914295).mover_wins


@given(st.integers(1, 10**300), st.integers(1, 10**300))
def test_wythoff_follows_the_golden_ratio_at_any_size(k, extra):
    smaller = (k + isqrt(5 * k * k)) // 2
    pair = smaller, smaller + k
    assert not solve_wythoff(*pair).mover_wins
    for raised in [(extra, 0), (0, extra), (extra, extra)]:
        assert pair in solve_wythoff(pair[0] + raised[0], pair[1] + raised[1]).winning_moves


@given(st.integers(2, 10**40), st.sampled_from(FACTORS), st.booleans())
def test_a_winning_take_from_a_large_heap_leaves_a_lost_position(heap, factor, misere):
    takes = solve(heap, factor=factor, cap=heap, misere=misere).winning_takes
    assert takes[-1] == heap - misere
    for take in takes[:3] + takes[-3:]:
        assert not solve(heap - take, factor=factor, after=take, misere=misere).mover_wins


def test_the_cap_comes_from_the_opening_or_the_previous_take():
    assert [solve(heap).cap for heap in (0, 1, 9)] == [0, 0, 8]
    assert solve(20, factor="5/2", after=3).cap == 7


def test_misere_play_gives_the_numeral_that_decides_it():
    answer = solve(17, misere=True)
    assert (answer.numeral, answer.misere_numeral) == ((13, 3, 1), (13, 3))
    assert solve(17).misere_numeral is None


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (solve(0), "No counter is left"),
        (solve(0, misere=True), "who took it has lost"),
        (solve(5, cap=0, misere=True), "cap is 0"),
        (solve(1, cap=1, misere=True), "only move takes the last"),
        (solve(8), "8, is past the cap of 7"),
        (solve(8, cap=8), "clears the heap"),
        (solve(9, misere=True), "leaves the opponent the last counter"),
        (solve(100), "cap of 6, short of the next term, 8"),
        (solve_nim(1, 1, 1, misere=True), "odd, so the mover"),
        (solve_nim(1, 1, misere=True), "even, so the opponent"),
        (solve_nim(1, 9, misere=True), "Just one heap"),
        (solve_nim(3, 4, 5), "nim-sum is 2"),
        (solve_wythoff(3, 5), "this is a lost pair"),
        (solve_wythoff(4, 4), "every counter"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_reason_fits_the_position(answer, words):
    assert words in answer.reason


def test_an_answer_too_long_for_str_still_has_a_repr():
    assert "the mover wins" in repr(solve("10^4400"))
    assert "the mover wins" in repr(solve_nim("10^4400"))


def test_many_nim_heaps_have_moves_even_where_positions_are_too_many():
    count = isqrt(limits.NIM_LISTED_HEAPS) + 1 | 1
    answer = solve_nim(*[1] * count)
    assert (len(answer.moves), answer.moves[-1]) == (count, Move(1, count))
    with pytest.raises(LimitExceeded, match="`moves`"):
        _ = answer.winning_moves


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: solve(10.0), "float"),
        (lambda: solve(10, factor=2.5), "float"),
        (lambda: solve(10, cap=1, after=1), "keep one"),
        (lambda: solve_nim(), "no heap"),
        (lambda: solve_nim([1, 2]), "each heap separately"),
        (lambda: solve_wythoff(1, -2), "heap 2 is -2"),
    ],
)
def test_bad_arguments_are_refused(call, words):
    with pytest.raises(InvalidInput, match=words):
        call()
