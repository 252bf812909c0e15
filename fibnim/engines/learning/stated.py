"""A claim that states a recursion's whole solution is itself the best guess, and needs no table."""

from contextlib import suppress
from itertools import permutations

import numpy as np

from fibnim.engines.automata.budget import TooLarge
from fibnim.engines.automata.prover import Prover
from fibnim.engines.learning.guessing import objection_to
from fibnim.engines.learning.tables import examples_for, values_for
from fibnim.errors import LimitExceeded
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.forms import Irregular
from fibnim.kernel.automata.unknowns import Unknown
from fibnim.language.definedness import defined
from fibnim.language.games import played_function
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    Apply,
    Call,
    Function,
    Kind,
    Name,
    Tree,
    all_of,
    apply,
    free_names,
    functions_of,
    operations,
    unused_name,
)

_TRIED_CELLS, _TRIED_STEPS = 64, 10_000_000


def try_stated_solution(statement: Statement, prover: Prover) -> None:
    """If it is proved, `prover.known` has it."""
    if prover.lemmas or (stated := _solution(statement.holds)) is None:
        return
    function, names, formula = stated
    unknown = Unknown(function)
    if unknown in prover.known:
        return
    if unknown.is_truth:
        tree = all_of(defined(formula), formula)
    else:
        value = Name(unused_name("value", *map(Name, names)))
        natural = all_of(defined(formula), apply(">=", formula, 0))
        tree, names = apply("==", value, apply("if", natural, formula, 0)), [*names, value.name]
    with suppress(Irregular, TooLarge, LimitExceeded):
        guess, decision = prover.automaton(tree, names)
        plain = not any(name in names and stride > 0 for name, stride in decision.strides)
        if plain and _fits(unknown, guess, prover):
            objection_to(guess, examples_for(unknown, prover.rule, _TRIED_STEPS), prover)


def _solution(holds: Tree) -> tuple[Function, list[str], Tree] | None:
    """A function, the names at which it is called, and what is said to be its value there."""
    if not isinstance(holds, Apply) or holds.op not in ("==", "!="):
        return None
    for call, formula in permutations(holds.args):
        negated = holds.op == "!="
        if isinstance(call, Apply) and call.op == "not":
            call, negated = call.args[0], not negated
        if not isinstance(call, Apply | Call):
            continue
        function = call.function if isinstance(call, Call) else played_function(call.op)
        names = list(dict.fromkeys(arg.name for arg in call.args if isinstance(arg, Name)))
        if function is None or not function.recursive or len(names) < len(call.args):
            continue
        others = filter(None, map(played_function, operations(formula)))
        explicit = function not in [*functions_of(formula), *others]
        says_which = function.kind is Kind.TRUTH or not negated
        if explicit and says_which and set(free_names(formula)) <= set(names):
            return function, names, apply("not", formula) if negated else formula
    return None


def _fits(unknown: Unknown, guess: Automaton, prover: Prover) -> bool:
    """A wrong guess is far cheaper to refute by a few values than by automata."""
    side = max(round(_TRIED_CELLS ** (1 / len(unknown.names))), 2)
    values, known = values_for(unknown, prover.rule, _TRIED_STEPS).below(side)

    def fits(cell: list[int], value: int) -> bool:
        if unknown.is_truth:
            return guess.accepts(prover.system.word(cell)) == bool(value)
        return value >= 0 and guess.accepts(prover.system.word([*cell, value]))

    return all(map(fits, np.argwhere(known).tolist(), values[known].tolist()))
