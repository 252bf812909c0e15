"""Each guesser on a table that is made from a formula, and on noise. No game or prover is used."""

import numpy as np
import pytest

from fibnim.discovery.elimination import pattern_of
from fibnim.discovery.search import FITTERS
from fibnim.discovery.words import in_words
from fibnim.engines.guessing.formulas import flattened, matches
from fibnim.engines.guessing.guessers import (
    beatty,
    bits,
    cases,
    endings,
    enumeration,
    levels,
    periods,
    residues,
)
from fibnim.engines.guessing.positions import Positions
from fibnim.language.expressions import read_expression
from fibnim.language.interpreter import evaluate
from fibnim.language.printing import text_of
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Name
from fibnim.numerals.numeration import read_numeration
from fibnim.numerals.patterns import read_pattern


def read(text, spec=None):
    return read_expression(text, None, PRELUDE.in_numeration(spec and read_numeration(spec)))


def table_of(text, spec=None, **sides):
    """By the interpreter. A name that starts with k is a parameter, from 1."""
    tree, parameters = read(text, spec), tuple(name for name in sides if name[0] == "k")
    axes = np.indices(tuple(sides.values())).reshape(len(sides), -1)
    columns = {name: axis + (name in parameters) for name, axis in zip(sides, axes, strict=True)}
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    values = [evaluate(tree, None, dict(zip(sides, row, strict=True))) for row in rows]
    return Positions(columns, np.array(values), parameters)


ONE, PAIR, TRIPLE = {"n": 1000}, {"x": 64, "y": 64}, {"a": 16, "b": 16, "c": 16}
FAMILY = {"n": 120, "k": 10}


@pytest.mark.parametrize(
    ("guesser", "text", "spec", "sides"),
    [
        (periods, "n in (0, 14, 34) or n % 34 in (4, 8, 20, 24, 28)", None, ONE),
        (periods, "n % 7 not in (2, 5)", None, ONE),
        (periods, "7 if n == 3 else 3 * (n // 5) + (0, 2, 1, 1, 0)[n % 5]", None, ONE),
        (periods, "(x + y) % 7 in (0, 2)", None, PAIR),
        (residues, "n % (2 * k + 1) < k", None, FAMILY),
        (residues, "n % 3 == 0 if k % 2 == 0 else n % (k + 2) == 1", None, FAMILY),
        (residues, "a == c and a != b", None, TRIPLE),
        (bits, "xor(a + 1, b + 1, c + 1) == 0", None, TRIPLE),
        (beatty, "min(x, y) == isqrt(3 * abs(x - y)**2)", None, PAIR),
        (beatty, "max(x, y) <= floor_phi(min(x, y))", None, PAIR),
        (endings, 'matches(n, ".*2(01)*")', "base:3", ONE),
        (endings, "is_digit(n)", "zeckendorf", ONE),
        (endings, "x == 0 or 2 * y < smallest(x)", "zeckendorf", PAIR),
        (cases, "x % 5 in (0, 2) if y % 2 == 0 else x % 7 == 3", None, PAIR),
        (levels, "0 if n % (2 * k) < k else 1", None, FAMILY),
        (enumeration, "index(smallest((x | y) + 1))", "binary", PAIR),
        (enumeration, "xor(x, y) - 1 + 2 * min(x, y)", None, PAIR),
    ],
)
def test_a_guesser_finds_a_formula_of_its_kind_again(guesser, text, spec, sides):
    table = table_of(text, spec, **sides)
    assert guesser.suits(table)
    found = next(each.formula for each in guesser.guess(table) if table.fits(each.formula))
    written = text_of(flattened(found))
    assert len(written) <= len(text) + 2, written
    assert np.array_equal(table_of(written, spec, **sides).values, table.values)


@pytest.mark.parametrize("sides", [ONE, PAIR])
@pytest.mark.parametrize("share", [0.02, 0.5])
def test_noise_fits_no_formula(sides, share):
    table = table_of("True", **sides)
    noise = table.with_values(np.random.default_rng(1).random(len(table)) < share)
    offered = (each for guesser in FITTERS if guesser.suits(noise) for each in guesser.guess(noise))
    assert [each for each in offered if noise.fits(each.formula)] == []


def test_a_formula_with_no_value_does_not_fit():
    table = table_of("n % 2 == 1", **ONE)
    assert not table.fits(read("smallest(n) == 1 and n != 0", "binary"))
    assert table.fits(read("n != 0 and smallest(n) == 1", "binary"))


@pytest.mark.parametrize("modulus", [2, 3, 5])
def test_an_automaton_becomes_a_pattern_of_the_same_numbers(modulus):
    arrows = [(r, str(bit), (2 * r + bit) % modulus) for r in range(modulus) for bit in (0, 1)]
    pattern, binary = read_pattern(pattern_of(arrows, [0])), read_numeration("binary")
    assert [n for n in range(200) if pattern.fits(binary.figures(n))] == [*range(0, 200, modulus)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x % 2 != 0 and y % 5 == 0", "x is odd and y is a multiple of 5"),
        ("x > 1 and (y == 0 or x < y)", "x > 1 and (y is 0, or x < y)"),
        ("x == 0 or x % 2 == 1 and y == 1", "x is 0, or x is odd and y is 1"),
        ("x == 0 or x % 2 == 1 or y == 0", "x is 0, or is odd, or y is 0"),
        ("x == 0 or y == 0 or x % 2 == 1", "x is 0, or y is 0, or x is odd"),
        ("x == 0 and y % 2 == 0 or x % 2 == 1", "x is 0 and y is even, or x is odd"),
        ("1 <= x <= y", "1 <= x <= y"),
    ],
)
def test_words_keep_the_grouping(text, words):
    assert in_words(read(text), {}) == f"exactly when {words}"


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        (".*[12](00)*", "ends in an even number of zeros in base 3"),
        (".*1(00)*", "ends in 1(00)*, in base 3"),
        ("12*", "has the form 12*, in base 3"),
    ],
)
def test_a_pattern_is_said_as_what_it_is(pattern, words):
    ending = matches(Name("n"), pattern, read_numeration("base:3"))
    assert in_words(ending, {}) == f"exactly when n {words}"
