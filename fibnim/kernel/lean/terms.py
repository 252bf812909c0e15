"""Lean's terms over the integers, and their ordinary notation."""
# ruff: noqa: RUF001

from dataclasses import dataclass
from functools import reduce

from fibnim.integers import decimal


@dataclass(frozen=True)
class Term:
    """`head` is "name", "number", "list", an operator, a binder, or a function to apply.

    `name` is the text of a name or number, or the variable of a binder. The head "constant" is
    for a closed term that is no integer, such as a rule, and its `name` is its text.
    """

    head: str
    args: tuple["Term", ...] = ()
    name: str = ""


def term(head: str, *args: Term | int) -> Term:
    return Term(head, tuple(number(arg) if isinstance(arg, int) else arg for arg in args))


def name(text: str) -> Term:
    return Term("name", name=text)


def constant(text: str) -> Term:
    return Term("constant", name=text)


def number(value: int) -> Term:
    return term("neg", number(-value)) if value < 0 else Term("number", name=decimal(value))


def bind(binder: str, variable: str, *args: Term) -> Term:
    """The variable is bound in the last of the arguments."""
    return Term(binder, args, variable)


def joined(op: str, *parts: Term) -> Term:
    return reduce(lambda later, part: term(op, part, later), reversed(parts))


COMPARISONS = ("=", "≠", "<", "≤", ">", "≥")

_ATOM, _APPLIED = 1024, 1022
# Lean's own precedences: of the operator, and the least that each side may have.
_INFIX = {
    "↔": (20, 21, 21), "→": (25, 26, 25), "∨": (30, 31, 30), "∧": (35, 36, 35),
    **dict.fromkeys(COMPARISONS, (50, 51, 51)),
    **dict.fromkeys("+-", (65, 65, 66)), **dict.fromkeys("*/%", (70, 70, 71)), "^": (75, 76, 75),
}  # fmt: skip


def show(whole: Term, at_least: int = 0) -> str:
    """In brackets, unless it binds at least that tightly.

    >>> show(term("<", term("-", 1, term("-", 2, 3)), term("max", 0, -1)))
    '(1 - (2 - 3) : Int) < (max 0 (-1) : Int)'
    """
    text, level = _shown(whole)
    return text if level >= at_least else f"({text})"


def _shown(whole: Term) -> tuple[str, int]:
    head, args = whole.head, whole.args
    if head in ("name", "number", "constant"):
        return whole.name, _ATOM
    if head in ("∀", "∃"):
        return f"{head} {whole.name} : Int, {show(args[0])}", 0
    if whole.name:
        *ends, body = args
        function = " ".join([head, *(show(arg, _ATOM) for arg in ends)])
        return f"{function} fun {whole.name} : Int => {show(body)}", 0
    if head in _INFIX:
        level, left, right = _INFIX[head]
        # Where nothing says otherwise Lean takes a numeral for a `Nat`, and there 1 - 2 is 0.
        untyped = head in COMPARISONS and _is_numerals(whole)
        first = f"({show(args[0])} : Int)" if untyped else show(args[0], left)
        return f"{first} {head} {show(args[1], right)}", level
    match head:
        case "neg":
            return f"-{show(args[0], _ATOM)}", 65
        case "¬":
            return f"¬ {show(args[0], _APPLIED)}", 40
        case "list":
            return f"[{', '.join(map(show, args))}]", _ATOM
        case "if" | "if-prop":
            text = "if {} then {} else {}".format(*(show(arg, 1) for arg in args))
            return f"({text} : Int)" if head == "if" else f"({text})", _ATOM
    text = " ".join([head, *(show(arg, _ATOM) for arg in args)])
    if head in ("min", "max") and _is_numerals(whole):
        return f"({text} : Int)", _ATOM
    return text, _APPLIED if args else _ATOM


def _is_numerals(whole: Term) -> bool:
    plain = whole.head in _INFIX or whole.head in ("number", "neg", "min", "max")
    return plain and all(map(_is_numerals, whole.args))
