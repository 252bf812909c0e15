"""Finding the options that meet a condition, however long a move's loops are.

A loop's range is halved again and again, and a half is dropped where interval arithmetic shows that
it holds none of them.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial, reduce

from fibnim import limits
from fibnim.engines.compiler.moves import conditions, fails_from_then_on
from fibnim.engines.intervals import ALWAYS, NEVER, Interval, bounds
from fibnim.engines.specialise import specialise
from fibnim.engines.steps import Budget
from fibnim.games.caps import Rule
from fibnim.language.game import Game
from fibnim.language.interpreter import evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.moves import For, MoveKind, Part, Test
from fibnim.language.options import Option, Position
from fibnim.language.tree import TRUE, Kind, Number, Tree, all_of, apply, substitute

_SHORT_RANGE = 8


def leaves_value(move: MoveKind, game: Game, value: Tree, wanted: Tree) -> Tree:
    """That the option's value is `wanted`. `value` is a position's, and if a truth it is 0 or 1."""
    number = apply("if", value, 1, 0) if kind_of(value) is Kind.TRUTH else value
    values = [substitute(number, at(game, part)) for part in move.parts]
    return apply("==", reduce(partial(apply, "xor"), values or [Number(game.misere + 0)]), wanted)


def at(game: Game, position: Part | Position) -> dict[str, Tree]:
    numbers = (Number(each) if isinstance(each, int) else each for each in position)
    return dict(zip(game.position, numbers, strict=True))


def options_where(
    game: Game,
    rule: Rule,
    position: Position,
    wanted: Callable[[MoveKind], Tree] = lambda _: TRUE,
    steps: int = limits.CASE_STEPS,
    *,
    backwards: bool = False,
) -> Iterator[Option]:
    """Of a position with no bad move. Raises `OutOfSteps` once that many ranges are looked at."""
    model, budget = Model(rule), Budget(steps)
    for move in game.moves:
        narrower = MoveKind((*move.clauses, Test(wanted(move))), move.parts)
        yield from MoveSearch(narrower, game, position, model, budget).options(backwards=backwards)


class MoveSearch:
    def __init__(
        self, move: MoveKind, game: Game, position: Position, model: Model, budget: Budget
    ) -> None:
        self.move = move.changed(
            lambda tree: specialise(substitute(tree, at(game, position)), model)
        )
        self._budget, self._test = budget, all_of(*conditions(self.move))
        self._values = {tree: evaluator(tree, model) for tree in self.move.trees}

    def options(self, *, backwards: bool = False) -> Iterator[Option]:
        for case in self._cases(0, {}, backwards):
            yield self.option(case)

    def option(self, case: Mapping[str, int]) -> Option:
        return tuple(tuple(self._values[number](case) for number in p) for p in self.move.parts)

    def box(self, known: Mapping[str, Interval]) -> dict[str, Interval]:
        """`known`, and a range for each other loop, as far as they can be bounded."""
        box = dict(known)
        for loop in self.move.clauses:
            if not isinstance(loop, For) or loop.name in box:
                continue
            if (low := bounds(loop.low, box)) and (high := bounds(loop.high, box)):
                box[loop.name] = low[0], max(high[1] - 1, low[0])
        return box

    def _cases(self, place: int, case: dict[str, int], backwards: bool) -> Iterator[dict[str, int]]:
        if place == len(self.move.clauses):
            yield case
        elif isinstance(clause := self.move.clauses[place], For):
            for value in self._candidates(place, clause, case, backwards):
                yield from self._cases(place + 1, {**case, clause.name: value}, backwards)
        elif self._values[clause.holds](case):
            yield from self._cases(place + 1, case, backwards)

    def _candidates(
        self, place: int, loop: For, case: dict[str, int], backwards: bool
    ) -> Iterator[int]:
        known = {name: (value, value) for name, value in case.items()}
        waiting, direction = [self._ends(place, loop, case)], -1 if backwards else 1
        while waiting:
            low, high = waiting.pop()
            self._spend()
            short = high - low <= _SHORT_RANGE
            holds = short or bounds(self._test, self.box({**known, loop.name: (low, high - 1)}))
            if short or holds == ALWAYS:
                for value in range(low, high)[::direction]:
                    self._spend()
                    yield value
            elif holds != NEVER:
                middle = (low + high) // 2
                waiting += [(middle, high), (low, middle)][::direction]

    def _ends(self, place: int, loop: For, case: dict[str, int]) -> tuple[int, int]:
        low, high = self._values[loop.low](case), self._values[loop.high](case)
        match self.move.clauses[place + 1 :]:
            case (Test(holds), *_) if fails_from_then_on(holds, loop):
                end = low
                while end < high and self._values[holds]({**case, loop.name: end}):
                    end += 1 + (end - low) // 8
                return low, min(end, high)
        return low, high

    def _spend(self) -> None:
        self._budget.require_some()
        self._budget.spend(1)
