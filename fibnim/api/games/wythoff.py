"""Wythoff's game, by Zeckendorf numerals."""

from collections.abc import Iterator, Sequence

from fibnim.api.games.playable import HeapsGame
from fibnim.api.inputs import SizeLike
from fibnim.api.reasons import NOTHING_LEFT, TABLE_PLACES, figure, table
from fibnim.errors import InvalidInput
from fibnim.games.game import Position, Source
from fibnim.games.wythoff import Wythoff
from fibnim.numerals.wythoff_moves import winning_moves, zeckendorf_word


class WythoffGame(HeapsGame):
    name = "wythoff"
    title = "Wythoff's game"
    options = ()
    start = (10, 15)
    rules = Wythoff()

    def position(
        self, numbers: Sequence[object], cap: SizeLike | None = None, after: SizeLike | None = None
    ) -> Position:
        if len(numbers) != 2:
            raise InvalidInput(
                f"Wythoff's game has two heaps, not {len(numbers)}; give two, such as 10 15"
            )
        return super().position(numbers)

    def refusal(self, option: str) -> str:
        if option != "misere":
            return super().refusal(option)
        return (
            "misère Wythoff is not supported, as the strategy here is for normal play only; "
            "leave out the option 'misere'"
        )

    def winning_takes(self, position: Position) -> Iterator[tuple[Source, int]]:
        for left in winning_moves(*position):
            source = tuple(place for place in (0, 1) if left[place] < position[place])
            yield source, position[source[0]] - left[source[0]]

    def introduction(self, position: Position) -> Iterator[str]:
        yield "A move takes any number of counters from one heap, or the same number from both."

    def working(self, position: Position, full: bool) -> Iterator[str]:
        yield "Zeckendorf numerals (place values ... 8 5 3 2 1):\n"
        rows = [(figure(heap), zeckendorf_word(heap)) for heap in position]
        if full or all(len(word) <= TABLE_PLACES for _, word in rows):
            yield from table(rows)
            return
        # The end of a numeral is what decides.
        yield from table([(name, "..." * (len(word) > 40) + word[-40:]) for name, word in rows])
        yield "  (`solve --full` prints every place)\n"

    def figures(self, position: Position) -> dict[str, object]:
        return {"zeckendorf": [zeckendorf_word(heap) for heap in position]}

    def reason(self, position: Position, mover_wins: bool) -> str:
        first, second = position
        if first == second == 0:
            return NOTHING_LEFT
        if not mover_wins:
            return (
                "The smaller heap's numeral ends in an even number of zeros and the larger heap's "
                "is the same with one more, so this is a lost pair, and no move leads to another."
            )
        if 0 in (first, second) or first == second:
            return "One move can take every counter."
        return (
            "Each winning move leaves a lost pair, in which the smaller heap's numeral ends in an "
            "even number of zeros and the larger heap's is the same with one more."
        )
