"""An inequality with `max`, `min` or `abs` in it, as two without: that needs no cases."""

from fibnim.language.tree import Apply, Number, Tree, apply, walk

_MOST_EXTREMES = 4


def without_an_extreme(inequality: Apply) -> Tree | None:
    """
    >>> from fibnim.language.parser import parse
    >>> without_an_extreme(parse("1 - max(a, b) < c")) == parse("1 - a < c or 1 - b < c")
    True
    """
    # Take it as left - right against 0.
    found = _as_extreme(Apply("-", inequality.args))
    if found is None:
        return None
    ops = [node.op for node in walk(inequality) if isinstance(node, Apply)]
    if sum(map(ops.count, ("max", "min", "abs"))) > _MOST_EXTREMES:
        return None
    is_max, *differences = found
    parts = (Apply(inequality.op, each.args) for each in differences if isinstance(each, Apply))
    return apply("and" if is_max == (inequality.op in ("<", "<=")) else "or", *parts)


def _as_extreme(tree: Tree) -> tuple[bool, Tree, Tree] | None:
    """The tree is the greater of these two if the flag is set, and otherwise the lesser."""
    match tree:
        case Apply("max" | "min" as op, (one, other)):
            return op == "max", one, other
        case Apply("abs", (inside,)):
            return True, inside, apply("neg", inside)
        case Apply("+" | "-" | "neg" | "*" as op, args):
            for place, arg in enumerate(args):
                factor = args[1 - place] if op == "*" else Number(1)
                if isinstance(factor, Number) and (found := _as_extreme(arg)):
                    falls = op == "neg" or (op, place) == ("-", 1) or factor.value < 0
                    one, other = (
                        apply(op, *args[:place], e, *args[place + 1 :]) for e in found[1:]
                    )
                    return found[0] != falls, one, other
    return None
