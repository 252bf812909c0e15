"""Every game of the corpus, from its rules alone, against a brute force that shares no code."""

# ruff: noqa: S307

import math
import tomllib
from functools import cache, reduce
from itertools import product
from operator import xor
from pathlib import Path

import pytest

import fibnim

CORPUS = Path(__file__).parents[1] / "corpus"
GAMES = {
    game["name"]: (CORPUS / name, game)
    for name in ("games.toml", "more-games.toml")
    for game in tomllib.loads((CORPUS / name).read_text("utf-8"))["game"]
}
NOT_PROVED = {
    "euclid": "checked",
    **dict.fromkeys(("squares", "at_most_third", "even_diagonal"), "unknown"),
}
SIDES = {1: 120, 2: 22, 3: 9, 4: 5}
PYTHON = {
    "gcd": math.gcd,
    "isqrt": math.isqrt,
    "split": lambda *parts: list(parts),
    "inside": lambda u, w, v: 0 < u < w < v or 0 < v < w < u,
}


def options(game, position):
    """Each is a list of the positions that it leaves. Moves are Python as they stand."""
    if "octal" in game:
        for take, digit in enumerate(map(int, game["octal"][2:]), 1):
            rest = position[0] - take
            yield from [[]] * (digit & 1 and rest == 0) + [[(rest,)]] * (digit & 2 and rest > 0)
            yield from ([(a,), (rest - a,)] for a in range(1, rest) if digit & 4)
        return
    for move in game["moves"]:
        text = move if " for " in move else move.replace(" if ", " for _ in [0] if ")
        for option in eval(
            f"[{text}]", PYTHON | dict(zip(game["position"], position, strict=True))
        ):
            parts = option if isinstance(option, list) else [option]
            yield [part if isinstance(part, tuple) else (part,) for part in parts]


def brute_force(game, names, side):
    @cache
    def value(position):
        seen = {reduce(xor, map(value, parts), 0) for parts in options(game, position)}
        return min({*range(len(seen) + 1)} - seen) if seen else int(game.get("misere", False))

    positions = product(range(side), repeat=len(names))
    given = game.get("given", "True")
    meant = [each for each in positions if eval(given, dict(zip(names, each, strict=True)))]
    return {position: value(position) == 0 for position in meant}


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_a_game_is_solved_from_its_rules(cli, name):
    path, game = GAMES[name]
    found = fibnim.discover(f"{path}:{name}")
    assert found.verdict == NOT_PROVED.get(name, "proved")
    if found.verdict == "unknown":
        assert (found.lost, found.automaton) == (None, None)
        return
    assert len(found.lost) <= 200
    names = game.get("position", ["heap"])
    side = SIDES[len(names)]
    # Each position is printed as one number.
    code = " + ".join(f"{side**place} * {each}" for place, each in enumerate(names))
    flags = [flag for each in names for flag in ("--range", f"{each}=0..{side - 1}")]
    flags += ["--numeration", found.numeration] * bool(found.numeration)
    premise = f"({game.get('given', 'True')}) and ({found.lost})"
    rows = cli("eval", code, "--given", premise, *flags, "--csv").out.split()[1:]
    expected = [position for position, lost in brute_force(game, names, side).items() if lost]
    assert {int(row.split(",")[-1]) for row in rows} == {
        sum(side**place * number for place, number in enumerate(position)) for position in expected
    }
