"""What to tabulate for each relation that has to be guessed. Every table comes from the rules."""

from abc import ABC, abstractmethod
from contextlib import suppress
from functools import lru_cache
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from fibnim import limits
from fibnim.engines.learning.folding import Integers, Sample
from fibnim.engines.learning.thresholds import least_cap
from fibnim.errors import LimitExceeded, Undecided, Undefined
from fibnim.games.caps import Rule
from fibnim.kernel.automata import games
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.formula import Fixed, Formula, either, exists, negation
from fibnim.kernel.automata.lowering import Lowering
from fibnim.kernel.automata.unknowns import Unknown, View
from fibnim.language.game import Game
from fibnim.language.games import played_function
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.tree import Call, Function, HasValue, Name, Number, Tree, apply, substitute

VALUE = ".value"
# Up to here the interpreter is done before the compiler is loaded.
_INTERPRETED_CELLS, _INTERPRETED_STEPS = 500, 12_000
_MACHINE_END = 2**61
_COMPARED_CELLS = 80
_THIN = 4


class NegativeValues(Undecided):
    pass


class Values:
    """A function's values below any side. It raises `LimitExceeded` past `steps`."""

    def __init__(self, function: Function, unknown: Unknown, rule: Rule, steps: int) -> None:
        fixed = dict(unknown.fixed)
        self.names = tuple(name for name in function.parameters if name not in fixed)
        args = (Number(fixed[n]) if n in fixed else Name(n) for n in function.parameters)
        self._tree, self._rule, self._steps = Call(function, tuple(args)), rule, steps
        self._model = Model(rule, reach=_INTERPRETED_STEPS)

    def below(self, side: int) -> tuple[Integers, NDArray[np.bool_]]:
        """And which of them there are. The others are 0."""
        shape = [side] * len(self.names)
        if side ** len(shape) <= _INTERPRETED_CELLS:
            with suppress(LimitExceeded):
                return self._interpreted(shape)
        from fibnim.engines.compiler.tabulate import Tabulator

        # A new table is made to fit, where an old one would be doubled.
        tabulator = Tabulator(self._tree, self.names, self._rule, steps=self._steps)
        values, known = tabulator.values(dict.fromkeys(self.names, (0, side - 1)))
        values[~known] = 0
        return values.reshape(shape), known.reshape(shape)

    def _interpreted(self, shape: list[int]) -> tuple[Integers, NDArray[np.bool_]]:
        values, known = np.zeros(shape, np.int64), np.zeros(shape, np.bool_)
        value_at = evaluator(self._tree, self._model, steps=_INTERPRETED_STEPS)
        for cell in product(*map(range, shape)):
            if self._model.steps_taken > _INTERPRETED_STEPS:
                raise LimitExceeded
            with suppress(Undefined):
                if abs(value := value_at(dict(zip(self.names, cell, strict=True)))) < _MACHINE_END:
                    values[cell], known[cell] = value, True
        return values, known


class _LeastTakes(Values):
    """Of the rule's own game, by its tuned solver."""

    def __init__(self, function: Function, unknown: Unknown, rule: Rule, steps: int) -> None:
        super().__init__(function, unknown, rule, steps)
        self._value = unknown.number

    def below(self, side: int) -> tuple[Integers, NDArray[np.bool_]]:
        from fibnim.engines.learning.least_takes import least_takes_to

        takes = least_takes_to(self._value, self._rule, side)
        takes[takes == 0] = side
        return takes, np.ones(side, np.bool_)


class Examples(ABC):
    """A set of tuples that is learnt in an unknown's stead."""

    def __init__(self, unknown: Unknown, values: Values) -> None:
        self.unknown, self.values = unknown, values

    @abstractmethod
    def below(self, side: int) -> Sample: ...

    @abstractmethod
    def relation(self, learnt: Automaton, lowering: Lowering) -> Formula:
        """The unknown's, on its names and `VALUE`, if `learnt` accepts the last sample's set."""


class _Truths(Examples):
    """The rarer kind is learnt. Of a game, nothing is asked where there is no position.

    If that kind is thin and takes no note of the order of its numbers, they are learnt in rising
    order, for which a far smaller table is enough.
    """

    def below(self, side: int) -> Sample:
        values, known = self.values.below(side)
        unknown = self.unknown
        if isinstance(unknown.function, HasValue):
            values = known.astype(np.int8)
        true = values == unknown.number if unknown.view is View.LEVEL else values != 0
        true &= known
        false = ~true & known if unknown.game and unknown.subject is unknown.function else ~true
        self._negated = np.count_nonzero(false) < np.count_nonzero(true)
        rare = false if self._negated else true
        points = _indices(rare)
        thin = len(points[0]) <= _THIN * side and side > _THIN * rare.ndim
        swaps = (rare.swapaxes(0, axis)[tuple(points)] for axis in range(1, rare.ndim))
        self._sorted = thin and all(map(np.all, swaps))
        if self._sorted:
            rising = (np.diff(points, axis=0) >= 0).all(axis=0)
            points = [track[rising] for track in points]
        return Sample(points, side)

    def relation(self, learnt: Automaton, lowering: Lowering) -> Formula:
        names = self.unknown.names
        orders = permutations(names) if self._sorted else [names]
        accepted = either(Fixed(learnt, order) for order in orders)
        return negation(accepted) if self._negated else accepted


class _Graph(Examples):
    def below(self, side: int) -> Sample:
        values = self.values.below(side)[0]
        if values.min() < 0:
            raise NegativeValues
        small = values < side
        return Sample([*_indices(small), values[small].astype(np.int32)], side)

    def relation(self, learnt: Automaton, lowering: Lowering) -> Formula:
        return Fixed(learnt, (*self.unknown.names, VALUE))


class Thresholds(_Graph):
    def __init__(self, unknown: Unknown, cap: str, rule: Rule, steps: int) -> None:
        assert unknown.game is not None
        self.game, self.cap = unknown.game, cap
        least = least_cap(self.game, cap, unknown.number)
        tuned = unknown.function == played_function("grundy") and rule.regular
        super().__init__(unknown, (_LeastTakes if tuned else Values)(least, unknown, rule, steps))

    def relation(self, learnt: Automaton, lowering: Lowering) -> Formula:
        within = lowering.formula(apply("<=", Name(VALUE), Name(self.cap)))
        constants = {name: Number(value) for name, value in self.unknown.fixed}
        stuck: Tree = substitute(games.stuck(self.game), constants)
        allowed = exists((VALUE,), (Fixed(learnt, (*self.values.names, VALUE)), within))
        return either([allowed, lowering.formula(stuck)])


def cap_of(unknown: Unknown, rule: Rule) -> str | None:
    """A number of the position whose least winning value is worth learning, if there is one."""
    game = unknown.game
    if game is None or game.splits or unknown.function is not unknown.subject:
        return None
    suits = unknown.is_truth and (not game.misere or unknown.function == game.wins)
    return _monotone_cap(game, rule) if suits and len(unknown.names) > 1 else None


@lru_cache(maxsize=64)
def _monotone_cap(game: Game, rule: Rule) -> str | None:
    """The first whose thresholds give a small table of the winners."""
    whole = Unknown(game.wins)
    side = max(round(_COMPARED_CELLS ** (1 / len(game.position))), 3)
    for cap in games.caps_of(game):
        with suppress(LimitExceeded):
            wins, known = Values(game.wins, whole, rule, limits.SWEEP_HEAP).below(side)
            least = Values(least_cap(game, cap, 0), whole, rule, limits.SWEEP_HEAP).below(side)[0]
            place = game.position.index(cap)
            allowed = np.moveaxis(least[..., None] <= np.arange(side), -1, place)
            # In misère play a mover with no move wins, which the thresholds leave out.
            if ((wins >= allowed) if game.misere else (wins == allowed))[known].all():
                return cap
    return None


def examples_for(unknown: Unknown, rule: Rule, steps: int) -> Examples:
    if cap := cap_of(unknown, rule):
        return Thresholds(unknown, cap, rule, steps)
    values = values_for(unknown, rule, steps)
    return _Truths(unknown, values) if unknown.is_truth else _Graph(unknown, values)


def values_for(unknown: Unknown, rule: Rule, steps: int) -> Values:
    function = unknown.subject
    if unknown.view is View.RESIDUE and function.body is not None:
        # Its values stay small this way, and it is learnt only if it adds and multiplies them.
        body = apply("%", function.body, unknown.number)
        function = Function(function.name, function.parameters, function.kind, body)
    return Values(function, unknown, rule, steps)


def _indices(chosen: NDArray[np.bool_]) -> list[Integers]:
    return [axis.astype(np.int32) for axis in np.nonzero(chosen)]
