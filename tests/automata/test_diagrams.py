"""An automaton's text and drawing, over any alphabet."""

import re
from itertools import product
from xml.etree import ElementTree

import pytest

import fibnim


@pytest.mark.parametrize(
    ("spec", "alphabet"),
    [
        ("binary", "msd_2"),
        ("base:12", "msd_12"),
        ("zeckendorf", "msd_fib"),
        ("pell", "msd_pell"),
        ("tribonacci", "msd_trib"),
        ("1,2,3,4:1,0,1", "msd_nara"),
        ("1,3:2,2", "msd_kim"),
        ("1,2,4:2,-1,1", "msd_pisot4"),
        ("1,2:3,1", "msd_tib"),
        ("1,4,5:2,1", "msd_ns"),
        ("1,3:2,1", "{0, 1, 2}"),
    ],
)
def test_walnut_is_told_the_alphabet(spec, alphabet):
    text = fibnim.automaton("a < b", numeration=spec).walnut()
    assert text.startswith(f"{alphabet} {alphabet}\n")
    assert ("\n10 11 -> 1\n" in text) == (spec == "base:12")


def test_gathered_columns_stand_for_just_those_of_their_arrow():
    diagram = fibnim.automaton("a + 3 < b", numeration="base:12")
    every = ["".join(column) for column in product("0123456789ab", repeat=2)]
    shown = [
        (state, column, target)
        for (state, target), patterns in diagram.arrows().items()
        for pattern, column in product(patterns, every)
        if re.fullmatch(pattern, column)
    ]
    assert sorted(shown) == sorted(diagram.transitions)
    assert sum(map(len, diagram.arrows().values())) < len(shown) / 4


@pytest.mark.parametrize(
    ("expression", "spec"),
    [("not wins(n, q)", None), ("isqrt(2*n*n) == m", None), ("x + y == z", "base:10")],
)
def test_a_small_drawing_fits_a_phone_at_its_own_size(expression, spec):
    diagram = fibnim.automaton(expression, numeration=spec)
    drawing = ElementTree.fromstring(diagram.svg())
    assert int(drawing.get("width")) <= 340
    assert int(drawing.get("font-size")) >= 14
    words = {word for text in drawing.findall("{*}text") for word in text.text.split()}
    assert words >= {column for columns in diagram.arrows().values() for column in columns}
