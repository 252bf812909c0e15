"""Heaps of any size in a take-and-break game, from its proved period."""

from collections.abc import Iterator
from itertools import count

from fibnim.engines.games.methods import SolvingMethod
from fibnim.engines.periods.proving import find_period
from fibnim.engines.periods.shapes import rules_of
from fibnim.errors import Undecided
from fibnim.games.caps import Rule
from fibnim.kernel.periods.certificate import PeriodicTable
from fibnim.language.game import GameFunction
from fibnim.language.options import Option, Position
from fibnim.language.tree import Kind


class ByPeriod(SolvingMethod):
    def __init__(self, function: GameFunction, rule: Rule) -> None:
        super().__init__(function, rule)
        if (proved := find_period(self.game)) is None:
            raise Undecided("its Grundy values show no period" if rules_of(self.game) else "")
        self._table: PeriodicTable = proved.table
        table, rise = self._table, f", with a rise of {proved.table.rise}" * bool(proved.table.rise)
        self.words = f"the proved period {table.period:,} from heap {table.preperiod:,}{rise}"

    def value(self, position: Position) -> int:
        value = self._table.value(position[0])
        return min(value, 1) if self.function.kind is Kind.TRUTH else value

    def options(self, position: Position, wanted: int) -> Iterator[Option]:
        if (few := self.few_options(position, wanted)) is not None:
            yield from few
            return
        (heap,), rules = position, self._table.rules
        for take, parts in rules.takes:
            if parts:
                yield from self._splits(heap - take, parts, 1, wanted)
            elif heap == take and wanted == self.game.misere:
                yield ((0,),) * all(move.parts for move in self.game.moves)
        if rules.any_take_from is not None:
            yield from (((left,),) for left in self._heaps_with(wanted, heap - rules.any_take_from))

    def _splits(self, total: int, parts: int, least: int, wanted: int) -> Iterator[Option]:
        """The ways to share out `total`, in rising order from `least`, that have that value."""
        table = self._table
        if parts == 1:
            if total >= least and table.value(total) == wanted:
                yield ((total,),)
            return
        # A period can pass from the least part to the largest, so a period with none ends them.
        fruitful = max(table.preperiod, least)
        for part in count(least):
            if part > total // parts or part > fruitful + table.period:
                return
            for rest in self._splits(total - part, parts - 1, part, wanted ^ table.value(part)):
                fruitful = max(fruitful, part)
                yield (part,), *rest

    def _heaps_with(self, wanted: int, most: int) -> Iterator[int]:
        """For values that rise, as they do where any large number may be taken."""
        table = self._table
        for heap, value in enumerate(table.values.tolist()):
            turns, rest = divmod(wanted - value, table.rise)
            repeats = turns == 0 or (turns > 0 and heap >= table.preperiod)
            if repeats and not rest and (left := heap + turns * table.period) <= most:
                yield left
