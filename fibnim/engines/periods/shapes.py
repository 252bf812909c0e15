"""Reading a take-and-break game's rules off the options of a few heaps."""

from contextlib import suppress
from functools import lru_cache

from fibnim.errors import InvalidInput
from fibnim.kernel.periods.certificate import TakeAndBreak
from fibnim.kernel.periods.moves import require_moves
from fibnim.kernel.theorem import NotProved
from fibnim.language.game import Game
from fibnim.language.moves import For
from fibnim.language.options import Options
from fibnim.language.tree import Number, free_names, walk_definitions

_FIRST_HEAP, _DOUBLINGS, _LARGEST_CONSTANT = 24, 4, 100_000
_SMALL_HEAPS = 64


@lru_cache(maxsize=64)
def rules_of(game: Game) -> TakeAndBreak | None:
    """None unless the kernel finds that the game has the moves that it seems to have."""
    if len(game.position) == 1 and not game.needs_rule and game.grundy.body is not None:
        with suppress(InvalidInput, NotProved):
            if (rules := _guessed(game)) is not None:
                require_moves(game, rules)
                return rules
    return None


def _guessed(game: Game) -> TakeAndBreak | None:
    numbers = (abs(n.value) for n in walk_definitions(*game.trees) if isinstance(n, Number))
    if (largest := max(numbers, default=0)) > _LARGEST_CONSTANT:
        return None
    options, first = game.options(), _FIRST_HEAP + 2 * largest
    heaps = [first << doublings for doublings in range(1 if game.splits else _DOUBLINGS)]
    loops = (clause for move in game.moves for clause in move.clauses if isinstance(clause, For))
    if not any(free_names(loop.low, loop.high) for loop in loops):
        # It has few moves, so a far heap is no dearer, and a take such as 2**k may be large.
        heaps = [max(first, _LARGEST_CONSTANT)]
    for heap in heaps:
        rules = _seen_at(heap, options)
        if rules == _seen_at(heap + heap // 2 + 1, options) and 2 * rules.largest_take < heap:
            return _with_whole_heaps(rules, options)
    return None


def _left(heap: int, options: Options) -> list[list[int]]:
    return [[part for (part,) in option if part] for option in options.of((heap,))]


def _seen_at(heap: int, options: Options) -> TakeAndBreak:
    """The takes that leave something of this heap."""
    left = _left(heap, options)
    takes = {(heap - sum(parts), len(parts)) for parts in left if parts}
    pairs = [parts for parts in left if len(parts) == 2]
    unequal = bool(pairs) and all(a != b for a, b in pairs)
    if unequal:
        unequal = all(len(set(parts)) == len(parts) for parts in _left(heap + 1, options))
    first = heap
    while (first - 1, 1) in takes:
        first -= 1
        takes.remove((first, 1))
    return TakeAndBreak(tuple(sorted(takes)), unequal, first if first < heap else None)


def _with_whole_heaps(rules: TakeAndBreak, options: Options) -> TakeAndBreak | None:
    if rules.most_parts > (3 if rules.any_take_from is None else 1):
        return None
    heaps = {*range(1, _SMALL_HEAPS), *(take for take, _ in rules.takes if take)}
    if rules.any_take_from is not None:
        heaps = {heap for heap in heaps if heap < rules.any_take_from}
    whole = [(heap, 0) for heap in heaps if [] in _left(heap, options)]
    return TakeAndBreak(tuple(sorted([*rules.takes, *whole])), rules.unequal, rules.any_take_from)
