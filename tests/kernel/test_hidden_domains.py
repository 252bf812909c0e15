"""Functions that may have no value, although their declared domains do not say so."""

import json

import pytest

import fibnim
from fibnim.engines.counting.rows import Unfinished
from fibnim.store.schema import sum_of

COUNT = "sum(1 for i in range(n)) + 0*{} == n"
GAME = """format = 1
[[game]]
name = "g"
position = ["n"]
moves = ["split(a, n - 1 - a) for a in range(n)", "n if n == {}"]
misere = true
"""
NUMERALS = """format = 1
[[claim]]
name = "small"
holds = "terms(1) == 1"
numeration = "{0}"
[[claim]]
name = "all"
holds = "terms(n) == 0 or terms(n) != 0"
numeration = "{0}"
"""


@pytest.mark.parametrize(
    ("stuck", "call", "verdict"),
    [
        ("10**9", "g_grundy(n)", "unknown"),
        ("-1", "g_grundy(10**9 - n)", "unknown"),
        ("-1", "g_grundy(n)", "proved"),
    ],
)
def test_a_misere_sum_that_cancels_still_needs_a_value(tmp_path, stuck, call, verdict):
    (path := tmp_path / "game.toml").write_text(GAME.format(stuck))
    out = tmp_path / "out"
    run = fibnim.check(COUNT.format(call), from_file=path, engines=["automata"], out=out, jobs=1)
    assert run.results[0].verdict == verdict
    assert verdict != "proved" or fibnim.recheck(out).ok


@pytest.mark.parametrize(
    ("spec", "verdict"),
    [("1,16,256,1000,1743,2485:3,-3,1", "unknown"), ("1,3,4,11:0,4,0,-1", "proved")],
)
def test_place_values_must_rise_for_ever(tmp_path, spec, verdict):
    (path := tmp_path / "claims.toml").write_text(NUMERALS.format(spec))
    run = fibnim.check_file(path, engines=["evaluation", "induction"], jobs=1)
    assert [result.verdict for result in run.results] == ["proved", verdict]


@pytest.mark.parametrize("claim", [COUNT.format("lag"), COUNT.format("start"), "factor != 3"])
def test_a_written_rule_has_no_factor_in_a_folder(tmp_path, claim):
    fibnim.check(claim, engines=["evaluation", "automata"], out=tmp_path / "out", jobs=1)
    assert fibnim.recheck(tmp_path / "out").ok
    document = json.loads((path := tmp_path / "out/certificate.json").read_text())
    document["theorems"][0]["under"] = {"rule": "3*t"}
    path.write_text(json.dumps(document | {"sum": sum_of(document)}))
    assert "the claim is for factors" in fibnim.recheck(tmp_path / "out").reason


def test_a_written_rule_has_no_factor_to_evaluate():
    assert fibnim.evaluate("factor == 2") is True
    with pytest.raises(Unfinished, match="has no factor"):
        fibnim.evaluate("factor == 2", rule="2*t + 1")
