"""The minimal automaton of a predicate, checked by the kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from fibnim.engines.automata.prover import Prover
from fibnim.engines.automata.settings import BINARY, in_some_numerals
from fibnim.errors import InternalError
from fibnim.games.caps import Rule
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.formula import NotFirstOrder
from fibnim.kernel.automata.session import Session
from fibnim.language.definedness import defined
from fibnim.language.game import Game
from fibnim.language.tree import Call, Name, Tree, all_of, apply, unused_name
from fibnim.numerals.numeration import Numeration


@dataclass(frozen=True)
class Predicate:
    """It accepts where the tree has a value and is true. A name in `strides` rides as a digit.

    If the tree is not `total`, some natural numbers leave it with no value.
    """

    automaton: Automaton
    numeration: Numeration
    strides: dict[str, int]
    total: bool
    guessed: tuple[str, ...]
    lemmas: tuple[str, ...]


def checked_predicate(
    tree: Tree,
    names: Sequence[str],
    rule: Rule,
    max_states: int | None = None,
    *,
    numeration: Numeration | None = None,
    first: Numeration = BINARY,
) -> Predicate:
    """Unless a numeration is named, it is `first`, or one that the tree or a table calls for."""
    work = partial(_checked, tree, names)
    try:
        return in_some_numerals(work, rule, max_states, tree, numeration=numeration, first=first)
    except RecursionError:
        raise NotFirstOrder("written out, the expression is nested too deeply") from None


def game_automaton(
    game: Game,
    rule: Rule,
    *,
    grundy: bool = False,
    numeration: Numeration | None = None,
    max_states: int | None = None,
) -> Predicate:
    """Of the P-positions; or with `grundy`, of each position with its Grundy value last."""
    here = tuple(map(Name, game.position))
    value = Name(unused_name("value", *here))
    tree = (
        apply("==", Call(game.grundy, here), value)
        if grundy
        else apply("not", Call(game.wins, here))
    )
    names = [*game.position, *[value.name] * grundy]
    return checked_predicate(tree, names, rule, max_states, numeration=numeration)


def _checked(tree: Tree, names: Sequence[str], prover: Prover) -> Predicate:
    # The tree comes first, since it may call for other numerals.
    _, decision = prover.automaton(tree, names)
    has_value = defined(tree, eager=True)
    gaps, gaps_decision = prover.automaton(apply("not", has_value), names)
    if gaps.accepting:
        has_value = defined(tree)
        gaps, gaps_decision = prover.automaton(apply("not", has_value), names)
    wanted = all_of(has_value, tree) if gaps.accepting else tree
    if gaps.accepting:
        _, decision = prover.automaton(wanted, names)
    session = Session(prover.rule, prover.setting, prover.lemmas)
    total = not session.automaton(apply("not", has_value), names, gaps_decision).accepting
    if total == bool(gaps.accepting):
        raise InternalError("the kernel and the engine disagree on where there is a value")
    return Predicate(
        session.automaton(wanted, names, decision),
        session.numeration,
        {name: stride for name, stride in decision.strides if name in names and stride > 0},
        total,
        tuple(prover.guessed),
        tuple(lemma.goal.name for lemma in prover.lemmas),
    )
