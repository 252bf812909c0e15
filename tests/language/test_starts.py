"""No default start overrides a premise."""

import pytest

import fibnim
from fibnim.language.statement import read_statement


@pytest.mark.parametrize(
    ("holds", "given", "witness"),
    [
        ("abs(x) == x", "-5 <= x <= 5", {"x": -5}),
        ("wins(n, n)", "n >= 0", {"n": 0}),
        ("implies(n >= 0, wins(n, n))", None, {"n": 0}),
        ("term(n, i) > smallest(n)", "0 <= i < terms(n)", {"n": 1, "i": 0}),
        ("term(n, i) > smallest(n)", "i < terms(n)", {"n": 1, "i": 0}),
        ("abs(x) == x", "0 <= x <= 5", None),
    ],
)
def test_a_claim_is_judged_from_the_start_of_its_premise(holds, given, witness):
    (result,) = fibnim.check(holds, given=given, jobs=1, max_heap=100).results
    assert (result.verdict, result.witness) == ("refuted" if witness else "proved", witness)


@pytest.mark.parametrize(
    ("given", "starts"),
    [
        ("x > -3", (-2, 1)),
        ("not x < -3", (-3, 1)),
        ("2*x + 5 >= 0", (-2, 1)),
        ("x >= -(2**3)", (-8, 1)),
        ("x in (4, -7, 0)", (-7, 1)),
        ("x in range(5)", (0, 1)),
        ("x == 0 or is_digit(x)", (0, 1)),
        ("x >= -9 and x >= -2", (-2, 1)),
        ("abs(x - 1) <= 4", (-3, 1)),
        ("x*x < 25 and y**2 <= 9", (-4, -3)),
        ("0 <= x <= y", (0, 0)),
        ("x < y and x >= -4", (-4, -3)),
        ("x >= y - 3", (-2, 1)),
        ("x >= terms(y)", (0, 1)),
        ("x >= 5", (1, 1)),
        ("x <= 5", (1, 1)),
        ("x - y <= 3", (1, 1)),
        ("abs(x - y) <= 3", (1, 1)),
        ("x >= 10 - y", (1, 1)),
    ],
)
def test_a_lower_bound_is_read_however_it_is_spelt(given, starts):
    for statement in (read_statement("x < y", given), read_statement(f"implies({given}, x < y)")):
        lows = {variable.name: variable.low for variable in statement.variables}
        assert (lows["x"], lows["y"]) == starts


@pytest.mark.parametrize("given", ["-n <= x <= n", "abs(x) <= n"])
def test_a_premise_with_no_least_value_needs_a_range(given):
    with pytest.raises(fibnim.InvalidInput, match="lets x be as far below 0"):
        read_statement("abs(x) == x", given)
    assert read_statement("abs(x) == x", given, {"x": (-9, None)}).domain.startswith("x >= -9,")
