"""Arguments from a game's moves, which need smaller automata than its recursion's equation does."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import TypeAlias

from fibnim.kernel.automata.unknowns import Unknown, View
from fibnim.kernel.theorem import Theorem
from fibnim.language.definedness import has_value, requirement
from fibnim.language.game import Game
from fibnim.language.games import played_function
from fibnim.language.mex import every_option
from fibnim.language.moves import For, MoveKind, Part
from fibnim.language.statement import Statement, Variable
from fibnim.language.tree import (
    FALSE,
    TRUE,
    Call,
    Endless,
    Kind,
    Name,
    Tree,
    Truth,
    all_of,
    any_of,
    apply,
    free_names,
    substitute,
)

Obligations: TypeAlias = list[tuple[str, Tree]]

BY_OPTIONS, SAME_OPTIONS = "its options' values", "it has the same options"


def agreement(guess: Tree, meant: Tree, premise: Tree = TRUE) -> Obligations:
    return [
        ("it accepts too little", all_of(premise, apply("not", guess), meant)),
        ("it accepts too much", all_of(premise, guess, apply("not", meant))),
    ]


def raising(cap: str) -> str:
    return f"raising {cap}"


def caps_of(game: Game) -> list[str]:
    """The numbers of a position that say which moves there are, but not where those lead."""
    led = free_names(*(entry for move in game.moves for part in move.parts for entry in part))
    return [name for name in game.position if name not in led]


def arguments(unknown: Unknown, lemmas: Sequence[Theorem]) -> Iterator[tuple[str, Obligations]]:
    game, function = unknown.game, unknown.function
    if game is None or game.splits or (game.misere and function.kind is not Kind.TRUTH):
        return
    here, guess = tuple(map(Name, game.position)), unknown.accepts()
    valued = Call(has_value(function), here)

    def wanted(move: MoveKind) -> Tree:
        ends = Truth(unknown.number == 0 and not game.misere)
        return has_the_value(unknown, *move.parts) if move.parts else ends

    if unknown.view is View.LEVEL:
        yield BY_OPTIONS, agreement(guess, has_the_value(unknown, here), valued)
    elif unknown.is_truth:
        # A guess for one cap says nothing of the cap below it.
        for cap in (name for name in caps_of(game) if name in unknown.names):
            yield raising(cap), _raising(game, cap, guess, valued, wanted)
    if played := played_alike(unknown, lemmas):
        yield SAME_OPTIONS, agreement(guess, played, valued)


def has_the_value(unknown: Unknown, position: Part) -> Tree:
    """A position has the Grundy value v if it has no smaller one, and no option has v.

    To lose is to have the value 0, which no option has just where the mover does not win.
    """
    by_options = replace(unknown, view=View.OPTION) if unknown.view is View.LEVEL else unknown
    above = (apply("!=", Call(unknown.function, position), v) for v in range(unknown.number))
    return all_of(*above, apply("not", by_options.accepts(position)))


def played_alike(unknown: Unknown, lemmas: Sequence[Theorem]) -> Tree | None:
    """A call of `wins` that says the same as a game's winners, if a lemma shows that."""
    # The rule's own game would be compared with the very guess that is being checked.
    is_other = unknown.subject != played_function("wins")
    if lemmas and is_other and unknown.game is not None and unknown.subject == unknown.game.wins:
        for call, statement in likenesses(unknown.game):
            if proves(lemmas, statement):
                return call
    return None


def stuck(game: Game) -> Tree:
    """The mover wins for want of a move."""
    return game.has_no_move if game.misere else FALSE


def _raising(
    game: Game, cap: str, guess: Tree, valued: Tree, wanted: Callable[[MoveKind], Tree]
) -> Obligations:
    """If a higher cap loses no move, the guess need be checked only against the moves that it adds.

    Induction on the cap then gives the equation with all the moves, which need no searching for.
    """
    lower = {cap: apply("-", Name(cap), 1)}
    follows = all_of(
        apply(">", Name(cap), 0), substitute(all_of(valued, apply("not", stuck(game))), lower)
    )
    lost, added = [], []
    for move in game.moves:
        offered = _offered(move)
        before = move.changed(lambda tree: substitute(tree, lower))
        lost.append(before.over("any", apply("not", offered)))
        is_new = apply("not", all_of(follows, substitute(offered, lower)))
        added.append(_some(move, all_of(is_new, wanted(move))))
    meant = any_of(stuck(game), all_of(follows, substitute(guess, lower)), *added)
    falls = f"a larger {cap} loses a move", all_of(valued, follows, any_of(*lost))
    return [falls, *agreement(guess, meant, valued)]


def _some(move: MoveKind, holds: Tree) -> Tree:
    """As `move.over("any", holds)`, with each loop's end inside it, where the cap settles it."""
    for clause in reversed(move.clauses):
        if isinstance(clause, For):
            within = apply("<", Name(clause.name), clause.high)
            holds = Endless("any", clause.name, clause.low, all_of(within, holds))
        else:
            holds = all_of(clause.holds, holds)
    return holds


def _offered(move: MoveKind) -> Tree:
    """That the values of its loops' names make a move."""
    return all_of(
        *(
            all_of(apply("<=", c.low, Name(c.name)), apply("<", Name(c.name), c.high))
            if isinstance(c, For)
            else c.holds
            for c in move.clauses
        )
    )


def likenesses(game: Game) -> Iterator[tuple[Tree, Statement]]:
    """Calls of `wins`, each with a statement: the game has its options, and they all descend."""
    played = played_function("wins")
    plain = not game.misere and all(len(move.parts) == 1 for move in game.moves)
    if played is None or not plain or len(game.position) != len(played.parameters):
        return
    names = ("heap", "cap", "next_heap", "next_cap")
    here, there = [*map(Name, names[:2])], [*map(Name, names[2:])]

    def leads(of: Game, order: Sequence[str]) -> Tree:
        at, to = (dict(zip(order, each, strict=True)) for each in (here, there))
        ways = []
        for move in (move.substituted(at, names) for move in of.moves):
            entries = zip(of.position, *move.parts, strict=True)
            ways.append(move.over("any", all_of(*(apply("==", to[n], e) for n, e in entries))))
        return any_of(*ways)

    for order in permutations(game.position):
        at = dict(zip(order, here, strict=True))
        descend = substitute(every_option(game.grundy, requirement), at)
        given = substitute(game.descent.within, at)
        holds = all_of(
            descend, apply("==", leads(game, order), leads(played.game, played.parameters))
        )
        variables = tuple(Variable(name, 0, None, False) for name in names)
        yield apply("wins", *map(Name, order)), Statement(given, holds, variables)


def proves(lemmas: Sequence[Theorem], statement: Statement) -> bool:
    proved = (lemma.goal.statement for lemma in lemmas)
    return any(
        all(variable.high is None for variable in each.variables) and each.key == statement.key
        for each in proved
    )
