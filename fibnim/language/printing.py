"""Trees as text that parses back to them."""

from itertools import pairwise

from fibnim.integers import decimal
from fibnim.language.definitions import with_calls
from fibnim.language.tree import (
    COMPARISONS,
    TRUE,
    Apply,
    Call,
    Endless,
    Extreme,
    Function,
    Name,
    Number,
    Over,
    Recur,
    Tree,
    Truth,
)

# How tightly each operator binds, as in Python.
_BINDING = {
    "if": 1,
    "or": 2,
    "and": 3,
    "not": 4,
    **dict.fromkeys(COMPARISONS, 5),
    "|": 6,
    "&": 7,
    "<<": 8,
    ">>": 8,
    "+": 9,
    "-": 9,
    "*": 10,
    "//": 10,
    "%": 10,
    "neg": 11,
    "**": 12,
}
_COMPARISON, _SIGN, _ATOM = _BINDING["<"], _BINDING["neg"], 13
_ZEROS_SHOWN = 40


def text_of(tree: Tree) -> str:
    """>>> from fibnim.language.parser import parse
    >>> text_of(parse("(wins(n,q))==(1<=smallest(n)<=q)"))
    'wins(n, q) == (1 <= smallest(n) <= q)'
    """
    return _written(tree)[0]


def definition_text(function: Function) -> str:
    """`NAME(ARGS) = EXPR`, as `--define` takes it."""
    head = f"{function.name}({', '.join(function.parameters)})"
    assert function.body is not None
    return f"{head} = {text_of(with_calls(function.body, function))}"


def _within(tree: Tree, binding: int) -> str:
    """In brackets, unless it binds at least that tightly."""
    text, own = _written(tree)
    return text if own >= binding else f"({text})"


def _written(tree: Tree) -> tuple[str, int]:
    match tree:
        case Number(value):
            written = decimal(value)
            zeros = len(written) - len(written.rstrip("0"))
            written = f"{written[:-zeros]}e{zeros}" if zeros > _ZEROS_SHOWN else written
            return written, _SIGN if value < 0 else _ATOM
        case Truth(value):
            return str(value), _ATOM
        case Name(name) | Apply(name, ()):
            return name, _ATOM
        case Over(op, name, low, high, body):
            span = f"range({text_of(low)}, {text_of(high)})"
            return f"{op}({text_of(body)} for {name} in {span})", _ATOM
        case Extreme(op, name, low, high, test, body):
            span = f"range({text_of(low)}, {text_of(high)})"
            kept = "" if test == TRUE else f" if {_within(test, _BINDING['or'])}"
            return f"{op}({text_of(body)} for {name} in {span}{kept})", _ATOM
        case Endless("min", name, low, body):
            span = f"count({text_of(low)}) if {_within(body, _BINDING['or'])}"
            return f"min({name} for {name} in {span})", _ATOM
        case Endless(op, name, low, body):
            return f"{op}({text_of(body)} for {name} in count({text_of(low)}))", _ATOM
        case Call(Function(name), args) | Recur(_, args, _, name):
            return f"{name}({', '.join(map(text_of, args))})", _ATOM
    assert isinstance(tree, Apply)
    if tree.op not in _BINDING:
        return f"{tree.op}({', '.join(map(text_of, tree.args))})", _ATOM
    if links := _chain(tree):
        rest = (f" {link.op} {_within(link.args[1], _COMPARISON + 1)}" for link in links)
        return _within(links[0].args[0], _COMPARISON + 1) + "".join(rest), _COMPARISON
    return _operation(tree.op, tree.args), _BINDING[tree.op]


def _chain(tree: Apply) -> list[Apply]:
    """The comparisons of `a < b`, or of `a < b and b <= c`, which is written `a < b <= c`."""
    parts = tree.args if tree.op == "and" else (tree,)
    links = [part for part in parts if isinstance(part, Apply) and part.op in COMPARISONS]
    joined = all(one.args[1] == other.args[0] for one, other in pairwise(links))
    return links if joined and len(links) == len(parts) else []


def _operation(op: str, args: tuple[Tree, ...]) -> str:
    own = _BINDING[op]
    match op, args:
        case "if", (test, then, otherwise):
            return f"{_within(then, own + 1)} if {_within(test, own + 1)} else {text_of(otherwise)}"
        case "not" | "neg", (inside,):
            return ("not " if op == "not" else "-") + _within(inside, own)
        case "and" | "or", _:
            return f" {op} ".join(_within(arg, own + 1) for arg in args)
        case "**", (base, exponent):
            return f"{_within(base, _ATOM)}**{_within(exponent, own)}"
    return f"{_within(args[0], own)} {op} {_within(args[1], own + 1)}"
