"""The checker's operations. It builds each step's result, and compares the claimed one."""

import sys
from dataclasses import replace
from functools import lru_cache, partial

from fibnim.kernel.automata import products
from fibnim.kernel.automata.automaton import Automaton, empty, minimal, most_tracks
from fibnim.kernel.automata.certificate import (
    Meet,
    Operation,
    Project,
    Satisfying,
    Step,
    Steps,
    Within,
)
from fibnim.kernel.automata.numerals import NumeralSystem
from fibnim.kernel.theorem import NotProved

# Past this many moves, whole frontiers are quicker: if numpy is loaded, and if it is not.
_PLAIN_MOVES, _MOVES_BEFORE_NUMPY = 800, 40_000
_SUBSETS_A_MOVE = 5
_KEPT_MOVES, _KEPT_STEPS = 5_000, 1_000


class NoStep(LookupError):
    """The certificate does not have this operation."""


@lru_cache(maxsize=8)
def small_checked_steps(system: NumeralSystem) -> set[Step]:
    """A step is true by itself, so one such as the adder is checked once for all claims."""
    return set()


def _moves(step: Step) -> int:
    return sum(len(each.letters) for each in (*step.operands, step.claimed))


def _are_few(moves: int) -> bool:
    return moves <= (_PLAIN_MOVES if "numpy" in sys.modules else _MOVES_BEFORE_NUMPY)


def _is_well_formed(automaton: Automaton, radix: int) -> bool:
    if _are_few(len(automaton.letters)):
        return automaton.is_well_formed(radix, automaton.width)
    from fibnim.kernel.automata import frontiers

    return frontiers.is_well_formed(automaton, radix, automaton.width)


def _parts(step: Step) -> list[Step]:
    """Steps from which it follows.

    Say that some of an automaton's words project to the claimed result. Then all do, if each is
    within that result: a projection accepts a word whenever it does so with zeros in front.
    """
    match step:
        case Step(Project(places, _, Automaton() as enough), [table], claimed):
            nothing = empty(table.radix, table.width)
            return [
                Step(Within(places, False), (table, claimed), nothing),
                Step(Within(tuple(range(table.width)), False), (enough, table), nothing),
                Step(Project(places), (enough,), claimed),
            ]
    return [step]


class CheckedOperations:
    """`results` has every step that was checked. `earlier` has small ones from other proofs."""

    def __init__(self, system: NumeralSystem, earlier: set[Step] | None = None) -> None:
        self.system, self.unaided = system, UnaidedOperations(self)
        self._earlier = set() if earlier is None else earlier
        self.results: dict[tuple[Operation, tuple[Automaton, ...]], Automaton] = {}
        self._sound: set[Automaton] = set()
        self._copies: dict[int, tuple[Automaton, Automaton]] = {}

    def own(self, given: Automaton) -> Automaton:
        """A certificate's arrays may be of any type, and may be changed after they are checked."""
        if id(given) not in self._copies:
            self._copies[id(given)] = given, given.copy()
        return self._copies[id(given)][1]

    def admit(self, steps: Steps) -> None:
        for operation, operands, claimed in steps:
            if isinstance(operation, Project) and operation.enough is not None:
                operation = replace(operation, enough=self.own(operation.enough))
            step = Step(operation, tuple(map(self.own, operands)), self.own(claimed))
            if self.results.get(step[:2]) != step.claimed and step not in self._earlier:
                if not all(self._fits(each) and self._is_right(each) for each in _parts(step)):
                    name = type(step.operation).__name__.lower()
                    reason = f"the automaton given for `{name}` is not its result"
                    raise NotProved("a step of the automata", reason)
                if _moves(step) < _KEPT_MOVES and len(self._earlier) < _KEPT_STEPS:
                    self._earlier.add(step)
            self.results[step[:2]] = step.claimed

    def apply(self, operation: Operation, *operands: Automaton) -> Automaton:
        if (operation, operands) not in self.results:
            raise NoStep
        return self.results[operation, operands]

    def _fits(self, step: Step) -> bool:
        """The operation makes sense of its operands, and all its automata are well formed."""
        operation, radix = step.operation, self.system.radix
        automata = {*step.operands, step.claimed}
        self._sound |= {a for a in automata - self._sound if _is_well_formed(a, radix)}
        added = operation.places.count(None)
        match operation, [each.width for each in step.operands]:
            case Meet(), [width, read]:
                result = width + added
            case Within(), [width, read] if not added:
                result = width
            case Satisfying(atom), [width] if atom.terms and not added:
                read, result = len(atom.tracks), width
            case Project(places), [width] if not added:
                read = result = len(places)
            case _:
                return False
        return (
            automata <= self._sound
            and len(operation.places) == read <= most_tracks(radix)
            and all(0 <= place < width for place in operation.places if place is not None)
            and step.claimed.width == result
        )

    def _is_right(self, step: Step) -> bool:
        operation, operands, claimed = step
        plainly = partial(products.built, self.system, operation, *operands)
        moves = _moves(step) * (_SUBSETS_A_MOVE if isinstance(operation, Project) else 1)
        if _are_few(moves):
            return products.is_image(plainly(), claimed)
        from fibnim.kernel.automata import frontiers

        return frontiers.is_image(
            frontiers.built(self.system, operation, *operands) or plainly(), claimed
        )


class UnaidedOperations:
    """It builds what has no step, so that a stored proof outlives a change in the lowering."""

    def __init__(self, checked: CheckedOperations) -> None:
        self.checked, self.built = checked, 0

    def apply(self, operation: Operation, *operands: Automaton) -> Automaton:
        results = self.checked.results
        if (operation, operands) not in results:
            found = products.built(self.checked.system, operation, *operands)
            results[operation, operands], self.built = minimal(found), self.built + 1
        return results[operation, operands]
