import pytest

import fibnim
from fibnim.engines.induction.regularity import examined_rule


def by_induction_alone(holds, given=None, **options):
    (result,) = fibnim.check(holds, given=given, engines=["induction"], jobs=1, **options).results
    return result


@pytest.mark.parametrize(
    ("holds", "given", "factor", "holds_for"),
    [
        ("wins(n, q + 1)", "wins(n, q)", 2, "every regular rule"),
        ("smallest(n) <= largest(n)", None, 3, "every regular rule"),
        ("wins(n, n)", None, "5/2", "every regular rule"),
        ("opener_wins(digit(k) + 1)", "k >= 2", 2, "factor 2"),
        ("wins(n, 1) == (n % 2 == 1)", None, 1, "factor 1"),
        ("terms(n) <= n", None, 2, "every regular rule"),
        ("n < shift(n) <= 2 * n", None, 2, "every regular rule"),
        ("misere_wins(n, n - 1)", "n >= 2", 2, "every regular rule"),
        (
            "all(wins(n - t, reply(t)) for t in range(1, smallest(n)))",
            None,
            2,
            "every regular rule",
        ),
        ("lag >= floor(factor)", None, 7, "every factor"),
        ("digit(k) == fib(k + 2)", None, 2, "factor 2"),
        ("not opener_wins(fib(k))", "k >= 2", 2, "factor 2"),
        ("abs(factor - 3) < 1", None, "5/2", "factor 5/2"),
        ("n * n >= n", "n > 10**20", 2, "every rule"),
        ("wins(size, most) == (smallest(size) <= most)", None, 2, "every regular rule"),
    ],
)
def test_proved_unaided(holds, given, factor, holds_for):
    result = by_induction_alone(holds, given, factor=factor)
    assert result.verdict == "proved"
    assert result.decisive.scope["holds_for"] == holds_for


@pytest.mark.parametrize(
    ("holds", "given", "factor"),
    [
        ("n < 10**20 + 7", None, 2),
        ("n // (n - 10**20) * 0 == 0", None, 2),
        ("terms(n) < 400", None, 2),
        ("opener_wins(digit(k) + 1)", "k >= 1", 2),
        ("opener_wins(digit(k) + 1)", "k >= 2", 3),
        ("wins(n, 1) == (n % 2 == 1)", None, 2),
        ("smallest(n) == largest(n)", None, 2),
        ("n > 0", "n < 0", 2),
        ("grundy(n, n) < 1000", None, 2),
    ],
)
def test_false_undefined_or_empty_claims_are_never_proved(holds, given, factor):
    assert by_induction_alone(holds, given, factor=factor).verdict in ("unknown", "refuted")


def test_a_model_that_replays_is_a_refutation():
    result = by_induction_alone("3 * n != 10**40 + 2")
    assert result.witness == {"n": (10**40 + 2) // 3}
    assert not result.counterexample.smallest


def test_what_is_not_proved_stays_checked_and_says_why():
    engines = ["exhaustive", "induction"]
    (result,) = fibnim.check("terms(n) < 400", max_heap=1000, engines=engines, jobs=1).results
    assert (result.verdict, result.ok) == ("checked", True)
    assert result.evidence[-1].summary.startswith("not proved: no proof was found")


@pytest.mark.parametrize("text", ["2*t + 1", "2*t - 1", "t + 1", "t**2", "t", "max(3, 5*t // 2)"])
def test_regular_rules_are_proved_regular(text):
    assert examined_rule(text).regular


@pytest.mark.parametrize(
    "text",
    [
        "3",
        "10 - t",
        "t - 1",
        "2*t if t < 10**20 else t",
        "min(2*t, 10**20)",
        "t + 0 // (t - 10**9)",
    ],
)
def test_other_rules_are_not(text):
    assert not examined_rule(text).regular
