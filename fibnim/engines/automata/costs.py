"""Estimates of which atoms are too large to build alone, and must wait for a context."""

from collections.abc import Set

from fibnim.kernel.automata.formula import Block, Fixed, Formula, Linear, Not
from fibnim.kernel.automata.numeration import Numeration

# From lag 5 on, the recurrence has a second root that is not inside the unit circle.
_LAST_LAG_WITH_ADDER = 4
_SMALL, _LARGE, ENDLESS = 2_000, 300_000, 10**30


def has_adder(numeration: Numeration) -> bool:
    return numeration.lag <= _LAST_LAG_WITH_ADDER


class Costs:
    """When `lazy`, every atom that is not small waits."""

    def __init__(self, numeration: Numeration, lazy: bool) -> None:
        self.numeration, self.lazy = numeration, lazy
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
        measures = {measure for measure, _, _ in atom.terms}
        times = [n for _, _, n in atom.terms]
        weight, lag = sum(map(abs, times)), self.numeration.lag
        if not measures <= {"value", "shift"}:
            one_way = min(times) > 0 or max(times) < 0
            pair = measures == {"index"} and sorted(times) == [-1, 1]
            return 0 if atom.modulus or one_way or pair else ENDLESS
        if atom.modulus:
            return min(int(atom.modulus**lag), ENDLESS)
        if (weight <= 2 and abs(atom.constant) <= 2) or min(times) > 0 or max(times) < 0:
            return 0
        if not has_adder(self.numeration):
            return ENDLESS + weight + abs(atom.constant)
        return int(weight**lag * (1, 4, 40, 600)[lag - 1])

    def sparse_tracks(self, block: Block) -> set[str]:
        """The tracks that hold a digit or a constant. An atom on them is small in context."""
        found: set[str] = set()
        for part in block.parts:
            if isinstance(part, Linear) and part.terms[0][0] == "terms" and part.op == "==":
                found.update(part.tracks)
            if isinstance(part, Fixed) and part.label in ("constant", "smallest", "largest"):
                found.add(part.arguments[-1])
        return found

    def prefers_loose_tracks(self, part: Formula) -> bool:
        if isinstance(part, Linear) and (part.op, part.constant) == ("==", 0):
            small = sorted((kind, n) for kind, _, n in part.terms) == [("value", -1), ("value", 1)]
        else:
            small = isinstance(part, Fixed)
        return small and not has_adder(self.numeration)

    def needs_context(self, part: Formula, sparse: Set[str]) -> bool:
        near = self.lazy or not sparse.isdisjoint(part.tracks)
        return self.size(part) > (_SMALL if near else _LARGE)
