"""The values of a definition, remembered, and found to any depth without Python's own stack."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.integers import brief
from fibnim.language.tree import Function, Value

Arguments: TypeAlias = tuple[int, ...]

_TREE_LEVELS = 100
_MOST_REMEMBERED = 3_000_000


class NoDescent(Undefined):
    """A recursive call, or a move, that does not go to something smaller."""

    def __init__(self, name: str, caller: Arguments, called: Arguments) -> None:
        super().__init__(name, caller, called)
        self.name, self.caller, self.called = name, caller, called

    def __str__(self) -> str:
        caller, called = (
            f"{self.name}({', '.join(brief(value).replace(',', '_') for value in args)})"
            for args in (self.caller, self.called)
        )
        fault = "has a negative number" if min(self.called) < 0 else "does not descend"
        return (
            f"{caller} is undefined: it needs {called}, which {fault}; a recursive call or a move "
            "must go to numbers from 0 up that come earlier, as in a dictionary"
        )


@dataclass
class Stack:
    """How many levels of trees the recursions of one evaluator have put on Python's stack."""

    levels: int = 0


class _TooDeep(Exception):
    """It gathers the calls that were under way, innermost first, so that they can be resumed."""

    def __init__(self, args: Arguments) -> None:
        self.under_way = [args]


class Recursion:
    body: Callable[[Mapping[str, int]], Any]

    def __init__(
        self,
        function: Function,
        known: dict[Arguments, Value],
        depth: int,
        stack: Stack,
        spend: Callable[[int], None],
    ) -> None:
        self._function, self._known, self._depth = function, known, depth
        self._stack, self._spend = stack, spend

    def value(self, *args: int) -> Value:
        if (found := self._known.get(args)) is not None:
            return found
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        self._spend(1)
        waiting = [args]
        while True:
            try:
                found = self._computed(waiting.pop())
            except _TooDeep as deep:
                waiting += reversed(deep.under_way)
            else:
                if not waiting:
                    return found

    def recur(self, args: Arguments, caller: Arguments) -> Value:
        if not args < caller or min(args) < 0:
            raise NoDescent(self._function.name, caller, args)
        if (found := self._known.get(args)) is not None:
            return found
        self._spend(1)
        if self._stack.levels > _TREE_LEVELS:
            raise _TooDeep(args)
        return self._computed(args)

    def _computed(self, args: Arguments) -> Value:
        self._stack.levels += self._depth
        try:
            value: int = self.body(dict(zip(self._function.parameters, args, strict=True)))
        except _TooDeep as deep:
            deep.under_way.append(args)
            raise
        finally:
            self._stack.levels -= self._depth
        if value.bit_length() > limits.VALUE_BITS:
            raise LimitExceeded(f"a value is past the limit of {limits.VALUE_BITS:,} bits")
        self._spend(value.bit_length() >> 6)
        self._known[args] = value
        return value
