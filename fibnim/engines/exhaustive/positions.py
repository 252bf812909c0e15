"""The reference solver against the move rule, verdict and move, on every small position."""

from dataclasses import dataclass

from fibnim.games.caps import Rule
from fibnim.games.reference import take_away_solver
from fibnim.numerals.system import Numerals

REFERENCE_HEAP = 220


@dataclass(frozen=True)
class Comparison:
    positions: int
    disagreement: tuple[int, int] | None


def compare_positions(rule: Rule, numerals: Numerals, max_heap: int) -> Comparison:
    """Try each (heap, cap) with 1 <= cap <= heap <= max_heap, up to the first disagreement.

    The two agree when neither has a winning take, or the least one is the take that the rule names.
    """
    solver = take_away_solver(rule, misere=False)
    positions = 0
    for heap in range(1, max_heap + 1):
        # Every cap allows the first few of these moves, and taking all the counters wins.
        least = heap - next(solver.winning_moves((heap, heap)))[0]
        for cap in range(1, heap + 1):
            positions += 1
            if numerals.move(heap, cap) != (least if least <= cap else None):
                return Comparison(positions, (heap, cap))
    return Comparison(positions, None)
