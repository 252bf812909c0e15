"""A folder's Lean project must state its result, at its factor and in its ranges. No Lean runs."""

import json
from fractions import Fraction

import msgspec
import pytest

import fibnim
from fibnim.engines.lean.proving import lean_proof
from fibnim.engines.lean.theorems import library_proof
from fibnim.games.caps import Factor
from fibnim.kernel.theorem import Goal
from fibnim.language.statement import read_statement
from fibnim.store.methods import stored_proof
from fibnim.store.projects import is_about
from fibnim.store.schema import sum_of

CLAIM, TWO = "smallest(n) <= n", Factor(Fraction(2))


def at_two(high=None):
    statement = read_statement(CLAIM, ranges={"n": (1, high)})
    return stored_proof(lean_proof(Goal("it", statement, TWO), [], None))


@pytest.mark.parametrize(
    ("factor", "high", "ok"), [(3, None, False), (2, 3, False), (2, None, True)]
)
def test_a_project_for_less_than_the_result_is_refused(tmp_path, factor, high, ok):
    fibnim.check(CLAIM, factor=factor, engines=["automata"], out=tmp_path / "out", jobs=1)
    document = json.loads((path := tmp_path / "out/certificate.json").read_text())
    document["results"][0]["lean"] = msgspec.to_builtins(at_two(high))
    path.write_text(json.dumps(document | {"sum": sum_of(document)}))
    outcome = fibnim.recheck(tmp_path / "out")
    assert (outcome.ok, "about another claim" in outcome.reason) == (ok, not ok)


def test_one_factor_is_not_every_factor():
    assert not is_about(at_two(), Goal("it", read_statement(CLAIM), TWO, every_factor=True))
    general = library_proof("pair-rule")
    assert is_about(stored_proof(general), Goal("it", general.statement, TWO, every_factor=True))
