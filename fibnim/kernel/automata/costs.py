"""Estimates of which atoms are too large to build alone. They bear only on the order of work."""

from collections.abc import Iterable, Set
from functools import lru_cache

from fibnim.kernel.automata.formula import Fixed, Formula, Linear, Not
from fibnim.kernel.automata.growth import growth_of, powered
from fibnim.kernel.automata.numerals import NumeralSystem
from fibnim.numerals.numeration import Numeration

_SMALL, _LARGE, _ENDLESS = 2_000, 300_000, 10**30
_LONGEST_WITH_ADDER = 8


@lru_cache(maxsize=256)
def has_adder(numeration: Numeration) -> bool:
    """One root of the recurrence is outside the unit circle and the rest inside: it is Pisot.

    By Rouché's theorem that shows in a high power of the roots, as one coefficient above the rest.
    """
    recurrence = growth_of(numeration).coefficients
    return len(recurrence) <= _LONGEST_WITH_ADDER and any(
        2 * high[0] > 1 + sum(map(abs, high))
        for high in (powered(recurrence, power) for power in (2, 32, 256))
    )


class Costs:
    """When `lazy`, every atom that is not small waits for a context."""

    def __init__(self, system: NumeralSystem, lazy: bool) -> None:
        self.system, self.lazy = system, lazy
        self._sizes: dict[Formula, int] = {}

    def size(self, part: Formula) -> int:
        """Roughly how many states its largest atom has, before minimising."""
        if part not in self._sizes:
            if isinstance(part, Linear):
                self._sizes[part] = self._of_atom(part)
            else:
                inner = [part.inner] if isinstance(part, Not) else getattr(part, "parts", [])
                self._sizes[part] = max(map(self.size, inner), default=0)
        return self._sizes[part]

    def _of_atom(self, atom: Linear) -> int:
        times = [n for _, _, n in atom.terms]
        weight, one_way = sum(map(abs, times)), min(times) > 0 or max(times) < 0
        order = len(self.system.growth.coefficients)
        if not atom.is_about_values:
            pair = {kind for kind, _, _ in atom.terms} == {"index"} and sorted(times) == [-1, 1]
            return 0 if atom.modulus or one_way or pair else _ENDLESS
        if atom.modulus:
            return min(int(atom.modulus**order), _ENDLESS)
        if (weight <= 2 and abs(atom.constant) <= 2) or one_way:
            return 0
        if not has_adder(self.system.numeration):
            return _ENDLESS + weight + abs(atom.constant)
        return int((weight * self.system.valid.states) ** order)

    def sparse_tracks(self, parts: Iterable[Formula]) -> set[str]:
        """The tracks that hold a place value or a constant. An atom on them is small in context."""
        found: set[str] = set()
        for part in parts:
            if isinstance(part, Linear) and part.terms[0][0] == "terms" and part.op == "==":
                found.update(part.tracks)
            if isinstance(part, Fixed) and part.label in ("constant", "smallest", "largest"):
                found.add(part.arguments[-1])
        return found

    def needs_context(self, part: Formula, sparse: Set[str]) -> bool:
        near = self.lazy or not sparse.isdisjoint(part.tracks)
        return self.size(part) > (_SMALL if near else _LARGE)


def orders(system: NumeralSystem) -> list[Costs]:
    """The ways to order the work, as they are tried."""
    return [Costs(system, lazy) for lazy in (False, True) if lazy or has_adder(system.numeration)]
