"""A guess at a recursion is held to its equation wherever the recursion may have a value."""

from fractions import Fraction

import msgspec
import pytest
from induction_proofs import theory_of

from fibnim.engines.automata.settings import BINARY
from fibnim.engines.learning.examining import examine
from fibnim.engines.learning.guessing import Learner
from fibnim.games.caps import Factor
from fibnim.kernel.automata.unknowns import Unknown
from fibnim.kernel.check import check
from fibnim.kernel.theorem import Goal
from fibnim.language.definedness import has_value
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.store import automata as stored

ONE = Factor(Fraction(1))
ZERO = "g(n) = 0 if n == 0 else g(n - 1)"


def objection(prover, function, text, names, argument="its equation"):
    guess = prover.automaton(parse(text), names)[0]
    return prover.try_guess(Unknown(function), guess, argument)


@pytest.mark.parametrize(
    ("base", "right", "wrong"), [("==", "a >= 5", "True"), ("<=", "True", "a >= 5")]
)
def test_a_call_of_another_recursion_below_zero_has_the_value_that_it_has(base, right, wrong):
    theory = theory_of(ZERO.replace("==", base), "f(n) = g(n - 5) if n < 7 else f(n - 1)")
    prover, f, g = Learner(ONE, BINARY), theory.functions["f"], theory.functions["g"]
    assert objection(prover, has_value(g), "True", "a") is None
    assert objection(prover, has_value(f), wrong, "a")[1] == {"n": 0}
    assert objection(prover, has_value(f), right, "a") is None


def test_a_proof_about_one_recursion_inside_another_can_be_stored():
    theory = theory_of(ZERO, "f(n) = g(n + 5) if n < 7 else f(n - 1)")
    goal = Goal("claim", read_statement("f(n) == 0", theory=theory), ONE)
    document = msgspec.to_builtins(
        stored.to_document(examine(goal.statement, Learner(ONE, BINARY)))
    )
    assert check(goal, stored.from_document(document, theory)).figures["guesses"] == 4


def test_a_search_that_stops_before_a_step_with_no_value_excuses_no_guess():
    theory = theory_of("f(n) = 1 if any(smallest(1 - t) > 0 for t in count()) else f(n - 1)")
    prover, f = Learner(ONE, BINARY), theory.functions["f"]
    assert objection(prover, f, "b == 7", "ab") is not None
    assert objection(prover, f, "b == 1", "ab") is None
