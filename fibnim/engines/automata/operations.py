"""The fast operations on automata. Each is done once, however the tracks are named."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from fibnim.engines.automata import loops
from fibnim.engines.automata.budget import AUTOMATON_STATES, StateBudget, TooLarge
from fibnim.engines.automata.exploring import Exploration
from fibnim.engines.automata.minimising import Arrays, arrays_of, minimised
from fibnim.engines.automata.pairing import gather, paired
from fibnim.engines.automata.projecting import projected
from fibnim.jit import Int64s
from fibnim.kernel.automata.automaton import Automaton, Places, explore
from fibnim.kernel.automata.certificate import (
    SETTLED,
    Meet,
    Operation,
    Project,
    Satisfying,
    Step,
    Within,
)
from fibnim.kernel.automata.formula import Linear
from fibnim.kernel.automata.machines import machine_of
from fibnim.kernel.automata.numerals import NumeralSystem

# Counts are followed in plain Python, and one that has not settled by then seldom will.
_COUNTING_STATES = 6_000
_SMALL_MOVES, _SMALL_STEPS = 5_000, 1_000


@lru_cache(maxsize=8)
def small_steps(system: NumeralSystem) -> dict[Hashable, Any]:
    """Claims share these, such as the adder. They fit the budget, so no verdict depends on it."""
    return {}


@lru_cache(maxsize=32)
def _figures(radix: int, width: int) -> Int64s:
    """A row for each letter."""
    return np.array([gather(radix, width, (place,)) for place in range(width)], np.int64).T


def _sum_tables(system: NumeralSystem, atom: Linear) -> tuple[int, tuple[object, ...]]:
    """How many sums a state has; and what `loops.sums` needs to know of the atom."""
    radix, growth = system.radix, system.growth
    size = growth.period * growth.length
    units = {track: [0] * size for track in atom.tracks}
    # What the columns to come can add or take away: a multiple of the ceiling, and a little.
    reach, little = {1: [0] * size, -1: [0] * size}, {1: 0, -1: 0}
    for measure, track, times in atom.terms:
        weights, sign = system.weights(measure), 1 if times > 0 else -1
        for m in range(size):
            term, phase = divmod(m, growth.period)
            units[track][m] += weights.places[phase][term] * times
            reach[sign][m] += weights.ceiling[phase][term] * abs(times)
        little[sign] += abs(times) * (weights.excess - 1)
    large = [each + max(0, atom.constant + little[-1] + 1) for each in reach[-1]]
    small = [-each - max(0, (atom.op == "==") - atom.constant + little[1]) for each in reach[1]]
    largest = SETTLED // (4 * radix * sum(map(abs, growth.coefficients)))
    if max(*large, -min(small), atom.modulus) > largest // 32:
        raise TooLarge("has coefficients that are too large", may_fit=False)
    columns = (_figures(radix, len(units)) @ np.array([*units.values()], np.int64)).ravel()
    lags = {back * growth.period: n for back, n in enumerate(growth.coefficients, 1) if n}
    rows = (np.array(each, np.int64) for each in (large, small, [*lags], [*lags.values()]))
    if_small = -SETTLED if atom.op == "<=" else SETTLED
    numbers = growth.period, int(growth.must_rise), atom.modulus, if_small, largest
    return size, (columns, *rows, *numbers)


class FastOperations:
    """Every result is minimal."""

    def __init__(self, system: NumeralSystem, max_states: int | None = None) -> None:
        self.system, self.radix = system, system.radix
        self.budget = StateBudget(max_states or AUTOMATON_STATES)
        self._steps: dict[Hashable, Step] = {}
        self._too_large: dict[Hashable, tuple[int, tuple[Any, ...]]] = {}
        self._small = small_steps(system)
        self.large: set[int] = set()
        self._distinct: dict[Automaton, Automaton] = {}

    @property
    def shared(self) -> dict[Hashable, Any]:
        return self._small if self.budget.states >= _SMALL_MOVES else {}

    def share(self, key: Hashable, found: object) -> None:
        if len(shared := self.shared) < _SMALL_STEPS:
            shared[key] = found

    def apply(self, operation: Operation, *operands: Automaton) -> Automaton:
        return self.step(operation, *operands).claimed

    def step(self, operation: Operation, *operands: Automaton) -> Step:
        if (step := self._steps.get(key := (operation, operands))) is None:
            step = self.shared.get(key)
            step = self._steps[key] = step or self._new_step(operation, operands)
        return step

    def _new_step(self, operation: Operation, operands: tuple[Automaton, ...]) -> Step:
        key = operation, operands
        if self._too_large and self.budget.states <= self._too_large.get(key, (0,))[0]:
            raise TooLarge(*self._too_large[key][1])
        try:
            found, operation = self._built(operation, *operands)
        except TooLarge as error:
            self._too_large[key] = self.budget.states, error.args
            raise
        self.budget.work += 2 * len(found.letters)
        result = minimised(found, self.budget.is_compiled(loops.minimise))
        if (known := self._distinct.get(result)) is None:
            self.budget.keep(result)
            known = self._distinct[result] = result
        step = Step(operation, operands, known)
        if len(found.letters) + sum([len(each.letters) for each in operands]) < _SMALL_MOVES:
            self.share(key, step)
        else:
            self.large.add(id(step))
        return step

    def _built(
        self, operation: Operation, table: Automaton, *other: Automaton
    ) -> tuple[Arrays, Operation]:
        """The result, not minimised, and the way that it was built."""
        match operation:
            case Meet(places):
                found, reached = paired(table, other[0], places, True, self.budget)
            case Within(places, keep):
                found, reached = paired(table, other[0], places, keep, self.budget)
            case Satisfying(atom, places, keep) if atom.is_about_values:
                found, reached = self._sums(table, atom, places, keep)
            case Satisfying(atom, places, keep):
                return self._counts(table, atom, places, keep), operation
            case Project(places):
                return projected(table, places, self.budget)
        if self.budget.may_list(len(found.letters), len(reached)):
            operation = replace(operation, reached=reached.tobytes())
        return found, operation

    def _sums(
        self, table: Automaton, atom: Linear, places: Places, keep: bool
    ) -> tuple[Arrays, Int64s]:
        radix, (_, _, *moves, finals) = self.radix, arrays_of(table)
        size, operands = _sum_tables(self.system, atom)
        found = Exploration(self.budget, radix, table.width, np.zeros(size + 1, np.int64))
        found.run(
            loops.sums,
            found.spread * (size + 1),
            *(*moves, gather(radix, table.width, places), *operands),
            *(SETTLED if keep else -SETTLED, found.spread),
        )
        reached = found.pool[: found.known * (size + 1)]
        states, totals = reached.reshape(-1, size + 1).T[:2]
        holds = totals <= atom.constant if atom.op == "<=" else totals == atom.constant
        return found.arrays(finals.take(states) & (holds == keep)), reached

    def _counts(self, table: Automaton, atom: Linear, places: Places, keep: bool) -> Arrays:
        machine, read = machine_of(atom, self.system), gather(self.radix, table.width, places).data
        size = table.states + abs(atom.constant) + atom.modulus
        most, done = min(self.budget.states, _COUNTING_STATES + 40 * size), count()

        def moves(pair: tuple[int, Hashable]) -> Iterator[tuple[int, tuple[int, Hashable]]]:
            at, state = pair
            for letter, to in table.moves[at].items() if next(done) < most else ():
                after = state if state is keep else machine.step(state, read[letter])
                if after is keep or not isinstance(after, bool):
                    yield letter, (to, after)

        def accepts(pair: tuple[int, Hashable]) -> bool:
            at, state = pair
            return at in table.accepting and (state is keep or machine.accepts(state) == keep)

        found = explore(self.radix, table.width, (0, machine.start), moves, accepts)
        if found.states > most:
            raise TooLarge(f"compares counts, and grew past {most:,} states", "", False, found)
        return arrays_of(found)
