from fractions import Fraction
from itertools import product

import pytest

from fibnim.engines.compiler.tabulate import Tabulator, tabulate
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Factor
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.numeral_functions import in_numeration
from fibnim.language.parser import parse
from fibnim.language.theory import PRELUDE
from fibnim.numerals.numeration import read_numeration

TWO = Factor(Fraction(2))
THEORY = (
    PRELUDE.define("G(n)", "0 if n == 0 else n - G(G(n - 1))")
    .define("won(n, q)", "any(not won(n - t, reply(t)) for t in range(1, min(n, q) + 1))")
    .define(
        "mex(n, q)",
        "min(v for v in count() if all(mex(n - t, 2*t) != v for t in range(1, min(n, q) + 1)))",
    )
    .define("climb(n, k)", "k if n == 0 else climb(n - 1, k + 3)")
    .define("stuck(n)", "1 if n % 5 > 0 else stuck(n)")
    .define("double(n)", "1 if n == 0 else 2 * double(n - 1)")
    .define("mixed(n)", "0 if n <= 0 else mixed(n - 1) + G(3 * n) + terms(n * n)")
)


def tree_of(text):
    return parse(text, theory=THEORY)


def interpreted(text, box):
    value = evaluator(tree_of(text), Model(TWO))
    for values in product(*(range(low, high + 1) for low, high in box.values())):
        try:
            yield int(value(dict(zip(box, values, strict=True))))
        except Undefined:
            yield None


def compiled(text, box):
    values, known = Tabulator(tree_of(text), list(box), TWO).values(box)
    return [value if ok else None for value, ok in zip(values.tolist(), known, strict=True)]


@pytest.mark.parametrize(
    ("text", "box"),
    [
        ("G(n)", {"n": (0, 3000)}),
        ("won(n, q)", {"n": (0, 60), "q": (0, 9)}),
        ("mex(n, q)", {"n": (0, 40), "q": (1, 5)}),
        ("climb(n, k)", {"n": (0, 50), "k": (0, 2)}),
        ("stuck(n)", {"n": (0, 20)}),
        ("mixed(n)", {"n": (0, 500)}),
        ("least_win(n * n) + digit(n % 80) // gap(n)", {"n": (-3, 400)}),
        ("grundy(n, 3) + misere_wins(n, 2)", {"n": (-1, 300)}),
    ],
)
def test_tables_grow_until_every_value_is_the_interpreters(text, box):
    assert compiled(text, box) == list(interpreted(text, box))


def test_a_value_past_64_bits_is_not_known():
    assert compiled("double(n)", {"n": (61, 64)}) == [2**61, 2**62, None, None]
    assert compiled("n", {"n": (2**70, 2**70)}) == [None]


def test_a_run_of_cases_is_part_of_the_whole():
    box, tabulator = {"n": (1, 9), "q": (2, 5)}, Tabulator(tree_of("10*n + q"), ["n", "q"], TWO)
    assert tabulator.values(box, 3, 4)[0].tolist() == [15, 22, 23, 24]


def test_a_cell_that_needs_one_outside_the_box_is_known():
    values, known = tabulate(tree_of("climb(n, k)").function, TWO, (3, 4))
    assert known.all()
    assert values.tolist() == [[0, 1, 2, 3], [3, 4, 5, 6], [6, 7, 8, 9]]


def test_a_table_stops_at_its_steps():
    with pytest.raises(LimitExceeded):
        tabulate(tree_of("mex(n, q)").function, TWO, (3000, 3000), steps=10**6)


@pytest.mark.parametrize("spec", [None, "base:3", "base:16", "pell", "tribonacci"])
@pytest.mark.parametrize("start", [0, 10**12 - 200])
def test_numerals_are_compiled_in_any_numeration(spec, start):
    text = (
        "smallest(n) + 3 * largest(n) + 5 * terms(n) + 7 * shift(n) + 11 * term(n, 0)"
        " + (gap(n) if terms(n) > 1 else index(n)) + 13 * is_tail(n % 50, n) + 17 * has_term(n, 1)"
        ' + 19 * matches(n, ".*1(00)*") + 23 * (4, 1, 7)[n % 3] + digit(n % 9)'
    )
    tree = in_numeration(parse(text), spec and read_numeration(spec))
    values, known = Tabulator(tree, ["n"], TWO).values({"n": (start, start + 400)})
    plain = evaluator(tree, Model(TWO))
    assert known.tolist() == [start > 0] + [True] * 400
    assert values[1:].tolist() == [plain({"n": start + n}) for n in range(1, 401)]
