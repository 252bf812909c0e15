"""Where a tree has a value."""

from fibnim.language.functions import FUNCTIONS
from fibnim.language.parser import parse
from fibnim.language.tree import (
    TRUE,
    Apply,
    Name,
    Number,
    Over,
    Tree,
    all_of,
    apply,
    implies,
    substitute,
)


def requirement(call: Apply) -> Tree:
    """What this one operation needs of its arguments."""
    match call:
        case Apply("//" | "%", (_, divisor)):
            nonzero = isinstance(divisor, Number) and divisor.value != 0
            return TRUE if nonzero else apply("!=", divisor, 0)
        case Apply("**", (_, exponent)):
            natural = isinstance(exponent, Number) and exponent.value >= 0
            return TRUE if natural else apply(">=", exponent, 0)
        case Apply(op, args) if op in FUNCTIONS:
            domain, names = parse(FUNCTIONS[op].domain), FUNCTIONS[op].parameters
            if names == ("*heap",):
                return all_of(*(substitute(domain, {"heap": arg}) for arg in args))
            return substitute(domain, dict(zip(names, args, strict=True)))
    return TRUE


def defined(tree: Tree) -> Tree:
    """A condition under which evaluating `tree` meets no undefined value.

    `and`, `or` and `if` look only at the parts that they need, as they do in Python.
    """
    match tree:
        case Over(_, name, low, high, body):
            inside = defined(body)
            throughout = TRUE if inside == TRUE else Over("all", name, low, high, inside)
            return all_of(defined(low), defined(high), throughout)
        case Apply("and" | "or" as op, args):
            reached = [arg if op == "and" else apply("not", arg) for arg in args]
            return all_of(
                *(
                    implies(all_of(*reached[:place]), needs)
                    for place, needs in enumerate(map(defined, args))
                    if needs != TRUE
                )
            )
        case Apply("if", (test, then, otherwise)):
            return all_of(
                defined(test),
                implies(test, defined(then)),
                implies(apply("not", test), defined(otherwise)),
            )
        case Apply(_, args):
            return all_of(*map(defined, args), _whole_requirement(tree))
    return TRUE


def _whole_requirement(call: Apply) -> Tree:
    """A domain may use a function with a domain of its own: `gap` asks about `terms`."""
    if call.op not in FUNCTIONS:
        return requirement(call)
    stand_ins = {f"_{place}": arg for place, arg in enumerate(call.args)}
    needs = requirement(Apply(call.op, tuple(map(Name, stand_ins))))
    return substitute(all_of(defined(needs), needs), stand_ins)
