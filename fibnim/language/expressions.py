"""Reading someone's expression in a theory."""

from fibnim.errors import InvalidInput
from fibnim.language.numeral_functions import in_numeration
from fibnim.language.parser import parse
from fibnim.language.sizes import require_modest
from fibnim.language.theory import PRELUDE, Theory
from fibnim.language.tree import Kind, Tree
from fibnim.reading import quoted


def read_expression(text: str, kind: Kind | None, theory: Theory | None = None) -> Tree:
    if not isinstance(text, str):
        raise InvalidInput(f"an expression is text, not {quoted(text)}; put it in quotes")
    theory = theory or PRELUDE
    tree = in_numeration(parse(text, kind, theory=theory), theory.numeration)
    require_modest(tree)
    return tree
