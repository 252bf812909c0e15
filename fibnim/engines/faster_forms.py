"""Built-in functions that are quicker as a recursive definition, which compiled code tabulates."""

from functools import lru_cache

from fibnim.language.definedness import requirement
from fibnim.language.parser import parse
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Apply, Tree, apply, substitute, with_children

_MOST_ARGUMENTS = 7


def with_faster_forms(tree: Tree) -> Tree:
    """The same value, and undefined in the same cases."""
    call = with_children(tree, with_faster_forms)
    if not isinstance(call, Apply) or call.op != "shared_wins" or len(call.args) > _MOST_ARGUMENTS:
        return call
    cap, *heaps = call.args
    names = tuple(f"h{place}" for place in range(len(heaps)))
    form = substitute(_shared_wins(names), {"cap": cap, **dict(zip(names, heaps, strict=True))})
    return apply("if", requirement(call), form, call)


@lru_cache(maxsize=8)
def _shared_wins(names: tuple[str, ...]) -> Tree:
    """`least` is the least winning take, or one past every heap, so the table needs no cap."""

    def wins(heaps: str, cap: str) -> str:
        return f"least({heaps}) <= min({cap}, max(0, {heaps}))"

    def after_taking(name: str) -> str:
        return ", ".join(f"{each} - t" if each == name else each for each in names)

    heaps = ", ".join(names)
    takes = " or ".join(f"t <= {n} and not {wins(after_taking(n), 'reply(t)')}" for n in names)
    least = f"min(t for t in count(1) if t > max(0, {heaps}) or {takes})"
    return parse(wins(heaps, "cap"), theory=PRELUDE.define(f"least({heaps})", least))
