from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kernels import Custom, check_bounds

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games import grundy, grundy_steps
from fibnim.games.caps import Factor
from fibnim.games.grundy import grundy_column, grundy_reach, grundy_table, reference_grundy
from fibnim.games.least_win import LeastWins

TWO = Factor(Fraction(2))
RULES = [
    *(Factor(Fraction(text)) for text in ["1", "3/2", "2", "43/11", "8", "1e90"]),
    Factor(2 - Fraction(1, 10**50)),
    Custom(lambda t: t * t, proved=True),
    Custom(lambda t: t + 1, proved=True),
    Custom(lambda t: 3),
    Custom(lambda t: 0),
    Custom(lambda t: t // 2),
    Custom(lambda t: 7 * t % 11),
]


@pytest.fixture(autouse=True)
def _small_checked_chunks(monkeypatch):
    check_bounds(monkeypatch, grundy_steps)
    monkeypatch.setattr(grundy, "_EFFORT", 500)
    monkeypatch.setattr(grundy, "_STEPS_AT_A_TIME", 50)
    monkeypatch.setattr(grundy, "_HEAPS_BETWEEN_FORGETTING", 16)


def assert_agrees_with_the_definition(rule, max_heap):
    table, reference = grundy_table(rule, max_heap), reference_grundy(rule)
    for heap in range(max_heap + 1):
        caps = range(heap + 2)
        assert [table.value(heap, q) for q in caps] == [reference(heap, q) for q in caps]


@pytest.mark.parametrize("rule", RULES)
def test_every_position_agrees_with_the_definition(rule):
    assert_agrees_with_the_definition(rule, 70)


@given(st.lists(st.integers(0, 30), max_size=25), st.booleans())
def test_any_replies_agree_with_the_definition(caps, rising):
    replies = [None, *(sorted(caps) if rising else caps)]
    assert_agrees_with_the_definition(Custom(replies.__getitem__), len(caps))


@pytest.mark.parametrize("rule", RULES)
def test_a_column_that_forgets_agrees_with_the_table(rule):
    table = grundy_table(rule, 1500)
    for cap_at in (lambda heaps: heaps, lambda heaps: heaps % 17):
        expected = [table.value(heap, cap_at(heap)) for heap in range(1501)]
        assert grundy_column(rule, 1500, cap_at).tolist() == expected


def test_known_values_and_the_layout():
    table = grundy_table(TWO, 17_000)
    whole = [table.value(heap, 10**30) for heap in range(17_001)]
    assert whole[:17] == [0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7]
    assert (whole[1000], whole.index(36)) == (22, 16_073)
    assert (table.starts.dtype, table.caps.dtype, table.values.dtype) == ("i4", "i4", "u2")
    assert (len(table.starts), table.starts[-1]) == (17_002, len(table.caps))
    assert np.array_equal(np.flatnonzero(table.caps == 0), table.starts[:-1])
    # The value leaves 0 at the least winning take.
    assert np.array_equal(
        table.caps[table.starts[1:-1] + 1], list(map(LeastWins(TWO).least, range(1, 17_001)))
    )
    with pytest.raises(IndexError):
        table.value(-1, 1)


def test_the_definition_outlasts_the_recursion_limit():
    assert reference_grundy(Custom(lambda t: 1))(5001, 1) == 1


def test_reach():
    assert grundy_reach(TWO) == limits.GRUNDY_HEAP >= 10**7
    assert grundy_reach(Factor(Fraction(10**90))) < 2**16
    assert grundy_reach(Custom(lambda t: t % 5)) == limits.FALLING_RULE_HEAP
    late_fall = Custom(lambda t: t % 6000)
    assert grundy_reach(late_fall) == 5999
    assert grundy_table(late_fall, 5999).max_heap == 5999
    with pytest.raises(LimitExceeded, match="up to heap 5,999"):
        grundy_table(late_fall, 6000)


def test_a_table_that_outgrows_its_estimate_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "GRUNDY_STEPS", 1000)
    with pytest.raises(LimitExceeded, match="outgrow"):
        grundy_table(TWO, 1000)
