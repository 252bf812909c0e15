"""A game for a referee: its rules, why play ends, and the two halves of its solution."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.kernel.solution import SolvedGame
from fibnim.kernel.substitution import equation_of
from fibnim.kernel.theorem import Theorem
from fibnim.language.game import Game, GameFunction
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.moves import Part
from fibnim.language.options import Option
from fibnim.language.printing import text_of
from fibnim.language.tree import Kind, Name, Tree, substitute
from fibnim.store.formulas import SolvingFormula, negated
from fibnim.store.markup import code, listed, listing, plain, table

FIRST_HALF = "**No move from a P-position reaches another.**"
SECOND_HALF = "**Every other position has a move to a P-position.**"

_HEAPS_SHOWN, _POSITIONS_SHOWN, _POSITIONS_TRIED, _STEPS = 14, 12, 3_000, 20_000


def rules(game: Game) -> Iterator[str]:
    entry, position = game.entry, code(*game.position)
    yield f"## The game {plain(game.name)}"
    if game.about:
        yield plain(game.about)
    octal = f"It is the octal game {code(game.octal)}. " if game.octal else ""
    natural = "a natural number" if len(game.position) == 1 else "of natural numbers"
    given = f" with {code(entry.given)}" if entry.given else ""
    yield f"{octal}A position is {position}, {natural}{given}. A move goes to:"
    is_as_written = entry.position in ((), game.position)
    yield listing(
        " ".join(m.split()) for m in (game.written_moves if is_as_written else map(str, game.moves))
    )
    sums = "`split` leaves its parts side by side, and each later move is in one of them. "
    yield (
        sums
        * any(len(move.parts) != 1 for move in game.moves)
        + f"A player with no move {'wins' if game.misere else 'loses'}. A *P-position* is one that "
        f"the player to move loses. `{game.name}_wins` is false just there, and "
        f"`{game.name}_grundy` is the least natural number that is the value of no option"
        + ", or 1 where there is no move" * game.misere
        + "."
        + " A sum's value is the exclusive or of its parts' (Sprague, 1935; Grundy, 1939)."
        * (game.splits and not game.misere)
    )


def theorem_in_words(formula: SolvingFormula) -> str:
    game = formula.game
    lows = [f"`{name} >= 1`" for name, low in zip(game.position, formula.lows, strict=True) if low]
    position = f"the position {code(*game.position)}" + f" with {listed(lows)}" * bool(lows)
    if formula.is_grundy:
        return f"In {plain(game.name)}, {position} has the Grundy value {code(formula.tree)}."
    return f"In {plain(game.name)}, {position} is a P-position exactly when {code(formula.tree)}."


def why_play_ends(game: Game) -> str:
    parts = [part for move in game.moves for part in move.parts]
    names = enumerate(map(Name, game.position))
    kept = [name for at, name in names if all(part[at] == name for part in parts)]
    measure = [each for each in game.measure if each not in kept] or game.measure
    size = code(*measure)
    lowers = f"lowers {size}, which is never negative"
    if len(measure) > 1:
        lowers = f"lowers {size} in dictionary order, and none of those is ever negative"
    if game.splits:
        lowers = f"leaves only parts with a lower {size}, which is never negative"
    return f"**Play ends** in {plain(game.name)}, since each move that can be reached {lowers}."


def two_halves(theorem: Theorem) -> Iterator[str]:
    """Of a formula that the solvers proved from the moves."""
    equation, certificate = equation_of(theorem.goal.statement), theorem.certificate
    assert equation is not None
    assert isinstance(equation.function, GameFunction)
    assert isinstance(certificate, SolvedGame)
    game, is_truth = equation.function.game, equation.function.kind is Kind.TRUTH
    own = dict(zip(equation.names, map(Name, game.position), strict=True))
    formula = substitute(negated(equation.formula) if is_truth else equation.formula, own)

    def at(part: Part) -> Tree:
        return substitute(formula, dict(zip(game.position, part, strict=True)))

    def value_of(parts: Sequence[Part]) -> str:
        if len(parts) == 1:
            return text_of(at(parts[0]))
        return " ^ ".join(f"({text_of(at(part))})" for part in parts) or str(int(game.misere))

    if is_truth:
        stuck = "it has a move, and " * game.misere
        yield f"Call a position P if {code(formula)}. By induction on play, two facts are enough."
        yield f"{FIRST_HALF} If a position is P, then {stuck}for each of the moves above:"
        yield listing(text_of(negated(at(part))) for move in game.moves for part in move.parts)
        targets = [code(*(substitute(n, own) for n in part)) for part in certificate.winning]
        how = f"One move that does it goes to {listed(targets, 'or to')}." if targets else ""
        yield f"{SECOND_HALF} {'Or else it has no move, and is won. ' * game.misere}{how}".strip()
    else:
        yield f"Give each position the value {code(formula)}. By induction, two facts are enough."
        yield "**No move keeps the value.** After each of the moves above it has become:"
        yield listing(value_of(move.parts) for move in game.moves)
        yield (
            "**Some move reaches each lesser value.** In particular no move from the value 0 "
            "reaches it again, and every other position has a move to it."
        )
    yield (
        "These facts, and that play ends, are statements of arithmetic with no game in them. "
        f"{listed(theorem.checkers)} confirmed each, with no bound on any number."
    )


def first_positions(formula: SolvingFormula, rule: Rule) -> Iterator[str]:
    """An illustration, from the proved formula and the moves. It is no part of the proof."""
    game, model = formula.game, Model(rule)
    options, value = game.options(model), evaluator(formula.tree, model, steps=_STEPS)

    def is_covered(position: tuple[int, ...]) -> bool:
        return options.is_position(position) and all(map(int.__ge__, position, formula.lows))

    def is_lost(position: tuple[int, ...]) -> bool:
        found = value(dict(zip(game.position, position, strict=True)))
        return found == 0 if formula.is_grundy else bool(found)

    with suppress(InvalidInput):
        if len(game.position) > 1:
            lost = filter(is_lost, filter(is_covered, _small_positions(len(game.position))))
            shown = ", ".join(f"`{each}`" for each in islice(lost, _POSITIONS_SHOWN))
            yield from [f"The first P-positions are {shown}, and so on."] * bool(shown)
        elif not game.splits:
            heaps = [heap for heap in range(_HEAPS_SHOWN) if is_covered((heap,))]
            moves = [
                next(
                    (o for o in options.of((n,), _STEPS) if o and is_covered(*o) and is_lost(*o)),
                    None,
                )
                for n in heaps
            ]
            yield "The first positions, with a winning move from each that has one:"
            kinds = ["**P**" if is_lost((heap,)) else "N" for heap in heaps]
            to = ["" if move is None else option_text(move) for move in moves]
            yield table([code(*game.position), *heaps], [["", *kinds], ["move to", *to]])


def option_text(option: Option) -> str:
    return " + ".join(str(heap) for (heap,) in option) or "nothing"


def _small_positions(width: int) -> Iterator[tuple[int, ...]]:
    side = max(round(_POSITIONS_TRIED ** (1 / width)), 2)
    return iter(sorted(product(range(side), repeat=width), key=lambda each: (max(each), each)))
