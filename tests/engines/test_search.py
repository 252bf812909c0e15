import os
import subprocess
import sys
from fractions import Fraction

import pytest
from faults import forget_tables
from hypothesis import given, settings
from hypothesis import strategies as st

from fibnim.api.checking import check, verify
from fibnim.engines.search.shapes import drawn
from fibnim.games.caps import Factor
from fibnim.language.functions import fibonacci
from fibnim.numerals.system import Numerals, numerals_of

FIBONACCI = Numerals(Factor(Fraction(2)))


def searched(holds, **options):
    (result,) = check(holds, engines=["search"], jobs=1, **options).results
    return result


@pytest.mark.parametrize(
    ("claim", "witness"),
    [
        ("gap-equals-factor", {"factor": Fraction(3, 2), "heap": 3}),
        ("gap-equals-lag", {"factor": 3, "heap": 5}),
    ],
)
def test_the_search_alone_refutes_the_gap_claims_with_a_shrunk_witness(claim, witness):
    run = verify(claims=[claim], engines=["search"], samples=30, jobs=1)
    assert run.ok
    (over_factors,) = [result for result in run.results if result.factor is None]
    assert over_factors.witness == witness
    assert not over_factors.counterexample.smallest


@pytest.mark.parametrize("seed", range(4))
def test_heaps_pass_10_to_the_30(seed):
    for factor in ("1", "2", "43/11", "8"):
        result = searched("gap(n) >= 1", given="terms(n) > 1", factor=factor, seed=seed, samples=30)
        assert result.verdict == "sampled"
        assert int(result.decisive.scope["largest"]) > 10**30


@pytest.mark.parametrize(
    ("holds", "is_witness"),
    [
        ("not is_digit(n) or index(n) < 120", lambda n: n in FIBONACCI.first(160)[120:]),
        ("not is_digit(n + 1) or terms(n) < 50", lambda n: n + 1 in FIBONACCI.first(160)[99:]),
        ("n != digit(137)", lambda n: n == FIBONACCI.digit(137)),
        ("n != sum(3**i for i in range(50))", lambda n: n == (3**50 - 1) // 2),
        ("n != 1e19000", lambda n: n == 10**19000),
        ("n * n < 10**40", lambda n: n >= 10**20),
    ],
)
def test_sparse_counterexamples_far_past_any_sweep_are_found(holds, is_witness):
    assert is_witness(searched(holds).witness["n"])


def test_a_far_undefined_value_is_not_sampled_over():
    result = searched("n // (n - 10**20) * 0 == 0")
    assert (result.verdict, result.decisive.scope["undefined_at"]) == (
        "unknown",
        {"n": str(10**20)},
    )


def test_samples_stay_in_their_ranges():
    ranges = {"n": "10^6..10^9", "q": "-5..-2"}
    result = searched("10**6 <= n <= 10**9 and -5 <= q <= -2", ranges=ranges, samples=30)
    assert result.verdict == "sampled"


def test_the_pair_rule_is_sampled_from_the_rules_alone():
    scope = searched("wins(n, q) == (smallest(n) <= q)", samples=30).decisive.scope
    assert "by_theorem" not in scope
    assert searched("wins(n, n)", samples=30).decisive.scope["by_theorem"]


def test_a_seed_repeats_whatever_ran_before():
    def evidence(seed):
        drawn.cache_clear()
        return searched("n + q > 0", ranges={"n": "10^40.."}, seed=seed, samples=30).evidence

    forget_tables()
    first = evidence(5)
    numerals_of(Factor(Fraction(2))).digit(1000)
    assert evidence(5) == first
    assert evidence(6)[0].scope["samples"] != first[0].scope["samples"]


def test_a_seed_repeats_whatever_modules_are_loaded(tmp_path):
    (tmp_path / "mine.py").write_text(f"NUMBERS = {list(range(123_456, 123_999))}")
    script = "from fibnim.engines.search.shapes import drawn; print(drawn(100, 0))"
    alone, beside = (
        subprocess.check_output([sys.executable, "-c", first + script], cwd=tmp_path)
        for first in ("", "import mine; ")
    )
    assert alone == beside


def test_no_files_are_left(tmp_path):
    script = (
        "from fibnim.api.checking import check\n"
        "run = check('terms(n) < 20', engines=['search'], samples=30, jobs=1)\n"
        "print(run.results[0].verdict)"
    )
    places = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME"), str(tmp_path))
    ran = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={**os.environ, **places},
        capture_output=True,
        text=True,
    )
    assert (ran.stdout, ran.stderr) == ("refuted\n", "")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("holds", "witness"),
    [
        ("terms(n) <= 20", {"n": 433_494_436}),
        ("opener_wins(100*n)", {"n": fibonacci(150) // 100}),
        ("opener_wins(1000*n)", {"n": fibonacci(750) // 1000}),
        ("digit(k) < 10**60", {"k": 287}),
        ("7*n + 3 != 10**20 + 1", {"n": (10**20 - 2) // 7}),
        ("bits(n) <= 70", {"n": 2**70}),
        ("opener_wins(n) == (not is_digit(n) or index(n) == 100)", {"n": FIBONACCI.digit(100)}),
    ],
)
def test_arguments_are_aimed_at_and_witnesses_shrink_to_the_least(holds, witness):
    bits = {"bits(n)": "0 if n == 0 else bits(n // 2) + 1"}
    assert searched(holds, define=bits).witness == witness


def test_variables_shrink_together():
    witness = searched("terms(m) + terms(n) <= terms(m + n) + 14").witness
    assert sum(witness.values()) <= 1_346_269


def test_a_callers_hypothesis_test_or_profile_changes_nothing():
    def evidence():
        drawn.cache_clear()
        return searched("n + q > 0", ranges={"n": "10^40.."}, samples=30).evidence

    outside = evidence()

    @settings(max_examples=1, suppress_health_check=[])
    @given(st.none())
    def inside(_):
        assert evidence() == outside

    inside()
    settings.register_profile("other", backend="hypothesis-urandom", max_examples=1)
    settings.load_profile("other")
    try:
        assert evidence() == outside
    finally:
        settings.load_profile("seeded")


@pytest.mark.parametrize(
    ("numeration", "holds", "witness"),
    [
        ("base:3", "not is_digit(n) or index(n) != 40", 3**40),
        ("pell", "not is_digit(n + 1) or index(n + 1) < 24", 1_311_738_120),
        ("binary", f'not matches(n, "{"1" * 50}")', 2**50 - 1),
    ],
)
def test_the_search_draws_from_the_numerals_that_the_claim_reads(numeration, holds, witness):
    assert searched(holds, numeration=numeration).witness == {"n": witness}


def test_a_drawn_sum_of_digits_is_shrunk():
    holds = "not (terms(n) == 2 and gap(n) > 2 and smallest(n) > 1000)"
    assert searched(holds).witness["n"] < 10**6


@pytest.mark.parametrize(("misere", "verdict"), [("true", "unknown"), ("false", "sampled")])
def test_misere_sums_are_left_to_the_sweep(tmp_path, misere, verdict):
    path = tmp_path / "game.toml"
    path.write_text(f'format = 1\n[[game]]\nname = "g"\noctal = "0.7"\nmisere = {misere}\n')
    assert searched("g_grundy(n) >= 0", from_file=path, samples=3).verdict == verdict
