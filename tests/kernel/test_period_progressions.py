"""Each rule by which a few cases stand for all, and each condition on a periodic table."""

from dataclasses import replace

import numpy as np
import pytest
from induction_proofs import TWO, theory_of

from fibnim.kernel.check import check
from fibnim.kernel.periods.cases import decide
from fibnim.kernel.periods.certificate import Periodicity, PeriodicTable, TakeAndBreak
from fibnim.kernel.periods.progressions import Unsteady
from fibnim.kernel.periods.tables import check_table
from fibnim.kernel.theorem import Goal, NotProved
from fibnim.language.games import read_game
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE

THEORY = theory_of("after(x) = x + 1")
TAKE_ONE = TakeAndBreak(((1, 0), (1, 1)))


def proved(holds, spans, *tables, given=None, theory=THEORY):
    for table in tables:
        theory = theory.with_game(table.game)
    statement = read_statement(holds, given, None, theory)
    statement = statement.with_ranges(dict.fromkeys(statement.names, (0, None)))
    return check(Goal("it", statement, TWO), Periodicity(tables, spans))


def table_of(*moves, values=(0, 1), period=2, rules=TAKE_ONE, **more):
    game = read_game({"name": "g", "position": ["n"], "moves": list(moves), **more}, PRELUDE)
    return PeriodicTable(game, rules, np.array(values, np.uint8), period)


@pytest.mark.parametrize(
    ("true", "false", "spans"),
    [
        ("n // 7 >= 0", "n // 9 < 1", {"n": (14, 7)}),
        ("n // 7 * 7 <= n", "n // 15 < 1", {"n": (7, 7)}),
        ("3 * n % 3 == 0", "3 * n % 2 == 0", {"n": (2, 2)}),
        ("after(n) > n", "after(n) < 9", {"n": (1, 1)}),
        (
            "sum(1 for m in range(n)) == n",
            "sum(1 for m in range(n)) < 99",
            {"n": (6, 2), "m": (2, 2)},
        ),
    ],
)
def test_a_case_stands_for_just_those_that_go_alike(true, false, spans):
    assert proved(true, spans).figures["cases"] == spans["n"][0]
    with pytest.raises(NotProved):
        proved(false, spans)


def test_a_premise_that_bounds_a_variable_leaves_finitely_many_cases():
    assert proved("n * n < 17", {"n": (5, 0)}, given="n < 5").figures["cases"] == 5
    with pytest.raises(NotProved, match="do not stand for"):
        proved("n * n < 17", {"n": (5, 0)}, given="n < 6")


def test_the_failure_is_the_least_in_the_order_of_the_variables():
    statement = read_statement("a + b < 3", None, {"a": (0, 3), "b": (0, 3)})
    assert decide(statement, (), {"a": (4, 0), "b": (4, 0)}, None).failure == {"a": 0, "b": 3}


def test_a_loop_shorter_than_its_span_names_the_variable_that_must_go_further():
    statement = read_statement("a > 0 and all(m >= 0 for m in range(b))")
    spans = {"a": (1, 1), "b": (1, 1), "m": (4, 1)}
    with pytest.raises(Unsteady) as raised:
        decide(statement, (), spans, None)
    assert raised.value.name == "b"
    assert decide(statement, (), {**spans, "b": (5, 1)}, None).failure is None


def test_a_move_that_leaves_one_more_heap_is_another_move():
    def with_beside(heap):
        return table_of("n - 1 if n >= 1", f"split(n - 1, {heap}) if n >= 2")

    assert proved("g_grundy(2) == 0", {}, with_beside(0)).figures["heaps"] == 4
    with pytest.raises(NotProved, match="the moves of g"):
        proved("g_grundy(2) == 0", {}, with_beside(1))


def test_the_empty_heap_has_no_value_where_it_is_no_position():
    table = table_of(
        "n - 1 if n >= 2", values=(0, 0, 1), rules=TakeAndBreak(((1, 1),)), given="n >= 1"
    )
    assert proved("g_grundy(1) == 0", {}, table).figures["cases"] == 1
    with pytest.raises(NotProved, match="a position that g does not have"):
        proved("g_grundy(0) == 0", {}, table)


@pytest.mark.parametrize("take", [(0, 0), (0, 1), (-1, 2), (1, 4), (1, -1)])
def test_one_take_of_no_known_kind_spoils_a_table(take):
    table = table_of("n - 1 if n >= 1")
    check_table(table)
    with pytest.raises(NotProved, match="no theorem covers"):
        check_table(replace(table, rules=TakeAndBreak((*TAKE_ONE.takes, take))))


def test_the_code_ends_at_the_largest_take():
    assert (TAKE_ONE.largest_take, TAKE_ONE.code) == (1, "0.3")
    assert replace(TAKE_ONE, any_take_from=4).largest_take == 3
