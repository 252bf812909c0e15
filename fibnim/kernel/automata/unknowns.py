"""What is guessed about a recursion, and the calls by which a tree reads a guess."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache

from fibnim.kernel.automata.formula import NotFirstOrder
from fibnim.language.functions import FUNCTIONS
from fibnim.language.game import Game, GameFunction
from fibnim.language.games import played_function
from fibnim.language.tree import TRUE, Call, Function, HasValue, Kind, Name, Recur, Tree, walk


class View(Enum):
    """Which fact about the function's value, with `Unknown.number` as m."""

    WHOLE = "whole"
    RESIDUE = "residue"  # the value modulo m
    LEVEL = "level"  # whether the value is m
    OPTION = "option"  # whether some option of a game's position has the Grundy value m


@dataclass(frozen=True)
class Unknown:
    """A view of a recursive function, with a constant for each of the parameters in `fixed`.

    Its automaton has a track for each of the other parameters, and a last one for a value that is
    a number. It is right wherever those are natural numbers at which the function has a value.
    """

    function: Function
    fixed: tuple[tuple[str, int], ...] = ()
    view: View = View.WHOLE
    number: int = 0

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name in self.function.parameters if name not in dict(self.fixed))

    @property
    def is_truth(self) -> bool:
        return self.function.kind is Kind.TRUTH or self.view in (View.LEVEL, View.OPTION)

    @property
    def subject(self) -> Function:
        """The function that was written."""
        return self.function.of if isinstance(self.function, HasValue) else self.function

    @property
    def game(self) -> Game | None:
        return self.subject.game if isinstance(self.subject, GameFunction) else None

    @property
    def stand_ins(self) -> list["Unknown"]:
        """Those whose automata would serve for it, itself first."""
        wider = Unknown(self.function, self.fixed) if self.view is View.RESIDUE else self
        return list(dict.fromkeys([self, wider, replace(wider, fixed=())]))

    def accepts(self, args: Sequence[Tree] | None = None, *value: Tree) -> Call:
        """That its automaton accepts these, by default the parameters."""
        args = [*map(Name, self.function.parameters)] if args is None else args
        return Call(Accepts(self.subject.name, (), Kind.TRUTH, unknown=self), (*args, *value))

    def __str__(self) -> str:
        name, fixed = spoken_name(self.subject), dict(self.fixed)
        if fixed:
            name += f"({', '.join(str(fixed.get(p, p)) for p in self.function.parameters)})"
        if self.subject is not self.function:
            return f"where {name} has a value"
        ending = {View.WHOLE: "", View.RESIDUE: f" % {self.number}"}
        return name + ending.get(self.view, f" == {self.number}")


@dataclass(frozen=True, eq=False, kw_only=True)
class Accepts(Function):
    """Its arguments are the function's, and then a value if the automaton has one."""

    unknown: Unknown


@dataclass(frozen=True, eq=False, kw_only=True)
class Viewed(Function):
    """`of`, or with a `modulus` something congruent to it. If `natural`, no argument is below 0."""

    of: Function
    modulus: int = 0
    natural: bool = False


def viewed(function: Function, *, modulus: int = 0, natural: bool = False) -> Viewed:
    if isinstance(function, Viewed):
        return viewed(function.of, modulus=modulus, natural=natural or function.natural)
    about = function.name, function.parameters, function.kind
    return Viewed(*about, of=function, modulus=modulus, natural=natural)


def spoken_name(function: Function) -> str:
    """A user knows the rule's own game by its operators."""
    operators = (
        op
        for op in FUNCTIONS
        if isinstance(function, GameFunction) and played_function(op) is function
    )
    return next(operators, function.name)


@lru_cache(maxsize=256)
def kept_parameters(function: Function) -> tuple[str, ...]:
    """Those that no recursive call changes."""
    calls = [node for node in walk(function.body or TRUE) if isinstance(node, Recur)]
    return tuple(
        name
        for place, name in enumerate(function.parameters)
        if all(call.args[place] == call.caller[place] for call in calls)
    )


class Missing(NotFirstOrder):
    def __init__(self, unknown: Unknown) -> None:
        super().__init__(unknown)
        self.unknown = unknown

    def __str__(self) -> str:
        return f"no automaton has been proved for {self.unknown}"
