"""What a report says of each game in the caller's files: its rules, a table, and its solution."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations, product

from fibnim.api.report_claims import ClaimFile, distinct, rule_of
from fibnim.api.report_solutions import lost_positions, solution_of
from fibnim.claims.verdicts import Result
from fibnim.engines.compiler.tabulate import tabulate
from fibnim.errors import InvalidInput, LimitExceeded, Undecided, Undefined
from fibnim.games.caps import Rule
from fibnim.language.game import Game
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.printing import text_of
from fibnim.language.tree import Call, Name
from fibnim.progress import Progress
from fibnim.report.written.board_rules import BoardRules, NotOnPage
from fibnim.report.written.document import Json
from fibnim.running.rows import Row

_MOST_GAMES, _MOST_PLACES = 50, 1_000
_HEAPS, _SIDES, _FIXED = 144, (41, 21, 13), 7
_TABLE_STEPS = 2_000_000_000
_PAGE_STEPS = 1_000_000
_LARGEST = (10_000, 5_000, 2_000, 1_000, 500, 200, 100, 50, 30, 20, 12, 8, 5, 3)
_LARGEST_MISERE_SUM = 20
_SCANNED = 100
_START = (20, 13, 8, 5, 3)


def games_to_show(
    files: Sequence[ClaimFile], rows: Sequence[Row], names: Sequence[str] | None
) -> list[tuple[ClaimFile, Game]]:
    """`names` are the claims that were asked for, if not all."""
    found = [(file, game) for file in distinct(files) for game in _games(file, rows, names)]
    if len(found) > _MOST_GAMES:
        raise LimitExceeded(f"a report shows at most {_MOST_GAMES} games; choose some with --claim")
    return found


def describe_games(
    found: Sequence[tuple[ClaimFile, Game]],
    results: Sequence[tuple[Row, Result]],
    progress: Progress,
) -> list[Json]:
    rows = [row for row, _ in results]
    described: list[Json] = []
    names = [game.name for _, game in found]
    for done, (file, game) in enumerate(found):
        progress(f"solving {game.name}", done, len(found))
        own = [
            (row, result)
            for row, result in results
            if row.claim.origin == file.label
            and game.name in (each.name for each in row.claim.statement.games)
        ]
        title = f"The game {game.name}" + f" ({done + 1})" * (names.count(game.name) > 1)
        about = _described(game, rule_of(file, rows), own)
        described.append({"title": title, "file": file.label, **about})
    return described


def _games(file: ClaimFile, rows: Sequence[Row], names: Sequence[str] | None) -> list[Game]:
    """Its own, unless only some claims are asked for, and any built-in one that it asks about."""
    games = {} if names else dict(file.theory().games)
    for row in (row for row in rows if row.claim.origin == file.label):
        games |= {game.name: game for game in row.claim.statement.games}
    return [game.with_heaps(2) if game.many else game for game in games.values()]


def _described(game: Game, rule: Rule, results: Sequence[tuple[Row, Result]]) -> Json:
    rules, board, unplayable = BoardRules(rule), None, None
    solution, for_script = solution_of(game, rule, results, rules)
    largest = None if for_script else _largest(game, rule)
    try:
        board = {**rules.game(game), "solution": for_script}
        board |= {"largest": largest, "most_places": _MOST_PLACES}
    except NotOnPage as missing:
        unplayable = f"its moves call {missing}"
    except Undecided:
        unplayable = "its numerals have no short recurrence"
    if (start := _start(game, rule, largest)) is None:
        board, unplayable = None, "no small position has a move"
    if solution is None and (fault := _fault(game, rule)):
        board, unplayable = None, fault
    is_drawable = solution is not None and solution["kind"] != "formula" and not game.splits
    lost = text_of(lost_positions(game))
    # A game of any number of heaps is shown with a name for each.
    is_as_written = game.entry.position in ((), game.position)
    return {
        "name": game.name,
        "about": game.about,
        "position": game.position,
        "given": game.entry.given,
        "moves": game.written_moves if is_as_written else tuple(map(str, game.moves)),
        "octal": game.octal,
        "misere": game.misere,
        "splits": game.splits,
        "factor": str(rule.factor) if game.needs_rule else None,
        "claims": list(dict.fromkeys(row.claim.name for row, _ in results)),
        "solution": solution,
        "automaton": lost if is_drawable else None,
        "table": _table(game, rule),
        "start": start,
        "board": board,
        "unplayable": unplayable,
    }


def _table(game: Game, rule: Rule) -> Json | None:
    """Each of `outcomes` is a row of P, N, and a full stop for what is no position."""
    if len(game.position) == 1:
        grundy = _heap_values(game, rule)
        outcomes = "".join("." if value is None else "N" if value else "P" for value in grundy)
        return {"outcomes": [outcomes], "fixed": [], "grundy": grundy} if grundy else None
    for side in _SIDES[min(len(game.position), 4) - 2 :]:
        with suppress(LimitExceeded):
            return _map(game, rule, side)
    return None


def _map(game: Game, rule: Rule, side: int) -> Json | None:
    """Over the first two numbers, with any others fixed."""
    others = len(game.position) - 2
    depth = _FIXED if others < 4 else 2
    wins, known = tabulate(game.wins, rule, (side, side, *[depth] * others), _TABLE_STEPS)
    counts, lost = known.sum(axis=(0, 1)), (known & (wins == 0)).sum(axis=(0, 1))

    def interest(fixed: tuple[int, ...]) -> tuple[int, ...]:
        """Most positions, and enough P-positions. One near 3, 4, ... is not likely to be dull."""
        distance = sum(abs(n - near) for near, n in enumerate(fixed, 3))
        return int(counts[fixed]), min(int(lost[fixed]), side // 3), -distance

    fixed = max(product(range(depth), repeat=others), key=interest)
    rows = [
        "".join("PN"[wins[x, y, *fixed]] if known[x, y, *fixed] else "." for x in range(side))
        for y in range(side)
    ]
    while rows and not rows[-1].strip("."):
        rows.pop()
    return {"outcomes": rows, "fixed": fixed, "grundy": []} if rows else None


def _heap_values(game: Game, rule: Rule) -> list[int | None]:
    if not (game.splits and game.misere):
        with suppress(LimitExceeded):
            values, known = tabulate(game.grundy, rule, (_HEAPS,), _TABLE_STEPS)
            return [int(v) if is_known else None for v, is_known in zip(values, known, strict=True)]
    model = Model(rule)
    value, options = evaluator(Call(game.grundy, (Name("n"),)), model), game.options(model)
    found: list[int | None] = []
    with suppress(InvalidInput):
        for heap in range(_LARGEST_MISERE_SUM + 1):
            found.append(value({"n": heap}) if options.is_position((heap,)) else None)
    return found


def _largest(game: Game, rule: Rule) -> int:
    """How far a browser can solve it at once, going by the moves of the largest position."""
    width, options = len(game.position), game.options(Model(rule))
    if game.splits and game.misere:
        return _LARGEST_MISERE_SUM // width
    for largest in _LARGEST:
        if (allowed := _PAGE_STEPS // (largest + 1) ** width) < len(game.moves):
            continue
        corners = product((largest, largest - 1, largest // 2, 1), repeat=min(width, 3))
        positions = ((*corner, *corner[-1:] * (width - 3)) for corner in corners)
        with suppress(InvalidInput):
            for position in filter(options.is_position, positions):
                options.of(position, allowed)
            return largest
    return _LARGEST[-1]


def _start(game: Game, rule: Rule, largest: int | None) -> tuple[int, ...] | None:
    """A small position with a choice of moves, if there is one."""
    options, fallback = game.options(Model(rule)), None
    for position in filter(options.is_position, _small_positions(len(game.position), largest)):
        with suppress(InvalidInput):
            if len(found := set(options.of(position))) > 1:
                return position
            fallback = fallback or (position if found else None)
    return fallback


def _fault(game: Game, rule: Rule) -> str | None:
    """What is wrong with a move from one of the least positions, if anything is."""
    options, width = game.options(Model(rule)), len(game.position)
    least = product(range(max(round(_SCANNED ** (1 / width)), 2)), repeat=width)
    try:
        for position in filter(options.is_position, least):
            options.of(position, _SCANNED**2)
    except Undefined as error:
        return str(error)
    except LimitExceeded:
        return None
    return None


def _small_positions(width: int, largest: int | None) -> Iterator[tuple[int, ...]]:
    sizes = [n for n in _START[min(width, 4) // 3 :] if largest is None or n <= largest]
    if width <= len(sizes):
        yield from permutations(sizes, width)
    yield from islice(product(range(min(largest or 30, 30), -1, -1), repeat=width), 5_000)
