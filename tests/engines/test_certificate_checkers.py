"""The search finds the true certificates, and the checker and its twin pass those alone.

The twin runs uncompiled here, where an overflow or a stray index is an error.
"""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest

from fibnim import limits
from fibnim.engines import cutoffs
from fibnim.engines.cutoffs import check_chain, check_windows, passes_compiled
from fibnim.errors import LimitExceeded
from fibnim.kernel.window import WindowRejected, check_window
from fibnim.numerals.recurrence import Recurrence, find_recurrence, require_provable


def certificate(low, high, lag, start):
    return Recurrence(Fraction(low), lag, start, Fraction(low), Fraction(high))


CHAIN = [
    certificate(1, 2, 1, 1),
    certificate(2, "5/2", 2, 2),
    certificate("5/2", 3, 3, 4),
    certificate(3, "7/2", 4, 5),
    certificate("7/2", "11/3", 5, 9),
]
TRUE = [*CHAIN, certificate(8, "161/20", 17, 31)]
# What was in the room before must not matter.
ROOM = np.full(100, 10**6, np.int64)


@pytest.fixture(autouse=True)
def _uncompiled(monkeypatch):
    def twin(*args):
        return bool(cutoffs._window_holds.py_func(*map(np.int64, args[:-1]), args[-1]))

    monkeypatch.setattr(cutoffs._window_holds, "compiled", twin)
    with np.errstate(over="raise"):
        yield


def passes(claimed):
    try:
        check_window(claimed)
    except WindowRejected:
        return False
    return True


@pytest.mark.parametrize("true", TRUE, ids=lambda true: str(true.low))
def test_true_certificates_are_found_and_passed(true):
    assert passes_compiled(true, ROOM) is True
    for each in (true, replace(true, factor=(true.low + true.high) / 2)):
        assert find_recurrence(each.factor) == each
        assert passes(each)


@pytest.mark.parametrize("true", CHAIN, ids=lambda true: str(true.low))
def test_no_other_lag_or_start_passes(true):
    for lag, start in product([*range(-2, 7), 10**30], [*range(-2, 11), 10**30, -(10**30)]):
        claimed = replace(true, lag=lag, start=start)
        assert passes(claimed) is passes_compiled(claimed, ROOM) is (claimed == true)


@pytest.mark.parametrize("true", CHAIN, ids=lambda true: str(true.low))
def test_no_other_interval_passes(true):
    ends = {Fraction(p, q) for q in (1, 2, 3, 4) for p in range(4 * q + 1)}
    for low, high in product(ends, repeat=2):
        right = (low, high) == (true.low, true.high)
        for factor in {low, true.low}:
            claimed = replace(true, factor=factor, low=low, high=high)
            assert passes(claimed) is passes_compiled(claimed, ROOM) is right
    for factor in ends:
        assert passes(replace(true, factor=factor)) is (true.low <= factor < true.high)


def test_a_window_one_index_short_does_not_pass():
    # At 7/2, lag 4 lasts four indices and then becomes 5.
    for high in ("11/3", "15/4", 4):
        short = certificate("7/2", high, 4, 5)
        assert not passes(short)
        assert not passes_compiled(short, ROOM)


def test_the_twin_needs_room_for_the_whole_window():
    true = CHAIN[-1]
    assert passes_compiled(true, np.zeros(15, np.int64)) is True
    assert passes_compiled(true, np.zeros(14, np.int64)) is False


@pytest.mark.parametrize("bits", range(55, 66))
def test_the_twin_never_overflows(bits):
    hair = Fraction(1, 2**bits + 1)
    for true in TRUE:
        low = true.low + hair
        for false in (
            replace(true, high=true.high - hair),
            replace(true, high=true.high + hair),
            replace(true, high=Fraction(2**bits)),
            replace(true, high=Fraction(-(2**bits))),
            replace(true, factor=low, low=low),
        ):
            assert passes_compiled(false, ROOM) is False


@pytest.mark.parametrize("largest", [0, 5, 10, 300, 491, 492, 2**63 - 1])
def test_with_less_range_the_twin_passes_less(monkeypatch, largest):
    """At 7/2 the window's last step is from 82, and the high end is 11/3."""
    monkeypatch.setattr(cutoffs, "INT64_MAX", largest)
    assert passes_compiled(CHAIN[-1], ROOM) is (largest >= 2 * 3 * 82)


@pytest.mark.parametrize("plain_steps", [0, 10**6])
def test_every_window_of_a_list_is_checked(monkeypatch, plain_steps):
    monkeypatch.setattr(cutoffs, "_PLAIN_STEPS", plain_steps)
    check_windows([*TRUE, replace(CHAIN[0], factor=Fraction(3, 2))])
    with pytest.raises(WindowRejected):
        check_windows([*TRUE, replace(CHAIN[2], lag=2)])


def test_a_chain_runs_from_one_to_just_past_its_bound():
    for count, (last, following) in enumerate(pairwise(CHAIN), 1):
        check_chain(CHAIN[:count], last.low)
        for outside in (following.low, last.low - Fraction(1, 100)):
            with pytest.raises(WindowRejected, match="last interval"):
                check_chain(CHAIN[:count], outside)
    for broken in ([], CHAIN[1:], CHAIN[:2] + CHAIN[3:], CHAIN[:2] + CHAIN[1:]):
        with pytest.raises(WindowRejected):
            check_chain(broken, Fraction(7, 2))


def test_the_search_stops_exactly_at_its_limit(monkeypatch):
    monkeypatch.setattr(limits, "PROVE_FACTOR", 9)
    require_provable(Fraction(9))
    with pytest.raises(LimitExceeded):
        find_recurrence(Fraction(9001, 1000))
