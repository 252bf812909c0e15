import os
import subprocess
import sys
from fractions import Fraction

import numba
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fibnim.games.replies import narrowed
from fibnim.jit import Jitted

TINY = Fraction(1, 10**60)
FACTORS = [*map(Fraction, ["1", "3/2", "2", "43/11", "8"]), 2 - TINY, 2 + TINY, Fraction(10**90, 7)]


@given(st.fractions(1, 70) | st.sampled_from(FACTORS), st.integers(1, 60))
def test_a_narrowed_factor_is_small_and_gives_the_same_caps(factor, heap):
    p, q = narrowed(factor, heap)
    assert q <= heap
    assert q <= p <= 2 * heap
    for take in range(1, 2 * heap):
        assert min(p * take // q, heap) == min(factor * take // 1, heap)


@pytest.mark.parametrize("when", ["decorating", "saving"])
def test_a_loop_runs_without_a_cache(monkeypatch, when):
    def full_disk(_):
        raise OSError("no space left")

    def njit(cache=False, nogil=False):
        if cache and when == "decorating":
            raise RuntimeError("no locator available")
        return lambda function: full_disk if cache else function

    monkeypatch.setattr(numba, "njit", njit)
    assert Jitted(lambda number: number + 1)(1) == 2


def test_loops_are_compiled_even_where_the_environment_disables_that():
    script = "import fibnim.games.grundy_steps as s, fibnim; print(fibnim.grundy(1000, cap=1000))"
    script += "; print(len(s.by_nearest_heaps.compiled.signatures))"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).split() == [
        b"22",
        b"1",
    ]
