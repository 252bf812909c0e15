"""The minimal automaton of a predicate."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING

from fibnim.api.inputs import Definitions, FactorLike, SizeLike, read_rule, read_theory
from fibnim.games.caps import Rule
from fibnim.language.expressions import read_expression
from fibnim.language.printing import text_of
from fibnim.language.statement import statement_of
from fibnim.language.tree import Kind, Tree, free_names
from fibnim.report.automaton_text import Diagram as Diagram

if TYPE_CHECKING:
    from fibnim.kernel.automata.automaton import Automaton

_SYSTEMS = {(1, 1): "binary", (2, 2): "Zeckendorf"}
_DIGITS_SHOWN = 7


def automaton(
    expression: str,
    *,
    factor: FactorLike | None = None,
    rule: str | None = None,
    define: Definitions | None = None,
    from_file: str | PathLike[str] | None = None,
    max_states: SizeLike | None = None,
) -> Diagram:
    """The minimal automaton that accepts the natural numbers at which `expression` is true.

    It reads the numerals of the factor or rule. If neither is given and factor 2's do not suit,
    it may read binary. Raises `Undecided` unless the kernel has checked the automaton.

    >>> automaton("x + y == z").states
    16
    >>> automaton("is_digit(n)").transitions
    ((0, '0', 0), (0, '1', 1), (1, '0', 1))
    """
    from fibnim.api.run_options import read_max_states
    from fibnim.engines.automata.settings import bases_for

    game = read_rule(factor, rule)
    tree = read_expression(expression, Kind.TRUTH, read_theory(define, from_file))
    others = bases_for(game, tree) if factor is None and rule is None else []
    return diagram_of(tree, game, read_max_states(max_states), list(dict.fromkeys([game, *others])))


def diagram_of(
    tree: Tree, rule: Rule, max_states: int | None = None, bases: Sequence[Rule] = ()
) -> Diagram:
    """In the numerals of the first of `bases` that serves, or else in those that suit the tree."""
    from fibnim.engines.automata.predicates import checked_predicate

    # This refuses too many variables.
    statement_of(tree)
    names = free_names(tree)
    found = checked_predicate(tree, names, rule, max_states, bases=bases)
    numeration, (order, transitions) = found.numeration, _numbered(found.automaton)
    notes = ["Where the expression has no value, it rejects."] * (not found.total)
    if found.guessed:
        notes.append(f"It rests on guesses that were proved: {', '.join(found.guessed)}.")
    notes += [f"It rests on the theorem {name}." for name in found.lemmas]
    return Diagram(
        expression=text_of(tree),
        variables=tuple(names),
        tracks=tuple(_track(name, found.strides.get(name)) for name in names),
        numerals=numeration.title,
        digits=tuple(map(numeration.place, range(_DIGITS_SHOWN))),
        states=len(order),
        accepting=tuple(sorted(order[state] for state in found.automaton.accepting)),
        transitions=transitions,
        notes=tuple(notes),
    )


def _track(name: str, stride: int | None) -> str:
    return name if stride is None else f"digit({name if stride == 1 else f'{stride}*{name}'})"


def _numbered(found: "Automaton") -> tuple[dict[int, int], tuple[tuple[int, str, int], ...]]:
    """States are numbered as the shortest words reach them."""
    order, waiting, transitions = {0: 0}, [0], []
    for state in waiting:
        moves = (
            ("".join(str(letter >> track & 1) for track in range(found.width)), target)
            for letter, target in found.moves[state].items()
        )
        for column, target in sorted(moves):
            if target not in order:
                order[target] = len(order)
                waiting.append(target)
            transitions.append((order[state], column, order[target]))
    return order, tuple(transitions) if found.width else ()
