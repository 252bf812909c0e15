"""The minimal automaton of a predicate."""

from contextlib import suppress
from os import PathLike

from fibnim.api.inputs import Definitions, FactorLike, SizeLike, read_rule, read_theory
from fibnim.api.run_options import read_max_states
from fibnim.errors import Undecided
from fibnim.games.caps import Rule
from fibnim.kernel.automata.automaton import Automaton, columns
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.language.expressions import read_expression
from fibnim.language.printing import text_of
from fibnim.language.statement import statement_of
from fibnim.language.tree import Kind, Tree, free_names
from fibnim.numerals.numeration import Numeration
from fibnim.report.automaton_text import Diagram as Diagram

_DIGITS_SHOWN = 7


def automaton(
    expression: str,
    *,
    factor: FactorLike | None = None,
    rule: str | None = None,
    define: Definitions | None = None,
    from_file: str | PathLike[str] | None = None,
    numeration: str | None = None,
    max_states: SizeLike | None = None,
) -> Diagram:
    """The minimal automaton that accepts the natural numbers at which `expression` is true.

    It reads the numeration that is given, or else the numerals of a factor or rule that is given.
    Otherwise it reads factor 2's, unless an operation needs others or a recursion is simpler in
    others. Raises `Undecided` unless the kernel has checked the automaton.

    >>> automaton("x + y == z").states
    16
    >>> automaton("is_digit(n)").transitions
    ((0, '0', 0), (0, '1', 1), (1, '0', 1))
    """
    game, theory = read_rule(factor, rule), read_theory(define, from_file, numeration)
    tree = read_expression(expression, Kind.TRUTH, theory)
    states, named = read_max_states(max_states), theory.numeration
    if named is None and (factor is not None or rule is not None):
        named = rule_numeration(game)
    return diagram_of(tree, game, states, named)


def diagram_of(
    tree: Tree,
    rule: Rule,
    max_states: int | None = None,
    numeration: Numeration | None = None,
    *,
    total: bool = False,
) -> Diagram:
    """In `numeration`, or else in one that suits the tree. If `total`, it needs every value."""
    from fibnim.engines.automata.predicates import checked_predicate
    from fibnim.engines.automata.settings import ZECKENDORF

    # This refuses too many variables.
    statement_of(tree)
    names = free_names(tree)
    found = checked_predicate(
        tree, names, rule, max_states, numeration=numeration, first=ZECKENDORF
    )
    if total and not found.total:
        raise Undecided(f"{text_of(tree)} has no value in some cases")
    numeration, (order, transitions) = found.numeration, _numbered(found.automaton)
    notes = ["Where the expression has no value, it rejects."] * (not found.total)
    if found.guessed:
        notes.append(f"It rests on guesses that were proved: {', '.join(found.guessed)}.")
    notes += [f"It rests on the theorem {name}." for name in found.lemmas]
    return Diagram(
        expression=text_of(tree),
        variables=tuple(names),
        tracks=tuple(_track(name, found.strides.get(name)) for name in names),
        numerals=_name_of(numeration, rule),
        numeration=numeration.spec,
        radix=found.automaton.radix,
        digits=tuple(map(numeration.place, range(_DIGITS_SHOWN))),
        states=len(order),
        accepting=tuple(sorted(order[state] for state in found.automaton.accepting)),
        transitions=transitions,
        notes=tuple(notes),
    )


def _name_of(numeration: Numeration, rule: Rule) -> str:
    """It reads before "numerals"."""
    if numeration.title.endswith(" numerals") or numeration.base:
        return numeration.title.removesuffix(" numerals")
    with suppress(Undecided):
        if numeration == rule_numeration(rule):
            return rule.title
    return numeration.spec


def _track(name: str, stride: int | None) -> str:
    return name if stride is None else f"digit({name if stride == 1 else f'{stride}*{name}'})"


def _numbered(found: Automaton) -> tuple[dict[int, int], tuple[tuple[int, str, int], ...]]:
    """States are numbered as the shortest words reach them."""
    figures = columns(found.radix, found.width)
    order, waiting, transitions = {0: 0}, [0], []
    for state in waiting:
        moves = (
            ("".join(f"{figure:x}" for figure in figures[letter]), target)
            for letter, target in found.moves[state].items()
        )
        for column, target in sorted(moves):
            if target not in order:
                order[target] = len(order)
                waiting.append(target)
            transitions.append((order[state], column, order[target]))
    return order, tuple(transitions) if found.width else ()
