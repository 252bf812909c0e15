"""A built-in game whose moves are shown as takes: so many counters, from such a heap.

Its rules are its entry in `language/games.toml`, and the general solver answers it. A subclass may
answer by a proved closed form, which is faster and gives a better reason.
"""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import fibnim
from fibnim.api.games.playable import Playable, Position
from fibnim.api.inputs import SizeLike
from fibnim.api.position_inputs import read_cap, read_heaps
from fibnim.api.reasons import ALREADY_WON, NOTHING_LEFT, STUCK, by_method, cap_sentence
from fibnim.api.solutions import AnySolution, HeapsSolution, Source, move_from
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.integers import decimal

# The language is several times slower to load than a closed form is to answer.
if TYPE_CHECKING:
    from fibnim.engines.games.takes import TakeMove, TakeSolver

Take: TypeAlias = tuple[Source, int]

_FILE = tomllib.loads((Path(fibnim.__file__).parent / "language/games.toml").read_text("utf-8"))
_POSITIONS = {entry["name"]: entry["position"] for entry in _FILE["game"]}
TAKING_GAMES: dict[str, dict[str, Any]] = _FILE["taking"]


class Taking(Playable):
    """A position has the numbers that all share, and then those of each of its like parts.

    In misère play the last counter loses. To be stuck with counters left loses in either play.
    """

    def __init__(self, name: str, rule: Rule, misere: bool) -> None:
        shown = TAKING_GAMES[name]
        self.name, self.rule, self.misere = name, rule, misere
        self.options, self.start, self.move_words = shown["options"], shown["start"], shown["move"]
        self.title = shown["title"].format(rule=rule.title)
        self._entry = shown.get("sum_of", name)
        names = _POSITIONS[self._entry]
        self._shared = len(names) - 1 if names[-1].startswith("*") else 0
        self._size = len(names) - self._shared
        self._is_one_part = self._entry == name and not names[-1].startswith("*")
        self._cap = names.index("cap") if "cap" in names else None

    def heaps(self, position: Position) -> Position:
        if self._cap is None:
            return position
        if self._shared:
            return position[self._shared :]
        return tuple(n for place, n in enumerate(position) if place % self._size != self._cap)

    def caps(self, position: Position) -> Position:
        if self._cap is None:
            return ()
        return position[: self._shared] or position[self._cap :: self._size]

    def position(
        self, numbers: Sequence[object], cap: SizeLike | None = None, after: SizeLike | None = None
    ) -> Position:
        self.require_count(numbers)
        heaps = read_heaps(numbers, self.rule)
        if self._cap is None:
            return heaps
        free = cap is None and after is None
        most = max(heaps) if free else read_cap(self.rule, 0, cap, after)
        return *heaps[: self._cap], most, *heaps[self._cap :]

    def require_count(self, numbers: Sequence[object]) -> None:
        example, count = " ".join(map(str, self.start)), len(self.start)
        if self._is_one_part and len(numbers) != count:
            word = "two" if count == 2 else count
            raise InvalidInput(
                f"{self.title} has {word} heaps, not {len(numbers)}; give {word}, such as {example}"
            )
        if not numbers:
            raise InvalidInput(f"no heap was given; give one or more, such as {example}")

    def most(self, position: Position) -> dict[Source, int]:
        """Where a move may take from, as places among the heaps. It takes from 1 to this many."""
        return {
            source: move.most(self._part(position, start))
            for source, (move, start) in self._sources(position).items()
        }

    def after(self, position: Position, source: Source, take: int) -> Position:
        move, start = self._sources(position)[source]
        enough = max(n - take * (at in source) for at, n in enumerate(self.heaps(position)))
        part, shared = move.after(self._part(position, start), take, enough), self._shared
        earlier, later = position[shared:start], position[start + self._size :]
        return *part[:shared], *earlier, *part[shared:], *later

    def _part(self, position: Position, start: int) -> Position:
        return position[: self._shared] + position[start : start + self._size]

    def _sources(self, position: Position) -> dict[Source, tuple["TakeMove", int]]:
        """For each, its move, and where the part that it is made in starts."""
        starts = range(self._shared, len(position), self._size)
        heaps = len(self.heaps(position)) // len(starts)
        return {
            tuple(part * heaps + place for place in move.source): (move, start)
            for part, start in enumerate(starts)
            for move in self._solver.moves
        }

    @cached_property
    def _solver(self) -> "TakeSolver":
        from fibnim.engines.games.takes import TakeSolver

        return TakeSolver(self._entry, self.rule, self.misere)

    def can_move(self, position: Position) -> bool:
        return any(self.most(position).values())

    def has_won(self, position: Position) -> bool:
        return self.misere and not any(self.heaps(position))

    def solve(self, position: Position) -> AnySolution:
        takes, reason = self.winning_takes(position)
        moves = tuple(move_from(source, take) for source, take in takes)
        mover_wins, heaps = bool(moves) or self.has_won(position), self.heaps(position)
        if not any(heaps):
            reason = ALREADY_WON if self.misere else NOTHING_LEFT
        return HeapsSolution(
            self.name, heaps, self.misere, mover_wins, moves, reason, self.caps(position)
        )

    def winning_takes(self, position: Position) -> tuple[Iterable[Take], str]:
        """All of them, by heap and then by take; and one sentence of why."""
        if not self.can_move(position):
            return (), STUCK
        takes, method = self._solver.winning_takes(position)
        return takes, by_method(method, bool(takes))

    def introduction(self, position: Position) -> Iterator[str]:
        yield self.move_words
        if self._cap is not None:
            yield cap_sentence(self.rule)

    def figures(self, position: Position) -> dict[str, object]:
        caps = self.caps(position)
        return {"cap": decimal(caps[0]), **self.rule_fields()} if caps else {}

    def refusal(self, option: str) -> str:
        if option == "misere":
            return (
                f"misère {self.name.title()} is not supported, as the strategy here is for normal "
                "play only; leave out the option 'misere'"
            )
        return (
            f"{self.title} has no cap, so the option '{option}' does not apply; "
            "leave it out, or choose the game fibonacci"
        )
