"""How large the automata of one claim may grow."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from fibnim.errors import Undecided
from fibnim.jit import Jitted
from fibnim.kernel.automata.automaton import Automaton

AUTOMATON_STATES = 1_000_000

_KEPT_A_STATE = 30
_FEWEST_LISTED, _MOST_LISTED, _LISTED_IN_ALL = 250, 50_000, 2_000_000
# Plain Python does about this much in the time that numba takes to start.
_PLAIN_WORK = 2_000_000


class TooLarge(Undecided):
    """An automaton outgrew the budget. `partial` accepts some of what it would have."""

    def __init__(
        self, what: str, part: str = "", may_fit: bool = True, partial: Automaton | None = None
    ) -> None:
        super().__init__(what, part, may_fit)
        self.what, self.part, self.may_fit, self.partial = what, part, may_fit, partial

    def __str__(self) -> str:
        return f"the automaton{self.part and f' of `{self.part}`'} {self.what}"


@dataclass
class StateBudget:
    """`work` is what has been done so far. It decides only when compiling is worth its start-up."""

    states: int = AUTOMATON_STATES
    work: int = 0
    kept: int = 0
    listed: int = 0
    pruned_in_vain: int = 0

    def keep(self, result: Automaton) -> None:
        """The results stay in memory together, and go to the kernel together."""
        size, most = result.states + len(result.letters), max(self.states, AUTOMATON_STATES)
        if self.kept + size > most * _KEPT_A_STATE:
            raise TooLarge(
                f"outgrew, with those before it, the memory that goes with {most:,} states"
            )
        self.kept += size

    def may_list(self, moves: int, numbers: int) -> bool:
        """The kernel is told the states of a middling step, whose frontiers are too narrow."""
        if moves < _FEWEST_LISTED or numbers > min(_MOST_LISTED, _LISTED_IN_ALL - self.listed):
            return False
        self.listed += numbers
        return True

    @contextmanager
    def cut_to(self, states: int) -> Iterator[None]:
        whole, self.states = self.states, min(self.states, states)
        try:
            yield
        finally:
            self.states = whole

    def is_compiled(self, loop: Jitted[..., Any]) -> bool:
        if loop.compiled is not None:
            return True
        return self.work > _PLAIN_WORK // (20 if "numba" in sys.modules else 1)
