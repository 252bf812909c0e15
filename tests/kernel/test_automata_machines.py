"""Each atom's machine, against its meaning worked out from the greedy numerals."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from fibnim.games.caps import Factor
from fibnim.kernel.automata import machines
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.formula import Linear, NotFirstOrder
from fibnim.kernel.automata.machines import NO, YES
from fibnim.kernel.automata.numeration import Numeration
from fibnim.language.written_rule import read_written_rule
from fibnim.numerals.system import Numerals

FACTORS = [Factor(Fraction(text)) for text in ("1", "2", "5/2", "3", "7/2", "43/11", "8")]
WRITTEN = ["t + 1", "t + 5", "2*t - 1", "2*t + 1", "3*t - 2", "(t*5 + 3) // 2", "-(1 - 4*t)"]
RULES = FACTORS + [read_written_rule(text) for text in WRITTEN]
every_rule = pytest.mark.parametrize("rule", RULES, ids=str)


def answer(machine, word):
    state = machine.start
    for letter in word:
        state = machine.step(state, letter)
        if state in (YES, NO):
            return state == YES
    return machine.accepts(state)


@every_rule
def test_digits_and_words_are_the_greedy_ones(rule):
    numeration, numerals = Numeration(rule), Numerals(rule)
    assert [numeration.digit(k) for k in range(150)] == numerals.first(150)
    assert [numeration.source(k) for k in range(80)] == [numerals.source(k) for k in range(80)]
    assert numeration.word([]) == numeration.word([0]) == []
    for n in range(1, 60):
        word = numeration.word([n, 3])
        assert word[0]
        assert [k for k, x in enumerate(word[::-1]) if x & 1] == numerals.indices(n)[::-1]
        assert numeration.values(word, 2) == [n, 3]


def test_the_recurrence_of_each_small_affine_rule_is_its_last():
    """Some keep one lag for a long while, and then change it."""
    for p, q, c in product(range(1, 12), (1, 2, 3), (-3, -1, 0, 1, 2, 7, 30)):
        if q <= min(p, p + c):
            rule = read_written_rule(f"({p}*t + {c}) // {q}")
            numeration, numerals = Numeration(rule), Numerals(rule)
            lags = [k + 1 - numerals.source(k) for k in range(200)]
            changes = [k for k in range(1, 200) if lags[k] != lags[k - 1]]
            assert (numeration.lag, numeration.start) == (lags[-1], max(changes, default=0) + 1)
            assert numeration.rule == rule


@pytest.mark.parametrize(
    "text", ["t*t", "t - 1", "t + t*t", "(t + 9) // 2", "7", "(-3*t) // -1", "t // 0", "1000*t"]
)
def test_a_rule_with_no_known_recurrence_is_refused(text):
    with pytest.raises(NotFirstOrder):
        Numeration(read_written_rule(text))


@every_rule
def test_the_valid_numerals_are_the_greedy_ones(rule):
    numeration, numerals = Numeration(rule), Numerals(rule)
    machine, length = machines.valid_numerals(numeration), numeration.start + 14
    places = [(), *((k,) for k in range(length))]
    random = Random(0)
    places += [random.sample(range(length), random.choice((2, 2, 3))) for _ in range(400)]
    for ones in places:
        greedy = numerals.indices(sum(map(numerals.digit, ones))) == sorted(ones, reverse=True)
        for size in (length, max(ones, default=-1) + 1):
            assert answer(machine, [k in ones for k in reversed(range(size))]) == greedy, ones


def measured(numerals, kind, n):
    indices = numerals.indices(n)
    shift = sum(numerals.digit(k + 1) for k in indices)
    return {"value": n, "shift": shift, "terms": len(indices), "index": sum(indices)}[kind]


@every_rule
@pytest.mark.parametrize("kinds", [("value", "shift"), ("index", "terms")])
def test_linear_atoms(rule, kinds):
    random, numeration, numerals = Random(1), Numeration(rule), Numerals(rule)
    for _ in range(40):
        pairs = random.sample(list(product(kinds, "ab")), random.choice((1, 2, 2, 3)))
        terms = tuple((kind, track, random.choice((-3, -1, -1, 1, 1, 2))) for kind, track in pairs)

        def drawn(terms=terms):
            case = {}
            for kind, track, _ in sorted(terms, reverse=True):
                digit = numerals.digit(random.randrange(8))
                near = random.choice((random.randrange(6), random.randrange(70), digit - 1))
                case[track] = digit if kind == "index" else case.get(track, near)
            return case, sum(times * measured(numerals, k, case[t]) for k, t, times in terms)

        for _ in range(10):
            (case, total), op = drawn(), random.choice(("==", "<=", "<=", "%"))
            constant = random.choice((total, total, total - 1, total + 1, 0, drawn()[1]))
            atom = Linear(terms, op, constant, 3 * (op == "%"))
            word = [0] * random.randrange(2) + numeration.word([case[t] for t in atom.tracks])
            meant = {"==": total == constant, "<=": total <= constant}.get(
                op, (total - constant) % 3 == 0
            )
            assert answer(machines.of_linear(atom, numeration), word) == meant, (atom, case)


@every_rule
def test_the_excess_is_the_least_that_bounds_every_shift(rule):
    numerals = Numerals(rule)
    excesses = [
        measured(numerals, "shift", n) + 1 - numerals.digit(m + 1)
        for m in range(Numeration(rule).start + 3)
        for n in range(max(numerals.digit(m) - 60, 0), numerals.digit(m))
    ]
    assert machines.shift_excess(Numeration(rule)) == max(excesses)


@pytest.mark.parametrize("least", [1, 2, 3, 5])
def test_gaps(least):
    numeration, numerals = Numeration(FACTORS[0]), Numerals(FACTORS[0])
    machine = machines.of_linear(Linear((("gap", "a", -1),), "<=", -least), numeration)
    for n in range(130):
        meant = min(numerals.gaps(n), default=least) >= least
        assert answer(machine, numeration.word([n])) == meant


def states_reached(machine, width):
    states = [machine.start]
    for state in states:
        assert len(states) < 500
        after = {machine.step(state, letter) for letter in range(1 << width)}
        states += after - {YES, NO, *states}
    return states


@pytest.mark.parametrize("kind", ["value", "terms", "index"])
@pytest.mark.parametrize("times", [1, -1])
@pytest.mark.parametrize("op", ["==", "<="])
def test_a_comparison_with_a_constant_has_few_states(kind, times, op):
    atom = Linear(((kind, "a", times),), op, 3 * times)
    assert len(states_reached(machines.of_linear(atom, Numeration(FACTORS[1])), 1)) < 20


def test_a_numeral_is_refused_as_soon_as_it_is_not_valid():
    machine = machines.valid_numerals(Numeration(FACTORS[1]))
    assert machine.step(machine.step(machine.start, 1), 1) == NO


def test_an_automaton_as_a_machine():
    machine = machines.of_automaton(Automaton(1, ({0: 0, 1: 1}, {0: 1}), frozenset({1})))
    assert [answer(machine, word) for word in ([], [1, 0], [1, 1])] == [False, True, False]
