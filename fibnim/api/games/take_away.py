"""The closed form of Fibonacci Nim and its kin: the catalogue's all-winning-takes."""

from collections.abc import Iterable, Iterator, Sequence

from fibnim.api.games.playable import Position
from fibnim.api.games.taking import Take, Taking
from fibnim.api.inputs import SizeLike, irregularity_note
from fibnim.api.position_inputs import read_cap, read_heaps
from fibnim.api.reasons import ALREADY_WON, NOTHING_LEFT, STUCK, by_method, cap_sentence, figure
from fibnim.api.solutions import Solution
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.games.rules import opening
from fibnim.numerals import moves


class TakeAway(Taking):
    def __init__(self, name: str, rule: Rule, misere: bool) -> None:
        super().__init__(name, rule, misere)
        if rule.factor == 2:
            self.title = "Fibonacci Nim (factor 2)"

    def position(
        self, numbers: Sequence[object], cap: SizeLike | None = None, after: SizeLike | None = None
    ) -> Position:
        heaps = read_heaps(numbers, self.rule)
        if len(heaps) != 1:
            several = "for several, choose the game nim, shared or sum"
            remedy = several if heaps else "give one, such as 100"
            raise InvalidInput(f"Fibonacci Nim has one heap, not {len(heaps)}; {remedy}")
        return heaps[0], read_cap(self.rule, heaps[0], cap, after)

    def solve(self, position: Position) -> Solution:
        (heap, cap), rule, misere = position, self.rule, self.misere
        numeral = deciding = None
        if rule.regular:
            numeral = deciding = tuple(moves.deciding_numeral(rule, heap))
            if misere:
                deciding = tuple(moves.deciding_numeral(rule, heap, misere=True))
            takes = tuple(moves.takes_in_numeral(rule, deciding, cap))
        else:
            from fibnim.engines.games.replies import takes_by_the_rules

            takes = tuple(takes_by_the_rules(rule, heap, cap, misere))
        return Solution(
            heap=heap,
            cap=cap,
            misere=misere,
            mover_wins=bool(takes) or self.has_won(position),
            winning_takes=takes,
            numeral=numeral,
            misere_numeral=deciding if misere and heap else None,
            reason=_reason(rule, heap, cap, misere, takes, deciding),
            note=irregularity_note(rule),
            _rule=rule,
        )

    def introduction(self, position: Position) -> Iterator[str]:
        if position == opening(position[0]) and position[0]:
            yield self.move_words
        yield cap_sentence(self.rule)
        if note := irregularity_note(self.rule):
            yield note


class SharedCap(Taking):
    """While one heap alone has counters, it is the take-away game."""

    def winning_takes(self, position: Position) -> tuple[Iterable[Take], str]:
        cap, *heaps = position
        if sum(map(bool, heaps)) != 1 or not cap or not self.rule.regular:
            return super().winning_takes(position)
        numeral = moves.deciding_numeral(self.rule, max(heaps), misere=self.misere)
        source = (heaps.index(max(heaps)),)
        takes = [(source, take) for take in moves.takes_in_numeral(self.rule, numeral, cap)]
        return takes, by_method("the numeral of the one heap that has counters", bool(takes))


def _reason(
    rule: Rule,
    heap: int,
    cap: int,
    misere: bool,
    takes: Sequence[int],
    deciding: Sequence[int] | None,
) -> str:
    """`deciding` is the numeral that the takes were read from, or None if there is none."""
    if heap == 0:
        return ALREADY_WON if misere else NOTHING_LEFT
    if cap == 0:
        return STUCK
    if misere and heap == 1:
        return "The only move takes the last counter, which loses in misère play."
    if deciding is None:
        return _searched_reason(rule, heap, takes)
    subject = "The numeral's smallest term"
    if misere:
        subject = "Misère play is normal play on the heap less one, whose smallest term"
    smallest = f"{subject}, {figure(deciding[-1])},"
    if not takes:
        return (
            f"{smallest} is past the cap of {figure(cap)}, and any smaller take "
            "leaves a smallest term within the opponent's cap."
        )
    if len(deciding) == 1:
        ending = "leaves the opponent the last counter" if misere else "clears the heap"
        return f"{smallest} is within the cap, and taking it {ending}."
    return (
        f"{smallest} is within the cap, and taking it leaves a cap of "
        f"{figure(rule.reply(deciding[-1]))}, short of the next term, {figure(deciding[-2])}."
    )


def _searched_reason(rule: Rule, heap: int, takes: Sequence[int]) -> str:
    if not takes:
        return "A search of the game shows that every take within the cap lets the opponent win."
    if takes[0] == heap:
        return "The whole heap is within the cap, and taking the last counter wins."
    return (
        f"Taking {takes[0]} leaves heap {heap - takes[0]} with cap {figure(rule.reply(takes[0]))}, "
        "which a search of the game shows to be lost."
    )
