"""A game against a perfect opponent, with no input or output of its own."""

from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING, Literal, TypeAlias, cast

from fibnim.api.games.choosing import choose_game
from fibnim.api.games.playable import Playable, Position
from fibnim.api.games.taking import Taking
from fibnim.api.inputs import FactorLike, SizeLike
from fibnim.api.reasons import figure, spaced
from fibnim.api.solutions import (
    AnySolution,
    GameSolution,
    Move,
    Solution,
    Source,
    move_from,
    source_of,
)
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.reading import quoted, read_integer, read_size

if TYPE_CHECKING:
    from fibnim.api.games.general import AnyGame

Side: TypeAlias = Literal["player", "opponent"]

_SIDES: dict[str, Side] = {
    "player": "player",
    "me": "player",
    "human": "player",
    "opponent": "opponent",
    "computer": "opponent",
}
_OTHER: dict[Side, Side] = {"player": "opponent", "opponent": "player"}


@dataclass(frozen=True)
class _Turn:
    position: Position
    mover: Side


class Match:
    """A game in progress between the player, who calls `take`, and the opponent. See `play`.

    In an octal game, or one from a file, the player calls `move_to` instead.
    """

    def __init__(self, game: Playable, start: _Turn) -> None:
        self._playable = game
        self._turns = [start]

    @property
    def game(self) -> str:
        return self._playable.name

    @property
    def misere(self) -> bool:
        return self._playable.misere

    @property
    def heaps(self) -> tuple[int, ...]:
        """The heaps, or the whole position of a game from a file."""
        game = self._playable
        return game.heaps(self._position) if isinstance(game, Taking) else self._position

    @property
    def caps(self) -> tuple[int, ...]:
        """The one cap in force, or one for each heap of a sum, or none."""
        return self._playable.caps(self._position) if isinstance(self._playable, Taking) else ()

    @property
    def cap(self) -> int | None:
        """The most that the mover may take, heap permitting, in a game that has one cap."""
        return self.caps[0] if len(self.caps) == 1 else None

    @property
    def mover(self) -> Side:
        """Whose turn it is."""
        return self._turns[-1].mover

    @property
    def winner(self) -> Side | None:
        """Who has won, or None while a move is left."""
        if self._playable.can_move(self._position):
            return None
        return self.mover if self._playable.has_won(self._position) else _OTHER[self.mover]

    @property
    def _position(self) -> Position:
        return self._turns[-1].position

    def hint(self) -> AnySolution:
        """The position, solved for whoever is to move."""
        return self._playable.solve(self._position)

    def take(self, count: SizeLike, *, heap: int | str | None = None) -> Move:
        """Make the player's move. `heap` counts from 1, or is "both" where the rules allow it.

        An illegal move raises `InvalidInput`, which says why, and changes nothing.
        """
        self._require_turn("player")
        move = Move(read_size(count, "the take", least=1), self._read_heap(heap))
        self._require_legal(move)
        self._make(move)
        return move

    def move_to(self, *position: SizeLike) -> None:
        """Make the player's move by naming the position, or all the heaps, that it leaves."""
        game = self._general()
        self._require_turn("player")
        self._turns.append(_Turn(game.moved_to(self._position, position), "opponent"))

    def reply(self) -> Move | Position:
        """Make the opponent's move: the largest take that wins, or else a single counter.

        Where a move is a position, it returns that: the least that wins, or else the greatest.
        """
        self._require_turn("opponent")
        solution = self.hint()
        if isinstance(solution, GameSolution):
            if solution.winning_moves:
                target = solution.winning_moves[0]
            elif solution.mover_wins:
                raise LimitExceeded("the opponent can win, but finds no move; use smaller heaps")
            else:
                target = self._general().greatest_move(self._position)
            self._turns.append(_Turn(target, "player"))
            return target
        if isinstance(solution, Solution):
            winning = tuple(map(Move, solution.winning_takes))
        else:
            winning = solution.moves
        heaps = self.heaps
        fullest = max(self._open_sources(), key=lambda source: min(heaps[at] for at in source))
        move = max(winning, key=lambda move: move.take, default=move_from(fullest, 1))
        self._make(move)
        return move

    def let_opponent_start(self) -> None:
        """Hand the first move to the opponent."""
        if len(self._turns) > 1 or self.mover != "player":
            raise InvalidInput("only the first move of a game can be passed; take some counters")
        self._require_turn("player")
        self._turns.append(replace(self._turns[0], mover="opponent"))

    def undo(self) -> None:
        """Take back the player's last move or pass, and any reply to it."""
        for index in reversed(range(len(self._turns) - 1)):
            if self._turns[index].mover == "player":
                del self._turns[index + 1 :]
                return
        raise InvalidInput("there is nothing to undo, as you have not moved yet")

    def __repr__(self) -> str:
        caps = f", cap{'s' * (len(self.caps) > 1)} {spaced(self.caps)}" if self.caps else ""
        state = f"the {self.winner} has won" if self.winner else f"the {self.mover} to move"
        return f"<Match: {self.game} {spaced(self.heaps)}{caps}, {state}>"

    def _most(self) -> dict[Source, int]:
        return self._taking().most(self._position)

    def _open_sources(self) -> list[Source]:
        return [source for source, most in self._most().items() if most]

    def _taking(self) -> Taking:
        if not isinstance(self._playable, Taking):
            raise InvalidInput(f"a move in the game {self.game} is a position; call move_to()")
        return self._playable

    def _general(self) -> "AnyGame":
        if isinstance(self._playable, Taking):
            raise InvalidInput(f"a move in {self._playable.title} is a take; call take()")
        return cast("AnyGame", self._playable)

    def _make(self, move: Move) -> None:
        position = self._taking().after(self._position, source_of(move), move.take)
        self._turns.append(_Turn(position, _OTHER[self.mover]))

    def _require_turn(self, side: Side) -> None:
        if self.winner is not None:
            raise InvalidInput(f"the game is over, and the {self.winner} has won; undo or restart")
        if self.mover != side:
            call = "take()" if self.mover == "player" else "reply()"
            raise InvalidInput(f"it is the {self.mover}'s turn; call {call}")

    def _read_heap(self, heap: int | str | None) -> int | Literal["both"]:
        sources = self._most()
        if heap is None:
            first, *others = self._open_sources()
            if others:
                raise InvalidInput("more than one heap has counters; say which to take from")
            return first[0] + 1
        if heap == "both":
            if (0, 1) not in sources:
                raise InvalidInput(f"a move in {self._playable.title} takes from one heap only")
            return "both"
        number = read_integer(heap, "the heap's number")
        if (number - 1,) not in sources:
            known = f"1 to {len(self.heaps)}" if len(self.heaps) > 1 else "1"
            raise InvalidInput(f"there is no heap {figure(number)}; choose heap {known}")
        return number

    def _require_legal(self, move: Move) -> None:
        source, heaps = source_of(move), self.heaps
        most, held = self._most()[source], min(heaps[place] for place in source)
        if move.take <= most:
            return
        if move.heap == "both":
            name = "the smaller heap"
        else:
            name = f"heap {move.heap}" if len(heaps) > 1 else "the heap"
        if most == 0:
            state = "has a cap of 0" if held else "is empty"
            raise InvalidInput(f"{name} {state}; take from the heaps that have counters")
        if most == held:
            cause = f"{name} has only {figure(held)}"
        elif heaps == (move.take,) == (most + 1,) and self._position == self._turns[0].position:
            cause = "the first move may not take the whole heap"
        else:
            cause = f"the cap is {figure(most)}"
        raise InvalidInput(f"{cause}; take {span(most)}")


def span(most: int) -> str:
    """The takes from 1 to `most`, for a sentence."""
    return "1" if most == 1 else f"1 to {figure(most)}"


def play(
    *heaps: SizeLike | tuple[SizeLike, SizeLike],
    game: str | PathLike[str] = "fibonacci",
    factor: FactorLike | None = None,
    rule: str | None = None,
    cap: SizeLike | None = None,
    after: SizeLike | None = None,
    misere: bool = False,
    first: str = "player",
) -> Match:
    """Start any game that `solve_game` takes. `first` is "player" or "opponent".

    With no heaps a built-in game starts from a small position. The rest is as in `solve_game`.

    >>> match = play(10)
    >>> match.take(1), match.reply()
    (Move(take=1, heap=1), Move(take=1, heap=1))
    >>> match
    <Match: fibonacci 8, cap 2, the player to move>
    """
    chosen = choose_game(game, factor=factor, rule=rule, cap=cap, after=after, misere=misere)
    position = chosen.position(heaps or chosen.start, cap, after)
    mover = _SIDES.get(str(first).lower())
    if mover is None:
        raise InvalidInput(f"{quoted(first)} cannot move first; choose player or opponent")
    match = Match(chosen, _Turn(position, mover))
    # Heaps only shrink, so a game past a limit is refused now and never halfway through.
    match.hint()
    _ = match.winner
    return match
