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


ROOT_TWO = "isqrt(2*(a + b)**2) - isqrt(2*a*a) - isqrt(2*b*b)"
THUE_MORSE = {"T(n)": "0 if n == 0 else (T(n // 2) + n) % 2"}
SUM_OF_TWO = "any(terms(a) % 2 == 0 and terms(n - a) % 2 == 0 for a in range(1, n))"


@pytest.mark.parametrize(
    ("true", "false", "witness", "options"),
    [
        (f"0 <= {ROOT_TWO} <= 1", f"{ROOT_TWO} == 0", {"a": 1, "b": 2}, {}),
        (
            "any(n in (isqrt(2*k*k), isqrt(2*k*k) + 2*k) for k in count(1))",
            "any(n in (isqrt(2*k*k), isqrt(2*k*k) + k) for k in count(1))",
            {"n": 3},
            {},
        ),
        (
            "2 <= isqrt(7*(n + 1)**2) - isqrt(7*n*n) <= 3",
            "isqrt(7*(n + 1)**2) - isqrt(7*n*n) == 3",
            {"n": 2},
            {},
        ),
        ("terms(n) % 9 == n % 9", "terms(n) % 7 == n % 7", {"n": 10}, {"numeration": "base:10"}),
        (
            'matches(n, ".*[05]") == (n % 5 == 0)',
            'matches(n, ".*[048]") == (n % 4 == 0)',
            {"n": 10},
            {"numeration": "base:10"},
        ),
        ("3**k % 2 == 1", "3**k % 1000 != 1", {"k": 100}, {"ranges": {"k": "1.."}}),
        ("gcd(n, 6) == gcd(n + 6, 6)", "gcd(n, 6) == gcd(n + 3, 6)", {"n": 1}, {}),
        ("T(a) * T(b) <= 1", "T(a) * T(b) < 1", {"a": 1, "b": 1}, {"define": THUE_MORSE}),
        (
            "terms(n + 1) + abs(terms(n) - 3) >= 0",
            "terms(n + 1) + abs(terms(n) - 3) >= 2",
            {"n": 12},
            {},
        ),
        (f"n < 100 or {SUM_OF_TWO}", f"n < 12 or {SUM_OF_TWO}", {"n": 13}, {"factor": 3}),
        (
            "smallest(n + 1) <= n + 1",
            "smallest(n + 1) <= n",
            {"n": 1},
            {"numeration": "1,2,4:2,0,-1"},
        ),
    ],
)
def test_a_claim_and_its_false_twin(true, false, witness, options):
    assert decided(true, **options).verdict == "proved"
    assert decided(false, **options).witness == witness


def test_a_call_costs_no_more_than_naming_its_arguments():
    define = {
        "R(n)": "0 if n == 0 else (R(n // 2) + (n % 4 == 3)) % 2",
        "same(i, j, n)": "all(R(i + k) == R(j + k) for k in range(n))",
    }
    call = "j + m <= n and same(i + n - m, i + n - m - j, m)"
    assert fibnim.automaton(call, factor=1, define=define).states == 547


def test_arguments_go_into_a_definition_that_is_not_regular_without_them():
    define = {"total(a, b)": "sum(i for i in range(a, b))"}
    assert decided("total(n + 1, n + 3) == 2*n + 3", define=define).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "spec", "reason"),
    [
        ("a + b + c + d + e != smallest(f) + 1", "base:16", "more than 5 numbers at once"),
        ("smallest(a + b) <= a + b", "1,2,4:2,0,-1", "no adder was found"),
        ('matches(n, ".*1................") or n > 0', "binary", "needs more than 20,000 states"),
        ("isqrt(199*n*n) >= n", None, "Ostrowski numeration of the square root of 199"),
    ],
)
def test_what_is_out_of_reach_is_declined_with_its_cause(claim, spec, reason):
    result = decided(claim, numeration=spec, max_states=5_000)
    assert result.verdict == "unknown"
    assert reason in result.decisive.summary


def test_a_refusal_shows_nothing_that_was_made_on_the_way():
    result = decided("f(n) >= 0", define={"f(n)": "0 if n == 0 else f(n - 1) + digit(n) * n"})
    assert "the definition of f" in result.decisive.summary


@pytest.mark.parametrize(
    "claim",
    [
        "sum(10**9 - i for i in range(n)) >= 0",
        "sum(-1 for i in range(n)) != -3",
        "sum(n * (2 - i) for i in range(n)) >= 0",
    ],
)
def test_a_long_sum_is_not_taken_to_be_natural(claim):
    assert decided(claim).verdict == "unknown"


def test_a_long_negative_sum_refutes_no_true_claim():
    far = {"n": "1000000000000.."}
    assert decided("sum(-1 for i in range(n)) < 0", ranges=far).verdict == "unknown"


@pytest.mark.parametrize(("heap", "verdict"), [("n + 10**9", "proved"), ("10**9 - n", "unknown")])
def test_a_far_case_with_no_value_is_found_among_settled_ones(heap, verdict):
    assert decided(f"index(smallest(n)) + index(smallest({heap})) >= 0").verdict == verdict


def test_a_long_sum_of_naturals_is_still_not_negative():
    assert decided("sum(smallest(i) for i in range(1, n)) >= 0").verdict == "proved"
