"""A proof's terms as text, in prefix form: `(+ n (digit k))`.

The claim language will not do. A proof has names of its own, and may speak of a built-in function
beside a user's definition with the same name.
"""

import re
from collections.abc import Iterator
from itertools import chain

from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.integers import decimal, from_decimal
from fibnim.language.definedness import has_value
from fibnim.language.functions import FUNCTIONS
from fibnim.language.kinds import KEEP_FRACTIONS, kind_of
from fibnim.language.theory import Theory
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Call,
    Endless,
    Extreme,
    Function,
    Kind,
    Loop,
    Name,
    Number,
    Over,
    Tree,
    Truth,
    children,
)
from fibnim.reading import quoted

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,199}")
_NUMBER = re.compile(r"-?[0-9]+")
_DEEPEST, _LONGEST = 150, 200_000
_LOOPS: dict[str, tuple[type[Loop], tuple[str, ...]]] = {
    "over": (Over, ("all", "any", "sum")),
    "extreme": (Extreme, ("min", "max")),
    "endless": (Endless, ("all", "any", "min")),
}
_ON_INTEGERS = ("**", "&", "|", "<<", ">>")
_TRUTH, _INTEGER = Kind.TRUTH, Kind.INTEGER


def tree_text(tree: Tree) -> str:
    match tree:
        case Number(value):
            return decimal(value)
        case Truth(value):
            return f"#{value}".lower()
        case Name(name):
            return name
        case Apply(op):
            head = op
        case Call(function):
            head = f"#call {function.name}"
        case _:
            assert isinstance(tree, Loop)
            head = f"#{type(tree).__name__.lower()} {tree.op} {tree.name}"
    return f"({' '.join([head, *map(tree_text, children(tree))])})"


def read_tree(text: str, theory: Theory, kind: Kind | None = None) -> Tree:
    """Only a tree that has a meaning: each operation has the parts that it needs."""
    if len(text) > _LONGEST:
        raise LimitExceeded(f"a term of a proof has at most {_LONGEST:,} characters")
    tokens = iter(text.replace("(", " ( ").replace(")", " ) ").split())
    tree = _read(next(tokens, ")"), tokens, theory, 0)
    if next(tokens, None) is not None or kind not in (None, kind_of(tree)):
        raise _damaged(text)
    return tree


def _read(token: str, tokens: Iterator[str], theory: Theory, depth: int) -> Tree:
    if token in ("#true", "#false"):
        return Truth(token == "#true")
    if _NUMBER.fullmatch(token):
        return Number(from_decimal(token))
    if NAME.fullmatch(token):
        return Name(token)
    if token != "(" or depth > _DEEPEST:
        raise _damaged(token)
    head = next(tokens, "")
    count = 2 if head[1:] in _LOOPS else 1
    words = [next(tokens, "") for _ in range(count if head.startswith("#") else 0)]
    parts = []
    while (token := next(tokens, "")) != ")":
        parts.append(_read(token, tokens, theory, depth + 1))
    if (tree := _built(head, words, tuple(parts), theory)) is None:
        raise _damaged(" ".join([head, *words]))
    return tree


def _built(head: str, words: list[str], parts: tuple[Tree, ...], theory: Theory) -> Tree | None:
    kinds = [kind_of(part) for part in parts]
    if not words:
        return Apply(head, parts) if _fits(head, kinds) else None
    if head[1:] in _LOOPS:
        (loop, ops), (op, name) = _LOOPS[head[1:]], words
        body = _INTEGER if op == "sum" or loop is Extreme else _TRUTH
        wanted = [
            _INTEGER,
            *[_INTEGER] * (loop is not Endless),
            *[_TRUTH] * (loop is Extreme),
            body,
        ]
        return (
            loop(op, name, *parts)
            if op in ops and NAME.fullmatch(name) and kinds == wanted
            else None
        )
    function = _function(words[0], theory)
    return (
        Call(function, parts) if head == "#call" and function and _takes(function, kinds) else None
    )


def _function(name: str, theory: Theory) -> Function | None:
    """One that the theory adds, or the predicate that says where a recursion has a value."""
    added = [each for each in theory.functions.values() if each is not FUNCTIONS.get(each.name)]
    derived = (has_value(each) for each in added if each.recursive)
    return next((each for each in chain(added, derived) if each.name == name), None)


def _fits(op: str, kinds: list[Kind]) -> bool:
    numbers = _TRUTH not in kinds
    if op in ("and", "or", "not"):
        return set(kinds) == {_TRUTH} and (len(kinds) == 1) == (op == "not")
    if op == "if":
        return (
            len(kinds) == 3 and kinds[0] is _TRUTH and (kinds[1] is _TRUTH) == (kinds[2] is _TRUTH)
        )
    if op in COMPARISONS:
        return len(kinds) == 2 and (numbers or (op in ("==", "!=") and set(kinds) == {_TRUTH}))
    if op in (*KEEP_FRACTIONS, "//", "floor"):
        return numbers and len(kinds) == (1 if op in ("neg", "abs", "floor") else 2)
    if op in _ON_INTEGERS:
        return kinds == [_INTEGER, _INTEGER]
    return op in FUNCTIONS and _takes(FUNCTIONS[op], kinds)


def _takes(function: Function, kinds: list[Kind]) -> bool:
    wanted, spreads = len(function.parameters), "*" in "".join(function.parameters)
    return set(kinds) <= {_INTEGER} and (len(kinds) >= wanted if spreads else len(kinds) == wanted)


def _damaged(text: str) -> InvalidInput:
    return InvalidInput(f"a term of a proof by induction is damaged at {quoted(text)}")
