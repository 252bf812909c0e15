"""What a rewriting step is, and the pieces that steps are built from."""
# ruff: noqa: RUF001

from dataclasses import dataclass
from functools import reduce

from fibnim.engines.lean.formulas import (
    HOLE,
)
from fibnim.errors import Undecided
from fibnim.kernel.lean.terms import Term, bind, term

SAME, ARITHMETIC = "Iff.rfl", "by omega"


class NoAutomaton(Undecided):
    """Lean's checker has no machine for a part of the claim."""


@dataclass(frozen=True)
class Rewrite:
    """`proof` is a format, whose fields are the `operands`."""

    result: Term
    proof: str
    operands: tuple[Term, ...] = ()


def function_of(whole: Term) -> str:
    """A built-in function's head also names the rule."""
    return whole.head.partition(" ")[0]


def conjunction(*parts: Term) -> Term:
    return reduce(lambda later, part: term("∧", part, later), reversed(parts))


def disjunction(*parts: Term) -> Term:
    return reduce(lambda later, part: term("∨", part, later), reversed(parts))


def over_hole(binder: str, body: Term) -> Term:
    return bind(binder, HOLE.name, body)


def as_function(body: Term) -> Term:
    return over_hole("", body)


def no_machine(part: Term) -> NoAutomaton:
    what = {"*": "a product of variables", "^": "a power"}.get(part.head, f"`{function_of(part)}`")
    return NoAutomaton(f"Lean's checker has no automaton for {what} here")
