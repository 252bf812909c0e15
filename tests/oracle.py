"""The claim language by brute force: Python's own evaluation, and games played out in full.

It shares no code with fibnim, and is only for text that a test wrote.
"""

import ast
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, count, pairwise
from math import floor, gcd, isqrt

from expressions import DEFINITIONS

UNDEFINED = "undefined"
_PLAYED_OUT = 250


class OutOfReach(Exception):
    """Brute force would take too long."""


class _NoValue(Exception):
    pass


def _need(condition):
    if not condition:
        raise _NoValue


def _within(most, *values):
    if max(values) > most:
        raise OutOfReach


def _power(base, exponent):
    _need(exponent >= 0)
    _within(20_000, base.bit_length() * exponent)
    return base**exponent


def _range(*ends):
    _within(_PLAYED_OUT, *map(abs, ends))
    return range(*ends)


def _shift(value, places, left):
    _need(places >= 0)
    return value * _power(2, places) if left else value >> places


def _count(first=0):
    yield from range(first, first + _PLAYED_OUT)
    raise OutOfReach


def _extreme(best, *values):
    values = values if len(values) > 1 else values[0]
    # Over count(), the first value is the least.
    if getattr(values, "gi_frame", None) and values.gi_frame.f_locals[".0"].__class__ is _ENDLESS:
        return next(values)
    values = list(values)
    _need(values)
    return best(values)


_ENDLESS = type(_count())


class _Meanings(ast.NodeTransformer):
    """Where the language is not Python."""

    def visit_Call(self, node):
        self.generic_visit(node)
        if node.func.id == "implies":
            return ast.BoolOp(ast.Or(), [ast.UnaryOp(ast.Not(), node.args[0]), node.args[1]])
        return node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow):
            return ast.Call(ast.Name("power", ast.Load()), [node.left, node.right], [])
        if isinstance(node.op, ast.LShift | ast.RShift):
            left = ast.Constant(isinstance(node.op, ast.LShift))
            return ast.Call(ast.Name("shifted", ast.Load()), [node.left, node.right, left], [])
        return node


@cache
def _compiled(text):
    tree = _Meanings().visit(ast.parse(text, mode="eval"))
    return compile(ast.fix_missing_locations(tree), "<expression>", "eval")


@cache
def _nim(heaps, misere):
    moves = (
        (*heaps[:place], left, *heaps[place + 1 :])
        for place, heap in enumerate(heaps)
        for left in range(heap)
    )
    return any(not _nim(tuple(sorted(move)), misere) for move in moves) if any(heaps) else misere


@cache
def _wythoff(a, b):
    moves = ((a - x * t, b - y * t) for t in range(1, max(a, b) + 1) for x, y in _WYTHOFF_MOVES)
    return any(min(move) >= 0 and not _wythoff(*move) for move in moves)


_WYTHOFF_MOVES = ((1, 0), (0, 1), (1, 1))


class Oracle:
    """The public methods are the language's functions."""

    def __init__(self, factor=None, rule=None, definitions=DEFINITIONS):
        self._definitions = definitions
        self._rule, self._digits = rule or "floor(factor * t)", [1]
        self._wins, self._grundy, self._cap = map(cache, (self._wins, self._grundy, self._cap))
        self._names = {name: getattr(self, name) for name in dir(self) if name[0] != "_"}
        self._names |= {"floor": floor, "power": _power, "range": _range, "count": _count}
        self._names |= {"min": partial(_extreme, min), "max": partial(_extreme, max)}
        self._names |= {"gcd": gcd, "shifted": _shift}
        self._shared, self._defined = cache(self._shared), cache(self._defined)
        self._names |= {head.split("(")[0]: partial(self._defined, head) for head in definitions}
        if factor is not None:
            self._names["factor"] = Fraction(factor)
            digits = [self.digit(k) for k in range(200)]
            lag = 199 - digits.index(digits[199] - digits[198])
            odd = [k for k in range(lag, 200) if digits[k] != digits[k - 1] + digits[k - lag]]
            self._names |= {"lag": lag, "start": max(odd, default=lag - 1) + 1}

    def __call__(self, text, case):
        try:
            return eval(_compiled(text), {**self._names, **case})  # noqa: S307
        except (_NoValue, ZeroDivisionError):
            return UNDEFINED

    def _defined(self, head, *args):
        name, *parameters = head.strip(")").replace("(", ", ").split(", ")

        def recur(*smaller):
            _within(60, *args)
            _need(min(smaller) >= 0 and smaller < args)
            return self._defined(head, *smaller)

        case = {name: recur, **dict(zip(parameters, args, strict=True))}
        return eval(_compiled(self._definitions[head]), {**self._names, **case})  # noqa: S307

    def _shared(self, cap, heaps):
        return any(
            not self._shared(self._cap(take), (*heaps[:place], heap - take, *heaps[place + 1 :]))
            for place, heap in enumerate(heaps)
            for take in range(1, min(heap, cap) + 1)
        )

    def _cap(self, take):
        return max(self(self._rule, {"t": take}), 0)

    def _options(self, heap, cap):
        return ((heap - t, min(self._cap(t), heap - t)) for t in range(1, cap + 1))

    def _wins(self, heap, cap, misere):
        for option in self._options(heap, cap):
            if not self._wins(*option, misere):
                return True
        return misere and heap == 0

    def _grundy(self, heap, cap):
        seen = {self._grundy(*option) for option in self._options(heap, cap)}
        return next(value for value in count() if value not in seen)

    def _list_another(self):
        _within(3000, len(self._digits))
        last = self._digits[-1]
        step = next((digit for digit in self._digits if self._cap(digit) >= last), None)
        _need(step)
        self._digits.append(last + step)

    def _numeral(self, heap):
        _need(heap >= 0)
        while self._digits[-1] < heap:
            self._list_another()
        terms = []
        for digit in reversed(self._digits):
            if digit <= heap:
                terms.append(digit)
                heap -= digit
        return terms

    def reply(self, take):
        _need(take >= 1)
        return self._cap(take)

    def wins(self, heap, cap, misere=False):
        _need(heap >= 0 and cap >= 0)
        _within(_PLAYED_OUT, heap)
        return self._wins(heap, min(heap, cap), misere)

    def misere_wins(self, heap, cap):
        return self.wins(heap, cap, misere=True)

    def opener_wins(self, heap):
        return self.wins(heap, max(heap - 1, 0))

    def least_win(self, heap):
        _need(heap >= 1)
        return next(cap for cap in count(1) if self.wins(heap, cap))

    def grundy(self, heap, cap):
        _need(heap >= 0 and cap >= 0)
        _within(90, heap)
        return self._grundy(heap, min(heap, cap))

    def digit(self, index):
        _need(index >= 0)
        _within(1000, index)
        while len(self._digits) <= index:
            self._list_another()
        return self._digits[index]

    def is_digit(self, heap):
        return heap >= 1 and self.terms(heap) == 1

    def index(self, heap):
        _need(self.is_digit(heap))
        return self._digits.index(heap)

    def smallest(self, heap):
        _need(heap >= 1)
        return min(self._numeral(heap))

    def largest(self, heap):
        _need(heap >= 1)
        return max(self._numeral(heap))

    def terms(self, heap):
        return len(self._numeral(heap))

    def term(self, heap, place):
        _need(0 <= place < self.terms(heap))
        return sorted(self._numeral(heap))[place]

    def has_term(self, heap, term):
        return term in self._numeral(heap)

    def shared_wins(self, cap, *heaps):
        _need(min(cap, *heaps) >= 0)
        _within(14, *heaps)
        return self._shared(cap, heaps)

    def floor_phi(self, number):
        # The greatest m with 2m - n <= n sqrt(5).
        root = isqrt(5 * number * number)
        return (number + (root if number >= 0 else -root - 1)) // 2

    def gap(self, heap):
        _need(self.terms(heap) >= 2)
        return min(self.index(a) - self.index(b) for a, b in pairwise(self._numeral(heap)))

    def is_tail(self, take, heap):
        return take in [0, *accumulate(sorted(self._numeral(heap)))]

    def shift(self, heap):
        return sum(self.digit(self.index(term) + 1) for term in self._numeral(heap))

    def fib(self, index):
        _need(index >= 0)
        _within(3000, index)
        this, following = 0, 1
        for _ in range(index):
            this, following = following, this + following
        return this

    def isqrt(self, number):
        _need(number >= 0)
        return isqrt(number)

    def xor(self, one, other):
        return one ^ other

    def nim_wins(self, *heaps, misere=False):
        _need(min(heaps) >= 0)
        _within(14, *heaps)
        return _nim(tuple(sorted(heaps)), misere)

    def misere_nim_wins(self, *heaps):
        return self.nim_wins(*heaps, misere=True)

    def wythoff_wins(self, one, other):
        _need(min(one, other) >= 0)
        _within(40, one, other)
        return _wythoff(one, other)


oracle_for = cache(Oracle)
