"""Other ways to write the same tree."""

from fibnim.language.kinds import kind_of
from fibnim.language.tree import Apply, Kind, Name, apply, with_children

_MIRROR = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def respelt(tree, random, *, at_factor_two=False):
    """Sides are swapped and negations moved. At factor 2, `reply(t)` is also `2*t` or `t + t`."""
    tree = with_children(tree, lambda child: respelt(child, random, at_factor_two=at_factor_two))
    if not isinstance(tree, Apply):
        return tree
    op, args, ways = tree.op, tree.args, [tree]
    if op in _MIRROR:
        ways += [apply(_MIRROR[op], *args[::-1]), apply("not", apply(_OPPOSITE[op], *args))]
        if kind_of(args[0]) is Kind.TRUTH:
            ways.append(apply(_OPPOSITE[op], apply("not", args[0]), args[1]))
        elif op == "<" and Kind.RATIO not in map(kind_of, args):
            ways.append(apply("<=", apply("+", args[0], 1), args[1]))
    elif op in ("and", "or"):
        dual = "or" if op == "and" else "and"
        ways.append(apply("not", apply(dual, *(apply("not", arg) for arg in args))))
    elif op in ("+", "*", "min", "max"):
        ways.append(apply(op, *args[::-1]))
    elif (
        op == "reply" and at_factor_two and (isinstance(args[0], Name) or args[0].op == "smallest")
    ):
        ways = [apply("*", 2, args[0]), apply("+", args[0], args[0])]
    return random.choice(ways)
