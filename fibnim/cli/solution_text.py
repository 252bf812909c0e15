"""A solved position as text. It comes in pieces, since it can run to hundreds of megabytes."""

from collections.abc import Iterator, Sequence

from fibnim.api.games.playable import Playable, Position
from fibnim.api.games.taking import Taking
from fibnim.api.reasons import FEW_HEAPS, figure, spaced
from fibnim.api.solutions import (
    AnySolution,
    GameSolution,
    HeapsSolution,
    Move,
    Solution,
    heaps_after,
)
from fibnim.cli.output import joined
from fibnim.integers import decimal
from fibnim.numerals.decimals import DecimalNumeral

NO_HEAPS = "(no heaps)"
_LIST_WIDTH = 1_000


def heading(game: Playable) -> str:
    if isinstance(game, Taking):
        ending = f"the last counter {'loses' if game.misere else 'wins'}"
    else:
        ending = f"a player with no move {'wins' if game.misere else 'loses'}"
    return f"{game.title}, {'misère' if game.misere else 'normal'} play: {ending}."


def move_phrase(move: Move, heap_count: int) -> str:
    if move.heap == "both":
        return f"{decimal(move.take)} from both heaps"
    return decimal(move.take) + (f" from heap {move.heap}" if heap_count > 1 else "")


def take_texts(solution: Solution) -> Iterator[str]:
    """Every winning take, in full."""
    numeral = solution.misere_numeral if solution.misere else solution.numeral
    if numeral is None or not solution.winning_takes:
        return map(str, solution.winning_takes)
    return DecimalNumeral(solution._rule, numeral).tails(solution.winning_takes)


def text_pieces(
    game: Playable, position: Position, solution: AnySolution, *, full: bool
) -> Iterator[str]:
    outcome = "wins" if solution.mover_wins else "loses"
    yield f"{heading(game)}\n{_position(solution, full)}: the mover {outcome}.\n"
    yield from working_pieces(game, position, solution, full=full)
    if isinstance(solution, Solution) and solution.note:
        yield f"{solution.note}\n"


def working_pieces(
    game: Playable, position: Position, solution: AnySolution, *, full: bool = False
) -> Iterator[str]:
    """The winning moves, the figures that decide them, and the reason."""
    if isinstance(solution, Solution):
        yield from _takes(solution, full)
        yield from _numeral(solution, full)
    elif isinstance(solution, HeapsSolution):
        yield from _moves(solution, full)
    else:
        yield from _targets(solution, full)
    yield from game.working(position, full)
    yield f"Why: {solution.reason}\n"


def _position(solution: AnySolution, full: bool) -> str:
    if isinstance(solution, Solution):
        return f"Heap {figure(solution.heap)}, cap {figure(solution.cap)}"
    if isinstance(solution, GameSolution):
        return f"Position {spaced(solution.position)}"
    heaps, caps = solution.heaps, solution.caps
    if len(heaps) > FEW_HEAPS and not full:
        return f"{len(heaps):,} heaps" + (f", cap {spaced(caps)}" if len(caps) == 1 else "")
    listed = f"Heap{'s' * (len(heaps) > 1)} {spaced(heaps)}"
    return listed + (f", cap{'s' * (len(caps) > 1)} {spaced(caps)}" if caps else "")


def _fitting(values: Sequence[int]) -> int:
    """How many of `values` fit a short list. The first always does, so a move is always exact."""
    width = 0
    for count, value in enumerate(values):
        width += value.bit_length() // 3 + 3
        if count and width > _LIST_WIDTH:
            return count
    return len(values)


def _takes(solution: Solution, full: bool) -> Iterator[str]:
    takes = solution.winning_takes
    yield "Winning takes: " if takes else "Winning takes: none"
    if full:
        yield from joined(", ", take_texts(solution))
    else:
        shown = _fitting(takes)
        yield ", ".join(map(decimal, takes[:shown]))
        if shown < len(takes):
            yield f" and {len(takes) - shown:,} more (`solve --full` lists them)"
    yield "\n"


def _numeral(solution: Solution, full: bool) -> Iterator[str]:
    numeral = solution.misere_numeral if solution.misere else solution.numeral
    if not numeral:
        return
    label = "Numeral of the heap less one" if solution.misere else "Numeral"
    total = solution.heap - solution.misere
    yield f"{label}: {(decimal if full else figure)(total)} = "
    if full:
        yield from joined(" + ", DecimalNumeral(solution._rule, numeral).terms())
    elif _fitting((0, *numeral)) > len(numeral):
        yield " + ".join(map(decimal, numeral))
    else:
        ends = [figure(numeral[0]), "...", *map(figure, numeral[-3:])]
        yield " + ".join(ends if len(numeral) > 4 else map(figure, numeral))
        terms = f"{len(numeral):,} term{'s' * (len(numeral) > 1)}"
        yield f" ({terms}; `solve --full` prints every place)"
    yield "\n"


def _moves(solution: HeapsSolution, full: bool) -> Iterator[str]:
    heaps = solution.heaps
    yield "Winning moves:\n" if solution.moves else "Winning moves: none\n"
    for move in solution.moves:
        yield f"  take {move_phrase(move, len(heaps))}"
        if len(heaps) <= FEW_HEAPS:
            left = map(decimal if full else figure, heaps_after(heaps, move))
            yield f", leaving {' '.join(left)}"
        yield "\n"


def _targets(solution: GameSolution, full: bool) -> Iterator[str]:
    targets, width, shown = solution.winning_moves, 0, 0
    yield "Winning moves:\n" if targets or not solution.complete else "Winning moves: none\n"
    while shown < len(targets) and (full or width <= _LIST_WIDTH):
        yield (line := f"  to {' '.join(map(decimal, targets[shown])) or NO_HEAPS}\n")
        width, shown = width + len(line), shown + 1
    if shown < len(targets):
        yield f"  and {len(targets) - shown:,} more (`solve --full` lists them)\n"
    if not solution.complete:
        yield f"  {'and perhaps others' if targets else 'some'}, past the limit on listing moves\n"
    if solution.grundy and len(solution.grundy) > 1 and (full or len(solution.grundy) <= FEW_HEAPS):
        yield f"Grundy values: {spaced(solution.grundy)}\n"
