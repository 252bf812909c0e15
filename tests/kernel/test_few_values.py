"""An operation on a guessed function with few values is a table of all of them."""

from induction_proofs import TWO, theory_of

from fibnim.engines.automata.settings import BINARY
from fibnim.engines.learning.guessing import Learner
from fibnim.language.parser import parse


def test_a_value_that_only_long_numerals_give_is_in_the_table():
    theory, prover = theory_of("f(n) = 0 if n == 0 else (f(n - 1) + 1) % 4"), Learner(TWO, BINARY)
    automaton = prover.automaton(parse("f(a) * f(a) == b", theory=theory), "ab")[0]
    pairs = [(a, b) for a in range(8) for b in range(12)]
    accepted = [pair for pair in pairs if automaton.accepts(prover.system.word(pair))]
    assert accepted == [(a, (a % 4) ** 2) for a in range(8)]
