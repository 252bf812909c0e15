"""Who wins a position of any game, or a sum of its positions, and by which moves."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from itertools import count
from operator import xor
from typing import TypeAlias

from fibnim import limits
from fibnim.engines.games.listing import at
from fibnim.engines.games.methods import BySearch, ByTable, SolvingMethod, require_good_moves
from fibnim.errors import LimitExceeded, Undecided
from fibnim.games.caps import Rule
from fibnim.integers import brief
from fibnim.language.game import Game, GameFunction
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.moves import MoveKind
from fibnim.language.options import MisereSums, Option, Position
from fibnim.language.recursion import Judge, position_text
from fibnim.language.tree import Kind, Name, free_names, substitute

MethodMaker: TypeAlias = Callable[[GameFunction, Rule], SolvingMethod]

_QUICK_SEARCH, _LONG_SEARCH = 50_000, 1_000_000
_SEARCHED_OPTIONS = 20_000
_QUICK_TABLE = 400_000_000


@dataclass(frozen=True)
class SolvedSum:
    """A winning move is the place of the part that it is made in, and the option that it leaves.

    `values` has each part's Grundy value, where those decide.
    """

    mover_wins: bool
    moves: tuple[tuple[int, Option], ...]
    complete: bool
    method: str
    values: tuple[int, ...] | None = None


def played_with(game: Game, numbers: int) -> Game:
    """The game as it is played from a position of so many numbers."""
    if not game.many:
        return game
    if (heaps := numbers - len(game.position) + 1) >= limits.TABLE_CELLS.bit_length():
        raise LimitExceeded(
            f"{heaps:,} heaps of the game {game.name} are past what its rules solve alone "
            f"({brief(limits.TABLE_CELLS)} positions); use fewer heaps"
        )
    return game.with_heaps(heaps)


class GameSolver:
    def __init__(self, game: Game, rule: Rule, *, search: bool = True) -> None:
        """Without `search`, no position is searched, not even a small one."""
        self.game, self._rule = game, rule
        self._options = game.options(Model(rule))
        self._judge = Judge(game.descent, partial(evaluator, model=None))
        self._misere_sums = MisereSums(self._options)
        self._made = cache(lambda maker, function: maker(function, rule))
        is_family = len(_moving(game)) < len(game.position)
        self._long_table = partial(ByTable, steps=limits.GAME_STEPS)
        # The quick ways come first, and each longer one only if nothing can be proved.
        self._makers: list[MethodMaker] = [
            *[partial(BySearch, steps=_QUICK_SEARCH)] * search,
            partial(ByTable, steps=_QUICK_TABLE),
            *((_ByMember, _by_formula) if is_family else (_by_period,)),
            _by_automaton,
            *(() if is_family else (_by_formula,)),
            self._long_table,
            *[partial(BySearch, steps=_LONG_SEARCH)] * search,
        ]

    def solve(self, parts: Sequence[Position], listed: int | None = None) -> SolvedSum:
        """It lists at most so many moves."""
        game, listed = self.game, listed or limits.LISTED_MOVES
        for part in parts:
            self._judge.require_position(part)
        is_sum = len(parts) != 1 or game.splits
        if is_sum and game.misere:
            return self._misere_sum(parts)
        function = game.grundy if is_sum else game.wins
        found = _solved(self._method_for(function, parts), parts, listed)
        if not found.complete and len(found.moves) < listed:
            # What was proved gives the winner and not every move, which a long table may.
            with suppress(LimitExceeded):
                tabled = _solved(self._made(self._long_table, function), parts, listed)
                return tabled if len(tabled.moves) >= len(found.moves) else found
        return found

    def _misere_sum(self, parts: Sequence[Position]) -> SolvedSum:
        sums = self._misere_sums
        try:
            for part in parts:
                self._options.of(part, _SEARCHED_OPTIONS)
            mover_wins = sums.value(parts) != 0
        except LimitExceeded:
            raise LimitExceeded(
                "in misère play a sum is not an exclusive or, so every sum that play can reach is "
                "searched, and here they are too many; use smaller or fewer heaps"
            ) from None
        moves = dict.fromkeys(
            (place, tuple(sorted(option)))
            for place, part in enumerate(parts)
            for option in self._options.of(part)
            if sums.value([*parts[:place], *option, *parts[place + 1 :]]) == 0
        )
        return SolvedSum(
            mover_wins, tuple(moves), True, "a search of every sum that play can reach"
        )

    def _method_for(self, function: GameFunction, parts: Sequence[Position]) -> SolvingMethod:
        reasons: list[str] = []
        for maker in self._makers:
            try:
                method: SolvingMethod = self._made(maker, function)
                for part in parts:
                    method.value(part)
            except LimitExceeded:
                continue
            except Undecided as error:
                reasons += filter(None, [str(error)])
                continue
            # Play goes on to smaller positions, which the same method reaches.
            self._makers.sort(key=lambda other: other is not maker)
            return method
        require_good_moves(function, self._rule, max(parts))
        raise LimitExceeded(
            f"{position_text(max(parts))} is past what the rules of {self.game.name} solve alone "
            f"({brief(limits.TABLE_CELLS)} positions and {brief(limits.GAME_STEPS)} steps)"
            f"{''.join(f', and {reason}' for reason in reasons[:1])}; use a smaller position"
        )


def _solved(method: SolvingMethod, parts: Sequence[Position], listed: int) -> SolvedSum:
    values = tuple(map(method.value, parts))
    total, moves, complete = reduce(xor, values, 0), dict[tuple[int, Option], None](), False
    with suppress(LimitExceeded, Undecided):
        # A huge part may have moves enough to fill the list, so the small ones come first.
        for part, place in sorted(zip(parts, count())) if total else ():
            for option in method.options(part, values[place] ^ total):
                move = place, tuple(sorted(option))
                if move not in moves and len(moves) == listed:
                    raise LimitExceeded("there are more than can be listed")
                moves[move] = None
        complete = True
    grundy = None if method.function.kind is Kind.TRUTH else values
    return SolvedSum(total != 0, tuple(moves), complete, method.words, grundy)


def _by_period(function: GameFunction, rule: Rule) -> SolvingMethod:
    from fibnim.engines.games.periodic import ByPeriod

    return ByPeriod(function, rule)


def _by_formula(function: GameFunction, rule: Rule) -> SolvingMethod:
    from fibnim.engines.games.formulas import ByFormula

    return ByFormula(function, rule)


def _by_automaton(function: GameFunction, rule: Rule) -> SolvingMethod:
    from fibnim.engines.games.relations import ByAutomaton

    return ByAutomaton(function, rule)


def _moving(game: Game) -> list[int]:
    """The places of the numbers that some move changes. Any other is a parameter of a family."""
    parts = [part for move in game.moves for part in move.parts]
    names = enumerate(map(Name, game.position))
    return [place for place, name in names if any(part[place] != name for part in parts)]


class _ByMember(SolvingMethod):
    """With its parameters fixed, a family of one heap may have a period."""

    def __init__(self, function: GameFunction, rule: Rule) -> None:
        super().__init__(function, rule)
        self._moving = _moving(self.game)
        if len(self._moving) != 1:
            raise Undecided("")
        self._member = cache(self._by_period)

    def value(self, position: Position) -> int:
        return self._member(self._with(position, 0)).value((position[self._moving[0]],))

    def options(self, position: Position, wanted: int) -> Iterator[Option]:
        method, heap = self._member(self._with(position, 0)), position[self._moving[0]]
        for option in method.options((heap,), wanted):
            yield tuple(self._with(position, left) for (left,) in option)

    def _with(self, position: Position, heap: int) -> Position:
        return *position[: self._moving[0]], heap, *position[self._moving[0] + 1 :]

    def _by_period(self, position: Position) -> SolvingMethod:
        game, (place,) = self.game, self._moving
        heap, values = game.position[place], at(game, position)
        del values[heap]
        fix = partial(substitute, values=values)
        moves = (
            MoveKind(m.clauses, tuple((p[place],) for p in m.parts)).changed(fix)
            for m in game.moves
        )
        member = replace(
            game,
            position=(heap,),
            moves=tuple(moves),
            given=fix(game.given),
            measure=tuple(fix(part) for part in game.measure if heap in free_names(part)),
        )
        method = _by_period(
            member.wins if self.function.kind is Kind.TRUTH else member.grundy, self.rule
        )
        self.words = method.words
        return method
