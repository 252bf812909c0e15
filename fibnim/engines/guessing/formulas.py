"""Building the trees of formulas, spelt as a person would write them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby

from fibnim.language.constant_tables import constant_table
from fibnim.language.numeral_functions import Matches, matching, numeral_function
from fibnim.language.tree import (
    FALSE,
    TRUE,
    Apply,
    Call,
    ConstantTable,
    Name,
    Number,
    Tree,
    Truth,
    all_of,
    any_of,
    apply,
    children,
    with_children,
)
from fibnim.numerals.numeration import Numeration
from fibnim.numerals.patterns import read_pattern

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass(frozen=True)
class Candidate:
    """A formula that a guesser offers, with its own `phrases` for any parts of it.

    It is `plain` if no other guesser is likely to say it better. None leaves that to its weight.
    """

    formula: Tree
    phrases: Mapping[Tree, str] = field(default_factory=dict)
    plain: bool | None = None


def fold(op: str, parts: Iterable[Tree]) -> Tree:
    return reduce(lambda left, right: apply(op, left, right), parts)


def linear(terms: Iterable[tuple[int, Tree]], constant: int = 0) -> Tree:
    """The sum of each coefficient times its term. What is added comes first."""
    signed = [(c > 0, term if abs(c) == 1 else apply("*", abs(c), term)) for c, term in terms if c]
    signed += [(constant > 0, Number(abs(constant)))] * (constant != 0)
    if len(signed) == (constant != 0):
        return Number(constant)
    (added, total), *signed = sorted(signed, key=lambda each: not each[0])
    total = total if added else apply("neg", total)
    for added, part in signed:
        total = apply("+" if added else "-", total, part)
    return total


def plus(term: Tree, constant: int) -> Tree:
    return apply("+" if constant > 0 else "-", term, abs(constant)) if constant else term


def divided(term: Tree, divisor: int) -> Tree:
    return term if divisor == 1 else apply("//", term, divisor)


def among(term: Tree, numbers: Iterable[int]) -> Tree:
    return any_of(*(apply("==", term, int(number)) for number in numbers))


def both(*parts: Tree) -> Tree:
    """Each part stays whole, so that it keeps its phrase."""
    kept = tuple(part for part in parts if part != TRUE)
    return FALSE if FALSE in kept else Apply("and", kept) if kept[1:] else all_of(*kept)


def either(*parts: Tree) -> Tree:
    """Equations of one term with several numbers are gathered into one list."""
    kept = [part for part in parts if part != FALSE]
    if TRUE in kept:
        return TRUE
    terms = [_equated(part) for part in kept]
    kept.sort(key=lambda part: (terms.index(_equated(part)), _number_in(part)))
    runs = [(term, list(run)) for term, run in groupby(kept, _equated)]
    return any_of(*(part for term, run in runs for part in ([any_of(*run)] if term else run)))


def _equated(tree: Tree) -> Tree | None:
    match tree:
        case Apply("==", (term, Number())):
            return term
    return None


def _listed_term(tree: Apply) -> Tree | None:
    """The term of `term in (1, 2, 5)`."""
    terms = set(map(_equated, tree.args))
    return terms.pop() if len(terms) == 1 else None


def _number_in(tree: Tree) -> int:
    match tree:
        case Apply("==", (_, Number(number))):
            return number
    return 0


def negated(tree: Tree) -> Tree:
    match tree:
        case Truth(value):
            return Truth(not value)
        case Apply("==", (Apply("%", (_, Number(2))) as parity, Number(0 | 1 as residue))):
            return apply("==", parity, 1 - residue)
        case Apply(op, sides) if op in _OPPOSITES:
            return Apply(_OPPOSITES[op], sides)
        case Apply("not", (inside,)):
            return inside
        case Apply("and", parts):
            return either(*map(negated, parts))
        case Apply("or", parts) if not _listed_term(tree):
            return both(*map(negated, parts))
    return apply("not", tree)


def chosen(test: Tree, then: Tree, otherwise: Tree) -> Tree:
    """`then if test else otherwise`, with no `if` where `and` or `or` will do."""
    if then == otherwise or isinstance(test, Truth):
        return otherwise if test == FALSE else then
    if isinstance(then, Truth):
        return either(test, otherwise) if then.value else both(negated(test), otherwise)
    if isinstance(otherwise, Truth):
        return chosen(negated(test), otherwise, then)
    return apply("if", test, then, otherwise)


def numeral(name: str, numeration: Numeration, *args: Tree) -> Tree:
    """A call of `smallest`, `shift` or one of their kin."""
    return Call(numeral_function(name, numeration), args)


def matches(term: Tree, pattern: str, numeration: Numeration) -> Tree:
    return Call(matching(read_pattern(pattern), numeration), (term,))


def table_entry(entries: Iterable[int], index: Tree) -> Tree:
    return Call(constant_table(tuple(map(int, entries))), (index,))


def weight(tree: Tree) -> int:
    """How much there is to read: a count of parts, in which long numbers count for more."""
    match tree:
        case Number(value):
            return 1 + (abs(value) > 1) + (abs(value) > 9)
        case Call(ConstantTable(entries=entries), (index,)):
            return 2 + len(entries) + weight(index)
        case Call(Matches(pattern=pattern), (term,)):
            return 1 + len(pattern.text) // 2 + weight(term)
        case Apply("min" | "max", (Apply("min" | "max") as rest, Name())):
            return weight(rest)
        case Apply("or", parts) if listed := _listed_term(tree):
            return 2 + len(parts) + weight(listed)
    return 1 + sum(map(weight, children(tree)))


def flattened(tree: Tree) -> Tree:
    """With no `and` just inside an `and`, nor `or` inside an `or`, unless it is a list."""
    tree = with_children(tree, flattened)
    if not isinstance(tree, Apply) or tree.op not in ("and", "or"):
        return tree
    parts: list[Tree] = []
    for part in tree.args:
        if isinstance(part, Apply) and part.op == tree.op and not _listed_term(part):
            parts += part.args
        else:
            parts.append(part)
    match tree.op, parts:
        case "and", [Apply(">=" | ">" as op, (term, low)), Apply("<" | "<=", (same, _)) as below]:
            if term == same:
                return apply("and", apply(op.replace(">", "<"), low, term), below)
    return Apply(tree.op, tuple(dict.fromkeys(parts)))
