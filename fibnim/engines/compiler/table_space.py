"""Running compiled programs under one rule, and growing the tables that they ask for."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from fibnim import limits
from fibnim.engines.compiler import arrays
from fibnim.engines.compiler.arrays import Array, built_in_table, run, source_of
from fibnim.engines.compiler.assembler import HEAD, REFUSED, Stop
from fibnim.engines.compiler.boxes import Box, case_at
from fibnim.engines.compiler.constants import CONSTANTS
from fibnim.engines.compiler.games import MARKS, ORDER, SEEN, SIZES, compile_game
from fibnim.engines.compiler.programs import Program, compile_fill
from fibnim.engines.compiler.writer import NO_VALUE, PENDING, VALUES, WANTED
from fibnim.engines.estimate import MACHINE_RANGE
from fibnim.engines.plan import rules_reach
from fibnim.engines.specialise import constant_model, specialise
from fibnim.engines.steps import Budget, OutOfSteps
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.games.grundy import grundy_reach
from fibnim.language.game import Game, GameFunction
from fibnim.language.tree import Function, Kind, Name, Tree
from fibnim.limits import TABLE_CELLS
from fibnim.numerals.system import numerals_of

if TYPE_CHECKING:
    from fibnim.engines.periods.sparse import GrowingTable

# What a return to Python costs, and what putting a cell in order does, in compiled steps.
_CALL_PRICE, _SORTING_PRICE = 2_000, 30
_FIRST_HEAPS = 256
_FIRST_CELLS = 256
_MOST_SIDES = 64
# Below this heap, trying every split ends before numba has loaded.
_SPARSE_FROM = 6_000


class TableSpace:
    """Winners are tabulated up to `reach`. `heaps` has a first size for each source of tables."""

    def __init__(
        self,
        rule: Rule,
        reach: int,
        budget: Budget,
        heaps: Mapping[str, int] | None = None,
        marking_price: int = 0,
    ) -> None:
        self._rule, self._reach, self.budget = rule, reach, budget
        self._marking_price = marking_price
        self._heaps = dict[Hashable, int]((heaps or {}).items())
        self._arrays: dict[Hashable, Array] = {}
        self._functions: dict[Function, Array] = {}
        self._sparse: dict[Game, GrowingTable] = {}
        # A function's table was needed past the limit.
        self.outgrown = False
        self._refused: dict[Hashable, int] = {}

    def call(
        self, program: Program, own: list[int], given: Mapping[str, Array], calls: int = 1
    ) -> tuple[Stop, list[int]]:
        """Returns the program's own state. After `NEEDS_TABLE`, it is worth calling again.

        `NO_FUEL` comes only after the steps of so many whole `calls`.
        """
        self.budget.require_some()
        routine, fuel = program.routine, calls * arrays.CALL_STEPS
        refused = [self._refused.get(need, MACHINE_RANGE) for need in routine.needs]
        special: dict[Hashable, Array] = {
            CONSTANTS: np.array(program.constants, np.int64),
            REFUSED: np.array(refused, np.int64),
            WANTED: (wanted := np.zeros(_MOST_SIDES, np.int64)),
        }
        special.update(given.items())
        tables = [
            special[name] if name in special else self._table(name) for name in routine.tables
        ]
        stop, state = run(routine, fuel, own, tables)
        self.budget.spend(fuel - state[0] + _CALL_PRICE)
        if stop is Stop.NEEDS_TABLE:
            need, value = routine.needs[state[1]], state[2]
            match need:
                case (Function() as function, int(side)):
                    wanted[side] = value
                    grown = self._grow_function(function, wanted.tolist())
                case _:
                    grown = self._grow(need, value)
            if not grown:
                self._refused[need] = value
        return stop, state[HEAD:]

    def fill(self, program: Program, box: Box, first: int, values: Array) -> None:
        """Run a filling program, with case `first` of the box in the first cell of `values`."""
        place = 0
        while place < values.size:
            case = case_at(box, first + place)
            wheels = [word for name in box for word in (case[name], *box[name])]
            stop, (reached, *_) = self.call(program, [place, *wheels], {VALUES: values})
            if stop is Stop.NO_FUEL and reached == place:
                values.flat[place] = NO_VALUE
                reached += 1
            place = reached

    def _tabulate(self, function: Function, sizes: Sequence[int]) -> None:
        """A specialised function's table, with what is known already kept."""
        assert function.body is not None
        values = np.full(sizes, PENDING, np.int64)
        if (old := self._functions.get(function)) is not None:
            values[tuple(map(slice, old.shape))] = old
        if not isinstance(function, GameFunction):
            self._fill_box(function.body, function.parameters, values)
        elif not self._play_out(function, values, marking=True):
            self._play_out(function, values, marking=False)
        self._functions[function] = values

    def _fill_box(self, tree: Tree, names: Sequence[str], values: Array) -> Array:
        box = {name: (0, size - 1) for name, size in zip(names, values.shape, strict=True)}
        self.fill(compile_fill(tree, names, self._rule), box, 0, values)
        return values

    def _play_out(self, function: GameFunction, values: Array, *, marking: bool) -> bool:
        """False if marking met a value that it could not compute. The cells before it are right."""
        program = compile_game(function, self._rule, marking=marking)
        given = {
            VALUES: values,
            SIZES: np.array(values.shape, np.int64),
            MARKS: np.zeros(values.size, np.uint8),
            # Pages that are never touched take no memory.
            SEEN: np.zeros(2 * values.size + 2, np.int32),
        }
        if MARKS in program.routine.tables:
            self.budget.spend(self._marking_price * values.size)
        if ORDER in program.routine.tables:
            given[ORDER] = self.play_order(function.game, values.shape)
        stop, turn, calls = Stop.NO_FUEL, 0, 1
        while stop not in (Stop.FINISHED, Stop.ESCAPED):
            stop, (reached,) = self.call(program, [turn], given, calls)
            # One position may take longer than a call does.
            calls *= 2 if stop is Stop.NO_FUEL and reached == turn else 1
            turn = reached
        return stop is Stop.FINISHED

    def play_order(self, game: Game, sizes: Sequence[int]) -> Array:
        """The cells of a box by rising measure, so that each comes after its options."""
        cells, names = np.arange(prod(sizes), dtype=np.int32).reshape(sizes), game.position
        sides = [names.index(part.name) for part in game.measure if isinstance(part, Name)]
        if len(sides) == len(game.measure):
            return cells.transpose(list(dict.fromkeys([*sides, *range(len(names))]))).ravel()
        order = cells.ravel()
        for part in reversed(game.measure):
            self.budget.spend(_SORTING_PRICE * cells.size)
            tree = specialise(part, constant_model(self._rule))
            keys = self._fill_box(tree, names, np.full(sizes, PENDING, np.int64)).ravel()
            order = order[np.argsort(keys[order], kind="stable")]
        return order

    def _table(self, name: Hashable) -> Array:
        match name:
            case (part, Function() as function):
                values = self._values(function)
                return values if part == VALUES else np.array(values.shape, np.int64)
        if name not in self._arrays:
            heap = self._heaps.setdefault(source_of(name), 0)
            self._arrays[name] = built_in_table(name, self._rule, heap)
        return self._arrays[name]

    def _values(self, function: Function) -> Array:
        return self._functions.get(function, np.empty([0] * len(function.parameters), np.int64))

    def _grow(self, source: Hashable, value: int) -> bool:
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

    def _within_reach(self, source: Hashable, heap: int) -> int:
        if source == "grundy":
            return min(heap, self._reach, grundy_reach(self._rule))
        if source in ("normal", "misere"):
            return rules_reach(self._rule, min(heap, self._reach, limits.RULES_HEAP))
        return min(heap, limits.IRREGULAR_HEAP if source == "replies" else MACHINE_RANGE - 1)

    def _grow_function(self, function: Function, args: Sequence[int]) -> bool:
        shape = self._values(function).shape
        least = [max(size, arg + 1) for size, arg in zip(shape, args, strict=False)]
        sizes, first = list(least), int(_FIRST_CELLS ** (1 / len(shape)))
        for side, size in enumerate(shape):
            if least[side] > size:
                roomy = size + size // len(shape) + 1 if size else first
                sizes[side] = max(least[side], min(roomy, TABLE_CELLS * least[side] // prod(sizes)))
        if prod(sizes) > min(TABLE_CELLS, self.budget.steps):
            self.outgrown = True
            return False
        if (sparse := self._sparse_table(function, sizes)) is None:
            self._tabulate(function, sizes)
            return True
        self._functions[function] = sparse
        if len(sparse) < least[0]:
            raise OutOfSteps(self.budget.shortage)
        return True

    def _sparse_table(self, function: Function, sizes: Sequence[int]) -> Array | None:
        """Of a take-and-break game, as far towards that size as the steps allow."""
        if not isinstance(function, GameFunction) or function.kind is Kind.TRUTH:
            return None
        game = function.game
        if len(sizes) > 1 or sizes[0] < _SPARSE_FROM or not game.splits:
            return None
        from fibnim.engines.periods.shapes import rules_of
        from fibnim.engines.periods.sparse import GrowingTable

        if (rules := rules_of(game)) is None:
            return None
        table = self._sparse.setdefault(game, GrowingTable(rules, game.misere))
        before = table.steps
        table.grow(sizes[0], before + self.budget.left)
        self.budget.spend(table.steps - before)
        values = table.values.astype(np.int64)
        values[0] = values[0] if game.options().is_position((0,)) else NO_VALUE
        return values
