"""A sum of take-away games, by the exclusive or of its Grundy values (Sprague and Grundy)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from fibnim.api.games.playable import Position
from fibnim.api.games.taking import Take, Taking
from fibnim.api.inputs import SizeLike
from fibnim.api.position_inputs import read_amount, read_heap
from fibnim.api.reasons import FEW_HEAPS, nim_sum
from fibnim.integers import decimal

if TYPE_CHECKING:
    from fibnim.games.sum_values import SumValues


class TakeAwaySum(Taking):
    @cached_property
    def _values(self) -> "SumValues":
        from fibnim.games.sum_values import SumValues

        return SumValues(self.rule)

    def position(
        self, numbers: Sequence[object], cap: SizeLike | None = None, after: SizeLike | None = None
    ) -> Position:
        self.require_count(numbers)
        position: list[int] = []
        for number, part in enumerate(numbers, 1):
            pair = part.split(":", 1) if isinstance(part, str) else part
            heap, most = pair if isinstance(pair, list | tuple) and len(pair) == 2 else (part, part)
            position.append(read_heap(heap, f"heap {number}", self.rule))
            position.append(read_amount(most, f"the cap of heap {number}", self.rule))
        return tuple(position)

    def refusal(self, option: str) -> str:
        if option == "misere":
            return "a misère sum is not decided by Grundy values; leave out the option 'misere'"
        return f"each heap of a sum has its own cap; leave out '{option}', and write 10:3 20:19"

    def winning_takes(self, position: Position) -> tuple[Iterable[Take], str]:
        values = self._values.of(position)
        total = nim_sum(values)
        takes = [
            ((place,), take)
            for place, value in enumerate(values if total else ())
            for take in self._values.takes_to(
                position[2 * place], position[2 * place + 1], value ^ total
            )
        ]
        ending = "each winning move makes it 0" if takes else "no move keeps it so"
        return takes, f"The exclusive or of the Grundy values is {total}, and {ending}."

    def working(self, position: Position, full: bool) -> Iterator[str]:
        values = self._values.of(position)
        if full or len(values) <= FEW_HEAPS:
            yield f"Grundy values: {' '.join(map(str, values))}\n"

    def figures(self, position: Position) -> dict[str, object]:
        caps = [decimal(cap) for cap in self.caps(position)]
        return {"caps": caps, "grundy": self._values.of(position), **self.rule_fields()}
