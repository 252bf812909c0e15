"""A set of numbers as a few patterns u v* w, each the whole of a numeral or its end.

>>> import numpy as np
>>> from fibnim.numerals.numeration import read_numeration
>>> numbers = np.arange(1, 500)
>>> odd_zeros = np.gcd(numbers, 3**6) % 8 == 3
>>> covering_patterns(numbers[odd_zeros], numbers[~odd_zeros], read_numeration("base:3"))
['.*[12]0(00)*']
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import product
from operator import or_
from typing import TypeAlias

import numpy as np

from fibnim.engines.guessing.positions import Array
from fibnim.numerals.numeration import Numeration

Word: TypeAlias = tuple[int, ...]

# Numbers below the first may be exceptions.
_LEAST, _PIECES, _FEWEST = 4, 4, 3
_ANY = -1


def covering_patterns(members: Array, others: Array, numeration: Numeration) -> list[str]:
    """Patterns that between them fit all `members` and no `others`; or none, if none are found."""
    size = 1 << int(max(members.max(initial=1), others.max(initial=1))).bit_length()
    wanted, barred = (
        _bits(np.isin(np.arange(size), each[each >= _LEAST])) for each in (members, others)
    )
    pieces: dict[str, int] = {}
    for (tail, is_whole), heads in _patterns(numeration, size).items():
        fitting = {
            head: bits for head, bits in heads.items() if not bits & barred and bits & wanted
        }
        singles = [head for head in fitting if len(head) == 1]
        if singles[1:]:
            fitting[figure_class(singles)] = reduce(or_, map(fitting.__getitem__, singles))
        pieces |= {".*" * (not is_whole) + head + tail: bits for head, bits in fitting.items()}
    cover: list[str] = []
    left = wanted
    while left and pieces and len(cover) < _PIECES:
        cover.append(max(pieces, key=lambda text: ((pieces[text] & left).bit_count(), -len(text))))
        if (pieces[cover[-1]] & left).bit_count() < _FEWEST:
            return []
        left &= ~pieces[cover[-1]]
    for spare in list(cover):
        if not wanted & ~reduce(or_, (pieces[text] for text in cover if text != spare), 0):
            cover.remove(spare)
    return [] if left else cover


def _bits(truths: Array) -> int:
    return int.from_bytes(np.packbits(truths).tobytes())


def figure_class(figures: Sequence[str]) -> str:
    if len(figures) == 1:
        return figures[0]
    values = [int(figure, 16) for figure in figures]
    is_run = values == list(range(values[0], values[-1] + 1))
    return f"[{figures[0]}-{figures[-1]}]" if is_run and figures[2:] else f"[{''.join(figures)}]"


def _words(figures: int, most: int) -> Iterator[Word]:
    """All words of each length of which there are at most that many."""
    for length in range(5):
        if length < 2 or figures**length <= most:
            yield from product(range(figures), repeat=length)


def _text(word: Word) -> str:
    return "".join("." if figure == _ANY else f"{figure:x}" for figure in word)


@lru_cache(maxsize=4)
def _patterns(numeration: Numeration, size: int) -> dict[tuple[str, bool], dict[str, int]]:
    """The numbers below `size` that fit each pattern, by its v* w, its wholeness and its u."""
    figures, rest = numeration.largest_figure + 1, np.arange(size)
    places = numeration.numerals.up_to(size)
    at: list[list[int]] = []
    for place in reversed(places):
        figure, rest = np.divmod(rest, place)
        at.insert(0, [_bits((figure == f) & (np.arange(size) >= place)) for f in range(figures)])
        at[0].append(reduce(or_, at[0]))
    shorter = [_bits(np.arange(size) < place) for place in [*places, size]]

    def reading(word: Word, end: int, bits: int) -> int:
        if end + len(word) > len(at):
            return 0
        return reduce(int.__and__, (at[end + i][f] for i, f in enumerate(word[::-1])), bits)

    runs = {(figure,) * length for figure in range(figures) for length in (2, 3, 4)}
    # With these a pattern says how a numeral starts, and how long it is.
    lengths = [((_ANY,) * m, (_ANY,) * r) for m in (1, 2, 3) for r in range(m)]
    found = {}
    for v, w in [*product(sorted({*_words(figures, 9), *runs}), _words(figures, 9)), *lengths]:
        ends: list[tuple[int, int]] = []
        end, bits = len(w), reading(w, 0, shorter[-1])
        while bits and (v or not ends):
            ends.append((end, bits))
            end, bits = end + len(v), reading(v, end, bits)
        loop = "" if not v else f"{_text(v)}*" if len(v) == 1 else f"({_text(v)})*"
        # A run of one figure reads best with the loop last.
        tail = _text(w) + loop if len({*v, *w}) == 1 else loop + _text(w)
        heads = {
            u: [(end + len(u), reading(u, end, bits)) for end, bits in ends]
            for u in _words(figures, 4)
        }
        for is_whole in (False, True) if v else (False,):
            found[tail, is_whole] = {
                _text(u): reduce(or_, (b & shorter[e] if is_whole else b for e, b in read if b), 0)
                for u, read in heads.items()
            }
    return found
