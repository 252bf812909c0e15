"""Solving one position."""

from os import PathLike
from typing import cast

from fibnim.api.games.choosing import choose_game
from fibnim.api.inputs import FactorLike, SizeLike
from fibnim.api.solutions import GameSolution as GameSolution
from fibnim.api.solutions import HeapsSolution as HeapsSolution
from fibnim.api.solutions import Move as Move
from fibnim.api.solutions import Solution as Solution


def solve(
    heap: SizeLike,
    *,
    factor: FactorLike | None = None,
    rule: str | None = None,
    cap: SizeLike | None = None,
    after: SizeLike | None = None,
    misere: bool = False,
) -> Solution:
    """Say who wins a take-away game from `heap`, with every winning take.

    The position is the opening, unless `cap` gives the most that may be taken or `after` gives the
    take just made. The factor is 2 unless `factor` or `rule` is given.

    >>> answer = solve(17)
    >>> answer.mover_wins, answer.winning_takes, answer.numeral
    (True, (1, 4), (13, 3, 1))
    """
    found = solve_game(
        "fibonacci", heap, factor=factor, rule=rule, cap=cap, after=after, misere=misere
    )
    return cast(Solution, found)


def solve_nim(*heaps: SizeLike, misere: bool = False) -> HeapsSolution:
    """Say who wins Nim from `heaps`, with every winning move.

    >>> solve_nim(3, 4, 5).winning_moves
    ((1, 4, 5),)
    """
    return cast(HeapsSolution, solve_game("nim", *heaps, misere=misere))


def solve_wythoff(first: SizeLike, second: SizeLike, /) -> HeapsSolution:
    """Say who wins Wythoff's game from two heaps in normal play, with every winning move.

    >>> solve_wythoff(10, 15).winning_moves
    ((8, 13), (9, 15), (10, 6))
    """
    return cast(HeapsSolution, solve_game("wythoff", first, second))


def solve_game(
    game: str | PathLike[str],
    /,
    *position: SizeLike | tuple[SizeLike, SizeLike],
    factor: FactorLike | None = None,
    rule: str | None = None,
    cap: SizeLike | None = None,
    after: SizeLike | None = None,
    misere: bool = False,
) -> Solution | HeapsSolution | GameSolution:
    """Say who wins a position of any game that `fibnim solve --game` takes.

    `game` is a name, "octal:CODE", or "FILE" or "FILE:NAME" for a game in a claim file. For a game
    of one number, several are a sum. A heap of "sum" is a pair (heap, cap), or the text "HEAP:CAP".

    >>> solve_game("shared", 10, 20, cap=3).winning_moves
    ((7, 20), (10, 18))
    >>> solve_game("sum", (10, 3), "20:19").moves
    (Move(take=5, heap=2), Move(take=18, heap=2))
    >>> solve_game("octal:0.77", 3, 4).winning_moves
    ((1, 4), (3, 1, 2), (3, 3))
    """
    chosen = choose_game(game, factor=factor, rule=rule, cap=cap, after=after, misere=misere)
    return chosen.solve(chosen.position(position, cap, after))
