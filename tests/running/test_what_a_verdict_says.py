"""No verdict passes over a failure that was seen, or lets its reader assume too much."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

import fibnim
from fibnim.kernel import replay

WON = "sum(wins(i, j) for i in range(n) for j in range(n))"


def only(holds, **options):
    (result,) = fibnim.check(holds, jobs=1, **options).results
    return result


def test_a_failure_past_the_steps_of_one_case_is_replayed():
    result = only(f"{WON} < 2000000", given="is_digit(n)", ranges={"n": "1000..2000"})
    assert (result.verdict, result.witness) == ("refuted", {"n": 1597})
    assert result.counterexample.sides[0][1] == "2537977"


@pytest.mark.parametrize(
    ("engines", "verdict", "code"),
    [(["exhaustive", "search"], "unknown", 3), (["exhaustive", "automata"], "refuted", 1)],
)
def test_a_failure_that_cannot_be_replayed_is_proved_or_left_open(
    monkeypatch, engines, verdict, code
):
    monkeypatch.setattr(replay, "REPLAY_STEPS", 1_000)
    result = only(f"{WON} < 10000", given="is_digit(n)", engines=engines, max_heap=1000)
    assert (result.verdict, result.exit_code) == (verdict, code)
    assert "checked" in [each.verdict for each in result.evidence]
    assert "false at n = 144" in result.decisive.summary


@pytest.mark.parametrize(
    ("holds", "ending"),
    [
        ("wins(n, n)", "true for all n >= 1, but false at n = 0."),
        ("a + b > a", "true for all a >= 1, b >= 1, but false at a = 0, b = 0."),
        ("n + n >= n", "true for all n >= 1"),
        ("smallest(n) <= n", "true for all n >= 1"),
    ],
)
def test_the_first_sentence_says_where_0_is_an_exception(cli, holds, ending):
    first = cli("check", holds, "--engine", "automata").out.splitlines()[0]
    assert "proved" in first
    assert ending in first.replace(", under every rule", "")
    assert ("false" in first) == ("false" in ending)


def test_an_exception_at_0_is_in_the_json(cli):
    (result,) = cli("check", "wins(n, n)", "--engine", "automata", "--json").json["results"]
    assert (result["verdict"], result["false_at_zero"]) == ("proved", {"n": "0"})


def test_a_proved_claim_starts_no_solver_and_no_worker():
    script = (
        "import sys, fibnim; run = fibnim.check('least_win(n) <= n', jobs=1)\n"
        "print(run.results[0].verdict, *sys.modules)"
    )
    verdict, *modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert verdict == "proved"
    assert not {"fibnim.engines.induction", "loky", "hypothesis"} & set(modules)


def test_a_claim_asked_at_several_factors_is_proved_for_every_rule():
    run = fibnim.check("smallest(n) <= n", factor=[1, 2], max_heap=100, jobs=1)
    assert {each.decisive.scope["holds_for"] for each in run.results} == {"every regular rule"}


def test_junit_has_times(cli, tmp_path):
    cli("check", "n < 3", "--junit", tmp_path / "j.xml")
    root = ElementTree.parse(tmp_path / "j.xml").getroot()
    times = [float(each.get("time")) for each in (root, root[0], root.find(".//testcase"))]
    assert times[0] == times[1] == times[2] > 0


@pytest.mark.parametrize(
    ("game", "holds", "ranges", "engines"),
    [
        (None, "not wythoff_wins(10**30, 10**9)", {}, ["automata"]),
        (None, "not wythoff_wins(n, 5)", {"n": "10^30..10^30"}, ["automata"]),
        ("octal:0.77", "game_grundy(10**30) == 3", {}, ["periods"]),
    ],
)
def test_a_far_position_is_settled_before_any_sweep(game, holds, ranges, engines):
    result = only(holds, from_file=game, ranges=ranges)
    assert (result.verdict, [each.engine for each in result.evidence]) == ("refuted", engines)


def test_a_sweep_that_never_met_the_premise_is_not_shown_beside_a_proof(cli):
    asked = "check", "n * 2 > 10**7", "--given", "n > 10**7", "--max-heap", 100, "--jobs", 1
    assert "vacuous" in cli(*asked, "--engine", "exhaustive").out
    proved = cli(*asked).out
    assert (": proved" in proved, "vacuous" in proved) == (True, False)
