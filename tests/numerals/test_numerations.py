import pickle
import re
from itertools import product
from random import Random

import pytest

from fibnim import InvalidInput, LimitExceeded
from fibnim.numerals.numeration import Numeration, read_numeration
from fibnim.numerals.patterns import read_pattern


@pytest.mark.parametrize(
    ("spec", "places", "largest_figure"),
    [
        ("binary", [1, 2, 4, 8, 16, 32], 1),
        ("base:16", [1, 16, 256, 4096, 65536, 1048576], 15),
        ("zeckendorf", [1, 2, 3, 5, 8, 13], 1),
        ("pell", [1, 2, 5, 12, 29, 70], 2),
        ("tribonacci", [1, 2, 4, 7, 13, 24], 1),
        ("1,3:2,1", [1, 3, 7, 17, 41, 99], 2),
        ("1,3,4,11:0,4,0,-1", [1, 3, 4, 11, 15, 41], 2),
        ("1,2,3,4,6:1,0,0,1", [1, 2, 3, 4, 6, 8], 1),
    ],
)
def test_numerals_are_greedy_and_in_order(spec, places, largest_figure):
    numeration = read_numeration(spec)
    assert [numeration.place(k) for k in range(6)] == places
    assert (numeration.spec, numeration.largest_figure) == (spec, largest_figure)
    assert pickle.loads(pickle.dumps(numeration)) == numeration
    numerals = [numeration.figures(n) for n in range(300)]
    assert [numeration.value(figures) for figures in numerals] == list(range(300))
    assert numerals == sorted(numerals, key=lambda figures: (len(figures), figures))
    for figures in numerals:
        assert all(numeration.value(figures[-k:]) < numeration.place(k) for k in range(1, 8))


@pytest.mark.parametrize(
    ("written", "spec"),
    [
        ("base:2", "binary"),
        (" Base 3 ", "base:3"),
        ("1,2,4:3,-2", "binary"),
        ("1, 2, 3, 5 : 2, 0, -1", "zeckendorf"),
        ("1,2,3:1,1,0", "zeckendorf"),
        ("Fibonacci", "zeckendorf"),
        ("1,2,3,6:2", "1,2,3:2"),
    ],
)
def test_the_same_place_values_are_one_numeration(written, spec):
    assert read_numeration(written) == read_numeration(spec)
    assert read_numeration(written).spec == spec


def test_a_base_has_a_title():
    assert Numeration((1,), (3,)).title == "base 3"
    assert Numeration((1, 3), (2, 1)).title.endswith("1, 3, 7, 17, 41, ...")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("2,3:1,1", "start at 1, not 2"),
        ("1,1:1,1", "must rise, and 1 is followed by 1"),
        ("1,5:2,-2", "must rise, and 8 is followed by 6"),
        ("1:1,1", "needs as many first place values"),
        ("base:1", "from 2 to 16"),
        ("base:17", "from 2 to 16"),
        ("1,2:20,1", "at most 16 figures"),
        ("zeckendorff", "did you mean 'zeckendorf'"),
        ("1,2", "there is no numeration"),
        (",".join(map(str, range(1, 70))) + ":2", "at most 64 first values"),
        (3, "is text"),
    ],
)
def test_a_bad_numeration_is_refused_with_its_cause(spec, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_numeration(spec)


def test_place_values_that_are_too_dense_are_not_listed_for_ever():
    with pytest.raises(LimitExceeded, match="too many place values"):
        read_numeration("1,2:2,-1").place(10**9)


def _drawn(random, depth):
    if depth == 0:
        return random.choice(["0", "1", "2", ".", "[01]", "[^1]", "[1-2]", ""])
    one, other = _drawn(random, depth - 1), _drawn(random, random.randrange(depth))
    return random.choice([one + other, f"{one}|{other}", f"({one}){random.choice('*+?')}{other}"])


def test_patterns_mean_what_regular_expressions_do():
    random = Random(1)
    words = [word for length in range(5) for word in product(range(3), repeat=length)]
    for _ in range(150):
        text = _drawn(random, 3)
        pattern = read_pattern(text)
        for word in words:
            assert pattern.fits(word) == bool(re.fullmatch(text, "".join(map(str, word)))), text


@pytest.mark.parametrize("text", ["(1", "1)", "*1", "1**", "1{2}", "[2-1]", "[]", "x", "1" * 201])
def test_a_bad_pattern_is_refused(text):
    with pytest.raises(InvalidInput, match="a pattern has"):
        read_pattern(text)
