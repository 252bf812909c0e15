from fractions import Fraction
from itertools import combinations

import pytest

from fibnim.claims.files import catalogue_claim
from fibnim.claims.verdicts import Evidence, Result, Run, Verdict
from fibnim.errors import InternalError
from fibnim.games.caps import Factor

UNDEFINED = Evidence("exhaustive", Verdict.UNKNOWN, "", {"undefined_at": {"n": "1"}})


def result(*found, expected="sampled"):
    evidence = (e if isinstance(e, Evidence) else Evidence("any", Verdict(e), "") for e in found)
    return Result("c", "", "", "", None, None, "here", Verdict(expected), tuple(evidence))


@pytest.mark.parametrize("strongest", ["refuted", "proved"])
def test_the_verdict_is_the_strongest_evidence(strongest):
    for stronger, weaker in combinations(
        [strongest, "checked", "sampled", "vacuous", "unknown"], 2
    ):
        assert result(stronger, weaker).verdict == result(weaker, stronger).verdict == stronger


def test_the_check_that_went_furthest_sets_the_bound():
    near, far = (
        Evidence("any", Verdict.CHECKED, "", {"ranges": {"n": ["1", end]}}) for end in ("9", "10")
    )
    assert result(near, far).decisive is result(far, near).decisive is far


def test_an_undefined_value_outranks_support_but_not_a_refutation():
    for other in ("checked", "sampled", "vacuous", "unknown"):
        assert result(other, UNDEFINED).decisive is UNDEFINED
    assert result(UNDEFINED, "refuted").verdict == "refuted"


@pytest.mark.parametrize("against", ["refuted", UNDEFINED])
def test_a_proof_beside_a_counterexample_is_an_internal_error(against):
    with pytest.raises(InternalError, match="proved it, but"):
        result("proved", against)


@pytest.mark.parametrize(
    ("verdict", "codes"),
    [
        ("proved", [0, 0, 0, 1]),
        ("checked", [0, 0, 1, 1]),
        ("sampled", [0, 1, 1, 1]),
        ("refuted", [1, 1, 1, 0]),
        ("unknown", [3, 3, 3, 3]),
        ("vacuous", [3, 3, 3, 3]),
    ],
)
def test_exit_codes_against_each_expectation(verdict, codes):
    results = [result(verdict, expected=e) for e in ("sampled", "checked", "proved", "refuted")]
    assert [each.exit_code for each in results] == codes
    assert [each.ok for each in results] == [code == 0 for code in codes]


@pytest.mark.parametrize(
    ("verdicts", "code"),
    [
        (["proved", "sampled"], 0),
        (["proved", "vacuous"], 3),
        (["unknown", "refuted", "proved"], 1),
        ([], 3),
    ],
)
def test_a_run_exits_with_its_worst_result_and_never_passes_by_being_empty(verdicts, code):
    run = Run(tuple(map(result, verdicts)))
    assert (run.exit_code, run.ok) == (code, code == 0)


@pytest.mark.parametrize("value", [Verdict.REFUTED, result("refuted"), Run(())])
def test_nothing_can_be_mistaken_for_a_yes(value):
    with pytest.raises(TypeError, match="not a yes or no"):
        bool(value)


def test_an_expectation_may_depend_on_the_factor():
    claim = catalogue_claim("gap-equals-factor")
    rules = [Factor(Fraction(3)), Factor(Fraction(5, 2))]
    assert [claim.expected(rule) for rule in rules] == ["proved", "refuted"]
    assert claim.expected_of_all_factors == "refuted"
