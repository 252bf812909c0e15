"""Lean's definitions and Python's give the same values, so a theorem means what its claim means."""

import re
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from fibnim.claims.files import catalogue_claim
from fibnim.engines.lean.theorems import THEOREMS
from fibnim.games.caps import Factor
from fibnim.kernel.lean.toolchain import Lake
from fibnim.kernel.lean.workspace import bundled_project, workspace
from fibnim.language.functions import FUNCTIONS, Source
from fibnim.language.model import ReferenceModel
from fibnim.language.written_rule import read_written_rule

pytestmark = pytest.mark.lean


@pytest.fixture(scope="module")
def lean_values():
    with workspace(bundled_project()) as space:
        lake = Lake(space.folder)
        space.restore(lake.version())
        built = lake.run("build", "--wfail")
        assert built.ok, built.output
        ran = lake.run("env", "lean", "--run", str(Path(__file__).resolve().with_name("Tie.lean")))
    assert ran.ok, ran.output
    lines = map(str.split, ran.output.splitlines())
    return {(rule, name, *map(int, args)): int(value) for rule, name, *args, value in lines}


@cache
def model_of(rule):
    return ReferenceModel(read_written_rule(rule) if "t" in rule else Factor(Fraction(rule)))


def differences(lean_values, model_of=model_of):
    def python_value(rule, name, *args):
        if name == "term":
            heap, place = args
            return dict(enumerate(model_of(rule).numerals.numeral(heap))).get(place)
        return FUNCTIONS[name].value(model_of(rule), *args)

    return [call for call, value in lean_values.items() if python_value(*call) != value]


def test_lean_and_python_agree(lean_values):
    assert {call[0] for call in lean_values} >= {"1", "2", "5/2", "3", "7/2", "8", "t**2"}
    assert differences(lean_values) == []


def test_every_function_in_a_theorem_is_compared(lean_values):
    texts = " ".join(str(catalogue_claim(claim).statement) for claim in THEOREMS)
    called = set(re.findall(r"(\w+)\(", texts))
    ours = {name for name in called if FUNCTIONS[name].source is not Source.ARITHMETIC}
    assert {"wins", "gap"} <= ours <= {call[1] for call in lean_values}


@pytest.mark.parametrize(
    "call",
    [
        ("7/2", "digit", 9),
        ("3", "term", 5, 1),
        ("2", "wins", 13, 12),
        ("5/2", "misere_wins", 9, 2),
    ],
)
def test_one_planted_value_is_found(lean_values, call):
    assert differences(lean_values | {call: lean_values[call] ^ 1}) == [call]


def test_a_planted_rule_is_found(lean_values):
    # A gap that Lean has may not exist under the wrong rule.
    values = {call: value for call, value in lean_values.items() if call[1] != "gap"}
    found = differences(values, lambda rule: model_of("2" if rule == "5/2" else rule))
    assert {call[0] for call in found} == {"5/2"}
    assert {call[1] for call in found} >= {"digit", "term", "wins", "misere_wins"}
