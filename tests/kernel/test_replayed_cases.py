"""The edges of replaying a counterexample."""

import pickle
from fractions import Fraction

import pytest

from fibnim.errors import LimitExceeded
from fibnim.games.caps import Factor
from fibnim.kernel import replay
from fibnim.kernel.check import check
from fibnim.kernel.evaluation import Evaluation
from fibnim.kernel.replay import NotRefuted, denial, refute
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.model import Model
from fibnim.language.statement import read_statement

TWO = Factor(Fraction(2))


def denied(statement, case):
    return check(Goal("it", denial(statement, case), TWO), Evaluation())


def test_every_variable_must_be_in_its_range():
    with pytest.raises(NotRefuted):
        refute(read_statement("n <= m"), Model(TWO), {"n": 5, "m": 0})


def test_a_case_that_misses_the_premise_has_no_denial():
    with pytest.raises(NotProved):
        denied(read_statement("n < 3", "n != 5"), {"n": 5})


def test_only_a_proof_shortens_the_interpreters_search(monkeypatch):
    monkeypatch.setattr(replay, "STEPS_BESIDE_A_PROOF", 10)
    statement, case = read_statement("all(i < n for i in count())"), {"n": 500}
    assert refute(statement, Model(TWO), case).proof is None
    proof = denied(statement, case)
    refutation = refute(statement, Model(TWO), case, proof)
    assert (refutation.proof, refutation.by_theorem) == (proof, False)
    with pytest.raises(LimitExceeded):
        replay.judge(statement, Model(TWO), 10)(case)


def test_a_refusal_survives_the_trip_from_a_worker():
    refusal = pickle.loads(pickle.dumps(NotProved("base", reason="it is false", query="q")))
    assert (str(refusal), refusal.query) == ("step `base`: it is false", "q")
