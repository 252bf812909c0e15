"""Values with few possibilities, on which any operation is a finite table."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import product
from math import prod
from typing import Any, TypeAlias

from fibnim.kernel.automata.arithmetic import AUTOMATON_CONSTANT_BITS, FEW_VALUES, Arithmetic
from fibnim.kernel.automata.automaton import Automaton, explore
from fibnim.kernel.automata.forms import Case, Cases, Form, measured, then
from fibnim.kernel.automata.formula import Fixed
from fibnim.kernel.automata.numerals import NumeralSystem

FINITE_ROWS = 4_096

Row: TypeAlias = tuple[int, ...]


def by_cases(
    arithmetic: Arithmetic, args: list[Form], lower: Callable[[list[Form]], Cases[Any]]
) -> Cases[Any] | None:
    """What `lower` gives with constants for those that have few values. None if none has."""
    tracks = [track for arg in args if arithmetic.values_of(arg) for _, track in arg.terms]
    values = {track: arithmetic.few[track]() for track in tracks}
    if not values or prod(map(len, values.values())) > FINITE_ROWS:
        return None
    results = {
        row: lower([_with_values(arg, dict(zip(values, row, strict=True))) for arg in args])
        for row in product(*values.values())
    }
    listed = [(row, case) for row, cases in results.items() for case in cases]
    if all(not case.needs and case.value.is_whole_constant for _, case in listed):
        rows = [(*row, int(case.value.constant)) for row, case in listed]
        return looked_up(arithmetic, tuple(values), rows)
    system = arithmetic.system
    chosen = [
        Case(row, (), (Fixed(_of_rows(system, (row,)), (*values,), "row"),)) for row in results
    ]
    return arithmetic.named(then(chosen, results.__getitem__))


def looked_up(arithmetic: Arithmetic, tracks: Sequence[str], rows: Sequence[Row]) -> Cases[Form]:
    """The last entry of the row that begins with the tracks' values. With none, it has no value."""
    if not rows:
        return []
    if max(abs(row[-1]) for row in rows).bit_length() > AUTOMATON_CONSTANT_BITS:
        raise arithmetic.irregular("has too large a value")
    least, name = min(0, *(row[-1] for row in rows)), arithmetic.fresh()
    held = tuple((*row[:-1], row[-1] - least) for row in rows)
    arithmetic.few[name] = lambda: sorted({row[-1] for row in held})
    table = Fixed(_of_rows(arithmetic.system, held), (*tracks, name), "table")
    return [Case(measured("value", name) + least, (name,), (table,))]


def output(
    arithmetic: Arithmetic, automaton: Automaton, tracks: Sequence[str], label: str
) -> Case[Form]:
    """What the automaton's last track holds, beside these."""
    name = arithmetic.fresh()
    arithmetic.few[name] = partial(_last_values, arithmetic.system, automaton)
    return Case(measured("value", name), (name,), (Fixed(automaton, (*tracks, name), label),))


def _with_values(form: Form, values: dict[str, int]) -> Form:
    known = {key: n for key, n in form.terms.items() if key[0] == "value" and key[1] in values}
    return form - Form(-sum(n * values[track] for (_, track), n in known.items()), known)


@lru_cache(maxsize=256)
def _of_rows(system: NumeralSystem, rows: tuple[Row, ...]) -> Automaton:
    """A state is the set of what is left of the words. None is the start, which reads zeros."""
    words = frozenset(tuple(system.word(row)) for row in rows)

    def moves(rests: frozenset[Row] | None) -> Iterator[tuple[int, frozenset[Row] | None]]:
        after: dict[int, set[Row]] = {}
        for rest in filter(None, rests or words):
            after.setdefault(rest[0], set()).add(rest[1:])
        yield from [(0, None)] * (rests is None)
        yield from ((letter, frozenset(left)) for letter, left in after.items())

    return explore(system.radix, len(rows[0]), None, moves, lambda rests: () in (rests or words))


@lru_cache(maxsize=64)
def _last_values(system: NumeralSystem, automaton: Automaton) -> list[int]:
    """All that its last track may hold, if those are few, and otherwise nothing."""
    unit, start = system.radix ** (automaton.width - 1), (0, tuple[int, ...]())
    waiting, seen = [start], {start}
    for state, figures in waiting:
        if system.numeration.value(figures) >= FEW_VALUES:
            return []
        row = automaton.moves[state].items()
        ends = {
            (to, (*figures, letter // unit) * bool(figures or letter >= unit)) for letter, to in row
        }
        waiting += sorted(ends - seen)
        seen |= ends
    return sorted({system.numeration.value(f) for state, f in seen if state in automaton.accepting})
