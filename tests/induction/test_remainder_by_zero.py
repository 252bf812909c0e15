"""An unfolding gives an undefined term no value but one that a solver may give it."""

import pytest

import fibnim

# The calls are never evaluated. They only lead the search to unfold f at 0, in two spellings.
CLAIM = "n != 10**12 or n > {} or (n < 0 and f(0) + f(n - 10**12) > 0)"


def decided(step, heap):
    define = [f"f(y) = floor({step}) if y < 5 else f(y - 1)"]
    (result,) = fibnim.check(
        CLAIM.format(heap), define=define, engines=["induction"], jobs=1
    ).results
    return result.verdict.value, result.witness


@pytest.mark.parametrize("step", ["factor % y", "factor // y", "7 % y", "7 // y"])
def test_two_unfoldings_at_zero_agree(step):
    assert decided(step, 10**12) == ("refuted", {"n": 10**12})
    assert decided(step, 10**12 - 1) == ("proved", None)
