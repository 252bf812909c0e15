"""Estimates of which atoms are too large to build alone. They bear only on the order of work."""

from collections.abc import Iterable, Sequence, Set
from enum import Enum
from functools import lru_cache

from fibnim.kernel.automata.formula import Block, Fixed, Formula, Linear, Not, Tracks, alternatives
from fibnim.kernel.automata.growth import growth_of, powered
from fibnim.kernel.automata.numerals import NumeralSystem
from fibnim.numerals.numeration import Numeration

_SMALL, _LARGE, _ENDLESS = 2_000, 300_000, 10**30
_LONGEST_WITH_ADDER, _WIDE, _MOST_ORDERED = 8, 5, 3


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


class Order(Enum):
    EAGER = "only a very large atom waits for a context"
    LAZY = "every atom that is not small waits"
    IN_CASES = "likewise, and a block that must fail is split into cases, each built alone"


class Costs:
    def __init__(self, system: NumeralSystem, order: Order) -> None:
        self.system, self.order = system, order
        self._sizes: dict[Formula, int] = {}

    def size(self, part: Formula) -> int:
        """Roughly how many states its largest atom has, before minimising."""
        if (size := self._sizes.get(part)) is None:
            if isinstance(part, Linear):
                size = self._sizes[part] = self._of_atom(part)
            else:
                size = self._sizes[part] = max(map(self.size, _children(part)), default=0)
        return size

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
        if self.order is Order.IN_CASES and failing_block(part):
            return False
        near = self.order is not Order.EAGER or not sparse.isdisjoint(part.tracks)
        return self.size(part) > (_SMALL if near else _LARGE)

    def choice_in(self, block: Block) -> Formula | None:
        """The largest part that offers alternatives, if it is not small."""
        choices = (part for part in block.parts if len(alternatives(part)) > 1)
        return max((c for c in choices if self.size(c) > _SMALL), key=self.size, default=None)

    def is_tangled(self, part: Formula) -> bool:
        return len(part.tracks) >= _WIDE and self.size(part) > _SMALL

    def tangled_tracks(self, block: Block) -> Tracks:
        """The few bound tracks that a wide and large part reads. Their order is worth knowing."""
        read = {track for part in block.parts if self.is_tangled(part) for track in part.tracks}
        tracks = tuple(track for track in block.bound if track in read)
        return tracks if 2 <= len(tracks) <= _MOST_ORDERED else ()


def failing_block(part: Formula) -> Block | None:
    """The block, if the part says that no values of some bound tracks meet it."""
    inner = part.inner if isinstance(part, Not) else None
    return inner if isinstance(inner, Block) and inner.bound else None


def orders(system: NumeralSystem, formula: Formula) -> list[Costs]:
    """The ways to order the work on a formula, as they are tried."""
    eager, lazy, in_cases = (Costs(system, order) for order in Order)
    if not has_adder(system.numeration):
        return [lazy]
    if eager.size(formula) <= _SMALL:
        return [eager]
    parts = _inner_parts(formula)
    if any(isinstance(part, Linear) and in_cases.is_tangled(part) for part in parts):
        return [in_cases, eager, lazy]
    blocks = filter(None, map(failing_block, parts))
    return [eager, lazy, *[in_cases] * any(map(in_cases.choice_in, blocks))]


def _inner_parts(formula: Formula) -> set[Formula]:
    found, waiting = set(), [formula]
    while waiting:
        if (part := waiting.pop()) not in found:
            found.add(part)
            waiting += _children(part)
    return found


def _children(part: Formula) -> Sequence[Formula]:
    return [part.inner] if isinstance(part, Not) else getattr(part, "parts", ())
