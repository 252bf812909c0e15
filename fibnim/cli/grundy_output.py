"""What `fibnim grundy` prints."""

from collections.abc import Iterable
from itertools import chain

from fibnim.api.grundy import every_value, heap_values, position_value
from fibnim.cli.output import progress_bar, say, say_json, say_pieces
from fibnim.cli.tabular import game_json
from fibnim.games.caps import Rule
from fibnim.games.rules import opening
from fibnim.integers import brief, decimal


def say_position(rule: Rule, heap: int, cap: int, *, json: bool) -> None:
    with progress_bar() as progress:
        value = position_value(rule, heap, cap, progress)
    if json:
        say_json({**game_json(rule), "heap": str(heap), "cap": decimal(cap), "grundy": value})
    else:
        say(f"Heap {brief(heap)}, cap {brief(cap)}, {rule.title}: the Grundy value is {value}.")


def say_column(rule: Rule, max_heap: int, cap: int | None) -> None:
    with progress_bar() as progress:
        values = heap_values(rule, max_heap, cap, progress)
    _say_csv(
        (heap, opening(heap)[1] if cap is None else min(cap, heap), value)
        for heap, value in enumerate(values)
    )


def say_every_cap(rule: Rule, max_heap: int) -> None:
    value = every_value(rule, max_heap)
    _say_csv((n, q, value(n, q)) for n in range(max_heap + 1) for q in range(n + 1))


def _say_csv(rows: Iterable[tuple[int, int, int]]) -> None:
    say_pieces(chain(["heap,cap,grundy\n"], (f"{n},{q},{value}\n" for n, q, value in rows)))
