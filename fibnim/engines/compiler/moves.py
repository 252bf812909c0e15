"""What is plain from a move's linear parts: that it is never bad, and how to run it backwards.

A position that can reach a bad move has no value. So a table may pass over options only where
their move is shown here to be good.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import takewhile

from fibnim.engines.compiler.linear import (
    Linear,
    bounds_on,
    combined,
    facts_of,
    follows,
    is_plain,
    is_total,
    linear_form,
    parts_of,
    stated_facts,
    sum_without,
)
from fibnim.engines.compiler.premise import Level, split_premise
from fibnim.games.caps import Rule
from fibnim.language.bounds import at_least, least_value
from fibnim.language.definitions import descends
from fibnim.language.moves import For, MoveKind, Part, Test
from fibnim.language.tree import (
    Apply,
    Descent,
    Name,
    Number,
    Tree,
    all_of,
    apply,
    free_names,
    substitute,
    walk,
)

_SHORT_LOOP = 64
_PIECEWISE_LINEAR = ("+", "-", "neg", "*", "//", "min", "max", "abs")


@dataclass(frozen=True)
class Reversal:
    """The positions that have a move to `target`: those in `levels` that meet `test`.

    The first levels are the target's own numbers. The move is good unless `stays` holds.
    """

    target: tuple[str, ...]
    levels: tuple[Level, ...]
    test: Tree
    stays: Tree


def conditions(move: MoveKind) -> Iterator[Tree]:
    for clause in move.clauses:
        if isinstance(clause, For):
            yield apply("<=", clause.low, Name(clause.name))
            yield apply("<", Name(clause.name), clause.high)
        else:
            yield clause.holds


def is_good(move: MoveKind, descent: Descent, rule: Rule) -> bool:
    """From any position, it has a value and leaves only smaller positions."""
    facts = _facts_at_option(move, descent, rule)
    return facts is not None and all(_descends(part, descent, facts, rule) for part in move.parts)


def _facts_at_option(move: MoveKind, descent: Descent, rule: Rule) -> list[Linear] | None:
    """None unless every tree of the move has a value."""
    facts = facts_of(descent.within)
    for condition in conditions(move):
        if not is_total(condition, facts, rule):
            return None
        facts += facts_of(condition)
    return facts if all(is_total(n, facts, rule) for part in move.parts for n in part) else None


def _descends(part: Part, descent: Descent, facts: list[Linear], rule: Rule) -> bool:
    needs = parts_of(descends(part, tuple(map(Name, descent.names)), descent))
    unknown = all_of(*(need for need in needs if need not in parts_of(descent.within)))
    return is_total(unknown, facts, rule) and follows(unknown, facts)


def reversal(move: MoveKind, descent: Descent, rule: Rule) -> Reversal | None:
    """For a move that raises no number, and whose loops' values can be read off its option."""
    loops = [clause for clause in move.clauses if isinstance(clause, For)]
    if len(move.parts) != 1 or not loops or not all(map(_has_linear_ends, loops)):
        return None
    (part,), here = move.parts, tuple(map(Name, descent.names))
    target = tuple(f"#to {name}" for name in descent.names)
    there = tuple(map(Name, target))
    solved = _solved(loops, part, there)
    facts = None if solved is None else _facts_at_option(move, descent, rule)
    if solved is None or facts is None or not follows(_each("<=", part, here), facts):
        return None
    # A short loop is as quickly followed forwards.
    if all(follows(apply("<", Name(loop.name), _SHORT_LOOP), facts) for loop in loops):
        return None
    total = partial(reduce, partial(apply, "+"))
    if not _descends(part, descent, facts + facts_of(apply("<", total(part), total(here))), rule):
        return None
    leads = substitute(all_of(*conditions(move), _each("==", part, there)), solved)
    lows = dict.fromkeys((*target, *descent.names), 0)
    levels, test = split_premise(
        all_of(_each("<=", there, here), descent.within, leads), lows, rule
    )
    stays = substitute(leads, dict(zip(target, here, strict=True)))
    return Reversal(target, tuple(levels), test, stays)


def _each(op: str, left: Part, right: Part) -> Tree:
    return all_of(*(apply(op, *sides) for sides in zip(left, right, strict=True)))


def _has_linear_ends(loop: For) -> bool:
    """Otherwise the loop may be far shorter than the list of positions that could lead here."""
    nodes = walk(loop.low, loop.high)
    return all(
        isinstance(n, Name | Number) or (isinstance(n, Apply) and n.op in _PIECEWISE_LINEAR)
        for n in nodes
    )


def _solved(loops: list[For], part: Part, target: Part) -> dict[str, Tree] | None:
    """Each loop's value in terms of the position and its option, by Gaussian elimination."""
    equations = [linear_form(apply("-", *sides)) for sides in zip(part, target, strict=True)]
    equations = list(filter(is_plain, equations))
    solved: dict[str, Tree] = {}
    for name in (Name(loop.name) for loop in loops):
        pivot = next((each for each in equations if abs(each.get(name, 0)) == 1), None)
        if pivot is None:
            return None
        pivot = combined((-pivot[name], pivot))
        value = {name.name: sum_without(pivot, name)}
        solved = {other: substitute(tree, value) for other, tree in solved.items()} | value
        equations = [combined((1, each), (each.get(name, 0), pivot)) for each in equations]
    return solved


def narrowed(move: MoveKind, descent: Descent, rule: Rule) -> MoveKind:
    """The same options, with each loop's ends drawn in to what the tests after it allow."""
    clauses, facts = list(move.clauses), facts_of(descent.within)
    for place, loop in enumerate(move.clauses):
        facts += facts_of(all_of(*conditions(MoveKind((loop,), ()))))
        if isinstance(loop, For):
            tests = takewhile(lambda clause: isinstance(clause, Test), move.clauses[place + 1 :])
            parts = parts_of(all_of(*conditions(MoveKind(tuple(tests), ()))))
            total = all_of(*takewhile(lambda part: is_total(part, facts, rule), parts))  # noqa: B023
            lows, highs = bounds_on(list(filter(is_plain, facts_of(total))), Name(loop.name))
            low = reduce(partial(apply, "max"), lows, loop.low)
            high = reduce(partial(apply, "min"), (apply("+", h, 1) for h in highs), loop.high)
            clauses[place] = For(loop.name, low, high)
    return replace(move, clauses=tuple(clauses))


def fails_from_then_on(test: Tree, loop: For) -> bool:
    """As `2**k <= n` does: once it is false, it is false for the rest of the loop."""
    parts, facts = parts_of(test), stated_facts(test)
    if len(parts) != 1 or len(facts) != 1:
        return False
    moving = {term: times for term, times in facts[0].items() if loop.name in free_names(term)}
    return all(times < 0 and _rises(term, loop) for term, times in moving.items())


def _rises(tree: Tree, loop: For) -> bool:
    """Once it has a value, it has one for the rest of the loop, and that never falls."""
    if loop.name not in free_names(tree):
        return True
    lows = {loop.name: least_value(loop.low, {})}
    match tree:
        case Name():
            return True
        case Apply("+" | "fib" | "isqrt" | "min" | "max", args):
            return all(_rises(arg, loop) for arg in args)
        case Apply("*" | "<<", args):
            return all(_rises(arg, loop) and at_least(arg, 0, lows) for arg in args)
        case Apply("-", (inside, fixed)):
            return loop.name not in free_names(fixed) and _rises(inside, loop)
        case Apply("//", (inside, Number(fixed))) | Apply("**", (Number(fixed), inside)):
            return fixed > 0 and _rises(inside, loop)
        case Apply("**", (base, Number())):
            return at_least(base, 0, lows) and _rises(base, loop)
    return False
