"""What follows from linear facts about integers. Where this cannot tell, the answer is no."""

from collections.abc import Iterable, Iterator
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
    apply,
    conjuncts,
    free_names,
)

Linear: TypeAlias = dict[Tree, int]
"""Each term's coefficient, with the constant under `ONE`. As a fact, the sum is at least 0."""

ONE = Number(1)
_MOST_FACTS = 60
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def linear_form(tree: Tree) -> Linear:
    """Whatever is not a sum or a multiple is a term of its own."""
    match tree:
        case Number(value):
            return {ONE: value}
        case Apply("neg", (inside,)):
            return combined((-1, linear_form(inside)))
        case Apply("+" | "-" as op, (left, right)):
            return combined((1, linear_form(left)), (1 if op == "+" else -1, linear_form(right)))
        case Apply("*", (Number(times), other)) | Apply("*", (other, Number(times))):
            return combined((times, linear_form(other)))
    return {tree: 1}


def combined(*multiples: tuple[int, Linear]) -> Linear:
    total: Linear = {}
    for times, form in multiples:
        for term, coefficient in form.items():
            total[term] = total.get(term, 0) + times * coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def sum_without(form: Linear, left_out: Tree) -> Tree:
    terms: list[Tree] = [apply("*", n, term) for term, n in form.items() if term != left_out]
    return reduce(lambda total, term: apply("+", total, term), terms or [Number(0)])


def is_plain(form: Linear) -> bool:
    return all(isinstance(term, Name | Number) for term in form)


def bounds_on(facts: list[Linear], variable: Name) -> tuple[tuple[Tree, ...], tuple[Tree, ...]]:
    """Trees that the variable is at least, and at most."""
    lows, highs = [], []
    for fact in facts:
        if times := fact.get(variable, 0):
            rest = sum_without(fact, variable)
            end = rest if abs(times) == 1 else apply("//", rest, abs(times))
            if times > 0:
                lows.append(apply("neg", end))
            else:
                highs.append(end)
    return tuple(lows), tuple(highs)


def parts_of(tree: Tree) -> list[Tree]:
    """The conjuncts, with negations pushed in."""
    match tree:
        case Apply("not", (Apply("not", (inside,)),)):
            return parts_of(inside)
        case Apply("not", (Apply("or", options),)):
            return [part for option in options for part in parts_of(apply("not", option))]
        case Apply("not", (Apply(op, sides),)) if op in _OPPOSITE:
            return [Apply(_OPPOSITE[op], sides)]
        case Apply("and"):
            return [part for conjunct in conjuncts(tree) for part in parts_of(conjunct)]
    return [] if tree == TRUE else [tree]


def stated_facts(truth: Tree) -> list[Linear]:
    """What follows from `truth`. For a comparison other than `!=`, that is all that it says."""
    facts = []
    for part in parts_of(truth):
        match part:
            case Apply(op, (left, right)) if op in _OPPOSITE and op != "!=":
                if kind_of(left) is kind_of(right) is Kind.INTEGER:
                    excess = linear_form(apply("-", left, right))
                    signs = (1, -1) if op == "==" else (1,) if ">" in op else (-1,)
                    strict: tuple[int, Linear] = -("=" not in op), {ONE: 1}
                    facts += [combined((sign, excess), strict) for sign in signs]
    return facts


def facts_of(truth: Tree) -> list[Linear]:
    """Those, and what they say of the insides of `min`, `max`, `abs` and `//`."""
    facts = stated_facts(truth)
    for fact in facts:
        if len(facts) < _MOST_FACTS:
            facts.extend(_opened(fact))
    return facts


def _opened(fact: Linear) -> Iterator[Linear]:
    """The fact with a bound in place of the first term that has one."""
    for term, times in fact.items():
        scale, bounds = 1, list[Tree]()
        match term:
            case Apply("min" | "max" as op, sides) if (op == "min") == (times > 0):
                bounds = list(sides)
            case Apply("abs", (inside,)) if times < 0:
                bounds = [inside, apply("neg", inside)]
            case Apply("//", (top, Number(scale))) if scale > 0 and kind_of(top) is Kind.INTEGER:
                bounds = [top if times > 0 else apply("-", top, scale - 1)]
        if bounds:
            rest = (scale, fact), (-scale * times, {term: 1})
            yield from (combined(*rest, (times, linear_form(bound))) for bound in bounds)
            return


def without(facts: list[Linear], term: Tree) -> list[Linear]:
    """Facts that follow and do not mention `term`, by Fourier-Motzkin elimination."""
    kept = [fact for fact in facts if term not in fact]
    for low in (fact for fact in facts if fact.get(term, 0) > 0):
        for high in (fact for fact in facts if fact.get(term, 0) < 0):
            both = combined((-high[term], low), (low[term], high))
            common = gcd(*(n for each, n in both.items() if each != ONE)) or 1
            both = {each: n // common for each, n in both.items()}
            if both not in kept and len(kept) < _MOST_FACTS:
                kept.append(both)
    return kept


def follows(goal: Tree, facts: list[Linear]) -> bool:
    """`goal` is true wherever it has a value and the facts hold."""
    return all(_part_follows(part, facts) for part in parts_of(goal))


def _part_follows(goal: Tree, facts: list[Linear]) -> bool:
    match goal:
        case Apply("or", (first, *rest)):
            unless = [*facts, *facts_of(apply("not", first))]
            return follows(first, facts) or (bool(rest) and follows(Apply("or", (*rest,)), unless))
        case Apply("==", sides):
            return all(_part_follows(Apply(op, sides), facts) for op in ("<=", ">="))
    facts = [*facts, *facts_of(apply("not", goal))]
    terms = dict.fromkeys(term for fact in facts for term in fact if term != ONE)
    for term in terms:
        if isinstance(term, Apply) and term.op in FUNCTIONS:
            least = FUNCTIONS[term.op].least
            facts += [] if least is None else [{term: 1, ONE: -least}]
    for term in terms:
        facts = without(facts, term)
    return any(fact.get(ONE, 0) < 0 for fact in facts)


def is_total(tree: Tree, facts: list[Linear], rule: Rule) -> bool:
    """`tree` has a value wherever the facts hold."""

    def each(trees: Iterable[Tree], *known: Linear) -> bool:
        return all(is_total(part, [*facts, *known], rule) for part in trees)

    match tree:
        case Number() | Truth() | Name():
            return True
        case Over(_, name, low, high, body) if not any(name in free_names(*f) for f in facts):
            span = all_of(apply("<=", low, Name(name)), apply("<", Name(name), high))
            return name not in free_names(low, high) and (
                each((low, high)) and each([body], *facts_of(span))
            )
        case Apply("and" | "or" as op, (first, *rest)):
            reached = facts_of(first if op == "and" else apply("not", first))
            return each([first]) and (not rest or each([Apply(op, tuple(rest))], *reached))
        case Apply(op, args):
            # Under other rules the digits may end, or a take may have no reply.
            if (
                op in FUNCTIONS
                and FUNCTIONS[op].source is not Source.ARITHMETIC
                and not rule.regular
            ):
                return False
            return each(args) and follows(requirement(tree), facts)
    return False
