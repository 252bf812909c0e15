"""The kernel accepts a factor's true certificate and no other."""

from dataclasses import astuple
from fractions import Fraction

import pytest

from fibnim import limits
from fibnim.engines.lean import (
    LeanRefused,
    check_certificate,
    render_certificate,
    require_factor_in_reach,
)
from fibnim.engines.lean.certificate import WINDOW_PER_FACTOR
from fibnim.engines.lean.theorems import THEOREMS, theorem_name
from fibnim.errors import LimitExceeded
from fibnim.kernel.lean.gates import Generated, run_gates
from fibnim.kernel.lean.workspace import bundled_project
from fibnim.numerals.recurrence import find_recurrence

SEVEN_HALVES = {
    "factor": Fraction(7, 2),
    "lag": 5,
    "start": 9,
    "low": Fraction(7, 2),
    "high": Fraction(11, 3),
}


@pytest.mark.lean
def test_factor_100_is_certified():
    passed = check_certificate(Fraction(100), 460, 824, Fraction(100), Fraction(68901, 689))
    assert passed.axioms.keys() >= {"certificate", *map(theorem_name, THEOREMS)}


@pytest.mark.lean
def test_the_certificates_that_python_finds_are_accepted():
    # One file for all of them, to start Lean only once.
    factors = [
        Fraction(1),
        Fraction(3, 2),
        Fraction(2),
        Fraction(5, 2),
        Fraction(7, 2),
        Fraction(39, 10),
        Fraction(43, 11),
        Fraction(8),
        3 - Fraction(1, 10**99),
    ]
    text = render_certificate(**SEVEN_HALVES)
    for number, factor in enumerate(factors):
        file = render_certificate(*astuple(find_recurrence(factor)))
        text += file[file.index("namespace") :].replace("Fibnim", f"Fibnim.Other{number}")
    assert "certificate" in run_gates(bundled_project(), Generated(("certificate",), text)).axioms


@pytest.mark.lean
@pytest.mark.parametrize(
    "change",
    [
        pytest.param({"lag": 4, "start": 5}, id="the lag that lasts four indices"),
        pytest.param({"lag": 6}, id="lag too long"),
        pytest.param({"start": 8}, id="start too early"),
        pytest.param({"start": 10}, id="start not the least"),
        pytest.param({"low": Fraction(349, 100)}, id="low too low"),
        pytest.param({"factor": Fraction(18, 5), "low": Fraction(351, 100)}, id="low too high"),
        pytest.param({"high": Fraction(367, 100)}, id="high too high"),
        pytest.param({"high": Fraction(366, 100)}, id="high too low"),
        pytest.param({"factor": Fraction(11, 3)}, id="factor at the excluded end"),
    ],
)
def test_a_false_certificate_is_refused(change):
    with pytest.raises(LeanRefused, match="kernel does not confirm lag"):
        check_certificate(**SEVEN_HALVES | change)


def test_the_file_states_the_figures():
    text = render_certificate(**SEVEN_HALVES)
    assert "Certified (factor := 7/2) (lag := 5) (start := 9)" in text
    assert "(low := 7/2) (high := 11/3)" in text


def test_work_past_the_limit_is_refused_before_lean_is_sought(monkeypatch):
    monkeypatch.setenv("PATH", "")
    require_factor_in_reach(Fraction(limits.LEAN_FACTOR))
    with pytest.raises(LimitExceeded, match=f"up to {limits.LEAN_FACTOR:,}"):
        check_certificate(**SEVEN_HALVES | {"factor": limits.LEAN_FACTOR + Fraction(1, 2)})
    with pytest.raises(LimitExceeded, match="start plus lag"):
        check_certificate(**SEVEN_HALVES | {"start": 10**9})


def test_the_largest_factor_has_room_for_its_window():
    found = find_recurrence(Fraction(limits.LEAN_FACTOR))
    assert 1.1 * (found.start + found.lag) < WINDOW_PER_FACTOR * limits.LEAN_FACTOR
