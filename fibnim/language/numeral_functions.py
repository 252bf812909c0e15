"""The functions that read numerals, bound to a numeration in place of the rule's own.

The numeration is in the tree, so the tree means the same under every rule, wherever it is sent.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from fibnim.errors import InvalidInput
from fibnim.language.functions import FUNCTIONS
from fibnim.language.tree import (
    Apply,
    Call,
    Function,
    Kind,
    Source,
    Tree,
    Value,
    functions_of,
    with_definitions,
)
from fibnim.numerals.numeration import Numeration
from fibnim.numerals.patterns import Pattern
from fibnim.reading import quoted


@dataclass(frozen=True, eq=False, kw_only=True)
class NumeralFunction(Function):
    """The built-in function of this name, in `numeration`."""

    numeration: Numeration


@dataclass(frozen=True, eq=False, kw_only=True)
class Matches(Function):
    """The numeral fits `pattern`, in `numeration` or else in the rule's numerals."""

    pattern: Pattern
    numeration: Numeration | None


@dataclass(frozen=True)
class _InNumeration:
    name: str
    numeration: Numeration

    def __call__(self, _: object, *args: int) -> Value:
        value = FUNCTIONS[self.name].value
        assert value is not None
        # Such a function asks its model for nothing but `numerals`.
        return value(self.numeration, *args)


@dataclass(frozen=True)
class _Fits:
    pattern: Pattern
    numeration: Numeration | None

    def __call__(self, model: Any, number: int) -> bool:
        return self.pattern.fits((self.numeration or model).numerals.figures(number))


@lru_cache(maxsize=256)
def numeral_function(name: str, numeration: Numeration) -> NumeralFunction:
    plain = FUNCTIONS[name]
    return NumeralFunction(
        name,
        plain.parameters,
        plain.kind,
        value=_InNumeration(name, numeration),
        domain=plain.domain,
        least=plain.least,
        numeration=numeration,
    )


@lru_cache(maxsize=256)
def matching(pattern: Pattern, numeration: Numeration | None = None) -> Matches:
    return Matches(
        "matches",
        ("heap",),
        Kind.TRUTH,
        value=_Fits(pattern, numeration),
        domain="heap >= 0",
        source=Source.NUMERALS if numeration is None else Source.ARITHMETIC,
        pattern=pattern,
        numeration=numeration,
    )


def in_numeration(tree: Tree, numeration: Numeration | None) -> Tree:
    """The tree and its definitions, reading `numeration`. A game's moves are left as they are."""

    def bound(node: Tree) -> Tree:
        match node:
            case Apply(op, args) if op in FUNCTIONS and FUNCTIONS[op].source is Source.NUMERALS:
                return Call(numeral_function(op, numeration), args) if numeration else node
            case Call(Matches(pattern=pattern, numeration=None), args):
                _require_figures(pattern, numeration)
                return Call(matching(pattern, numeration), args)
        return node

    changed = with_definitions(tree, bound)
    return changed if numeration else tree


def numeration_of(*trees: Tree) -> Numeration | None:
    """The one that the trees are bound to, if they read any but the rule's."""
    bound = (f.numeration for f in functions_of(*trees) if isinstance(f, NumeralFunction | Matches))
    return next(filter(None, bound), None)


def _require_figures(pattern: Pattern, numeration: Numeration | None) -> None:
    largest = numeration.largest_figure if numeration else 1
    if pattern.named > largest:
        where = numeration.title if numeration else "a rule's numerals"
        raise InvalidInput(
            f"the pattern {quoted(pattern.text)} has the figure {pattern.named:x}, and in {where} "
            f"the figures are 0 to {largest:x}; mend it, or name another numeration"
        )
