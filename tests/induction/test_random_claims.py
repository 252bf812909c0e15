"""Random claims, put to induction alone. What it proves is true, and its stored proof stands."""

import os
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

import msgspec
import pytest
from expressions import DEFINITIONS, Writer
from induction_proofs import LIBRARY, theory_of

from fibnim.claims.claim import Claim
from fibnim.engines.engine import Effort, OneRule, Question
from fibnim.engines.induction.engine import InductionEngine
from fibnim.engines.landmarks import small_cases
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Factor
from fibnim.kernel.check import check
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.statement import read_statement
from fibnim.store.induction import from_document, to_document

THEORY = theory_of(*(f"{head} = {body}" for head, body in DEFINITIONS.items()))
CLAIMS = int(os.environ.get("FIBNIM_INDUCTION_CLAIMS", "16"))
FAR = 10**25


def verdict_of(statement, rule, theory=THEORY):
    engine = InductionEngine()
    engine.library = LIBRARY
    (task,) = engine.plan(Question(Claim("it", statement), OneRule(rule), Effort(100, 10)), [])
    found = task.evidence([task.run(0)])
    if found.verdict == "proved":
        value = evaluator(statement.holds, Model(rule, reach=50), steps=2_000)
        for case in small_cases(statement, 100):
            with suppress(LimitExceeded):
                assert value(case), case
        theorem = found.basis.theorem
        document = msgspec.to_builtins(to_document(theorem.certificate))
        again = check(theorem.goal, from_document(document, theory, {"induction": LIBRARY}))
        assert again.details.obligations.keys() == theorem.details.obligations.keys()
    return found.verdict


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


def test_claims_of_any_form():
    verdicts = Counter()
    for random in map(Random, range(CLAIMS)):
        rule = Factor(Fraction(random.choice(("1", "2", "7/2"))))
        verdicts[verdict_of(true_at_first(random, Model(rule, reach=50)), rule)] += 1
    assert verdicts["proved"] >= CLAIMS // 3
    assert verdicts["refuted"] >= 1


def closed_forms(random):
    """Each is a definition with a place for a flaw, and what is true of it without one."""
    a, b, c = (random.randrange(1, 7) for _ in range(3))
    yield f"f(n) = {a} if n == 0 else f(n - 1) + {b} + {{}}", f"f(n) == {a} + {b}*n"
    yield f"f(n) = n if n <= {a} else f(n - {a + 1}) + {{}}", f"f(n) <= {a}"
    yield f"f(n) = 0 if n == 0 else f(n // {a + 1}) + {b} + n*n*{{}}", f"f(n) <= {b}*n"
    yield (
        f"f(n) = {a}*n + {c} + {{}}",
        f"2*sum(f(i) for i in range(n)) == {a}*n*(n - 1) + {2 * c}*n",
    )
    yield f"f(n) = {a} if n == 0 else {b + 1}*f(n - 1) + {{}}", f"f(n) == {a} * {b + 1}**n"


@pytest.mark.parametrize("seed", range(2))
def test_a_closed_form_is_proved_and_with_a_distant_flaw_it_is_not(seed):
    rule = Factor(Fraction(2))
    for definition, holds in closed_forms(Random(seed)):
        verdicts = []
        for flaw in ("0", f"(1 if n == {FAR} else 0)"):
            theory = theory_of(definition.format(flaw))
            verdicts.append(verdict_of(read_statement(holds, theory=theory), rule, theory))
        # Only a flaw that a few halvings reach can be replayed.
        assert verdicts == ["proved", "refuted" if "//" in definition else "unknown"], definition
