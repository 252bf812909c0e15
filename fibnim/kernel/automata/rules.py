"""The rules of the built-in games, as what a guess of their winners must not do.

Each list of formulas, if none has a solution, says that the guess obeys a recursion in which the
heaps' sum falls, or stays while the cap falls. Only one relation does.
"""

from collections.abc import Callable
from typing import TypeAlias

from fibnim.kernel.automata.formula import (
    FALSE,
    Fixed,
    Formula,
    Missing,
    NotFirstOrder,
    Tracks,
    Unknown,
    both,
    exists,
    negation,
    whole,
)
from fibnim.kernel.automata.lowering import Lowering
from fibnim.language.parser import parse

Obligations: TypeAlias = list[tuple[str, Formula]]
_AtPosition: TypeAlias = Callable[[Tracks, str], Formula]

GRUNDY_OPTION = "grundy_option"
"""With a value: some move from (heap, cap) leaves that Grundy value."""


def heap_names(count: int) -> Tracks:
    return tuple(f"heap{number}" for number in range(1, count + 1))


def free_rules(game: str, count: int, call: str) -> str | None:
    """Who wins a game with no cap at `heap_names(count)`, given the winners `call` a move on."""
    heaps = heap_names(count)

    def taking(*source: str) -> str:
        left = ", ".join(f"{heap} - t" if heap in source else heap for heap in heaps)
        most = source[0] if len(source) == 1 else f"min({', '.join(source)})"
        return f"any(not {call}({left}) for t in range(1, {most} + 1))"

    from_one = " or ".join(map(taking, heaps))
    if game == "misere_nim_wins":
        return " and ".join(f"{heap} == 0" for heap in heaps) + f" or {from_one}"
    if game == "wythoff_wins" and count == 2:
        return f"{from_one} or {taking(*heaps)}"
    return from_one if game == "nim_wins" else None


def grundy_level(value: int, heap: str, cap: str, lowering: Lowering) -> Formula:
    """The value is none of the smaller ones, and no move leaves it."""
    option = Unknown(GRUNDY_OPTION, 2, value)
    if option not in lowering.known:
        raise Missing(option)
    smaller = (lowering.formula(parse(f"grundy({heap}, {cap}) == {v}")) for v in range(value))
    reached = Fixed(lowering.known[option], (heap, cap), str(option))
    return whole(both(*map(negation, smaller), negation(reached)))


def of_game(unknown: Unknown, lowering: Lowering) -> Obligations:
    game, arity, value = str(unknown.function), unknown.arity, unknown.value

    def guess(*tracks: str) -> Formula:
        return Fixed(lowering.known[unknown], tracks, str(unknown))

    def by_heap(heaps: Tracks, cap: str) -> Formula:
        return guess(*heaps, cap)

    def by_cap(heaps: Tracks, cap: str) -> Formula:
        return guess(cap, *heaps)

    if value is None:
        if arity >= 1 and (text := free_rules(game, arity, game)):
            return agreement(guess(*heap_names(arity)), lowering.formula(parse(text)))
        if game in ("wins", "misere_wins") and arity == 2:
            at_once = lowering.formula(parse("heap1 == 0")) if game == "misere_wins" else FALSE
            return _capped(1, by_heap, lambda *at: negation(by_heap(*at)), at_once, lowering)
        if game == "shared_wins" and arity >= 2:
            return _capped(arity - 1, by_cap, lambda *at: negation(by_cap(*at)), FALSE, lowering)
    elif arity == 2 and value >= 0:

        def level(heaps: Tracks, cap: str) -> Formula:
            return grundy_level(value, heaps[0], cap, lowering)

        if game == GRUNDY_OPTION:
            return _capped(1, by_heap, level, FALSE, lowering)
        if game == "grundy":
            return agreement(guess("heap", "cap"), level(("heap",), "cap"))
    raise NotFirstOrder(f"no game has {unknown} with {arity} argument(s)")


def agreement(guess: Formula, meant: Formula, *premises: Formula) -> Obligations:
    return [
        ("it accepts too much", both(guess, negation(meant), *premises)),
        ("it accepts too little", both(negation(guess), meant, *premises)),
    ]


def _capped(
    count: int, guess: _AtPosition, wanted: _AtPosition, at_once: Formula, lowering: Lowering
) -> Obligations:
    """`guess` holds just where `at_once` does, or some take within the cap leaves `wanted`.

    Raising the cap by one adds the takes of exactly that size, so no take needs searching for.
    """
    heaps = heap_names(count)

    def says(text: str) -> Formula:
        return lowering.formula(parse(text))

    def take_from(heap: str) -> Formula:
        left = tuple("left" if other == heap else other for other in heaps)
        move = says(f"cap >= 1 and left + cap == {heap}"), says("answer == reply(cap)")
        return exists(("left", "answer"), (*move, wanted(left, "answer")))

    here, takes = guess(heaps, "cap"), [take_from(heap) for heap in heaps]
    raised, below = says("cap == less + 1"), guess(heaps, "less")
    first = whole(exists(("less",), (here, raised, negation(below))))
    return [
        *agreement(here, at_once, says("cap == 0")),
        ("a larger cap loses a move", both(negation(here), raised, below)),
        *(("it misses a move", both(negation(here), take)) for take in takes),
        ("it has no such move", both(first, *map(negation, takes))),
    ]
