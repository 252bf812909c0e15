"""Three ways to build each operation agree with its meaning, and the checker takes no other."""

import pickle
from array import array
from contextlib import suppress
from dataclasses import replace
from itertools import product
from random import Random

import pytest

from fibnim.engines.automata import loops, projecting
from fibnim.engines.automata.budget import StateBudget
from fibnim.engines.automata.minimising import arrays_of, minimised
from fibnim.engines.automata.operations import FastOperations, small_steps
from fibnim.kernel.automata import automaton as automata
from fibnim.kernel.automata import frontiers, operations, products
from fibnim.kernel.automata.automaton import (
    Automaton,
    TooManyStates,
    columns,
    empty,
    everything,
    explore,
    from_rows,
    letter_of,
    minimal,
    reordered,
)
from fibnim.kernel.automata.certificate import PAIR, Meet, Project, Satisfying, Step, Within
from fibnim.kernel.automata.formula import Linear
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.automata.operations import CheckedOperations, NoStep
from fibnim.kernel.theorem import NotProved
from fibnim.numerals.numeration import read_numeration

TERNARY = numeral_system(read_numeration("base:3"))
ODD = from_rows(3, 1, [{0: 0, 1: 1, 2: 0}, {0: 1, 1: 0, 2: 1}], {1})


def drawn(random, width):
    size = random.randint(1, 4)
    rows = [
        {letter: random.randrange(size) for letter in range(3**width) if random.random() < 0.6}
        for _ in range(size)
    ]
    return from_rows(3, width, rows, {state for state in range(size) if random.random() < 0.5})


def reads(automaton, word, places):
    return automaton.accepts(letter_of(3, (column[place] for place in places)) for column in word)


def projection_accepts(table, word):
    """The dropped track is the first, and may be up to four figures longer."""
    states = {0}
    for column in [None] * 4 + list(word):
        letters = [letter_of(3, (figure, *(column or (0,)))) for figure in range(3)]
        after = {table.moves[s][x] for s in states for x in letters if x in table.moves[s]}
        states = after if column else states | after
    return not states.isdisjoint(table.accepting)


MEANINGS = [
    (Meet((1, None)), lambda a, b, word: reads(a, word, (1, 2)) and reads(b, word, (2, 0))),
    (Meet((1, 0)), lambda a, b, word: reads(a, word, (0, 1)) and reads(b, word, (1, 0))),
    (Within((1, 1), True), lambda a, b, word: reads(a, word, (0, 1)) and reads(b, word, (1, 1))),
    (Within((1, 0), False), lambda a, b, w: reads(a, w, (0, 1)) and not reads(b, w, (1, 0))),
    (Project((1,)), lambda a, word: projection_accepts(a, word)),
    (Project((1,), backwards=True), lambda a, word: projection_accepts(a, word)),
]


def built_three_ways(system, operation, *operands):
    plain = products.built(system, operation, *operands)
    assert frontiers.built(system, operation, *operands) == plain
    assert FastOperations(system).apply(operation, *operands) == minimal(plain)
    assert minimised(arrays_of(plain)) == minimal(plain)
    return minimal(plain)


def altered(automaton, random):
    """Each has another language, as the automaton is minimal and has no dead state."""
    state, rows = random.randrange(automaton.states), automaton.moves
    shape, row = (automaton.radix, automaton.width), rows[state]
    yield from_rows(*shape, rows, automaton.accepting ^ {state})
    changed = [{a: to for a, to in row.items() if a != gone} for gone in list(row)[:1]]
    changed += [{**row, a: (row[a] + 1) % len(rows)} for a in list(row)[-1:] if len(rows) > 1]
    unused = [a for a in range(pow(*shape)) if a not in row and automaton.accepting]
    for new in changed + [{**row, a: 0} for a in unused[:1]]:
        yield from_rows(*shape, (*rows[:state], new, *rows[state + 1 :]), automaton.accepting)


@pytest.mark.parametrize(("operation", "meaning"), MEANINGS, ids=[str(m[0]) for m in MEANINGS])
def test_an_operation_has_its_meaning_and_no_other_is_accepted(monkeypatch, operation, meaning):
    random, refused = Random(0), 0
    for _ in range(20):
        operands = tuple(
            drawn(random, 2) for _ in range(1 if isinstance(operation, Project) else 2)
        )
        result = built_three_ways(TERNARY, operation, *operands)
        for _ in range(60):
            word = random.choices(columns(3, result.width), k=random.randrange(4))
            assert reads(result, word, range(result.width)) == meaning(*operands, word)
        for plain_moves in (10**9, 0):
            monkeypatch.setattr(operations, "_PLAIN_MOVES", plain_moves)
            CheckedOperations(TERNARY).admit([Step(operation, operands, result)])
            for forged in altered(result, random):
                with pytest.raises(NotProved, match="is not its result"):
                    CheckedOperations(TERNARY).admit([Step(operation, operands, forged)])
                refused += 1
    assert refused > 40


@pytest.mark.parametrize("is_image", [products.is_image, frontiers.is_image])
def test_the_two_starts_go_together(is_image):
    found = from_rows(3, 1, [{0: 0}], {0})
    assert is_image(found, found)
    assert not is_image(found, from_rows(3, 1, [{0: 1}, {0: 1}], {1}))


def test_no_list_of_states_makes_a_false_step_pass(monkeypatch):
    monkeypatch.setattr(operations, "_PLAIN_MOVES", 0)
    random, accepted = Random(0), 0
    for _ in range(100):
        left, right = operands = drawn(random, 2), drawn(random, 2)
        result = minimal(products.built(TERNARY, Meet((1, 0)), *operands))
        pairs = [a * PAIR + b for a in range(left.states) for b in range(right.states)]
        reached = array("q", random.sample(pairs, random.randint(1, len(pairs)))).tobytes()
        for claimed in (result, *altered(result, random)):
            with suppress(NotProved):
                step = Step(Meet((1, 0), reached=reached), operands, claimed)
                CheckedOperations(TERNARY).admit([step])
                assert claimed == result
                accepted += 1
    assert accepted > 20


@pytest.mark.parametrize("spec", ["base:3", "zeckendorf", "1,3:3,-1", "1,3,4,11:0,4,0,-1"])
def test_the_engine_lists_just_the_states_that_the_kernel_meets(monkeypatch, spec):
    monkeypatch.setattr("fibnim.engines.automata.budget._FEWEST_LISTED", 0)
    small_steps.cache_clear()
    system = numeral_system(read_numeration(spec))
    step, terms = FastOperations(system).step, (("value", "0", 3), ("shift", "1", -2))
    steps = [step(Meet((None,)), system.valid, system.valid)]
    for op, keep in product(("==", "%", "<="), (True, False)):
        atom = Linear(terms, op, 2, 5 * (op == "%"))
        steps.append(step(Satisfying(atom, (0, 1), keep), steps[0].claimed))
    steps.append(step(Within((1, 0), False), steps[-1].claimed, steps[1].claimed))
    steps.append(step(Project((1,)), steps[1].claimed))
    for operation, operands, _ in steps:
        assert operation.reached
        assert frontiers.built(system, operation, *operands) == products.built(
            system, operation, *operands
        )


def test_only_a_step_that_was_right_is_kept_for_later_proofs():
    earlier, true = set(), Step(Project((0,)), (ODD,), ODD)
    CheckedOperations(TERNARY, earlier).admit([true])
    for _ in range(2):
        with pytest.raises(NotProved):
            CheckedOperations(TERNARY, earlier).admit([true._replace(claimed=empty(3, 1))])
    assert earlier == {true}


def test_the_engine_reads_backwards_when_that_finishes_first(monkeypatch):
    """The ninth figure from the end is 1. Forwards that takes 512 sets, and so does the answer."""
    rows = [
        {0: 0, 1: 0, 2: 0, 3: 0, 4: 1},
        *(dict.fromkeys((0, 3), k + 1) for k in range(1, 9)),
        {},
    ]
    table = from_rows(3, 2, rows, {9})
    monkeypatch.setattr(projecting.SubsetConstruction, "run", lambda *_: False)
    small_steps.cache_clear()
    step = FastOperations(TERNARY).step(Project((1,)), table)
    assert (step.operation.backwards, step.claimed.states) == (True, 512)
    assert step.claimed == minimal(products.built(TERNARY, Project((1,)), table))


@pytest.mark.parametrize(
    "spec", ["base:3", "zeckendorf", "1,3:3,-1", "1,3,4,11:0,4,0,-1", "1,5:1,1"]
)
def test_sums_are_followed_alike_in_all_three_ways(spec):
    random, system = Random(0), numeral_system(read_numeration(spec))
    valid = FastOperations(system).apply(Meet((None,)), system.valid, system.valid)
    for op, keep in product(("==", "<=", "%"), (True, False)):
        times, constant = random.choice([(2, -1), (-1, 1), (1, -3), (1, 1)]), random.randrange(4)
        terms = (("value", "0", times[0]), ("value", "1", times[1]))
        atom = Linear(terms, op, constant, 4 * (op == "%"))
        result = built_three_ways(system, Satisfying(atom, (1, 0), keep), valid)
        for b, a in product(range(16), repeat=2):
            total = times[0] * a + times[1] * b
            holds = {"==": total == constant, "<=": total <= constant, "%": total % 4 == constant}
            assert result.accepts(system.word([b, a])) == (holds[op] == keep)


def test_compiled_and_plain_loops_agree(monkeypatch):
    system, found = numeral_system(read_numeration("1,3,4,11:0,4,0,-1")), []
    atom = Linear((("value", "0", 2), ("shift", "1", -1)), "<=", 1)
    for compiled in (False, True):
        monkeypatch.setattr(StateBudget, "is_compiled", lambda *_, answer=compiled: answer)
        small_steps.cache_clear()
        apply = FastOperations(system).apply
        valid = apply(Meet((None,)), system.valid, system.valid)
        below = apply(Satisfying(atom, (0, 1), True), valid)
        found.append([below, apply(Project((1,)), apply(Within((1, 0), False), below, below))])
    assert found[0] == found[1]
    assert loops.subsets.compiled is not None


def test_a_sum_too_large_for_numpy_is_left_to_plain_integers():
    def built(times, constant):
        atom = Linear((("value", "0", times),), "<=", constant)
        return frontiers.built(TERNARY, Satisfying(atom, (0,), True), TERNARY.valid)

    assert minimal(built(2**50, 2**52)) == minimal(built(1, 4))
    assert built(2**60, 1) is built(1, 2**60) is None


def test_sets_whose_codes_pass_32_bits_are_kept_apart():
    size, top = 5_000, 3**12 - 1
    rows = [{top - state % 2: (state + 1) % size} for state in range(size)]
    table, whole = from_rows(3, 12, rows, {7}), Project(tuple(range(12)))
    assert frontiers.built(TERNARY, whole, table) == table


@pytest.mark.parametrize(("states", "by_frontiers"), [(100, False), (500, True)])
def test_only_a_large_step_is_checked_by_frontiers(monkeypatch, states, by_frontiers):
    ring, asked = from_rows(3, 1, [{0: (n + 1) % states} for n in range(states)], {0}), []
    monkeypatch.setattr(frontiers, "built", lambda *given: asked.append(given))
    CheckedOperations(TERNARY).admit([Step(Meet((0,)), (ring, ring), ring)])
    assert bool(asked) == by_frontiers


@pytest.mark.parametrize(("radix", "most"), [(2, 12), (3, 12), (4, 10), (10, 6), (16, 5)])
def test_an_alphabet_has_a_limit(radix, most):
    allowed = [width for width in range(15) if empty(radix, width).is_well_formed(radix, width)]
    assert allowed == list(range(most + 1))


@pytest.mark.parametrize(
    ("operation", "operands", "claimed"),
    [
        (Meet((1,)), (ODD, ODD), ODD),
        (Meet((-1,)), (ODD, ODD), ODD),
        (Meet((0, 0)), (ODD, ODD), ODD),
        (Meet((0,)), (ODD,), ODD),
        (Within((None,), True), (ODD, ODD), ODD),
        (Project((0,)), (ODD, ODD), ODD),
        (Project((None,)), (ODD,), ODD),
        (Project((0,)), (ODD,), replace(ODD, width=2)),
        (Project((0,)), (replace(ODD, radix=4),), ODD),
        (Project((0,) * 13), (empty(3, 1),), empty(3, 13)),
        (Satisfying(Linear((), "==", 0), (), True), (ODD,), ODD),
    ],
)
def test_a_step_that_makes_no_sense_is_refused(operation, operands, claimed):
    checker = CheckedOperations(TERNARY)
    checker.admit([Step(Meet((0,)), (ODD, ODD), ODD), Step(Project((0,)), (ODD,), ODD)])
    with pytest.raises(NotProved):
        checker.admit([Step(operation, operands, claimed)])


def test_a_result_is_known_only_from_a_step_or_from_building_it():
    checker = CheckedOperations(TERNARY)
    with pytest.raises(NoStep):
        checker.apply(Within((0,), False), ODD, ODD)
    assert checker.unaided.apply(Within((0,), False), ODD, ODD) == empty(3, 1)
    assert checker.apply(Within((0,), False), ODD, ODD) == empty(3, 1)
    assert checker.unaided.built == 1


@pytest.mark.parametrize(
    "change",
    [
        {"radix": 2},
        {"width": 2},
        {"finals": b"\0\2"},
        {"finals": b"\1"},
        {"finals": b"", "offsets": [0], "letters": [], "targets": []},
        {"offsets": [1, 3, 6]},
        {"offsets": [0, 3, 5]},
        {"offsets": [0, 6, 3, 6], "finals": b"\0\1\0"},
        {"letters": [0, 1, 3, 0, 1, 2]},
        {"letters": [-1, 1, 2, 0, 1, 2]},
        {"letters": [0, 1, 1, 0, 1, 2]},
        {"letters": [0, 2, 1, 0, 1, 2]},
        {"targets": [0, 1, 2, 1, 0, 1]},
        {"targets": [0, 1, -1, 1, 0, 1]},
        {"targets": [0, 1, 0, 1, 0]},
    ],
    ids=str,
)
@pytest.mark.parametrize("is_well_formed", [Automaton.is_well_formed, frontiers.is_well_formed])
def test_a_malformed_automaton_is_seen(change, is_well_formed):
    fields = {key: array("i", to) if isinstance(to, list) else to for key, to in change.items()}
    assert is_well_formed(ODD, 3, 1)
    assert not is_well_formed(replace(ODD, **fields), 3, 1)


@pytest.mark.parametrize("is_well_formed", [Automaton.is_well_formed, frontiers.is_well_formed])
@pytest.mark.parametrize(("letter", "fits"), [(2, True), (3, False)])
def test_a_letter_is_below_the_size_of_the_alphabet(is_well_formed, letter, fits):
    assert is_well_formed(from_rows(3, 1, [{letter: 0}], {0}), 3, 1) is fits


def test_what_would_fill_the_memory_is_refused(monkeypatch):
    def counting(limit):
        return explore(2, 1, 0, lambda n: [(0, min(n + 1, 9))], bool, limit)

    assert counting(10).states == 10
    with pytest.raises(TooManyStates):
        counting(9)
    monkeypatch.setattr(frontiers, "SUBSET_BYTES", 1)
    monkeypatch.setattr(products, "SUBSET_MEMBERS", 1)
    for checker, backwards in product((frontiers, products), (False, True)):
        with pytest.raises(TooManyStates):
            checker.built(TERNARY, Project((0,), backwards), ODD)
    monkeypatch.setattr(automata, "EXPLORED_MOVES", 9)
    with pytest.raises(TooManyStates):
        counting(10)


def test_equal_languages_have_equal_minimal_automata_in_any_process():
    doubled = from_rows(3, 1, [{0: 2, 1: 1, 2: 0}, {0: 1, 1: 2, 2: 1}, {0: 0, 1: 1, 2: 2}], {1})
    assert minimal(doubled) == ODD == pickle.loads(pickle.dumps(ODD))
    assert minimal(from_rows(3, 1, [{0: 0}, {1: 0}], {1})) == empty(3, 1)
    first_is_odd = minimal(products.built(TERNARY, Meet((None,)), everything(3, 1), ODD))
    assert first_is_odd.accepts([1])
    assert [reordered(first_is_odd, (1, 0)).accepts([letter]) for letter in (1, 3)] == [False, True]
