"""A numeration is data: its first place values, and the recurrence that gives the rest.

>>> pell = read_numeration("1,2,5:2,1")
>>> pell.spec, pell.figures(23), pell.value([1, 2, 0, 1])
('pell', [1, 2, 0, 1], 23)
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from operator import mul
from pathlib import Path

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.integers import brief
from fibnim.numerals.greedy import GreedyNumerals
from fibnim.reading import did_you_mean, quoted

_PLACES_TRIED = 200
_PRIME = 2**127 - 1
_SYNONYMS = {"fibonacci": "zeckendorf"}
_EXAMPLE = "write base:3, or the first values and then the recurrence, as in 1,3:2,1"


@dataclass(frozen=True)
class Numeration:
    """Past `first`, a(n) = recurrence[0] a(n - 1) + recurrence[1] a(n - 2) + ...

    It is held in its shortest form, so the same place values make equal numerations. They are seen
    to rise only as far as they are listed; a proof must show that they always do.
    """

    first: tuple[int, ...]
    recurrence: tuple[int, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.recurrence) <= len(self.first):
            raise InvalidInput(
                f"a recurrence of {len(self.recurrence)} terms needs as many first place values; "
                f"{_EXAMPLE}"
            )
        if self.first[0] != 1:
            raise InvalidInput(f"place values start at 1, not {brief(self.first[0])}; {_EXAMPLE}")
        places = _listed(self.first, self.recurrence, len(self.first) + _PLACES_TRIED)
        for lower, upper in pairwise(places):
            _require_rise(lower, upper)
        first, recurrence = _shortest(self.first, self.recurrence)
        object.__setattr__(self, "first", first)
        object.__setattr__(self, "recurrence", recurrence)

    @property
    def numerals(self) -> GreedyNumerals:
        return _numerals(self)

    def place(self, index: int) -> int:
        return self.numerals.digit(index)

    def figures(self, number: int) -> list[int]:
        """The greedy numeral, most significant figure first. That of 0 is empty."""
        return self.numerals.figures(number)

    def value(self, figures: Sequence[int]) -> int:
        return sum(figure * self.place(index) for index, figure in enumerate(reversed(figures)))

    @property
    def largest_figure(self) -> int:
        """Among the places that were tried; a proof must show that no later one needs more."""
        places = self.numerals.first(len(self.first) + _PLACES_TRIED)
        return max((upper - 1) // lower for lower, upper in pairwise(places))

    @property
    def base(self) -> int | None:
        return self.recurrence[0] if len(self.first) == 1 else None

    @property
    def spec(self) -> str:
        """As `--numeration` takes it."""
        if self in _named():
            return _named()[self][0]
        listed = (",".join(map(str, numbers)) for numbers in (self.first, self.recurrence))
        return f"base:{self.base}" if self.base else ":".join(listed)

    @property
    def title(self) -> str:
        """It reads after "in"."""
        if self in _named():
            return _named()[self][1]
        places = ", ".join(map(brief, self.numerals.first(min(len(self.first) + 3, 10))))
        return f"base {self.base}" if self.base else f"the numerals with place values {places}, ..."


def read_numeration(spec: object) -> Numeration:
    if not isinstance(spec, str):
        raise InvalidInput(f"a numeration is text, not {quoted(spec)}; {_EXAMPLE}")
    text = re.sub(r"\s*([,:])\s*", r"\1", spec.strip().lower())
    names = {name: numeration for numeration, (name, _) in _named().items()}
    if (text := _SYNONYMS.get(text, text)) in names:
        return names[text]
    if base := re.fullmatch(r"base[: ]?([0-9]{1,30})", text):
        if not 2 <= int(base[1]) <= limits.FIGURES:
            raise LimitExceeded(f"a base is from 2 to {limits.FIGURES}, not {base[1]}")
        text = f"1:{base[1]}"
    if not re.fullmatch(r"({0}(,{0})*):({0}(,{0})*)".format("-?[0-9]{1,60}"), text):
        hint = did_you_mean(text, names) or f"; name one of {', '.join(names)}, or {_EXAMPLE}"
        raise InvalidInput(f"there is no numeration {quoted(spec)}{hint}")
    if text.partition(":")[0].count(",") >= limits.FIRST_PLACE_VALUES:
        raise LimitExceeded(f"a numeration lists at most {limits.FIRST_PLACE_VALUES} first values")
    return _written(text)


def _written(text: str) -> Numeration:
    return Numeration(*(tuple(map(int, half.split(","))) for half in text.split(":")))


@cache
def _named() -> dict[Numeration, tuple[str, str]]:
    entries = tomllib.loads(Path(__file__).with_name("numerations.toml").read_text("utf-8"))
    return {_written(entry["spec"]): (name, entry["title"]) for name, entry in entries.items()}


def _require_rise(lower: int, upper: int) -> None:
    if upper <= lower:
        raise InvalidInput(
            f"place values must rise, and {brief(lower)} is followed by {brief(upper)}; "
            "change the first values or the recurrence"
        )
    if upper > limits.FIGURES * lower:
        raise LimitExceeded(
            f"a numeration has at most {limits.FIGURES} figures, so a place value is at most that "
            f"many times the last, and {brief(lower)} is followed by {brief(upper)}"
        )


def _following(places: Sequence[int], recurrence: Sequence[int]) -> int:
    return sum(map(mul, recurrence, reversed(places)))


def _listed(first: Sequence[int], recurrence: Sequence[int], count: int) -> list[int]:
    places = list(first)
    while len(places) < count:
        places.append(_following(places, recurrence))
    return places


def _shortest(
    first: Sequence[int], recurrence: Sequence[int]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """By Berlekamp and Massey's method, modulo a prime.

    Two sequences that are each settled by n values, and agree on 2n, agree for ever.
    """
    places = _listed(first, recurrence, 2 * len(first))
    fit, last_fit, last_miss, since, length = [1], [1], 1, 1, 0
    for index in range(len(places)):
        if miss := _following(places[: index + 1], fit) % _PRIME:
            times = miss * pow(last_miss, -1, _PRIME)
            mended = fit + [0] * (since + len(last_fit) - len(fit))
            for place, entry in enumerate(last_fit, since):
                mended[place] = (mended[place] - times * entry) % _PRIME
            if 2 * length <= index:
                last_fit, last_miss, since, length = fit, miss, 0, index + 1 - length
            fit = mended
        since += 1
    shorter = [(_PRIME // 2 - entry) % _PRIME - _PRIME // 2 for entry in fit[1:]]
    while shorter and shorter[-1] == 0:
        shorter.pop()
    if _listed(places[:length], shorter, len(places)) == places:
        return tuple(places[:length]), tuple(shorter)
    return tuple(first), tuple(recurrence)


class _RecurrentNumerals(GreedyNumerals):
    def __init__(self, numeration: Numeration) -> None:
        super().__init__()
        self._digits, self._recurrence = list(numeration.first), numeration.recurrence

    def _extend(self, *, count: int = 0, heap: int = 0) -> None:
        places = self._digits
        while len(places) < count or places[-1] < heap:
            size = max(len(places), count)
            if size > limits.RULE_DIGITS or size * places[-1].bit_length() > limits.DIGIT_BYTES:
                raise LimitExceeded(
                    f"this numeration has too many place values to list past {brief(places[-1])}; "
                    "use a smaller number"
                )
            following = _following(places, self._recurrence)
            _require_rise(places[-1], following)
            places.append(following)


_numerals = lru_cache(maxsize=256)(_RecurrentNumerals)
