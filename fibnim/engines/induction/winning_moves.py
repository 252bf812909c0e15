"""Looking for short terms that name a winning move, so that a proof can show one."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from fibnim.engines.induction.samples import value_of
from fibnim.engines.induction.spellings import parameters
from fibnim.kernel.substitution import equation_of
from fibnim.kernel.theorem import Goal
from fibnim.language.game import GameFunction
from fibnim.language.interpreter import Case
from fibnim.language.model import Model
from fibnim.language.moves import Part
from fibnim.language.tree import Apply, Kind, Name, Number, Tree, apply, free_names, walk

_MOST_MOVES, _MOST_TERMS = 3, 8


def winning_moves(goal: Goal, cases: Sequence[Case]) -> tuple[Part, ...]:
    """A few positions, one of which is a winning option in each won case; or else none."""
    equation = equation_of(goal.statement)
    assert equation is not None
    function, names, model = equation.function, equation.names, Model(goal.rule)
    if not isinstance(function, GameFunction) or function.kind is not Kind.TRUTH:
        return ()
    game, wins = function.game, value_of(equation.formula, model)
    options, won = game.options(model), []
    for case in filter(wins, filter(value_of(equation.domain, model), cases)):
        parts = [
            part for option in options.of(tuple(map(case.__getitem__, names))) for part in option
        ]
        if lost := {part for part in parts if not wins(dict(zip(names, part, strict=True)))}:
            won.append((case, lost))
    fixed, here = parameters(game), tuple(map(Name, names))
    serves: dict[Part, set[int]] = {}
    for take in _takes(equation.formula, [here[place] for place in fixed], here):
        amounts = list(map(value_of(take, model), (case for case, _ in won)))
        for heap in (name for place, name in enumerate(here) if place not in fixed):
            left = Number(0) if take == heap else apply("-", heap, take)
            target = tuple(left if name == heap else name for name in here)
            serves[target] = {
                number
                for number, ((case, lost), amount) in enumerate(zip(won, amounts, strict=True))
                if tuple(case[name] - (amount or 0) * (name == heap.name) for name in names) in lost
            }
    chosen, waiting = list[Part](), set(range(len(won)))
    while waiting and serves and len(chosen) < _MOST_MOVES:
        chosen.append(max(serves, key=lambda target: len(serves[target] & waiting)))
        waiting -= serves[chosen[-1]]
    return () if waiting else tuple(chosen)


def _takes(formula: Tree, fixed: Sequence[Tree], here: Part) -> Iterator[Tree]:
    """The simplest first."""
    residues = (node for node in walk(formula) if isinstance(node, Apply) and node.op == "%")
    terms = [*fixed, *(each for each in residues if set(map(Name, free_names(each))) <= set(here))]
    terms = list(dict.fromkeys([Number(1), *terms, *here]))[:_MOST_TERMS]
    yield from terms
    yield from (apply("min", *pair) for pair in combinations(terms[1:], 2))
    yield from (apply(op, *pair) for op in "-+" for pair in product(terms[1:], terms))
