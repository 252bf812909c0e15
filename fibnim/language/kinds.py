"""What can be read off a tree without evaluating it: its kind, and what it depends on."""

from fibnim.language.functions import FUNCTIONS, Kind, Source
from fibnim.language.tree import COMPARISONS, Apply, Over, Tree, Truth, operations

KEEP_FRACTIONS = ("+", "-", "*", "%", "neg", "min", "max", "abs")


def kind_of(tree: Tree) -> Kind:
    match tree:
        case Truth() | Over(op="all" | "any") | Apply(op="and" | "or" | "not"):
            return Kind.TRUTH
        case Apply(op) if op in COMPARISONS:
            return Kind.TRUTH
        case Apply("if", (_, then, otherwise)):
            return _widest(then, otherwise)
        case Apply(op, args) if op in KEEP_FRACTIONS:
            return _widest(*args)
        case Apply(op) if op in FUNCTIONS:
            return FUNCTIONS[op].kind
    return Kind.INTEGER


def _widest(*trees: Tree) -> Kind:
    kinds = [kind_of(tree) for tree in trees]
    return Kind.RATIO if Kind.RATIO in kinds else kinds[0]


def sources(*trees: Tree) -> set[Source]:
    """What the trees' values depend on, beyond arithmetic."""
    used = {FUNCTIONS[op].source for op in operations(*trees) if op in FUNCTIONS}
    return used - {Source.ARITHMETIC}
