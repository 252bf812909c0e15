"""Words and small tables that several games use to explain a position."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import xor

from fibnim.games.caps import Rule
from fibnim.integers import brief, decimal

ALREADY_WON = "The last counter is gone, and in misère play the player who took it has lost."
NOTHING_LEFT = "No counter is left, and a player who cannot move loses."
STUCK = "The cap is 0, so no move is possible, and a player who is stuck loses."

FEW_HEAPS = 12
TABLE_PLACES = 64

_TIMES = {"1": "as many as", "2": "twice"}


def figure(value: int) -> str:
    """`value` with no commas, since it may stand in a list; only its two ends if it is long."""
    return decimal(value) if value < 10**40 else brief(value)


def cap_sentence(rule: Rule) -> str:
    if rule.factor is None:
        return f"After a take of t, the next move takes at most {rule}: the cap."
    times = _TIMES.get(str(rule.factor), f"{rule.factor} times")
    return f"Each later move takes at most {times} the move before: the cap."


def nim_sum(values: Iterable[int]) -> int:
    return reduce(xor, values, 0)


def by_method(method: str, mover_wins: bool) -> str:
    if mover_wins:
        return f"By {method}, each winning move leaves a lost position."
    return f"By {method}, every move lets the opponent win."


def table(rows: Sequence[tuple[str, str]]) -> Iterator[str]:
    left, right = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, word in rows:
        yield f"  {name:>{left}}  {word:>{right}}\n"


def spaced(values: Sequence[int]) -> str:
    return " ".join(map(figure, values))
