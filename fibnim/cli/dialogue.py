"""The conversation of `fibnim play`: showing the counters, and reading what the player types."""

import re
import sys
from collections.abc import Iterator

from fibnim.api.games.taking import Taking
from fibnim.api.playing import Match, span
from fibnim.api.reasons import figure, spaced
from fibnim.api.solutions import Move
from fibnim.cli.output import say, say_pieces
from fibnim.cli.solution_text import NO_HEAPS, heading, move_phrase, working_pieces
from fibnim.errors import InvalidInput
from fibnim.integers import decimal
from fibnim.reading import did_you_mean, quoted

_DRAWN = 100
_ROW = 50
_COMMANDS = {
    **{word: word for word in ("hint", "undo", "pass", "help", "quit")},
    "h": "hint",
    "u": "undo",
    "p": "pass",
    "?": "help",
    "q": "quit",
    "exit": "quit",
}
_NUMBER = r"[-+]?[0-9][^\s]*?"
_MOVE_FORMS = [
    re.compile(rf"(?:take )?{form}")
    for form in (
        rf"(?P<count>{_NUMBER})",
        rf"(?P<count>{_NUMBER}) (?:from )?(?P<heap>both)(?: heaps)?",
        rf"(?P<count>{_NUMBER}) from (?:heap )?(?P<heap>{_NUMBER})",
        rf"(?:heap )?(?P<heap>both|{_NUMBER})[,:]? (?:take )?(?P<count>{_NUMBER})",
    )
]


def converse(match: Match, *, suggest_heaps: bool = False) -> None:
    """Play `match` until it is over, the player quits or the input ends."""
    if hasattr(sys.stdin, "reconfigure"):
        sys.stdin.reconfigure(errors="replace")
    say("\n".join(_welcome(match, suggest_heaps)))
    say("\n".join(_board(match)))
    while match.winner is None:
        if match.mover == "opponent":
            move = match.reply()
            if isinstance(move, Move):
                say(f"The opponent takes {move_phrase(move, len(match.heaps))}.")
            else:
                say(f"The opponent moves to {spaced(move) or NO_HEAPS}.")
        elif not _player_acts(match):
            return
        say("\n".join(_board(match)))
    say(_result(match))


def _player_acts(match: Match) -> bool:
    """Ask until the position changes. False means that the player has left."""
    while (line := _ask(_prompt(match))) is not None:
        command = _COMMANDS.get(line)
        try:
            if command == "quit":
                say("You left the game unfinished.")
                return False
            if command == "help" or not line:
                say(_instructions(match))
            elif command == "hint":
                solution = match.hint()
                say("You can win." if solution.mover_wins else "You lose against perfect play.")
                say_pieces(working_pieces(match._playable, match._position, solution))
            else:
                if command == "undo":
                    match.undo()
                elif command == "pass":
                    match.let_opponent_start()
                else:
                    _take(match, line)
                return True
        except InvalidInput as error:
            say(f"Try again: {error}.")
    say("\nThe input ended, so the game is left unfinished.")
    return False


def _ask(prompt: str) -> str | None:
    say(prompt, end="")
    line = "" if sys.stdin is None else sys.stdin.readline()
    if not line:
        return None
    line = " ".join(line.lstrip("\ufeff").lower().split())
    if not sys.stdin.isatty():
        # Nothing echoes piped input, and the transcript should still read as a game.
        say(line if line.isprintable() else quoted(line))
    return line


def _take(match: Match, line: str) -> None:
    if not _takes_counters(match) and re.match(r"[(\s]*[-+0-9]", line):
        match.move_to(*re.findall(r"[^\s,()]+", line))
        return
    for form in _MOVE_FORMS if _takes_counters(match) else ():
        if found := form.fullmatch(line):
            heap = found.groupdict().get("heap")
            if heap is None and len(match._open_sources()) > 1:
                raise InvalidInput(f"say which heap; type {_move_syntax(match)}")
            if heap is not None and match.caps and len(match.heaps) == 1:
                raise InvalidInput(f"there is only one heap; type {_move_syntax(match)}")
            match.take(found["count"], heap=heap)
            return
    advice = did_you_mean(line, _COMMANDS.values()).replace("did you mean", "perhaps you meant")
    raise InvalidInput(
        f"{quoted(line)} is not a move" + (advice.rstrip("?") or f"; type {_move_syntax(match)}")
    )


def _welcome(match: Match, suggest_heaps: bool) -> Iterator[str]:
    yield heading(match._playable)
    yield from match._playable.introduction(match._position)
    if suggest_heaps and match.game == "fibonacci":
        yield "Other good heaps to start from are 10 and 20, as in `fibnim play 20`."
    if match.winner is None:
        yield _instructions(match)
        if match.mover == "player":
            yield "Who starts? Make the first move, or type pass to let the opponent start."


def _takes_counters(match: Match) -> bool:
    return isinstance(match._playable, Taking)


def _move_syntax(match: Match) -> str:
    if not _takes_counters(match):
        return "the position to move to, with spaces between its numbers"
    if len(match.heaps) == 1:
        return "how many counters to take"
    most = match._most()
    fullest = max(most, key=most.__getitem__)
    heap = fullest[0] + 1
    # An example whose two numbers differ shows which is which.
    take = 2 if heap == 1 and most[fullest] > 1 else 1
    both = ", or 'both 1'" if (0, 1) in most else ""
    return f"the heap's number and then the take: '{heap} {take}', or '{take} from {heap}'{both}"


def _instructions(match: Match) -> str:
    return f"Type {_move_syntax(match)}.\nYou can also type hint, undo, help or quit."


def _prompt(match: Match) -> str:
    if not _takes_counters(match):
        return "Your move (the new position): "
    if len(match.heaps) == 1:
        return f"Your take ({span(match._most()[0,])}): "
    return "Your move (heap, then take): "


def _board(match: Match) -> Iterator[str]:
    yield ""
    heaps, caps = match.heaps, match.caps
    if not _takes_counters(match):
        yield f"Position {' '.join(map(decimal, heaps)) or NO_HEAPS}"
        return
    most = match._most()
    if caps and len(heaps) == 1:
        yield f"Heap {decimal(heaps[0])}, cap {figure(most[0,])}"
        yield from (f"  {row}" for row in _counters(heaps[0]))
        return
    drawn = max(heaps) <= _DRAWN
    number_width = len(str(len(heaps)))
    size_width = len(str(max(heaps))) if drawn else 0
    for place, heap in enumerate(heaps):
        label = f"Heap {place + 1:>{number_width}}: {decimal(heap):>{size_width}}"
        if len(caps) > 1:
            label += f", cap {figure(most[place,]):>{size_width}}"
        rows = _counters(heap) if drawn else []
        yield f"{label}  {rows[0]}" if rows else label
        yield from (f"{' ' * len(label)}  {row}" for row in rows[1:])
    if len(caps) == 1:
        yield f"Cap {figure(max(most.values()))}"


def _counters(heap: int) -> list[str]:
    """Rows of counters in fives, or none if there are too many to count by eye."""
    if heap > _DRAWN:
        return []
    fives = ["o" * min(5, heap - done) for done in range(0, heap, 5)]
    return [" ".join(fives[at : at + _ROW // 5]) for at in range(0, len(fives), _ROW // 5)]


def _result(match: Match) -> str:
    won = match.winner == "player"
    if not _takes_counters(match):
        cause = "No move is left"
    elif match.misere and not any(match.heaps):
        cause = "The last counter is gone, and it loses"
    elif any(match.heaps):
        cause = f"The cap is 0, so {'the opponent' if won else 'you'} cannot move"
    else:
        cause = "The last counter is gone"
    return f"{cause}. {'You win!' if won else 'The opponent wins.'}"
