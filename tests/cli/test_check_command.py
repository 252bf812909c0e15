import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

import fibnim

EXAMPLES = Path(__file__).parents[2] / "examples"
QUICK = ("--jobs", 1, "--json")


def only(ran):
    (result,) = ran.json["results"]
    return result


def test_a_refutation_has_its_witness_its_sides_and_a_command_that_shows_it(cli):
    ran = cli("check", "n != 77777", *QUICK)
    result = only(ran)
    assert (ran.code, result["verdict"], result["factor"]) == (1, "refuted", "2")
    assert result["witness"] == {"n": "77777"}
    assert result["counterexample"]["smallest"]
    assert result["counterexample"]["sides"] == [["n", "77777"], ["77777", "77777"]]


@pytest.mark.parametrize(
    "arguments",
    [
        ["wins(n, 1) == (n % 2 == 1)"],
        ["-n > -9", "--given", "-n < -2"],
        ["opener_wins(n)", "--given", "n > 10**20", "--factor", "5/2"],
        ["wins(n, q)", "--rule", "10 - t"],
        ["all(t * t < 50 for t in range(n))"],
    ],
    ids=" ".join,
)
def test_the_printed_command_shows_the_same_counterexample(cli, arguments):
    first = only(cli("check", *arguments, *QUICK))
    again = only(cli(*shlex.split(first["counterexample"]["command"])[1:], *QUICK))
    assert (again["verdict"], again["witness"]) == ("refuted", first["witness"])


def test_one_claim_at_two_factors(cli):
    ran = cli("check", "wins(n, 1) == (n % 2 == 1)", "--factor", "1..2", *QUICK)
    assert [result["verdict"] for result in ran.json["results"]] == ["proved", "refuted"]
    assert (ran.code, ran.json["ok"]) == (1, False)


def test_a_premise_that_nothing_meets_is_vacuous(cli):
    ran = cli("check", "n > 0", "--given", "is_digit(n) and terms(n) > 1", *QUICK)
    assert (ran.code, only(ran)["verdict"]) == (3, "vacuous")


def test_an_undefined_value_names_the_case_and_the_premise(cli):
    ran = cli("check", "gap(n) >= 2", "--jobs", 1)
    assert ran.code == 3
    assert "at n = 1, gap(n) is undefined" in ran.out
    assert "'terms(n) >= 2'" in ran.out


def test_an_undefined_value_past_the_sweep_outranks_the_sweep(cli):
    ran = cli("check", "n // (n - 10**20) * 0 == 0", "--max-heap", 1000, *QUICK)
    assert (ran.code, only(ran)["verdict"]) == (3, "unknown")


def test_products_past_64_bits_are_exact(cli):
    ran = cli("check", "n * n * n * n < 2**66", *QUICK)
    assert only(ran)["witness"] == {"n": "92682"}


def test_require_fails_anything_weaker(cli):
    unproved = ("check", "grundy(n, n) <= isqrt(4*n - 1) + 2", "--max-heap", 500, *QUICK)
    assert cli(*unproved).code == 0
    ran = cli(*unproved, "--require", "proved")
    assert (ran.code, only(ran)["verdict"], only(ran)["expected"]) == (1, "checked", "proved")
    assert cli("check", "wins(n, n)", "--require", "proved", *QUICK).code == 0


def test_a_range_limits_every_engine_and_the_proof(cli):
    result = only(cli("check", "n != 77777", "--range", "n=1..1,000", *QUICK))
    assert (result["verdict"], result["domain"]) == ("proved", "n in 1..1,000")


def test_nested_loops_lower_the_bound_and_say_so(cli):
    holds = "all(any((s + t) % 2 == 0 for s in range(t + 1)) for t in range(n))"
    evidence = only(cli("check", holds, "--engine", "exhaustive", *QUICK))["evidence"][0]
    assert 100 < int(evidence["scope"]["max_heap"]) < 100_000
    assert "the bound is lowered" in evidence["summary"]


def test_nearest_digit_below_is_beaten_and_the_game_is_shown(cli):
    nearest = "1 if heap == 1 else min(cap, heap - largest(heap - 1))"
    ran = cli("check", "--strategy", nearest, *QUICK)
    result = only(ran)
    assert (ran.code, result["witness"]) == (1, {"heap": "2", "cap": "2"})
    assert result["game"][1:] == [
        "heap 2, cap 2: the strategy takes 1",
        "heap 1, cap 1: the opponent takes 1, the last, and wins",
    ]


def test_a_long_beating_game_is_legal_and_ends_with_the_opponent():
    take = "heap if cap == heap else min(cap, max(1, heap - largest(heap)))"
    (result,) = fibnim.check_strategy(take, jobs=1).results
    assert result.witness == {"heap": 12, "cap": 2}
    heap, cap = 12, 2
    for line in result.game[1:]:
        assert line.startswith(f"heap {heap}, cap {cap}:")
        taken = int(line.split("takes ")[1].split(",")[0])
        assert 1 <= taken <= cap
        heap, cap = heap - taken, min(2 * taken, heap - taken)
    assert heap == 0
    assert "the opponent" in result.game[-1]


def test_an_illegal_take_forfeits_and_the_perfect_strategy_is_proved(cli):
    assert "forfeits" in only(cli("check", "--strategy", "0", *QUICK))["game"][-1]
    assert only(cli("check", "--strategy", "smallest(heap)", *QUICK))["verdict"] == "proved"


def test_factors_up_to_tries_each_cutoff_and_claims_no_more(cli):
    ran = cli("check", "digit(3) == 5 or n < 0", "--factors-up-to", 3, "--max-heap", 50, *QUICK)
    verdicts = {result["factor"]: result["verdict"] for result in ran.json["results"]}
    assert verdicts == {"1": "refuted", "2": "proved", "5/2": "proved", "3": "refuted"}
    assert "1, 2, 5/2, 3. Trying these says nothing of the factors between" in ran.json["notes"][0]
    assert ran.json["results"][1]["evidence"][-1]["scope"]["holds_for"] == "factor 2"


def test_a_claims_text_stays_text_in_junit_and_on_screen(cli, tmp_path):
    name = "<script>&[bold red]|`é"
    path = tmp_path / "claims.toml"
    path.write_text(f"format = 1\n[[claim]]\nname = '{name}'\nholds = 'mod + exp < 9'", "utf-8")
    ran = cli("check", path, "--jobs", 1, "--junit", tmp_path / "j.xml")
    assert ran.code == 1
    assert name in ran.out
    assert ElementTree.parse(tmp_path / "j.xml").find(".//testcase").get("classname") == name


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.name)
def test_the_examples_pass(cli, path):
    assert cli("check", path, *QUICK).code == 0


def test_the_grundy_conjecture_is_checked_to_a_million_and_no_more(cli):
    result = only(cli("check", EXAMPLES / "grundy-growth.toml", *QUICK))
    assert (result["verdict"], result["evidence"][0]["scope"]["cases"]) == ("checked", "1000000")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "give one of"),
        (["n > 0", "--strategy", "1"], "give one of"),
        (["missing.toml"], "cannot read missing.toml"),
        ([EXAMPLES / "grundy-growth.toml", "--given", "n > 1"], "use the key `given`"),
        (["n > 0", "--range", "m=1..5"], "no variable"),
        (["n > 0", "--range", "n=5..1"], "empty"),
        (["n > 0", "--range", "n"], "n=1..100"),
        (["gcd(n, n + 1) == 1", "--range", "n=1..10^30"], "cannot be swept"),
        (["n > 0", "--factors-up-to", "5", "--factor", "2"], "drop --factor"),
        (["n > 0", "--factors-up-to", "101"], "limit is 100"),
        (["gap(n) >= lag", "--rule", "2*t"], "nothing to check"),
        (["n > 0", "--rule", "smallest(t)"], "only arithmetic"),
        (["--strategy", "smallest(n)"], "heap and cap"),
        (["--jsn"], "no option"),
    ],
)
def test_bad_input(cli, arguments, complaint):
    ran = cli("check", *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert complaint in ran.err


def test_the_library_refuses_floats_unknown_options_and_truth_tests():
    with pytest.raises(fibnim.InvalidInput, match="float"):
        fibnim.check("n > 0", factor=2.3)
    with pytest.raises(TypeError, match="did you mean 'max_heap'"):
        fibnim.check("n > 0", maxheap=5)
    with pytest.raises(fibnim.InvalidInput, match="map names"):
        fibnim.check("n > 0", ranges=["n=1..2"])
    run = fibnim.check("n < 3", jobs=1)
    lost = fibnim.solve(13), fibnim.solve_nim(1, 1), fibnim.identify("1 2 9")
    for answer in (run, run.results[0], run.results[0].verdict, *lost):
        with pytest.raises(TypeError, match="not a yes or no"):
            bool(answer)


def test_a_strategy_with_no_value_throws_the_position_away(cli):
    nearest = ("check", "--strategy", "heap - largest(heap - 1)", "--max-heap", 99, *QUICK)
    result = only(cli(*nearest))
    assert result["witness"] == {"heap": "1", "cap": "1"}
    assert "names no take" in result["game"][-1]
    assert only(cli(*nearest, "--given", "heap > 1"))["witness"] == {"heap": "2", "cap": "2"}


def test_a_proof_says_where_its_range_ends(cli):
    ran = cli("check", "n < 5", "--range", "n=1..4", "--jobs", 1)
    assert ran.out.startswith("conjecture at factor 2: proved; it is true for all n in 1..4,")
    assert "no bound" not in ran.out
    assert only(cli("check", "n < 5", "--given", "n <= 4", *QUICK))["verdict"] == "proved"


def test_a_claim_of_constants_shows_its_sides(cli):
    assert "fails: 1 against 2\n" in cli("check", "1 == 2", "--jobs", 1).out


def test_the_search_tries_a_rules_own_constants(cli):
    rule = "2*t if t != 10**30 else 0"
    ran = cli("check", "reply(n) >= n", "--rule", rule, "--max-heap", 50, *QUICK)
    assert only(ran)["witness"] == {"n": str(10**30)}


def test_an_undefined_expectation_names_its_claim_and_factor(cli, tmp_path):
    path = tmp_path / "claims.toml"
    entry = "name = 'odd'\nholds = 'n > 0'\nrefuted_when = '1 // (lag - 2) > 0'"
    path.write_text(f"format = 1\n[[claim]]\n{entry}")
    ran = cli("check", path)
    assert ran.code == 2
    assert "claim 'odd': refuted_when has no value at factor 2" in ran.err


@pytest.mark.lean
def test_lean_says_when_it_has_no_theorem(cli):
    ran = cli("check", "n < 3", "--lean", *QUICK)
    assert ran.json["notes"] == ["Lean has no theorem for: conjecture."]


def test_one_claim_leads_with_its_verdict_and_scope(cli):
    options = "--given", "n > 3", "--engine", "exhaustive", "--max-heap", 50
    assert cli("check", "wins(n, n)", *options).out.splitlines()[0] == (
        "conjecture at factor 2: checked; it is true for n in 1..50 that meet the premise, "
        "and not proved."
    )


def test_huge_numbers_are_short_in_text_and_whole_in_json(cli):
    arguments = "check", "digit(k) < 10**60", "--engine", "exhaustive", "--jobs", 1
    value = only(cli(*arguments, "--json"))["counterexample"]["sides"][0][1]
    assert len(value) == 61
    assert value not in cli(*arguments).out
    assert f"{value[:10]}...{value[-10:]} (61 places)" in cli(*arguments).out


def test_several_claims_get_a_line_each_and_details_only_for_a_surprise(cli, tmp_path):
    claims = {"a": "1 == 1", "b": "1 == 2", "c": "2 == 2"}
    tables = "".join(f'[[claim]]\nname = "{n}"\nholds = "{h}"\n' for n, h in claims.items())
    (tmp_path / "mine.toml").write_text(f"format = 1\n{tables}")
    arguments = "check", tmp_path / "mine.toml", "--engine", "evaluation", "--jobs", 1
    lines = cli(*arguments).out.splitlines()
    assert [line[:4] for line in lines if line[:1] in claims] == ["a: p", "b: r", "c: p"]
    assert [line for line in lines if line.startswith("  claim")] == ["  claim: 1 == 2"]
    assert cli(*arguments, "--verbose").out.count("  claim: ") == 3
