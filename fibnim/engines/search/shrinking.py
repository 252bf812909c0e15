"""Making a failing case small, by any change that keeps it failing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from fibnim.engines.search.aiming import Aim
from fibnim.errors import InvalidInput
from fibnim.language.statement import Statement, Variable
from fibnim.numerals.system import Numerals

_COUNTED = 32
_COUNTED_INDICES = 5_000
_DIGITS = 5_000
_MOVED_TERMS = 200
# The length of all the candidates together.
_MOST_WORDS = 300_000


def shrink(
    statement: Statement,
    case: dict[str, int],
    fails: Callable[[dict[str, int]], bool],
    numerals: Numerals,
    aims: Sequence[Aim],
) -> dict[str, int]:
    """The result need not be the least there is."""
    passed: set[tuple[int, ...]] = set()
    words = 0
    while True:
        for candidate in _changes(statement, case, numerals, aims):
            key = tuple(candidate.values())
            if (words := words + 1 + max(key).bit_length() // 64) > _MOST_WORDS:
                return case
            if key in passed or _size(candidate) >= _size(case):
                continue
            if all(v.admits(candidate[v.name]) for v in statement.variables) and fails(candidate):
                case = candidate
                break
            passed.add(key)
        else:
            return case


def _size(case: dict[str, int]) -> tuple[int, ...]:
    return sum(case.values()), *case.values()


def _changes(
    statement: Statement, case: dict[str, int], numerals: Numerals, aims: Sequence[Aim]
) -> Iterator[dict[str, int]]:
    """Those that go furthest come first."""
    for smaller in (_special_values, _nearby_values):
        for variable in statement.variables:
            for value in smaller(case[variable.name], variable, numerals):
                yield (changed := {**case, variable.name: value})
                # Another variable may have to follow, to keep an argument as it was.
                for aim in aims:
                    if aim.slope and aim.variable != variable:
                        yield from _aimed(aim, changed, case, lambda value: [value])
        for aim in aims:
            if aim.slope:
                heap = Variable("heap", 0, None, False)
                yield from _aimed(aim, case, case, lambda value: smaller(value, heap, numerals))  # noqa: B023
    # Variables that the claim ties together may have to fall together.
    for places in _halvings(max(case.values(), default=0).bit_length()):
        yield {name: value >> places for name, value in case.items()}
    for step in _halvings(min(case.values(), default=0)):
        yield {name: value - step for name, value in case.items()}


def _aimed(
    aim: Aim, case: dict[str, int], before: dict[str, int], targets: Callable[[int], Iterable[int]]
) -> Iterator[dict[str, int]]:
    with suppress(InvalidInput):
        for target in targets(aim.value(before)):
            yield from aim.cases(case, target, sum(map(abs, before.values())), exactly=True)


def _special_values(value: int, variable: Variable, numerals: Numerals) -> Iterator[int]:
    """The first few, and then each digit and its neighbours, ascending."""
    low = variable.low
    yield from range(low, min(value, low + (_COUNTED_INDICES if variable.is_index else _COUNTED)))
    with suppress(InvalidInput):
        for index in range(0 if variable.is_index else _DIGITS):
            if (digit := numerals.digit(index)) > value + 1:
                return
            yield from (digit - 1, digit, digit + 1)


def _nearby_values(value: int, variable: Variable, numerals: Numerals) -> Iterator[int]:
    """Bisection towards the start of the range; then fewer terms, or lower ones."""
    yield from (value >> places for places in _halvings(value.bit_length()))
    yield from (value - step for step in _halvings(value - variable.low))
    if variable.is_index or not 0 < value <= numerals.last_listed:
        return
    indices = numerals.indices(value)
    for place, index in enumerate(indices if len(indices) <= _MOVED_TERMS else []):
        upper, lower = indices[: place + 1], indices[place + 1 :]
        yield value - numerals.digit(index)
        for fall in _halvings(index - (lower[0] if lower else 0)):
            yield sum(map(numerals.digit, chain((each - fall for each in upper), lower)))


def _halvings(amount: int) -> Iterator[int]:
    while amount > 0:
        yield amount
        amount //= 2
