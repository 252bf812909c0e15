"""Nim's closed form (Bouton, 1901): the catalogue's nim-xor-rule and misere-nim-rule.

The mover loses exactly when the nim-sum, the exclusive or of the heaps, is 0. In misère play that
is reversed once no heap exceeds 1.
"""

from collections.abc import Iterable, Iterator

from fibnim.api.games.playable import Position
from fibnim.api.games.taking import Take, Taking
from fibnim.api.reasons import FEW_HEAPS, TABLE_PLACES, figure, nim_sum, table
from fibnim.integers import decimal


class Nim(Taking):
    def winning_takes(self, position: Position) -> tuple[Iterable[Take], str]:
        total, large, takes = nim_sum(position), sum(heap > 1 for heap in position), []
        for place, heap in enumerate(position):
            left = total ^ heap
            if self.misere and large - (heap > 1) == 0:
                # No other heap exceeds 1, so leave an odd number of single counters.
                left ^= 1
            if left < heap:
                takes.append(((place,), heap - left))
        return takes, _reason(total, large, self.misere)

    def introduction(self, position: Position) -> Iterator[str]:
        if not self.misere:
            yield "If you know Nim with the last counter losing, add --misere."
        yield from super().introduction(position)

    def working(self, position: Position, full: bool) -> Iterator[str]:
        total, places = nim_sum(position), max(position).bit_length()
        yield f"Nim-sum: {(decimal if full else figure)(total)}\n"
        if 1 < len(position) <= FEW_HEAPS and places <= TABLE_PLACES:
            rows = [(str(heap), heap) for heap in position] + [("xor", total)]
            yield from table([(name, f"{value:0{places}b}") for name, value in rows])

    def figures(self, position: Position) -> dict[str, object]:
        return {"nim_sum": decimal(nim_sum(position))}


def _reason(total: int, large: int, misere: bool) -> str:
    if misere and large == 0:
        parity, loser = ("odd", "mover") if total else ("even", "opponent")
        return (
            f"No heap exceeds 1 and the number of counters is {parity}, "
            f"so the {loser} must take the last."
        )
    if misere and large == 1:
        return "Just one heap exceeds 1, so the mover can leave an odd number of single counters."
    start = "Two or more heaps exceed 1, so normal play's rule holds: the" if misere else "The"
    if total == 0:
        return f"{start} nim-sum is 0, and every move makes it something else."
    return f"{start} nim-sum is {figure(total)}, and each winning move makes it 0."
