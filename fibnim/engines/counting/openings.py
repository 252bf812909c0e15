"""Which tests in a claim are about counts, and which variables are indices."""

from collections.abc import Iterator
from math import gcd

from fibnim.kernel.counting.products import exponents, inlined, written_out
from fibnim.language.kinds import kind_of
from fibnim.language.normal_form import normal
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Kind,
    Name,
    Number,
    Over,
    Tree,
    children,
    free_names,
    operations,
    substitute,
    walk,
)

_ARITHMETIC = ("+", "-", "*", "neg", "min", "max", "abs", "if", "//", "**")


def is_comparison(tree: Tree) -> bool:
    return (
        isinstance(tree, Apply) and tree.op in COMPARISONS and kind_of(tree.args[0]) is Kind.INTEGER
    )


def comparisons(tree: Tree) -> Iterator[Tree]:
    """Those that a path could look inside."""
    tree = written_out(tree) or tree
    if is_comparison(tree):
        yield tree
    if isinstance(tree, Over):
        yield from comparisons(tree.body) if tree.op != "sum" else ()
    elif isinstance(tree, Apply) and tree.op in (*COMPARISONS, *_ARITHMETIC, "and", "or", "not"):
        for arg in tree.args:
            yield from comparisons(arg)


def _arithmetic(tree: Tree) -> Iterator[Tree]:
    """The arithmetic that `tree` is made of, and what that stands on. Constants are left out."""
    tree = written_out(tree) or tree
    if kind_of(tree) is Kind.INTEGER and (free_names(tree) or "sum" in operations(tree)):
        yield tree
        if _op(tree) in _ARITHMETIC:
            for arg in children(tree):
                yield from _arithmetic(arg)


def _op(tree: Tree) -> str:
    return tree.op if isinstance(tree, Apply | Over) else ""


def is_about_counts(comparison: Tree) -> bool:
    """No automaton alone is likely to decide it."""
    parts = [part for side in children(comparison) for part in _arithmetic(side)]
    powers = [part for part in parts if _op(part) == "**"]
    leaves = {part for part in parts if _op(part) not in _ARITHMETIC} - set(walk(*powers))
    indices = {leaf for leaf in leaves if _op(leaf) == "index"}
    for part in parts:
        varying = [arg for arg in children(part) if free_names(arg)]
        if _op(part) in ("terms", "sum") or (_op(part) == "*" and len(varying) == 2):
            return True
        # Algebra decides equations. An inequality stands a better chance with 2**k on a track.
        if _op(part) == "**" and _op(comparison) in ("==", "!="):
            return True
        if _op(part) in ("*", "//") and indices.intersection(walk(*varying)):
            return True
        if _op(part) == "fib" and ("*" in operations(*varying) or len(free_names(part)) > 1):
            return True
    return bool(indices) and (leaves != indices or len(indices) > 2)


def fixes_terms(comparison: Tree) -> bool:
    """It compares `terms` with a constant, which an automaton can also do."""
    varying = [side for side in children(comparison) if free_names(side)]
    return len(varying) == 1 and _op(varying[0]) == "terms"


def equations(found: set[Tree]) -> set[Tree]:
    """Those of some comparisons that linear algebra might decide where automata have no adder."""
    tests = {test for each in found for side in children(each) for test in comparisons(side)}
    plain = (each for each in found - tests if "%" not in map(_op, children(each)))
    return {each for each in plain if _op(each) == "=="}


def scales_for(statement: Statement) -> list[dict[str, int]]:
    """The ways to carry the indices that are worth trying, best first."""
    trees = inlined(statement.given), inlined(statement.holds)
    forms = exponents(*trees)
    indices = {v.name for v in statement.variables if v.is_index} | set(free_names(*forms))
    indices |= _beside_counts(trees)
    plain = {name: 1 for name in statement.names if name in indices}
    scaled = {name: gcd(*(_slope(form, name) for form in forms)) or 1 for name in plain}
    if scaled == plain:
        return [plain]
    inside_terms = (node for node in walk(*trees) if _op(node) == "terms")
    return [scaled, plain] if exponents(*inside_terms) else [plain, scaled]


def _slope(form: Tree, name: str) -> int:
    there, here = (substitute(form, {name: Number(value)}) for value in (1, 0))
    rise = normal(Apply("-", (there, here)))
    return rise.value if isinstance(rise, Number) else 1


def _beside_counts(trees: tuple[Tree, ...]) -> set[str]:
    """Names such as c in terms(n) == c, that are only ever added to or compared with `terms`."""
    beside: list[Tree] = []
    for comparison in (each for tree in trees for each in comparisons(tree)):
        parts = [part for side in children(comparison) for part in _arithmetic(side)]
        if any(_op(part) == "terms" for part in parts):
            beside += [part for part in parts if isinstance(part, Name)]
    calls = (node for node in walk(*trees) if _op(node) not in ("", *_ARITHMETIC, *COMPARISONS))
    heaps = free_names(*(call for call in calls if _op(call) not in ("and", "or", "not", "%")))
    return set(free_names(*beside)) - set(heaps)
