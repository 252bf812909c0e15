"""Trees as text that parses back to them."""

from collections.abc import Iterable
from itertools import pairwise

from fibnim import limits
from fibnim.integers import decimal
from fibnim.language.definitions import with_calls
from fibnim.language.numeral_functions import Matches
from fibnim.language.tree import (
    COMPARISONS,
    TRUE,
    Apply,
    Call,
    ConstantTable,
    Endless,
    Extreme,
    Function,
    HasValue,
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


def range_text(low: Tree, high: Tree) -> str:
    return f"range({'' if low == Number(0) else text_of(low) + ', '}{text_of(high)})"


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
            span = range_text(low, high)
            return f"{op}({text_of(body)} for {name} in {span})", _ATOM
        case Extreme(op, name, low, high, test, body):
            span = range_text(low, high)
            kept = "" if test == TRUE else f" if {_within(test, _BINDING['or'])}"
            return f"{op}({text_of(body)} for {name} in {span}{kept})", _ATOM
        case Endless("min", name, low, body):
            span = f"count({text_of(low)}) if {_within(body, _BINDING['or'])}"
            return f"min({name} for {name} in {span})", _ATOM
        case Endless(op, name, low, body):
            return f"{op}({text_of(body)} for {name} in count({text_of(low)}))", _ATOM
        case Call(ConstantTable(entries=entries), (index,)):
            return f"{_listed(map(Number, entries))}[{text_of(index)}]", _ATOM
        case Call(HasValue(of=function), args):
            return f"({text_of(Call(function, args))} has a value)", _ATOM
        case Call(Matches(pattern=pattern), (number,)):
            return f'matches({text_of(number)}, "{pattern.text}")', _ATOM
        case Apply("or") if choices := _choices(tree):
            return f"{_compared(choices[0])} in {_listed(choices[1:])}", _COMPARISON
        case Apply("not", (inside,)) if choices := _choices(inside):
            return f"{_compared(choices[0])} not in {_listed(choices[1:])}", _COMPARISON
        case Call(Function(name), args) | Recur(_, args, _, name):
            return f"{name}({', '.join(map(text_of, args))})", _ATOM
    assert isinstance(tree, Apply)
    if tree.op not in _BINDING:
        return f"{tree.op}({', '.join(map(text_of, _folded(tree)))})", _ATOM
    if links := _chain(tree):
        rest = (f" {link.op} {_compared(link.args[1])}" for link in links)
        return _compared(links[0].args[0]) + "".join(rest), _COMPARISON
    return _operation(tree.op, tree.args), _BINDING[tree.op]


def _compared(side: Tree) -> str:
    """Other languages bind `&` and `|` more loosely than a comparison."""
    return _within(side, _BINDING["<<"])


def _listed(trees: Iterable[Tree]) -> str:
    texts = list(map(text_of, trees))
    return f"({', '.join(texts)}{',' * (len(texts) == 1)})"


def _choices(tree: Tree) -> list[Tree]:
    """x, and then the numbers, of `x == 1 or x == 4`."""
    found: list[Tree] = []
    for part in tree.args if isinstance(tree, Apply) and tree.op == "or" else ():
        match part:
            case Apply("==", (value, Number() as choice)) if found[:1] in ([], [value]):
                found = [*(found or [value]), choice]
            case _:
                return []
    return found


def _folded(call: Apply) -> tuple[Tree, ...]:
    """The arguments a, b and c of `xor(xor(a, b), c)`."""
    match call:
        case Apply("min" | "max" | "xor" | "gcd", (Apply(call.op) as first, last)):
            if len(before := _folded(first)) < limits.CLAIM_VARIABLES:
                return *before, last
    return call.args


def _chain(tree: Apply) -> list[Apply]:
    """The comparisons of `a < b`, or of `a < b and b <= c`, which is written `a < b <= c`."""
    parts = tree.args if tree.op == "and" else (tree,)
    links = [part for part in parts if isinstance(part, Apply) and part.op in COMPARISONS]
    joined = all(one.args[1] == other.args[0] for one, other in pairwise(links))
    return links if joined and len(links) == len(parts) else []


def _is_doubtful(left: Tree, op: str) -> bool:
    """A reader might group it otherwise, as in `a // b * c`, `2 * n % 3` or `-a // b`."""
    inner = left.op if isinstance(left, Apply) else None
    return inner in ("//", "%") or (inner == "neg" and op != "*") or (inner, op) == ("*", "%")


def _operation(op: str, args: tuple[Tree, ...]) -> str:
    own = _BINDING[op]
    match op, args:
        case "if", (test, then, otherwise):
            chained = isinstance(otherwise, Apply) and otherwise.op == "if"
            last = _within(otherwise, own if chained else _BINDING["not"])
            return f"{_within(then, _BINDING['not'])} if {_within(test, own + 1)} else {last}"
        case "not" | "neg", (inside,):
            return ("not " if op == "not" else "-") + _within(inside, _ATOM)
        case "and" | "or", _:
            return f" {op} ".join(_within(arg, _BINDING["not"]) for arg in args)
        case "**", (base, exponent):
            return f"{_within(base, _ATOM)}**{_within(exponent, _ATOM)}"
        case "&" | "|" | "<<" | ">>", (left, right):
            again = isinstance(left, Apply) and left.op == op and op in ("&", "|")
            return f"{_within(left, own if again else _SIGN)} {op} {_within(right, _SIGN)}"
        case "*" | "//" | "%", (left, right) if _is_doubtful(left, op):
            return f"({text_of(left)}) {op} {_within(right, own + 1)}"
    return f"{_operand(args[0], own)} {op} {_operand(args[1], own + 1)}"


def _operand(tree: Tree, binding: int) -> str:
    """In arithmetic a truth counts as 0 or 1 as it stands."""
    match tree:
        case Apply("if", (test, Number(1), Number(0))):
            return _within(test, binding)
    return _within(tree, binding)
