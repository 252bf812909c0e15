"""Evaluating a tree on whole arithmetic progressions at once.

A value is an array with a column for each case. Row 0 is the value in that case, and each further
row is what it gains whenever one name goes a step further. An operation whose result would not be
of that form, for every number of steps, raises `Unsteady`. So finitely many columns cover all.
"""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from math import gcd, lcm

import numpy as np

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.kernel.periods.certificate import Array, PeriodicTable
from fibnim.language.definedness import requirement
from fibnim.language.game import Game
from fibnim.language.interpreter import evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.tree import (
    Apply,
    Call,
    Endless,
    Extreme,
    Function,
    Kind,
    Loop,
    Name,
    Number,
    Over,
    Tree,
    Truth,
    functions_of,
)

_COMPARE = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_FOLDS: dict[str, np.ufunc] = {
    "all": np.minimum, "any": np.maximum, "sum": np.add, "min": np.minimum, "max": np.maximum,
}  # fmt: skip
_LOOP_CASES = 1 << 22


class Unsteady(Exception):
    """It may help for `name` to go `further` steps before it repeats, or to step `times` as far."""

    def __init__(self, name: str = "", further: int = 0, times: int = 1) -> None:
        self.name, self.further, self.times = name, further, times


class PastTable(LimitExceeded):
    """`heap` is None if the claim asks about ever larger ones."""

    def __init__(self, game: Game, heap: int | None) -> None:
        super().__init__(f"it asks about a heap past the table of {game.name}")
        self.game, self.heap = game, heap


def exact(array: Array) -> Array:
    """Machine integers only while a product of two cannot overflow, and otherwise Python's."""
    return array.astype(np.int64 if abs(array).max(initial=0) < 2**31 else object, copy=False)


@dataclass(frozen=True)
class Cases:
    """`axes` are the names that step, one for each row after the first."""

    count: int
    axes: tuple[str, ...]
    values: Mapping[str, Array]

    def only(self, kept: Array) -> "Cases":
        return Cases(len(kept), self.axes, {name: v[:, kept] for name, v in self.values.items()})

    def steady(self, values: Array) -> Array:
        return exact(np.vstack([values, np.zeros((len(self.axes), self.count), np.int64)]))

    def each(self, name: str, low: Array, counts: Array, steps: Array) -> "Cases":
        """Each case that many times, with `name` going up from `low`. The last few take a step."""
        source = np.repeat(np.arange(self.count), counts)
        to_go = np.cumsum(counts)[source] - np.arange(len(source))
        rows = {old: value[:, source] for old, value in {**self.values, name: low}.items()}
        rows = {old: np.vstack([value, np.zeros_like(source)]) for old, value in rows.items()}
        rows[name][0] += counts[source] - to_go
        rows[name][-1] = steps[source] * (to_go <= steps[source])
        return Cases(len(source), (*self.axes, name), {n: exact(v) for n, v in rows.items()})


class Progressions:
    """The `tables` must have been checked."""

    def __init__(
        self,
        tables: Sequence[PeriodicTable],
        spans: Mapping[str, tuple[int, int]],
        model: Model | None,
    ) -> None:
        self._tables: dict[Function, PeriodicTable] = {
            f: t for t in tables for f in t.game.functions
        }
        self._spans, self._model, self._steps = spans, model, 0

    def value(self, tree: Tree, cases: Cases) -> Array:
        self._steps += cases.count
        if self._steps > limits.PERIOD_CLAIM_STEPS:
            raise LimitExceeded(f"it is past the limit of {limits.PERIOD_CLAIM_STEPS:,} steps")
        if not cases.count:
            return cases.steady(np.zeros(0, np.int64))
        match tree:
            case Number(value) | Truth(value):
                return cases.steady(np.repeat(exact(np.array([value], object)), cases.count))
            case Name(name):
                return cases.values[name]
            case Apply("and" | "or" as op, parts):
                deciding, truth = op == "or", np.full(cases.count, op == "and")
                for part in parts:
                    if len(waiting := np.flatnonzero(truth != deciding)):
                        truth[waiting] = self.value(part, cases.only(waiting))[0]
                return cases.steady(truth)
            case Apply("if", (test, then, otherwise)):
                truth = self.value(test, cases)[0]
                yes, no = np.flatnonzero(truth), np.flatnonzero(truth == 0)
                both = [self.value(then, cases.only(yes)), self.value(otherwise, cases.only(no))]
                return np.hstack(both)[:, np.argsort(np.hstack([yes, no]), kind="stable")]
            case Over() | Extreme() | Endless():
                return exact(self._loop(tree, cases))
            case Apply() | Call() if kind_of(tree) is not Kind.RATIO:
                args = [self.value(arg, cases) for arg in tree.args]
                return exact(self._operation(tree, args, cases))
        raise Unsteady

    def _operation(self, call: Apply | Call, args: list[Array], cases: Cases) -> Array:
        match call.op if isinstance(call, Apply) else "", args:
            case "+" | "-" as op, [left, right]:
                return left + right if op == "+" else left - right
            case "not", [inside]:
                return cases.steady(1 - inside[0])
            case "neg" | "abs" as op, [inside]:
                return -inside if op == "neg" else inside * _sign(inside, cases)
            case "*", [left, right]:
                _require_steady(right[:, (left[1:] != 0).any(axis=0)])
                return np.vstack([left[0] * right[0], left[0] * right[1:] + right[0] * left[1:]])
            case "//" | "%" as op, [left, right] if right[0].all():
                _require_steady(right)
                _require_multiples(left, right[0], cases)
                return exact(left // right[0] if op == "//" else left % right[0])
            case op, [left, right] if op in _COMPARE:
                return cases.steady(_COMPARE[op](_sign(left - right, cases), 0))
            case "min" | "max" as op, _:
                beats = 1 if op == "max" else -1
                return reduce(lambda a, b: np.where(_sign(a - b, cases) == beats, a, b), args)
        names = [str(place) for place in range(len(args))]
        general = replace(call, args=tuple(map(Name, names)))
        if isinstance(call, Call) and call.function in self._tables:
            table = self._tables[call.function]
            grundy = self._grundy(table, args[0], cases)
            is_grundy = call.function == table.game.grundy
            return grundy if is_grundy else cases.steady(_sign(grundy, cases))
        moving = any(arg[1:].any() for arg in args)
        if isinstance(call, Call) and (moving or self._tables.keys() & set(functions_of(general))):
            function = call.function
            if function.body is not None and not function.recursive:
                given = replace(cases, values=dict(zip(names, args, strict=True)))
                if self.value(requirement(general), given)[0].all():
                    named = dict(zip(function.parameters, args, strict=True))
                    return self.value(function.body, replace(cases, values=named))
        if moving:
            raise Unsteady
        run = evaluator(general, self._model)
        at = cache(lambda *values: int(run(dict(zip(names, values, strict=True)))))
        found = list(map(at, *(arg[0].tolist() for arg in args))) if args else [at()] * cases.count
        return cases.steady(np.array(found, object))

    def _grundy(self, table: PeriodicTable, heap: Array, cases: Cases) -> Array:
        game, period = table.game, table.period
        if (heap[1:] < 0).any():
            raise Unsteady
        if heap[0].min() < (0 if game.options().is_position((0,)) else 1):
            raise Undefined(f"it asks for a position that {game.name} does not have")
        if not period:
            if heap[1:].any() or heap[0].max() >= len(table.values):
                raise PastTable(game, None if heap[1:].any() else int(heap[0].max()))
            return cases.steady(table.values[heap[0].astype(np.int64)].astype(np.int64))
        past = np.vstack([heap[0] - table.preperiod, heap[1:]])
        _require_settled(past, (past[0] < 0) & (past[1:] != 0), cases)
        _require_multiples(heap, period, cases)
        turns = np.vstack([np.maximum(past[0] // period, 0), past[1:] // period])
        first = table.values[(heap[0] - turns[0] * period).astype(np.int64)]
        return exact(cases.steady(first.astype(np.int64)) + turns * table.rise)

    def _loop(self, loop: Loop, cases: Cases) -> Array:
        """Every step is evaluated, so each must have a value, which is more than the claim asks.

        A long loop is cut to its span, whose last steps stand for all the later ones.
        """
        low, (length, step) = self.value(loop.low, cases), self._spans.get(loop.name, (0, 0))
        counts, is_long = np.full(cases.count, length, object), np.ones(cases.count, bool)
        if not isinstance(loop, Endless):
            width = self.value(loop.high, cases) - low
            is_long = (_sign(width, cases) > 0) & (width[1:].any(axis=0) | (width[0] > _LOOP_CASES))
            counts = np.where(is_long, counts, np.maximum(width[0], 0))
            spare = (width - cases.steady(counts - 1))[:, is_long]
            _require_settled(spare, (spare[1:] != 0) & (spare[0] <= 0), cases)
        is_search = isinstance(loop, Endless) and loop.op == "min"
        if is_long.any() and (is_search or not 0 < step <= length):
            raise Unsteady
        if counts.sum() > _LOOP_CASES:
            raise LimitExceeded(f"a loop is past the limit of {_LOOP_CASES:,} steps")
        counts = counts.astype(np.int64)
        inner = cases.each(loop.name, low, counts, step * is_long)
        source = np.repeat(np.arange(cases.count), counts)
        if isinstance(loop, Extreme):
            kept = np.flatnonzero(self.value(loop.test, inner)[0])
            inner, source = inner.only(kept), source[kept]
            if len(np.unique(source)) < cases.count:
                raise Undefined(f"a {loop.op}() has nothing to choose from")
        body = self.value(loop.body, inner)
        if isinstance(loop, Extreme) or is_long.any():
            _require_steady(body)
        body, result = body[:-1], cases.steady(np.full(cases.count, loop.op == "all"))
        if loop.op == "sum" and is_long.any():
            _require_multiples(width[:, is_long], step, cases)
            name = inner.values[loop.name]
            left = (width + low)[:, source] - name[:-1]
            left[0] += step - 1
            times = np.where(
                name[-1] != 0, left // step, cases.steady(np.ones_like(counts))[:, source]
            )
            body = exact(exact(times) * body[0])
        result = result.astype(body.dtype)
        if isinstance(loop, Extreme):
            result[:, source] = body
        _FOLDS[loop.op].at(result.T, source, body.T)
        return result


def _sign(value: Array, cases: Cases) -> Array:
    """It stays the same, since every step leads away from 0."""
    sign: Array = np.sign(value[0]).astype(np.int64)
    _require_settled(value, (value[1:] != 0) & (value[1:] * sign <= 0), cases)
    return sign


def _require_settled(value: Array, unsettled: Array, cases: Cases) -> None:
    for name, gains, where in zip(cases.axes, value[1:], unsettled, strict=True):
        if where.any():
            raise Unsteady(name, further=int((abs(value[0, where]) // abs(gains[where])).max()) + 1)


def _require_multiples(value: Array, divisor: Array | int, cases: Cases) -> None:
    for name, gains in zip(cases.axes, value[1:], strict=True):
        if (gains % divisor).any():
            pairs = set(zip(gains.tolist(), (divisor + 0 * gains).tolist(), strict=True))
            raise Unsteady(name, times=lcm(*(by // gcd(gain, by) for gain, by in pairs)))


def _require_steady(value: Array) -> None:
    if value[1:].any():
        raise Unsteady
