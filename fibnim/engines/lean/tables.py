"""The machines of `proofs/Fibnim/Automata`, state for state, and the walks that certify them.

Nothing here is trusted. A state that differs from Lean's only makes the kernel refuse the walk.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from fibnim.errors import Undecided
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.lean.printing import rule_text
from fibnim.kernel.lean.terms import Term, term

_DEAD = 8


class TooLargeForLean(Undecided):
    """A certificate outgrew its budget."""


@dataclass(frozen=True)
class Numeration:
    """`moves[v][bit]` follows one numeral. `digits` go one past the start of the recurrence."""

    name: str
    factor: Fraction
    moves: tuple[tuple[int, int], ...]
    lag: int
    digits: tuple[int, ...]

    def call(self, function: str, *args: Term | int) -> Term:
        """A built-in function under this rule."""
        return term(f"{function} {rule_text(self.factor)}", *args)

    def letters(self, width: int, guard: int) -> list[tuple[int, int]]:
        """Each letter that can come next, with the guard after it."""
        if width == 0:
            return [(0, 0)]
        return [
            (bit + 2 * letter, state + 8 * others)
            for letter, others in self.letters(width - 1, guard // 8)
            for bit, state in enumerate(self.moves[guard % 8])
            if state != _DEAD
        ]


NUMERATIONS = (
    Numeration("one", Fraction(1), ((0, 0),), 1, (1, 2)),
    Numeration("two", Fraction(2), ((0, 1), (0, _DEAD)), 2, (1, 2, 3)),
    Numeration(
        "five_halves",
        Fraction(5, 2),
        ((0, 1), (2, _DEAD), (0, 3), (_DEAD, _DEAD)),
        3,
        (1, 2, 3, 5, 7),
    ),
)


@dataclass(frozen=True)
class Table:
    """A successor for each state and letter. It is right on numerals, and state 0 is the start."""

    width: int
    moves: Sequence[Sequence[int]]
    accepting: Sequence[bool]

    @property
    def size(self) -> int:
        return len(self.moves)

    def negated(self) -> "Table":
        return Table(self.width, self.moves, [not each for each in self.accepting])

    def view(self, width: int, tracks: Sequence[int]) -> "Table":
        own = [
            sum((letter >> track & 1) << i for i, track in enumerate(tracks))
            for letter in range(1 << width)
        ]
        return Table(width, [[row[c] for c in own] for row in self.moves], self.accepting)


@dataclass(frozen=True)
class Machine:
    """`effort` is the kernel's work on a state with so many letters, in moves of a product."""

    width: int
    start: Hashable
    step: Callable[[Any, int], Hashable]
    accept: Callable[[Any], bool]
    encode: Callable[[Any], int] = int
    effort: Callable[[Any, int], int] = lambda _, letters: letters + 2


def product(op: Callable[[bool, bool], bool], one: Table, other: Table) -> Machine:
    size = one.size
    return Machine(
        one.width,
        0,
        lambda s, c: one.moves[s % size][c] + size * other.moves[s // size][c],
        lambda s: op(one.accepting[s % size], other.accepting[s // size]),
    )


def subsets(table: Table, numeration: Numeration) -> tuple[Machine, int]:
    """The machine that guesses track 0, and how many leading zeros settle its start."""
    states = len(numeration.moves)
    members = states * table.size

    @cache
    def row(member: int) -> int:
        found = 0
        for letter, target in enumerate(table.moves[member // states]):
            if (guess := numeration.moves[member % states][letter % 2]) != _DEAD:
                found |= 1 << guess + states * target + members * (letter // 2)
        return found

    last = [0, 0]

    def image(subset: int, letter: int) -> int:
        if subset != last[0]:
            last[:] = subset, 0
            while subset:
                member = subset.bit_length() - 1
                last[1] |= row(member)
                subset ^= 1 << member
        return last[1] >> members * letter & (1 << members) - 1

    start, zeros = 1, 0
    while (longer := image(start, 0)) != start:
        start, zeros = longer, zeros + 1
        if zeros > members:
            raise TooLargeForLean("leading zeros do not settle")
    accepting = sum(1 << i for i in range(members) if table.accepting[i // states])
    machine = Machine(
        table.width - 1,
        start,
        image,
        lambda subset: subset & accepting > 0,
        effort=lambda subset, letters: letters + 2 + subset.bit_count(),
    )
    return machine, zeros


def weighing(
    numeration: Numeration,
    width: int,
    weights: Callable[[int], tuple[int, int]],
    reach: tuple[int, int],
    equal: bool,
    bound: int,
) -> Machine:
    """`weights` gives a letter's `here` and `above`, and `reach` is `down` and `up`."""
    digits, (down, up) = numeration.digits, reach
    places = range(len(digits) - 1)
    most = [down * digits[m] + max(0, bound + 1 - down) for m in places]
    least = [-up * digits[m] - max(0, 1 - bound - up) for m in places]

    def step(state: bool | tuple[int, ...], letter: int) -> bool | tuple[int, ...]:
        if isinstance(state, bool):
            return state
        here, above = weights(letter)
        longer = (*state, state[-1] + state[-numeration.lag])
        values = tuple(longer[m + 1] + here * digits[m] + above * digits[m + 1] for m in places)
        if all(values[m] >= most[m] for m in places):
            return False
        return not equal if all(values[m] <= least[m] for m in places) else values

    def accept(state: bool | tuple[int, ...]) -> bool:
        if isinstance(state, bool):
            return state
        return state[0] == bound if equal else state[0] <= bound

    def encode(state: bool | tuple[int, ...]) -> int:
        if isinstance(state, bool):
            return int(state)
        return sum(value + 2**31 << 32 * m + 1 for m, value in enumerate(state))

    start = (0,) * len(places)
    return Machine(width, start, step, accept, encode, lambda _, letters: 4 * len(places) * letters)


def linear(numeration: Numeration, coefficients: Sequence[int], equal: bool, bound: int) -> Machine:
    @cache
    def weights(letter: int) -> tuple[int, int]:
        return sum(a for i, a in enumerate(coefficients) if letter >> i & 1), 0

    reach = -sum(a for a in coefficients if a < 0), sum(a for a in coefficients if a > 0)
    return weighing(numeration, len(coefficients), weights, reach, equal, bound)


def shifting(numeration: Numeration) -> Machine:
    return weighing(numeration, 2, lambda c: (-(c // 2), c % 2), (1, 2), True, 0)


def about_terms(name: str) -> Machine:
    rows, accepting = {
        "smallestTerm": ([[0, 1, 3, 2], [1, 1, 3, 2], [2, 3, 3, 3]], (0, 2)),
        "largestTerm": ([[0, 2, 2, 1], [1, 1, 2, 2]], (0, 1)),
        "hasTerm": ([[0, 0, 2, 1], [1, 1, 2, 2]], (1,)),
        "tail": ([[0, 0, 2, 1], [1, 2, 2, 1]], (0, 1)),
    }[name]
    return Machine(2, 0, lambda s, c: rows[s][c] if s < len(rows) else s, lambda s: s in accepting)


def index_modulo(modulus: int, residue: int) -> Machine:
    return Machine(
        1, 0, lambda s, c: s % modulus + 1 if s else c, lambda s: max(s - 1, 0) % modulus == residue
    )


@dataclass(frozen=True)
class Walk:
    """Node p is `guards[p]`, `claimed[p]` and `built[p]`, and takes the kernel `efforts[p]`."""

    table: Table
    guards: list[int]
    claimed: list[int]
    built: list[int]
    successors: list[dict[int, int]]
    efforts: list[int]


def walk(machine: Machine, numeration: Numeration, budget: int) -> Walk:
    """Every node that numerals reach, and the least table that agrees with the machine on them."""
    letters = cache(lambda guard: numeration.letters(machine.width, guard))
    nodes = [(0, machine.start)]
    places = {nodes[0]: 0}
    successors, efforts = [], []
    for guard, state in nodes:
        efforts.append(machine.effort(state, len(letters(guard))))
        if (budget := budget - efforts[-1]) < 0:
            raise TooLargeForLean("its certificate is too large")
        row = {}
        for letter, next_guard in letters(guard):
            node = next_guard, machine.step(state, letter)
            row[letter] = places.setdefault(node, len(nodes))
            if row[letter] == len(nodes):
                nodes.append(node)
        successors.append(row)
    accepting = frozenset(p for p, (_, state) in enumerate(nodes) if machine.accept(state))
    table = _least_table(Automaton(machine.width, tuple(successors), accepting))
    claimed = [0] * len(nodes)
    for p, row in enumerate(successors):
        for letter, q in row.items():
            claimed[q] = table.moves[claimed[p]][letter]
    guards, built = [guard for guard, _ in nodes], [machine.encode(state) for _, state in nodes]
    return Walk(table, guards, claimed, built, successors, efforts)


def _least_table(automaton: Automaton) -> Table:
    from fibnim.engines.automata.dfa import from_plain, minimised

    letters = range(1 << automaton.width)
    if len(automaton.accepting) in (0, len(automaton.moves)):
        return Table(automaton.width, [[0 for _ in letters]], [bool(automaton.accepting)])
    least = minimised(from_plain(automaton)).plain
    dead = len(least.moves)
    moves = [[row.get(letter, dead) for letter in letters] for row in (*least.moves, {})]
    return Table(automaton.width, moves, [state in least.accepting for state in range(dead + 1)])
