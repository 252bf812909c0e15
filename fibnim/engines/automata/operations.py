"""The operations on automata. Each is done once, however the tracks are named."""

from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np

from fibnim.engines.automata import loops
from fibnim.engines.automata.dfa import Dfa, TooLarge, from_plain, minimised, scrambled
from fibnim.engines.automata.exploring import AUTOMATON_STATES, Budget, Exploration
from fibnim.games.compiled import Int32s
from fibnim.kernel.automata import machines
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.formula import Linear
from fibnim.kernel.automata.numeration import Numeration
from fibnim.kernel.automata.steps import ANY_WORD

Places = tuple[int, ...]

# Counts are followed in plain Python, and one that has not settled by then seldom will.
_COUNTING_STATES = 6_000
_LARGEST_COLUMN = 1 << 45


@lru_cache(maxsize=1024)
def _gather(width: int, places: Places) -> Int32s:
    """For each letter, its bits at these places."""
    letters = np.arange(1 << width, dtype=np.int32)
    return sum(((letters >> place & 1) << bit for bit, place in enumerate(places)), letters * 0)


@lru_cache(maxsize=1024)
def _scatter(places: Places, mask: int) -> Int32s:
    """For each letter, its bits moved to these places."""
    letters = np.arange(1 << len(places), dtype=np.int32)
    moved = ((letters >> bit & 1) << place for bit, place in enumerate(places))
    return sum(moved, letters * 0) & np.int32(mask)


class Operations:
    """Every result is minimal, and equal results are the same object."""

    def __init__(self, numeration: Numeration, max_states: int | None = None) -> None:
        self.numeration = numeration
        self.budget = Budget(max_states or AUTOMATON_STATES)
        self._results: dict[Hashable, Dfa] = {}
        self._distinct: dict[Hashable, Dfa] = {}

    def _once(self, key: Hashable, build: Callable[[], Dfa]) -> Dfa:
        if key not in self._results:
            found = build()
            self.budget.work += 2 * len(found.letters)
            result = minimised(found, self.budget.is_compiled(loops.refine))
            if result.key not in self._distinct:
                self.budget.keep(result)
            self._results[key] = self._distinct.setdefault(result.key, result)
        return self._results[key]

    def given(self, automaton: Automaton) -> Dfa:
        return self._once(automaton, lambda: from_plain(automaton))

    def valid(self) -> Dfa:
        def build() -> Dfa:
            machine, size = machines.valid_numerals(self.numeration), self.numeration.start**2
            return self._follow(from_plain(ANY_WORD), machine, (0,), True, size)

        return self._once("valid", build)

    def meet(self, left: Dfa, right: Dfa, places: Places) -> Dfa:
        """The right's tracks are at `places`, which may go on past the left's."""

        def build() -> Dfa:
            shared = sum(1 << place for place in places if place < left.width)
            keys = _scatter(tuple(range(left.width)), shared), _scatter(places, shared)
            width = max(left.width, max(places, default=-1) + 1)
            return self._pairs(left, right, width, *keys, _scatter(places, -1), True)

        return self._once(("meet", left, right, places), build)

    def within(self, table: Dfa, test: Dfa, places: Places, keep: bool) -> Dfa:
        """The table's words at whose `places` the test's answer is `keep`."""

        def build() -> Dfa:
            own = tuple(range(test.width))
            keys = _gather(table.width, places), _scatter(own, -1)
            return self._pairs(table, test, table.width, *keys, _scatter(own, 0), keep)

        return self._once(("within", table, test, places, keep), build)

    def satisfying(self, table: Dfa, atom: Linear, places: Places, keep: bool) -> Dfa:
        def build() -> Dfa:
            if atom.terms[0][0] in ("value", "shift"):
                return self._sums(table, atom, places, keep)
            machine = machines.of_linear(atom, self.numeration)
            return self._follow(table, machine, places, keep, abs(atom.constant) + atom.modulus)

        return self._once(("satisfying", table, atom.shape, places, keep), build)

    def project(self, table: Dfa, kept: Places) -> Dfa:
        return self._once(("project", table, kept), lambda: self._projected(table, kept))

    def _pairs(
        self,
        left: Dfa,
        right: Dfa,
        width: int,
        left_key: Int32s,
        right_key: Int32s,
        added: Int32s,
        keep: bool,
    ) -> Dfa:
        found = Exploration(self.budget, width, 1 << width, 0, np.empty(0, np.int32))
        heads = np.full(1 << max(width, right.width), -1, np.int32)
        found.run(
            loops.pairs,
            0,
            *(left.offsets, left.letters, left.targets, left_key),
            *(right.offsets, right.letters, right.targets, right_key),
            *(added, heads, np.empty(1 << right.width, np.int32), int(not keep), found.spread),
        )
        pairs = found.hashes[: found.known]
        passes = np.append(right.accepting, False)[pairs & 0x7FFFFFFF] == keep
        return found.automaton(left.accepting[pairs >> 31] & passes)

    def _sums(self, table: Dfa, atom: Linear, places: Places, keep: bool) -> Dfa:
        numeration, size = self.numeration, self.numeration.start
        digits = np.array([numeration.digit(m) for m in range(size + 1)], object)
        letters = np.arange(1 << len(places))
        columns = np.zeros((len(letters), size), object)
        # What the columns to come can add or take away: a multiple of the digits, and a little.
        reach = {sign: np.zeros(size, object) for sign in (1, -1)}
        little = {1: 0, -1: 0}
        for measure, track, times in atom.terms:
            weights, sign = (digits[:-1] if measure == "value" else digits[1:]), np.sign(times)
            columns += np.outer(letters >> atom.tracks.index(track) & 1, weights * times)
            reach[sign] += weights * abs(times)
            excess = 0 if measure == "value" else machines.shift_excess(numeration)
            little[sign] += abs(times) * (excess - 1)
        large = reach[-1] + max(0, atom.constant + little[-1] + 1)
        small = -reach[1] - max(0, 1 - atom.constant + little[1])
        if max(*large, *-small, atom.modulus) > _LARGEST_COLUMN:
            raise TooLarge("has coefficients that are too large", may_fit=False)
        found = Exploration(
            self.budget, table.width, 1 << table.width, 0, np.zeros(size + 1, np.int64)
        )
        found.run(
            loops.sums,
            found.spread * (size + 1),
            *(table.offsets, table.letters, table.targets, _gather(table.width, places)),
            *(array.astype(np.int64).ravel() for array in (columns, large, small)),
            *(numeration.lag, atom.modulus, int(not keep), int(keep == (atom.op == "<="))),
            found.spread,
        )
        states, totals = found.pool[: found.known * (size + 1)].reshape(-1, size + 1).T[:2]
        holds = totals <= atom.constant if atom.op == "<=" else totals == atom.constant
        in_table = table.accepting[np.where(states < 0, ~states, states)]
        return found.automaton(in_table & ((states < 0) | (holds == keep)))

    def _projected(self, table: Dfa, kept: Places) -> Dfa:
        return self.subsets(
            table, kept, _after_zeros(table, _gather(table.width, kept)[table.letters])
        )

    def subsets(self, table: Dfa, kept: Places, start: Int32s) -> Dfa:
        """The subset construction from these states, reading only the kept tracks."""
        read, spread = _gather(table.width, kept)[table.letters], 1 << len(kept)
        codes = (scrambled(table.states) >> np.uint64(2)).view(np.int64)
        starts = np.cumsum([0, *np.bincount(read, minlength=spread)], dtype=np.int32)
        code = int(np.bitwise_xor.reduce(codes[start]))
        found = Exploration(self.budget, len(kept), spread, code, start)
        found.run(
            loops.subsets,
            len(read),
            *(table.offsets, read, table.targets, codes, starts, starts.copy()),
            *(np.empty(len(read), np.int32), np.full(table.states, -1, np.int32), spread),
        )
        begins = found.begins[: found.known + 1]
        members = table.accepting[found.pool[: begins[-1]]]
        return found.automaton(np.logical_or.reduceat(members, begins[:-1]))

    def _follow(
        self, table: Dfa, machine: machines.Machine, places: Places, keep: bool, size: int = 0
    ) -> Dfa:
        kept, dropped = (machines.YES, machines.NO) if keep else (machines.NO, machines.YES)
        read, plain = _gather(table.width, places).tolist(), table.plain
        most = min(self.budget.states, _COUNTING_STATES + 40 * (table.states + size))
        states: list[tuple[int, Hashable]] = [(0, machine.start)]
        numbers, rows = {states[0]: 0}, list[dict[int, int]]()
        for at, state in states:
            rows.append({})
            for letter, to in plain.moves[at].items() if len(states) <= most else ():
                after = state if state == kept else machine.step(state, read[letter])
                if after != dropped:
                    rows[-1][letter] = numbers.setdefault((to, after), len(states))
                    if len(numbers) > len(states):
                        states.append((to, after))
        accepting = frozenset(
            number
            for number, (at, state) in enumerate(states)
            if at in plain.accepting and (state == kept or machine.accepts(state) == keep)
        )
        found = from_plain(Automaton(table.width, tuple(rows), accepting))
        if len(states) > most:
            raise TooLarge(f"compares counts, and grew past {most:,} states", "", False, found)
        return found


def _after_zeros(table: Dfa, read: Int32s) -> Int32s:
    """The states that a word reaches while the kept tracks are still zero."""
    silent = read == 0
    ends = np.append(0, np.cumsum(silent))[table.offsets].data
    targets = table.targets[silent].data
    found, seen = [0], {0}
    for state in found:
        for target in targets[ends[state] : ends[state + 1]]:
            if target not in seen:
                seen.add(target)
                found.append(target)
    return np.array(found, np.int32)
