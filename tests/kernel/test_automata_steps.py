"""Every order of work gives one automaton, and the verdict rests on the right three formulas."""

from dataclasses import replace
from functools import partial

import pytest

from fibnim.api.inputs import read_rule
from fibnim.engines.automata.operations import FastOperations
from fibnim.engines.automata.prover import Prover
from fibnim.engines.learning.examining import examine
from fibnim.errors import InternalError
from fibnim.kernel.automata import checker, costs
from fibnim.kernel.automata.certificate import AutomataCertificate, Decision, Setting
from fibnim.kernel.automata.conjunction import Conjunction, Relation
from fibnim.kernel.automata.costs import Costs, Order
from fibnim.kernel.automata.formula import Between, Block, Linear, Not, NotFirstOrder
from fibnim.kernel.automata.lowering import Lowering
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.automata.planning import Planner
from fibnim.kernel.automata.session import Session
from fibnim.kernel.check import check
from fibnim.kernel.theorem import Goal, NotProved, Scope
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.numerals.numeration import read_numeration

TWO, ZECKENDORF = read_rule(2, None), read_numeration("zeckendorf")
SYSTEM = numeral_system(ZECKENDORF)
A, B = (Linear((("value", track, 1),), "<=", 3) for track in "ab")
ORDERED = Linear((("value", "a", 1), ("value", "b", -1)), "<=", 0)
NO_STEPS = Decision((), ())


def planner(order=Order.EAGER):
    return Planner(FastOperations(SYSTEM), Costs(SYSTEM, order))


@pytest.mark.parametrize("order", Order)
@pytest.mark.parametrize(
    "text",
    [
        "not any(x + y == a or x + 1 == b + y for x in range(a) for y in range(3, b))",
        "all(x + y != a or x + x > b + y for x in range(b) for y in range(b))",
        "any(not any(x + y == a for y in range(x)) for x in range(b))",
        "a + 2 < b and not (a + a == b or is_digit(a + b))",
    ],
)
def test_every_order_of_work_gives_the_formulas_automaton(monkeypatch, order, text):
    monkeypatch.setattr(costs, "_SMALL", 1)
    monkeypatch.setattr(costs, "_WIDE", 3)
    tree, model = parse(text), Model(TWO)
    found = planner(order).solve(Lowering(TWO, ZECKENDORF, {}).formula(tree), "ab").in_order("ab")
    for a, b in (divmod(n, 12) for n in range(144)):
        assert found.accepts(SYSTEM.word([a, b])) == evaluate(tree, model, {"a": a, "b": b})


def begun(bound, *parts, done=0):
    state = Conjunction(planner(), Block(tuple(bound), parts), None)
    for part in parts[:done]:
        state.apply(part, None)
    return state


def projecting(state):
    return state.project(state.relations[0], ("b",))


@pytest.mark.parametrize(
    ("rule", "allowed", "forbidden"),
    [
        (projecting, ("a", ORDERED), ("", ORDERED)),
        (projecting, ("a", ORDERED, B), ("a", ORDERED, A)),
        (Conjunction.closed, ("", A), ("", A, B)),
        (Conjunction.closed, ("b", A), ("a", A)),
    ],
)
def test_a_rule_that_would_change_the_meaning_is_refused(rule, allowed, forbidden):
    assert rule(begun(*allowed, done=1)).automaton.accepts([])
    with pytest.raises(InternalError):
        rule(begun(*forbidden, done=1))


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: projecting(begun("a", ORDERED, A, done=2)),
        lambda: begun("", A, B, done=2).closed(),
        lambda: (state := begun("", A, done=1)).project(state.relations[0], ("a", "a")),
        lambda: begun("", A).apply(A, Relation(("a",), SYSTEM.valid)),
        lambda: Conjunction(planner(), Block(("a",), (A,)), Relation(("a",), SYSTEM.valid)),
        lambda: begun("", Not(block := Block(("a",), (A,)))).split(block, B),
        lambda: Relation(("a",), SYSTEM.valid).in_order("b"),
    ],
)
def test_nothing_may_be_brought_in_or_left_out(misuse):
    with pytest.raises(InternalError):
        misuse()


def test_a_context_says_nothing_of_a_track_that_an_inner_block_binds():
    inner = Not(Block(("a",), (Not(A), ORDERED)))
    state = begun("", A, inner, done=1)
    state.apply(inner, state.relations[0])
    found = state.closed().in_order("ab")
    assert [b for b in range(9) if found.accepts(SYSTEM.word([0, b]))] == [0, 1, 2, 3]


def test_too_many_numbers_at_once_are_refused():
    session = Session(TWO, Setting(read_numeration("base:16")))
    assert not session.automaton(parse("a + b == c"), "abc", NO_STEPS).is_empty
    with pytest.raises(NotFirstOrder, match="more than 5 numbers at once"):
        session.automaton(parse("a + b + c == d + e + f"), "abcdef", NO_STEPS)


def test_an_index_against_a_heap_has_an_automaton_only_where_its_bounds_agree():
    session, held = Session(TWO, Setting(ZECKENDORF)), Decision((("k", 1), ("n", 0)), ())
    found = session.automaton(parse("k < n and digit(k) + 9 < n"), "kn", held)
    assert [found.accepts(SYSTEM.word([89, n])) for n in (98, 99)] == [False, True]
    with pytest.raises(NotFirstOrder, match="compares an index with a heap"):
        session.automaton(parse("k < n"), "kn", held)


@pytest.mark.parametrize(
    ("holds", "given", "step"),
    [
        ("smallest(n - 1) >= 1", None, "definedness"),
        ("n >= 1", "smallest(n - 1) >= 1", "definedness"),
        ("smallest(n) < n", None, "the claim"),
        ("smallest(n) <= n", "is_digit(n) and n == 4", "the premise"),
        ("n * n > 0", None, "the first-order form"),
    ],
)
def test_each_of_the_three_automata_must_be_right(holds, given, step):
    bare = AutomataCertificate(Setting(ZECKENDORF), True, NO_STEPS, NO_STEPS, NO_STEPS)
    check(Goal("true", read_statement("smallest(n) <= n", "is_digit(n)"), TWO), bare)
    with pytest.raises(NotProved) as refusal:
        check(Goal("false", read_statement(holds, given), TWO), bare)
    assert refusal.value.step == step


class Listing:
    """In place of a lowering: it lists the cases at which a tree is true."""

    def formula(self, tree, lows):
        self.lows = lows
        self.cases = [n for n in range(-9, 9) if evaluate(tree, Model(TWO), {"n": n, "m": 5})]
        return Between(surely=A, possibly=B)


@pytest.mark.parametrize(
    ("build", "given", "cases", "bound"),
    [
        (partial(checker.undefined, eager=False), "6 // n != 3", [0, 3], B),
        (checker.examples, "n != 0 and n != 2", [-2, -1, 1, 3, 4], A),
        (checker.failures, "n != 0 and n != 2 and n != 3", [-2, -1, 1, 4], B),
    ],
    ids=["undefined", "examples", "failures"],
)
def test_each_formula_is_of_the_right_cases_and_errs_on_the_safe_side(build, given, cases, bound):
    holds = "6 // (n - 3) + 6 // (n - 2) > 2 * m"
    statement, listing = read_statement(holds, given, {"n": (-2, 4), "m": (5, None)}), Listing()
    assert build(statement, listing) == bound
    assert (listing.cases, listing.lows) == (cases, {"n": -2, "m": 0})


@pytest.mark.parametrize("holds", ["wins(n, n)", "smallest(n) > 0", "factor * n > 0"])
def test_whatever_speaks_of_the_game_needs_its_rule(holds):
    assert checker.needs_rule(read_statement(holds))


def test_arithmetic_holds_for_every_factor():
    goal = Goal("claim", read_statement("n + n > n"), TWO)
    certificate = examine(goal.statement, Prover(TWO, ZECKENDORF))
    theorem = check(replace(goal, every_factor=True), certificate)
    assert theorem.scope is Scope.ARITHMETIC
    assert min(theorem.figures["operations"], theorem.figures["largest_automaton"]) > 1
