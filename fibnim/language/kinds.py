"""What can be read off a tree without evaluating it: its kind, and what it depends on."""

from fibnim.language.functions import FUNCTIONS
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Call,
    Endless,
    Kind,
    Over,
    Recur,
    Source,
    Tree,
    Truth,
    walk_definitions,
)

KEEP_FRACTIONS = ("+", "-", "*", "%", "neg", "min", "max", "abs")


def kind_of(tree: Tree) -> Kind:
    match tree:
        case Apply("and" | "or" | "not"):
            return Kind.TRUTH
        case Apply(op) if op in COMPARISONS:
            return Kind.TRUTH
        case Apply("if", (_, then, otherwise)):
            return _widest(then, otherwise)
        case Apply(op, args) if op in KEEP_FRACTIONS:
            return _widest(*args)
        case Apply(op) if op in FUNCTIONS:
            return FUNCTIONS[op].kind
        case Truth() | Over("all" | "any") | Endless("all" | "any"):
            return Kind.TRUTH
        case Call(function):
            return function.kind
        case Recur(kind):
            return kind
    return Kind.INTEGER


def _widest(*trees: Tree) -> Kind:
    kinds = [kind_of(tree) for tree in trees]
    return Kind.RATIO if Kind.RATIO in kinds else kinds[0]


def sources(*trees: Tree) -> set[Source]:
    """What the trees' values depend on, beyond arithmetic."""
    used = set()
    for node in walk_definitions(*trees):
        if isinstance(node, Call):
            used.add(node.function.source)
        elif isinstance(node, Apply) and node.op in FUNCTIONS:
            used.add(FUNCTIONS[node.op].source)
    return used - {Source.ARITHMETIC}
