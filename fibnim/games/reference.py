"""The reference solver: memoised recursion over a game's rules, and nothing else."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import filterfalse
from typing import Generic, TypeVar

from fibnim.games import rules
from fibnim.games.caps import Rule

P = TypeVar("P", bound=Hashable)


class ReferenceSolver(Generic[P]):
    """The mover wins when some option is lost, or where `already_won` says so."""

    def __init__(
        self,
        options: Callable[[P], Iterable[P]],
        already_won: Callable[[P], bool] | None = None,
    ) -> None:
        self._options = options
        self._already_won = already_won
        self._won: dict[P, bool] = {}

    def wins(self, position: P) -> bool:
        won = self._won
        if position in won:
            return won[position]
        # The recursion runs on a stack of its own, since games outlast Python's.
        calls: list[tuple[P, Iterator[P], P | None]]
        calls = [(position, iter(self._options(position)), None)]
        while calls:
            here, untried, awaited = calls.pop()
            if (awaited is not None and not won[awaited]) or (
                self._already_won is not None and self._already_won(here)
            ):
                won[here] = True
                continue
            for option in untried:
                if option not in won:
                    calls.append((here, untried, option))
                    calls.append((option, iter(self._options(option)), None))
                    break
                if not won[option]:
                    won[here] = True
                    break
            else:
                won[here] = False
        return won[position]

    def winning_moves(self, position: P) -> Iterator[P]:
        """Yield the lost positions that the mover can move to."""
        return filterfalse(self.wins, self._options(position))


# The claims at one factor share a solver, and a run goes through its factors for each claim.
@lru_cache(maxsize=32)
def take_away_solver(rule: Rule, *, misere: bool = False) -> ReferenceSolver[rules.Position]:
    return ReferenceSolver(
        partial(rules.options, reply=cache(rule.reply)), rules.is_cleared if misere else None
    )
