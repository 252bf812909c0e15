"""The pattern of an automaton that reads one numeral, by eliminating its states one by one.

>>> pattern_of([(0, "0", 0), (0, "1", 1), (1, "0", 1)], [1])
'10*'
"""

from collections.abc import Collection, Iterable
from itertools import product
from typing import NamedTuple

from fibnim.engines.guessing.suffixes import figure_class

_START, _END = -1, -2
_CHOICE, _SEQUENCE, _UNIT = range(3)
_LONGEST = 160


class _Regex(NamedTuple):
    text: str
    binding: int

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


_NOTHING = _Regex("", _UNIT)


def pattern_of(
    transitions: Iterable[tuple[int, str, int]], accepting: Collection[int]
) -> str | None:
    """It starts in state 0, where it skips leading zeros. None if the pattern is too long."""
    figures: dict[tuple[int, int], str] = {}
    for state, figure, target in transitions:
        figures[state, target] = figures.get((state, target), "") + figure
        if state == 0 and figure != "0":
            figures[_START, target] = figures.get((_START, target), "") + figure
    arrows = {ends: _Regex(figure_class(s), _UNIT) for ends, s in figures.items()}
    arrows |= {(state, _END): _NOTHING for state in [*accepting, *[_START] * (0 in accepting)]}
    left = {state for ends in arrows for state in ends} - {_START, _END}
    while left:
        arrows, state = min(((_without(arrows, each), each) for each in left), key=_length)
        left.remove(state)
        if _length((arrows, state))[0] > 2 * _LONGEST:
            return None
    whole = arrows.get((_START, _END), _NOTHING).text
    return whole if 0 < len(whole) <= _LONGEST else None


def _length(option: tuple[dict[tuple[int, int], _Regex], int]) -> tuple[int, int]:
    return sum(len(regex.text) + 1 for regex in option[0].values()), option[1]


def _without(arrows: dict[tuple[int, int], _Regex], state: int) -> dict[tuple[int, int], _Regex]:
    kept = {ends: regex for ends, regex in arrows.items() if state not in ends}
    loop = arrows.get((state, state))
    middle = _Regex(f"{loop.within(_UNIT)}*", _SEQUENCE) if loop else _NOTHING
    into = [(source, regex) for (source, to), regex in arrows.items() if to == state != source]
    out = [(to, regex) for (source, to), regex in arrows.items() if source == state != to]
    for (source, first), (target, last) in product(into, out):
        parts = [part for part in (first, middle, last) if part.text] or [_NOTHING]
        joined = _Regex("".join(part.within(_SEQUENCE) for part in parts), _SEQUENCE)
        through = joined if parts[1:] else parts[0]
        kept[source, target] = _either(kept.get((source, target), through), through)
    return kept


def _either(one: _Regex, other: _Regex) -> _Regex:
    if one == other:
        return one
    if one.text and other.text:
        return _Regex(f"{one.text}|{other.text}", _CHOICE)
    return _Regex(f"{max(one, other).within(_UNIT)}?", _SEQUENCE)
