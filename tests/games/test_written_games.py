"""A `[[game]]`: what it means, and that every way of solving it agrees with its rules."""

from itertools import count, product
from pathlib import Path

import pytest

from fibnim.api.inputs import read_rule
from fibnim.api.playing import play
from fibnim.api.solving import solve_game, solve_wythoff
from fibnim.claims.files import read_theory
from fibnim.engines.games import solver
from fibnim.engines.games.solver import GameSolver
from fibnim.errors import InvalidInput, LimitExceeded, Undefined
from fibnim.language.games import read_game
from fibnim.language.interpreter import evaluate
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Call, Number

EXAMPLES = Path(__file__).parents[2] / "examples"
TWO = read_rule(2, None)


def game(position, *moves, **more):
    return read_game(
        {"name": "g", "position": position.split(), "moves": [*moves], **more}, PRELUDE
    )


def value(function, *args):
    return evaluate(Call(function, tuple(map(Number, args))), None, {})


MIXED = (
    "(a - 1, b + 1) if a > 0",
    "(a - t, 1) for t in (2, 5) if t <= a",
    "(a, b - t - u) for t in range(2, b, 3) for u in range(2) if t + u <= b",
)


@pytest.mark.parametrize("misere", [False, True])
def test_winners_and_grundy_values_follow_the_moves(misere):
    mixed = game("a b", *MIXED, misere=misere)
    options = mixed.options()
    assert sorted(part for (part,) in options.of((5, 6))) == [
        *[(0, 1), (3, 1), (4, 7)],
        *[(5, 0), (5, 1), (5, 3), (5, 4)],
    ]
    for position in product(range(5), range(6)):
        seen = {value(mixed.grundy, *part) for (part,) in options.of(position)}
        least = next(v for v in count() if v not in seen) if seen else int(misere)
        assert value(mixed.grundy, *position) == least
        assert value(mixed.wins, *position) == (least != 0)


def test_the_lost_heaps_of_the_near_game():
    near = read_theory(EXAMPLES / "near.toml").games["near"]
    assert [n for n in range(1, 19) if not value(near.wins, n, 1)] == [3, 5, 8, 11, 13, 16]


@pytest.mark.parametrize(
    ("bad", "fault"), [("n if n == 3", "does not descend"), ("n - 4 if n == 3", "negative")]
)
def test_a_bad_move_is_found_even_after_one_that_wins(bad, fault):
    broken = game("n", "0 if n > 0", "n - 1 if n > 0", bad)
    for function in broken.functions:
        assert value(function, 2)
        with pytest.raises(Undefined, match=rf"\(3\).*{fault}"):
            value(function, 5)
    with pytest.raises(Undefined, match=rf"\(3\).*{fault}"):
        GameSolver(broken, TWO).solve([(5,)])


@pytest.fixture
def _small_budgets(monkeypatch):
    monkeypatch.setattr("fibnim.limits.LEARNING_CELLS", 10_000)
    monkeypatch.setattr(solver, "_QUICK_SEARCH", 1000)
    monkeypatch.setattr(solver, "_LONG_SEARCH", 1000)


@pytest.mark.usefixtures("_small_budgets")
@pytest.mark.parametrize("bad", ["n if n == 3", "n if n >= 3"])
def test_a_bad_move_far_below_a_huge_position_is_found(bad):
    broken = game("n", "n - 1 if n > 0", bad)
    with pytest.raises(InvalidInput, match=r"has a move to.*does not descend"):
        GameSolver(broken, TWO).solve([(10**30,)])


@pytest.mark.usefixtures("_small_budgets")
def test_a_huge_position_is_solved_by_a_proved_automaton():
    position = 10**100, 13 * 10**99
    found = solve_game(EXAMPLES / "larger-heap.toml", *position)
    allowed = [(a, b) for a, b in solve_wythoff(*position).winning_moves if b < position[1]]
    assert list(found.winning_moves) == sorted(allowed) != []


def test_a_list_of_moves_says_when_it_is_cut_short(monkeypatch):
    monkeypatch.setattr("fibnim.limits.LISTED_MOVES", 3)
    found = GameSolver(game("n m", "(0, t) for t in range(n)"), TWO).solve([(9, 0)])
    assert (found.mover_wins, len(found.moves), found.complete) == (True, 3, False)


@pytest.mark.usefixtures("_small_budgets")
def test_a_huge_position_with_no_automaton_says_what_was_checked():
    with pytest.raises(LimitExceeded, match=r"tabulated for arguments below.*not evidence"):
        solve_game(EXAMPLES / "near.toml", 10**30, 1)


TOY = """
format = 1

[[game]]
name = "toy"
position = ["n"]
moves = ["n - t for t in (1, 3, 4) if t <= n"]

[[claim]]
name = "toy-has-period-seven"
holds = "toy_wins(n) == (n % 7 not in (0, 2))"
"""


def test_a_toy_game_in_one_place_is_checked_solved_and_played(cli, tmp_path):
    (path := tmp_path / "toy.toml").write_text(TOY)
    (result,) = cli("check", path, "--max-heap", 100, "--jobs", 1, "--json").json["results"]
    assert (result["claim"], result["verdict"]) == ("toy-has-period-seven", "proved")
    document = cli("solve", "--game", f"{path}:toy", 7 * 10**30 + 3, "--json").json
    assert document["mover_wins"]
    assert document["winning_moves"] == [[str(7 * 10**30)], [str(7 * 10**30 + 2)]]
    played = cli("play", "--game", path, 3, stdin="1\nhint\n(2)\n0\n")
    assert "no move leads to (1)" in played.out
    assert played.out.endswith("No move is left. You win!\n")


def test_a_match_of_a_written_game_moves_between_positions():
    match = play(5, 1, game=EXAMPLES / "near.toml")
    with pytest.raises(InvalidInput, match="move_to"):
        match.take(1)
    match.move_to(4, 1)
    assert (match.reply(), match.heaps, match.cap) == ((3, 1), (3, 1), None)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("near.toml 5", "has 2 number"),
        ("near.toml:naer 5 1", "did you mean 'near'"),
        ("near.toml 5 1 --cap 2", "leave out 'cap'"),
        ("near.toml 5 1 --misere", "misere = true"),
        ("near.toml 5 -1", "at least 0"),
        ("problem-set.toml 5", "defines no game"),
        ("missing.toml 5", "cannot read"),
    ],
)
def test_a_bad_choice_of_game_is_explained(cli, monkeypatch, arguments, words):
    monkeypatch.chdir(EXAMPLES)
    ran = cli("solve", "--game", *arguments.split())
    assert (ran.code, ran.out) == (2, "")
    assert words in ran.err


@pytest.mark.parametrize("name", ["near", "half", "larger-heap"])
def test_the_examples_meet_their_expectations(cli, name):
    assert cli("check", EXAMPLES / f"{name}.toml", "--max-heap", 40, "--jobs", 1).code == 0


@pytest.mark.parametrize("shift", [0, 2, 9, 21, 1000])
def test_a_loop_may_start_below_zero(tmp_path, shift):
    take = f"(k + {shift})**2"
    (path := tmp_path / "squares.toml").write_text(
        'format = 1\n[[game]]\nname = "squares"\nposition = ["n"]\n'
        f'moves = ["n - {take} for k in range({1 - shift}, n + 1) if {take} <= n"]\n'
    )
    found = [solve_game(path, heap) for heap in (4, 5, 11)]
    assert [(each.mover_wins, each.winning_moves, each.complete) for each in found] == [
        (True, ((0,),), True),
        (False, (), True),
        (True, ((2,), (7,), (10,)), True),
    ]
    assert [play(heap, game=path).winner for heap in (0, 4)] == ["opponent", None]
