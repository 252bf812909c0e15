"""A game's meaning, held to a brute force that shares no code with it."""

import pickle
from functools import cache, reduce
from itertools import combinations_with_replacement, count, product
from operator import xor
from pathlib import Path

import pytest

from fibnim import InvalidInput, LimitExceeded
from fibnim.claims.files import read_theory
from fibnim.claims.named_games import read_named_game
from fibnim.errors import Undefined
from fibnim.games.caps import Factor
from fibnim.language.definedness import defined
from fibnim.language.games import built_in_game, played_function, read_game
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Call, Number, apply

CORPUS = Path(__file__).parents[1] / "corpus/games.toml"


def game_of(*moves, position=("n",), **more):
    return read_game({"name": "g", "position": list(position), "moves": list(moves), **more}, None)


def at(function, *position, model=None):
    return evaluate(Call(function, tuple(map(Number, position))), model, {})


def mex(values):
    seen = set(values)
    return next(value for value in count() if value not in seen)


def octal_options(code, heap):
    for take, digit in enumerate(int(each, 16) for each in code.replace(".", "")):
        for heaps in range(4):
            if digit >> heaps & 1:
                ways = combinations_with_replacement(range(1, heap + 1), heaps)
                yield from (way for way in ways if sum(way) == heap - take)


@pytest.mark.parametrize("code", ["0.77", "0.137", "4.72", "0.33", "0.1", "0.8F", "c.2"])
def test_an_octal_code_gives_its_options_once_each_and_their_values(code):
    game, _ = read_named_game(f"octal:{code}")

    @cache
    def grundy(heap):
        return mex(reduce(xor, map(grundy, way), 0) for way in octal_options(code, heap))

    for heap in range(16):
        listed = [tuple(size for (size,) in parts) for parts in game.options().of((heap,))]
        assert sorted(listed) == sorted(octal_options(code, heap))
        assert (at(game.grundy, heap), at(game.wins, heap)) == (grundy(heap), grundy(heap) > 0)


@pytest.mark.parametrize("code", ["0.77", "0.07", "0.33", "4.3"])
def test_in_misere_play_sums_are_searched(code):
    game = read_game({"name": "g", "octal": code, "misere": True}, None)

    @cache
    def value(heaps):
        options = [
            value(tuple(sorted(heaps[:i] + way + heaps[i + 1 :])))
            for i, heap in enumerate(heaps)
            for way in octal_options(code, heap)
        ]
        return mex(options) if options else 1

    for heap in range(11):
        assert at(game.grundy, heap) == value((heap,))
        assert at(pickle.loads(pickle.dumps(game.wins)), heap) is (value((heap,)) > 0)


def test_a_large_misere_sum_is_refused_with_its_reason(monkeypatch):
    monkeypatch.setattr("fibnim.limits.CASE_STEPS", 10_000)
    game = read_game({"name": "g", "octal": "0.77", "misere": True}, None)
    with pytest.raises(LimitExceeded, match="a sum is not an exclusive or"):
        at(game.wins, 60)


@pytest.mark.parametrize(
    ("move", "options"),
    [
        ("n - t for t in range(1, n + 1, 3)", [6, 3, 0]),
        ("t for t in range(n - 1, 0, -2)", [6, 4, 2]),
        ("n for n in range(n) if n > 4", [5, 6]),
        ("n for n in range(n - 3, n, 2)", [4, 6]),
        ("u for t in (n - 1, 2) for n in range(t - 1, t) for u in (n, t)", [5, 6, 1, 2]),
        ("n // 2 if n % 2 == 0 else n - 1", [6]),
        ("n - 8 if n >= 8", []),
        ("n - 8 if n >= 8 else n - 2 if n > 1", [5]),
        ("[n - t for t in [1, 2]]  # one or two", [6, 5]),
    ],
)
def test_moves_mean_what_python_means(move, options):
    game = game_of(move)
    assert [parts[0][0] for parts in game.options().of((7,))] == options
    assert game_of(*map(str, game.moves)).options().of((7,)) == game.options().of((7,))


@pytest.mark.parametrize(
    ("moves", "measure"),
    [
        (["(x - 1, y + 5) if x > 0", "(x, y - 1) if y > 0"], ("x", "y")),
        (["(x + t, y - t) for t in range(1, y + 1)", "(t, y) for t in range(x)"], ("y", "x")),
        (["(t, x - t - 1) for t in range(x)", "(t, y - t - 1) for t in range(y)"], ("x + y",)),
        (["(x + 1000, y - 1000) if y >= 1000", "(x - 1, y) if x > 0"], ("y", "x")),
        (["(x - 1, x - 1) if x > y", "(y - 1, y - 1) if y > x"], ("max(x, y)",)),
    ],
)
def test_the_reason_why_play_ends_is_found_and_kept(moves, measure):
    game = game_of(*moves, position="xy")
    assert game.entry.measure == measure
    assert read_game(game.entry, None) == game
    assert {type(at(game.wins, *position)) for position in product(range(5), repeat=2)} == {bool}


def test_a_measure_lets_a_heap_rise():
    race = game_of("n + t for t in (1, 2) if n + t <= 21", given="n <= 21", measure="21 - n")
    assert [n for n in range(22) if not at(race.wins, n)] == list(range(0, 22, 3))


@pytest.mark.parametrize(
    ("game", "position", "message"),
    [
        ({"moves": "split(a, n - a) for a in range(n)"}, 3, r"\(3\).*move to \(3\).*not descend"),
        ({"moves": "n - 2 if n > 0"}, 1, r"\(1\) of the game g has a move to \(-1\).*negative"),
        ({"moves": "n - 1", "given": "n >= 2"}, 2, r"\(2\).*move to \(1\).*n >= 2"),
        ({"moves": "n - 1 if n > 2", "given": "n >= 2"}, 1, r"\(1\) is no position.*n >= 2"),
        ({"moves": "n + 1", "measure": "5 - n"}, 5, r"move to \(6\).*5 - n from 0 up"),
        ({"moves": "n - 1 if n > 0", "measure": "6 // n"}, 1, r"move to \(0\)"),
    ],
)
def test_a_bad_move_leaves_no_value_and_is_named(game, position, message):
    game = game_of(game.pop("moves"), **game)
    with pytest.raises(Undefined, match=message):
        game.options().of((position,))
    for function in (game.wins, game.grundy):
        with pytest.raises(Undefined, match="of the game g"):
            at(function, position)
    if not game.splits:
        assert evaluate(defined(Call(game.wins, (Number(position),))), None, {}) is False


def test_definedness_is_true_where_play_is_sound():
    game = game_of("n + 1 if n < 5", given="n <= 5", measure="5 - n")
    has_value = [evaluate(defined(Call(game.wins, (Number(n),))), None, {}) for n in range(-1, 7)]
    assert has_value == [False, *[True] * 6, False]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"octal": "0.7x"}, "cannot read the octal code"),
        ({"octal": "1.7"}, "cannot read the octal code"),
        ({"octal": "0.00"}, "allows no move"),
        ({"octal": 0.77}, '"0.77", in quotes'),
        ({"octal": "0.77", "position": ["n"]}, "in place of position and moves"),
        ({"octal": "0." + "7" * 50}, "at most 128"),
        ({"position": ["n"]}, "needs a value for moves"),
        ({"position": ["n", "n"], "moves": ["n"]}, "cannot have the name 'n'"),
        ({"position": ["n"], "moves": ["split((1, 2))"]}, "wrong length"),
        ({"position": ["n"], "moves": ["t for t in count()"]}, "finitely many"),
        ({"position": ["n"], "moves": ["n - k"]}, "k is not in the position"),
        ({"position": ["n"], "moves": ["n) + (1"]}, "brackets do not match"),
        ({"position": ["n"], "moves": ["0"], "given": "k > 1"}, "k is not in the position"),
        ({"position": ["n"], "moves": ["0"], "given": "is_digit(n)"}, "plain arithmetic"),
        ({"position": ["*n"], "moves": ["split()"]}, "cannot split"),
        ({"position": ["n"], "moves": ["0"], "misere": "yes"}, "with no quotes"),
        ({"position": ["n"], "move": ["0"]}, "did you mean 'moves'"),
    ],
)
def test_a_bad_game_is_refused_with_its_cause(entry, message):
    with pytest.raises(InvalidInput, match=message):
        read_game({"name": "g", **entry}, None)


@pytest.mark.parametrize("op", ["wins", "misere_wins", "grundy"])
@pytest.mark.parametrize("factor", [1, 3])
def test_a_faster_form_means_what_its_entry_does(op, factor):
    model = Model(Factor(factor))
    for position in product(range(14), range(8)):
        assert at(played_function(op), *position, model=model) == evaluate(
            apply(op, *position), model, {}
        )


def test_a_starred_name_is_any_number_of_heaps():
    nim = built_in_game("nim").with_heaps(3)
    for heaps in product(range(4), repeat=3):
        assert at(nim.grundy, *heaps) == reduce(xor, heaps)


def test_a_statement_knows_the_games_and_definitions_that_it_rests_on():
    theory = read_theory(CORPUS)
    statement = read_statement("tribonacci_wins(n, n, 1) == nim_wins(n, 1)", theory=theory)
    assert [game.name for game in statement.games] == ["tribonacci", "nim"]
    assert [entry.name for entry in statement.entries] == ["tribonacci"]
    assert [text[:6] for text in statement.definitions] == ["inside"]


def test_a_users_game_wins_over_a_built_in_one():
    entry = {"name": "nim", "position": ["start"], "moves": ["start - 1 if start > 0"]}
    theory = PRELUDE.with_game(read_game(entry, PRELUDE))
    statement = read_statement("nim_wins(2)", theory=theory)
    assert evaluate(statement.holds, None, {}) is False
    assert len(statement.entries) == 1


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("wythof", "did you mean 'wythoff'"),
        (str(CORPUS), "has several games"),
        (f"{CORPUS}:kayle", "did you mean 'kayles'"),
        ("octal:", "cannot read the octal code"),
    ],
)
def test_a_game_that_is_not_there_is_refused(written, message):
    with pytest.raises(InvalidInput, match=message):
        read_named_game(written)
