"""What each atom means, as a machine that reads valid numerals one column at a time.

A machine may have infinitely many states. Only those that a step reaches are ever made.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache
from operator import add, ge, le
from typing import Any

from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.formula import Linear
from fibnim.kernel.automata.numeration import Numeration

# Two states that every machine has: the answer is settled, whatever follows.
YES, NO = "yes", "no"


@dataclass(frozen=True)
class Machine:
    """Machines with one `meaning` are equal, so that an operation is checked only once."""

    meaning: Hashable
    start: Hashable = field(compare=False)
    step: Callable[[Any, int], Hashable] = field(compare=False)
    accepts: Callable[[Any], bool] = field(compare=False)


def valid_numerals(numeration: Numeration) -> Machine:
    """One track holds a greedy numeral: the term after digit(k) is below digit(source(k)).

    A state has the distance from the last 1, and a bit for each number of columns that may yet
    follow. The top bit stands for all numbers from `many` on, which behave alike.
    """
    many, far = numeration.start, max(numeration.lags)

    @cache
    def room_for_a_term(distance: int) -> int:
        indices = range(many + 1)
        return sum(1 << index for index in indices if index < numeration.source(index + distance))

    def step(state: tuple[int, int], bit: int) -> Hashable:
        distance, left = min(state[0] + 1, far), state[1] >> 1 | state[1] & 1 << many
        if bit:
            distance, left = 0, left & room_for_a_term(distance)
        return (distance, left) if left else NO

    return Machine("valid", (far, (2 << many) - 1), step, lambda state: state[1] & 1 == 1)


def of_automaton(automaton: Automaton) -> Machine:
    moves, accepts = automaton.moves, automaton.accepting.__contains__
    return Machine(automaton, 0, lambda at, letter: moves[at].get(letter, NO), accepts)


def of_linear(atom: Linear, numeration: Numeration) -> Machine:
    """Its letters are over `atom.tracks`."""
    measure = atom.terms[0][0]
    if measure == "gap":
        return _gaps_at_least(-atom.constant)
    return _of_values(atom, numeration) if measure in ("value", "shift") else _of_counts(atom)


def _holds(atom: Linear, total: int) -> bool:
    if atom.op == "%":
        return (total - atom.constant) % atom.modulus == 0
    return total == atom.constant if atom.op == "==" else total <= atom.constant


def _weight(atom: Linear, measure: str, letter: int) -> int:
    ones = [track for place, track in enumerate(atom.tracks) if letter >> place & 1]
    return sum(times for kind, track, times in atom.terms if kind == measure and track in ones)


def _of_values(atom: Linear, numeration: Numeration) -> Machine:
    """Entry m of a state is the sum for what has been read, if m more columns follow.

    Those columns add less than digit(m) to a value, and less than digit(m + 1) + excess to a
    shift. The entries and both bounds obey the recurrence, so a state whose every entry is too
    large or too small stays so for all m.
    """
    digit, lag, places = numeration.digit, numeration.lag, range(numeration.start)

    def column(value: int, shift: int) -> list[int]:
        return [value * digit(m) + shift * digit(m + 1) for m in places]

    def reach(sign: int) -> list[int]:
        """From these entries on, the terms of this sign cannot bring the sum back."""
        value, shift = (
            sum(max(sign * times, 0) for kind, _, times in atom.terms if kind == measure)
            for measure in ("value", "shift")
        )
        margin = max(0, 1 - sign * atom.constant - value + shift * (shift_excess(numeration) - 1))
        return [-sign * (entry + margin) for entry in column(value, shift)]

    too_large, too_small = reach(-1), reach(1)
    columns = [
        column(_weight(atom, "value", letter), _weight(atom, "shift", letter))
        for letter in range(1 << len(atom.tracks))
    ]

    def step(sums: tuple[int, ...], letter: int) -> Hashable:
        after = tuple(map(add, (*sums[1:], sums[-1] + sums[-lag]), columns[letter]))
        if atom.modulus:
            return tuple(entry % atom.modulus for entry in after)
        if all(map(ge, after, too_large)):
            return NO
        if all(map(le, after, too_small)):
            return YES if atom.op == "<=" else NO
        return after

    return Machine(atom.shape, (0,) * len(places), step, lambda sums: _holds(atom, sums[0]))


def shift_excess(numeration: Numeration) -> int:
    """For every m, the shift of a number below digit(m) is below digit(m + 1) + this.

    Past the start, the excess at m is at most that at m - 1 or at m - lag.
    """
    most = [0]
    for m in range(numeration.start):
        most.append(max(most[m], numeration.digit(m + 1) + most[numeration.source(m)]))
    return max(shift + 1 - numeration.digit(m + 1) for m, shift in enumerate(most))


def _of_counts(atom: Linear) -> Machine:
    """A state has the tracks whose digit has been read, and the sum if no column follows."""
    letters = range(1 << len(atom.tracks))
    slopes = [_weight(atom, "index", letter) for letter in letters]
    ones = [_weight(atom, "terms", letter) for letter in letters]
    indexed = sum(1 << atom.tracks.index(t) for kind, t, _ in atom.terms if kind == "index")
    later = [[slopes[seen | more] for more in letters] for seen in letters]
    never_falls = [min(ones) + min(each) >= 0 for each in later]
    never_rises = [max(ones) + max(each) <= 0 for each in later]

    def step(state: tuple[int, int], letter: int) -> Hashable:
        seen, total = state[0] | letter & indexed, state[1] + slopes[state[0]] + ones[letter]
        if atom.modulus:
            return seen, total % atom.modulus
        if total > atom.constant and never_falls[seen]:
            return NO
        if total < atom.constant and never_rises[seen]:
            return YES if atom.op == "<=" else NO
        return seen, total

    return Machine(atom.shape, (0, 0), step, lambda state: _holds(atom, state[1]))


def _gaps_at_least(least: int) -> Machine:
    def step(distance: int, bit: int) -> Hashable:
        if bit:
            return 0 if distance + 1 >= least else NO
        return min(distance + 1, least)

    return Machine(("gap", least), least, step, lambda _: True)
