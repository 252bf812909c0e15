"""What each atom means, as a machine that reads valid numerals one column at a time.

A machine may have infinitely many states. Only those that a step reaches are ever made.
"""

from collections.abc import Hashable
from operator import add, sub
from typing import Any, Protocol

from fibnim.kernel.automata.automaton import weighed
from fibnim.kernel.automata.formula import Linear
from fibnim.kernel.automata.growth import Terms
from fibnim.kernel.automata.numerals import NumeralSystem


class Machine(Protocol):
    """The states True and False say that the answer is settled, whatever follows."""

    @property
    def start(self) -> Hashable: ...

    def step(self, state: Any, letter: int) -> Hashable: ...

    def accepts(self, state: Any) -> bool: ...


def machine_of(atom: Linear, system: NumeralSystem) -> Machine:
    """Its letters are over `atom.tracks`."""
    if atom.is_about_values:
        return Sums(atom, system)
    return _Gaps(-atom.constant) if atom.terms[0][0] == "gap" else _Counts(atom, system.radix)


def _holds(atom: Linear, total: int) -> bool:
    if atom.modulus:
        return (total - atom.constant) % atom.modulus == 0
    return total == atom.constant if atom.op == "==" else total <= atom.constant


class Sums:
    """Term m of a state is the sum for what has been read, if m more columns follow.

    Each phase is settled by itself, once those columns cannot bring any of its terms back.
    """

    def __init__(self, atom: Linear, system: NumeralSystem) -> None:
        self.atom, self.system, self.growth = atom, system, system.growth
        self.start = tuple(self.growth.phases(lambda _: 0))
        # For each track, what a figure 1 adds.
        self.units = [
            self._sum("places", [(kind, n) for kind, track, n in atom.terms if track == each])
            for each in atom.tracks
        ]
        self.too_large, self.too_small = self._reach(-1), self._reach(1)
        self._columns: dict[int, list[Terms]] = {}

    def _sum(self, field: str, parts: list[tuple[str, int]]) -> list[Terms]:
        weights = [(getattr(self.system.weights(kind), field), times) for kind, times in parts]
        period = self.growth.period
        return self.growth.phases(
            lambda m: sum(times * phases[m % period][m // period] for phases, times in weights)
        )

    def _reach(self, sign: int) -> tuple[list[Terms], int]:
        """How far the terms of this sign can move the sum; and the margin that settles it."""
        atom = self.atom
        parts = [(kind, abs(times)) for kind, _, times in atom.terms if times * sign > 0]
        slack = sum(times * (self.system.weights(kind).excess - 1) for kind, times in parts)
        strict = sign < 0 or atom.op == "=="
        return self._sum("ceiling", parts), max(0, strict - sign * atom.constant + slack)

    def _column(self, letter: int) -> list[Terms]:
        if letter not in self._columns:
            radix, period = self.system.radix, self.growth.period
            units = [(letter // radix**at % radix, unit) for at, unit in enumerate(self.units)]
            self._columns[letter] = self.growth.phases(
                lambda m: sum(figure * unit[m % period][m // period] for figure, unit in units)
            )
        return self._columns[letter]

    def step(self, state: tuple[Terms | bool, ...], letter: int) -> Hashable:
        turned = (
            *state[1:],
            state[0] if isinstance(state[0], bool) else self.growth.advanced(state[0]),
        )
        after = tuple(
            sums if isinstance(sums, bool) else self._settled(tuple(map(add, sums, more)), phase)
            for phase, (sums, more) in enumerate(zip(turned, self._column(letter), strict=True))
        )
        return after[0] if isinstance(after[0], bool) and len(set(after)) == 1 else after

    def _settled(self, sums: Terms, phase: int) -> Terms | bool:
        if self.atom.modulus:
            return tuple(term % self.atom.modulus for term in sums)
        (down, above), (up, below) = self.too_large, self.too_small
        if self.growth.stays_above(tuple(map(sub, sums, down[phase])), above):
            return False
        if self.growth.stays_above([-term for term in map(add, sums, up[phase])], below):
            return self.atom.op == "<="
        return sums

    def accepts(self, state: tuple[Terms | bool, ...]) -> bool:
        return state[0] if isinstance(state[0], bool) else _holds(self.atom, state[0][0])


class _Counts:
    """A state has the tracks whose place value has been read, and the sum if no column follows."""

    start: tuple[frozenset[int], int] = frozenset(), 0

    def __init__(self, atom: Linear, radix: int) -> None:
        def times(measure: str) -> list[int]:
            found = {track: n for kind, track, n in atom.terms if kind == measure}
            return [found.get(track, 0) for track in atom.tracks]

        self.atom, self.radix, self.slopes = atom, radix, times("index")
        self.ones = weighed(radix, times("terms"))
        self.least, self.most = min(self.ones), max(self.ones)

    def step(self, state: tuple[frozenset[int], int], letter: int) -> Hashable:
        (seen, total), atom, slopes, radix = state, self.atom, self.slopes, self.radix
        total += sum(slopes[track] for track in seen) + self.ones[letter]
        seen |= {at for at, slope in enumerate(slopes) if slope and letter // radix**at % radix}
        if atom.modulus:
            return seen, total % atom.modulus
        # What one more column may add to the indices, whichever tracks have begun by then.
        falls, rises = (
            sum(slope if at in seen else end(slope, 0) for at, slope in enumerate(slopes))
            for end in (min, max)
        )
        if total > atom.constant and self.least + falls >= 0:
            return False
        if total < atom.constant and self.most + rises <= 0:
            return atom.op == "<="
        return seen, total

    def accepts(self, state: tuple[frozenset[int], int]) -> bool:
        return _holds(self.atom, state[1])


class _Gaps:
    """No two terms are nearer than `least` places. A state has the distance from the last."""

    def __init__(self, least: int) -> None:
        self.least, self.start = least, (least,)

    def step(self, state: tuple[int], letter: int) -> Hashable:
        if not letter:
            return (min(state[0] + 1, self.least),)
        return (0,) if (state[0] + 1 if letter == 1 else 0) >= self.least else False

    def accepts(self, state: tuple[int]) -> bool:
        return True
