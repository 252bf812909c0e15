from fractions import Fraction

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kernels import Custom, check_bounds

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games import compiled
from fibnim.games.caps import Factor
from fibnim.games.compiled import least_win_table
from fibnim.games.reference import take_away_solver
from fibnim.games.replies import narrowed
from fibnim.jit import Jitted

TINY = Fraction(1, 10**60)
FACTORS = [*map(Fraction, ["1", "3/2", "2", "43/11", "8"]), 2 - TINY, 2 + TINY, Fraction(10**90, 7)]


@pytest.fixture(autouse=True)
def _small_checked_chunks(monkeypatch):
    check_bounds(monkeypatch, compiled)
    monkeypatch.setattr(compiled, "_CHUNK_HEAPS", 7)
    monkeypatch.setattr(compiled, "_CHUNK_TAKES", 100)


def reference_table(rule, max_heap, misere):
    solver = take_away_solver(rule, misere=misere)
    reached = [next(solver.winning_moves((n, n)), (n,))[0] for n in range(max_heap + 1)]
    return [heap - target for heap, target in enumerate(reached)]


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("factor", FACTORS, ids=float)
def test_a_factor_agrees_with_the_reference_solver(factor, misere):
    table = least_win_table(factor, 90, misere=misere)
    assert table.dtype == np.int32
    assert table.tolist() == reference_table(Factor(factor), 90, misere)


@given(st.lists(st.integers(0, 30), max_size=25), st.booleans(), st.booleans())
def test_any_replies_agree_with_the_reference_solver(caps, rising, misere):
    replies = [-99, *(sorted(caps) if rising else caps)]
    table = least_win_table(np.array(replies), len(caps), misere=misere)
    assert table.tolist() == reference_table(Custom(replies.__getitem__), len(caps), misere)


@given(st.fractions(1, 70) | st.sampled_from(FACTORS), st.integers(1, 60))
def test_a_narrowed_factor_is_small_and_gives_the_same_caps(factor, heap):
    p, q = narrowed(factor, heap)
    assert q <= heap
    assert q <= p <= 2 * heap
    for take in range(1, 2 * heap):
        assert min(p * take // q, heap) == min(factor * take // 1, heap)


def test_limits_are_refused():
    with pytest.raises(LimitExceeded, match="smaller heap"):
        least_win_table(Fraction(2), limits.RULES_HEAP + 1)
    heap = limits.FALLING_RULE_HEAP + 1
    with pytest.raises(LimitExceeded, match="falls at t = 3"):
        least_win_table(np.arange(heap + 1) % 3, heap)
    with pytest.raises(ValueError, match="every take"):
        least_win_table(np.arange(5), 5)


@pytest.mark.parametrize("when", ["decorating", "saving"])
def test_a_kernel_runs_without_a_cache(monkeypatch, when):
    def full_disk(_):
        raise OSError("no space left")

    def njit(cache=False, nogil=False):
        if cache and when == "decorating":
            raise RuntimeError("no locator available")
        return lambda function: full_disk if cache else function

    monkeypatch.setattr(numba, "njit", njit)
    assert Jitted(lambda number: number + 1)(1) == 2
