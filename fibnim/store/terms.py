"""A proof's terms, in the claim language.

A proof may speak of a built-in function beside a user's variable or definition of the same name.
So a built-in constant is written `_lag`, any other function `_f`, and `has_value(f)` `defined_f`.
"""

import ast
from contextlib import suppress
from dataclasses import replace

from fibnim.errors import InvalidInput
from fibnim.language.definedness import has_value
from fibnim.language.functions import FUNCTIONS
from fibnim.language.numeral_functions import Matches, in_numeration
from fibnim.language.parser import Reader
from fibnim.language.printing import text_of
from fibnim.language.theory import Theory
from fibnim.language.tree import (
    Apply,
    Call,
    ConstantTable,
    Function,
    HasValue,
    Kind,
    Name,
    Tree,
    with_children,
)
from fibnim.reading import quoted

# Definitions are written out in a proof, so its terms may be larger than any claim.
_LONGEST, _DEEPEST, _MOST_PARTS = 200_000, 150, 40_000
_CONSTANTS = {f"_{name}": each for name, each in FUNCTIONS.items() if not each.parameters}
_DEFINED = "defined"


def term_text(tree: Tree) -> str:
    return text_of(_labelled(tree))


def read_term(text: str, theory: Theory, kind: Kind | None = None) -> Tree:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if len(text) <= _LONGEST and text.isascii():
            return _read(ast.parse(text, mode="eval").body, text, theory, kind)
    raise InvalidInput(f"a term of a proof by induction is damaged at {quoted(text)}")


def _labelled(tree: Tree) -> Tree:
    match tree := with_children(tree, _labelled):
        case Apply(constant, ()):
            return Name(f"_{constant}")
        case Call(function, args) if not isinstance(function, ConstantTable | Matches):
            return Call(Function(_label(function), function.parameters, function.kind), args)
    return tree


def _label(function: Function) -> str:
    return _DEFINED + _label(function.of) if isinstance(function, HasValue) else f"_{function.name}"


def _read(syntax: ast.expr, text: str, theory: Theory, kind: Kind | None) -> Tree:
    functions = {**FUNCTIONS, **_CONSTANTS}
    names = []
    for node in ast.walk(syntax):
        match node:
            case ast.Call(ast.Name(label) as head, args) if label.startswith(("_", _DEFINED)):
                head.id = f"{label}_{len(args)}"
                functions[head.id] = _function(label, len(args), theory)
            case ast.Name(name) if name not in _CONSTANTS:
                names.append(name)
    reader = Reader(text, functions, tuple(names), deepest=_DEEPEST, most_parts=_MOST_PARTS)
    return _bound(reader.read(syntax, kind), theory)


def _function(label: str, count: int, theory: Theory) -> Function:
    if label.startswith(_DEFINED):
        if (function := _function(label.removeprefix(_DEFINED), count, theory)).recursive:
            return has_value(function)
    elif (known := theory.functions.get(name := label[1:])) is not None:
        call = Apply(name) if known is FUNCTIONS.get(name) else Call(known.called_with(count))
        if isinstance(bound := in_numeration(call, theory.numeration), Call):
            return bound.function
    raise InvalidInput(f"a proof by induction uses {quoted(label)}, which is not defined")


def _bound(tree: Tree, theory: Theory) -> Tree:
    """A pattern reads the claim's numeration."""
    tree = with_children(tree, lambda child: _bound(child, theory))
    if isinstance(tree, Call) and isinstance(tree.function, Matches):
        pattern = in_numeration(Call(tree.function), theory.numeration)
        assert isinstance(pattern, Call)
        return replace(pattern, args=tree.args)
    return tree
