"""Relations that can be read off the figures of valid numerals, with no arithmetic.

Each is a step from a state and a column to the next state, or to None. It starts in state 0.
"""

from collections.abc import Callable, Collection
from functools import lru_cache
from operator import and_, or_, xor
from typing import TypeAlias

from fibnim.kernel.automata.automaton import Automaton, TooManyStates, columns, explore, from_rows
from fibnim.kernel.automata.formula import NotFirstOrder
from fibnim.numerals.patterns import Pattern, States

PATTERN_STATES = 20_000

_Step: TypeAlias = Callable[..., int | None]

BIT_OPERATIONS: dict[str, Callable[[int, int], int]] = {"&": and_, "|": or_, "xor": xor}


def _is_tail(begun: int, tail: int, heap: int) -> int | None:
    if begun:
        return 1 if tail == heap else None
    return min(tail, 1) if tail <= heap else None


def _is_head(ended: int, head: int, heap: int) -> int | None:
    if ended:
        return None if head else 1
    return int(head < heap) if head <= heap else None


def _smallest(seen: int, heap: int, term: int) -> int | None:
    return None if (seen and heap) or term > min(heap, 1) else seen + term


def _largest(seen: int, heap: int, term: int) -> int | None:
    return seen + term if term == (0 if seen else min(heap, 1)) else None


def _has_term(seen: int, heap: int, term: int) -> int | None:
    return seen + term if term <= (0 if seen else min(heap, 1)) else None


def _smallest_within(stage: int, heap: int, cap: int) -> int:
    """The heap has a term no earlier than the cap's first."""
    return 2 if heap and (cap or stage) else max(stage, min(cap, 1))


# The number of tracks, the step, and the states that accept.
_RELATIONS: dict[str, tuple[int, _Step, Collection[int]]] = {
    "equal": (2, lambda _, one, other: 0 if one == other else None, {0}),
    # A numeral less some of its terms is a numeral, so this subtraction needs no adder.
    "without": (3, lambda _, heap, part, rest: 0 if heap == part + rest else None, {0}),
    "is_tail": (2, _is_tail, {0, 1}),
    "is_head": (2, _is_head, {0, 1}),
    "smallest": (2, _smallest, {1}),
    "largest": (2, _largest, {1}),
    "has_term": (2, _has_term, {1}),
    "smallest_within": (2, _smallest_within, {2}),
}


@lru_cache(maxsize=256)
def named_relation(radix: int, name: str) -> Automaton:
    return _by_columns(radix, *_RELATIONS[name])


def _by_columns(radix: int, width: int, step: _Step, accepting: Collection[int]) -> Automaton:
    def moves(state: int) -> list[tuple[int, int]]:
        ends = enumerate(step(state, *column) for column in columns(radix, width))
        return [(letter, end) for letter, end in ends if end is not None]

    return explore(radix, width, 0, moves, accepting.__contains__)


@lru_cache(maxsize=64)
def bitwise(radix: int, op: str, one_flipped: bool, other_flipped: bool) -> Automaton:
    """In a base that is a power of two. The result is flipped if its leading bits would be 1."""
    act, ones = BIT_OPERATIONS[op], radix - 1
    flips = one_flipped * ones, other_flipped * ones

    def step(_: int, one: int, other: int, result: int) -> int | None:
        return 0 if result == act(one ^ flips[0], other ^ flips[1]) ^ act(*flips) else None

    return _by_columns(radix, 3, step, {0})


@lru_cache(maxsize=256)
def constant(radix: int, figures: tuple[int, ...]) -> Automaton:
    moves = [*({figure: place + 1} for place, figure in enumerate(figures)), {}]
    moves[0][0] = 0
    return from_rows(radix, 1, moves, {len(figures)})


@lru_cache(maxsize=64)
def fitting(radix: int, pattern: Pattern) -> Automaton:
    """The pattern's start is never entered again, so it can stand for the leading zeros."""

    def moves(states: States) -> list[tuple[int, States]]:
        ends = [pattern.step(states, figure) for figure in range(radix)]
        ends[0] = states if states == pattern.start else ends[0]
        return [(figure, end) for figure, end in enumerate(ends) if end]

    try:
        return explore(radix, 1, pattern.start, moves, pattern.accepts, PATTERN_STATES)
    except TooManyStates:
        reason = f"the pattern `{pattern.text}` needs more than {PATTERN_STATES:,} states"
        raise NotFirstOrder(reason) from None
