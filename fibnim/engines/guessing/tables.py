"""A game's tables, each larger than the last."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from fibnim import limits
from fibnim.engines.compiler.tabulate import tabulate
from fibnim.engines.guessing.positions import Array, Positions
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Rule
from fibnim.language.game import Game
from fibnim.language.tree import Name
from fibnim.numerals.numeration import Numeration

_FIRST_HEAPS, _FIRST_CELLS, _GROWTH = 4_000, 66_000, 16
_SMALLEST_SIDE, _FEWEST_CELLS, _QUICK_SHARE = 4, 16, 10


@dataclass(frozen=True)
class Tables:
    game: Game
    rule: Rule
    grundy: bool
    numeration: Numeration | None = None
    steps: int = limits.DISCOVERY_STEPS

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The numbers that no move changes."""
        parts = [part for move in self.game.moves for part in move.parts]
        names = enumerate(self.game.position)
        kept = tuple(name for i, name in names if all(part[i] == Name(name) for part in parts))
        return kept if len(kept) < len(self.game.position) else ()

    def __iter__(self) -> Iterator[Positions]:
        """The first is made smaller until it is quick. They end where the steps or the room do."""
        cells = _FIRST_CELLS if self.game.position[1:] else _FIRST_HEAPS
        quick = replace(self, steps=self.steps // _QUICK_SHARE)
        while not (table := quick._affordable(cells)) and cells > _FEWEST_CELLS:
            cells //= 4
        yield table or self._table(self._sides(cells))
        while cells * 4 <= limits.DISCOVERY_POSITIONS:
            larger = min(cells * _GROWTH, limits.DISCOVERY_POSITIONS)
            if not (table := self._affordable(larger)):
                yield from filter(None, [self._affordable(cells * 3)])
                return
            yield table
            cells = larger

    def _affordable(self, cells: int) -> Positions | None:
        try:
            return self._table(self._sides(cells))
        except LimitExceeded:
            return None

    def _sides(self, cells: int) -> dict[str, int]:
        """A heap must run through several periods at the largest parameters."""
        position, parameters = self.game.position, self.parameters
        heaps = len(position) - len(parameters)
        short = round((cells / 12**heaps) ** (1 / len(position)) / 4) if parameters else 1
        short = max(short, {1: 12 if heaps == 1 else 7, 2: 9}.get(len(parameters), 6))
        long = max(int((cells / short ** len(parameters)) ** (1 / heaps)), _SMALLEST_SIDE)
        long = min(long, 64 * short) if parameters else long
        return {name: short if name in parameters else long for name in position}

    def _table(self, sides: dict[str, int]) -> Positions:
        function = self.game.grundy if self.grundy else self.game.wins
        sizes = list(sides.values())
        values, known = tabulate(function, self.rule, sizes, self.steps, strict=True)
        if not known.any():
            raise InvalidInput(
                f"no position with numbers below {min(sizes):,} meets the game's `given`; "
                "mend it, or count the numbers from nearer 0"
            )
        columns = dict(zip(sides, np.nonzero(known), strict=True))
        found = values[known] if self.grundy else values[known] == 0
        alone = partial(self._alone, columns)
        return Positions(columns, found, self.parameters, self.numeration, alone)

    def _alone(self, columns: Mapping[str, Array], heap: str) -> Positions | None:
        kept = (heap, *self.parameters)
        sides = {name: int(c.max() if name in kept else c.min()) + 1 for name, c in columns.items()}
        longer = sides | {heap: max(sides[heap], 256)}
        game, steps = replace(self.game, misere=False), self.steps // _QUICK_SHARE**2
        normal = replace(self, game=game, grundy=True, steps=steps)
        try:
            table = normal._table(longer)
        except InvalidInput:
            return None
        return replace(table, columns={name: table.columns[name] for name in sides if name in kept})
