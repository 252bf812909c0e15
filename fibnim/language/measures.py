"""Looking for the reason why a game's play ends.

This only chooses, by sampling moves. Whatever it chooses, a move that fails to lower that measure
leaves no value, so a poor choice can cost a proof and never make one.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from itertools import islice, permutations
from random import Random

from fibnim.errors import InvalidInput
from fibnim.games.caps import Factor
from fibnim.language.interpreter import Case, Evaluator, evaluator
from fibnim.language.model import Model
from fibnim.language.moves import For, MoveKind
from fibnim.language.tree import Name, Number, Tree, apply, walk_definitions

_TRIES_PER_MOVE = 400
_OPTIONS_PER_MOVE = 40
_STEPS_PER_TREE = 2_000
_ORDERS = 720
_SIZES = (3, 8, 30, 200)


def find_measure(
    position: Sequence[str], moves: Sequence[MoveKind], given: Tree
) -> tuple[Tree, ...]:
    """The first candidate that every sampled move lowers, or else the position itself."""
    names = tuple(map(Name, position))
    if len(names) == 1:
        return names
    steps = [step for move in moves for step in _sampled(position, move, given)]
    for measure in _candidates(names):
        parts = [evaluator(part, None) for part in measure]
        if all([p(after) for p in parts] < [p(before) for p in parts] for before, after in steps):
            return measure
    return names


def _candidates(names: tuple[Tree, ...]) -> Iterator[tuple[Tree, ...]]:
    orders = [names, names[::-1], *islice(permutations(names), _ORDERS)]
    total, largest = (reduce(partial(apply, op), names) for op in ("+", "max"))
    yield from orders
    yield from ((total,), (largest,), (largest, total), (total, largest))
    yield from ((size, *order) for size in (total, largest) for order in orders)
    # One number may be a cap or the last take, which can rise while the heaps fall.
    for left_out in names if len(names) > 2 else ():
        heaps = [name for name in names if name != left_out]
        yield from ((reduce(partial(apply, op), heaps), left_out) for op in ("+", "max"))


def _sampled(position: Sequence[str], move: MoveKind, given: Tree) -> list[tuple[Case, Case]]:
    """Positions, each with a part of one of its options."""
    random, found = Random(0), list[tuple[Case, Case]]()
    build = partial(evaluator, model=Model(Factor(Fraction(2)), reach=1000), steps=_STEPS_PER_TREE)
    meant, parts = build(given), [list(map(build, part)) for part in move.parts]
    clauses: list[tuple[str | None, Evaluator, Evaluator]] = [
        (c.name, build(c.low), build(c.high))
        if isinstance(c, For)
        else (None, build(c.holds), meant)
        for c in move.clauses
    ]
    # A move may come into play only near, or past, a number in the rules.
    marks = [0, *(abs(n.value) for n in walk_definitions(given, *move.trees) if type(n) is Number)]

    def attempt() -> None:
        size = random.choice(_SIZES)
        before = {name: random.choice(marks) + random.randrange(size) for name in position}
        case = dict(before)
        if not meant(before):
            return
        for name, first, second in clauses:
            if name is None:
                if not first(case):
                    return
            elif (low := first(case)) < (high := second(case)):
                case[name] = random.choice((low, high - 1, random.randrange(low, high)))
            else:
                return
        for part in parts:
            after = {name: entry(case) for name, entry in zip(position, part, strict=True)}
            if min(after.values()) >= 0:
                found.append((before, after))

    for _ in range(_TRIES_PER_MOVE):
        with suppress(InvalidInput):
            attempt()
        if len(found) >= _OPTIONS_PER_MOVE:
            break
    return found
