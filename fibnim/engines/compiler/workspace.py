"""Running compiled programs under one rule, and growing the tables that they ask for."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from math import prod

import numpy as np

from fibnim import limits
from fibnim.engines.compiler import arrays
from fibnim.engines.compiler.arrays import Array, built_in_table, run, source_of
from fibnim.engines.compiler.boxes import Box, case_at
from fibnim.engines.compiler.machine import HEAD, REFUSED, Stop
from fibnim.engines.compiler.programs import CONSTANTS, Program, compile_fill
from fibnim.engines.compiler.writer import NO_VALUE, PENDING, VALUES
from fibnim.engines.estimate import MACHINE_RANGE
from fibnim.engines.plan import rules_reach
from fibnim.engines.steps import Budget
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.language.tree import Function
from fibnim.limits import TABLE_CELLS
from fibnim.numerals.system import numerals_of

# What a return to Python costs, in compiled steps.
_CALL_PRICE = 2_000
_FIRST_HEAPS = 256
_FIRST_CELLS = 256


class Workspace:
    """Winners are tabulated up to `reach`. `heaps` has a first size for each source of tables."""

    def __init__(
        self, rule: Rule, reach: int, budget: Budget, heaps: Mapping[str, int] | None = None
    ) -> None:
        self._rule, self._reach, self._budget = rule, reach, budget
        self._heaps = dict(heaps or {})
        self._arrays: dict[str, Array] = {}
        self._functions: dict[Function, Array] = {}
        self._refused: dict[Hashable, int] = {}

    def call(
        self, program: Program, own: list[int], values: Array | None = None
    ) -> tuple[Stop, list[int]]:
        """Returns the program's own state. After `NEEDS_TABLE`, it is worth calling again.

        `NO_FUEL` comes only after a whole call's worth of steps.
        """
        self._budget.require_some()
        routine, fuel = program.routine, arrays.CALL_STEPS
        special: dict[Hashable, object] = {
            VALUES: values,
            CONSTANTS: program.constants,
            REFUSED: [self._refused.get(need, MACHINE_RANGE) for need in routine.needs],
        }
        tables = [
            np.asarray(special[name], np.int64) if name in special else self._table(name)
            for name in routine.tables
        ]
        stop, state = run(routine, fuel, own, tables)
        self._budget.spend(fuel - state[0] + _CALL_PRICE)
        if stop is Stop.NEEDS_TABLE and not self._grow(need := routine.needs[state[1]], state[2]):
            self._refused[need] = state[2]
        return stop, state[HEAD:]

    def fill(self, program: Program, box: Box, first: int, values: Array) -> None:
        """Run a filling program, with case `first` of the box in the first cell of `values`."""
        place = 0
        while place < values.size:
            case = case_at(box, first + place)
            wheels = [word for name in box for word in (case[name], *box[name])]
            stop, (reached, *_) = self.call(program, [place, *wheels], values)
            if stop is Stop.NO_FUEL and reached == place:
                values.flat[place] = NO_VALUE
                reached += 1
            place = reached

    def tabulate(self, function: Function, sizes: Sequence[int]) -> Array:
        """A specialised function's table, with what is known already kept."""
        assert function.body is not None
        values = np.full(sizes, PENDING, np.int64)
        if (old := self._functions.get(function)) is not None:
            values[tuple(map(slice, old.shape))] = old
        box = {name: (0, size - 1) for name, size in zip(function.parameters, sizes, strict=True)}
        self.fill(compile_fill(function.body, function.parameters, self._rule), box, 0, values)
        self._functions[function] = values
        return values

    def _table(self, name: Hashable) -> Array:
        match name:
            case (part, Function() as function):
                values = self._values(function)
                return values if part == VALUES else np.array(values.shape, np.int64)
        name = str(name)
        if name not in self._arrays:
            heap = self._heaps.setdefault(source_of(name), 0)
            self._arrays[name] = built_in_table(name, self._rule, heap)
        return self._arrays[name]

    def _values(self, function: Function) -> Array:
        return self._functions.get(function, np.empty([0] * len(function.parameters), np.int64))

    def _grow(self, need: Hashable, value: int) -> bool:
        match need:
            case (Function() as function, int(side)):
                return self._grow_function(function, side, value)
        source = str(need)
        for wanted in (max((2 if source == "grundy" else 4) * value, _FIRST_HEAPS), value):
            # A written rule may have no value at a take that no case needs.
            with suppress(InvalidInput):
                if (heap := self._within_reach(source, wanted)) < value:
                    return False
                names = [name for name in self._arrays if source_of(name) == source]
                self._arrays |= {name: built_in_table(name, self._rule, heap) for name in names}
                self._heaps[source] = heap
                return source != "numerals" or value <= numerals_of(self._rule).last_listed
        return False

    def _within_reach(self, source: str, heap: int) -> int:
        if source == "numerals":
            return min(heap, MACHINE_RANGE - 1)
        if source == "grundy":
            from fibnim.games.grundy import grundy_reach

            return min(heap, self._reach, grundy_reach(self._rule))
        return rules_reach(self._rule, min(heap, self._reach, limits.RULES_HEAP))

    def _grow_function(self, function: Function, side: int, value: int) -> bool:
        shape = self._values(function).shape
        sizes = [size or max(int(_FIRST_CELLS ** (1 / len(shape))), 1) for size in shape]
        others = prod(sizes) // sizes[side]
        roomy = sizes[side] + sizes[side] // len(sizes) + 1 if value >= sizes[side] else sizes[side]
        sizes[side] = min(max(roomy, value + 1), TABLE_CELLS // others)
        if sizes[side] <= value or prod(sizes) > self._budget.steps:
            return False
        self.tabulate(function, sizes)
        return True
