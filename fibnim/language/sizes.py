"""Refusing at once an expression that is too large to work with."""

from collections.abc import Mapping
from contextlib import suppress

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import sources
from fibnim.language.printing import text_of
from fibnim.language.tree import Call, Name, Tree, children, free_names, has_loop
from fibnim.reading import quoted


def require_modest(tree: Tree) -> None:
    _written_out(tree, {})
    _require_small_constants(tree)


def _written_out(tree: Tree, arguments: Mapping[str, tuple[int, int]]) -> tuple[int, int]:
    """The parts and the depth that `tree` has once its definitions are put in."""
    if isinstance(tree, Name):
        return arguments.get(tree.name, (1, 1))
    below = [_written_out(child, arguments) for child in children(tree)]
    if isinstance(tree, Call) and (body := tree.function.body) is not None:
        given = () if tree.function.recursive else zip(tree.function.parameters, below, strict=True)
        below.append(_written_out(body, dict(given)))
    parts, depth = 1 + sum(part for part, _ in below), 1 + max((d for _, d in below), default=0)
    if parts > limits.UNFOLDED_PARTS or depth > limits.UNFOLDED_DEPTH:
        raise LimitExceeded(
            f"with its definitions written out, an expression has at most "
            f"{limits.UNFOLDED_PARTS:,} parts and nests at most {limits.UNFOLDED_DEPTH} deep; "
            "use fewer calls, or a recursive definition"
        )
    return parts, depth


def _require_small_constants(tree: Tree) -> None:
    if free_names(tree) or sources(tree) or has_loop(tree):
        for child in children(tree):
            _require_small_constants(child)
        return
    try:
        with suppress(Undefined):
            evaluate(tree, None, {})
    except LimitExceeded as error:
        raise LimitExceeded(f"in {quoted(text_of(tree))}: {error}; use smaller numbers") from None
