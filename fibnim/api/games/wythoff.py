"""The closed form of Wythoff's game (Wythoff, 1907): the catalogue's two claims about it.

Each heap lies in exactly one lost pair, and so does each difference. Apart from (0, 0), the smaller
heap's Zeckendorf numeral ends in an even number of zeros, and the larger heap's has one more.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from fibnim.api.games.playable import Position
from fibnim.api.games.taking import Take, Taking
from fibnim.api.reasons import TABLE_PLACES, figure, table
from fibnim.games.caps import Factor
from fibnim.numerals.system import numerals_of

_ZECKENDORF = numerals_of(Factor(Fraction(2)))


class Wythoff(Taking):
    def winning_takes(self, position: Position) -> tuple[Iterable[Take], str]:
        first, second = position
        # A shift by one place takes n to floor((n + 1) phi) - 1.
        lost = 0 if first == second else _ZECKENDORF.shift(abs(first - second) - 1) + 1
        takes = {
            (0,): first - _partner(second),
            (1,): second - _partner(first),
            (0, 1): min(position) - lost,
        }
        winning = [(source, take) for source, take in takes.items() if take > 0]
        winning.sort(key=lambda move: [-move[1] * (place in move[0]) for place in (0, 1)])
        return winning, _reason(first, second, bool(winning))

    def working(self, position: Position, full: bool) -> Iterator[str]:
        yield "Zeckendorf numerals (place values ... 8 5 3 2 1):\n"
        rows = [(figure(heap), _word(heap)) for heap in position]
        if full or all(len(word) <= TABLE_PLACES for _, word in rows):
            yield from table(rows)
            return
        # The end of a numeral is what decides.
        yield from table([(name, "..." * (len(word) > 40) + word[-40:]) for name, word in rows])
        yield "  (`solve --full` prints every place)\n"

    def figures(self, position: Position) -> dict[str, object]:
        return {"zeckendorf": [_word(heap) for heap in position]}


def _word(heap: int) -> str:
    return "".join(map(str, _ZECKENDORF.figures(heap))) or "0"


def _partner(heap: int) -> int:
    """The one heap that makes a lost pair with `heap`.

    >>> [_partner(heap) for heap in range(8)]
    [0, 2, 1, 5, 7, 3, 10, 4]
    """
    places = _ZECKENDORF.indices(heap)
    step = -1 if places and places[-1] % 2 else 1
    return sum(_ZECKENDORF.digit(place + step) for place in places)


def _reason(first: int, second: int, mover_wins: bool) -> str:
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
