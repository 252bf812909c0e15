import pytest

from fibnim.errors import InvalidInput
from fibnim.language.statement import read_span, read_statement


@pytest.mark.parametrize(
    ("holds", "given", "domain"),
    [
        ("q >= smallest(n)", None, "n >= 1, q >= 1"),
        ("cap >= 1", "wins(m, cap)", "m >= 1, cap >= 1"),
        ("smallest(d) <= heap", None, "heap >= 1, d >= 1"),
        ("digit(k + 1) > fib(2 * j)", None, "k >= 0, j >= 0"),
        ("opener_wins(digit(k) + r)", None, "r >= 1, k >= 0"),
        ("digit(terms(n)) > 0", None, "n >= 1"),
        ("sum(digit(i) for i in range(k)) >= 0", None, "k >= 0"),
        ("all(digit(k) > 0 for k in range(3)) and k > 0", None, "k >= 1"),
        ("lag >= 1", None, "no variables"),
    ],
)
def test_roles_set_default_ranges_and_heaps_come_first(holds, given, domain):
    assert read_statement(holds, given).domain == domain


def test_a_range_overrides_the_default():
    statement = read_statement("digit(k) > n", ranges={"k": (3, None), "n": (-2, 10**6)})
    assert statement.domain == "k >= 3, n in -2..10^6"
    with pytest.raises(InvalidInput, match="did you mean 'heap'"):
        read_statement("heap > 0", ranges={"heep": (1, 2)})


@pytest.mark.parametrize(
    ("written", "span"),
    [
        ("1..100", (1, 100)),
        (" -5 .. 1e3 ", (-5, 1000)),
        ("10^20..", (10**20, None)),
        ([7, "7"], (7, 7)),
        ((0, None), (0, None)),
    ],
)
def test_spans(written, span):
    assert read_span(written, "n") == span


@pytest.mark.parametrize("written", ["5", "5..4", "..4", "1..2..3", "1.5..3", "1...4", 5, [1]])
def test_bad_spans(written):
    with pytest.raises(InvalidInput, match="range"):
        read_span(written, "n")


def test_keys_ignore_names():
    one = read_statement("all(wins(n, t) for t in range(q, n))", "q < n")
    other = read_statement("all(wins(t, n) for n in range(heap, t))", "heap < t")
    assert one.key == other.key
    assert other.names_from(one) == {"n": "t", "q": "heap"}
    assert one.with_ranges({"n": (1, 50)}).key == one.key


def test_keys_ignore_nothing_else():
    statements = [
        read_statement("wins(n, q) == (smallest(n) <= q)"),
        read_statement("wins(n, q) == (smallest(q) <= n)"),
        read_statement("wins(n, q) == (smallest(n) <= n)"),
        read_statement("wins(n, q) == (smallest(n) < q)"),
        read_statement("wins(n, q) == (smallest(n) <= q)", "n > q"),
        read_statement("wins(n, q) == (smallest(n) <= q)", "q > n"),
        read_statement("wins(n, q) == (smallest(n) <= q)", ranges={"n": (0, None)}),
        read_statement("wins(n, q) == (smallest(n) <= q)", ranges={"q": (0, None)}),
        read_statement("all(i < j for i in range(n) for j in range(n))"),
        read_statement("all(j < i for i in range(n) for j in range(n))"),
        read_statement("all(i < i for i in range(n) for i in range(n))"),
        read_statement("all(i < n for i in range(n) for j in range(n))"),
        read_statement("any(i < n for i in range(n) for j in range(n))"),
    ]
    assert len({statement.key for statement in statements}) == len(statements)
