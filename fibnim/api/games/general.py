"""Any game, by its rules alone. A position lists the numbers of each part of a sum in turn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain, islice, permutations
from os import PathLike

from fibnim import limits
from fibnim.api.games.playable import Playable, Position
from fibnim.api.inputs import SizeLike
from fibnim.api.position_inputs import read_heap
from fibnim.api.reasons import by_method, figure, nim_sum, spaced
from fibnim.api.solutions import GameSolution
from fibnim.claims.named_games import read_named_game
from fibnim.engines.games.listing import options_where
from fibnim.engines.games.solver import GameSolver, SolvedSum, played_with
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Rule
from fibnim.language.game import Game
from fibnim.language.moves import MoveKind
from fibnim.language.options import Option
from fibnim.language.tree import Tree, all_of, any_of, apply

_SHOWN_OPTIONS, _COMPARED_OPTIONS = 5, 1_000


class AnyGame(Playable):
    def __init__(self, written: str | PathLike[str], rule: Rule, misere: bool) -> None:
        game, _ = read_named_game(written)
        is_code = game.octal is not None and str(written).strip().lower().startswith("octal:")
        if is_code:
            game = replace(game, name=f"octal:{game.octal}", misere=misere)
        # In normal play, heaps that share nothing are a sum.
        if game.many and len(game.position) == 1 and not game.misere:
            game = replace(game, many=False)
        self._game, self.name, self.rule, self.misere = game, game.name, rule, game.misere
        self.title = f"The octal game {game.octal}" if is_code else f"The game {game.name}"
        self.title += f" ({rule.title})" * game.needs_rule
        self.options = ["factor", "rule", *["misere"] * game.misere]
        self._solver = cache(lambda size: GameSolver(played_with(game, size), rule))

    def position(
        self, numbers: Sequence[object], cap: SizeLike | None = None, after: SizeLike | None = None
    ) -> Position:
        game, names = self._game, self._game.position
        is_sum = game.splits or len(names) == 1
        extra = len(numbers) - len(names)
        if extra < 0 or (not game.many and (extra % len(names) if is_sum else extra)):
            more = ", and so on for each heap" if game.many or is_sum else ""
            raise InvalidInput(
                f"a position of the game {self.name} has {len(names)} number(s), not "
                f"{len(numbers)}; give {' and '.join(names)}{more}"
            )
        given = zip(numbers, self._names(len(numbers)), strict=True)
        return tuple(read_heap(number, name, self.rule) for number, name in given)

    def _names(self, count: int) -> list[str]:
        names = self._game.position
        if self._game.many:
            return [names[min(place, len(names) - 1)] for place in range(count)]
        return [*names] * (count // len(names))

    def _parts(self, position: Position) -> tuple[GameSolver, list[Position]]:
        size = len(position) if self._game.many else len(self._game.position)
        return self._solver(size), [
            position[at : at + size] for at in range(0, len(position), size)
        ]

    def solve(self, position: Position) -> GameSolution:
        solver, parts = self._parts(position)
        listed = min(limits.LISTED_MOVES, limits.NIM_LISTED_HEAPS // (len(position) + 1))
        found = solver.solve(parts, listed)
        targets = sorted({_replaced(parts, place, option) for place, option in found.moves})
        return GameSolution(
            self.name,
            position,
            self.misere,
            found.mover_wins,
            tuple(targets),
            found.complete,
            _reason(found),
            found.values,
        )

    def can_move(self, position: Position) -> bool:
        return any(True for _ in self._targets(position, 1))

    def has_won(self, position: Position) -> bool:
        return self.misere

    def greatest_move(self, position: Position) -> Position:
        """Of the first and the last few options that each kind of move gives."""
        ends = (self._targets(position, _COMPARED_OPTIONS, way) for way in (False, True))
        return max(chain(*ends))

    def _targets(
        self, position: Position, most: int, backwards: bool = False
    ) -> Iterator[Position]:
        solver, parts = self._parts(position)
        for place, part in enumerate(parts):
            for move in solver.game.moves:
                only = replace(solver.game, moves=(move,))
                for option in islice(
                    options_where(only, self.rule, part, backwards=backwards), most
                ):
                    yield _replaced(parts, place, tuple(sorted(option)))

    def moved_to(self, position: Position, numbers: Sequence[object]) -> Position:
        """The position that a player wrote. A sum's parts may come in any order."""
        target = self.position(numbers) if numbers else ()
        solver, parts = self._parts(position)
        game, size = solver.game, len(solver.game.position)
        # An empty heap with no move may be written or left out.
        empty, wanted = (
            (0,) * size,
            Counter(target[at : at + size] for at in range(0, len(target), size)),
        )
        is_nothing = not game.options().is_position(empty) or not self.can_move(empty)
        for place, part in enumerate(parts):
            others = Counter([*parts[:place], *parts[place + 1 :]])
            if is_nothing:
                others[empty] = wanted[empty] = 0
            if others <= wanted:
                left = [*(wanted - others).elements()]
                found = _options_among(game, self.rule, part, left, empty if is_nothing else None)
                for option in found:
                    return _replaced(parts, place, tuple(sorted(option)))
        raise InvalidInput(f"no move leads to ({spaced(target)}){self._some_targets(position)}")

    def _some_targets(self, position: Position) -> str:
        with suppress(LimitExceeded):
            targets = sorted(set(islice(self._targets(position, _SHOWN_OPTIONS + 1), 100)))
            some = ", ".join(f"({spaced(target)})" for target in targets[:_SHOWN_OPTIONS])
            return f"; you can reach {some}" + " and more" * (len(targets) > _SHOWN_OPTIONS)
        return ""

    def introduction(self, position: Position) -> Iterator[str]:
        game = self._game
        if game.about and not game.about.startswith(self.title):
            yield game.about
        yield f"From ({', '.join(game.position)}) a move goes to:"
        yield from (f"  {move}" for move in game.written_moves)
        if game.splits or len(position) > len(game.position):
            yield "A move is made in one heap. Type all the heaps that are left, or 0 for none."

    def figures(self, position: Position) -> dict[str, object]:
        rule = self.rule_fields() if self._game.needs_rule else {}
        return {"names": list(self._game.position), **rule}

    def refusal(self, option: str) -> str:
        remedy = "write misere = true there" if option == "misere" else "give the whole position"
        return f"the game {self.name} has its rules in its file; leave out '{option}', and {remedy}"


def _replaced(parts: Sequence[Position], place: int, option: Option) -> Position:
    return tuple(chain(*parts[:place], *option, *parts[place + 1 :]))


def _options_among(
    game: Game, rule: Rule, position: Position, parts: list[Position], filler: Position | None
) -> Iterator[Option]:
    """Those that are these parts in some order, with any number of `filler`."""

    def leaves_them(move: MoveKind) -> Tree:
        filled = parts + ([filler] * (len(move.parts) - len(parts)) if filler else [])
        orders = set(permutations(filled)) if len(filled) == len(move.parts) else ()
        sides = (zip(chain(*move.parts), chain(*order), strict=True) for order in sorted(orders))
        return any_of(*(all_of(*(apply("==", *pair) for pair in pairs)) for pairs in sides))

    return options_where(game, rule, position, leaves_them)


def _reason(found: SolvedSum) -> str:
    if found.values:
        total = nim_sum(found.values)
        subject = "exclusive or of the Grundy values" if len(found.values) > 1 else "Grundy value"
        ending = "each winning move makes it 0" if total else "no move keeps it so"
        return f"By {found.method}, the {subject} is {figure(total)}, and {ending}."
    if found.mover_wins and found.complete and not found.moves:
        return "No move is left, and in misère play a player who cannot move wins."
    if found.mover_wins:
        return by_method(found.method, mover_wins=True)
    return f"By {found.method}, no move leaves a lost position."
