"""A claim gets the same verdict and the same bounds, however it is spelt."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
from respelling import respelt

from fibnim.claims.files import catalogue
from fibnim.engines.engine import OneRule
from fibnim.games.caps import Factor
from fibnim.language.printing import text_of
from fibnim.language.statement import read_statement
from fibnim.language.tree import Source
from fibnim.running.executors import Workers
from fibnim.running.rows import Row
from fibnim.running.runner import Settings, run_rows

# Without automata, which would prove most of these whatever the other engines made of them.
ENGINES = ("exhaustive", "bounded-step", "induction")
SETTINGS = Settings(max_heap=300, samples=1, engines=ENGINES, workers=Workers(1), named=True)
CLAIMS = [c for c in catalogue() if c.proof and Source.GAME not in c.statement.sources]


def findings(result):
    return [
        (each.engine, each.verdict, each.scope.get("max_heap"), each.scope.get("cases"))
        for each in result.evidence
    ]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_a_respelt_claim_fares_the_same(claim):
    random, statement = Random(claim.name), claim.statement
    ranges = {variable.name: (variable.low, None) for variable in statement.variables}
    claims = [claim]
    for at_two in (False, True):
        holds, given = (
            text_of(respelt(tree, random, at_factor_two=at_two))
            for tree in (statement.holds, statement.given)
        )
        other = read_statement(holds, given, ranges)
        claims.append(replace(claim, name=str(at_two), statement=other, proof=None))
    rows = [Row(each, OneRule(Factor(Fraction(2)))) for each in claims]
    original, *others = run_rows(rows, SETTINGS).results
    assert original.verdict == "proved"
    for other in others:
        assert findings(other) == findings(original), other.statement
