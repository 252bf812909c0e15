from dataclasses import replace
from xml.etree import ElementTree

import pytest

from fibnim.claims import files
from fibnim.language.statement import read_statement
from fibnim.numerals.system import Numerals

QUICK = ("--max-heap", 2000, "--jobs", 1)


def by_cell(ran):
    return {(result["claim"], result["factor"]): result for result in ran.json["results"]}


def test_the_default_suite(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = cli("verify", "--max-heap", "2,000", "--samples", 30, "--json", "--junit", "out/j.xml")
    cells = by_cell(ran)
    assert (ran.code, ran.json["ok"], ran.json["format"], ran.err) == (0, True, 1, "")
    factors = {*map(str, range(1, 9)), "3/2", "5/2", "7/2", "43/11", None}
    assert {factor for claim, factor in cells if claim == "pair-rule"} == factors
    refuted = {cell for cell, result in cells.items() if result["verdict"] == "refuted"}
    from_five_halves = factors - {"1", "3/2", "2"}
    assert refuted == {
        *(("gap-equals-factor", factor) for factor in ("3/2", "5/2", "7/2", "43/11", None)),
        *(("gap-equals-lag", factor) for factor in from_five_halves),
        *(("gap-makes-numeral-unique", factor) for factor in from_five_halves),
    }
    for result in cells.values():
        assert result["ok"]
        assert result["verdict"] in ("proved", "refuted")

    assert cells["gap-equals-lag", "3"]["witness"] == {"heap": "5"}
    assert cells["gap-equals-lag", "8"]["witness"] == {"heap": "10"}
    assert cells["gap-equals-factor", "5/2"]["witness"] == {"heap": "4"}
    assert cells["gap-makes-numeral-unique", "3"]["witness"] == {"heap": "8", "d": "2"}
    assert cells["gap-makes-numeral-unique", "8"]["witness"]["heap"] == "13"
    assert cells["gap-equals-factor", None]["witness"] == {"factor": "3/2", "heap": "3"}

    evidence = cells["pair-rule", "43/11"]["evidence"]
    assert [(each["engine"], each["verdict"]) for each in evidence] == [
        ("exhaustive", "checked"),
        ("exhaustive", "checked"),
        ("search", "sampled"),
        ("bounded-step", "checked"),
        ("induction", "proved"),
    ]
    assert [each["scope"]["max_heap"] for each in evidence[:2]] == ["2000", "220"]
    assert evidence[1]["scope"]["cases"] == "24310"

    suite = ElementTree.parse("out/j.xml").find("testsuite")
    assert int(suite.get("tests")) == len(suite.findall("testcase")) == len(cells)
    assert suite.get("failures") == suite.get("errors") == "0"
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_line_for_each_claim_and_a_summary(cli):
    ran = cli("verify", "--factor", "2..3", "--factor", "2.5", "--claim", "gap-equals-lag",
              "--claim", "zeckendorf", *QUICK)  # fmt: skip
    gap, zeckendorf, _, _ = ran.out.splitlines()
    assert gap.startswith("gap-equals-lag: proved at factor 2 ")
    assert "refuted at factor 3, as expected (false at heap = 5)" in gap
    assert zeckendorf.startswith("zeckendorf: proved at factor 2 ")
    assert ran.out.endswith("4 results: 2 proved, 2 refuted. All as expected.\n")


def test_a_false_claim_that_passes_fails_the_suite(cli, tmp_path):
    ran = cli("verify", "--factor=3", "--claim=gap-makes-numeral-unique", "--engine=exhaustive",
              "--max-heap=7", "--junit", tmp_path / "j.xml")  # fmt: skip
    assert ran.code == 1
    assert "checked, but it was expected to be refuted" in ran.out
    assert ElementTree.parse(tmp_path / "j.xml").find(".//failure").get("type") == "checked"


def test_a_bound_too_small_to_show_anything_exits_3(cli, tmp_path):
    ran = cli("verify", "--factor=8", "--claim=terms-are-separated", "--engine=exhaustive",
              "--max-heap=9", "--junit", tmp_path / "j.xml")  # fmt: skip
    assert ran.code == 3
    assert ElementTree.parse(tmp_path / "j.xml").find(".//error").get("type") == "vacuous"


def test_a_proof_and_a_refutation_together_are_an_internal_error(cli, monkeypatch):
    monkeypatch.setattr(Numerals, "smallest", Numerals.largest)
    ran = cli("verify", "--factor=2", "--claim=pair-rule", "--engine=exhaustive",
              "--engine=induction", *QUICK)  # fmt: skip
    assert (ran.code, ran.out) == (4, "")
    assert "induction proved it, but exhaustive found" in ran.err


def test_a_crash_is_not_a_verdict(cli, monkeypatch):
    monkeypatch.setattr(Numerals, "indices", None)
    ran = cli("verify", "--factor=2", "--claim=pair-rule", *QUICK)
    assert ran.code == 4
    assert "Traceback" not in ran.err


def test_a_changed_claim_does_not_keep_its_names_proof(cli, monkeypatch):
    other = read_statement("grundy(heap, heap) <= isqrt(4*heap - 1) + 2")
    changed = replace(files.catalogue_claim("winning-take"), statement=other)
    catalogue = (*files.catalogue(), changed)
    monkeypatch.setattr(files, "catalogue", lambda: catalogue)
    ran = cli("verify", "--factor=2", "--claim=winning-take", "--json", *QUICK)
    assert (ran.code, ran.json["results"][0]["verdict"]) == (1, "checked")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--claim", "pair-rul"], "did you mean 'pair-rule'?"),
        (["--claim", "zeckendorf", "--factor", "3"], "nothing to check"),
        (["--claim", "lag-recurrence", "--rule", "t + 1"], "nothing to check"),
        (["--factor", "2", "--rule", "t"], "keep one"),
        (["--factor", "2,5"], "ambiguous"),
        (["--factor", "-2"], "below 1"),
        (["--factor", "1/0"], "divides by zero"),
        (["--max-heap", "10.7"], "not a whole number"),
        (["--max-heap", "0"], "at least 1"),
        (["--max-heap", "-5"], "at least 1"),
        (["--max-heap", "10^30"], "limit is 10^12"),
        (["--jobs", "0"], "at least 1"),
        (["--engine", "serch"], "did you mean 'search'?"),
        (["--require", "prooved"], "did you mean 'proved'?"),
        (["--junit", "."], "is a folder"),
        (["--facter", "2"], "--factor"),
    ],
)
def test_bad_input(cli, arguments, complaint):
    ran = cli("verify", *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert complaint in ran.err


def test_a_regular_rule_gets_the_general_theorems(cli):
    ran = cli("verify", "--rule", "t**2", "--samples", 20, "--json", *QUICK)
    results = ran.json["results"]
    assert ran.code == 0
    assert {(r["verdict"], r["factor"], r["rule"]) for r in results} == {("proved", None, "t**2")}
    assert len(results) == 7
    assert "lag-recurrence" in ran.json["notes"][0]


@pytest.mark.parametrize("rule", ["3", "10 - t"])
def test_any_other_rule_is_answered_from_the_rules_alone(cli, rule):
    ran = cli("verify", "--rule", rule, "--samples", 20, "--json", *QUICK)
    cells = by_cell(ran)
    assert ran.code in (1, 3)
    assert cells["misere-shift", None]["verdict"] == "checked"
    assert cells["pair-rule", None]["verdict"] in ("refuted", "unknown")
    assert "the theorems do not apply" in ran.json["notes"][-1]
    assert '"proved"' not in ran.out


@pytest.mark.lean
def test_lean_evidence_belongs_to_a_statement_and_not_a_name(cli, tmp_path):
    path = tmp_path / "claims.toml"
    path.write_text("""format = 1
        [[claim]]
        name = "pair-rule"
        holds = "wins(heap, cap) == (smallest(heap) <= cap) or heap > 5"
        [[claim]]
        name = "mine"
        holds = "wins(n, q) == (smallest(n) <= q)"
        [[claim]]
        name = "nim"
        holds = "nim_wins(x, y, z) == (xor(x, y, z) != 0)"
        range = { x = "0..5", y = "0..5", z = "0..5" }
        [[claim]]
        name = "zeckendorf"
        holds = "digit(k) == fib(k + 2) and (terms(heap) == 1 or gap(heap) >= 2)"
        expect = "refuted"
    """)
    ran = cli("check", path, "--lean", "--factor", 3, "--json", *QUICK)
    theorems = {
        result["claim"]: [
            e["scope"]["theorem"] for e in result["evidence"] if e["engine"] == "lean"
        ]
        for result in ran.json["results"]
    }
    assert theorems == {
        "pair-rule": [],
        "mine": ["pair_rule"],
        "nim": ["claim_nim"],
        "zeckendorf": [],
    }
    assert (ran.code, by_cell(ran)["nim", None]["verdict"]) == (0, "proved")
