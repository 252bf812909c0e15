"""What the engine says of claims, when it is the only engine."""

from pathlib import Path

import pytest

import fibnim
from fibnim.claims.files import read_claims
from fibnim.language.theory import PRELUDE

CORPUS = Path(__file__).with_name("first-order.toml")
WORD = {"f(i)": "is_tail(1, i)", "same(i, j, n)": "all(f(i + t) == f(j + t) for t in range(n))"}


def decided(claim, **options):
    (result,) = fibnim.check(claim, engines=["automata"], jobs=1, **options).results
    return result


@pytest.mark.parametrize("name", [each.name for each in read_claims(CORPUS.read_text(), PRELUDE)])
def test_the_corpus_meets_its_expectations(cli, name):
    ran = cli("check", CORPUS, "--claim", name, "--engine", "automata", "--jobs", 1, "--json")
    assert ran.code == 0
    assert all(result["verdict"] == result["expected"] for result in ran.json["results"])


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        ("shift(shift(n)) == shift(n) + n", {}),
        ("index(smallest((n + isqrt(5*n**2)) // 2)) % 2 == 0", {}),
        ("opener_wins(n) == (not any(fib(k) == n for k in range(2, n + 2)))", {}),
        ("any(n <= fib(k) < 2*n for k in range(2*n + 1))", {}),
        ("all(term(n, i + 1) > reply(term(n, i)) for i in range(terms(n) - 1))", {"factor": 4}),
        ("terms(fib(2*k + 1) - 1) == k", {}),
        ("digit(k) >= k + 1", {"factor": 4}),
        ("digit(k) == 2**k and smallest(n) == n & -n", {"factor": 1}),
        ("index(digit(k + 2) - digit(k + 1)) <= index(digit(k + 1) - digit(k)) + 1", {"factor": 4}),
        ("reply(a + b) >= reply(a) + reply(b)", {"factor": "43/11"}),
        ("n < 10**30", {"ranges": {"n": "-5..1000000000000"}}),
        ("abs(n) >= -n", {"ranges": {"n": "-1000.."}}),
        ("any(smallest(3 - t) == 1 for t in range(n, n + 5))", {"ranges": {"n": "2..2"}}),
        ("wins(n, q) == (smallest(n) <= q)", {"rule": "t + 1"}),
    ],
)
def test_true_claims_are_proved(claim, options):
    assert decided(claim, **options).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "options", "witness"),
    [
        ("terms(n) <= 20", {}, {"n": 433_494_436}),
        ("opener_wins(100*n)", {}, {"n": 99_692_166_771_893_033_862_144_057_602}),
        ("digit(k) % 101 != 0", {}, {"k": 48}),
        ("any(same(i, i + n, n) for i in count())", {"define": WORD}, {"n": 4}),
        ("n != -7", {"ranges": {"n": "-9..9"}}, {"n": -7}),
        ("a + b != 10**20", {}, {"a": 1, "b": 10**20 - 1}),
        ("fib(2*k + 1) < 1000", {}, {"k": 8}),
        ("wythoff_wins(a, b) or a < 10**6", {}, {"a": 1_000_000, "b": 1_618_034}),
    ],
)
def test_false_claims_get_their_least_counterexample(claim, options, witness):
    result = decided(claim, **options)
    assert (result.verdict, result.witness) == ("refuted", witness)
    assert result.counterexample.smallest


@pytest.mark.parametrize(
    ("claim", "case"),
    [
        ("smallest(n - 1) >= 1", {"n": "1"}),
        ("n < 10**12 or smallest(10**12 + 5 - n) >= 1", {"n": str(10**12 + 5)}),
        ("min(t for t in count(n) if t < 9) >= n", {"n": "9"}),
        ("max(t for t in range(2, n) if is_digit(t)) < n", {"n": "1"}),
    ],
)
def test_an_undefined_value_is_never_skipped(claim, case):
    result = decided(claim)
    assert (result.verdict, result.decisive.scope["undefined_at"]) == ("unknown", case)


def test_a_rule_with_no_value_somewhere_gives_no_proof():
    assert decided("reply(n) >= 0", rule="t + 0 // (t - 10**9)").verdict != "proved"


def test_a_loop_past_the_number_of_terms_is_not_cut_short():
    assert decided("all(i <= terms(n) for i in range(terms(n) + 1))").verdict == "proved"
    assert decided("all(i <= terms(n) for i in range(terms(n) + 2))").verdict != "proved"


def test_a_premise_that_nothing_meets_proves_nothing():
    assert decided("n == 0", given="is_digit(n) and is_digit(n + 1) and n > 2").verdict == "vacuous"


def test_a_true_any_shows_its_witness():
    result = decided("any(is_digit(n) and n % 100 == 0 for n in count(1))")
    assert result.decisive.scope["found"] == {"n": "9969216677189303386214405760200"}


def test_a_claim_that_needs_no_rule_holds_for_every_rule():
    assert decided("(n + 1) // 2 + n // 2 == n").decisive.scope["holds_for"] == "every rule"


def test_a_bound_that_automata_only_approximate_gives_no_verdict():
    assert decided("digit(k) >= 5*k", given="k >= 9").verdict == "proved"
    assert decided("digit(k) > 30*k", given="k >= 13").verdict == "unknown"


def test_without_an_adder_a_sum_is_declined():
    result = decided("smallest(a + b) <= a + b", factor=4, max_states=5_000)
    assert result.verdict == "unknown"
    assert "no adder" in result.decisive.summary


def test_the_pair_rule_is_not_proved_from_itself():
    claim = "wins(n, q) == (smallest(n) <= q)"
    assert "lemmas" not in decided(claim).decisive.scope
    assert decided(claim, factor=4).verdict == "unknown"


def test_a_blow_up_names_its_part_and_leaves_the_sweep_standing():
    claim, engines = "is_tail(smallest(13*n + m), 13*n + m)", ["exhaustive", "automata"]
    (result,) = fibnim.check(claim, engines=engines, jobs=1, max_heap=30, max_states=100).results
    assert result.verdict == "checked"
    assert "13 * n + m" in result.evidence[-1].scope["outgrown_at"]
    assert decided(claim).verdict == "proved"
