"""Every way of evaluating gives the interpreter's value, or has none just where that has none."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from counts import Plainly, Unchecked, context_of, tree_of

from fibnim import limits
from fibnim.errors import Undefined
from fibnim.kernel.automata.automaton import from_rows
from fibnim.kernel.automata.forms import OtherNumerals
from fibnim.kernel.counting.graphs import Graph, Spent
from fibnim.kernel.counting.powers import recurrent
from fibnim.kernel.counting.products import (
    branches,
    exponents,
    inlined,
    times,
    without_roots,
    written_out,
)
from fibnim.kernel.counting.runs import Runs, tracks_for
from fibnim.kernel.counting.totals import total
from fibnim.kernel.counting.values import Way
from fibnim.kernel.theorem import NotProved
from fibnim.language.functions import declared
from fibnim.language.interpreter import evaluate
from fibnim.language.numeral_functions import in_numeration
from fibnim.language.printing import text_of
from fibnim.language.tree import Call, Name, all_of
from fibnim.numerals.numeration import read_numeration


def agree(way, text, *cases, factor=2):
    evaluation, tree = Plainly(factor), tree_of(text)
    for case in cases:
        try:
            meant = evaluation.value(tree, case)
        except Undefined:
            with pytest.raises(Undefined):
                evaluation.by(way, tree, case)
        else:
            found = evaluation.by(way, tree, case)
            assert (found, type(found)) == (meant, type(meant)), case


@pytest.mark.parametrize(
    "summand",
    [
        *("1", "0", "-3", "n", "-n", "n - 7", "n * n", "n**1", "n**3", "n**0", "n * (5 - 5)"),
        *("terms(n)", "terms(n) * terms(n + 1) - n", "index(largest(n))", "smallest(n)"),
        *("twice(n)", "par(n)", "first(n, smallest(n))"),
        *("abs(terms(n) - 2)", "min(terms(n), 2)", "max(terms(n), 2)", "-min(terms(n), 2)"),
        *(f"terms(n) {op} {by}" for op in ("%", "//") for by in (2, 3)),
        *("index(largest(n)) // 2", "n % 1", "n % 13", "n % -2", "(n - 9) // 4", "(n - 1) // 4"),
        *("n if terms(n) == 2 else -1", "2 * (n if n > 5 else 1) - (1 if n > 8 else n)"),
        *("fib(index(largest(n)) + 1) * n", "(-2)**index(largest(n))"),
        *("(n + isqrt(5*n*n)) // 2", "(n - 1 + isqrt(5*(n - 1)**2)) // 2", "floor_phi(n - 9)"),
        "sum(t for t in range(n))",
        "sum(t for t in range(-1, n))",
        "sum(t for t in range(n - 20, n))",
        "sum(1 for t in range(2, n + 3) if is_digit(t))",
        "sum(1 for t in range(n)) * sum(1 for t in range(3, n))",
        "sum(sum(1 for s in range(t)) for t in range(n))",
        "sum(terms(n + i) for i in range(2))",
        "sum(terms(n + i) for i in range(1, 2))",
        "sum(i for i in range(30))",
        "n * sum(2**i for i in range(1, 20))",
        "sum(1 for i in range(20) if has_term(n, digit(i)))",
        "max(terms(n) - i for i in range(2))",
        "max(i for i in range(4) if i < n)",
        "1 if all(n % 3 != i for i in range(2)) else 0",
    ],
)
def test_a_sum_by_automata(summand):
    ends = [(1, 2), (5, 5), (6, 3), (4, 13), (2, 36), (0, 4), (-5, 4), (-1, 1), (-6, -2)]
    cases = ({"a": a, "b": b} for a, b in ends)
    agree(Way.BY_AUTOMATA, f"sum({summand} for n in range(a, b))", *cases)


@pytest.mark.parametrize("factor", [1, "5/2", 3])
def test_sums_in_other_numerals(factor):
    agree(Way.BY_AUTOMATA, "sum(n * terms(n) for n in range(3, 200))", {}, factor=factor)


@pytest.mark.parametrize(
    "text",
    [
        "m * m - terms(abs(m))",
        *("m > 3", "m", "ones(m)"),
        "smallest(m) > 1",
        "sum(n + m for n in range(9))",
        "sum(m for m in range(4))",
        "any(smallest(4 - t) > 2 for t in range(m))",
        "any(smallest(3 - t) > 7 for t in range(m))",
        "max(n for n in range(m) if is_digit(n))",
        "(m + isqrt(5*m*m)) // 2",
    ],
)
def test_a_value_by_automata_at_small_and_large_names(text):
    agree(Way.BY_AUTOMATA, text, *({"m": m} for m in (-4, 0, 7, 1_000)))


@pytest.mark.parametrize("op", ["min", "max"])
@pytest.mark.parametrize(
    "loop",
    [
        "terms(n) for n in range(a, b)",
        "index(largest(n)) - 9 for n in range(a, b) if n != 4",
        "3*terms(n) + 2 for n in range(a, b) if n > 5",
    ],
)
def test_an_extreme_by_halving(op, loop):
    cases = ({"a": a, "b": b} for a, b in [(0, 1), (4, 5), (4, 12), (0, 8), (9, 9)])
    agree(Way.BY_AUTOMATA, f"{op}({loop})", *cases)


@pytest.mark.parametrize(
    "text",
    [
        *("a > 0 and 6 // a > b", "a == 0 or 6 // a > b", "6 // a if a != 0 else b", "a - b"),
        *("first(a, b)", "first(b, 6 // a)", "par(a)", "not a < b"),
        *(f"{op}(t > 0 for t in range(a, b))" for op in ("all", "any", "sum")),
        *(f"{op}(6 // t for t in range(a, b) if t != 0)" for op in ("min", "max")),
    ],
)
def test_a_value_by_parts(text):
    agree(Way.BY_PARTS, text, *({"a": a, "b": b} for a, b in product((-1, 0, 1), (0, 1, 4))))


def test_by_parts_a_definition_is_entered():
    class Listing(Plainly):
        def value(self, tree, case):
            self.last = tree, case
            return super().value(tree, case)

    evaluation = Listing()
    evaluation.by(Way.BY_PARTS, tree_of("ones(4)"), {})
    assert evaluation.last == (tree_of("terms(n)"), {"n": 4})


@pytest.mark.parametrize(
    ("way", "text", "case"),
    [
        (Way.BY_PARTS, "n", {"n": 1}),
        (Way.BY_PARTS, "any(t > 3 for t in count())", {}),
        (Way.BY_AUTOMATA, "factor", {}),
        (Way.BY_AUTOMATA, "m + n", {"m": 1, "n": Fraction(1, 2)}),
        (Way.BY_AUTOMATA, "m == n", {"m": True, "n": True}),
    ],
)
def test_a_way_that_does_not_apply_is_refused(way, text, case):
    with pytest.raises(NotProved):
        Plainly().by(way, tree_of(text), case)


def test_a_fraction_is_never_measured():
    with pytest.raises(NotProved, match="fractions"):
        times(context_of("n"), tree_of("max(factor, n) % 20"), Unchecked())


@pytest.mark.parametrize("spec", ["base:3", "base:10", "pell", "tribonacci", "1,2,3,8:0,4,0,-1"])
@pytest.mark.parametrize(
    "summand", ["n * terms(n)", "terms(n + 1) - index(largest(n))", "sum(t for t in range(n))"]
)
def test_sums_in_any_numeration(spec, summand):
    tree = in_numeration(tree_of(f"sum({summand} for n in range(a, b))"), read_numeration(spec))
    evaluation = Plainly(spec)
    for case in ({"a": 1, "b": 2}, {"a": 7, "b": 131}, {"a": 26, "b": 28}):
        assert evaluation.by(Way.BY_AUTOMATA, tree, case) == evaluation.value(tree, case)


@pytest.mark.parametrize(("read", "counted"), [(None, "base:3"), ("base:3", 2), ("pell", "base:3")])
def test_the_terms_of_one_numeration_are_not_counted_in_another(read, counted):
    tree = in_numeration(tree_of("sum(terms(n) for n in range(9))"), read and read_numeration(read))
    with pytest.raises(OtherNumerals):
        Plainly(counted).by(Way.BY_AUTOMATA, tree, {})


def test_each_name_of_a_sum_keeps_to_its_own_span():
    spans = {"a": (-3, 6), "b": (2, 11), "c": (4, 4)}
    meant = sum(a * b + 4 for a in range(-3, 7) for b in range(2, 12) if a < b)
    assert Plainly().summed(tree_of("a*b + c if a < b else 0"), {}, spans) == meant


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"fib({a}*index(x) + {b})"
            for a, b in [(1, 0), (2, 1), (3, -2), (0, 3), (-1, 9), (-2, 15)]
        ),
        "fib(index(x) * 3 - (index(y) - 4))",
        "fib(2 * (index(x) + 1) + index(y) + 3*index(x) - 2*index(y) + 5)",
        *("fib(1000*index(x) + 1000)", "fib(index(x) - 2)", "fib(index(x) - 1 + 0*index(y))"),
        *(f"({base})**(2*index(x) + index(y) - 1)" for base in (2, -2, 1, -1, 1000)),
        "(-1)**(9 - index(x))",
    ],
)
def test_a_recurrent_sequence_is_its_expansion(text):
    tree, automata, met = tree_of(text), Unchecked(), 0
    for x, y in product(range(6), range(3)):
        places = {"x": x, "y": y}
        case = {name: automata.numeration.place(place) for name, place in places.items()}
        try:
            meant = evaluate(tree, automata.model, case)
        except Undefined:
            continue
        met += 1
        assert meant == sum(
            by * prod(m.by_place.listed(places[m.of.name] + 1)[-1] for m in measures)
            for by, measures in recurrent(tree)
        )
    assert met > 10


@pytest.mark.parametrize(
    "text",
    [
        *("fib(x)", "fib(3)", "fib(index(x) + y)", "fib(y + index(x))", "fib(index(x) * index(y))"),
        *("fib(1001*index(x))", "fib(index(x) - 1001)", f"fib({' + '.join(['index(x)'] * 5)})"),
        *("0**index(x)", "1001**index(x)", "2**(9 - index(x))", "2**(index(x) - index(y))"),
        *("2**(0*index(x))", "y**index(x)", "digit(index(x))"),
    ],
)
def test_anything_else_has_no_expansion(text):
    assert recurrent(tree_of(text)) is None


def test_only_a_loop_of_one_to_twelve_steps_is_written_out():
    def steps(count):
        return written_out(tree_of(f"sum(i for i in range(n, n + {count}))"))

    assert (steps(0), steps(1), steps(13)) == (None, Name("n"), None)
    assert evaluate(steps(12), None, {"n": 1}) == 78


def test_exponents_are_the_linear_forms_that_index_something():
    tree = tree_of("digit(a + 1) + fib(2*b - 1 + a) + x**c + (y << d) + fib(e // 2) + terms(f)")
    assert exponents(tree) == [tree_of(text) for text in ("a + 1", "2*b - 1 + a", "c", "d")]


def test_a_power_is_multiplied_out_up_to_the_64th():
    (power,) = times(context_of("n"), tree_of("n**64"), Unchecked())
    assert [measure.of for measure in power.measures] == [Name("n")] * 64


@pytest.mark.parametrize(
    ("text", "split"),
    [
        ("min(a, b)", ["a <= b", "a", "b"]),
        ("1 + max(a, b)", ["a >= b", "1 + a", "1 + b"]),
        ("max(a + i for i in range(2))", ["a + 0 >= a + (0 + 1)", "a + 0", "a + (0 + 1)"]),
        ("abs(a)", ["a >= 0", "a", "-a"]),
        ("a % 2", ["a % 2 == 1", "1", "0"]),
        *((text, None) for text in ("a % 1", "a % 13", "a // 2", "(factor * terms(a)) // 2")),
        *((f"terms(a) // {by}", None) for by in (1, 13)),
    ],
)
def test_the_test_that_a_value_turns_on(text, split):
    assert branches(tree_of(text)) == (split and tuple(map(tree_of, split)))


@pytest.mark.parametrize("op", ["%", "//"])
def test_a_division_by_twelve_is_split(op):
    assert branches(tree_of(f"terms(a) {op} 12"))[0] == tree_of("terms(a) % 12 == 11")


@pytest.mark.parametrize(
    ("text", "products", "asked"),
    [
        ("n // 2", ["True"], ["n // 2 < 0"]),
        ("(n - 5) // 2", ["(n - 5) // 2 > 0", "(n - 5) // 2 < 0"], ["(n - 5) // 2 < 0"]),
        ("shift(n) * digit(n)", ["True"], []),
        ("sum(1 for t in range(30))", ["0 <= t < 30"], []),
        ("sum(1 for t in range(-1, n))", ["-1 <= -1 + t < n"], []),
        (
            "sum(digit(i // 2) for i in range(n))",
            ["is_digit(i) and 0 <= index(i) and index(i) < n"],
            [],
        ),
    ],
)
def test_the_predicates_of_a_product_are_those_that_stored_proofs_name(text, products, asked):
    automata = Unchecked()
    found = times(context_of("n"), tree_of(text), automata)
    assert [text_of(all_of(*each.conditions)) for each in found] == products
    assert [text_of(tree) for tree, _ in automata.graphs] == asked


def test_a_name_is_measured_on_its_own_track():
    tracks, defining = tracks_for([Name("n"), tree_of("n + 1")])
    assert (list(tracks.values()), list(map(text_of, defining))) == (
        ["n", "(value 2)"],
        ["(value 2) == n + 1"],
    )


def test_a_spelt_out_golden_floor_is_named():
    assert without_roots(tree_of("(n + isqrt(5*n*n)) // 2"), {"n": 0}) == tree_of("floor_phi(n)")


def test_a_function_with_no_body_stays_a_call():
    call = Call(declared("seven(n)", lambda _, n: 7), (Name("n"),))
    assert (inlined(call), Plainly().by(Way.BY_PARTS, call, {"n": 1})) == (call, 7)


def test_the_start_and_the_columns_of_a_graph_come_in_order():
    graph = Graph(from_rows(2, 1, ({1: 8, 0: 0}, *[{}] * 8), frozenset({8})), "a")
    assert graph.edges == [[(0, 0), (1, 1)], []]


def test_a_graph_keeps_only_states_that_lead_to_acceptance():
    moves = ({0: 0, 1: 2}, {0: 1}, {1: 1, 0: 3}, {0: 4}, {})
    graph = Graph(from_rows(2, 1, moves, frozenset({4})), "a")
    assert graph.edges == [[(0, 0), (1, 1)], [(0, 2)], [(0, 3)], []]
    assert (graph.empty, graph.accepting) == (False, [False, False, False, True])
    unreached = Graph(from_rows(2, 1, ({0: 0}, {}), frozenset({1})), "a")
    assert (unreached.empty, unreached.edges) == (True, [])


@pytest.mark.parametrize(
    ("condition", "places"), [("False", 0), ("t <= n", 0), ("t <= n + 1", 1), ("t == 8*n + 8", 4)]
)
def test_how_far_a_counted_numeral_overhangs(condition, places):
    assert Runs(context_of("nt", condition), "n", Unchecked(1)).overhang() == places


def test_infinitely_many_things_are_not_counted():
    with pytest.raises(NotProved, match="infinitely"):
        total(context_of("nt", "t > n"), {"n": (1, 5)}, Unchecked())


def test_a_total_is_exact_in_fractions():
    third = replace(context_of("n"), coefficient=Fraction(1, 3))
    assert total(third, {"n": (1, 5)}, Unchecked()) == Fraction(5, 3)


def test_the_limits_on_counting(monkeypatch):
    monkeypatch.setattr(limits, "COUNTED_BITS", 4)
    monkeypatch.setattr(limits, "COUNTED_PARTS", 2)
    context, automata = context_of("n"), Unchecked()
    assert total(context, {"n": (0, 15)}, automata) == 16
    assert len(times(context, tree_of("n + 1"), automata)) == 2
    with pytest.raises(NotProved, match="bits"):
        total(context, {"n": (0, 16)}, automata)
    with pytest.raises(NotProved, match="products"):
        times(context, tree_of("n + n + 1"), automata)
    automata.spend(automata.steps_left)
    with pytest.raises(Spent):
        automata.spend(1)
    automata.steps_left = 0
    with pytest.raises(Spent):
        total(context, {"n": (0, 15)}, automata)
