"""A quantifier-free tree as SMT-LIB text. Both solvers read the same text.

Arithmetic has Python's meaning. Every other function is uninterpreted: a solver knows only what
the asserted formulas say of it.
"""

from collections.abc import Sequence

from fibnim.errors import InternalError
from fibnim.integers import decimal
from fibnim.language.functions import FUNCTIONS, Kind, Source
from fibnim.language.kinds import kind_of
from fibnim.language.tree import Apply, Name, Number, Over, Tree, Truth, free_names, walk

_SORTS = {Kind.TRUTH: "Bool", Kind.INTEGER: "Int", Kind.RATIO: "Real"}
_BUILT_IN = {
    **{op: op for op in ("+", "-", "*", "<", "<=", ">", ">=", "and", "or", "not")},
    "==": "=",
    "!=": "distinct",
    "neg": "-",
}
# SMT-LIB's div and mod agree with Python's only for a positive divisor.
_TEMPLATES = {
    "//": "(ite (< y 0) (div (- x) (- y)) (div x y))",
    "%": "(ite (< y 0) (- (mod (- x) (- y))) (mod x y))",
    "min": "(ite (< x y) x y)",
    "max": "(ite (> x y) x y)",
    "abs": "(ite (< x (- x)) (- x) x)",
}
_FRACTION_TEMPLATES = {
    **_TEMPLATES,
    "//": "(to_int (/ x y))",
    "%": "(- x (* y (to_real (to_int (/ x y)))))",
}
_EXPANDED_POWER = 16


def script(title: str, assertions: Sequence[tuple[str, Tree]]) -> str:
    """A whole query. Each assertion comes with a comment that says where it is from."""
    trees = [tree for _, tree in assertions]
    lines = [_comment(title), "(set-logic ALL)", *declarations(trees)]
    for origin, tree in assertions:
        lines += [_comment(origin), f"(assert {term(tree)})"]
    return "\n".join([*lines, "(check-sat)", ""])


def declarations(trees: Sequence[Tree]) -> list[str]:
    calls = (node for node in walk(*trees) if isinstance(node, Apply) and _is_uninterpreted(node))
    functions = {
        f"(declare-fun {_symbol(call)} ({' '.join(['Int'] * len(call.args))}) "
        f"{_SORTS[kind_of(call)]})"
        for call in calls
    }
    return sorted(functions) + [f"(declare-const {term(Name(n))} Int)" for n in free_names(*trees)]


def term(tree: Tree) -> str:
    match tree:
        case Number(value):
            return decimal(value) if value >= 0 else f"(- {decimal(-value)})"
        case Truth(value):
            return str(value).lower()
        case Name(name):
            # The sigil keeps a variable called `mod` or `exp` from being read as a built-in.
            return f"${name}"
        case Over():
            raise InternalError("a quantifier reached the SMT encoding")
        case Apply("if", (test, *branches)):
            return f"(ite {term(test)} {' '.join(_one_sort(branches))})"
        case Apply("floor", (inside,)):
            return f"(to_int {term(inside)})" if kind_of(inside) is Kind.RATIO else term(inside)
        case Apply("**", (base, Number(exponent))) if not _is_uninterpreted(tree):
            return f"(let ((x {term(base)})) (* 1 1{' x' * exponent}))"
    op, args = tree.op, _one_sort(tree.args)
    if op in _TEMPLATES:
        fractions = any(kind_of(arg) is Kind.RATIO for arg in tree.args)
        divisor = tree.args[-1]
        if (
            op in ("//", "%")
            and not fractions
            and isinstance(divisor, Number)
            and divisor.value > 0
        ):
            return f"({'div' if op == '//' else 'mod'} {' '.join(args)})"
        bound = " ".join(f"({name} {arg})" for name, arg in zip("xy", args, strict=False))
        return f"(let ({bound}) {(_FRACTION_TEMPLATES if fractions else _TEMPLATES)[op]})"
    head = _BUILT_IN.get(op) or _symbol(tree)
    return f"({head} {' '.join(args)})" if args else head


def _is_uninterpreted(call: Apply) -> bool:
    if call.op == "**":
        exponent = call.args[1]
        return not (isinstance(exponent, Number) and 0 <= exponent.value <= _EXPANDED_POWER)
    return call.op in FUNCTIONS and call.op not in (*_TEMPLATES, "floor")


def _symbol(call: Apply) -> str:
    if call.op == "**":
        return "int_power"
    source = FUNCTIONS[call.op].source
    if source is Source.OTHER_GAME:
        return f"{call.op}_{len(call.args)}"
    return f"int_{call.op}" if source is Source.ARITHMETIC else call.op


def _one_sort(trees: Sequence[Tree]) -> list[str]:
    """The terms, with integers made real where they stand beside a fraction."""
    kinds = [kind_of(tree) for tree in trees]
    return [
        f"(to_real {term(tree)})" if kind is Kind.INTEGER and Kind.RATIO in kinds else term(tree)
        for tree, kind in zip(trees, kinds, strict=True)
    ]


def _comment(text: str) -> str:
    return "; " + " ".join(text.split())
