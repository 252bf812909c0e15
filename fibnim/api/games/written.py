"""A game from a claim file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike

from fibnim.api.games.playable import Playable
from fibnim.api.inputs import SizeLike
from fibnim.api.position_inputs import read_heap
from fibnim.api.solutions import GameSolution
from fibnim.claims.files import read_theory
from fibnim.engines.games.written import WrittenSolver
from fibnim.errors import InvalidInput
from fibnim.games.game import Game, Position
from fibnim.language.games import WrittenGame
from fibnim.reading import did_you_mean, printable, quoted


@dataclass(frozen=True)
class FileGame(Playable):
    game: WrittenGame

    options = ("factor", "rule")

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def title(self) -> str:
        return f"The game {self.name}" + f" ({self.rule.title})" * self._solver.needs_rule

    @property
    def rules(self) -> Game:
        return self._solver.rules

    @cached_property
    def _solver(self) -> WrittenSolver:
        return WrittenSolver(self.game, self.rule)

    def position(
        self, numbers: Sequence[object], cap: SizeLike | None = None, after: SizeLike | None = None
    ) -> Position:
        names = self.game.position
        if len(numbers) != len(names):
            raise InvalidInput(
                f"a position of the game {self.name} has {len(names)} number(s), not "
                f"{len(numbers)}; give {' and '.join(names)}"
            )
        given = zip(numbers, names, strict=True)
        return tuple(read_heap(number, name, self.rule) for number, name in given)

    def refusal(self, option: str) -> str:
        remedy = "write misere = true there" if option == "misere" else "give the whole position"
        return f"the game {self.name} has its rules in its file; leave out '{option}', and {remedy}"

    def solve(self, position: Position) -> GameSolution:
        found = self._solver.solve(position)
        if found.moves:
            reason = f"By {found.method}, each winning move leaves a lost position."
        elif found.mover_wins:
            reason = "No move is left, and in misère play a player who cannot move wins."
        else:
            reason = f"By {found.method}, no move leaves a lost position."
        return GameSolution(
            self.name, position, self.misere, found.mover_wins, found.moves, found.complete, reason
        )

    def introduction(self, position: Position) -> Iterator[str]:
        yield f"From ({', '.join(self.game.position)}) a move goes to:"
        yield from (f"  {move}" for move in self.game.written_moves)

    def figures(self, position: Position) -> dict[str, object]:
        rule = self.rule_fields() if self._solver.needs_rule else {}
        return {"names": list(self.game.position), **rule}


def read_written_game(path: str | PathLike[str], name: str | None) -> WrittenGame:
    games, shown = read_theory(path).games, printable(path)
    if not games:
        raise InvalidInput(f"{shown} has no game; docs/games.md shows how to write a [[game]]")
    if name is None and len(games) > 1:
        raise InvalidInput(
            f"{shown} has the games {', '.join(games)}; choose one, as in {shown}:{min(games)}"
        )
    if name is not None and name not in games:
        hint = did_you_mean(name, games) or f"; it has {', '.join(games)}"
        raise InvalidInput(f"{shown} has no game {quoted(name)}{hint}")
    return games[name or min(games)]
