"""Nim, by its nim-sum."""

from collections.abc import Iterator

from fibnim.api.games.playable import HeapsGame
from fibnim.api.reasons import ALREADY_WON, FEW_HEAPS, NOTHING_LEFT, TABLE_PLACES, figure, table
from fibnim.games.game import Position, Source
from fibnim.games.nim import Nim
from fibnim.integers import decimal
from fibnim.numerals.nim_moves import nim_sum, winning_takes


class NimGame(HeapsGame):
    name = "nim"
    title = "Nim"
    start = (1, 3, 5, 7)

    @property
    def rules(self) -> Nim:
        return Nim(misere=self.misere)

    def winning_takes(self, position: Position) -> Iterator[tuple[Source, int]]:
        return (((place,), take) for place, take in winning_takes(position, misere=self.misere))

    def introduction(self, position: Position) -> Iterator[str]:
        if not self.misere:
            yield "If you know Nim with the last counter losing, add --misere."
        yield "A move takes any number of counters from one heap."

    def working(self, position: Position, full: bool) -> Iterator[str]:
        total, places = nim_sum(position), max(position).bit_length()
        yield f"Nim-sum: {(decimal if full else figure)(total)}\n"
        if 1 < len(position) <= FEW_HEAPS and places <= TABLE_PLACES:
            rows = [(str(heap), heap) for heap in position] + [("xor", total)]
            yield from table([(name, f"{value:0{places}b}") for name, value in rows])

    def figures(self, position: Position) -> dict[str, object]:
        return {"nim_sum": decimal(nim_sum(position))}

    def reason(self, position: Position, mover_wins: bool) -> str:
        heaps, misere = position, self.misere
        total = nim_sum(heaps)
        large = sum(heap > 1 for heap in heaps)
        if not any(heaps):
            return ALREADY_WON if misere else NOTHING_LEFT
        if misere and large == 0:
            parity, loser = ("odd", "mover") if total else ("even", "opponent")
            return (
                f"No heap exceeds 1 and the number of counters is {parity}, "
                f"so the {loser} must take the last."
            )
        if misere and large == 1:
            return (
                "Just one heap exceeds 1, so the mover can leave an odd number of single counters."
            )
        start = "Two or more heaps exceed 1, so normal play's rule holds: the" if misere else "The"
        if total == 0:
            return f"{start} nim-sum is 0, and every move makes it something else."
        return f"{start} nim-sum is {figure(total)}, and each winning move makes it 0."
