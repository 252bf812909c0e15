"""The values of a definition, remembered, and found to any depth without Python's own stack."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.integers import brief
from fibnim.language.printing import text_of
from fibnim.language.tree import TRUE, Descent, Function, Name, Tree, Value

Arguments: TypeAlias = tuple[int, ...]

_TREE_LEVELS = 100
_MOST_REMEMBERED = 3_000_000


class NoDescent(Undefined):
    """A recursive call that does not go to something smaller."""

    def __init__(self, name: str, caller: Arguments, called: Arguments) -> None:
        super().__init__(name, caller, called)
        self.name, self.caller, self.called = name, caller, called

    def __str__(self) -> str:
        caller, called = (self.name + position_text(args) for args in (self.caller, self.called))
        fault = "has a negative number" if min(self.called) < 0 else "does not descend"
        return (
            f"{caller} is undefined: it needs {called}, which {fault}; a recursive call must "
            "go to numbers from 0 up that come earlier, as in a dictionary"
        )


def position_text(position: Arguments) -> str:
    return f"({', '.join(brief(number).replace(',', '_') for number in position)})"


class Judge:
    """Says in plain integers what `definitions.descends` says as a tree, and why it fails."""

    def __init__(self, descent: Descent, build: Callable[[Tree], Callable[..., Any]]) -> None:
        self._descent = descent
        self._within, self._measure = build(descent.within), list(map(build, descent.measure))
        self._plain = descent.given == TRUE and descent.measure == tuple(map(Name, descent.names))

    def is_position(self, position: Arguments) -> bool:
        return bool(self._within(self._case(position)))

    def require_position(self, position: Arguments) -> None:
        if not self.is_position(position):
            raise Undefined(
                f"{position_text(position)} is no position of the game {self._descent.about}: "
                f"it {self._outside(position)}"
            )

    def require_move(self, option: Arguments, position: Arguments) -> None:
        if self._plain and option < position and min(option) >= 0:
            return
        self.require_position(position)
        if not self.is_position(option):
            fault = f"{self._outside(option)}; add a test to the move"
        elif self._size(option) < self._size(position):
            return
        else:
            fault = (
                "does not descend, so play may never end; mend the move, or give a measure that "
                f"each move lowers (the one tried was {self._measure_text()})"
            )
        raise Undefined(
            f"position {position_text(position)} of the game {self._descent.about} has a move to "
            f"{position_text(option)}, which {fault}"
        )

    def _outside(self, position: Arguments) -> str:
        if min(position) < 0:
            return "has a negative number"
        needs = [] if self._descent.given == TRUE else [text_of(self._descent.given)]
        if not all(isinstance(part, Name) for part in self._descent.measure):
            needs.append(f"a measure {self._measure_text()} from 0 up")
        return f"fails to have {' and '.join(needs)}"

    def _measure_text(self) -> str:
        return ", then ".join(map(text_of, self._descent.measure))

    def _size(self, position: Arguments) -> list[int]:
        case = self._case(position)
        return [part(case) for part in self._measure]

    def _case(self, position: Arguments) -> dict[str, int]:
        return dict(zip(self._descent.names, position, strict=True))


@dataclass
class Stack:
    """How many levels of trees the recursions of one evaluator have put on Python's stack."""

    levels: int = 0


class _TooDeep(Exception):
    """It gathers the calls that were under way, innermost first, so that they can be resumed."""

    def __init__(self, args: Arguments) -> None:
        self.under_way = [args]


class Memoised:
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

    def recur(self, args: Arguments, caller: Arguments, judge: Judge | None) -> Value:
        if judge is not None:
            judge.require_move(args, caller)
        elif not args < caller or min(args) < 0:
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
