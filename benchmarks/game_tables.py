"""A written game's compiled table, against its recursion in Python and against every option."""

from functools import cache
from pathlib import Path

from benchmarks.harness import measure, speed_up

_NEAR = Path(__file__).parent.parent / "examples" / "near.toml"
_CORPUS = Path(__file__).parent.parent / "tests" / "corpus" / "games.toml"


def figures(quick):
    side = 300 if quick else 1_000
    baseline = measure(memoised, side, warm_up=10, answer=_as_bytes, repeats=2)
    product = measure(compiled, side, warm_up=10, answer=_as_bytes, repeats=3)
    title = f"A written game's winners, {side:,} by {side:,}"
    yield speed_up(title, baseline, product, target=20)
    side = 16 if quick else 30
    baseline = measure(every_option, side, warm_up=4, answer=_lost)
    product = measure(marked, side, warm_up=4, answer=_lost, repeats=3)
    title = f"The Tribonacci game's winners, three heaps below {side}, by marking"
    yield speed_up(title, baseline, product, target=5 if quick else 30)


def every_option(side):
    """Compiled too: a position's Grundy value needs all its options."""
    return _tribonacci("grundy", side)


def marked(side):
    return _tribonacci("wins", side)


def _tribonacci(function, side):
    from fibnim.api.inputs import read_rule
    from fibnim.engines.compiler.tabulate import tabulate

    return tabulate(getattr(_game(), function), read_rule(None, None), [side] * 3)[0]


@cache
def _game():
    from fibnim.claims.named_games import read_named_game

    return read_named_game(f"{_CORPUS}:tribonacci")[0]


def _lost(table):
    return (table == 0).tobytes()


def compiled(side):
    from fibnim.api.inputs import read_rule
    from fibnim.claims.files import read_theory
    from fibnim.engines.compiler.tabulate import tabulate

    wins = read_theory(_NEAR).games["near"].wins
    return tabulate(wins, read_rule(None, None), [side, side])[0]


def memoised(side):
    """The recursion as one would write it by hand. Unlike the table, it checks no move."""

    @cache
    def wins(heap, last):
        takes = range(max(1, last - 1), min(heap, last + 1) + 1)
        return any(not wins(heap - take, take) for take in takes)

    return [[wins(heap, last) for last in range(side)] for heap in range(side)]


def _as_bytes(table):
    return [bytes(map(bool, row)) for row in table]
