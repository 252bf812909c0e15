"""Taking Lean's terms apart: their variables, and the linear sums in them."""

from collections import Counter
from collections.abc import Mapping

from fibnim.kernel.lean.terms import Term, name, number, term
from fibnim.language.interpreter import power

HOLE = name("t")
"""The variable that a rewriting step binds. No canonical term has it."""

CONSTANT = term("1")


def is_binder(whole: Term) -> bool:
    return bool(whole.name and whole.args)


def variables(whole: Term) -> list[str]:
    """The free ones, in order of first appearance."""
    if whole.head == "name":
        return [whole.name]
    found = dict.fromkeys(each for arg in whole.args for each in variables(arg))
    return [each for each in found if each != whole.name]


def renamed(whole: Term, values: Mapping[str, Term], depth: int = 0) -> Term:
    """With `values` for free names, and each binder named by its depth: y0, y1 and so on."""
    if whole.head == "name":
        return values.get(whole.name, whole)
    if is_binder(whole):
        inside = {**values, whole.name: name(f"y{depth}")}
        return Term(whole.head, (renamed(whole.args[0], inside, depth + 1),), f"y{depth}")
    return Term(whole.head, tuple(renamed(arg, values, depth) for arg in whole.args), whole.name)


def body_at(binder: Term, value: Term) -> Term:
    return renamed(binder.args[0], {binder.name: value})


def replaced(whole: Term, part: Term, value: Term) -> Term:
    if whole == part:
        return value
    return Term(whole.head, tuple(replaced(arg, part, value) for arg in whole.args), whole.name)


def with_powers_worked_out(whole: Term) -> Term:
    if whole.head == "^" and all(arg.head == "number" for arg in whole.args):
        return number(power(*(int(arg.name) for arg in whole.args)))
    return Term(whole.head, tuple(map(with_powers_worked_out, whole.args)), whole.name)


def longest_number(whole: Term) -> int:
    own = len(whole.name) if whole.head == "number" else 0
    return max([own, *map(longest_number, whole.args)])


def summands(whole: Term) -> dict[Term, int]:
    """The coefficient of each name, of each part that is not linear, and of `CONSTANT`."""
    if whole.head == "number":
        return {CONSTANT: int(whole.name)}
    if whole.head not in ("+", "-", "neg", "*"):
        return {whole: 1}
    parts = [summands(arg) for arg in whole.args]
    if whole.head == "*":
        for scale, other in (parts, parts[::-1]):
            if scale.keys() == {CONSTANT}:
                return {part: scale[CONSTANT] * times for part, times in other.items()}
        return {whole: 1}
    total: Counter[Term] = Counter()
    for sign, part in zip(
        {"+": (1, 1), "-": (1, -1), "neg": (-1,)}[whole.head], parts, strict=True
    ):
        total.update({each: sign * times for each, times in part.items()})
    return dict(total)


def opaque_parts(*wholes: Term) -> list[Term]:
    """The summands that are neither names nor constants."""
    parts = (part for whole in wholes for part in summands(whole))
    return [part for part in parts if part != CONSTANT and part.head != "name"]


def is_natural(whole: Term) -> bool:
    """It is plainly not negative, given that no name is."""
    return not opaque_parts(whole) and min(summands(whole).values()) >= 0
