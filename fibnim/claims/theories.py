"""Building a theory from definitions and games that come in any order."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded, located
from fibnim.language.game import GameEntry
from fibnim.language.games import read_entry, read_game
from fibnim.language.theory import Theory, read_head
from fibnim.reading import quoted


@dataclass(frozen=True, eq=False)
class Addition:
    """Something that gives a theory `names`, and is written with `text`. `where` is for errors."""

    where: str
    names: tuple[str, ...]
    text: str
    add_to: Callable[[Theory], Theory]
    own_variables: tuple[str, ...] = ()
    is_constant: bool = False


def definition(head: str, text: str, where: str) -> Addition:
    with located(where):
        name, parameters = read_head(head)
    return Addition(
        where, (name,), str(text), lambda t: t.define(head, text), parameters, not parameters
    )


def game(written: Mapping[str, object] | GameEntry, where: str) -> Addition:
    with located(where):
        entry = written if isinstance(written, GameEntry) else read_entry(written)
    return Addition(
        where,
        (f"{entry.name}_wins", f"{entry.name}_grundy"),
        "\n".join([*entry.moves, entry.given or "", *entry.measure]),
        lambda theory: theory.with_game(read_game(entry, theory)),
        entry.position,
    )


def read_definitions(define: object) -> list[Addition]:
    """From texts `NAME(ARGS) = EXPR`, or a mapping from `NAME(ARGS)` to `EXPR`."""
    if isinstance(define, Mapping):
        return [definition(h, text, f"the definition {quoted(h)}") for h, text in define.items()]
    found = []
    many = isinstance(define, Iterable) and not isinstance(define, str)
    for text in define if many and isinstance(define, Iterable) else [define]:
        parts = isinstance(text, str) and re.fullmatch(r"([^=]*?):?=(?!=)(.*)", text, re.DOTALL)
        if not parts:
            raise InvalidInput(
                f"cannot read the definition {quoted(text)}; write one like 'double(n) = 2*n'"
            )
        found.append(definition(parts[1], parts[2], f"the definition {quoted(parts[1].strip())}"))
    return found


def extended(theory: Theory, additions: Sequence[Addition]) -> Theory:
    if len(additions) > limits.DEFINITIONS:
        raise LimitExceeded(f"there are at most {limits.DEFINITIONS} definitions; drop some")
    homes = {name: each for each in reversed(additions) for name in each.names}
    needs = {each: _needed(each, homes) for each in additions}
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise InvalidInput(
            f"{cycle[0].where}: the definitions form a cycle, "
            f"{' -> '.join(each.names[0] for each in cycle)}; a definition may call itself, so "
            "merge them into one with an extra argument"
        ) from None
    for each in order:
        with located(each.where):
            theory = each.add_to(theory)
    return theory


def _needed(addition: Addition, homes: Mapping[str, Addition]) -> list[Addition]:
    words = re.findall(r"\b([A-Za-z]\w*)\s*(\(?)", re.sub(r"#.*", "", addition.text))
    return [
        homes[name]
        for name, called in words
        if name in homes
        and name not in addition.names
        and (called or (homes[name].is_constant and name not in addition.own_variables))
    ]
