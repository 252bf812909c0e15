"""Spending a sweep on the cases that can meet its premise.

Linear parts of the premise narrow each variable's loop, and other parts are tested as soon as
their variables are set. A part is moved only if it and all before it are shown to have a value,
so no undefined case is passed over.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from math import gcd
from typing import TypeAlias

from fibnim.games.caps import Rule
from fibnim.language.definedness import requirement
from fibnim.language.functions import FUNCTIONS
from fibnim.language.kinds import kind_of
from fibnim.language.tree import (
    TRUE,
    Apply,
    Kind,
    Name,
    Number,
    Over,
    Source,
    Tree,
    Truth,
    all_of,
    any_of,
    apply,
    conjuncts,
    free_names,
)

Linear: TypeAlias = dict[Tree, int]
"""Each term's coefficient, with the constant under `_ONE`. As a fact, the sum is at least 0."""

_ONE = Number(1)
_MOST_FACTS = 60
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


@dataclass(frozen=True)
class Level:
    """One variable's loop. `lows` and `highs` read only outer variables; `guards` this one too."""

    name: str
    lows: tuple[Tree, ...] = ()
    highs: tuple[Tree, ...] = ()
    guards: tuple[Tree, ...] = ()


def split_premise(given: Tree, lows: Mapping[str, int], rule: Rule) -> tuple[list[Level], Tree]:
    """A loop for each variable of `lows`, outermost first, and what is left to test in a case."""
    names = list(lows)
    starts: list[Linear] = [{Name(name): 1, _ONE: -low} for name, low in lows.items()]
    facts, movable, parts = list(starts), [], _parts(given)
    while parts and _has_value(parts[0], facts, rule):
        facts += _facts(parts[0])
        movable.append(parts.pop(0))
    linear = [fact for fact in facts if all(isinstance(term, Name | Number) for term in fact)]
    levels, placed = [], set()
    for depth, name in reversed(list(enumerate(names))):
        here = [fact for fact in linear if fact.get(Name(name)) and fact not in starts]
        guards = [
            part
            for part in movable
            if max(map(names.index, free_names(part)), default=0) == depth < len(names) - 1
            and _has_value(part, linear, rule)
        ]
        placed.update(guards)
        levels.append(Level(name, *_ends(here, Name(name)), tuple(guards)))
        linear = _without(linear, Name(name))
    return levels[::-1], all_of(*(part for part in movable if part not in placed), *parts)


def loop_order(given: Tree, holds: Tree, names: list[str]) -> list[str]:
    """An order of loops in which parts of the premise can be tested before the innermost."""
    parts = _parts(as_implication(given, holds)[0])
    linear = (Name, Number)
    tests = [
        free_names(part)
        for part in parts
        if not all(
            isinstance(term, linear) for fact in _facts(part) or [{part: 1}] for term in fact
        )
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


def _parts(tree: Tree) -> list[Tree]:
    """The conjuncts, with negations pushed in."""
    match tree:
        case Apply("not", (Apply("not", (inside,)),)):
            return _parts(inside)
        case Apply("not", (Apply("or", options),)):
            return [part for option in options for part in _parts(apply("not", option))]
        case Apply("not", (Apply(op, sides),)) if op in _OPPOSITE:
            return [Apply(_OPPOSITE[op], sides)]
        case Apply("and"):
            return [part for conjunct in conjuncts(tree) for part in _parts(conjunct)]
    return [] if tree == TRUE else [tree]


def _ends(facts: list[Linear], variable: Name) -> tuple[tuple[Tree, ...], tuple[Tree, ...]]:
    lows, highs = [], []
    for fact in facts:
        terms: list[Tree] = [apply("*", n, term) for term, n in fact.items() if term != variable]
        rest = reduce(lambda total, term: apply("+", total, term), terms or [Number(0)])
        times = fact[variable]
        end = rest if abs(times) == 1 else apply("//", rest, abs(times))
        if times > 0:
            lows.append(apply("neg", end))
        else:
            highs.append(end)
    return tuple(lows), tuple(highs)


def linear_form(tree: Tree) -> Linear:
    """Whatever is not a sum or a multiple is a term of its own."""
    match tree:
        case Number(value):
            return {_ONE: value}
        case Apply("neg", (inside,)):
            return _combined((-1, linear_form(inside)))
        case Apply("+" | "-" as op, (left, right)):
            return _combined((1, linear_form(left)), (1 if op == "+" else -1, linear_form(right)))
        case Apply("*", (Number(times), other)) | Apply("*", (other, Number(times))):
            return _combined((times, linear_form(other)))
    return {tree: 1}


def _combined(*multiples: tuple[int, Linear]) -> Linear:
    total: Linear = {}
    for times, form in multiples:
        for term, coefficient in form.items():
            total[term] = total.get(term, 0) + times * coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def _facts(truth: Tree) -> list[Linear]:
    """What follows from `truth`. For a comparison other than `!=`, that is all that it says."""
    facts = []
    for part in _parts(truth):
        match part:
            case Apply(op, (left, right)) if op in _OPPOSITE and op != "!=":
                if kind_of(left) is kind_of(right) is Kind.INTEGER:
                    excess = linear_form(apply("-", left, right))
                    signs = (1, -1) if op == "==" else (1,) if ">" in op else (-1,)
                    strict: tuple[int, Linear] = -("=" not in op), {_ONE: 1}
                    facts += [_combined((sign, excess), strict) for sign in signs]
    return facts


def _without(facts: list[Linear], term: Tree) -> list[Linear]:
    """Facts that follow and do not mention `term`, by Fourier-Motzkin elimination."""
    kept = [fact for fact in facts if term not in fact]
    for low in (fact for fact in facts if fact.get(term, 0) > 0):
        for high in (fact for fact in facts if fact.get(term, 0) < 0):
            both = _combined((-high[term], low), (low[term], high))
            common = gcd(*(n for each, n in both.items() if each != _ONE)) or 1
            both = {each: n // common for each, n in both.items()}
            if both not in kept and len(kept) < _MOST_FACTS:
                kept.append(both)
    return kept


def _follows(wanted: Linear, facts: list[Linear]) -> bool:
    facts = [*facts, _combined((-1, wanted), (-1, {_ONE: 1}))]
    for term in wanted:
        if isinstance(term, Apply) and term.op in FUNCTIONS:
            least = FUNCTIONS[term.op].least
            facts += [] if least is None else [{term: 1, _ONE: -least}]
    for term in dict.fromkeys(term for fact in facts for term in fact if term != _ONE):
        facts = _without(facts, term)
    return any(fact.get(_ONE, 0) < 0 for fact in facts)


def _has_value(tree: Tree, facts: list[Linear], rule: Rule) -> bool:
    """True only if `tree` is defined wherever the facts hold."""

    def each(trees: Iterable[Tree], *known: Linear) -> bool:
        return all(_has_value(part, [*facts, *known], rule) for part in trees)

    match tree:
        case Number() | Truth() | Name():
            return True
        case Over(_, name, low, high, body) if not any(name in free_names(*f) for f in facts):
            span = all_of(apply("<=", low, Name(name)), apply("<", Name(name), high))
            return name not in free_names(low, high) and (
                each((low, high)) and each([body], *_facts(span))
            )
        case Apply("and" | "or" as op, (first, *rest)):
            reached = _facts(first if op == "and" else apply("not", first))
            return each([first]) and (not rest or each([Apply(op, tuple(rest))], *reached))
        case Apply(op, args):
            # Under other rules the digits may end, or a take may have no reply.
            if (
                op in FUNCTIONS
                and FUNCTIONS[op].source is not Source.ARITHMETIC
                and not rule.regular
            ):
                return False
            needs = [_facts(part) for part in _parts(requirement(tree))]
            return each(args) and all(
                need and all(_follows(fact, facts) for fact in need) for need in needs
            )
    return False
