"""A claim's paths, their weights and the reasons against them, beside plain evaluation."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from counts import THEORY, Plainly, Unchecked, context_of, proof_of, tree_of

from fibnim import limits
from fibnim.errors import Undefined
from fibnim.games.caps import Factor
from fibnim.kernel.automata.automaton import everything
from fibnim.kernel.automata.certificate import Setting
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.kernel.counting.certificate import (
    ByPaths,
    Ceilings,
    Constant,
    CountingProof,
    Impossible,
)
from fibnim.kernel.counting.checker import check_argument, every_case, verify
from fibnim.kernel.counting.graphs import Spent
from fibnim.kernel.counting.paths import Path, failing_paths, over_naturals
from fibnim.kernel.counting.products import times
from fibnim.kernel.counting.spans import _reduced, nonzero_word
from fibnim.kernel.counting.values import Way
from fibnim.kernel.counting.weights import Weighted, check_ceilings, weighted
from fibnim.kernel.theorem import Goal, NotProved, Scope
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.statement import read_statement
from fibnim.language.tree import Apply, all_of, apply, children, walk, with_children

ONE, TWO = Factor(Fraction(1)), Factor(Fraction(2))
MODEL = Model(TWO)


def statement_of(holds, given=None, **ranges):
    return read_statement(holds, given, ranges, THEORY)


def paths_of(statement, scales=None, *, opens=True, eager=False):
    def opened(test):
        """The test of a remainder would be split by itself for ever."""
        return opens and getattr((children(test) or [None])[0], "op", "") != "%"

    return failing_paths(statement, scales or {}, opened, Unchecked(), eager=eager)


def runnable(tree):
    """A path's `/` leaves nothing over."""
    tree = with_children(tree, runnable)
    return replace(tree, op="//") if isinstance(tree, Apply) and tree.op == "/" else tree


def value_or(default, run, case):
    try:
        return run(case)
    except Undefined:
        return default


def followed(path, outer, inner):
    """The values of the outer names at which some values of the others follow the path."""
    names = path.context.names
    bounds = (apply(">=", runnable(tree), 1) for tree in path.positive)
    run = evaluator(all_of(*path.context.conditions, *bounds), MODEL)
    cases = product(*outer, *[inner] * (len(names) - len(outer)))
    return {
        values[: len(outer)]
        for values in cases
        if value_or(False, run, dict(zip(names, values, strict=True)))
    }


def assert_exact(statement, scales=None, **options):
    scales, size = scales or {}, 14 if len(statement.variables) == 1 else 6
    holds = evaluator(apply("or", apply("not", statement.given), statement.holds), MODEL)
    outer, meanings = [], []
    for v in statement.variables:
        scale, low = scales.get(v.name), min(v.low, 0)
        held = {MODEL.numerals.digit(scale * n) if scale else n: n + low for n in range(size)}
        outer.append(sorted({*held, *range(size)}))
        meanings.append({n: value for n, value in held.items() if v.admits(value)})
    failing = set()
    for held in product(*meanings):
        case = dict(zip(statement.names, map(dict.get, meanings, held), strict=True))
        if not value_or(False, holds, case):
            failing.add(held)
    paths = paths_of(statement, scales, **options)
    assert failing == set().union(*(followed(path, outer, range(22)) for path in paths))
    assert failing


@pytest.mark.parametrize(
    "holds",
    [
        *(f"a {op} b" for op in ("==", "!=", "<", "<=", ">", ">=")),
        *(f"not a {op} b + 1" for op in ("==", "!=", "<", "<=", ">", ">=")),
        *(f"(a + 3) // {by} {op} b" for op in ("<", "<=", ">", ">=") for by in (1, 2)),
        *(f"b - 4 {op} a // -2" for op in ("<", ">")),
        *(f"a // -2 {op} b - 4" for op in ("<", ">")),
        *("a > 2 and b > 2 and a != 4", "a > 3 or b > 3 or a == 1", "not (a > 2 and b > 2)"),
        *("not (a > 3 or b > 3)", "a > 2 if b > 2 else a < 2", "is_digit(a)", "not is_digit(a)"),
        *("(a > 2) == (b > 3)", "(a > 2) != (b > 3)", "not (a > 2) == (b > 3)"),
        *("abs(a - 3) < b", "min(a, b) + max(a, 3) < 6", "-(a % 3) * 2 > -b", "0 != a % 12 - 11"),
        *("terms(a) // 2 + 1 > 1", "twice(a) > 2", "smallest(a - 2) > 0", "6 // (a - 3) != 99"),
        *("all(t != 4 for t in range(a))", "any(t == 4 for t in range(a))"),
        *("not any(t == -2 for t in range(a - 9, 3))", "not all(t != 4 for t in range(a))"),
        *("all(a + i != 4 for i in range(2))", "any(a + i == 4 for i in range(2))"),
        "all(digit(i) != 5 for i in range(a - a, min(a, 6)))",
        "any(smallest(3 - t) > 3 for t in range(a))",
        "(a + isqrt(5*a*a)) // 2 > 7",
    ],
)
def test_a_case_follows_a_path_just_if_it_fails(holds):
    assert_exact(statement_of(holds))


@pytest.mark.parametrize(
    ("statement", "scales"),
    [
        (statement_of("a < 0", a=(-3, 5)), {}),
        (statement_of("a > 5", a=(-1, None)), {}),
        (statement_of("a > 5", a=(2, None)), {}),
        (statement_of("a > 5", "a % 2 == 0"), {}),
        (statement_of("a > 0", "6 // (a - 3) < 9"), {}),
        (statement_of("6 // (a - 3) < 6", "a != 3"), {}),
        (statement_of("k != 4"), {"k": 1}),
        (statement_of("k != 4", k=(-2, None)), {"k": 2}),
        (statement_of("2*k + 1 != 7 and 4*k != 20 and 3*k != 18"), {"k": 2}),
        (statement_of("2*k != 2*a"), {"k": 2}),
        (statement_of("3*k != 6 and 9*k != 36"), {"k": 3}),
        (statement_of("sum(k for k in range(k)) != 6"), {"k": 2}),
    ],
    ids=str,
)
@pytest.mark.parametrize("opens", [True, False])
def test_so_it_does_with_premises_ranges_and_strides(statement, scales, opens):
    assert_exact(statement, scales, opens=opens)


@pytest.mark.parametrize(
    ("scales", "conditions"),
    [
        ({}, "k >= 1 and not is_digit(4*k)"),
        ({"k": 1}, "is_digit(k) and index(k) >= 1 and not is_digit(4*index(k))"),
        (
            {"k": 2},
            "is_digit(k) and index(k) % 2 == 0 and not index(k) // 2 <= 0"
            " and not is_digit(2*index(k))",
        ),
    ],
)
def test_a_test_that_is_not_opened_goes_whole_to_the_automata(scales, conditions):
    (path,) = paths_of(statement_of("is_digit(4*k)"), scales, opens=False)
    assert (all_of(*path.context.conditions), path.positive) == (tree_of(conditions), ())


def test_only_a_negative_start_moves_a_name():
    assert over_naturals(tree_of("a * b"), {"a": 0, "b": -1}, {}) == tree_of("a * (b + -1)")


@pytest.mark.parametrize(
    ("text", "carried"),
    [("2*k", "index(k)"), ("k*6", "3*index(k)"), ("3*k", "3*(index(k) // 2)"), ("2*j", "2*j")],
)
def test_a_multiple_of_a_stride_needs_no_division(text, carried):
    assert over_naturals(tree_of(text), {"k": 0, "j": 0}, {"k": 2}) == tree_of(carried)


@pytest.mark.parametrize(
    "holds",
    [
        "all(terms(t) < 9 for t in range(a))",
        "not any(terms(t) > 9 for t in range(a))",
        "any(terms(a + i) < 9 for i in range(2))",
        "not all(terms(a + i) < 9 for i in range(2))",
        "(terms(a) > 1) == (terms(a) > 2)",
        "terms(a) > 1 if terms(a) > 2 else terms(a) > 3",
        "min(terms(a), 3) + terms(a) // 2 > abs(terms(a))",
        "sum(t for t in range(a)) // 1 > a and a >= sum(t for t in range(a)) // 20",
        "ones(a) > 1",
    ],
)
def test_what_is_opened_leaves_only_sums_of_counts(holds):
    paths = [path for path in paths_of(statement_of(holds), eager=True) if path.positive[1:]]
    assert paths
    for node in walk(*(tree for path in paths for tree in path.positive)):
        assert getattr(node, "op", "+") in ("+", "-", "*", "/", "neg", "terms", "sum", "%")


def test_only_the_eager_paths_ask_for_values_after_a_loop_has_stopped():
    statement = statement_of("any(smallest(3 - t) > 1 for t in range(a))")
    for eager in (True, False):
        paths = paths_of(statement, eager=eager)
        assert any(followed(path, [[9]], range(9)) for path in paths) is eager


def test_what_plainly_has_a_value_has_no_path_for_that():
    assert len(paths_of(statement_of("terms(a) > 0", "smallest(a) > 1"), opens=False)) == 1


@pytest.mark.parametrize(
    ("holds", "scales"),
    [("a < factor", {}), ("factor < a", {}), ("a > 0", {"a": 0}), ("a > 0", {"b": 1})],
)
def test_fractions_and_wrong_strides_have_no_paths(holds, scales):
    with pytest.raises(NotProved):
        paths_of(statement_of(holds), scales)


@pytest.mark.parametrize("op", ["<", ">"])
def test_a_fraction_stays_inside_its_division(op):
    """A positive fraction need not be at least 1."""
    (path,) = paths_of(statement_of(f"(factor + a) // 3 {op} 1"))
    assert tree_of("(factor + a) // 3") in walk(path.positive[-1])


def test_the_limit_on_paths(monkeypatch):
    monkeypatch.setattr(limits, "COUNTED_PARTS", 2)
    assert len(paths_of(statement_of("a == 4"))) == 2
    with pytest.raises(NotProved, match="splits"):
        paths_of(statement_of("a == 4 or a == 5"))


def test_a_blend_is_1_where_each_bound_is_1():
    path = Path(context_of("abc"), tuple(map(tree_of, "abc")))
    run = evaluator(path.combined((2, 0, 5)), None)
    assert (run({"a": 1, "c": 1}), run({"a": 2, "c": 11})) == (1, 53)
    for multiples in [(1, 1), (1, 1, 1, 1), (1, -1, 1)]:
        with pytest.raises(NotProved):
            path.combined(multiples)


@pytest.mark.parametrize(
    ("names", "text", "first"),
    [
        ("n", "2*sum(i for i in range(n)) - n*(n - 1)", None),
        ("n", "sum(1 for i in range(3*n + 9)) - 3*n - 9", None),
        ("n", "sum(1 for i in range(n + 30)) - n - 29", [0]),
        (
            "n",
            "sum(is_digit(i) for i in range(n + 2)) - index(largest(n + 1)) - 1",
            None,
        ),
        ("n", "n if False else 0", None),
        ("n", "n if n < 0 else 0", None),
        ("n", "terms(n) - (1 if n > 0 else 0)", [4]),
        ("n", "n*n - n", [2]),
        ("n", "n*(n - 1)*(n - 2)*(n - 3)", [4]),
        ("n", "n - min(n, 100)", [101]),
        ("n", "terms(n) - min(terms(n), 4)", [88]),
        (
            "n",
            "fib(index(n) + 2) - n if is_digit(n) else 0",
            None,
        ),
        ("ab", "(a + b)*(a - b) - a*a + b*b", None),
        ("n", "n*terms(n) - terms(n)*n", None),
        ("n", "n*index(largest(n + 1)) - index(largest(n + 1))*n", None),
        ("ab", "a*b", [1, 1]),
        ("ab", "b", [0, 1]),
    ],
)
def test_the_first_word_at_which_a_sum_is_not_0(names, text, first):
    automata = Unchecked()
    word = nonzero_word(times(context_of(names), tree_of(text), automata), names, automata)
    assert word == (first and tuple(automata.system.word(first)))


def test_a_vector_reduces_to_nothing_just_if_the_basis_spans_it():
    automata = Unchecked()
    basis = [{"a": 2, "b": 4, "c": 6}, {"b": 3, "d": -3}]
    for entries in product(range(-2, 4), repeat=4):
        a, b, c, d = entries
        vector = {key: entry for key, entry in zip("abcd", entries, strict=True) if entry}
        rest = _reduced(vector, basis, automata)
        assert rest.keys() <= {"c", "d"}
        assert (not rest) == (c == 3 * a and b + d == 2 * a)


def totals_along(graph, word, width):
    walks = [(node, (0,) * width) for node in range(graph.starts)]
    for letter in word:
        walks = [
            (target, tuple(map(sum, zip(sums, weights, strict=True))))
            for node, sums in walks
            for column, target, weights in graph.edges[node]
            if column == letter
        ]
    return [
        tuple(map(sum, zip(sums, graph.endings[node], strict=True)))
        for node, sums in walks
        if graph.endings[node] is not None
    ]


@pytest.mark.parametrize(
    ("names", "condition", "texts"),
    [
        ("n", "n > 2", ["terms(n) - 3", "2*terms(n + 1) - terms(n) + 1", "7"]),
        ("n", "n > 0", ["index(largest(n)) - index(smallest(n))", "terms(n) + n - n"]),
        ("n", "True", ["sum(1 for t in range(n + 1) if is_tail(t, n))"]),
        (
            "n",
            "True",
            ["sum(1 for t in range(n) if terms(t) == 1) - terms(n)", "1 if n > 3 else 0"],
        ),
        ("n", "True", ["sum(1 for t in range(n) if t < 0)", "sum(1 for t in range(n) if t < 7)"]),
        ("ba", "a != b", ["sum(1 for t in range(a + 1) if has_term(b, t))", "terms(a)"]),
        ("n", "n < 0", ["terms(n)"]),
    ],
)
def test_a_case_has_one_walk_whose_weights_add_up_to_its_values(names, condition, texts):
    automata, trees = Unchecked(), list(map(tree_of, texts))
    graph = weighted(context_of(names, condition), trees, automata)
    meets, *runs = (evaluator(tree, MODEL) for tree in (tree_of(condition), *trees))
    for values in product(range(36 // len(names) ** 2), repeat=len(names)):
        case = dict(zip(names, values, strict=True))
        meant = [tuple(run(case) for run in runs)] if meets(case) else []
        assert totals_along(graph, [0, *automata.system.word(values)], len(trees)) == meant


def test_fractional_weights_are_scaled_to_whole_ones():
    half = apply("-", apply("/", tree_of("terms(n)"), 2), apply("/", tree_of("1"), 3))
    graph = weighted(context_of("n"), [half], Unchecked())
    assert totals_along(graph, [1, 0, 1, 0, 1], 1) == [(7,)]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("n", "not against heaps"),
        ("terms(n) * terms(n)", "not against heaps"),
        ("terms(n) if n > 3 else 0", "not against heaps"),
        ("sum(1 for t in range(n))", "no faster"),
        ("sum(1 for t in range(n + 2) if is_digit(t))", "no longer"),
    ],
)
def test_what_does_not_add_up_by_columns_has_no_weights(text, reason):
    with pytest.raises(NotProved, match=reason):
        weighted(context_of("n"), [tree_of(text)], Unchecked())


# From node 0, a 1 adds (2, -1) and leads to node 1, which loops with (0, 0) and ends with (-2, 5).
_WALKS = Weighted(1, [[(1, 1, (2, -1))], [(0, 1, (0, 0))]], [None, (-2, 5)])


@pytest.mark.parametrize(
    ("ceilings", "reason"),
    [
        ([[(0, 0)], [(2, -1)]], None),
        ([[(0, None)], [(2, None)]], None),
        ([[(-1, 9), (0, 0)], [(1, 9), (2, -1)]], None),
        ([[(0, 0)], [(2, -1), (3, -5)]], None),
        ([[(0, 0)], [(2, -1), (3, -4)]], "room"),
        ([[(0, 0)], [(None, -1)]], "room"),
        ([[(0, None)], [(2, 9)]], "passes"),
        ([[(0, 0)], [(1, -1)]], "passes"),
        ([[(0, 0)], [(2, -2)]], "passes"),
        ([[(0, 0)], []], "passes"),
        ([[(0, -1)], [(2, -1)]], "starts"),
        ([[], [(2, -1)]], "starts"),
        ([[(0, 0)]], "another graph"),
        ([[(0, 0)], [(2, -1), (2,)]], "another graph"),
    ],
)
def test_ceilings_must_cover_every_walk_and_leave_no_room(ceilings, reason):
    if reason is None:
        check_ceilings(_WALKS, ceilings, 2, Unchecked())
    else:
        with pytest.raises(NotProved, match=reason):
            check_ceilings(_WALKS, ceilings, 2, Unchecked())


def test_every_start_needs_a_ceiling():
    with pytest.raises(NotProved, match="starts"):
        check_ceilings(Weighted(2, [[], []], [None, (1,)]), [[(0,)], [(-1,)]], 1, Unchecked())


@pytest.mark.parametrize(
    "work",
    [
        lambda a: failing_paths(statement_of("a > 0"), {}, lambda _: True, a, eager=True),
        lambda a: nonzero_word(times(context_of("n"), tree_of("n - n"), a), "n", a),
        lambda a: weighted(context_of("n"), [tree_of("terms(n)")], a),
        lambda a: check_ceilings(_WALKS, [[(0, 0)] * 9, [(2, -1)] * 9], 2, a),
    ],
)
def test_work_stops_when_the_budget_is_spent(work):
    automata = Unchecked()
    automata.steps_left = 0
    with pytest.raises(Spent):
        work(automata)


def argue(statement, *reasons, example=None):
    """With no reasons every case is evaluated. The ranges go whole to the automata."""
    example = dict.fromkeys(statement.names, 1) if example is None else example
    opened = (True, False, *[True] * 9)
    argument = ByPaths({}, True, opened, reasons, example) if reasons else None
    evaluation = Plainly()
    check_argument(statement, argument, evaluation, evaluation.automata)


@pytest.mark.parametrize(
    ("holds", "reasons", "refusal"),
    [
        ("upto(n) >= upto(n)", [Constant(0, 0)], None),
        ("upto(n + 1) + 2 >= upto(n) + n", [Constant(0, -2)], None),
        ("upto(n + 1) + 2 >= upto(n) + n", [Constant(0, -1)], "constant"),
        ("upto(n) > upto(n)", [Constant(0, 1)], "constant"),
        ("upto(n) > upto(n)", [Constant(0, 0)], "constant"),
        ("upto(n) >= upto(n)", [Constant(1, 0)], "no such bound"),
        ("upto(n) >= upto(n)", [Constant(-1, 0)], "no such bound"),
        ("upto(n) >= upto(n)", [Constant(0, 0)] * 2, "one reason"),
        ("upto(n) == n", [Constant(0, 0)], "one reason"),
        ("is_tail(n, n)", [Impossible()], None),
        ("is_digit(n)", [Impossible()], "impossible"),
        ("n - n >= 0", [Ceilings(((1,),), (((0,),),) * 3)], None),
        ("n - n > 0", [Ceilings(((1,),), (((0,),),) * 3)], "room"),
    ],
)
def test_each_path_needs_a_true_reason(holds, reasons, refusal):
    if refusal is None:
        argue(statement_of(holds), *reasons)
        with pytest.raises(NotProved, match="1 ways"):
            argue(statement_of(holds), *reasons, *reasons)
    else:
        with pytest.raises(NotProved, match=refusal):
            argue(statement_of(holds), *reasons)


@pytest.mark.parametrize("example", [{}, {"n": 0, "m": 1}, {"n": 1, "m": 0}, {"n": 4, "m": 1}])
def test_the_example_is_in_range_and_meets_the_premise(example):
    with pytest.raises(NotProved, match=r"example|premise"):
        argue(statement_of("n + m >= 0", "n != 4"), Impossible(), example=example)


def test_with_no_argument_every_case_is_evaluated(monkeypatch):
    ranges = {"a": (-1, 1), "b": (4, 5)}
    argue(statement_of("a + b != 3", "a > -1", **ranges))
    for holds, given in [("a + b != 3", None), ("a + b != 6", None), ("a < b", "a > b")]:
        with pytest.raises(NotProved):
            argue(statement_of(holds, given, **ranges))
    monkeypatch.setattr(limits, "COUNTED_PARTS", 6)
    assert len(every_case(statement_of("a < b", **ranges))) == 6
    for more in ({"a": (1, 7), "b": (4, 4)}, {"a": (1, 1)}):
        with pytest.raises(NotProved, match="too many"):
            every_case(statement_of("a < b", **more))


def plainly(base=None, ways=2):
    return CountingProof(Setting(rule_numeration(base or TWO)), (), (Way.PLAINLY,) * ways, None)


@pytest.mark.parametrize(
    ("holds", "base", "scope"),
    [
        ("1 < 2", None, Scope.ARITHMETIC),
        ("1 < 2", ONE, Scope.ARITHMETIC),
        ("nim_wins(1, 2)", ONE, Scope.ARITHMETIC),
        ("is_digit(3)", None, Scope.THIS_RULE),
        ("is_digit(3)", TWO, Scope.THIS_RULE),
    ],
)
def test_the_scope_of_a_count(holds, base, scope):
    assert verify(Goal("it", statement_of(holds), TWO), plainly(base), ()).scope is scope


@pytest.mark.parametrize(
    ("holds", "certificate", "lemmas", "reason"),
    [
        ("is_digit(3)", replace(plainly(ONE), ways=(Way.BY_AUTOMATA,) * 2), (), "reads Zeckendorf"),
        ("1 < 2", plainly(ways=1), (), "too soon"),
        ("1 // 0 < 2", plainly(), (), "undefined"),
    ],
)
def test_a_certificate_that_does_not_fit_is_refused(holds, certificate, lemmas, reason):
    with pytest.raises(NotProved, match=reason):
        verify(Goal("it", statement_of(holds), TWO), certificate, lemmas)


def test_evaluation_is_charged_to_the_budget(monkeypatch):
    goal = Goal("it", statement_of("sum(i for i in range(900)) > n", n=(1, 3)), TWO)
    monkeypatch.setattr(limits, "COUNTING_STEPS", 4_000)
    verify(goal, plainly(ways=6), ())
    monkeypatch.setattr(limits, "COUNTING_STEPS", 2_000)
    with pytest.raises(Spent):
        verify(goal, plainly(ways=6), ())


def test_each_automaton_of_a_certificate_is_checked():
    goal = Goal(
        "it", statement_of(f"sum(1 for n in range(10**9) if n % 2 == 0) == {10**9 // 2}"), ONE
    )
    certificate = proof_of(goal.statement, ONE)
    assert verify(goal, certificate, ()).figures == {"predicates": 1, "states": 2}
    *others, last = certificate.steps
    forged = last._replace(claimed=everything(2, last.claimed.width))
    with pytest.raises(NotProved, match="not its result"):
        verify(goal, replace(certificate, steps=(*others, forged)), ())
