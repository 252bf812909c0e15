"""Spending a nest of loops on the cases that can meet a premise.

Linear parts of the premise narrow each variable's loop, and other parts are tested as soon as
their variables are set. A part is moved only if it and all before it are shown to have a value,
so no undefined case is passed over.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from fibnim.engines.compiler.linear import (
    ONE,
    Linear,
    bounds_on,
    facts_of,
    is_plain,
    is_total,
    parts_of,
    stated_facts,
    without,
)
from fibnim.games.caps import Rule
from fibnim.language.tree import TRUE, Apply, Name, Tree, all_of, any_of, apply, free_names


@dataclass(frozen=True)
class Level:
    """One variable's loop. `lows` and `highs` read only outer variables; `guards` this one too."""

    name: str
    lows: tuple[Tree, ...] = ()
    highs: tuple[Tree, ...] = ()
    guards: tuple[Tree, ...] = ()
    # The greater of 0 and 1 that it is never below.
    floor: int | None = None


def split_premise(given: Tree, lows: Mapping[str, int], rule: Rule) -> tuple[list[Level], Tree]:
    """A loop for each variable of `lows`, outermost first, and what is left to test in a case."""
    names = list(lows)
    starts: list[Linear] = [{Name(name): 1, ONE: -low} for name, low in lows.items()]
    facts, movable, parts = list(starts), [], parts_of(given)
    while parts and is_total(parts[0], facts, rule):
        facts += facts_of(parts[0])
        movable.append(parts.pop(0))
    linear = list(filter(is_plain, facts))
    levels, placed = [], set()
    for depth, name in reversed(list(enumerate(names))):
        here = [fact for fact in linear if fact not in starts]
        guards = [
            part
            for part in movable
            if max(map(names.index, free_names(part)), default=0) == depth < len(names) - 1
            and is_total(part, linear, rule)
        ]
        placed.update(guards)
        floor = min(lows[name], 1) if lows[name] >= 0 else None
        levels.append(Level(name, *bounds_on(here, Name(name)), tuple(guards), floor))
        linear = without(linear, Name(name))
    return levels[::-1], all_of(*(part for part in movable if part not in placed), *parts)


def loop_order(given: Tree, holds: Tree, names: list[str]) -> list[str]:
    """An order of loops in which parts of the premise can be tested before the innermost."""
    parts = parts_of(as_implication(given, holds)[0])
    tests = [
        free_names(part)
        for part in parts
        if not all(map(is_plain, stated_facts(part) or [{part: 1}]))
    ]
    tests = sorted((test for test in tests if len(test) < len(names)), key=len)
    if len(names) < 3 or not tests:
        return names

    def lateness(name: str) -> tuple[int, ...]:
        return name not in tests[0], -sum(name in test for test in tests)

    return sorted(names, key=lateness)


def as_implication(given: Tree, holds: Tree) -> tuple[Tree, Tree]:
    """A conclusion with alternatives has a premise too: that all but the last are false."""
    if given == TRUE and isinstance(holds, Apply) and holds.op == "or":
        return apply("not", any_of(*holds.args[:-1])), holds.args[-1]
    return given, holds
