"""The counting checker refuses certificates that were altered, or made for something else."""

import json
from dataclasses import replace
from fractions import Fraction
from functools import cache

import msgspec
import pytest
from counts import proof_of, searched

from fibnim.errors import InvalidInput
from fibnim.games.caps import Factor
from fibnim.kernel.check import check
from fibnim.kernel.counting.certificate import Ceilings, Constant, Impossible
from fibnim.kernel.counting.paths import failing_paths
from fibnim.kernel.counting.products import Product
from fibnim.kernel.counting.totals import total
from fibnim.kernel.counting.values import Way
from fibnim.kernel.counting.weights import Weighted, check_ceilings
from fibnim.kernel.theorem import Goal, NotProved, Scope
from fibnim.language.kinds import kind_of
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE
from fibnim.language.tree import Kind
from fibnim.store.counting import from_document, to_document

ONE, TWO = Factor(Fraction(1)), Factor(Fraction(2))
SUBADDITIVE = "terms(a + b) <= terms(a) + terms(b)"
FOUR = "not terms(n) == terms(n + 1) == terms(n + 2) == terms(n + 3)"
GAUSS = "2*sum(i for i in range(n)) == n*(n - 1)"
TOTAL = "sum(terms(n) for n in range(1, 10**17)) == 2252639041804718029"
RECORDS = "terms(fib(2*k + 1) - 1) == k"


@cache
def certified(holds, premise=None):
    statement = read_statement(holds, premise)
    return Goal("claim", statement, TWO), proof_of(statement, TWO)


def stored(certificate):
    return json.loads(msgspec.json.encode(to_document(certificate)))


def with_paths(certificate, **changes):
    return replace(certificate, paths=replace(certificate.paths, **changes))


def refused(goal, certificate):
    with pytest.raises(NotProved):
        check(goal, certificate)


@pytest.mark.parametrize("holds", [SUBADDITIVE, FOUR, GAUSS, TOTAL, RECORDS])
def test_a_certificate_survives_storage(holds):
    goal, certificate = certified(holds)
    document = stored(certificate)
    theorem = check(goal, from_document(document, PRELUDE))
    assert stored(theorem.certificate) == document
    assert theorem.scope is (Scope.ARITHMETIC if holds == GAUSS else Scope.THIS_RULE)


@pytest.mark.parametrize(
    ("holds", "false"),
    [
        (SUBADDITIVE, "terms(a + b) < terms(a) + terms(b)"),
        (SUBADDITIVE, "terms(a + b) >= terms(a) + terms(b)"),
        (SUBADDITIVE, "terms(a + b) <= terms(a) + 0*terms(b)"),
        (FOUR, "not terms(n) <= terms(n + 1) <= terms(n + 2) <= terms(n + 3)"),
        (GAUSS, "2*sum(i for i in range(n)) == n*(n + 1)"),
        (GAUSS, "2*sum(i for i in range(n)) == n*(n - 1) + 1"),
        (TOTAL, TOTAL[:-1] + "8"),
        (TOTAL, TOTAL.replace("10**17", "10**17 + 1")),
        (RECORDS, RECORDS + " + 1"),
    ],
)
def test_a_certificate_proves_no_false_neighbour(holds, false):
    goal, certificate = certified(holds)
    refused(replace(goal, statement=read_statement(false)), certificate)


def test_another_rule_is_refused():
    goal, certificate = certified(SUBADDITIVE)
    refused(replace(goal, rule=Factor(Fraction(3))), certificate)
    binary = proof_of(goal.statement, ONE)
    refused(replace(goal, rule=Factor(Fraction(3))), binary)
    refused(replace(goal, every_factor=True), certificate)


@pytest.mark.parametrize("holds", [SUBADDITIVE, FOUR])
def test_each_ceiling_is_needed(holds):
    goal, certificate = certified(holds)
    *others, reason = certificate.paths.reasons
    for node, here in enumerate(reason.ceilings):
        lowered = tuple(tuple(-99 for _ in each) for each in here)
        for altered in ((), lowered):
            ceilings = (*reason.ceilings[:node], altered, *reason.ceilings[node + 1 :])
            reasons = (*others, replace(reason, ceilings=ceilings))
            refused(goal, with_paths(certificate, reasons=reasons))


def test_other_reasons_are_refused():
    goal, certificate = certified(SUBADDITIVE)
    (reason,) = certificate.paths.reasons
    nodes = len(reason.ceilings)
    for reasons in [
        (),
        (reason, reason),
        (Impossible(),),
        (Constant(0, 0),),
        (Constant(1, 0),),
        (Constant(-1, 0),),
        (Ceilings(((1,),), (((None,),),) * nodes),),
        (Ceilings(((0,),), (((0,),),) * nodes),),
        (Ceilings((), (((),),) * nodes),),
        (replace(reason, multipliers=((-1,),)),),
        (replace(reason, multipliers=((1, 0),)),),
        (replace(reason, ceilings=reason.ceilings[1:]),),
        (replace(reason, ceilings=(((),),) * nodes),),
    ]:
        refused(goal, with_paths(certificate, reasons=reasons))


def test_a_positive_constant_closes_no_path():
    goal, certificate = certified("2*sum(i for i in range(n)) >= n*(n - 1)")
    false = replace(goal, statement=read_statement("2*sum(i for i in range(n)) > n*(n - 1)"))
    refused(false, with_paths(certificate, reasons=(Constant(0, 1),)))


def test_the_premise_needs_its_example():
    goal, certificate = certified("terms(n + 1) <= terms(n)", "wins(n, 1)")
    check(goal, certificate)
    for example in ({"n": 2}, {"n": -1}, {}):
        refused(goal, with_paths(certificate, example=example))


def test_missing_parts_are_refused():
    goal, certificate = certified(RECORDS)
    for scales in ({}, {"k": 1}, {"k": 4}, {"k": 0}, {"j": 2}):
        refused(goal, with_paths(certificate, scales=scales))
    refused(goal, with_paths(certificate, opened=certificate.paths.opened[:-1]))
    refused(goal, replace(certificate, paths=None))
    goal, certificate = certified(TOTAL)
    for ways in ((), certificate.ways[:-1], (Way.BY_PARTS,) * 9):
        refused(goal, replace(certificate, ways=ways))


def test_infinitely_many_things_are_not_counted():
    with pytest.raises(NotProved):
        total(Product(("n", "t"), (parse("t > n"),)), {"n": (1, 5)}, searched(TWO))


def test_a_walk_may_end_at_zero_but_not_above():
    automata = searched(TWO)
    check_ceilings(Weighted(1, [[(0, 0, (0,))]], [(0,)]), [[(0,)]], 1, automata)
    for graph, ceilings in [
        (Weighted(1, [[(0, 0, (0,))]], [(1,)]), [[(0,)]]),
        (Weighted(1, [[(0, 0, (1,))]], [(-9,)]), [[(5,)]]),
        (Weighted(2, [[], []], [None, (1,)]), [[(0,)], [(-1,)]]),
    ]:
        with pytest.raises(NotProved):
            check_ceilings(graph, ceilings, 1, automata)


@pytest.mark.parametrize("op", ["<", ">"])
def test_a_bound_is_never_a_fraction(op):
    """A positive fraction need not be at least 1."""
    statement = read_statement(f"(factor + terms(n)) // 3 {op} 1")
    paths = failing_paths(statement, {}, lambda _: True, searched(TWO), eager=True)
    assert {kind_of(tree) for path in paths for tree in path.positive} == {Kind.INTEGER}


def test_too_many_paths_are_refused():
    holds = " or ".join(f"terms(n + {step}) == terms(n)" for step in range(1, 10))
    with pytest.raises(NotProved):
        failing_paths(read_statement(holds), {}, lambda _: True, searched(TWO), eager=True)


@pytest.mark.parametrize(
    "damage",
    [
        {"ways": ["guessing"]},
        {"paths": []},
        {"automata": 3},
        {"extra": 1},
        {"reasons": [{"type": "ceilings", "multipliers": [[1]], "ceilings": "1;x"}]},
        {"reasons": [{"type": "ceilings", "multipliers": [[-1]], "ceilings": "1"}]},
        {"reasons": [{"type": "ceilings", "multipliers": [[1]], "ceilings": ";" * 2_000_000}]},
        {"reasons": [{"type": "constant", "place": 0, "value": "1.5"}]},
        {"example": {"a": "one"}},
        {"opened": "012"},
    ],
)
def test_a_damaged_document_is_bad_input(damage):
    document = stored(certified(SUBADDITIVE)[1])
    (document["paths"] if set(damage) <= set(document["paths"]) else document).update(damage)
    with pytest.raises((InvalidInput, msgspec.ValidationError)):
        from_document(document, PRELUDE)
