"""A game's options, listed one position at a time in plain integers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from typing import TypeAlias

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.kinds import sources
from fibnim.language.model import Model
from fibnim.language.moves import For, MoveKind, Test
from fibnim.language.recursion import Judge, position_text
from fibnim.language.tree import Descent, Source

Position: TypeAlias = tuple[int, ...]
Option: TypeAlias = tuple[Position, ...]
"""The sum of these positions."""

_Mover: TypeAlias = Callable[[Case], Iterator[Option | None]]


class Options:
    """`steps` counts the ways through the moves' clauses that have been tried."""

    def __init__(self, moves: Sequence[MoveKind], descent: Descent, model: Model | None) -> None:
        self._descent, self._judge = descent, Judge(descent, partial(evaluator, model=model))
        self._movers = [_mover(move.clauses, move, model) for move in moves]
        self.is_position = self._judge.is_position
        self.steps = 0

    def of(self, position: Position, steps: int = limits.CASE_STEPS) -> list[Option]:
        """All of them at once, so that a bad move is never passed over. One may come twice."""
        self._judge.require_position(position)
        case = dict(zip(self._descent.names, position, strict=True))
        found, last_step = [], self.steps + steps
        try:
            for option in (option for mover in self._movers for option in mover(case)):
                self.steps += 1
                if self.steps > last_step:
                    raise LimitExceeded(
                        f"{self._at(position)} has more than {steps:,} moves to list; "
                        "use a smaller position"
                    )
                if option is not None:
                    found.append(option)
        except Undefined as error:
            raise Undefined(f"a move from {self._at(position)} has no value: {error}") from None
        for option in found:
            for part in option:
                self._judge.require_move(part, position)
        return found

    def _at(self, position: Position) -> str:
        return f"position {position_text(position)} of the game {self._descent.about}"


def _mover(clauses: Sequence[For | Test], move: MoveKind, model: Model | None) -> _Mover:
    """It yields None for a step that gives no option, so that its caller can count every step."""
    if not clauses:
        parts = [[evaluator(entry, model) for entry in part] for part in move.parts]
        return lambda case: iter([tuple([tuple([entry(case) for entry in p]) for p in parts])])
    first, inside = clauses[0], _mover(clauses[1:], move, model)
    if isinstance(first, Test):
        test = evaluator(first.holds, model)
        return lambda case: inside(case) if test(case) else iter([None])
    name, low, high = first.name, evaluator(first.low, model), evaluator(first.high, model)

    def each(case: Case) -> Iterator[Option | None]:
        inner = dict(case)
        for inner[name] in range(low(case), high(case)):
            steps = inside(inner)
            yield next(steps, None)
            yield from steps

    return each


class MisereSums:
    """Misère Grundy values of sums, by searching every sum that play can reach.

    The mover loses exactly where the value is 0. One question may take `limits.CASE_STEPS`.
    """

    def __init__(self, options: Options) -> None:
        self._options = options
        self._listed: dict[Position, set[Option]] = {}
        self._values: dict[Option, int] = {}
        self._steps = 0

    def value(self, parts: Sequence[Position]) -> int:
        self._steps = 0
        start = self._live(parts)
        waiting, values = [start], self._values
        while waiting:
            if (here := waiting[-1]) in values:
                waiting.pop()
                continue
            after = self.options(here)
            self._spend(len(after) * len(here))
            if unknown := [option for option in after if option not in values]:
                waiting += unknown
            else:
                seen = {values[option] for option in after} or {0}
                values[here] = next(value for value in count() if value not in seen)
        return values[start]

    def options(self, parts: Option) -> set[Option]:
        return {
            self._live((*parts[:place], *left, *parts[place + 1 :]))
            for place, part in enumerate(parts)
            for left in self._of(part)
        }

    def _live(self, parts: Sequence[Position]) -> Option:
        return tuple(sorted(filter(self._of, parts)))

    def _of(self, position: Position) -> set[Option]:
        if position not in self._listed:
            self._listed[position] = set(self._options.of(position))
            self._spend(sum(len(option) ** 2 for option in self._listed[position]))
        return self._listed[position]

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > limits.CASE_STEPS:
            raise LimitExceeded(
                "in misère play a sum is not an exclusive or, so every sum that play can "
                "reach is searched, and here they are too many; use a smaller position"
            )


@dataclass(frozen=True)
class MisereSearch:
    """The meaning of `NAME_wins`, or of `NAME_grundy`, in misère play with moves that split."""

    moves: tuple[MoveKind, ...]
    descent: Descent
    grundy: bool = False

    def __call__(self, model: Model | None, *position: int) -> int:
        value = (self._shared or self._own(model)).value([position])
        return value if self.grundy else value != 0

    @cached_property
    def _shared(self) -> MisereSums | None:
        """For moves that ask a model nothing."""
        asks = sources(*(tree for move in self.moves for tree in move.trees)) - {Source.GAME}
        return None if asks else MisereSums(Options(self.moves, self.descent, None))

    def _own(self, model: Model | None) -> MisereSums:
        """Two models of one rule may differ: an engine gives one the wrong digits on purpose."""
        assert model is not None
        if self not in model.searches:
            model.searches[self] = MisereSums(Options(self.moves, self.descent, model))
        sums: MisereSums = model.searches[self]
        return sums

    def __reduce__(self) -> tuple[object, ...]:
        return MisereSearch, (self.moves, self.descent, self.grundy)
