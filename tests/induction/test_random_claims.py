"""Whatever form a claim has, induction answers; and what it proves is true and can be stored."""

import json
import os
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from expressions import DEFINITIONS, Writer
from induction_proofs import LIBRARY, theory_of

from fibnim.claims.claim import Claim
from fibnim.engines.engine import Declined, Effort, OneRule, Question
from fibnim.engines.induction.engine import InductionEngine
from fibnim.engines.landmarks import small_cases
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Factor
from fibnim.kernel.check import check
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.statement import read_statement
from fibnim.store.induction import explain, from_document, to_document

THEORY = theory_of(*(f"{head} = {body}" for head, body in DEFINITIONS.items()))
CLAIMS = int(os.environ.get("FIBNIM_INDUCTION_CLAIMS", "10"))


def true_at_first(random, model):
    """A random claim that holds in its first few cases, and so may well be false later."""
    while True:
        text = Writer(random, newer=True, large=False).truth(2)
        for holds in (text, f"not {text}"):
            with suppress(InvalidInput):
                statement = read_statement(holds, theory=THEORY)
                value = evaluator(statement.holds, model, steps=2_000)
                if statement.variables and all(map(value, small_cases(statement, 4))):
                    return statement


@pytest.mark.parametrize("seed", range(CLAIMS))
def test_what_is_proved_is_true_and_is_proved_again_from_its_stored_proof(seed):
    random = Random(seed)
    rule = Factor(Fraction(random.choice(("1", "2", "7/2"))))
    statement, engine = true_at_first(random, Model(rule, reach=50)), InductionEngine()
    engine.library = LIBRARY
    plan = engine.plan(Question(Claim("it", statement), OneRule(rule), Effort(100, 10)), [])
    if isinstance(plan, Declined):
        assert plan.reason
        return
    found = plan[0].evidence([plan[0].run(0)])
    if found.verdict == "proved":
        value = evaluator(statement.holds, Model(rule, reach=50), steps=2_000)
        for case in small_cases(statement, 100):
            with suppress(LimitExceeded):
                assert value(case), case
        theorem = found.grounds.theorem
        document = json.loads(json.dumps(to_document(theorem.certificate)))
        again = check(theorem.goal, from_document(document, THEORY, {"induction": LIBRARY}))
        assert again.details.obligations == theorem.details.obligations
        assert theorem.checkers[0] in explain(theorem)
