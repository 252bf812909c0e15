"""A walk accepts the true result of an operation, and no automaton with another language."""

from dataclasses import replace
from random import Random

import pytest

from fibnim.kernel.automata import walks
from fibnim.kernel.automata.automaton import Automaton, empty
from fibnim.kernel.automata.machines import NO, YES, Machine, of_automaton


def at_random(random, width, size=3):
    moves = tuple(
        {letter: random.randrange(size) for letter in range(1 << width) if random.random() < 0.7}
        for _ in range(size)
    )
    return Automaton(width, moves, frozenset(s for s in range(size) if random.random() < 0.5))


def built(width, start, step, accepts):
    """The automaton of a machine in which None is no move."""
    states, moves = [start], []
    for state in states:
        row = {x: to for x in range(1 << width) if (to := step(state, x)) is not None}
        states += [to for to in dict.fromkeys(row.values()) if to not in states]
        moves.append({letter: states.index(to) for letter, to in row.items()})
    return Automaton(width, tuple(moves), frozenset(n for n, s in enumerate(states) if accepts(s)))


def after(automaton, state, letter):
    return None if state is None else automaton.moves[state].get(letter)


def bits(letter, places):
    return sum((letter >> place & 1) << new for new, place in enumerate(places))


def differ(one, other):
    def step(pair, letter):
        return after(one, pair[0], letter), after(other, pair[1], letter)

    def disagree(pair):
        return (pair[0] in one.accepting) != (pair[1] in other.accepting)

    return bool(built(one.width, (0, 0), step, disagree).accepting)


def forgeries(true, random):
    size = len(true.moves)
    yield empty(true.width)
    for _ in range(12):
        state, letter = random.randrange(size), random.randrange(1 << true.width)
        yield replace(true, accepting=true.accepting ^ {state})
        row = {**true.moves[state], letter: random.randrange(size)}
        if random.random() < 0.4:
            del row[letter]
        yield replace(true, moves=(*true.moves[:state], row, *true.moves[state + 1 :]))


def a_filter(random):
    table, test, keep = at_random(random, 2), at_random(random, 2), random.random() < 0.5
    places = random.choice([(0, 1), (1, 0), (1, 1)])
    test = replace(test, moves=(*test.moves[:2], {}))
    plain = of_automaton(test)
    # State 2 settles the answer as yes, as a machine's YES does.
    machine = Machine(
        0, 0, lambda at, x: YES if (to := plain.step(at, x)) == 2 else to, plain.accepts
    )

    def step(pair, letter):
        to = after(table, pair[0], letter)
        answer = pair[1] if pair[1] in (YES, NO) else machine.step(pair[1], bits(letter, places))
        return None if to is None or answer == (NO if keep else YES) else (to, answer)

    def accepts(pair):
        return pair[0] in table.accepting and (pair[1] in {YES, *test.accepting}) == keep

    true = built(2, (0, 0), step, accepts)
    return true, lambda claimed: walks.is_filter(table, machine, places, keep, claimed)


def a_meet(random):
    left, right = at_random(random, 2), at_random(random, 2)
    places = random.choice([(0, 1), (1, 0), (2, 0), (1, 2), (2, 3)])

    def step(pair, letter):
        pair = after(left, pair[0], letter & 3), after(right, pair[1], bits(letter, places))
        return None if None in pair else pair

    def accepts(pair):
        return pair[0] in left.accepting and pair[1] in right.accepting

    true = built(max(places) + 1, (0, 0), step, accepts)
    return true, lambda claimed: walks.is_meet(left, right, places, claimed)


def a_projection(random):
    table, places = at_random(random, 2, 5), random.choice([(0,), (1,), (1, 0), ()])
    sparse = tuple({x: to for x, to in row.items() if random.random() < 0.7} for row in table.moves)
    table = replace(table, moves=sparse)

    def step(states, letter):
        rows = (table.moves[state].items() for state in states)
        return frozenset(to for row in rows for x, to in row if bits(x, places) == letter) or None

    start = frozenset({0})
    for _ in table.moves:
        start |= step(start, 0) or start
    true = built(len(places), start, step, lambda states: bool(states & table.accepting))
    return true, lambda claimed: walks.is_projection(table, places, claimed)


@pytest.mark.parametrize("operation", [a_filter, a_meet, a_projection])
def test_only_the_true_language_is_accepted(operation):
    random, refused = Random(0), 0
    for _ in range(80):
        true, check = operation(random)
        assert check(true) is True
        for forged in forgeries(true, random):
            if differ(true, forged):
                assert check(forged) is False
                refused += 1
    assert refused > 300


def cycle(size):
    """It accepts every word, in as many states as one likes."""
    moves = tuple({0: state, 1: (state + 1) % size} for state in range(size))
    return Automaton(1, moves, frozenset(range(size)))


def test_a_walk_that_would_fill_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr(walks, "WALK_STATES", 20)
    assert walks.is_meet(cycle(4), cycle(5), (0,), cycle(1))
    with pytest.raises(walks.TooLargeToCheck):
        walks.is_meet(cycle(3), cycle(7), (0,), cycle(1))


def test_a_projection_minds_the_memory(monkeypatch):
    monkeypatch.setattr(walks, "WALK_SET_ENTRIES", 20)
    assert walks.is_projection(cycle(5), (0,), cycle(1))
    with pytest.raises(walks.TooLargeToCheck):
        walks.is_projection(cycle(50), (0,), cycle(1))


def test_the_projection_of_nothing_is_empty():
    assert walks.is_projection(empty(2), (0,), empty(1)) is True
    assert walks.is_projection(empty(2), (0,), cycle(1)) is False


def test_a_word_is_read_from_state_0_and_rejected_where_there_is_no_move():
    one_one = Automaton(1, ({0: 0, 1: 1}, {0: 1}, {}), frozenset({1}))
    answers = [one_one.accepts(word) for word in ([], [0, 1, 0], [1, 1], [0])]
    assert answers == [False, True, False, False]


@pytest.mark.parametrize(
    "automaton",
    [
        Automaton(2, ({0: 0},), frozenset()),
        Automaton(1, (), frozenset()),
        Automaton(1, ({0: 0},), frozenset({1})),
        Automaton(1, ({2: 0},), frozenset()),
        Automaton(1, ({0: 0}, {1: -1}), frozenset()),
    ],
)
def test_a_malformed_automaton_is_seen(automaton):
    assert not automaton.is_well_formed(1)
    assert Automaton(1, ({0: 0, 1: 0},), frozenset({0})).is_well_formed(1)
