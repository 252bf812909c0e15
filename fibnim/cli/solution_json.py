"""A solved position as one JSON document, written in pieces so that it never sits in memory."""

import json
from collections.abc import Iterable, Iterator, Sequence

from fibnim.api.games.playable import Playable, Position
from fibnim.api.solutions import (
    AnySolution,
    GameSolution,
    HeapsSolution,
    Solution,
    is_listable,
    source_of,
)
from fibnim.cli.output import JSON_FORMAT, joined
from fibnim.cli.solution_text import take_texts
from fibnim.integers import decimal
from fibnim.numerals.decimals import DecimalNumeral


def json_pieces(game: Playable, position: Position, solution: AnySolution) -> Iterator[str]:
    if isinstance(solution, Solution):
        fields = _take_away(solution)
    else:
        fields = _heaps(solution) if isinstance(solution, HeapsSolution) else _written(solution)
        fields |= {**game.figures(position), "reason": solution.reason}
    yield f'{{\n  "format": {JSON_FORMAT}'
    for key, value in fields.items():
        yield f',\n  "{key}": '
        if isinstance(value, Iterator):
            yield "["
            yield from joined(", ", value)
            yield "]"
        else:
            yield json.dumps(value)
    yield "\n}\n"


# In the tables below, an iterator stands for a list whose items are already JSON.
def _take_away(solution: Solution) -> dict[str, object]:
    def terms(numeral: Sequence[int] | None) -> Iterator[str] | None:
        if numeral is None:
            return None
        return _strings(DecimalNumeral(solution._rule, numeral).terms())

    return {
        "game": "fibonacci",
        "factor": None if solution.factor is None else decimal(solution.factor),
        "rule": solution.rule,
        "heap": decimal(solution.heap),
        "cap": decimal(solution.cap),
        "misere": solution.misere,
        "mover_wins": solution.mover_wins,
        "winning_takes": _strings(take_texts(solution)),
        "numeral": terms(solution.numeral),
        "misere_numeral": terms(solution.misere_numeral),
        "reason": solution.reason,
        "note": solution.note,
    }


def _heaps(solution: HeapsSolution) -> dict[str, object]:
    moves = (
        f'{{"take": "{decimal(move.take)}", "heap": {json.dumps(move.heap)}}}'
        for move in solution.moves
    )
    return {
        "game": solution.game,
        "heaps": [decimal(heap) for heap in solution.heaps],
        "misere": solution.misere,
        "mover_wins": solution.mover_wins,
        "winning_moves": _positions(solution) if is_listable(solution) else None,
        "moves": moves,
    }


def _written(solution: GameSolution) -> dict[str, object]:
    return {
        "game": solution.game,
        "position": [decimal(number) for number in solution.position],
        "misere": solution.misere,
        "mover_wins": solution.mover_wins,
        "winning_moves": [list(map(decimal, target)) for target in solution.winning_moves],
        "complete": solution.complete,
        "grundy": None if solution.grundy is None else list(map(decimal, solution.grundy)),
    }


def _positions(solution: HeapsSolution) -> Iterator[str]:
    """Each position moved to. A heap that a move leaves alone is converted to text only once."""
    heaps = solution.heaps
    before = list(_strings(map(decimal, heaps)))
    for move in solution.moves:
        after = before.copy()
        for index in source_of(move):
            after[index] = f'"{decimal(heaps[index] - move.take)}"'
        yield f"[{', '.join(after)}]"


def _strings(numbers: Iterable[str]) -> Iterator[str]:
    return (f'"{number}"' for number in numbers)
