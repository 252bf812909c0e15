"""The plain recursion over a game's moves, which every faster solver is held to."""

from functools import cache
from itertools import chain

from fibnim.api.inputs import read_rule
from fibnim.games.reference import ReferenceSolver
from fibnim.language.games import built_in_game
from fibnim.language.model import Model


def sum_solver(game, rule=None):
    """Its positions are tuples of parts. It knows nothing of Grundy values."""
    of = cache(game.options(Model(rule or read_rule(None, None))).of)

    def options(parts):
        for place, part in enumerate(parts):
            yield from ((*parts[:place], *sorted(o), *parts[place + 1 :]) for o in of(part))

    return ReferenceSolver(options, lambda parts: game.misere and not any(map(of, parts)))


def plain_answer(solver, *parts):
    """Whether the mover wins, and the numbers that each winning move leaves."""
    return solver.wins(parts), sorted({tuple(chain(*left)) for left in solver.winning_moves(parts)})


def built_in_solver(name, heaps=None, rule=None):
    game = built_in_game(name)
    return sum_solver(game if heaps is None else game.with_heaps(heaps), rule)
