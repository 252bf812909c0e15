"""A projection from a few states of each set is the whole projection, or the kernel refuses it."""

from dataclasses import replace
from random import Random

import msgspec
import pytest

import fibnim
from fibnim.engines.automata import projecting
from fibnim.engines.automata.budget import StateBudget, TooLarge
from fibnim.engines.automata.endings import Endings
from fibnim.engines.automata.minimising import minimised
from fibnim.kernel.automata import operations, products
from fibnim.kernel.automata.automaton import empty, from_rows, minimal
from fibnim.kernel.automata.certificate import Decision, Project, Step
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.automata.operations import CheckedOperations
from fibnim.kernel.theorem import NotProved
from fibnim.language.theory import PRELUDE
from fibnim.numerals.numeration import read_numeration
from fibnim.store.automata import AutomataReader, AutomataWriter

BINARY = numeral_system(read_numeration("binary"))
SECOND = Project((1,))


def second_is(*words):
    """Each word is a first and a second numeral of two figures, in any number of columns."""
    rows = [{0: 0}, {}]
    for first, second in words:
        rows[0][first // 2 + second // 2 * 2] = len(rows)
        rows.append({first % 2 + second % 2 * 2: 1})
    return minimal(from_rows(2, 2, rows, {1}))


def projection(table):
    return minimal(products.built(BINARY, SECOND, table))


def admit(table, enough, claimed):
    CheckedOperations(BINARY).admit([Step(replace(SECOND, enough=enough), (table,), claimed)])


@pytest.fixture
def only_pruning(monkeypatch):
    def give_up(self, *_):
        self.found.stopped = "was not tried"

    monkeypatch.setattr(projecting.SubsetConstruction, "run", give_up)
    monkeypatch.setattr(Endings, "run", lambda *_: False)
    monkeypatch.setattr(Endings, "stopped", True)


@pytest.mark.usefixtures("only_pruning")
def test_pruned_sets_give_the_whole_projection():
    random, sizes, pruned = Random(0), [], 0
    for _ in range(60):
        size = random.randint(2, 12)
        rows = [
            {letter: random.randrange(size) for letter in range(4) if random.random() < 0.6}
            for _ in range(size)
        ]
        rows[0][0] = 0
        table = from_rows(2, 2, rows, {random.randrange(size)})
        found, operation = projecting.projected(table, (1,), StateBudget())
        assert minimised(found) == projection(table)
        admit(table, operation.enough, projection(table))
        sizes.append(projection(table).states)
        pruned += operation.enough != minimal(table)
    assert max(sizes) > 20
    assert pruned > 10


@pytest.mark.usefixtures("only_pruning")
def test_pruning_gives_up_on_an_answer_that_is_not_small():
    """The ninth figure from the end is 1, which takes 512 states."""
    rest = [{0: k + 1, 2: k + 1} for k in range(1, 9)]
    table = from_rows(2, 2, [{0: 0, 2: 0, 3: 1}, *rest, {}], {9})
    assert minimised(projecting.projected(table, (1,), StateBudget(60_000))[0]).states == 512
    with pytest.raises(TooLarge):
        projecting.projected(table, (1,), StateBudget(50_000))


@pytest.mark.parametrize("plain_moves", [0, 10**9])
def test_words_are_enough_only_if_they_are_the_tables_and_give_all(monkeypatch, plain_moves):
    monkeypatch.setattr(operations, "_PLAIN_MOVES", plain_moves)
    table, fewer = second_is((0, 2), (2, 3), (2, 1)), second_is((0, 2), (2, 3))
    more = from_rows(2, 2, [{0: 0, 1: 1, 2: 1, 3: 1}, dict.fromkeys(range(4), 2), {}], {2})
    admit(table, table, projection(table))
    for enough, claimed in [
        (fewer, projection(fewer)),
        (more, projection(more)),
        (table, projection(more)),
        (fewer, projection(table)),
        (empty(2, 2), empty(2, 1)),
        (empty(2, 3), projection(table)),
        (replace(table, finals=b"\2" * table.states), projection(table)),
    ]:
        with pytest.raises(NotProved, match="is not its result"):
            admit(table, enough, claimed)


def test_the_words_that_are_enough_are_stored():
    table, enough, writer = second_is((0, 2), (2, 2)), second_is((0, 2)), AutomataWriter()
    step = Step(replace(SECOND, enough=enough), (table,), projection(table))
    document = msgspec.to_builtins(writer.decision(Decision((), (step,))))
    reader = AutomataReader(msgspec.to_builtins(writer.automata()), PRELUDE)
    (again,) = reader.decision(document).steps
    assert again.operation.enough == enough
    CheckedOperations(BINARY).admit([again])


def decided(claim, **options):
    (result,) = fibnim.check(claim, factor=3, engines=["automata"], jobs=1, **options).results
    return result


def test_a_sum_under_a_quantifier_with_two_free_variables_at_factor_3():
    claim = "m < {} or any(is_tail(1, n + t) for t in range(m))"
    assert decided(claim.format(4)).verdict == "proved"
    found = decided(claim.format(3))
    assert found.witness == {"m": 3, "n": 2}
    assert "the least counterexample" in found.decisive.summary


def test_a_small_case_is_found_where_all_cases_outgrow_the_budget():
    claim = "a <= b or any(is_tail(1, a + t) != is_tail(1, b + t) for t in range(b))"
    assert decided(claim).witness == {"a": 3, "b": 2}


def test_a_multiple_that_ends_a_range_is_read_apart_from_the_sum_inside():
    claim = "any(has_term(n + t, largest(m)) for t in range({}))"
    assert decided(claim.format("5*m")).verdict == "proved"
    assert decided(claim.format("5*m - 4")).witness == {"m": 1, "n": 2}
